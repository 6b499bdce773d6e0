"""`mobzoo ablate`."""

import re
from dataclasses import asdict
from typing import Annotated, Any

import typer

from mobzoo_app import display
from mobzoo_app.commands import arguments
from mobzoo_training.tournaments import ablation, comparison, sections
from mobzoo_training.tournaments.evaluation import USUAL_GAMES

_LABELS = {"talk": "all talk", "muted": "its seat muted", "off": "talk off"}
_HEADINGS = ("condition", "win share", "change, in points", "mean score", "change")
_FIGURES = ("win share, %", "total score", "bargains", "promises kept, %")


def ablate(
    game: arguments.Game,
    agent: arguments.Agent,
    against: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Fills the other seats (the same agent).")
    ] = None,
    games: arguments.Games = USUAL_GAMES,
    players: arguments.Players = None,
    seed: arguments.Seed = 0,
    options: arguments.Options = None,
    move_timeout: arguments.MoveTimeout = None,
    jobs: arguments.Jobs = None,
    json: arguments.Json = False,
    compare: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE,...",
            help="Options to change, such as fine=5 or talk=private,fine=5. Repeatable.",
        ),
    ] = None,
) -> None:
    """Play the same deals under other options; by default with the agent muted, and talk off."""
    setup = arguments.setup_from(game, players, options)
    against = agent if against is None else against
    changes = [_options_in(game, typed) for typed in compare or ()]
    found: ablation.Ablation | comparison.Comparison
    with display.playing() as show:
        how: dict[str, Any] = {"games": games, "seed": seed, "move_timeout": move_timeout}
        if changes:
            found = comparison.compare(
                setup, agent, changes, against, jobs=jobs, progress=show, **how
            )
        else:
            found = ablation.ablate(setup, agent, against, jobs=jobs, progress=show, **how)
    if json:
        context = {"game": setup.game.id, "players": setup.players, "seed": seed}
        display.print_json({"agent": agent, "against": against, **context, **asdict(found)})
        return
    print(display.printable(f"{agent} against {setup.players - 1} x {against} in {setup.game.id}"))
    print(f"{found.games:,} games on {found.deals:,} deals in each condition\n")
    if isinstance(found, ablation.Ablation):
        _print_conditions(found)
    else:
        _print_variants(found, compare or [])
    print("\nThe 95% intervals are in brackets. Changes are paired by deal.")
    display.print_truncated(found.totals[0].truncated)
    display.print_sections(sections.extras(found.totals))


def _options_in(game: str, typed: str) -> dict[str, Any]:
    """A comma begins another option, unless it is within a list or a table."""
    parts = [""]
    for piece in re.split(r"(,)", typed):
        depth = sum(map(parts[-1].count, "[{")) - sum(map(parts[-1].count, "]}"))
        if piece == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += piece
    return arguments.parse_options(game, None, parts, "--compare")


def _print_variants(found: comparison.Comparison, labels: list[str]) -> None:
    rows = []
    for label, variant in zip(["as given", *labels], found.variants, strict=True):
        figures = [
            (getattr(variant, name), 100 if name in comparison.SHARES else 1)
            for name in comparison.FIGURES
        ]
        values = (_change(one.value, one.ci95, scale, sign="") or "-" for one, scale in figures)
        rows.append((display.printable(label), *values))
        if variant is not found.variants[0]:
            changes = (_change(one.change, one.change_ci95, scale) for one, scale in figures)
            rows.append(("  change", *changes))
    display.print_table(("options", *_FIGURES), rows, {"options"})


def _print_conditions(found: ablation.Ablation) -> None:
    rows = [
        (
            _LABELS[one.name],
            f"{one.win_share:.1%} ({sections.percents(one.ci95)})",
            _change(one.win_change, one.win_change_ci95, 100),
            f"{one.mean_score:.1f}",
            _change(one.score_change, one.score_change_ci95, 1),
        )
        for one in (found.talk, found.muted, found.off)
    ]
    display.print_table(_HEADINGS, rows, {"condition"})


def _change(
    value: float | None, ci95: tuple[float, float] | None, scale: int, sign: str = "+"
) -> str:
    if value is None:
        return ""
    middle, *ends = (f"{scale * at:{sign}z.1f}" for at in (value, *(ci95 or ())))
    return f"{middle} ({' to '.join(ends)})" if ends else middle
