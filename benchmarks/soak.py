"""Play many random games with the invariants checked, and report what never happened.

python -m benchmarks.soak GAME [--games N] [--players N] [--option KEY=VALUE ...]
"""

from typing import Annotated

import typer

import mobzoo
from mobzoo.testing import soak
from mobzoo_app.commands import arguments
from mobzoo_app.display import print_table


def run(
    game: arguments.Game,
    games: Annotated[int, typer.Option(metavar="N", help="Games to play.")] = 100_000,
    players: arguments.Players = None,
    seed: arguments.Seed = 0,
    options: arguments.Options = None,
) -> None:
    """Exit with status 1 on a broken invariant, or if a kind of action was never chosen."""
    try:
        setup = arguments.setup_from(game, players, options)
        result = soak(setup, games, seed)
    except mobzoo.MobZooError as error:
        raise typer.BadParameter(str(error)) from None
    lengths = result.decisions
    print(f"{setup.game.id}, {setup.players} players: {games:,} games kept every invariant")
    print(f"decisions a game: {lengths.min():,} to {lengths.max():,}, mean {lengths.mean():,.1f}")
    print("win share by seat:", *(f"{share:.1%}" for share in result.win_share.mean(0, float)))
    chosen = {
        kind.name: result.actions[kind.start : kind.start + kind.size]
        for kind in setup.game.actions.kinds
    }
    rows = [
        (kind, f"{counts.sum():,}", f"{(counts > 0).sum()} of {len(counts)}")
        for kind, counts in chosen.items()
    ]
    print_table(("kind", "times chosen", "actions used"), rows, {"kind"})
    if unused := [kind for kind, counts in chosen.items() if not counts.any()]:
        print(f"never chosen: {', '.join(unused)}")
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(run)
