"""A sit-down in a drawing: the offer on the table, the pending promises, and each seat's word."""

import math
from typing import Any

from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.lettering import counted, width_of
from mobzoo.core.drawing.palette import BAD, FAINT, GOOD, INK, LINE, WHITE, tint
from mobzoo.core.drawing.picture import Picture, seat_colour
from mobzoo.core.negotiation.state import Stage
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.negotiation.text import house_lines, is_left_out, rules_in_words, stakes_in_words
from mobzoo.core.state import player_name

_LINE = 18
_TASKS = {
    Stage.FLOOR: "make an offer, or pass",
    Stage.DRAFT: "draft the offer",
    Stage.DETAIL: "complete the term",
    Stage.PRICE: "name the price",
    Stage.ANSWER: "answer the offer",
}


def talk_task(picture: Picture) -> str | None:
    """What the seat to act is asked, if a sit-down is in progress."""
    talk = picture.state.talk
    if is_left_out(picture.state):
        other = talk.author + talk.partner - picture.state.seat
        return f"talk in private with {player_name(other)}"
    return _TASKS.get(talk.stage)


def offers_to(picture: Picture, terms: Terms, seat: int) -> list[int]:
    """The actions that open an offer to a seat."""
    steps, common = picture.steps_to(seat), len(terms.shortcuts)
    first = terms.shortcut + steps * common
    return [terms.open + steps, *range(first, first + common)]


def draw_word(picture: Picture, box: Box, seat: int) -> bool:
    """False if there is nothing to tell."""
    talk = picture.table["talk"]
    if seat in talk["muted"]:
        picture.label(box, "barred from deals", 13, FAINT)
        return True
    standing = talk["ledger"][seat]
    kept, broken = sum(standing["kept"]), sum(standing["broken"])
    if not kept + broken:
        return False
    good, bad = f"promises: {kept} kept, ", f"{broken} broken"
    if picture.is_sheet and width_of(good + bad, 13) > box.w:
        good = f"{kept} kept, "
    needed = [width_of(good, 13), width_of(bad, 13, bold=True)]
    left, right = box._replace(w=min(box.w, sum(needed))).columns(needed, 0)
    picture.label(left, good, 13, GOOD if kept else FAINT)
    picture.label(right, bad, 13, BAD if broken else FAINT, bold=bool(broken))
    record = zip(picture.names, standing["kept"], standing["broken"], strict=True)
    lines = [f"To {name}: {yes} kept, {no} broken" for name, yes, no in record if yes + no]
    for verdict in ("kept", "broken"):
        if any(stakes := standing.get(f"{verdict}_stakes", ())):
            lines.append(verdict.title() + stakes_in_words(talk, stakes))
    picture.playable(box, hint="\n".join(["Promises", *lines]))
    return True


def draw_offer(picture: Picture, box: Box) -> None:
    talk = picture.table["talk"]
    offer = talk["offer"]
    sent = talk["stage"] == Stage.ANSWER.label
    title = "Offer on the table" if sent else "Offer being drafted"
    inside = picture.panel(box, f"{title} \u00b7 {counted(offer['counters_left'], 'counter')} left")
    left, arrows, right = inside.columns([1, 0.1, 1], 2)
    for side, giver, terms in ((left, "author", "gives"), (right, "partner", "asks")):
        _draw_side(picture, side, offer[giver], offer[terms], offer["awaited"], sent)
    picture.figure(
        "M-8-6h10v-4l7 6-7 6v-4h-10zM8 6h-10v-4l-7 6 7 6v-4h10z",
        arrows.cx,
        arrows.cy,
        18,
        INK,
        None,
    )


def _draw_side(
    picture: Picture, box: Box, giver: int, terms: list[Any], awaited: Any, sent: bool
) -> None:
    picture.rect(box, tint(seat_colour(giver), 0.14), INK if sent else LINE, dashed=not sent)
    top, rest = box.inset(6, 3).above(22, 1)
    picture.mark(giver, top.x + 9, top.cy, 17)
    picture.label(top.beside(22, 0)[1], f"From {picture.names[giver]}", 14, bold=True)
    lines = [picture.named(term["text"]) for term in terms]
    if awaited and awaited["from"] == giver:
        lines.append(f"{awaited['about']} \u2026")
    rows = rest.rows([1] * max(len(lines), 2), 0)
    for line, row in zip(lines or ["nothing"], rows, strict=False):
        picture.paragraph(row, line, 15 if row.h > 30 else 13, INK if lines else FAINT)


def draw_promises(picture: Picture, box: Box) -> None:
    """As many as fit, the viewer's own first. The tooltip has all."""
    talk = picture.table["talk"]
    rules = rules_in_words(talk)
    inside = picture.panel(
        box, " \u00b7 ".join(["Promises", *rules]) if rules else "Promises pending"
    )
    promises = sorted(talk["promises"], key=lambda at: picture.seat not in (at["from"], at["to"]))
    if not promises:
        picture.label(inside._replace(h=_LINE), "none", 13, FAINT)
    lines = int(inside.h // _LINE)
    columns = inside.columns(max(1, min(math.ceil(len(promises) / lines), int(inside.w // 290))))
    cells = [cell for column in columns for cell in column.rows(lines, 0)]
    shown = promises if len(promises) <= len(cells) else promises[: len(cells) - 1]
    for promise, cell in zip(shown, cells, strict=False):
        picture.mark(promise["from"], cell.x + 8, cell.cy, 15)
        picture.figure("M-6-8 8 0-6 8z", cell.x + 21, cell.cy, 7, FAINT, WHITE, 0)
        picture.mark(promise["to"], cell.x + 34, cell.cy, 15)
        words = picture.named(promise["text"]).removeprefix("a promise ").removeprefix("of ")
        picture.label(cell.beside(46, 0)[1], words, 13)
    if len(shown) < len(promises):
        picture.label(cells[-1], f"and {len(promises) - len(shown)} more", 13, FAINT)
    names = picture.names
    every = [f"{names[at['from']]} gave {names[at['to']]} {at['text']}" for at in promises]
    picture.playable(box, hint=picture.named("\n".join([*every, *house_lines(talk)])))
