"""`mobzoo play`."""

from pathlib import Path
from typing import Annotated

import typer

from mobzoo import MobZooError, Setup, get_game
from mobzoo.core.errors import shown
from mobzoo_agents.registry import resolve
from mobzoo_app.commands import arguments
from mobzoo_app.play import saved_games
from mobzoo_app.play.hints import USUAL_ADVISER, Adviser
from mobzoo_app.play.table import Table
from mobzoo_app.play.terminal import Terminal, unused

USUAL_OPPONENT = "heuristic"

HintAgent = Annotated[str, typer.Option(metavar="AGENT", help="The agent that gives hints.")]


def play(
    game: Annotated[
        str | None, typer.Argument(metavar="GAME", help="A name from `mobzoo games`.")
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help=f"One agent for all other seats, or repeat for each. By default {USUAL_OPPONENT}.",
        ),
    ] = None,
    players: arguments.Players = None,
    seat: Annotated[int | None, typer.Option(metavar="N", help="Yours, from 0.")] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="Fixes the deal and the agents' dice.")
    ] = None,
    options: arguments.Options = None,
    hint: HintAgent = USUAL_ADVISER,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file, kept up after every move.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with a saved game.")
    ] = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file for the finished game.")
    ] = None,
) -> None:
    """Play against agents in the terminal."""
    resolve(hint)
    file = resume if save is None else unused(save)
    if replay is not None and unused(replay) == file:
        raise MobZooError("--save and --replay need a file each")
    if resume is not None:
        if options or (players, seat, seed) != (None, None, None):
            raise MobZooError("a saved game fixes --players, --seat, --seed and --option")
        table = _resumed(resume, game, against or [])
    elif game is None:
        raise MobZooError("name a game from `mobzoo games`, or a saved one with --resume FILE")
    else:
        against = against or [USUAL_OPPONENT]
        chosen = arguments.parse_options(game, players, options)
        if len(against) > 1:
            chosen.setdefault("players", len(against) + 1)
        table = Table.deal(Setup.create(get_game(game), **chosen), seat or 0, against, seed)
    Terminal(table, Adviser(hint, table.setup), file, replay).run()


def _resumed(path: Path, game: str | None, against: list[str]) -> Table:
    try:
        table = saved_games.read(path).table(against)
    except MobZooError as error:
        raise MobZooError(f"{path}: {error}") from None
    if game is not None and get_game(game).name != table.setup.game.name:
        raise MobZooError(f"{path} is a game of {table.setup.game.name}, not {game}")
    if table.over:
        return table
    for name in () if against else table.opponents:
        if not saved_games.is_harmless(name):
            raise MobZooError(
                f"{path} has the opponent {shown(name)}, which is loaded only if you name it: "
                "add --against AGENT, once for all the other seats or once for each"
            )
    table.load_agents()
    return table
