"""Nostra City as a picture: the street and the trial, the territories, and the matter in hand."""

from collections.abc import Callable, Sequence
from typing import Any

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.lettering import counted, width_of
from mobzoo.core.drawing.palette import FAINT, GOLD, INK, LINE, WHITE, tint
from mobzoo.core.drawing.picture import TABLE, Picture
from mobzoo.core.negotiation.drawing import draw_offer, draw_promises, talk_task
from mobzoo.core.view import View
from mobzoo.games.nostra_city import layout
from mobzoo.games.nostra_city.card_words import effect_of
from mobzoo.games.nostra_city.cards import BOROUGHS, FIRST_INVESTIGATION, UNDERBOSS, Bonus, Business
from mobzoo.games.nostra_city.drawing.cards import (
    GUILTY,
    INNOCENT,
    components_of,
    draw_bills,
    meaning_of,
    respect_words,
    sort_of,
)
from mobzoo.games.nostra_city.drawing.seats import draw_hand, draw_seat
from mobzoo.games.nostra_city.events import MONTH_NAMES, business_name
from mobzoo.games.nostra_city.state import LAST_INNOCENT, MONTHS, SPACES, TRACK, Step
from mobzoo.games.nostra_city.text import tally, task


def draw(view: View, names: Sequence[str]) -> str:
    picture = _headed(Picture(view, names))
    top, seats, foot = TABLE.rows([158, 428, 128], 7)
    _city(picture, top, 560)
    for seat, box in enumerate(seats.rows(len(names), 4)):
        draw_seat(picture, box, seat)
    hand, rest = foot.beside(390, 6)
    draw_hand(picture, hand)
    matter, promises = rest.beside(-262, 6)
    if picture.table.get("result"):
        _result(picture, rest)
    elif picture.table["talk"]["offer"]:
        draw_offer(picture, matter)
        draw_promises(picture, promises)
    else:
        in_hand = _matter_in_hand(picture)
        if in_hand:
            in_hand(picture, matter)
        draw_promises(picture, promises if in_hand else rest)
    return picture.svg()


def sheet(view: View, names: Sequence[str], width: int) -> str:
    """One's own things come first. The page itself shows offers, promises and the result."""
    picture = _headed(Picture(view, names, width))
    parts = [*filter(None, [_matter_in_hand(picture)]), draw_hand]
    picture.grid(len(parts), 370, lambda box, at: parts[at](picture, box))
    picture.grid(1, 0, lambda box, _: draw_seat(picture, box, view.seat))
    if width >= 960:
        _city(picture, picture.strip(158), 0.46 * width)
    else:
        picture.grid(SPACES, 130, lambda box, at: _space(picture, box._replace(h=138), at))
        _trial(picture, picture.strip(114))
        picture.grid(len(Business), 88, lambda box, at: _business(picture, box._replace(h=56), at))
    rivals = picture.clockwise[1:]
    picture.grid(len(rivals), width, lambda box, at: draw_seat(picture, box, rivals[at]))
    return picture.svg()


def _headed(picture: Picture) -> Picture:
    table = picture.table
    progress = f"{MONTH_NAMES[table['month'] - 1]} ({table['month']} of {MONTHS}) \u00b7 "
    if table["convicted"] is not None:
        progress += f"the Don is {'convicted' if table['convicted'] else 'acquitted'}"
    else:
        progress += table["phase"].partition(" before")[0] if picture.is_sheet else table["phase"]
    asked = "" if table["over"] else talk_task(picture) or task(picture.state)
    picture.heading("Nostra City", progress, asked)
    return picture


def _city(picture: Picture, box: Box, street_width: float) -> None:
    street, court = box.beside(street_width, 6)
    for space, place in enumerate(street.columns(SPACES, 6)):
        _space(picture, place, space)
    trial, businesses = court.above(-56, 6)
    _trial(picture, trial)
    shares = [max(9, len(business.label)) for business in Business]
    for business, place in enumerate(businesses.columns(shares, 3)):
        _business(picture, place, business)


