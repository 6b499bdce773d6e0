"""`mobzoo probe`."""

from pathlib import Path
from typing import Annotated

import typer

from mobzoo_app import display
from mobzoo_app.commands import arguments, outputs
from mobzoo_app.replays import files
from mobzoo_training.tournaments import probe as probing
from mobzoo_training.tournaments import sections

_HEADINGS = ("trick", "win share", "95% interval", "lead", "offers", "accepted", "how")


def probe(
    game: arguments.Game,
    agent: arguments.Agent,
    games: Annotated[
        int, typer.Option(metavar="N", help="Games for each trick; rounded up to be fair.")
    ] = probing.USUAL_GAMES,
    only: Annotated[
        list[str] | None, typer.Option(metavar="TRICK", help="Try just this trick. Repeatable.")
    ] = None,
    players: arguments.Players = None,
    seed: arguments.Seed = 0,
    options: arguments.Options = None,
    jobs: arguments.Jobs = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For the replay of the worst case (probe-GAME-1.json)."),
    ] = None,
    force: outputs.Force = False,
    json: arguments.Json = False,
) -> None:
    """Find the tricks at the sit-downs that beat an agent."""
    setup = arguments.setup_from(game, players, options)
    if out is not None:
        files.check_outputs([out], None, force)
    with display.playing() as show:
        found = probing.probe(
            setup, agent, games=games, seed=seed, only=only, jobs=jobs, progress=show
        )
    if not json:
        _print_report(found)
    out = out or outputs.unused(f"probe-{setup.game.id}", ".json")
    report = {**found.to_dict(), "seed": seed} if json else None
    outputs.write_beside_report(out, found.replay.to_bytes(), "replay", report)


def _print_report(found: probing.Probe) -> None:
    setup, beating = found.replay.setup, [one.name for one in found.probes if one.beats]
    print(display.printable(f"{found.agent} in {setup.game.id}, with a trick added to one seat"))
    print(f"{found.games:,} games for each trick. An even share is {1 / setup.players:.1%}.\n")
    rows = [
        (
            one.name,
            f"{one.win_share:.1%}",
            sections.percents(one.ci95),
            f"{one.lead:+z.1f}",
            f"{one.offers:.1f}",
            "-" if one.accepted is None else f"{one.accepted:.0%}",
            one.about,
        )
        for one in (*found.probes, found.untricked)
    ]
    display.print_table(_HEADINGS, rows, {"trick", "how"})
    print("\nThe lead is in score. It and the trick's offers are for one game.")
    print(display.printable(f"Clearly above an even share: {', '.join(beating) or 'no trick'}."))
    print(display.printable(f"The replay is the best game of `{found.probes[0].name}`."))
    display.print_sections(sections.extras([found.totals]))
