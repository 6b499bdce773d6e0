"""`mobzoo ablate`."""

from dataclasses import asdict
from typing import Annotated

import typer

from mobzoo_app import display
from mobzoo_app.commands import arguments
from mobzoo_training.tournaments import ablation, sections
from mobzoo_training.tournaments.evaluation import USUAL_GAMES

_LABELS = {"talk": "all talk", "muted": "its seat muted", "off": "talk off"}
_HEADINGS = ("condition", "win share", "change, in points", "mean score", "change")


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
) -> None:
    """Measure what talk is worth: the same deals with the agent muted, and with talk off."""
    setup = arguments.setup_from(game, players, options)
    against = agent if against is None else against
    with display.playing() as show:
        found = ablation.ablate(
            setup,
            agent,
            against,
            games=games,
            seed=seed,
            move_timeout=move_timeout,
            jobs=jobs,
            progress=show,
        )
    if json:
        context = {"game": setup.game.id, "players": setup.players, "seed": seed}
        display.print_json({"agent": agent, "against": against, **context, **asdict(found)})
        return
    print(display.printable(f"{agent} against {setup.players - 1} x {against} in {setup.game.id}"))
    print(f"{found.games:,} games on {found.deals:,} deals in each condition\n")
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
    print("\nThe 95% intervals are in brackets. Changes are paired by deal.")
    display.print_truncated(found.totals[0].truncated)
    display.print_sections(sections.extras(found.totals))


def _change(value: float | None, ci95: tuple[float, float] | None, scale: int) -> str:
    if value is None:
        return ""
    middle, *ends = (f"{scale * at:+z.1f}" for at in (value, *(ci95 or ())))
    return f"{middle} ({' to '.join(ends)})" if ends else middle