def _space(picture: Picture, box: Box, space: int) -> float:
    card = picture.table["street"][space]
    if card is None:
        picture.rect(box, "none", LINE, radius=7, dashed=True)
        picture.label(box, f"Space {space + 1}", 13, LINE, anchor="middle")
    else:
        number = picture.state.street[space]
        sort, meaning = sort_of(number), meaning_of(picture, number, brief=True)
        picture.rect(box, WHITE, radius=7)
        caption, name, words, respect = box.inset(5).rows([16, 44, 60, 18], 3)
        room, heading = caption.inset(2, 0).beside(-18, 0)[0], f"Space {space + 1}"
        if width_of(f"{heading}: {sort.name}", 12, True) < room.w:
            heading += f": {sort.name}"
        picture.label(room, heading, 12, FAINT, True)
        picture.figure(sort.emblem, caption.right - 10, caption.cy, 16, sort.colour, None)
        picture.rect(name, sort.colour)
        ink = palette.ink_on(sort.colour)
        picture.paragraph(name.inset(4, 1), card["name"], 15, ink, True, "middle")
        if not card["respect"]:
            words = words._replace(h=respect.bottom - words.y)
        if card["text"]:
            picture.paragraph(words.inset(2, 0), meaning or card["text"], 13, anchor="middle")
        else:
            picture.figure(sort.emblem, words.cx, words.cy, 46, sort.colour)
        picture.label(respect, respect_words(card["respect"]), 14, INK, True, "middle")
    hint = card and f"{card['name']}: {_in_full(picture, picture.state.street[space], card)}"
    picture.playable(box.inset(1), [layout.SPACE + space], hint or "")
    return box.bottom


def _in_full(picture: Picture, number: int, card: dict[str, Any]) -> str:
    if FIRST_INVESTIGATION <= number < UNDERBOSS:
        return effect_of(components_of(picture).investigations[number - FIRST_INVESTIGATION])
    return meaning_of(picture, number) or card["text"] or respect_words(card["respect"])


def _trial(picture: Picture, box: Box) -> None:
    table, pile = picture.table, picture.table["pile"]
    ends, rest = picture.panel(box).inset(0, -2).above(16, 3)
    track, counts = rest.above(38, 3)
    picture.label(ends, "INNOCENT", 12, INNOCENT, bold=True)
    picture.label(ends, "THE VERDICT", 12, FAINT, True, "middle")
    picture.label(ends, "GUILTY", 12, GUILTY, True, "end")
    for number, cell in enumerate(track.columns(TRACK, 2 if track.w > 500 else 0.5), 1):
        side, here = INNOCENT if number <= LAST_INNOCENT else GUILTY, number == table["verdict"]
        if here:
            picture.rect(cell.inset(-1, 0), palette.NIGHT, GOLD, 2)
        else:
            picture.rect(cell.inset(0, 5), tint(side, 0.3), radius=3)
        large = 17 if here and cell.w > 24 else 12
        picture.text(cell.cx, cell.cy, number, large, GOLD if here else INK, here, "middle")
    left, right = counts.rows(2, 0) if counts.h > 30 else counts.columns(2, 2)
    size = pile["count"] + len(pile["face_up"])
    seen = len(pile["known"]) + len(pile["face_up"])
    picture.label(left, f"Pile: {counted(size, 'bribe')}, {seen} seen by you", 13, bold=True)
    lines = [*pile["known"], *(f"{bill}, face up" for bill in pile["face_up"])]
    lines += [f"{pile['purged']} purged unseen"] * bool(pile["purged"])
    if table.get("march_count") is not None:
        lines.append(f"Counted in March: {tally(table['march_count'])}")
    picture.playable(left, hint="\n".join(lines))
    decks = "Decks: {bill_deck} bills, {street_deck} street, {vendetta_deck} vendetta"
    picture.label(right, decks.format(**table), 13, FAINT, anchor="end")


def _business(picture: Picture, box: Box, business: int) -> float:
    """With a token for each turf that has a share in it."""
    state, collection = picture.state, picture.table["collection"]
    stopped = state.traffics_stopped >> business & 1
    busy = collection and collection["business"] == business_name(business)
    picture.rect(box, tint(palette.SKY, 0.5) if busy else palette.PAPER, radius=6)
    name, sort, turfs = box.inset(1, 2).rows([17, 13, 19], 0)
    bold = not picture.is_sheet  # which is too wide there
    picture.label(name, Business(business).label.title(), 13, INK, bold, "middle")
    words = "stopped" if stopped else "racket" if business < BOROUGHS else "traffic"
    picture.label(sort, words, 11, GUILTY if stopped else FAINT, bool(stopped), "middle")
    owners = [
        seat
        for seat in range(state.players)
        for _ in range((state.seats[seat].cards & state.box.turfs_in[business]).bit_count())
    ]
    pitch = min(17, turfs.w / max(len(owners), 1))
    for place, seat in enumerate(owners):
        picture.mark(
            seat, turfs.cx + pitch * (place - (len(owners) - 1) / 2), turfs.cy, pitch - 1.5
        )
    picture.playable(box.inset(1), [layout.COLLECT + business])
    return box.bottom


