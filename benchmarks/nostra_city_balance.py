"""Whether Nostra City holds a dilemma, and how its games end, as the tables of its page.

python -m benchmarks.nostra_city_balance [--deals N] [--players N] [--agent NAME]

Every trial is played on the same deals, with the odd one out in each seat in turn.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np
import typer
from scipy.stats import norm

import mobzoo
from benchmarks.nostra_city_trials import Outcome, Script, play, play_heuristics
from mobzoo.core.records import Array
from mobzoo.games.nostra_city.cards import ANTHONY_GOTA
from mobzoo_agents.heuristic import heuristic_of

Rows = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Table:
    game: str
    players: int
    deals: Array
    agent: str | None = None
    """In every seat. By default, the heuristic."""
    negotiation: str = "full"

    @property
    def styles(self) -> tuple[str, ...]:
        heuristic = heuristic_of(mobzoo.get_game(self.game))
        return heuristic.styles if heuristic else ()

    def outcome(self, script: Script, odd: int = 0, style: int = 0, mute: bool = False) -> Outcome:
        setup = mobzoo.setup(
            self.game, self.players, muted=[odd] * mute, negotiation=self.negotiation
        )
        if self.agent:
            return play(setup, [self.agent] * self.players, self.deals, script, odd)
        styles = [self.styles[style * (seat == odd)] for seat in range(self.players)]
        return play_heuristics(setup, styles, self.deals, script, odd)

    def odd_one(self, script: Script, style: int = 0, mute: bool = False) -> Array:
        """[deals]: the odd one's share of the win, over all the seats that it takes."""
        wins = [self.outcome(script, at, style, mute).shares[:, at] for at in range(self.players)]
        return np.asarray(np.mean(wins, axis=0))

    @cached_property
    def honest(self) -> Outcome:
        return self.outcome(Script.ALL_SHARE)

    def against_honesty(self, script: Script) -> tuple[str, str]:
        gain = self.odd_one(script) - self.honest.shares.mean(axis=1)
        return f"A seat that {script.label}", mean(gain, "+")


def mean(samples: Array, sign: str = "") -> str:
    """In points, with its 95% normal interval."""
    error = norm.ppf(0.975) * samples.std(ddof=1) / np.sqrt(len(samples))
    return f"{100 * samples.mean():{sign}.1f} ±{100 * error:.1f}"


def dilemma(table: Table) -> Rows:
    for script in (Script.IS_CHEATED, Script.CHEATS_IN_THE_LAST_TWO_MONTHS):
        yield table.against_honesty(script)


def balance(table: Table) -> Rows:
    for script in list(Script)[Script.IS_CHEATED :]:
        yield table.against_honesty(script)
    ruin = table.outcome(Script.ALL_CHEAT).acquitted.astype(int) - table.honest.acquitted
    yield "Games won by any seat that is no snitch, when all cheat", mean(ruin, "+")
    yield "Acquittals when all share", mean(table.honest.acquitted)

    # More deals, as each is played once and a wiseguy isn't dealt in all of them.
    more = table.deals[0] + np.arange(len(table.deals) * table.players * 2)
    shares, acquitted, dealt = replace(table, deals=more).outcome(Script.NONE)
    par = shares[: len(table.deals)].mean(axis=1)
    yield "A muted seat", mean(table.odd_one(Script.NONE, mute=True) - par, "+")
    yield "A seat that plays no paybacks", mean(table.odd_one(Script.NO_PAYBACKS) - par, "+")
    for style, name in enumerate(table.styles[1:], 1):
        yield f"A seat of the style `{name}`", mean(table.odd_one(Script.NONE, style) - par, "+")
    edges = {card: shares[dealt >> card & 1 == 1] - shares.mean() for card in range(ANTHONY_GOTA)}
    ranked = sorted(edges, key=lambda card: edges[card].mean())
    wiseguys = mobzoo.setup(table.game).to_dict()["components"]["wiseguys"]
    for name, card in (("best", ranked[-1]), ("worst", ranked[0])):
        who = wiseguys[card]["name"].split()[0]
        yield f"The {name} starting wiseguy", f"{mean(edges[card], '+')} ({who})"
    yield "The first player", mean(shares[:, 0] - shares.mean(axis=1), "+")
    somebody = shares.sum(axis=1) > 0
    yield "Acquittals", mean(acquitted)
    yield "Games won by a snitch", mean(somebody & ~acquitted)
    yield "Games that all lose", mean(~somebody)


def run(
    game: Annotated[str, typer.Option(help="Which version.")] = "nostra_city-v1",
    players: Annotated[list[int] | None, typer.Option(help="May repeat. By default, all.")] = None,
    agent: Annotated[
        str | None, typer.Option(help="Seat this agent everywhere, and try only two scripts.")
    ] = None,
    negotiation: Annotated[str, typer.Option(help="The game's option.")] = "full",
    deals: Annotated[int, typer.Option(min=20, max=20_000, help="For each trial.")] = 2000,
    seed: Annotated[int, typer.Option(min=0, max=2**62, help="The first deal.")] = 1990,
) -> None:
    counts, rows = players or list(mobzoo.get_game(game).players), dilemma if agent else balance
    tables = (Table(game, count, seed + np.arange(deals), agent, negotiation) for count in counts)
    columns = [dict(rows(table)) for table in tables]
    print("| Percentage points |", " | ".join(f"{count} players" for count in counts), "|")
    print("| --- " * (len(counts) + 1) + "|")
    for measure in columns[0]:
        print(f"| {measure} |", " | ".join(column[measure] for column in columns), "|")


if __name__ == "__main__":
    typer.run(run)
