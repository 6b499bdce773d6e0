"""Reading the talk in many views at once, and seeing which moves would break a promise."""

from typing import NamedTuple

import numpy as np

import mobzoo
from mobzoo import Game, Views
from mobzoo.core.negotiation.state import Stage
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.positions import Positions
from mobzoo.core.records import Array
from mobzoo.core.view import header
from mobzoo_agents.talk import talk_of


def terms_of(game: Game) -> Terms:
    assert game.terms is not None, f"{game.id} has no talk"
    return game.terms


def own_word(views: Views, field: str, records: Array | None = None) -> Array:
    """[games, seats]: a field of the acting seat's `Word`, by whom it was given to."""
    words = talk_of(views.setup.game, views.records if records is None else records)["words"]
    return words[field][np.arange(len(views)), views.seat]


def is_bound(views: Views) -> Array:
    """[games]: whether this is a move of the game itself, by a seat with a promise pending."""
    stage = talk_of(views.setup.game, views.records)["stage"]
    return (stage == Stage.CLOSED) & own_word(views, "pending").any(axis=1)


class Foreseen(NamedTuple):
    """What each legal move leads to at once. An illegal one has zeros."""

    broken: Array
    """[games, actions, seats]: the mover's promises to each seat that it breaks."""
    score: Array
    """[games, actions]: the mover's score after it."""


def foresee(views: Views, keys: Array) -> Foreseen:
    """The game's own rules judge, in one world a view that is drawn from what the seat knows."""
    setup, masks = views.setup, views.action_mask
    worlds = views.records.copy()
    setup.game.kernels.resample(worlds, views.seat, keys)
    header(worlds, "max_decisions")[:] = 0
    rows, actions = np.nonzero(masks)
    tried, seats = np.arange(len(rows)), views.seat[rows]
    batch = mobzoo.batch(setup, len(rows), seed=0, auto_reset=False, observations=False)
    batch.reset(positions=Positions(setup, worlds[rows], np.zeros(len(rows), np.int64)))
    batch.step(actions)
    before = own_word(views, "broken", worlds)[rows]
    after = talk_of(setup.game, batch.positions().records)["words"]["broken"][tried, seats]
    broken, score = np.zeros((*masks.shape, before.shape[1]), np.int16), np.zeros(masks.shape)
    broken[rows, actions], score[rows, actions] = after - before, batch.scores()[tried, seats]
    return Foreseen(broken, score)
