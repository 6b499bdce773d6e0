"""Write docs/reference/NAME-vN.md from the game's code.

python -m tools.game_tables [NAME or NAME-vN ...]
"""

import json
import math
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import mobzoo
from mobzoo import Game
from mobzoo.core.events import FORCED_KIND
from tools import versions_named

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
SQUASHED = "A squashed number is `x / (|x| + scale)`."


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
    parts = [f"{game.observation_size} float32 numbers in [-1, 1]. {SQUASHED}"]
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


def unobserved(game: Game) -> str:
    rows = [
        (reason, ", ".join(f"`{field}`" for field in fields))
        for reason, fields in (game.unobserved or {}).items()
    ]
    check = "[The completeness check](../adding-a-game.md#observations-that-miss-nothing)"
    found = f"{check} finds no public field of the game's record that the observations miss"
    return f"{found}, but these.\n\n{table(('Reason', 'Fields'), rows)}" if rows else f"{found}."


SECTIONS = {
    "Options": options,
    "Observation": observation,
    "What observations miss": unobserved,
    "Actions": actions,
    "Events": events,
}


def reference(game: Game) -> str:
    parts = [
        f"# {game.id}",
        f"Written by `python -m tools.game_tables {game.id}`.\n"
        f"[The game's page](../games/{game.name}.md) has the rules, and\n"
        f"[the playthrough](../../tests/playthroughs/{game.id}.txt) shows them in a game.",
        *(f"## {title}\n\n{make(game)}" for title, make in SECTIONS.items()),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    for name in versions_named(sys.argv[1:]):
        path = FOLDER / f"{name}.md"
        path.write_text(reference(mobzoo.get_game(name)), encoding="utf-8")
        print(f"wrote {path}")
