"""Fitting words into a width. SVG can't, and whoever shows it picks the font.

The widths are about those of DejaVu Sans, the widest font that a drawing is likely to get.
"""

import html
import unicodedata
from functools import lru_cache

_SMALLEST_SHARE = 0.8  # of the size asked for; beyond that, words are cut short
_BOLD = 1.14
_WIDTHS = {
    **dict.fromkeys("ijlIJ'", 0.29),
    **dict.fromkeys(" .,:;|/\u00b7", 0.33),
    **dict.fromkeys("ftr()[]-!", 0.39),
    **dict.fromkeys("csz?", 0.53),
    **dict.fromkeys("+#&wM\u00d7\u2212\u2192", 0.84),
    **dict.fromkeys("mW%@\u2026", 0.99),
}


def _sign_width(sign: str) -> float:
    if sign in _WIDTHS:
        return _WIDTHS[sign]
    if unicodedata.combining(sign):
        return 0
    if unicodedata.east_asian_width(sign) in "WF":
        return 1.05
    return 0.72 if sign.isupper() else 0.63


@lru_cache(maxsize=4096)
def width_of(text: str, size: float, bold: bool = False) -> float:
    return sum(map(_sign_width, text)) * size * (_BOLD if bold else 1)


def fitted(
    text: str, size: float, width: float, bold: bool = False, smallest: float = 0
) -> tuple[str, float]:
    """The text and its size: a little smaller if need be, and then cut short."""
    size = max(size, smallest)
    needed, smallest = width_of(text, size, bold), max(size * _SMALLEST_SHARE, smallest)
    if needed <= width or not needed:
        return text, size
    if size * width / needed >= smallest:
        return text, size * width / needed
    size = smallest
    room = width / (size * (_BOLD if bold else 1)) - _sign_width("\u2026")
    for kept, sign in enumerate(text):
        room -= _sign_width(sign)
        if room < 0:
            return text[:kept].rstrip() + "\u2026", size
    return text, size


def wrapped(text: str, size: float, width: float, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", size, bold) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def escaped(text: str) -> str:
    """Anybody's text as XML text on one line, without the characters that XML forbids."""
    if not text.isprintable():
        text = "".join(sign if sign.isprintable() else " " for sign in text)
    return html.escape(text)


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"
