"""Redraws the pictures in docs/ from games between heuristics: `python -m tools.pictures`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image

import mobzoo
import mobzoo_agents
from mobzoo.core.drawing.palette import NIGHT
from mobzoo.core.drawing.raster import raster
from mobzoo.core.registry import newest_version

DOCS = Path(__file__).parents[1] / "docs"
Moment = Callable[[dict[str, Any]], bool]
MOMENTS: dict[str, tuple[int, Moment]] = {
    "gangster": (
        4,
        lambda table: (
            (table["period"], table["doublers"], table["phase"]) == (2, 5, "turn")
            and len(table["legal_actions"]) < 8
        ),
    ),
    "bootleggers": (
        5,
        lambda table: (
            table["round"] > 6
            and (table["phase"], table["talk"]["stage"]) == ("talk after dispatch", "answer")
        ),
    ),
    "nostra_city": (4, lambda table: (table["month"], table["step"]) == (4, "share")),
    "explosiv": (
        4,
        lambda table: table["round"] == 2 and any(row["worth"] < 0 for row in table["rows"]),
    ),
}
PAGE_WIDTH = 900
QUARTER, GUTTER = (690, 460), 8


def drawing_of(game: str, players: int, moment: Moment) -> str:
    """The first such moment in deal 0, 1, 2, ..."""
    env = mobzoo.env(newest_version(game), players)
    agent = mobzoo_agents.load("heuristic", env.setup, seed=0)
    for deal in range(100):
        env.reset(seed=deal)
        while (view := env.view()).legal_actions:
            if moment(view.to_dict()):
                return view.svg()
            env.step(agent.act(view))
    raise LookupError(f"no game of {game} has the moment that its picture shows")


def save(image: Image.Image, path: Path) -> None:
    few = image.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    path.parent.mkdir(exist_ok=True)
    few.save(path, optimize=True)
    print(f"wrote {path}, {path.stat().st_size // 1000} KB")


def main() -> None:
    width, height = QUARTER
    table = Image.new("RGB", (2 * width + GUTTER, 2 * height + GUTTER), NIGHT)
    for place, (game, (players, moment)) in enumerate(MOMENTS.items()):
        svg = drawing_of(game, players, moment)
        save(raster(svg, PAGE_WIDTH), DOCS / "drawings" / f"{game}.png")
        row, column = divmod(place, 2)
        table.paste(raster(svg, width), (column * (width + GUTTER), row * (height + GUTTER)))
    save(table, DOCS / "table.png")


if __name__ == "__main__":
    main()
