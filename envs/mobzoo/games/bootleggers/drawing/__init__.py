"""Bootleggers as a picture: the speakeasies, the mobs, and then the cards and deals in play."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.canvas import paragraph_height
from mobzoo.core.drawing.palette import FAINT, GOLD, INK, LINE, WHITE
from mobzoo.core.drawing.picture import TABLE, Picture
from mobzoo.core.negotiation.drawing import draw_offer, draw_promises, talk_task
from mobzoo.core.view import View
from mobzoo.games.bootleggers.cards import THUGS
from mobzoo.games.bootleggers.drawing.mobs import draw_mob
from mobzoo.games.bootleggers.drawing.pieces import draw_lorry
from mobzoo.games.bootleggers.drawing.speakeasies import draw_speakeasy
from mobzoo.games.bootleggers.layout import BID, TAKE, TAKE_TRUCK, THUG
from mobzoo.games.bootleggers.state import ROUNDS, Phase
from mobzoo.games.bootleggers.text import BY_TITLE, effect_of, task

_PHASES = {
    Phase.BIDS: "Muscle",
    Phase.TALK_BEFORE_INFLUENCE: "Influence",
    Phase.TALK_AFTER_PRODUCTION: "Production",
    Phase.LOADING: "Shipping",
    Phase.SALES: "Sales",
}
_CARD_WIDTH, _PANEL = 168, 184
_IN_PLAY = palette.tint(palette.SKY, 0.5)


class _Card(NamedTuple):
    caption: str
    name: str
    words: str
    actions: Iterable[int] = ()
    paper: str = WHITE


def draw(view: View, names: Sequence[str]) -> str:
    picture = _headed(Picture(view, names))
    street, mobs, middle, foot = TABLE.rows([276, 236, 132, 60], 7)
    shares = [1 if bar["circles"] else 0.78 for bar in picture.table["speakeasies"]]
    for place, box in enumerate(street.columns(shares, 6)):
        draw_speakeasy(picture, box, place)
    for seat, box in enumerate(mobs.columns(len(names), 6)):
        draw_mob(picture, box, seat)
    _in_play(picture, middle)
    hand, phases = picture.panel(foot).beside(-440, 16)
    words, cards = hand.beside(62, 4)
    picture.paragraph(words, "YOUR MUSCLE", 12, FAINT, True, "middle")
    _hand(picture, cards.inset(0, -2).columns(ROUNDS, 7))
    _phases(picture, phases.inset(0, 7))
    return picture.svg()


def sheet(view: View, names: Sequence[str], width: int) -> str:
    """What there is to choose from comes first. The page itself shows offers and promises."""
    picture = _headed(Picture(view, names, width))
    table, cards = picture.table, _face_up(picture)
    bidding = picture.state.phase == Phase.BIDS
    has_truck = bool(table["truck_offer"] and table["offer"])

    def card_or_truck(box: Box, at: int) -> float:
        return _card(picture, box, cards[at]) if at < len(cards) else _truck_card(picture, box)

    def hand(box: Box, _: int) -> float:
        inside = picture.panel(box, "Your muscle cards, and their cost" * (width < 700))
        if width >= 700:
            words, inside = inside.beside(110)
            picture.label(words._replace(h=44), "YOUR MUSCLE", 12, FAINT, True)
        slots, rest = picture.flowed(inside, 0, [52] * len(table["hand"]), 44, 8)
        _hand(picture, slots)
        return rest.y

    picture.grid(int(bidding), 0, hand)
    picture.grid(len(cards) + has_truck, 118, card_or_truck, most=260)
    picture.grid(len(table["speakeasies"]), _PANEL, lambda *at: draw_speakeasy(picture, *at))
    picture.grid(len(names), _PANEL, lambda box, at: draw_mob(picture, box, picture.clockwise[at]))
    picture.grid(int(not bidding and bool(table["hand"])), 0, hand)
    return picture.svg()


def _headed(picture: Picture) -> Picture:
    table = picture.table
    progress = f"Round {table['round']} of {table['rounds']} \u00b7 "
    progress += list(_PHASES.values())[_phase(picture)] if picture.is_sheet else table["phase"]
    asked = "" if table["over"] else talk_task(picture) or task(picture.state)
    picture.heading("Bootleggers", progress, asked)
    return picture


def _phase(picture: Picture) -> int:
    return bisect(list(_PHASES), picture.state.phase) - 1


def _phases(picture: Picture, box: Box) -> None:
    picture.phases(box, list(_PHASES.values()), None if picture.table["over"] else _phase(picture))


def _face_up(picture: Picture) -> list[_Card]:
    """The card being played, and those to be taken."""
    table, cards = picture.table, []
    if play := table["play"]:
        aimed = f"On {picture.named(', '.join(play['targets']))}: " if play["targets"] else ""
        by = f"Played by {picture.names[play['by']]}"
        cards.append(_Card(by, play["card"], aimed + effect_of(play["card"]), (), _IN_PLAY))
    return cards + [
        _Card("On offer", name, effect_of(name), [TAKE + BY_TITLE[name]]) for name in table["offer"]
    ]


def _in_play(picture: Picture, box: Box) -> None:
    """The cards to be taken while there are any, and after that the deals and the cards held."""
    table, cards = picture.table, _face_up(picture)
    offer = table["talk"]["offer"]
    if table["truck_offer"] and not offer:
        truck, box = box.beside(130, 6)
        _truck_card(picture, truck)
    talks = bool(picture.state.sit_downs) and not table["offer"]
    room = box.w - talks * (900 if offer else 340)
    cards += _held(picture)[: max(0, int(room // (0.85 * _CARD_WIDTH)) - len(cards))]
    if cards:
        shelf, box = box.beside(min(room, len(cards) * (_CARD_WIDTH + 6) - 6), 6)
        for card, place in zip(cards, shelf.columns(len(cards), 6), strict=True):
            _card(picture, place, card)
    if offer:
        deal, box = box.beside(0.64 * box.w, 6)
        draw_offer(picture, deal)
    if talks:
        draw_promises(picture, box)


def _held(picture: Picture) -> list[_Card]:
    """The thug cards in sight, one's own first."""
    mobs = picture.table["mobs"]
    own = [*mobs[picture.seat]["thugs"], *filter(None, [picture.table["face_down_card"]])]
    return [_Card("Yours", name, effect_of(name), [THUG + BY_TITLE[name]]) for name in own] + [
        _Card(f"Held by {picture.names[seat]}", name, effect_of(name))
        for seat, mob in enumerate(mobs)
        if seat != picture.seat
        for name in mob["thugs"]
    ]


