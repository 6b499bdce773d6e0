"""A report in words and rounded figures, for the terminal and the page alike. None is markup."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from mobzoo_training.deals import Measure
from mobzoo_training.deals.gains import Gains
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
    cases: Sequence[Sequence[int]] = ()
    """For the page: how many lie behind each figure."""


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


def deals(
    standings: Sequence[Standing], measures: Sequence[Measure], worth: Gains | None
) -> list[Section]:
    """The counts from all games, and what a sample was worth, where there are any."""
    brackets = "The 95% intervals are in brackets."
    found = [_by_agent("Deals", standings, measures, [brackets])] if measures else []
    if worth is None:
        return found
    notes = [
        worth.text(),
        f"Gains and harm are in points of the chance of winning, or in score. {brackets}",
        "A share of the surplus is given only where there clearly is one.",
        "An offer is shown to lose only by many more playouts, from what its taker knew. "
        "Small losses escape that, and appear in the mean gain.",
    ]
    if worth.unexplained:
        notes.append(
            f"Broken promises left out, as no way to keep them was found: {worth.unexplained:,}."
        )
    return [*found, _by_agent("What bargains were worth", standings, worth.measures, notes)]


def _by_agent(
    title: str, standings: Sequence[Standing], measures: Sequence[Measure], notes: Sequence[str]
) -> Section:
    agents, about = [one.agent for one in standings], {one.name: one.about for one in measures}
    cells = {(one.name, one.agent): one for one in measures}
    rows = [(about[name], *(cells[name, agent].text() for agent in agents)) for name in about]
    cases = [[cells[name, agent].cases for agent in agents] for name in about]
    return Section(title, ("measure", *agents), rows, 1, notes, cases)


def verdict(report: Findings) -> str:
    """One sentence on who is ahead, and whether that is significant."""
    first, second = report[0].agent, report[1].agent
    leads = {one.rival: one for one in report.head_to_head if one.agent == first}
    lead, after = leads[second], f"After {report.plan['games']:,} games"
    if abs(lead.lead) < 1e-6:
        return f"{after}, nobody is ahead: {first} and {second} have the same rating."
    margin = f"{lead.lead:.{int(lead.lead < 10)}f} rating points"
    ahead = f"{after}, {first} is ahead of {second} by {margin}"
    if lead.lead_ci95 is None:
        return f"{ahead}, but there are too few deals to say whether that is significant."
    ahead += f" (95% interval {points(lead.lead_ci95, '+')})"
    close = [rival for rival, one in leads.items() if not one.lead_ci95 or one.lead_ci95[0] <= 0]
    if second in close:
        return f"{ahead}, which is not significant."
    if close:
        return f"{ahead}, which is significant, but its lead over {close[0]} is not."
    return f"{ahead}, which is significant."
