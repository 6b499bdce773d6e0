"""`mobzoo play`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from mobzoo import MobZooError, Setup, get_game
from mobzoo.core.files import reading
from mobzoo_agents.registry import resolve
from mobzoo_app.commands import arguments
from mobzoo_app.play import saved_games
from mobzoo_app.play.hints import PLAYS_ANY_GAME
from mobzoo_app.play.saved_games import SaveFile, unused
from mobzoo_app.play.table import Table
from mobzoo_app.play.terminal import Terminal

USUAL_OPPONENT = "heuristic"


def play(
    context: typer.Context,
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
        int | None, typer.Option(metavar="S", help="Fixes the deal and the agents' seed.")
    ] = None,
    options: arguments.Options = None,
    hint: arguments.HintAgent = PLAYS_ANY_GAME,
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
    if save is not None and unused(save) == replay:
        raise MobZooError("--save and --replay need a file each")
    if replay is not None:
        unused(replay)
    with ExitStack() as stack:
        file = None
        if resume is not None:
            if options or (players, seat, seed) != (None, None, None):
                raise MobZooError("a saved game fixes --players, --seat, --seed and --option")
            file = None if save else stack.enter_context(SaveFile(resume))
            with reading(resume):
                saved = file.read() if file else saved_games.read(resume)
                table = saved.resumed(game, against or [])
        elif game is None:
            raise MobZooError("name a game from `mobzoo games`, or a saved one with --resume FILE")
        else:
            against = against or [USUAL_OPPONENT]
            chosen = arguments.parse_options(game, players, options)
            if len(against) > 1:
                chosen.setdefault("players", len(against) + 1)
            table = Table.deal(Setup.create(get_game(game), **chosen), seat or 0, against, seed)
        adviser = arguments.named_adviser(context, hint)
        Terminal(table, adviser, SaveFile.new(save, table) if save else file, replay).run()