def _card(picture: Picture, box: Box, card: _Card) -> float:
    thug = BY_TITLE[card.name] < THUGS
    picture.rect(box, card.paper, radius=7)
    caption, rest = box.inset(5).above(14, 3)
    picture.label(caption.inset(2, 0), card.caption, 12, FAINT)
    name, words = rest.above(36, 5)
    picture.rect(name, palette.NIGHT if thug else palette.tint(palette.WOOD, 0.6))
    heading = card.name[0].upper() + card.name[1:]
    picture.paragraph(name.inset(4, 1), heading, 14, GOLD if thug else INK, True, "middle")
    picture.paragraph(words.inset(2, 0), card.words, 13)
    picture.playable(box.inset(1), card.actions, f"{heading}: {card.words}")
    return words.y + paragraph_height(card.words, 13, words.w - 4) + 7


def _truck_card(picture: Picture, box: Box) -> float:
    truck = picture.table["truck_offer"]
    picture.rect(box, WHITE, radius=7)
    caption, lorry, price, graft = (
        box._replace(h=min(box.h, 132)).inset(7, 5).rows([14, 60, 18, 18], 3)
    )
    picture.label(caption, "On offer", 12, FAINT)
    draw_lorry(
        picture, Box.around(lorry.cx, lorry.cy, 90, 0.8 * lorry.h), LINE, str(truck["capacity"]), 0
    )
    picture.label(price, f"{truck['size']}, ${truck['price']}G", 13, anchor="middle")
    picture.label(graft, f"graft ${truck['graft']}G", 13, anchor="middle")
    picture.playable(box.inset(1), [TAKE_TRUCK])
    return box.y + 108


def _hand(picture: Picture, slots: Sequence[Box]) -> None:
    for index, (card, slot) in enumerate(zip(picture.table["hand"], slots, strict=False)):
        sealed = card["muscle"] == picture.table["sealed_bid"]
        picture.rect(slot, GOLD if sealed else palette.FELT, INK)
        number, cost = slot.inset(2).above(-15, 0)
        picture.label(number, card["muscle"], 20, INK if sealed else WHITE, True, "middle")
        price = "bid" if sealed else f"${card['cost']}G"
        picture.label(cost, price, 12, INK if sealed else palette.SHADE, anchor="middle")
        picture.playable(slot, [BID + index])
