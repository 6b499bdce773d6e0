"""A report as one HTML page. The template escapes all that it is given."""

import json
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2

from mobzoo_training.tournaments import sections
from mobzoo_training.tournaments.findings import MOST_COMPARED, Findings
from mobzoo_training.tournaments.sections import Section


def page_of(report: Findings) -> str:
    source = files(__package__).joinpath("page.html").read_text("utf-8")
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    plan, options = report.plan, dict(report.plan["setup"])
    components = options.pop("components")
    facts = options | {key: plan[key] for key in ("games", "seed", "move_timeout", "mobzoo")}
    players, games = plan["setup"]["players"], plan["games"]
    played = [one.deals * players for one in report]  # a deal is played once for each seat
    leads, deals = sections.leads(report), sections.deals(report, report.measures, report.worth)
    if deals:
        deals[0] = _with_games_played(deals[0], played)
    return environment.from_string(source).render(
        plan=plan,
        verdict=sections.verdict(report),
        ranking=_with_games(sections.ranking(report), played),
        rating_bars=_bars([(one.rating or 0, one.rating_ci95) for one in report], 1000),
        leads=_with_games(leads, [games] * len(leads.rows)),
        meetings=sections.head_to_head(report, MOST_COMPARED),
        grid=list(sections.grid(report, MOST_COMPARED).values()),
        seats=_with_games(sections.seats(report), [games] * players),
        seat_bars=_bars([(one.points, one.points_ci95) for one in report.seats], 0),
        faults=sections.extras(report),
        deals=deals,
        percents=sections.percents,
        facts={key: "none" if value is None else value for key, value in facts.items()},
        components=json.dumps(components, ensure_ascii=False),
    )


def _with_games(section: Section, games: Sequence[int]) -> Section:
    rows = [(*row, f"{count:,}") for row, count in zip(section.rows, games, strict=True)]
    return section._replace(headings=(*section.headings, "games"), rows=rows)


def _with_games_played(section: Section, games: Sequence[int]) -> Section:
    first = ("games", *(f"{count:,}" for count in games))
    return section._replace(rows=[first, *section.rows], cases=[(), *section.cases])


def _bars(
    estimates: Sequence[tuple[float, tuple[float, float] | None]], centre: float
) -> list[dict[str, Any]]:
    """Where each interval's ends, its estimate and the scale's centre lie, in percent."""
    marks = [(*(ci95 or (value, value)), value, centre) for value, ci95 in estimates]
    least, most = min(map(min, marks)), max(map(max, marks))
    return [
        {
            key: f"{3 + 94 * (value - least) / max(most - least, 1):.2f}%"
            for key, value in zip(("low", "high", "value", "centre"), mark, strict=True)
        }
        for mark in marks
    ]
