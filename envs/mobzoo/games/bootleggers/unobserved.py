"""The public fields that each version's observations miss, by reason."""

from mobzoo.core.negotiation import unobserved as talk

UNOBSERVED = {
    **talk.UNOBSERVED,
    "Shown as counts, and as the speakeasies named in promises to or by the observer": (
        "talk.words.pending",
    ),
    "Shown only as the net debt between the observer and each seat": ("talk.words.owed",),
    "Left out: who owns a truck, so that one sold and one rented look alike": (
        "trucks.owner",
        "trucks.favor",
        "mobs.fleet",
        "mobs.tradable",
    ),
    "Left out, but for totals and the trucks being asked about: whose cargo stands where": (
        "trucks.size",
        "trucks.operator",
        "trucks.payee",
        "trucks.crates",
        "trucks.at",
        "trucks.dock",
        "trucks.ticket",
        "truck_count",
    ),
    "Left out: the muscle cards of earlier rounds, and the truck cards that are gone": (
        "muscle_shown",
        "truck_deck",
        "trucks_drawn",
        "trucks_scrapped",
    ),
    "Left out: the thug cards that are gone, and a second copy of one in a hand": (
        "deck",
        "drawn",
        "discards",
        "mobs.second_copies",
    ),
    "Left out: the evidence on which this round's promises will be judged": (
        "open_at_loading",
        "open_at_dispatch",
        "admitted",
        "speakeasies.closers",
        "mobs.had_room",
        "mobs.had_marker",
        "mobs.robbed",
        "mobs.shipped",
        "mobs.played_thug",
    ),
    "Left out: the markers in a seat's supply, and the crates sold so far at a speakeasy": (
        "mobs.supply",
        "sold",
    ),
    "Left out: whose turn a card has cut into, and how far a turn or a card has got": (
        "turn",
        "picked",
        "play.asked",
        "reordered",
        "unasked_trucks",
    ),
    "Thug cards on a speakeasy or a still are shown only by their present effect": (
        "speakeasies.busted",
        "speakeasies.word_of_mouth",
        "speakeasies.heat",
        "speakeasies.payoff",
        "stills.shut",
    ),
    "A card's targets are shown by whom they hurt, and a truck by its load and size": (
        "play.targets",
        "truck",
    ),
    "Shown as a set of cards, and only until the picks are over": ("offer",),
    "Follows from the round, the speakeasies or the trucks": (
        "hand_size",
        "open_now",
        "free_circles",
        "tickets",
    ),
}
UNOBSERVED_V1 = {
    "The floor goes round in muscle order, and a seat sees when it is asked": (
        "talk.order",
        "talk.place",
    ),
    "A draft's own bookkeeping, which its author's mask shows": ("talk.answered", "talk.added"),
    "Shown during a sit-down or while a detail is awaited, and idle otherwise": (
        "talk.counters",
        "talk.side",
        "talk.kind",
    ),
    "Shown for each kind as the promises broken, or if there are none as those kept": (
        "talk.words.kept_kinds",
        "talk.words.broken_kinds",
    ),
    "A pledge or a debt is held in two fields, which no game can change apart": (
        "talk.words.pending",
        "talk.words.pledges",
    ),
    "Shown as a sum for each pair of seats": ("talk.words.stakes",),
    "The judge's notes on this round, from moves that every seat has observed": (
        "open_at_loading",
        "open_at_dispatch",
        "speakeasies.closers",
        "evidence.sent",
        "evidence.withheld",
        "evidence.unlucky",
        "evidence.had_room",
        "evidence.had_marker",
        "evidence.closed",
        "evidence.placed",
    ),
    "Shown as a set of cards, and only until the picks are over": ("offer",),
    "The speakeasy that is buying shares its mark with those that an offer or a card names": (
        "selling",
    ),
    "Follows from the round, the cards in sight, the speakeasies or the trucks": (
        "hand_size",
        "deck",
        "drawn",
        "truck_deck",
        "unasked_trucks",
        "tickets",
        "open_now",
        "free_circles",
        "mobs.fleet",
        "mobs.tradable",
    ),
}
