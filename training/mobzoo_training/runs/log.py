"""A run's figures, as TensorBoard reads them.

Torch's writer works in a thread, where a full disk gives a traceback, and takes only UTF-8 paths.
"""

import io
import time
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from mobzoo.core.files import patiently
from mobzoo_training.runs.folder import LOGS, writing


class Log:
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
