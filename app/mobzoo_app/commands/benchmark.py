"""`mobzoo benchmark`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from mobzoo import MobZooError
from mobzoo_app import display
from mobzoo_app.commands import arguments, outputs
from mobzoo_app.replays import files
from mobzoo_training.tournaments import benchmark as v0
from mobzoo_training.tournaments import sections
from mobzoo_training.tournaments import suite as v1
from mobzoo_training.tournaments.suite_picture import picture as draw


def benchmark(
    agent: Annotated[
        str,
        typer.Argument(metavar="AGENT", help=f"{arguments.NAMING} {{game}} stands for each game."),
    ],
    suite: Annotated[
        str, typer.Option(metavar="NAME", help=f"{v0.SUITE} or {v1.SUITE}.")
    ] = v0.SUITE,
    only: Annotated[
        list[str] | None, typer.Option(metavar="GAME", help="Play just this game. Repeatable.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", help=f"{v1.SUITE}: the most games in each match.")
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help=f"{v1.SUITE}: few enough games for a language model.")
    ] = False,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=f"{v1.SUITE}: for the PNG (benchmark-1.png)."),
    ] = None,
    force: outputs.Force = False,
    jobs: arguments.Jobs = None,
    ray: arguments.Ray = None,
    json: arguments.Json = False,
) -> None:
    """Play a fixed benchmark, in all four games."""
    if suite == v0.SUITE and (quick or picture is not None):
        raise MobZooError(f"--quick and --picture go with --suite {v1.SUITE}")
    if quick and games is not None:
        raise MobZooError("give --quick or --games, not both")
    if picture is not None:
        files.check_outputs([picture], None, force)
    games = v1.QUICK_GAMES if quick else games
    if suite == v1.SUITE and games is not None:
        _announce(v0.matches_of_v1(only or (), games))
    with display.playing() as show:
        found = v0.benchmark(
            agent, suite=suite, only=only or (), games=games, jobs=jobs, ray=ray, progress=show
        )
    if not json:
        _print_report(suite, found)
    if isinstance(found, v1.SuiteResult):
        path, report = picture or outputs.unused("benchmark", ".png"), found.to_dict()
        outputs.write_beside_report(path, draw([found]), "picture", report if json else None)
    elif json:
        display.print_json(found.to_dict())


def _announce(matches: list[v1.Match]) -> None:
    games, turns = sum(one.games for one in matches), round(v1.turns_in(matches), -2)
    about = f"{games:,} games, in which a language model makes about {turns:,} requests"
    print(f"mobzoo: {about}, or fewer if it orders ahead", file=sys.stderr, flush=True)


def _print_report(suite: str, found: v0.Benchmark | v1.SuiteResult) -> None:
    part = f"as one of {v0.PLAYERS} players" if suite == v0.SUITE else f"at tables of {v1.PLAYERS}"
    print(display.printable(f"{found.agent} on {suite}, {part}"))
    for game, version in found.versions.items():
        if version.rpartition("-v")[0] == found.agent.partition(":")[0].strip():
            print(f"In {game} that is {version}.")
    print()
    if isinstance(found, v1.SuiteResult):
        _print_populations(found)
    else:
        _print_matches(found)


def _print_populations(found: v1.SuiteResult) -> None:
    def share(score: v1.Score | None) -> str:
        return "-" if score is None else f"{score.score:.0%}"

    def in_full(score: v1.Score) -> str:
        return f"{score.score:.1%} (95% interval {sections.percents(score.ci95)})"

    scores, titles = found.populations, {one.name: one.title for one in v1.POPULATIONS}
    met = [one for one in v1.POPULATIONS if one.name in scores]
    rows = [
        (
            one.title,
            "yes" if one.held_out else "no",
            f"{scores[one.name].score:.1%}",
            sections.percents(scores[one.name].ci95),
            *(share(found.score_of(one.name, role=role)) for role in v1.SEATS),
            f"{scores[one.name].games:,}",
        )
        for one in met
    ]
    headings = ("population", "held out", "score", "95% interval", "as guest", "as host", "games")
    display.print_table(headings, rows, {"population", "held out"})
    print("Par is 50%: 25% as a guest in one seat, and 75% as the host in three.\n")
    by_game = [
        (one.title, *(share(found.score_of(one.name, game)) for game in found.versions))
        for one in met
    ]
    display.print_table(("population", *found.versions), by_game, {"population"})
    name, worst = found.worst
    print(f"\nMean:  {in_full(found.mean)}\nWorst: {in_full(worst)}, with {titles[name]}")
    if not found.whole:
        print(f"These {found.mean.games:,} games are only a part of {v1.SUITE}.")
    display.print_sections(sections.extras(found.standings))


def _print_matches(found: v0.Benchmark) -> None:
    rows = [
        (match.game, match.against, f"{one.win_share:.1%}", display.interval(one), f"{one.games:,}")
        for match, one in found.results.items()
    ]
    display.print_table(
        ("game", "against", "win share", "95% interval", "games"), rows, {"game", "against"}
    )
    if found.score is not None:
        print(f"\nScore: {found.score:.1%} (95% interval {sections.percents(found.ci95)})")
        print(f"That is the mean win share against {v0.YARDSTICK}.")
    labelled = [
        replace(one, agent=f"{match.game} against {match.against}")
        for match, one in found.results.items()
    ]
    display.print_sections(sections.extras(labelled))
