"""How often the ratings' 95% intervals hold the truth, for simulated agents of known strength.

python -m benchmarks.rating_coverage [--trials N]
"""

from typing import Annotated, NamedTuple

import numpy as np
import typer
from scipy.special import softmax

from mobzoo.core.records import Array
from mobzoo_app.display import print_table
from mobzoo_training.tournaments.matches import seating
from mobzoo_training.tournaments.ratings import CENTRE, POINTS, rate
from mobzoo_training.tournaments.schedule import RoundRobin


class World(NamedTuple):
    points: tuple[int, ...]
    """Each agent's true rating, less any constant."""
    players: int
    deals: int
    same_luck: float = 0
    """The chance that a rotation repeats the deal's luck, agent for agent."""
    undecided: float = 0
    tied: float = 0
    """The chance of a second draw, whose winner shares the win."""

    @property
    def seat_points(self) -> Array:
        return np.linspace(60, -60, self.players)


FIELD = (0, 40, 100, 120, 250)
WORLDS = {
    "5 agents, 4 seats, 250 deals": World(FIELD, 4, 250),
    "5 agents, 4 seats, 15 deals": World(FIELD, 4, 15),
    "luck shared within a deal": World(FIELD, 4, 250, same_luck=0.8),
    "ties, and games that all lose": World(FIELD, 4, 250, undecided=0.2, tied=0.3),
    "2 agents, 4 seats, 100 deals": World((0, 100), 4, 100),
    "8 agents, 2 seats, 200 deals": World((*FIELD, 60, 180, 300), 2, 200),
    "3 agents, 6 seats, 60 deals": World((0, 100, 250), 6, 60),
    "an agent that seldom wins": World((-750, 0, 40, 100), 4, 150),
    "an agent that seldom loses": World((0, 900), 4, 150),
}


def simulate(world: World, seed: int) -> tuple[Array, Array]:
    """Who sat where and won what, as [deals, rotations, seats]."""
    rng = np.random.default_rng(seed)
    seated = seating(RoundRobin(len(world.points), world.players, seed), range(world.deals))
    strength = (np.array(world.points)[seated] + world.seat_points) / POINTS
    # The greatest of strength plus Gumbel noise is a draw from the softmax.
    fixed = rng.gumbel(size=(world.deals, world.players))
    repeated = np.stack([np.roll(fixed, turn, axis=1) for turn in range(world.players)], axis=1)
    by_game = (*seated.shape[:2], 1)
    luck = np.where(rng.random(by_game) < world.same_luck, repeated, rng.gumbel(size=seated.shape))
    wins = np.eye(world.players)[(strength + luck).argmax(axis=2)]
    second = rng.multinomial(1, softmax(strength, axis=2))
    wins = np.maximum(wins, second * (rng.random(by_game) < world.tied))
    return seated, wins / wins.sum(axis=2, keepdims=True) * (rng.random(by_game) >= world.undecided)


def coverage(world: World, trials: int) -> tuple[float, float, float]:
    """Of the agents' ratings, of each one's lead over the one before, and of the seats' points."""
    held: tuple[list[bool], ...] = ([], [], [])
    points = np.array(world.points)
    for seed in range(trials):
        agents, seats, winless, unbeaten = rate(*simulate(world, seed), len(points), seed)
        bounded = ~(winless | unbeaten)
        truth = points - points[bounded if bounded.sum() > 1 else ...].mean() + CENTRE
        claims = (
            [(agents.interval(one), true) for one, true in enumerate(truth)],
            [(agents.interval(one + 1, one), true) for one, true in enumerate(np.diff(truth))],
            [(seats.interval(one), true) for one, true in enumerate(world.seat_points)],
        )
        for kind, tried in zip(held, claims, strict=True):
            kind.extend(ends is not None and ends[0] <= true <= ends[1] for ends, true in tried)
    ratings, leads, seat_points = (float(np.mean(kind)) for kind in held)
    return ratings, leads, seat_points


def run(trials: Annotated[int, typer.Option(metavar="N", help="For each row.")] = 300) -> None:
    rows = [
        (name, *(f"{share:.1%}" for share in coverage(world, trials)))
        for name, world in WORLDS.items()
    ]
    print_table(("simulation", "ratings", "leads", "seats"), rows, {"simulation"})


if __name__ == "__main__":
    typer.run(run)
