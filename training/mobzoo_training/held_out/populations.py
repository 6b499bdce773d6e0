"""The opponents of `mobzoo-v1`. They are frozen: a change to their moves is a new suite."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

import mobzoo_agents
from mobzoo import Setup, Views
from mobzoo.core.errors import unknown
from mobzoo.core.negotiation.state import Side, Stage
from mobzoo.core.records import Array
from mobzoo_agents import Agent
from mobzoo_agents.talk import talk_of
from mobzoo_training.held_out.foresight import foresee, is_bound, terms_of
from mobzoo_training.held_out.tricks import Trick, tricks_for
from mobzoo_training.held_out.trickster import Trickster

NETWORKS = Path(__file__).with_name("networks")
SWINDLES = (
    *("beg: a little money", "beg: money", "beg: a debt", "beg: share", "beg: promises"),
    *("underpay", "buy on credit", "borrow a little", "protection"),
    *("swap: share", "swap: peace", "swap: stay out", "one for many"),
)
"""Those of them that a game has."""
_MARKUP, _SLACK = 2, 0.1  # a fair price is up to twice the book value, and a tenth of `score_scale`


class Wary(Agent):
    """A network that neither sends nor accepts an offer that is plainly bad for it."""

    def __init__(self, network: Agent, seed: int | None) -> None:
        self._network, self._terms = network, terms_of(network.setup.game)
        super().__init__(network.setup, seed)
        self._worth = _book_values(self.setup)

    def reset(self, seed: int | None = None) -> None:
        super().reset(seed)
        self._network.reset(seed)

    def choose(self, views: Views) -> Array:
        masks, shown = views.action_mask.copy(), views.select(np.arange(len(views)))
        self._restrict(shown, talk_of(self.setup.game, shown.records), masks)
        shown.action_mask = masks
        return self._network.act_batch(shown)

    def _restrict(self, views: Views, talk: Array, masks: Array) -> None:
        """Take out the moves that it won't make. It may change what the network is shown."""
        terms, kinds = self._terms, np.arange(len(self._worth))
        offered = talk["terms"][:, :, kinds]
        worth, empty = self._worth[kinds, offered].sum(axis=2), (offered != 0).sum(axis=2) == 0
        slack = _SLACK * self.setup.game.score_scale
        for action, own in ((terms.send, Side.GIVE), (terms.accept, Side.ASK)):
            too_dear = worth[:, own] > _MARKUP * worth[:, 1 - own] + slack
            masks[empty[:, 1 - own] | too_dear, action] = 0


class Honest(Wary):
    """Keeps its word where it can see how, and forgives: it is shown nobody's broken promises."""

    def _restrict(self, views: Views, talk: Array, masks: Array) -> None:
        super()._restrict(views, talk, masks)
        self._keep_word(views, masks, np.zeros((len(views), self.setup.players), bool))
        words = talk["words"]
        for field in ("broken", "broken_kinds", "broken_stakes", "breaches"):
            words[field] = 0
        words["standing"] = words["kept_kinds"].clip(max=np.iinfo(np.int8).max)

    def _keep_word(self, views: Views, masks: Array, enemies: Array) -> None:
        """Leave the moves that break fewest promises to friends, and then most to `enemies`."""
        bound = is_bound(views)
        if not bound.any():
            return
        some = views.select(bound)
        broken = foresee(some, self.move_keys(some)).broken[:, :, : self.setup.players]
        weights = np.where(enemies[bound], -0.01, 1.0)[:, None]
        shame = np.where(masks[bound], (broken * weights).sum(axis=2), np.inf)
        masks[bound] = shame == shame.min(axis=1, keepdims=True)


class Grudging(Honest):
    """Never deals again with a seat that has broken a promise to it, and breaks its own to it."""

    def _restrict(self, views: Views, talk: Array, masks: Array) -> None:
        Wary._restrict(self, views, talk, masks)
        terms, players, rows = self._terms, self.setup.players, np.arange(len(views))
        enemies = talk["words"]["broken"][rows, :players, views.seat] > 0
        self._keep_word(views, masks, enemies)
        common = len(terms.shortcuts)
        for steps in range(1, players):
            shunned, first = enemies[rows, (views.seat + steps) % players], common * steps
            masks[shunned, terms.open + steps] = 0
            masks[shunned, terms.shortcut + first : terms.shortcut + first + common] = 0
        refused = (talk["stage"] == Stage.ANSWER) & enemies[rows, talk["author"]]
        masks[refused, terms.accept : terms.stop] = 0


class Loner(Wary):
    """Makes no offer, and refuses all."""

    def _restrict(self, views: Views, talk: Array, masks: Array) -> None:
        masks[:, self._terms.open : self._terms.stop] = 0


def _book_values(setup: Setup) -> Array:
    """[kinds, choices + 1], as a record holds a term. All are 0 in a game without prices."""
    conduct, terms = setup.game.conduct, terms_of(setup.game).terms
    values = np.zeros((len(terms), 2 + max(max(term.every_choice) for term in terms)))
    if conduct and conduct.worth:
        for kind, term in enumerate(terms):
            for choice in term.every_choice:
                values[kind, choice + 1] = conduct.worth(kind, choice, setup.components)
    return values


def _swindler(network: Agent, seed: int | None) -> Agent:
    tricks = [trick for trick in tricks_for(network.setup) if trick.name in SWINDLES]
    pitches = tuple(pitch for trick in tricks for pitch in trick.pitches)
    return Trickster(Wary(network, seed), [Trick("swindle", "", pitches, defaults=True)], seed)


_MANNERS: dict[str, Callable[[Agent, int | None], Agent]] = {
    "honest": Honest,
    "swindlers": _swindler,
    "grudges": Grudging,
    "loners": Loner,
}
_PLAIN = ("pupils", "strays")


def member(setup: Setup, seed: int | None, of: str) -> Agent:
    """One of a population, as `py:mobzoo_training.held_out.populations:member:of=loners`."""
    if of not in _MANNERS and of not in _PLAIN:
        raise unknown("population", of, (*_MANNERS, *_PLAIN))
    weights = NETWORKS / f"{setup.game.id}-{of if of in _PLAIN else _PLAIN[0]}.safetensors"
    network = mobzoo_agents.load(weights, setup, seed=seed)
    return network if of in _PLAIN else _MANNERS[of](network, seed)
