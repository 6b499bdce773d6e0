"""The learning curve: a run's regular evaluations, and their picture."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from mobzoo.core.files import write_whole

Count = Annotated[int, Field(ge=0, le=10**18)]
Share = Annotated[float, Field(ge=-1, le=2)]  # with room for rounding


class Point(BaseModel):
    samples: Count
    win_share: Share
    ci95: tuple[Share, Share]
    games: Count


def draw_curve(path: Path, points: Sequence[Point], title: str, par: float) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter, PercentFormatter

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    samples = [point.samples for point in points]
    lows, highs = zip(*(point.ci95 for point in points), strict=True)
    axes.fill_between(samples, lows, highs, alpha=0.2, label="95% interval")
    axes.plot(samples, [point.win_share for point in points], marker="o", label="win share")
    axes.axhline(par, color="grey", linestyle="--", label="one seat's even share")
    axes.set_title(title.encode(errors="replace").decode(), loc="left", parse_math=False)
    axes.set(xlabel="samples", xlim=(0, None), ylim=(0, None))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    write_whole(path, picture.getvalue())
