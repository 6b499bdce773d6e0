"""Any game of a stored tournament, as a replay."""

import os
from contextlib import closing
from pathlib import Path
from typing import Any

import mobzoo
from mobzoo import MobZooError, Replay, Setup
from mobzoo.core.errors import checked_seed, whole_number
from mobzoo.core.files import reading
from mobzoo_agents.registry import as_recorded, resolve
from mobzoo_training.tournaments import rows, stored
from mobzoo_training.tournaments.contest import MOST_ENTRANTS, make_contest, without_count
from mobzoo_training.tournaments.fingerprints import fits
from mobzoo_training.tournaments.matches import Moves, Referee, seating
from mobzoo_training.tournaments.schedule import RoundRobin

_ADVICE = "a tournament that is run with --replays stores every move"


def tournament_replay(folder: str | os.PathLike[str], game: int) -> Replay:
    """The game with this number in `games.csv`: from `actions.csv`, or else played again."""
    path = Path(folder).expanduser()
    plan, progress = stored.read_plan(path), stored.read_progress(path)
    if not progress.tables:
        raise MobZooError(f"{path} holds no game yet")
    with reading(path / stored.PLAN):
        setup = mobzoo.setup(**plan["setup"])
        entrants = whole_number("the number of agents", len(plan["agents"]), 2, MOST_ENTRANTS)
        schedule = RoundRobin(entrants, setup.players, checked_seed(plan["seed"]))
    game = whole_number("the game's number", game, 0, progress.tables * setup.players - 1)
    with stored.checked(path, stored.GAMES, progress) as file:
        seats = rows.read_seats(file, game, setup.players)
        deal, scores = int(seats[0]["deal"]), [int(seat["score"]) for seat in seats]
    table, rotation = divmod(game, setup.players)
    tables = range(table, table + 1)
    names = [plan["agents"][entrant] for entrant in seating(schedule, tables)[0, rotation]]
    if [_as_read(name) for name in names] != [seat["agent"] for seat in seats]:
        raise stored.changed(path / stored.PLAN)
    if plan["replays"]:
        with stored.checked(path, stored.ACTIONS, progress) as file:
            actions, messages = rows.read_moves(file, game)
    else:
        actions, messages = _played_again(plan, setup, schedule, tables)[rotation]
    replay = Replay(setup, deal, actions.tolist(), messages, names)
    if replay.env().scores != scores:
        cause = "the files have been changed" if plan["replays"] else _ADVICE
        raise MobZooError(f"game {game} of {path} doesn't lead to its stored scores; {cause}")
    return replay


def _as_read(name: str) -> str:
    return name.encode(errors="backslashreplace").decode().replace("\r", "")


def _played_again(
    plan: dict[str, Any], setup: Setup, schedule: RoundRobin, tables: range
) -> list[Moves]:
    entrants = []
    for name in plan["agents"]:
        entrant = as_recorded(without_count(name, plan["agents"]), plan["versions"][name])
        # A file that someone was sent mustn't run code, unpickle a model or call an address.
        unnamed = plan["fingerprints"][name] is None or entrant.startswith("py:")
        named = None if unnamed else resolve(entrant)
        harmless = named and named.kind in ("shipped", "checkpoint") and not named.code
        if not named or not harmless or named.name[:5] == "llm-v":
            raise MobZooError(f"{name} can't be asked to play the game again; {_ADVICE}")
        if not fits(named, plan["fingerprints"][name]):
            raise MobZooError(f"the agent {name} has changed since the tournament; {_ADVICE}")
        entrants.append(entrant)
    contest = make_contest(setup, entrants, schedule, games=1, seed=schedule.seed, replays=True)
    with closing(Referee(contest)) as referee:
        return referee.play(tables).moves or []
