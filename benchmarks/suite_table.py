"""The table and picture of `mobzoo-v1` in docs/benchmark.md, from the rows in suite_rows.json.

python -m benchmarks.suite_table                      plays every agent again
python -m benchmarks.suite_table champion --games 2   plays one, with so many games a match
python -m benchmarks.suite_table --redraw             plays none
"""

import json
import re
from dataclasses import astuple
from pathlib import Path
from time import process_time
from typing import Annotated, NamedTuple

import typer

import mobzoo_training
from mobzoo.core.files import write_whole
from mobzoo_app import display
from mobzoo_training.tournaments import suite
from mobzoo_training.tournaments.suite_picture import picture

ROWS = Path(__file__).with_name("suite_rows.json")
PAGE = Path(__file__).parents[1] / "docs" / "benchmark.md"
GULLIBLE = "py:benchmarks.gullible:Gullible"
# In the table's order, with the games in each match for an agent that hasn't been played yet.
AGENTS = {"random": 4, "heuristic": 32, GULLIBLE: 32, "search": 2, "pretrained": 256, "champion": 2}
_TABLE = re.compile(r"^\| Population \| `.*?\n(?!\|)", re.DOTALL | re.MULTILINE)


class Row(NamedTuple):
    result: suite.SuiteResult
    seconds: int
    """Of processor time."""

    @property
    def games(self) -> int:
        """In each match."""
        return self.result.matches[0].games


def read_rows() -> dict[str, Row]:
    rows = {}
    for agent, row in (json.loads(ROWS.read_text("utf-8")) if ROWS.exists() else {}).items():
        name = "gullible" if agent == GULLIBLE else agent
        matches = [suite.Match(*match) for match in row["matches"]]
        rows[agent] = Row(suite.SuiteResult(name, matches, row["versions"]), row["seconds"])
    return rows


def write_rows(rows: dict[str, Row]) -> None:
    order = [*(agent for agent in AGENTS if agent in rows), *sorted(rows.keys() - AGENTS.keys())]
    parts = []
    for agent in order:
        result, seconds = rows[agent]
        matches = ",\n".join(f"  {json.dumps(astuple(one))}" for one in result.matches)
        head = f'{{"seconds": {seconds}, "versions": {json.dumps(result.versions)}'
        parts.append(f'{json.dumps(agent)}: {head}, "matches": [\n{matches}\n]}}')
    write_whole(ROWS, ("{\n" + ",\n".join(parts) + "\n}\n").encode())


def table(rows: dict[str, Row]) -> str:
    def cell(score: suite.Score) -> str:
        return f"{100 * score.score:.0f} ({100 * score.ci95[0]:.0f}-{100 * score.ci95[1]:.0f})"

    def versions(one: suite.SuiteResult) -> str:
        numbers = [re.search(r"-(v\d+)$", version) for version in one.versions.values()]
        return " ".join(number[1] for number in numbers if number)

    results = [row.result for row in rows.values()]
    lines = [["Population", *(f"`{one.agent}`" for one in results)], ["---"] * (1 + len(results))]
    for population in suite.POPULATIONS:
        title = population.title.capitalize()
        title = title if population.held_out else f"`{population.title}`, not held out"
        lines.append([title, *(cell(one.populations[population.name]) for one in results)])
    lines.append(["**Mean**", *(f"**{cell(one.mean)}**" for one in results)])
    lines.append(["**Worst**", *(f"**{cell(one.worst[1])}**" for one in results)])
    lines.append(["Games in a match", *(str(row.games) for row in rows.values())])
    lines.append(["Games in all", *(f"{one.mean.games:,}" for one in results)])
    lines.append(["Processor minutes", *(f"{row.seconds / 60:.1f}" for row in rows.values())])
    lines.append(["Version, by game", *map(versions, results)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def page_with(rows: dict[str, Row]) -> str:
    page, count = _TABLE.subn(lambda _: table(rows), PAGE.read_text("utf-8"))
    assert count == 1, f"{PAGE} has lost its table"
    return page


def measure(agent: str, games: int | None) -> Row:
    """In this process alone, so that its clock has all the work."""
    start = process_time()
    with display.progress_bar(agent) as show:
        found = mobzoo_training.benchmark(
            agent,
            suite=suite.SUITE,
            games=games,
            jobs=1,
            progress=lambda done: show(done, "played"),
        )
    assert isinstance(found, suite.SuiteResult)
    return Row(found, round(process_time() - start))


def main(
    agents: Annotated[list[str] | None, typer.Argument(help="The agents to play (all).")] = None,
    games: Annotated[int | None, typer.Option(help="In each match (as last time).")] = None,
    redraw: Annotated[bool, typer.Option("--redraw", help="Play nothing.")] = False,
) -> None:
    for agent in [] if redraw else agents or dict.fromkeys([*AGENTS, *read_rows()]):
        last = read_rows().get(agent)
        row = measure(agent, games or (last.games if last else AGENTS.get(agent)))
        write_rows(read_rows() | {agent: row})  # read anew, as another row may have come since
    rows = read_rows()
    write_whole(PAGE, page_with(rows).encode())
    write_whole(PAGE.with_suffix(".png"), picture([row.result for row in rows.values()]))
    print(table(rows))


if __name__ == "__main__":
    typer.run(main)
