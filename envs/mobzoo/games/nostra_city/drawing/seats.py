"""One seat's territory, and the viewer's own hand."""

from collections import Counter
from typing import Any

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.lettering import counted
from mobzoo.core.drawing.palette import BAD, FAINT, GOLD, INK
from mobzoo.core.drawing.picture import Picture, chip_width
from mobzoo.core.negotiation.drawing import draw_word, offers_to
from mobzoo.games.nostra_city import layout
from mobzoo.games.nostra_city.cards import ATTACKS, CARDS, FIRST_LUXURY, FIRST_TURF, Vendetta
from mobzoo.games.nostra_city.components import code
from mobzoo.games.nostra_city.drawing.cards import (
    GEM,
    Tag,
    components_of,
    draw_bills,
    draw_tags,
    meaning_of,
    respect_words,
    sort_of,
)
from mobzoo.games.nostra_city.events import MONTH_NAMES
from mobzoo.games.nostra_city.state import SEATS, Step
from mobzoo.games.nostra_city.text import past_in_words

_EFFECTS = {
    Vendetta.SHAME: "A rival loses respect",
    Vendetta.HIT: "Removes a rival's wiseguy",
    Vendetta.BURGLARY: "Takes bills from a rival",
    Vendetta.TAKEOVER: "Takes a rival's turf",
    Vendetta.INTIMIDATION: "Makes a rival's wiseguy busy",
    Vendetta.BODYGUARD: "Cancels a payback aimed at you",
    Vendetta.ANGER: "Does nothing",
    Vendetta.SNITCH: "You win only if the Don is convicted",
}


def draw_seat(picture: Picture, box: Box, seat: int) -> None:
    player = picture.table["seats"][seat]
    picture.panel(box)
    left, territory = box.inset(6, 4).beside(280)
    plate, rest = left.above(30, 3)
    picture.nameplate(plate, seat, f"{player['respect']} respect".replace("-", "\u2212"))
    holds, word = rest._replace(h=min(rest.h, 42)).inset(4, 0).rows(2, 0)
    held = {"bill": player["bank"], "vendetta": player["vendettas"]}
    counts = [counted(cards["count"], name) for name, cards in held.items()]
    picture.label(holds, " \u00b7 ".join([*counts, counted(sum(player["bribes"]), "bribe")]), 14)
    picture.playable(holds, hint=_known(picture, player))
    draw_word(picture, word, seat)
    draw_tags(picture, territory, [*_cards(picture, seat, player), *_facts(picture, seat, player)])
    steps = picture.steps_to(seat)
    paybacks = range(layout.PAYBACK + steps * ATTACKS, layout.PAYBACK + (steps + 1) * ATTACKS)
    offers = offers_to(picture, layout.TERMS, seat)
    picture.playable(box.inset(1), [layout.TITLE + steps, *paybacks, *offers])


def _known(picture: Picture, player: dict[str, Any]) -> str:
    months = zip(MONTH_NAMES, player["bribes"], strict=False)
    facts = {
        "Bills seen": player["bank"]["known"],
        "Vendetta cards seen": player["vendettas"]["known"],
        "Face-down bribes": [f"{count} in {month}" for month, count in months if count],
    }
    lines = [f"{name}: {', '.join(listed)}" for name, listed in facts.items() if listed]
    past = past_in_words(player, picture.names.__getitem__)
    return "\n".join(lines + [deeds[0].upper() + deeds[1:] for deeds in past])


def _cards(picture: Picture, seat: int, player: dict[str, Any]) -> list[Tag]:
    numbers = [card for card in range(CARDS) if picture.state.seats[seat].cards >> card & 1]
    cards = [*player["wiseguys"], *player["turfs"], *player["honours"]]
    tags = []
    for number, card in zip(numbers, cards, strict=True):
        action = (
            layout.WISEGUY + number if number < FIRST_TURF else layout.TURF + number - FIRST_TURF
        )
        working = number < FIRST_LUXURY
        words = ", ".join(filter(None, (card["text"] * working, respect_words(card["respect"]))))
        _, colour, emblem = sort_of(number if working else FIRST_LUXURY)
        actions, meaning = [action] * working, meaning_of(picture, number)
        tags.append(Tag(card["name"], words, colour, card["busy"], actions, emblem, meaning))
    return tags


def _facts(picture: Picture, seat: int, player: dict[str, Any]) -> list[Tag]:
    tags = [Tag(bonus.capitalize(), "bonus", GOLD, emblem=GEM) for bonus in player["bonuses"]]
    if zeal := player["zealous_corruptor"]:
        tags.append(Tag("Zealous Corruptor", respect_words(zeal), GOLD, emblem=GEM))
    if shames := player["shames"]:
        name = components_of(picture).vendetta_name(Vendetta.SHAME)
        loss = shames * picture.state.box.payback_amount[Vendetta.SHAME]
        tags.append(Tag(name, respect_words(-loss), BAD))
    tags += [Tag("Snitch", "wins if guilty", BAD)] * bool(player["snitch"])
    tags += [Tag("Hampered", "by a payback", BAD)] * player["hampered"]
    if guilty := sum(bribe["guilty"] for bribe in player["open_bribes"]):
        tags.append(Tag("Bribed guilty", f"openly, in {counted(guilty, 'month')}", BAD))
    worth = {bill.name: bill.value for bill in components_of(picture).bills}
    for bid in player["bids"]:
        where = "Sealed bid" if bid["space"] is None else f"Bid on space {bid['space']}"
        money = sum(worth[bill] for bill in bid["known"])
        words = [f"${money}k" if money else counted(bid["count"], "bill"), bid["wiseguy"]]
        bills = ", ".join(bid["known"])
        tags.append(Tag(where, " \u00b7 ".join(filter(None, words)), palette.WATER, meaning=bills))
    if seat == picture.table["first_player"]:
        card = Tag("First player", "leads", palette.ORANGE, actions=[layout.FIRST_PLAYER])
        tags.insert(0, card)
    return tags


def draw_hand(picture: Picture, box: Box) -> None:
    own, components = picture.table["seats"][picture.seat], components_of(picture)
    bills, cards = picture.panel(box, "Your bills and vendetta cards").above(50, 6)
    from_bank = picture.state.step not in (Step.SHARE, Step.TAKE_BACK)
    draw_bills(
        picture,
        bills,
        own["bank"]["known"],
        lambda kind: [layout.BILL + kind, layout.OPEN_BRIBE + kind] * from_bank,
    )
    if not own["bank"]["count"]:
        picture.label(bills, "no bills", 13, FAINT)
    counts = Counter(own["vendettas"]["known"])
    held = [card for card in components.vendetta.cards if card.name in counts]
    labels = [card.name + f" \u00d7{counts[card.name]}" * (counts[card.name] > 1) for card in held]
    chips = cards.flow([chip_width(label, 24) for label in labels], 24, 6)
    for card, label, chip in zip(held, labels, chips, strict=True):
        kind = Vendetta(code(Vendetta, card.effect))
        picture.chip(chip, label, BAD if kind == Vendetta.SNITCH else palette.NIGHT, INK)
        plays = range(layout.PAYBACK + kind, layout.PAYBACK + SEATS * ATTACKS, ATTACKS)
        actions = plays if kind < ATTACKS else [layout.BODYGUARD] * (kind == Vendetta.BODYGUARD)
        picture.playable(chip, actions, _EFFECTS[kind])
