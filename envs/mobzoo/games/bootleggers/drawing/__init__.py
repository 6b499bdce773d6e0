"""Bootleggers as a picture: the speakeasies, the mobs, and then the cards and deals in play."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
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
_CARD_WIDTH = 168
_IN_PLAY = palette.tint(palette.SKY, 0.5)


class _Card(NamedTuple):
    caption: str
    name: str
    words: str
    actions: Iterable[int] = ()
    paper: str = WHITE


def draw(view: View, names: Sequence[str]) -> str:
    picture = Picture(view, names)
    table = picture.table
    progress = f"Round {table['round']} of {table['rounds']} \u00b7 {table['phase']}"
    asked = "" if table["over"] else talk_task(picture) or task(picture.state)
    picture.heading("Bootleggers", progress, asked)
    street, mobs, middle, foot = TABLE.rows([276, 236, 132, 60], 7)
    shares = [1 if bar["circles"] else 0.78 for bar in table["speakeasies"]]
    for place, box in enumerate(street.columns(shares, 6)):
        draw_speakeasy(picture, box, place)
    for seat, box in enumerate(mobs.columns(len(names), 6)):
        draw_mob(picture, box, seat)
    _in_play(picture, middle)
    hand, phases = picture.panel(foot).beside(-440, 16)
    _hand(picture, hand)
    now = None if table["over"] else bisect(list(_PHASES), picture.state.phase) - 1
    picture.phases(phases.inset(0, 7), list(_PHASES.values()), now)
    return picture.svg()


def _in_play(picture: Picture, box: Box) -> None:
    """The cards to be taken while there are any, and after that the deals and the cards held."""
    table, cards = picture.table, []
    if play := table["play"]:
        aimed = f"On {picture.named(', '.join(play['targets']))}: " if play["targets"] else ""
        by = f"Played by {picture.names[play['by']]}"
        cards.append(_Card(by, play["card"], aimed + effect_of(play["card"]), (), _IN_PLAY))
    cards += [
        _Card("On offer", name, effect_of(name), [TAKE + BY_TITLE[name]]) for name in table["offer"]
    ]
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


def _card(picture: Picture, box: Box, card: _Card) -> None:
    thug = BY_TITLE[card.name] < THUGS
    picture.rect(box, card.paper, radius=7)
    caption, rest = box.inset(5).above(14, 3)
    picture.label(caption.inset(2, 0), card.caption.upper(), 11, FAINT, bold=True)
    name, words = rest.above(36, 5)
    picture.rect(name, palette.NIGHT if thug else palette.tint(palette.WOOD, 0.6))
    heading = card.name[0].upper() + card.name[1:]
    picture.paragraph(name.inset(4, 1), heading, 14, GOLD if thug else INK, True, "middle")
    picture.paragraph(words.inset(2, 0), card.words, 13)
    picture.playable(box.inset(1), card.actions, card.words)


def _truck_card(picture: Picture, box: Box) -> None:
    truck = picture.table["truck_offer"]
    picture.rect(box, WHITE, radius=7)
    caption, lorry, price, graft = box.inset(7, 5).rows([14, 60, 18, 18], 3)
    picture.label(caption, "ON OFFER", 11, FAINT, bold=True)
    draw_lorry(picture, lorry.inset(10, 7), LINE, str(truck["capacity"]), 0)
    picture.label(price, f"{truck['size']}, ${truck['price']}G", 13, anchor="middle")
    picture.label(graft, f"graft ${truck['graft']}G", 13, anchor="middle")
    picture.playable(box.inset(1), [TAKE_TRUCK])


def _hand(picture: Picture, box: Box) -> None:
    words, cards = box.beside(62, 4)
    picture.paragraph(words, "YOUR MUSCLE", 12, FAINT, True, "middle")
    slots = cards.inset(0, -2).columns(ROUNDS, 7)
    for index, (card, slot) in enumerate(zip(picture.table["hand"], slots, strict=False)):
        sealed = card["muscle"] == picture.table["sealed_bid"]
        picture.rect(slot, GOLD if sealed else palette.FELT, INK)
        number, cost = slot.inset(2).above(-15, 0)
        picture.label(number, card["muscle"], 20, INK if sealed else WHITE, True, "middle")
        price = "bid" if sealed else f"${card['cost']}G"
        picture.label(cost, price, 12, INK if sealed else palette.SHADE, anchor="middle")
        picture.playable(slot, [BID + index])
