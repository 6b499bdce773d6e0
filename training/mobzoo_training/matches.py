"""Playing a schedule's tables, a batch at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

import mobzoo
from mobzoo import Setup
from mobzoo.core.records import Array
from mobzoo_agents import Agent
from mobzoo_training.schedule import Schedule, deal_of

GAMES_AT_ONCE = 1024


class Played(NamedTuple):
    """Some tables. A table plays its deal once for each rotation of the seats."""

    table: Array
    """[tables]"""
    deal: Array
    """[tables]"""
    entrant: Array
    """[tables, rotations, seats]"""
    score: Array
    """[tables, rotations, seats]"""
    win_share: Array
    """[tables, rotations, seats]"""
    truncated: Array
    """[tables, rotations]"""


def play_tables(
    setup: Setup, agents: Sequence[Agent], schedule: Schedule, seed: int, tables: range
) -> Iterator[Played]:
    at_once = max(1, GAMES_AT_ONCE // setup.players)
    for first in range(0, len(tables), at_once):
        yield _play(setup, agents, schedule, seed, tables[first : first + at_once])


def _play(
    setup: Setup, agents: Sequence[Agent], schedule: Schedule, seed: int, tables: range
) -> Played:
    players = setup.players
    deals = np.array([deal_of(seed, table) for table in tables])
    line_ups = np.array([schedule.line_up(table) for table in tables])
    entrants = np.stack([np.roll(line_ups, turn, axis=1) for turn in range(players)], axis=1)
    seated = entrants.reshape(-1, players)
    # The agents' dice follow a game's number in the whole schedule, not its place in this batch.
    ids = (np.array(tables)[:, None] * players + np.arange(players)).ravel()

    batch = mobzoo.batch(setup, len(ids), seed=seed, auto_reset=False, observations=False)
    step = batch.reset(deals=deals.repeat(players))
    games, actions = np.arange(len(ids)), np.zeros(len(ids), np.int64)
    while True:
        # A game can be over at the deal, when every move is forced, and is `done` a step later.
        playing = step.action_mask.any(axis=1)
        to_act = seated[games, step.seat]
        for entrant in np.unique(to_act[playing]):
            turn = playing & (to_act == entrant)
            actions[turn] = agents[entrant].act_batch(batch.views(turn, ids))
        step = batch.step(actions)
        if step.done.all():
            break
    return Played(
        np.array(tables),
        deals,
        entrants,
        step.final_scores.reshape(entrants.shape),
        step.win_share.reshape(entrants.shape),
        step.truncated.reshape(-1, players),
    )