def _matter_in_hand(picture: Picture) -> Callable[[Picture, Box], float] | None:
    table = picture.table
    if table["collection"]:
        return _collection
    if table["payback"]:
        return _payback
    if picture.state.step == Step.TAKE_BACK and table["to_act"] == picture.seat:
        return _refund
    return _in_action if table["wiseguy_in_action"] else None


def _payback(picture: Picture, box: Box) -> float:
    payback = picture.table["payback"]
    aimed = f", aimed at {payback['aimed_at']}" if payback["aimed_at"] else ""
    by, on = picture.names[payback["by"]], picture.names[payback["on"]]
    inside = picture.panel(box, "Payback")._replace(h=56)
    picture.paragraph(inside, f"{payback['card']} by {by} on {on}{aimed}", 18, INK, True, "middle")
    return inside.bottom + 6


def _refund(picture: Picture, box: Box) -> float:
    bids = picture.table["seats"][picture.seat]["bids"]
    bills = next(bid["known"] for bid in bids if bid["space"] == picture.state.auctioned)
    inside = picture.panel(box, f"Your bid on space {picture.state.auctioned}").inset(0, 4)
    return draw_bills(picture, inside.above(56)[0], bills, lambda kind: [layout.BILL + kind]).y


def _in_action(picture: Picture, box: Box) -> float:
    power = meaning_of(picture, picture.state.wiseguy)
    if picture.state.powers_stopped:
        power = "An investigation stops all powers"
    name, below = picture.panel(box, "In action")._replace(h=60).above(24, 2)
    picture.label(name, picture.table["wiseguy_in_action"], 18, INK, True, "middle")
    picture.paragraph(below, power, 14, anchor="middle")
    return below.bottom + 4


def _result(picture: Picture, box: Box) -> None:
    result = picture.table["result"]
    reason, bonuses = picture.panel(box, "Result").above(40, 2)
    picture.paragraph(reason, result["reason"], 14)
    for bonus, cell in zip(result["bonuses"], bonuses.columns(len(Bonus)), strict=True):
        name, winner = cell.rows(2, 0)
        title = f"{bonus['name'].capitalize()}, {respect_words(bonus['respect']) or 'no respect'}"
        picture.label(name, title, 13, FAINT, True, "middle")
        to = "Nobody" if bonus["to"] is None else picture.names[bonus["to"]]
        first, second = sorted(bonus["claims"], reverse=True)[:2]
        picture.label(winner, f"{to}: {first} to {second}", 14, INK, True, "middle")


def _collection(picture: Picture, box: Box) -> float:
    collection, wiseguy = picture.table["collection"], picture.table["wiseguy_in_action"]
    title = f"Collecting on {collection['business']}"
    title += f", with {wiseguy}" if wiseguy and not picture.is_sheet else ""
    bills, rest = picture.panel(box, title).above(52, 6)
    takings = collection["takings"]
    below = draw_bills(picture, bills.inset(0, 2), takings["known"], lambda at: [layout.BILL + at])
    if not takings["known"]:
        picture.label(bills, f"Takings: {counted(takings['count'], 'bill')}", 15, FAINT)
    debts = [(seat, due) for seat, due in enumerate(collection["owed"]) if due]
    rest = rest._replace(y=max(rest.y, below.y)) if picture.is_sheet else rest
    cells, rest = picture.flowed(rest, rest.h, [112] * len(debts), 30, 6)
    for (seat, due), cell in zip(debts, cells, strict=True):
        now = picture.state.step == Step.SHARE and seat == picture.state.target
        picture.rect(cell, tint(palette.SKY, 0.5) if now else palette.SHADE)
        picture.mark(seat, cell.x + 16, cell.cy, 20)
        picture.label(cell.inset(3, 0).beside(28, 0)[1], f"is owed {due}", 14, bold=now)
    return rest.y
