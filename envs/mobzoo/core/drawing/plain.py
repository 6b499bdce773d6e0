"""The drawing of a game that has none of its own: its text, and its moves to click."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.canvas import MONO
from mobzoo.core.drawing.picture import TABLE, Picture, chip_width

if TYPE_CHECKING:
    from mobzoo.core.view import View

_COLUMNS = 160
_MONO_WIDTH, _LEADING = 0.61, 1.35


def draw(view: "View", names: Sequence[str]) -> str:
    picture = Picture(view, names)
    picture.heading(view.setup.game.name.replace("_", " ").title(), "", "choose a move")
    page, rest = TABLE.above(-170)
    _typeset(picture, picture.panel(page).inset(8), picture.named(view.text(messages=False)))
    moves = picture.table["legal_actions"]
    labels = [picture.named(move["name"]) for move in moves]
    boxes = picture.panel(rest, "Moves").flow([chip_width(label, 30) for label in labels], 30, 10)
    for move, label, box in zip(moves, labels, boxes, strict=True):
        picture.chip(box, label)
        picture.playable(box, [move["action"]])
    return picture.svg()


def _typeset(picture: Picture, box: Box, text: str) -> None:
    lines = [
        part
        for line in text.splitlines()
        for part in textwrap.wrap(line, _COLUMNS, subsequent_indent="    ") or [""]
    ]
    longest = max(map(len, [" ", *lines]))
    size = min(22, box.w / longest / _MONO_WIDTH, box.h / max(len(lines), 1) / _LEADING)
    picture.elements.append('<g xml:space="preserve">')
    for row, line in enumerate(lines):
        picture.text(box.x, box.y + (row + 0.5) * size * _LEADING, line, size, font=MONO)
    picture.elements.append("</g>")
