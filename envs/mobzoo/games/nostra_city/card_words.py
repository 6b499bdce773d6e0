"""What Nostra City's cards do, in plain words."""

from mobzoo.core.drawing.lettering import counted
from mobzoo.games.nostra_city.cards import Power, Probe, Vendetta
from mobzoo.games.nostra_city.components import Investigation, Wiseguy, code

# In a few words for the card, and then in full.
_POWERS = {
    Power.VENDETTA_IF_RAIDED: (
        "if raided: +{vendettas}",
        "If the Police Raid stops this wiseguy's collection, you draw {vendettas}",
    ),
    Power.RICHER_RACKET: ("+{bills} on a racket", "Collects {bills} more on a racket, for you"),
    Power.RICHER_TRAFFIC: ("+{bills} on a traffic", "Collects {bills} more on a traffic, for you"),
    Power.TURF_STAYS_FREE: ("leaves the turf free", "Collects without making the turf busy"),
    Power.SMOOTH_TALK: (
        "withholds {bills} safely",
        "When collecting, may withhold {bills} without a vendetta card being drawn for it",
    ),
    Power.WINS_TIES: ("wins tied bids", "This wiseguy's bid wins a tie"),
    Power.HIGHER_BID: ("bid counts ${amount}k more", "This wiseguy's bid counts ${amount}k more"),
    Power.BILL_BACK: ("lost bid: a bill back", "If this wiseguy's bid loses, you take a bill back"),
    Power.HIGHER_BID_ON_INVESTIGATION: (
        "+${amount}k on an investigation",
        "This wiseguy's bid on an investigation counts ${amount}k more",
    ),
    Power.CONSOLATION: (
        "lost bid: a free card",
        "If this wiseguy's bid loses, you get a card from the street deck",
    ),
    Power.MORE_BRIBES: ("bribes with {bills} more", "May put {bills} more in a bribe"),
    Power.BILL_AFTER_BRIBE: ("after a bribe: +{bills}", "After a bribe, you draw {bills}"),
    Power.SWAYS_JURY: (
        "bribe: {amount} toward innocent",
        "A bribe also moves the verdict {amount} toward innocent at once",
    ),
    Power.OPEN_BRIBE: (
        "face-up bribe counts +{amount}",
        "May bribe with a bill face up, which then moves the verdict {amount} further",
    ),
    Power.PURGE: (
        "bribe: discards {amount} of the pile",
        "Before bribing, discards {bills} of the pile, unseen",
    ),
    Power.VENDETTA_IF_CHEATED: (
        "if cheated: +{vendettas}",
        "Commit when you are cheated, to draw {vendettas} more",
    ),
    Power.GRAB_IF_SHORTED: (
        "if left short: grabs {bills}",
        "Commit when a collector leaves you short, to take {bills} from that player",
    ),
    Power.BILL_IF_CHEATED: ("if cheated: +{bills}", "Commit when you are cheated, to draw {bills}"),
    Power.CANCELS_PAYBACK: ("cancels a payback", "Commit to cancel a payback aimed at you"),
    Power.VENDETTA_IF_HIT: (
        "after a payback: +{vendettas}",
        "Commit when a payback hits you, to draw {vendettas}",
    ),
    Power.NONE: ("no power", "Has no power"),
}
VENDETTAS = {
    Vendetta.SHAME: "A rival loses respect",
    Vendetta.HIT: "Removes a rival's wiseguy",
    Vendetta.BURGLARY: "Takes bills from a rival",
    Vendetta.TAKEOVER: "Takes a rival's turf",
    Vendetta.INTIMIDATION: "Makes a rival's wiseguy busy",
    Vendetta.BODYGUARD: "Cancels a payback aimed at you",
    Vendetta.ANGER: "Does nothing",
    Vendetta.SNITCH: "You win only if the Don is convicted",
}
_PROBES = {
    Probe.SEIZES_BILLS: "Everybody loses all their bills as the month ends",
    Probe.STOPS_POWERS: "No wiseguy's power works",
    Probe.STOPS_TRAFFIC: "Nobody can collect on {traffic}",
}


def power_of(wiseguy: Wiseguy, brief: bool = False) -> str:
    amount = wiseguy.amount or 0
    cards = counted(amount, "vendetta" if brief else "vendetta card")
    words = _POWERS[Power(code(Power, wiseguy.power))][not brief]
    return words.format(amount=amount, bills=counted(amount, "bill"), vendettas=cards)


def effect_of(card: Investigation) -> str:
    effect = _PROBES[Probe(code(Probe, card.effect))].format(traffic=card.traffic)
    return f"{effect}, until the bids on it reach ${card.bribe}k in one Meeting"
