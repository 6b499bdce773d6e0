"""A replay as one HTML file that needs nothing else."""

import base64
import gzip
import json
from collections.abc import Iterable
from pathlib import Path

import jinja2

from mobzoo import Replay
from mobzoo.core.drawing import SEAT_COLOURS
from mobzoo_app.display import printable
from mobzoo_app.replays.scenes import Scene, names_in


def page(replay: Replay, scenes: Iterable[Scene]) -> bytes:
    """Drawings mostly repeat each other's lines, so each line is stored once."""
    known: dict[str, int] = {}
    frames, names = [], names_in(replay).seats
    for scene in scenes:
        lines = scene.view.svg(names).split("\n")
        runs = _runs(known.setdefault(line, len(known)) for line in lines)
        frames.append({"move": scene.move, "runs": runs, "told": scene.lines})
    data = json.dumps({"lines": list(known), "frames": frames}, separators=(",", ":"))
    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    seats = [
        (printable(names[seat]), printable(name), SEAT_COLOURS[seat % len(SEAT_COLOURS)])
        for seat, name in enumerate(replay.names or ())
    ]
    return (
        jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
        .render(
            game=replay.setup.game.id,
            seats=seats,
            moves=len(replay),
            data=base64.b64encode(gzip.compress(data.encode(), 6, mtime=0)).decode(),
        )
        .encode()
    )


def _runs(numbers: Iterable[int]) -> list[list[int]]:
    """[first, how many] for each stretch of consecutive numbers."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and sum(runs[-1]) == number:
            runs[-1][1] += 1
        else:
            runs.append([number, 1])
    return runs
