"""A replay as a GIF."""

import io
from collections.abc import Iterable

from PIL import Image, ImageOps

from mobzoo import Replay
from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.canvas import Canvas
from mobzoo.core.drawing.raster import raster
from mobzoo_app.replays.scenes import Scene, names_in

_BOARD = (900, 600)
_CAPTION = Box(0, 0, _BOARD[0], 44)
_FRAME_MS, _LAST_FRAME_MS = 700, 4000


def film(replay: Replay, scenes: Iterable[Scene]) -> bytes:
    colours = _colours()
    first, *rest = (
        _frame(replay, scene).quantize(palette=colours, dither=Image.Dither.NONE)
        for scene in scenes
    )
    durations = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    out = io.BytesIO()
    first.save(out, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return out.getvalue()


def _frame(replay: Replay, scene: Scene) -> Image.Image:
    caption = Canvas()
    caption.rect(_CAPTION, palette.NIGHT, radius=0)
    count, words = _CAPTION.inset(10, 5).beside(130)
    caption.label(count, f"Move {scene.move} of {len(replay)}", 13, palette.GOLD, bold=True)
    caption.paragraph(words, " \u00b7 ".join(scene.lines), 13, palette.PAPER, anchor="middle")
    frame = Image.new("RGB", (_BOARD[0], _BOARD[1] + int(_CAPTION.h)))
    frame.paste(ImageOps.pad(raster(scene.view.svg(names_in(replay).seats), _BOARD[0]), _BOARD))
    frame.paste(raster(caption.document(_CAPTION), _BOARD[0]), (0, _BOARD[1]))
    return frame


def _colours() -> Image.Image:
    """One table for all frames, so that what doesn't change isn't stored again."""
    named = [value for name, value in vars(palette).items() if name.isupper()]
    plain = [value for value in named if isinstance(value, str)] + list(palette.SEAT_COLOURS)
    shades = [
        palette.tint(colour, share, base)
        for colour in plain
        for base, shares in (
            (palette.WHITE, (1, 0.8, 0.6, 0.45, 0.3, 0.12)),
            (palette.NIGHT, (0.7, 0.4)),
        )
        for share in shares
    ]
    steps = (0, 85, 170, 255)  # for a drawing of one's own, in other colours
    cube = [bytes((red, green, blue)) for red in steps for green in steps for blue in steps]
    table = Image.new("P", (1, 1))
    table.putpalette(b"".join([bytes.fromhex(shade[1:]) for shade in shades] + cube)[: 3 * 255])
    return table
