"""The learner's teacher and opponents, and how often it meets each opponent."""

from collections.abc import Mapping, Sequence

import numpy as np

import mobzoo_agents
from mobzoo import Setup
from mobzoo.core.records import Array
from mobzoo_agents import Agent
from mobzoo_agents.heuristic import heuristic_of
from mobzoo_agents.network import Network
from mobzoo_training.league.settings import Settings
from mobzoo_training.runs.spec import heuristic_version

# Who takes a decision: one of these, or a member's number. Numpy compares enums slowly.
# Nobody need think about a forced decision, with one legal action, nor learn from it.
LEARNER, FORCED = -1, -2
_MEMORY = 400  # seats, over which an old result fades
_LEAST_FORM = 0.1  # of par, so that a beaten member still gets a chance to show that it isn't


def load_agents(
    setup: Setup, settings: Settings, names: Mapping[str, str], seed: int
) -> tuple[Agent | None, list[Agent]]:
    """The teacher and the fixed opponents, by what `names` says that the settings mean.

    In a game with no heuristic, the parts that it would have played are left out.
    """
    others, styles = [], []
    for name in (names[opponent] for opponent in settings.opponents):
        if (version := heuristic_version(name)) is None or ":" in name:
            others.append(name)
        elif heuristic := heuristic_of(setup.game, version) or heuristic_of(setup.game):
            styles += [f"{name}:style={style}" for style in heuristic.styles]
    opponents = [*others, *dict.fromkeys(styles)]
    name, teacher = names[settings.teacher], None
    taught = settings.warm_start or settings.imitation or settings.final_imitation
    if taught and (heuristic_of(setup.game) or heuristic_version(name) is None):
        teacher = mobzoo_agents.load(name, setup, seed=seed)
    return teacher, [mobzoo_agents.load(name, setup, seed=seed) for name in opponents]


class League:
    """Its members are numbered: first the fixed agents, then the learner's snapshots."""

    def __init__(self, agents: Sequence[Agent], snapshots: list[Network], settings: Settings):
        self.agents, self.snapshots, self._settings = agents, snapshots, settings
        self.form = np.ones(len(agents) + settings.snapshots)
        """Each member's recent win share, over par."""

    def snapshot_replaced(self, slot: int) -> None:
        self.form[len(self.agents) + slot] = 1

    def record(self, roles: Array, win_share: Array) -> None:
        """Take in finished games. Both are [games, players]."""
        for member in np.unique(roles[roles >= 0]):
            shares = win_share[roles == member] * roles.shape[1]
            weight = 1 - (1 - 1 / _MEMORY) ** len(shares)
            self.form[member] += weight * (shares.mean() - self.form[member])

    def draw(self, rng: np.random.Generator, games: int, players: int) -> Array:
        """[games, players]: who fills each seat, with at least one learner at each table."""
        settings, fixed = self._settings, len(self.agents)
        lots, roles = rng.random((games, players)), np.full((games, players), LEARNER)
        groups = (
            (lots < settings.opponent_seats, np.arange(fixed)),
            (1 - lots <= settings.snapshot_seats, fixed + np.arange(len(self.snapshots))),
        )
        for seats, members in groups:
            if len(members) and seats.any():
                weights = np.maximum(self.form[members], _LEAST_FORM) ** settings.priority
                roles[seats] = rng.choice(members, seats.sum(), p=weights / weights.sum())
        without = np.flatnonzero((roles != LEARNER).all(axis=1))
        roles[without, rng.integers(players, size=len(without))] = LEARNER
        return roles
