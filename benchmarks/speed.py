"""Our loops and the peers', timed in turns in one process."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.page import spread
from benchmarks.peers import Entrant
from mobzoo import Setup
from mobzoo.core.records import Array
from mobzoo_app.commands.bench import TITLES
from mobzoo_app.workloads import Census, censuses, decisions_a_second, workloads
from tools.game_tables import table

US = "MobZoo"
CHART = "performance.png"
COMPARISONS = (
    (TITLES["batch"], "hearts", peers.FROM_PYTHON),
    (TITLES["playouts"], "hearts", peers.IN_CPP),
    (TITLES["aec"], "texas_holdem", peers.WRAPPED),
    (TITLES["aec"], "texas_holdem", peers.UNWRAPPED),
)
PANELS = {
    "Steps with observations": (TITLES["batch"], peers.FROM_PYTHON, peers.VMAPPED),
    "PettingZoo's interface": (TITLES["aec"], peers.WRAPPED, peers.UNWRAPPED),
    "Playouts, with no observations": (TITLES["playouts"], peers.IN_CPP),
}
COLOURS = {US: "#b3261e", "OpenSpiel": "#3b6ea5", "PettingZoo": "#5a9367", "pgx": "#8a8a8a"}

Timings = list[tuple[Entrant, Array]]
"""Each entrant's decisions a second in each round."""


def speed(setups: Sequence[Setup], rounds: int, seconds: float, folder: Path) -> str:
    counted = {setup.game.name: censuses(setup, seed=0) for setup in setups}
    entrants = [entrant for setup in setups for entrant in _ours(setup, counted[setup.game.name])]
    entrants += peers.installed_peers()
    rates = np.array(
        [[decisions_a_second(e.workload.work, seconds) for e in entrants] for _ in range(rounds)]
    )
    timings = list(zip(entrants, rates.T, strict=True))
    _draw(timings, folder / CHART)
    chart = f"![Decisions a second on one core, as in the table below]({CHART})"
    return "\n\n".join(filter(None, (chart, _rates(timings), _ratios(timings), _passes(counted))))


def _ours(setup: Setup, counted: dict[str, Census]) -> Iterator[Entrant]:
    game = setup.game
    for name, workload in workloads(setup, counted, seed=0).items():
        size = None if name == "playouts" else game.observation_size
        yield Entrant(US, game.name, TITLES[name], size, game.actions.size, workload)


def _rates(timings: Timings) -> str:
    rows = [
        (
            entrant.library,
            entrant.game,
            entrant.loop,
            spread(rates, ",.0f"),
            f"{np.median(rates) / entrant.workload.decisions_a_game:,.0f}",
            f"{entrant.workload.decisions_a_game:,.1f}",
            "none" if entrant.observation_size is None else f"{entrant.observation_size:,}",
            entrant.actions,
        )
        for entrant, rates in timings
    ]
    heading = "Library", "Game", "Loop", "Decisions/s", "Games/s", "Decisions a game"
    return table((*heading, "Observed numbers", "Actions"), rows)


def _ratios(timings: Timings) -> str:
    rates = {(entrant.game, entrant.loop): rates for entrant, rates in timings}
    games = list(dict.fromkeys(entrant.game for entrant, _ in timings if entrant.library == US))
    rows = [
        (
            ours,
            f"{peer}, {theirs}",
            *(spread(rates[game, ours] / rates[peer, theirs], ".1f", "x") for game in games),
        )
        for ours, peer, theirs in COMPARISONS
        if (peer, theirs) in rates
    ]
    return table(("Our loop", "Against", *games), rows) if rows else ""


def _passes(counted: dict[str, dict[str, Census]]) -> str:
    rows = [
        (game, ", ".join(f"{seen.pass_share:.0%} for `{agent}`" for agent, seen in agents.items()))
        for game, agents in counted.items()
    ]
    return table(("Game", "Decisions that are a pass"), rows)


def _draw(timings: Timings, path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter

    found = {title: [t for t in timings if t[0].loop in loops] for title, loops in PANELS.items()}
    panels = {title: bars for title, bars in found.items() if bars}
    heights = [len(bars) for bars in panels.values()]
    figure = Figure(figsize=(9, 2.2 + 0.3 * sum(heights)), layout="constrained")
    all_axes = figure.subplots(len(panels), height_ratios=heights)
    short = EngFormatter(places=1, sep="")
    for axes, (title, bars) in zip(all_axes, panels.items(), strict=True):
        bars.sort(key=lambda bar: float(np.median(bar[1])))
        medians = [float(np.median(rates)) for _, rates in bars]
        drawn = axes.barh(
            [f"{entrant.library} {entrant.game}: {entrant.loop}" for entrant, _ in bars],
            medians,
            color=[COLOURS[entrant.library] for entrant, _ in bars],
        )
        axes.bar_label(drawn, [short(median) for median in medians], padding=3)
        axes.set_title(title, loc="left")
        axes.margins(x=0.12)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel(
        "Decisions a second on one core. Each panel has its own scale; the games differ."
    )
    figure.savefig(path, dpi=110)
