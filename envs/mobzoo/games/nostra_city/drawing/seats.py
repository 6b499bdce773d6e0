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
from mobzoo.games.nostra_city.card_words import VENDETTAS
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


def draw_seat(picture: Picture, box: Box, seat: int) -> float:
    player = picture.table["seats"][seat]
    picture.panel(box)
    inside = box.inset(6, 4)
    if not picture.is_sheet:
        left, territory = inside.beside(280)
    else:
        left, territory = inside.beside(226) if box.w > 640 else inside.above(72, 2)
    plate, rest = left.above(30, 3)
    picture.nameplate(plate, seat, f"{player['respect']} respect".replace("-", "\u2212"))
    holds, word = rest._replace(h=min(rest.h, 40)).inset(2, 0).rows(2, 0)
    held = {"bill": player["bank"], "vendetta": player["vendettas"]}
    counts = [counted(cards["count"], name) for name, cards in held.items()]
    picture.label(holds, ", ".join([*counts, counted(sum(player["bribes"]), "bribe")]), 14)
    picture.playable(holds, hint=_known(picture, player))
    draw_word(picture, word, seat)
    tags = [*_cards(picture, seat, player), *_facts(picture, seat, player)]
    below = draw_tags(picture, territory, tags)
    steps = picture.steps_to(seat)
    paybacks = range(layout.PAYBACK + steps * ATTACKS, layout.PAYBACK + (steps + 1) * ATTACKS)
    offers = offers_to(picture, layout.TERMS, seat)
    picture.playable(box.inset(1), [layout.TITLE + steps, *paybacks, *offers])
    return max(below.y, word.bottom) + 2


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
        name, respect = card["name"], respect_words(card["respect"])
        words = (meaning_of(picture, number, brief=True) or card["text"]) if working else respect
        name += f" {respect.split()[0]}" if working and respect else ""
        _, colour, emblem = sort_of(number if working else FIRST_LUXURY)
        meaning = meaning_of(picture, number) or words
        meaning += f". Its owner has {respect}" if working and respect else ""
        tags.append(Tag(name, words, colour, card["busy"], [action] * working, emblem, meaning))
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


def draw_hand(picture: Picture, box: Box) -> float:
    own, components = picture.table["seats"][picture.seat], components_of(picture)
    inside = picture.panel(box, "Your bills and vendetta cards")
    bills, cards = inside.above(50, 6)
    from_bank = picture.state.step not in (Step.SHARE, Step.TAKE_BACK)
    below = draw_bills(
        picture,
        bills,
        own["bank"]["known"],
        lambda kind: [layout.BILL + kind, layout.OPEN_BRIBE + kind] * from_bank,
    )
    if not own["bank"]["count"]:
        picture.label(bills._replace(h=18), "no bills", 13, FAINT)
    if picture.is_sheet:
        cards = inside._replace(y=max(below.y, bills.y + 22))
    counts = Counter(own["vendettas"]["known"])
    held = [card for card in components.vendetta.cards if card.name in counts]
    labels = [card.name + f" \u00d7{counts[card.name]}" * (counts[card.name] > 1) for card in held]
    chips, rest = picture.flowed(cards, cards.h, [chip_width(at, 24) for at in labels], 24, 6)
    for card, label, chip in zip(held, labels, chips, strict=True):
        kind = Vendetta(code(Vendetta, card.effect))
        picture.chip(chip, label, BAD if kind == Vendetta.SNITCH else palette.NIGHT, INK)
        plays = range(layout.PAYBACK + kind, layout.PAYBACK + SEATS * ATTACKS, ATTACKS)
        actions = plays if kind < ATTACKS else [layout.BODYGUARD] * (kind == Vendetta.BODYGUARD)
        picture.playable(chip, actions, f"{card.name}: {VENDETTAS[kind]}")
    return rest.y + 2
