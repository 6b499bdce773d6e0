"""`mobzoo export`."""

from pathlib import Path
from typing import Annotated

import typer

import mobzoo_training
from mobzoo_app import display
from mobzoo_app.commands import arguments


def export(
    game: arguments.Game,
    agent: Annotated[
        str, typer.Argument(metavar="AGENT", help="pretrained, or the path of a run or checkpoint.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE.onnx", help="The file to write.")],
    players: arguments.Players = None,
    options: arguments.Options = None,
    json: arguments.Json = False,
) -> None:
    """Write an agent's network as ONNX, for other runtimes."""
    setup = arguments.setup_from(game, players, options)
    path = mobzoo_training.export(setup, agent, out)
    seen, actions = setup.game.observation_size, setup.game.actions.size
    if json:
        table = {"game": setup.game.id, "players": setup.players}
        display.print_json({"file": str(path), **table, "observation": seen, "actions": actions})
        return
    print(display.printable(f"Wrote {path}, for {setup.game.id} with {setup.players} players."))
    print(f"In:  observation, float32 [games, {seen}]; action_mask, int8 [games, {actions}]")
    print(f"Out: logits, float32 [games, {actions}]")
