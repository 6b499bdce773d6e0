"""Rectangles, and ways to share one out."""

import math
from collections.abc import Sequence
from typing import NamedTuple

GAP = 8


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, x: float, y: float, w: float, h: float | None = None) -> "Box":
        h = w if h is None else h
        return cls(x - w / 2, y - h / 2, w, h)

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def cx(self) -> float:
        return self.x + self.w / 2

    @property
    def cy(self) -> float:
        return self.y + self.h / 2

    def inset(self, dx: float, dy: float | None = None) -> "Box":
        dy = dx if dy is None else dy
        return Box(self.x + dx, self.y + dy, self.w - 2 * dx, self.h - 2 * dy)

    def beside(self, width: float, gap: float = GAP) -> tuple["Box", "Box"]:
        """A left and a right part. A negative width is that of the right one."""
        left = width if width >= 0 else self.w + width - gap
        return self._replace(w=left), self._replace(x=self.x + left + gap, w=self.w - left - gap)

    def above(self, height: float, gap: float = GAP) -> tuple["Box", "Box"]:
        """An upper and a lower part. A negative height is that of the lower one."""
        top = height if height >= 0 else self.h + height - gap
        return self._replace(h=top), self._replace(y=self.y + top + gap, h=self.h - top - gap)

    def columns(self, shares: int | Sequence[float], gap: float = GAP) -> list["Box"]:
        return [self._replace(x=x, w=w) for x, w in _shared(self.x, self.w, shares, gap)]

    def rows(self, shares: int | Sequence[float], gap: float = GAP) -> list["Box"]:
        return [self._replace(y=y, h=h) for y, h in _shared(self.y, self.h, shares, gap)]

    def flow(self, widths: Sequence[float], height: float, gap: float = 4) -> list["Box"]:
        """Things laid out like words, and all shrunk alike until they fit."""
        scale = 1.0
        while True:
            boxes, x, y = [], self.x, self.y
            for width in widths:
                width = min(width * scale, self.w)
                if x + width > self.right + 0.01:
                    x, y = self.x, y + (height + gap) * scale
                boxes.append(Box(x, y, width, height * scale))
                x += width + gap * scale
            if y + height * scale <= self.bottom + 0.01 or scale < 0.1:
                return boxes
            scale *= 0.96

    def height_for(self, widths: Sequence[float], height: float, gap: float = 4) -> float:
        """What `flow` needs to shrink nothing."""
        boxes = self._replace(y=0, h=math.inf).flow(widths, height, gap)
        return boxes[-1].bottom if boxes else 0


def _shared(
    start: float, length: float, shares: int | Sequence[float], gap: float
) -> list[tuple[float, float]]:
    weights = [1.0] * shares if isinstance(shares, int) else shares
    parts, room, total = [], length - gap * (len(weights) - 1), sum(weights)
    for weight in weights:
        parts.append((start, room * weight / total))
        start += room * weight / total + gap
    return parts
