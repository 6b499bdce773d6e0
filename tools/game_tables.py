"""Fill the tables of docs/games/NAME.md from the game's code.

python -m tools.game_tables [NAME ...]

A table stands between `<!-- generated: KIND -->` and `<!-- end -->`, for each kind in `TABLES`.
"""

import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import mobzoo
from mobzoo import Game
from mobzoo.core.events import FORCED_KIND

FOLDER = Path(__file__).parents[1] / "docs" / "games"


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    cells = ([" ".join(str(cell).split()).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def span(start: int, size: int) -> str:
    return str(start) if size == 1 else f"{start}-{start + size - 1}"


def literal(value: object) -> str:
    return f"`{json.dumps(value, ensure_ascii=False) if isinstance(value, str) else value}`"


def allowed(schema: dict[str, Any]) -> str:
    if "anyOf" in schema:
        return " or ".join(allowed(choice) for choice in schema["anyOf"])
    if "enum" in schema or "const" in schema:
        return ", ".join(literal(choice) for choice in schema.get("enum") or [schema["const"]])
    if "minimum" in schema and "maximum" in schema:
        return f"{schema['minimum']:,} to {schema['maximum']:,}"
    kind = schema.get("type", "")
    return {"boolean": "`True`, `False`", "null": "`None`"}.get(kind, kind)


def options(game: Game) -> str:
    schemas = game.options.model_json_schema()["properties"]
    counts = f"{game.players[0]} to {game.players[-1]}"
    rows = [("`players`", literal(mobzoo.setup(game.id).players), counts, "Seats at the table")]
    for name, field in game.options.model_fields.items():
        values = allowed(schemas[name])
        rows.append((f"`{name}`", literal(field.default), values, field.description or ""))
    rows.append(("`components`", "built in", "a path", "A TOML file of boards and cards"))
    return table(("Option", "Default", "Values", "Meaning"), rows)


def observation(game: Game) -> str:
    parts = [f"{game.observation_size} float32 numbers in [-1, 1]."]
    for block in game.blocks:
        rows, start = [], 0
        for feature in block.features:
            size = math.prod(feature.shape)
            rows.append((span(start, size), f"`{feature.name}`", feature.doc))
            start += size
        where = f"numbers {span(block.start, block.count * block.width)}"
        if block.count > 1:
            where += f", {block.count} of {block.width} each"
        parts.append(f"**`{block.name}`** ({where})" + (f": {block.doc}" if block.doc else ""))
        parts.append(table(("Offset", "Feature", "Meaning"), rows))
    return "\n\n".join(parts)


def actions(game: Game) -> str:
    rows = [
        (
            span(kind.start, kind.size),
            f"`{kind.name}`",
            "" if kind.block is None else f"{kind.each} for each of `{kind.block}`",
            kind.doc,
        )
        for kind in game.actions.kinds
    ]
    listed = table(("Actions", "Kind", "Points at", "Meaning"), rows)
    return f"`Discrete({game.actions.size})`, masked.\n\n{listed}"


def events(game: Game) -> str:
    rows = [
        (f"`{kind.name}`", ", ".join(f"`{value}`" for value in kind.values), f"`{kind.sentence}`")
        for kind in (*game.events.values(), FORCED_KIND)
    ]
    return table(("Kind", "Values", "Text"), rows)


TABLES = {make.__name__: make for make in (options, observation, actions, events)}


def filled(page: str, game: Game) -> str:
    """The page with its tables made anew."""
    for kind, make in TABLES.items():
        opening = f"<!-- generated: {kind} -->"
        found = re.search(f"{opening}((?:(?!<!--).)*)<!-- end -->", page, re.DOTALL)
        if found is None:
            raise ValueError(f"the page of {game.name} lacks `{opening}` ... `<!-- end -->`")
        page = f"{page[: found.start(1)]}\n{make(game)}\n{page[found.end(1) :]}"
    return page


if __name__ == "__main__":
    for name in sys.argv[1:] or mobzoo.list_games():
        path = FOLDER / f"{name}.md"
        page = filled(path.read_text(encoding="utf-8"), mobzoo.get_game(name))
        path.write_text(page, encoding="utf-8")
        print(f"wrote {path}")
