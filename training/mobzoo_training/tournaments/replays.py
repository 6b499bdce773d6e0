"""Any game of a stored tournament, as a replay."""

import csv
import os
from contextlib import closing
from pathlib import Path
from typing import Any

import mobzoo
from mobzoo import MobZooError, Replay, Setup
from mobzoo.core.errors import whole_number
from mobzoo_agents.registry import resolve
from mobzoo_training.tournaments import results, rows
from mobzoo_training.tournaments.matches import Moves, Referee
from mobzoo_training.tournaments.plan import make_plan, without_count
from mobzoo_training.tournaments.schedule import RoundRobin

_ADVICE = "a tournament that is run with --replays stores every move"


def tournament_replay(folder: str | os.PathLike[str], game: int) -> Replay:
    """The game with this number in `games.csv`: from `actions.csv`, or else played again."""
    path = Path(folder).expanduser()
    stored, tables = results.read_plan(path), results.read_progress(path).tables
    if not tables:
        raise MobZooError(f"{path} holds no game yet")
    try:
        if not isinstance(stored["setup"]["components"], dict):  # a path would be read
            raise TypeError
        setup = mobzoo.setup(**stored["setup"])
        game = whole_number("the game's number", game, 0, tables * setup.players - 1)
        seats = rows.read_seats(path / results.GAMES, game, setup.players)
        actions, messages = (
            rows.read_moves(path / results.ACTIONS, game)
            if stored["replays"]
            else _played_again(stored, setup, game)
        )
        names, scores = [seat["agent"] for seat in seats], [int(seat["score"]) for seat in seats]
        replay = Replay(setup, int(seats[0]["deal"]), actions.tolist(), messages, names)
    except MobZooError:
        raise
    except OSError as error:
        raise MobZooError(f"{error.filename}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, csv.Error):
        raise MobZooError(f"{path} is damaged: game {game} can't be read from it") from None
    if replay.env().scores != scores:
        cause = "the files have been changed" if stored["replays"] else _ADVICE
        raise MobZooError(f"game {game} of {path} doesn't lead to its stored scores; {cause}")
    return replay


def _played_again(stored: dict[str, Any], setup: Setup, game: int) -> Moves:
    entrants = [without_count(name, stored["agents"]) for name in stored["agents"]]
    for name, entrant in zip(stored["agents"], entrants, strict=True):
        # A file that someone was sent mustn't run code, unpickle a model or call an address.
        unnamed = stored["fingerprints"][name] is None or entrant.startswith("py:")
        named = None if unnamed else resolve(entrant)
        if not named or named.kind not in ("shipped", "checkpoint") or named.name[:5] == "llm-v":
            raise MobZooError(f"{name} can't be asked to play the game again; {_ADVICE}")
    schedule = RoundRobin(len(entrants), setup.players, stored["seed"])
    plan = make_plan(setup, entrants, schedule, games=1, seed=stored["seed"], replays=True)
    for name, mark in zip(stored["agents"], plan.fingerprints, strict=True):
        if mark != stored["fingerprints"][name]:
            raise MobZooError(f"the agent {name} has changed since the tournament; {_ADVICE}")
    table, rotation = divmod(game, setup.players)
    with closing(Referee(plan)) as referee:
        moves = referee.play(range(table, table + 1)).moves
    assert moves is not None
    return moves[rotation]
