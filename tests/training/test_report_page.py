import re
from dataclasses import replace
from functools import cache

import pytest

from mobzoo_training import tournament
from mobzoo_training.tournaments.sections import verdict


@cache
def three_agents():
    return tournament("explosiv", ["heuristic", "random", "random"], players=2, games=120, jobs=1)


def with_leads(*leads):
    report = three_agents()
    first = [one for one in report.head_to_head if one.agent == "heuristic"]
    pairs = zip(first, leads, strict=True)
    return replace(report, head_to_head=[replace(a, lead=b, lead_ci95=c) for a, (b, c) in pairs])


@pytest.mark.parametrize(
    ("over_second", "over_third", "ending"),
    [
        (
            (50, (10, 90)),
            (60, (20, 99)),
            "50 rating points (95% interval +10 to +90), which is significant.",
        ),
        ((50, (-5, 99)), (60, (20, 99)), "(95% interval -5 to +99), which is not significant."),
        ((50, (10, 90)), (60, (-9, 99)), "which is significant, but its lead over {third} is not."),
        (
            (0.4, None),
            (60, None),
            "0.4 rating points, but there are too few deals to say whether that is significant.",
        ),
        ((0, None), (0, None), "nobody is ahead: heuristic and {second} have the same rating."),
    ],
)
def test_the_verdict_calls_a_lead_significant_only_if_it_is(over_second, over_third, ending):
    report = with_leads(over_second, over_third)
    assert verdict(report).endswith(ending.format(second=report[1].agent, third=report[2].agent))


def test_the_page_opens_with_the_verdict_and_counts_the_games_behind_its_figures():
    page = three_agents().html()
    opening = re.search(r"</h1>\s*<p[^>]*>(.*?)</p>", page)[1]
    assert re.fullmatch(
        r"After 120 games, heuristic is ahead of random.* is significant\.", opening
    )
    ratings, leads, meetings, seats = re.findall(r"<table>.*?</table>", page, re.DOTALL)[:4]
    for table, games in ((ratings, ["80"] * 3), (leads, ["120"] * 2), (seats, ["120"] * 2)):
        assert ">games</th>" in table
        assert re.findall(r"<td>(\d+)</td>\s*</tr>", table) == games
    assert re.findall(r"(\d+) games", meetings) == ["40"] * 6
