"""The arguments that several commands share."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer

from mobzoo import MobZooError, Setup, get_game
from mobzoo.core.errors import unknown
from mobzoo.core.negotiation.options import refuse_rules_of_talk
from mobzoo_training.runs.request import USUAL_MINUTES

NAMING = "A name such as heuristic or search:sims=200, py:MODULE:ATTRIBUTE, or a run's path."

Agent = Annotated[str, typer.Argument(metavar="AGENT", help=NAMING)]
HintAgent = Annotated[
    str,
    typer.Option(
        metavar="AGENT",
        help="The agent that gives hints. By default champion where it can play, or else search.",
        show_default=False,
    ),
]
Game = Annotated[str, typer.Argument(metavar="GAME", help="A name from `mobzoo games`.")]
Games = Annotated[int, typer.Option(metavar="N", help="Games to play; rounded up to be fair.")]
Players = Annotated[int | None, typer.Option(metavar="N", help="Seats at the table (usually 4).")]
Seed = Annotated[int, typer.Option(metavar="S", help="Fixes the deals and the agents' seeds.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="The most cores to use (all).")]
TrainingJobs = Annotated[int | None, typer.Option(metavar="N", help="Cores to train on (1).")]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Ray cluster.")]
MoveTimeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="Play a random move for a py: agent that takes longer."),
]
Options = Annotated[
    list[str] | None,
    typer.Option(
        "--option",
        metavar="KEY=VALUE",
        help="An option of the game, such as reward=score or components=mine.toml. Repeatable.",
    ),
]
Weigh = Annotated[
    int | None,
    typer.Option(
        metavar="N", help="With --deals: weigh bargains in this many games (1 in 20, up to 100)."
    ),
]
Playouts = Annotated[
    int | None, typer.Option(metavar="N", help="Playouts each way for each that is weighed (16).")
]
Assume = Annotated[
    str | None,
    typer.Option(metavar="AGENT", help="Who plays those: an agent (heuristic), or own."),
]
Minutes = Annotated[
    float | None, typer.Option(metavar="M", help=f"The budget in time ({USUAL_MINUTES}).")
]
Steps = Annotated[int | None, typer.Option(metavar="N", help="The budget in samples.")]
ConfigFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Training settings, as TOML.")
]
Start = Annotated[
    str | None,
    typer.Option(metavar="AGENT", help="Begin with the weights of pretrained, or of a run."),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A new folder for the run (runs/GAME-1, ...).")
]


def setup_from(game: str, players: int | None, options: list[str] | None) -> Setup:
    return Setup.create(get_game(game), **parse_options(game, players, options))


def named_adviser(context: typer.Context, hint: str) -> str | None:
    """None unless `--hint` was typed, as the usual one depends on the game."""
    source = context.get_parameter_source("hint")
    return None if source is None or source.name == "DEFAULT" else hint


def parse_options(
    game: str, players: int | None, options: list[str] | None, flag: str = "--option"
) -> dict[str, Any]:
    known = ["players", "components", *get_game(game).options.model_fields]
    chosen: dict[str, Any] = {} if players is None else {"players": players}
    for option in options or ():
        key, equals, text = (part.strip() for part in option.partition("="))
        if not equals or not key:
            raise MobZooError(f"{flag} takes KEY=VALUE, not {option!r}")
        if key not in known:
            refuse_rules_of_talk(get_game(game), {key: text})
            raise unknown(f"{game} option", key, known)
        if key in chosen:
            raise MobZooError(f"the option {key} is given twice")
        chosen[key] = text if key == "components" else _value(text)
    return chosen


def _value(text: str) -> Any:
    """A number, flag or list as TOML writes it. Anything else is a word that needs no quotes."""
    try:
        (value,) = tomllib.loads(f"value = {text}").values()
    except (ValueError, RecursionError):
        return text
    return value
