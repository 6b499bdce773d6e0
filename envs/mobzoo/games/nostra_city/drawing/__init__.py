"""Nostra City as a picture: the street and the trial, the territories, and the matter in hand."""

from collections.abc import Sequence

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.lettering import counted
from mobzoo.core.drawing.palette import FAINT, GOLD, INK, LINE, WHITE, tint
from mobzoo.core.drawing.picture import TABLE, Picture
from mobzoo.core.negotiation.drawing import draw_offer, draw_promises, talk_task
from mobzoo.core.view import View
from mobzoo.games.nostra_city import layout
from mobzoo.games.nostra_city.cards import BOROUGHS, Bonus, Business
from mobzoo.games.nostra_city.drawing.cards import (
    GUILTY,
    INNOCENT,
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
    picture = Picture(view, names)
    table = picture.table
    progress = f"{MONTH_NAMES[table['month'] - 1]} ({table['month']} of {MONTHS}) \u00b7 "
    if table["convicted"] is None:
        progress += table["phase"]
    else:
        progress += f"the Don is {'convicted' if table['convicted'] else 'acquitted'}"
    asked = "" if table["over"] else talk_task(picture) or task(picture.state)
    picture.heading("Nostra City", progress, asked)
    top, seats, foot = TABLE.rows([158, 428, 128], 7)
    street, court = top.beside(560, 6)
    for space, box in enumerate(street.columns(SPACES, 6)):
        _space(picture, box, space)
    trial, businesses = court.above(-56, 6)
    _trial(picture, trial)
    shares = [max(9, len(business.label)) for business in Business]
    for business, box in enumerate(businesses.columns(shares, 4)):
        _business(picture, box, business)
    for seat, box in enumerate(seats.rows(len(names), 4)):
        draw_seat(picture, box, seat)
    hand, rest = foot.beside(390, 6)
    draw_hand(picture, hand)
    _matter_in_hand(picture, rest)
    return picture.svg()


def _space(picture: Picture, box: Box, space: int) -> None:
    card = picture.table["street"][space]
    if card is None:
        picture.rect(box, "none", LINE, radius=7, dashed=True)
        picture.label(box, f"Space {space + 1}", 13, LINE, anchor="middle")
    else:
        number = picture.state.street[space]
        sort, meaning = sort_of(number), meaning_of(picture, number)
        picture.rect(box, WHITE, radius=7)
        caption, name, words, respect = box.inset(5).rows([16, 44, 60, 18], 3)
        picture.label(
            caption.inset(2, 0).beside(-18, 0)[0],
            f"{space + 1} \u00b7 {sort.name}",
            12,
            FAINT,
            True,
        )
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
    picture.playable(box.inset(1), [layout.SPACE + space])


def _trial(picture: Picture, box: Box) -> None:
    table, pile = picture.table, picture.table["pile"]
    ends, track, counts = picture.panel(box).inset(0, -2).rows([16, 36, 22], 3)
    picture.label(ends, "INNOCENT", 12, INNOCENT, bold=True)
    picture.label(ends, "THE VERDICT", 12, FAINT, True, "middle")
    picture.label(ends, "GUILTY", 12, GUILTY, True, "end")
    for number, cell in enumerate(track.columns(TRACK, 2), 1):
        side, here = INNOCENT if number <= LAST_INNOCENT else GUILTY, number == table["verdict"]
        if here:
            picture.rect(cell.inset(-1, 0), palette.NIGHT, GOLD, 2)
        else:
            picture.rect(cell.inset(0, 5), tint(side, 0.3), radius=3)
        picture.label(cell, number, 17 if here else 12, GOLD if here else INK, here, "middle")
    left, right = counts.columns(2)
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


def _business(picture: Picture, box: Box, business: int) -> None:
    """With a token for each turf that has a share in it."""
    state, collection = picture.state, picture.table["collection"]
    stopped = state.traffics_stopped >> business & 1
    busy = collection and collection["business"] == business_name(business)
    picture.rect(box, tint(palette.SKY, 0.5) if busy else palette.PAPER, radius=6)
    name, sort, turfs = box.inset(3, 2).rows([17, 13, 19], 0)
    picture.label(name, Business(business).label.title(), 13, INK, True, "middle")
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


def _matter_in_hand(picture: Picture, box: Box) -> None:
    table = picture.table
    taking_back = picture.state.step == Step.TAKE_BACK and table["to_act"] == picture.seat
    matter, promises = box.beside(-262, 6)
    if table.get("result"):
        _result(picture, box)
        return
    if table["talk"]["offer"]:
        draw_offer(picture, matter)
    elif table["collection"]:
        _collection(picture, matter)
    elif payback := table["payback"]:
        aimed = f", aimed at {payback['aimed_at']}" if payback["aimed_at"] else ""
        by, on = picture.names[payback["by"]], picture.names[payback["on"]]
        words = f"{payback['card']} by {by} on {on}{aimed}"
        picture.paragraph(picture.panel(matter, "Payback"), words, 20, INK, True, "middle")
    elif taking_back:
        bids = table["seats"][picture.seat]["bids"]
        bills = next(bid["known"] for bid in bids if bid["space"] == picture.state.auctioned)
        inside = picture.panel(matter, f"Your bid on space {picture.state.auctioned}")
        draw_bills(picture, inside.inset(0, 4), bills, lambda kind: [layout.BILL + kind])
    elif wiseguy := table["wiseguy_in_action"]:
        power = meaning_of(picture, picture.state.wiseguy)
        if picture.state.powers_stopped:
            power = "An investigation stops all powers"
        name, below = picture.panel(matter, "In action").rows(2, 0)
        picture.label(name, wiseguy, 20, INK, True, "middle")
        picture.label(below._replace(h=24), power, 15, anchor="middle")
    else:
        promises = box
    draw_promises(picture, promises)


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


def _collection(picture: Picture, box: Box) -> None:
    collection, wiseguy = picture.table["collection"], picture.table["wiseguy_in_action"]
    title = f"Collecting on {collection['business']}" + (f", with {wiseguy}" if wiseguy else "")
    bills, rest = picture.panel(box, title).above(52, 6)
    takings = collection["takings"]
    draw_bills(picture, bills.inset(0, 2), takings["known"], lambda kind: [layout.BILL + kind])
    if not takings["known"]:
        picture.label(bills, f"Takings: {counted(takings['count'], 'bill')}", 15, FAINT)
    debts = [(seat, due) for seat, due in enumerate(collection["owed"]) if due]
    for (seat, due), cell in zip(debts, rest.columns(max(len(debts), 4)), strict=False):
        now = picture.state.step == Step.SHARE and seat == picture.state.target
        picture.rect(cell, tint(palette.SKY, 0.5) if now else palette.SHADE)
        picture.mark(seat, cell.x + 16, cell.cy, 20)
        picture.label(cell.inset(3, 0).beside(28, 0)[1], f"is owed {due}", 14, bold=now)
