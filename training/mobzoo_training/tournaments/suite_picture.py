"""The scores of `mobzoo-v1` as a picture."""

import io
from collections.abc import Sequence
from typing import Any

from mobzoo_training.tournaments.suite import POPULATIONS, SUITE, SuiteResult

_MARKERS = "osD^vP"


def picture(results: Sequence[SuiteResult]) -> bytes:
    """A PNG, with a line for each population and on it a mark for each agent."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    met = [one for one in POPULATIONS if one.name in results[0].populations]
    labels = [one.title + ("" if one.held_out else "\n(not held out)") for one in met] + ["mean"]
    height = 1.4 + len(labels) * (0.3 + 0.07 * len(results))
    figure = Figure(figsize=(7.5, height), layout="constrained")
    axes = figure.subplots()
    marks: list[Any] = []  # matplotlib's types don't allow the containers that its legend takes
    for number, result in enumerate(results):
        scores = [*(result.populations[one.name] for one in met), result.mean]
        shift = 0.75 * ((number + 0.5) / len(results) - 0.5)
        mark = axes.errorbar(
            [one.score for one in scores],
            [line + shift for line in range(len(scores))],
            xerr=[[abs(one.ci95[end] - one.score) for one in scores] for end in (0, 1)],
            fmt=_MARKERS[number % len(_MARKERS)],
            markersize=5,
            clip_on=False,
        )
        marks.append(mark)
    for line in range(0, len(labels), 2):
        axes.axhspan(line - 0.5, line + 0.5, color="0.95", zorder=0)
    axes.axvline(0.5, color="grey", linestyle="--", linewidth=1, zorder=1)
    axes.set_yticks(range(len(labels)), labels)
    axes.get_yticklabels()[-1].set_fontweight("bold")
    axes.set(xlim=(0, 1), ylim=(len(labels) - 0.5, -0.5))
    axes.set_xlabel("share of the wins as guest and as host, with 95% intervals; par is 50%")
    axes.set_title(SUITE, loc="left")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    names = [f"{_short(one.agent)}, {one.mean.games:,} games" for one in results]
    legend = figure.legend(marks, names, loc="outside lower center", ncols=2, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100)
    return image.getvalue()


def _short(name: str, most: int = 60) -> str:
    name = "".join(c if c.isprintable() else "?" for c in name)
    return name if len(name) <= most else name[: most - 3] + "..."
