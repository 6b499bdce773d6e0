"""All that decides the games of an evaluation or a tournament, fit to send to a process."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from importlib.metadata import version
from itertools import repeat
from numbers import Real
from typing import Any

import mobzoo_agents
from mobzoo import MobZooError, Setup
from mobzoo.core.chance import fork
from mobzoo.core.errors import checked_seed, shown, whole_number
from mobzoo_agents import Agent
from mobzoo_agents.registry import as_recorded, pinned, resolve
from mobzoo_training.deals import has_deals
from mobzoo_training.deals.playouts import Playouts
from mobzoo_training.deals.weighing import OWN, Weighing
from mobzoo_training.tournaments.fingerprints import fingerprint
from mobzoo_training.tournaments.schedule import Schedule, Use

FORMAT = 1
MOST_GAMES = 10**9
MOST_ENTRANTS = 1000
GAMES_AT_ONCE = 1024
SHORTEST_TIMEOUT, LONGEST_TIMEOUT = 0.001, 86_400

Entrant = str | os.PathLike[str] | Agent


@dataclass(frozen=True)
class Contest:
    setup: Setup
    entrants: tuple[str | Agent, ...]
    names: tuple[str, ...]
    """What the results call the entrants."""
    fingerprints: tuple[str | None, ...]
    """None for an `Agent` object."""
    schedule: Schedule
    seed: int
    tables: int
    tables_at_once: int
    """Fixed here, and not by who does the work, so that every split plays the same batches."""
    move_timeout: float | None = None
    deals: bool = False
    replays: bool = False
    rotation: int | None = None
    """Play only this rotation of each table, for a setup that singles out a seat."""
    weighing: Weighing | None = None
    agents: tuple[Agent, ...] = field(default=(), compare=False, repr=False)
    """The entrants, if they are loaded already. They stay in this process."""

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "agents": ()}

    @property
    def games(self) -> int:
        return self.tables * self.setup.players

    def starts(self, first: int = 0) -> range:
        """The first table of each batch, from table `first` on."""
        return range(first, self.tables, self.tables_at_once)

    def batch_at(self, start: int) -> range:
        """The tables that are played, and stored, together."""
        return range(start, min(start + self.tables_at_once, self.tables))

    def homebound(self) -> list[str]:
        """The names of the entrants that exist only in this process."""
        pairs = [*zip(self.entrants, self.names, strict=True)]
        if self.weighing and self.weighing.assume != OWN:
            pairs.append((self.weighing.assume, self.weighing.assume))
        return [name for entrant, name in pairs if not loads_anywhere(entrant)]

    def weighed_among(self, tables: range) -> list[int]:
        """The numbers of the games whose bargains are weighed."""
        games = range(tables.start * self.setup.players, tables.stop * self.setup.players)
        key = fork(self.seed, Use.WEIGHING)
        return self.weighing.sample(games, self.games, key) if self.weighing else []

    def playouts(self) -> Playouts:
        """With agents of their own, so that weighing changes nothing in the games."""
        assert self.weighing is not None
        agents = self.entrants if self.weighing.assume == OWN else [self.weighing.assume]
        return Playouts(self.setup, agents, fork(self.seed, Use.WEIGHING))

    def to_dict(self) -> dict[str, Any]:
        """What the results keep. Two contests that agree on this give the same games."""
        versions = [resolve(one).name if isinstance(one, str) else None for one in self.entrants]
        return {
            "format": FORMAT,
            "mobzoo": version("mobzoo"),
            "agents": list(self.names),
            "versions": dict(zip(self.names, versions, strict=True)),
            "fingerprints": dict(zip(self.names, self.fingerprints, strict=True)),
            "seed": self.seed,
            "games": self.games,
            "games_at_once": self.tables_at_once * self.setup.players,
            "move_timeout": self.move_timeout,
            "deals": self.deals,
            "replays": self.replays,
            **({"weighing": asdict(self.weighing)} if self.weighing else {}),
            "setup": self.setup.to_dict(),
        }


def make_contest(
    setup: Setup,
    entrants: Sequence[Entrant],
    schedule: Schedule,
    *,
    games: int,
    seed: int,
    move_timeout: float | None = None,
    deals: bool = False,
    replays: bool = False,
    versions: Mapping[str, str | None] | None = None,
) -> Contest:
    """Check a request, and load its agents. `games` is rounded up to whole cycles.

    `versions` says, by the entrants' names, what the bare ones meant when the contest was begun.
    """
    if deals and not has_deals(setup):
        raise MobZooError(f"{setup.game.id} has no deals to log")
    games, seed = whole_number("the number of games", games, 1, MOST_GAMES), checked_seed(seed)
    move_timeout = _checked_timeout(move_timeout)
    names = _distinct([name_of(entrant) for entrant in entrants])
    recorded = map((versions or {}).get, names)
    given = tuple(map(unmistakable, entrants, recorded, repeat(setup)))
    agents = tuple(load_entrant(entrant, setup, seed) for entrant in given)
    at_once = min(_games_at_once(agent) for agent in agents)
    return Contest(
        setup,
        given,
        names,
        tuple(fingerprint(resolve(one)) if isinstance(one, str) else None for one in given),
        schedule,
        seed,
        -(-games // (schedule.cycle * setup.players)) * schedule.cycle,
        max(1, at_once // setup.players),
        move_timeout,
        bool(deals),
        bool(replays),
        agents=agents,
    )


def in_large_batches(contest: Contest, games_a_table: int) -> Contest:
    """For a contest that stores nothing, unless an agent asks for fewer games than usual.

    An agent written in Python costs about as much for a few views as for hundreds.
    """
    asked = min(map(_games_at_once, contest.agents))
    games = GAMES_AT_ONCE if asked >= Agent.games_at_once else asked
    return replace(contest, tables_at_once=max(1, games // games_a_table))


def load_entrant(entrant: str | Agent, setup: Setup, seed: int) -> Agent:
    if isinstance(entrant, str):
        entrant = mobzoo_agents.load(entrant, setup, seed=fork(seed, Use.TEST_AGENTS))
    kind = type(entrant).__name__
    if not hasattr(entrant, "said"):
        raise MobZooError(f"{kind}.__init__ must call super().__init__(setup, seed)")
    if entrant.setup.game is not setup.game:
        raise MobZooError(f"this {kind} plays {entrant.setup.game.id}, not {setup.game.id}")
    return entrant


def loads_anywhere(entrant: str | Agent) -> bool:
    """Whether another process can load the agent by its name."""
    if not isinstance(entrant, str):
        return False
    named = resolve(entrant)
    return named.kind != "registered" and not named.code.startswith("__main__:")


def name_of(entrant: Entrant) -> str:
    if not isinstance(entrant, str | os.PathLike):
        return type(entrant).__name__
    name = os.fspath(entrant)
    # Only a path can start so, and a spreadsheet would run it as a formula.
    return f"./{name}" if name.startswith(("=", "+", "-", "@", "\t", "\r")) else name


def without_count(name: str, names: Sequence[str]) -> str:
    """The entrant behind a name such as `random (2)`."""
    bare = re.sub(r" \(\d+\)$", "", name)
    return bare if bare in names else name


def unmistakable(entrant: Entrant, recorded: str | None, setup: Setup) -> str | Agent:
    if isinstance(entrant, os.PathLike):  # Path("random") is a folder
        return os.path.join(".", os.path.expanduser(entrant))
    if not isinstance(entrant, str | Agent):
        raise MobZooError(f"an agent is a name, a path or an Agent object, not {shown(entrant)}")
    if isinstance(entrant, Agent):
        return entrant
    return pinned(entrant, setup.game) if recorded is None else as_recorded(entrant, recorded)


def _games_at_once(agent: Agent) -> int:
    return min(whole_number("games_at_once", agent.games_at_once, 1, MOST_GAMES), GAMES_AT_ONCE)


def _checked_timeout(seconds: object) -> float | None:
    if seconds is None:
        return None
    if isinstance(seconds, Real) and SHORTEST_TIMEOUT <= float(seconds) <= LONGEST_TIMEOUT:
        return float(seconds)
    raise MobZooError(
        f"the move timeout must be from {SHORTEST_TIMEOUT} to {LONGEST_TIMEOUT} seconds, "
        f"not {shown(seconds)}"
    )


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in names:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return tuple(distinct)
