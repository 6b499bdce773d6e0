"""`mobzoo dataset`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from mobzoo.text.prompts import USUAL_MEMORY
from mobzoo_app import display
from mobzoo_app.commands import arguments
from mobzoo_training.dataset.writing import USUAL_GAMES, USUAL_HELD_OUT, write_dataset


def dataset(
    game: arguments.Game,
    agent: arguments.Agent,
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="A new file, for the turns.")],
    games: Annotated[int, typer.Option(metavar="N", help="Games, a deal each.")] = USUAL_GAMES,
    against: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Fills all seats but one, unrecorded.")
    ] = None,
    held_out: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of deals in the split `test`.")
    ] = USUAL_HELD_OUT,
    arrays: Annotated[
        Path | None, typer.Option(metavar="FILE.npz", help="Also write arrays for offline RL.")
    ] = None,
    form: Annotated[
        str, typer.Option(metavar="brief|bare|full", help="As the llm agent's option.")
    ] = "brief",
    memory: Annotated[int, typer.Option(metavar="N", help="Likewise.")] = USUAL_MEMORY,
    system: Annotated[bool, typer.Option(help="Give the instructions as a system message.")] = True,
    players: arguments.Players = None,
    seed: arguments.Seed = 0,
    options: arguments.Options = None,
    json: arguments.Json = False,
) -> None:
    """Write an agent's games as chat turns, to fine-tune a language model."""
    setup = arguments.setup_from(game, players, options)
    prompts: dict[str, Any] = {"form": form, "memory": memory, "system": system}
    with display.playing() as show:
        summary = write_dataset(
            setup,
            agent,
            out,
            games,
            against=against,
            seed=seed,
            held_out=held_out,
            arrays=arrays,
            progress=show,
            **prompts,
        )
    if json:
        display.print_json({**asdict(summary), "out": str(out), "arrays": arrays and str(arrays)})
        return
    print(display.printable(f"{summary.agent} in {summary.game}, written to {out}"))
    rows = [[at, f"{summary.games[at]:,}", f"{summary.turns[at]:,}"] for at in summary.games]
    display.print_table(["split", "games", "turns"], rows, {"split"})
    if summary.unsent_offers:
        print(f"Left out: {summary.unsent_offers:,} offers that were begun and never sent.")
    if arrays is not None:
        print(display.printable(f"{summary.array_rows:,} decisions written to {arrays}"))
    for name, count in summary.counters.items():
        print(display.printable(f"{name}: {count:,}"))
