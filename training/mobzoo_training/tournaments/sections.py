"""A report in words and rounded figures, for the terminal and the page alike. None is markup."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from mobzoo_training.tournaments.findings import Findings
from mobzoo_training.tournaments.standings import Standing

if TYPE_CHECKING:
    from mobzoo_training.tournaments.meetings import Meeting

NOTHING = "-"


class Section(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int
    """How many of the first columns hold words. The rest hold figures."""
    notes: Sequence[str]


def percents(ci95: tuple[float, float] | None) -> str:
    return NOTHING if ci95 is None else "{:.1%} to {:.1%}".format(*ci95)


def points(ci95: tuple[float, float] | None, sign: str = "") -> str:
    return NOTHING if ci95 is None else " to ".join(f"{round(end):{sign}d}" for end in ci95)


def ranking(report: Findings) -> Section:
    rows = [
        (
            str(place),
            one.agent,
            f"{one.rating:.0f}",
            points(one.rating_ci95),
            f"{one.win_share:.1%}",
            percents(one.ci95),
            f"{one.mean_score:.1f}",
        )
        for place, one in enumerate(report, 1)
    ]
    par = sum(one.win_share for one in report) / len(report)
    notes = [
        "400 points more is ten times as likely to win at one table. Intervals are 95%.",
        f"Win share is wins for each of its {report[0].games:,} seats; the average is {par:.1%}.",
    ]
    if report[0].rating_ci95 is None:
        notes.append("There are too few deals for the ratings to have intervals.")
    notes += [f"{name} never lost, so it may be far above its rating." for name in report.unbeaten]
    notes += [f"{name} never won, so it may be far below its rating." for name in report.winless]
    stopped = sum(one.truncated for one in report) // len(report.seats)
    if stopped:
        notes.append(f"max_cycles stopped {stopped:,} games, which nobody won.")
    if report.undecided > stopped:
        notes.append(f"Everybody lost {report.undecided - stopped:,} games; ratings skip those.")
    headings = ("#", "agent", "rating", "interval", "win share", "interval", "score")
    return Section("Ratings", headings, rows, 2, notes)


def leads(report: Findings) -> Section:
    pairs = {(meeting.agent, meeting.rival): meeting for meeting in report.head_to_head}
    rows = [
        (*pair, f"{round(pairs[pair].lead):+d}", points(pairs[pair].lead_ci95, "+"))
        for pair in pairwise(one.agent for one in report)
        if pair in pairs
    ]
    note = "Where an interval holds 0, these games don't settle the order of the two."
    return Section("Lead over the next", ("agent", "over", "points", "interval"), rows, 2, [note])


def grid(report: Findings, most: int) -> "dict[str, list[Meeting | None]]":
    """For each of the best agents, its meetings with them all."""
    pairs = {(meeting.agent, meeting.rival): meeting for meeting in report.head_to_head}
    names = [one.agent for one in report[:most]]
    return {agent: [pairs.get((agent, rival)) for rival in names] for agent in names}


def head_to_head(report: Findings, most: int) -> Section:
    meetings = grid(report, most)
    rows = [
        (str(place), agent, *map(_cell, row))
        for place, (agent, row) in enumerate(meetings.items(), 1)
    ]
    notes = [
        "The row's part of the wins that went to either of the two at a common table.",
        "* marks a clear lead: the interval lies above 50%.",
    ]
    notes += [f"A cycle: {' beats '.join((*cycle, cycle[0]))}." for cycle in report.cycles]
    if len(report) > most:
        notes.append(f"These are the best {most} of {len(report)} agents.")
    return Section("Head to head", ("#", "agent", *(f"v {row[0]}" for row in rows)), rows, 2, notes)


def _cell(meeting: "Meeting | None") -> str:
    if meeting is None or meeting.share is None:
        return "" if meeting is None else NOTHING
    return f"{'*' if meeting.beats else ''}{meeting.share:.0%}"


def seats(report: Findings) -> Section:
    rows = [
        (
            f"player_{one.seat}",
            f"{round(one.points):+d}",
            points(one.points_ci95, "+"),
            f"{one.win_share:.1%}",
            percents(one.ci95),
        )
        for one in report.seats
    ]
    note = "What a seat adds to its agent's rating. Every agent had every seat equally often."
    return Section(
        "Seats", ("seat", "points", "interval", "win share", "interval"), rows, 1, [note]
    )


def extras(standings: Sequence[Standing]) -> list[Section]:
    """The faults and the agents' own counts, where there are any."""
    faulty = [one for one in standings if one.first_fault is not None]
    faults = Section(
        "Faults",
        ("agent", "errors", "illegal moves", "timeouts"),
        [
            (one.agent, f"{one.errors:,}", f"{one.illegal_moves:,}", f"{one.timeouts:,}")
            for one in faulty
        ],
        1,
        [
            "A random move was played for each.",
            *(f"The first of {one.agent} was in {one.first_fault}" for one in faulty),
        ],
    )
    counted = [
        (one.agent, key, f"{count:,}") for one in standings for key, count in one.counters.items()
    ]
    counts = Section("Counted by the agents", ("agent", "what", "total"), counted, 2, [])
    return [section for section in (faults, counts) if section.rows]


def deals(report: Findings) -> list[Section]:
    cells = {(measure.name, measure.agent): measure.text() for measure in report.measures}
    about = {measure.name: measure.about for measure in report.measures}
    rows = [(about[name], *(cells[name, one.agent] for one in report)) for name in about]
    notes = ["The 95% intervals are in brackets."]
    section = Section("Deals", ("measure", *(one.agent for one in report)), rows, 1, notes)
    return [section] if rows else []
