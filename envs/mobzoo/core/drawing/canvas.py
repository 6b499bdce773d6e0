"""SVG shapes and words. There are no ids or styles, so any number of drawings can share a page."""

from collections.abc import Iterable

from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.lettering import escaped, fitted, wrapped
from mobzoo.core.drawing.palette import INK

SANS = "'DejaVu Sans', Verdana, sans-serif"
SERIF = "'DejaVu Serif', Georgia, serif"
MONO = "'DejaVu Sans Mono', Menlo, Consolas, monospace"
_LEADING = 1.22


def _number(value: float) -> str:
    return f"{round(value, 1):g}"


def _paint(fill: str, stroke: str | None, weight: float, dashed: bool = False) -> str:
    paint = f'fill="{fill}"'
    if stroke:
        paint += f' stroke="{stroke}" stroke-width="{round(weight, 2):g}"'
    return paint + ' stroke-dasharray="4 3"' * dashed


def place_of(box: Box, radius: float) -> str:
    x, y, w, h = map(_number, (box.x, box.y, max(box.w, 0), max(box.h, 0)))
    return f'x="{x}" y="{y}" width="{w}" height="{h}" rx="{_number(radius)}"'


def paragraph_height(words: str, size: float, width: float, bold: bool = False) -> float:
    return len(wrapped(words, size, width, bold)) * size * _LEADING


class Canvas:
    """Elements in painting order. Each is one line, which lets a replay store only the new ones."""

    def __init__(self, smallest: float = 0) -> None:
        self.elements: list[str] = []
        self.smallest = smallest
        """No text is smaller."""

    def document(self, box: Box, title: str = "", over: Iterable[str] = ()) -> str:
        """The SVG. It asks for four fifths of its size, which suits a notebook."""
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {box.w} {box.h}" '
            f'width="{0.8 * box.w:g}" height="{0.8 * box.h:g}" font-family="{SANS}" '
            f'stroke-linejoin="round" role="img" aria-label="{escaped(title)}">'
        )
        return "\n".join([opening, *self.elements, *over, "</svg>"])

    def rect(
        self,
        box: Box,
        fill: str,
        stroke: str | None = None,
        weight: float = 1,
        radius: float = 5,
        dashed: bool = False,
    ) -> None:
        paint = _paint(fill, stroke, weight, dashed)
        self.elements.append(f"<rect {place_of(box, radius)} {paint}/>")

    def circle(
        self, x: float, y: float, r: float, fill: str, stroke: str | None = None, weight: float = 1
    ) -> None:
        place = f'cx="{_number(x)}" cy="{_number(y)}" r="{_number(r)}"'
        self.elements.append(f"<circle {place} {_paint(fill, stroke, weight)}/>")

    def path(
        self, steps: str, fill: str, stroke: str | None, weight: float = 1, dashed: bool = False
    ) -> None:
        self.elements.append(f'<path d="{steps}" {_paint(fill, stroke, weight, dashed)}/>')

    def figure(
        self,
        steps: str,
        x: float,
        y: float,
        size: float,
        fill: str,
        stroke: str | None = INK,
        weight: float = 1,
    ) -> None:
        """A path that is written from -10 to 10, drawn `size` across and centred on a point."""
        scale = size / 20
        place = f"translate({_number(x)} {_number(y)})scale({scale:.3g})"
        paint = _paint(fill, stroke, weight / scale)
        self.elements.append(f'<path d="{steps}" transform="{place}" {paint}/>')

    def text(
        self,
        x: float,
        y: float,
        words: object,
        size: float,
        fill: str = INK,
        bold: bool = False,
        anchor: str = "start",
        font: str | None = None,
    ) -> None:
        """One line, whose capitals are centred on `y`."""
        if not str(words):
            return
        size = max(size, self.smallest)
        style = f'font-size="{_number(size)}" fill="{fill}"' + ' font-weight="bold"' * bold
        style += f' text-anchor="{anchor}"' * (anchor != "start")
        style += f' font-family="{font}"' * bool(font)
        place = f'x="{_number(x)}" y="{_number(y + 0.36 * size)}"'
        self.elements.append(f"<text {place} {style}>{escaped(str(words))}</text>")

    def label(
        self,
        box: Box,
        words: object,
        size: float,
        fill: str = INK,
        bold: bool = False,
        anchor: str = "start",
        font: str | None = None,
    ) -> None:
        """One line that stays within a box."""
        line, size = fitted(str(words), size, box.w / (1.05 if font else 1), bold, self.smallest)
        x = {"start": box.x, "middle": box.cx, "end": box.right}[anchor]
        self.text(x, box.cy, line, size, fill, bold, anchor, font)

    def paragraph(
        self,
        box: Box,
        words: str,
        size: float,
        fill: str = INK,
        bold: bool = False,
        anchor: str = "start",
    ) -> None:
        """Lines that stay within a box: from its top, or about its middle if they are centred."""
        for share in (1, 0.92, 0.85, 0.78):
            tried = max(size * share, self.smallest)
            lines, pitch = wrapped(words, tried, box.w, bold), tried * _LEADING
            room = max(1, int(box.h / pitch + 0.1))
            if len(lines) <= room:
                break
        else:
            lines[room - 1 :] = [" ".join(lines[room - 1 :])]
        top = box.cy - len(lines) * pitch / 2 if anchor == "middle" else box.y
        for row, line in enumerate(lines):
            place = Box(box.x, top + row * pitch, box.w, pitch)
            self.label(place, line, tried, fill, bold, anchor)
