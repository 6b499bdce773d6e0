"""Random Bootleggers with the invariants checked: does every thug card and term get used?

python -m benchmarks.bootleggers_usage [--games N] [--players N] [--version V]
"""

from typing import Annotated

import numpy as np
import typer

import mobzoo
from mobzoo.games.bootleggers.cards import THUGS, title
from mobzoo.games.bootleggers.layout import THUG
from mobzoo.games.bootleggers.state import Ask
from mobzoo.testing.soaking import checked_play
from mobzoo_app.commands import arguments
from mobzoo_app.display import print_table

AT_ONCE = 500


def usage(game: str, games: int, players: int | None = None, seed: int = 0) -> dict[str, int]:
    """How often each thug card was played, and each kind of term stood in an accepted offer."""
    batch = mobzoo.batch(game, min(games, AT_ONCE), players, seed=seed, auto_reset=False)
    terms = batch.setup.game.terms
    assert terms is not None
    played, agreed = np.zeros(THUGS, np.int64), np.zeros(len(terms.kinds), np.int64)
    for start in range(0, games, batch.games):
        wanted = np.arange(batch.games) < games - start
        for step, actions in checked_play(batch, batch.reset()):
            states = batch.positions().records.view(batch.setup.game.state.dtype)[:, 0]
            playing, cards = wanted & ~step.done, actions - THUG
            # In a sit-down the same actions only name a card.
            plays = playing & (cards >= 0) & (cards < THUGS) & (states["ask"] != Ask.TALK)
            played += np.bincount(cards[plays], minlength=THUGS)
            accepted = states["talk"]["terms"][playing & (actions == terms.accept)]
            agreed += np.count_nonzero(accepted, axis=(0, 1))[: len(agreed)]
    names = [*map(title, range(THUGS)), *(f"term: {kind.label}" for kind in terms.kinds)]
    return dict(zip(names, [*played.tolist(), *agreed.tolist()], strict=True))


def run(
    games: Annotated[int, typer.Option(min=1, metavar="N", help="Games to play.")] = 100_000,
    players: arguments.Players = None,
    seed: arguments.Seed = 0,
    version: Annotated[int, typer.Option(metavar="V", help="Of the game.")] = 1,
) -> None:
    """Exit with status 1 on a broken invariant, or if a card or a term was never used."""
    try:
        counts = usage(f"bootleggers-v{version}", games, players, seed)
    except mobzoo.MobZooError as error:
        raise typer.BadParameter(str(error)) from None
    print(f"{games:,} games ended, and kept every invariant")
    print_table(("what", "times"), [(name, f"{n:,}") for name, n in counts.items()], {"what"})
    if not all(counts.values()):
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(run)
