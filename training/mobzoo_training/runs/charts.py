"""What shows a run's progress: its TensorBoard log, and the curve of its regular tests."""

import io
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from mobzoo.core.files import patiently, write_whole
from mobzoo_training.runs.folder import LOGS, writing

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


class Log:
    """Torch's writer takes only UTF-8 paths, and on a full disk its thread gives a traceback."""

    def __init__(self, folder: Path, first_step: int) -> None:
        self._path = folder / LOGS / f"events.out.tfevents.{time.time():.6f}"
        # A killed run may have logged more than it saved; TensorBoard then hides those points.
        self._write(Event(step=first_step, file_version="brain.Event:2"))
        self._write(Event(step=first_step, session_log=SessionLog(status=SessionLog.START)))

    def add(self, figures: dict[str, float], step: int) -> None:
        values = [Summary.Value(tag=name, simple_value=value) for name, value in figures.items()]
        self._write(Event(step=step, summary=Summary(value=values)))

    def _write(self, event: Event) -> None:
        event.wall_time, record = time.time(), io.BytesIO()
        RecordWriter(record).write(event.SerializeToString())
        append(self._path, record.getvalue())


def append(path: Path, data: bytes) -> None:
    with writing(path):
        path.parent.mkdir(exist_ok=True)
        with patiently(lambda: path.open("ab")) as file:
            file.write(data)
