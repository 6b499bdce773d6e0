"""Laying out a board in plain text, for a terminal of 100 columns."""

import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

COLUMNS = 100
# After a comma or semicolon that no brackets enclose, so that a card stays on one line.
_BREAK = re.compile(r"(?<=[,;]) (?![^(\[]*[)\]])")


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Indented lines, with their cells in columns."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "".join(
            f"  {cell}{' ' * (width - cell_len(cell))}"
            for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]


def board(lines: Iterable[str]) -> str:
    """The lines as one text, with the long ones folded between the items of their lists."""
    folded = []
    for line in lines:
        indent = " " * (len(line) - len(line.lstrip()) + 4)
        first, *items = _items(line, COLUMNS - len(indent)) if cell_len(line) > COLUMNS else [line]
        folded.append(first)
        for item in items:
            if cell_len(folded[-1]) + cell_len(item) < COLUMNS:
                folded[-1] += f" {item}"
            else:
                folded.append(indent + item)
    return "\n".join(folded)


def _items(line: str, width: int) -> list[str]:
    """One that is too long for any line comes as its words."""
    return [
        part
        for item in _BREAK.split(line)
        for part in (item.split(" ") if cell_len(item) > width else [item])
    ]
