"""An `.npz` file that is filled a few rows at a time."""

import shutil
import tempfile
import zipfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from mobzoo.core.records import Array


class Columns(ExitStack):
    """An array's length comes before its data, so the rows wait in nameless files in `folder`."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.rows = 0
        self._folder = folder
        self._kept: dict[str, tuple[IO[bytes], Array]] = {}

    def add(self, columns: Mapping[str, Array]) -> None:
        for name, rows in columns.items():
            if name not in self._kept:
                file = self.enter_context(tempfile.TemporaryFile(dir=self._folder))  # noqa: SIM115
                self._kept[name] = file, rows
            self._kept[name][0].write(rows.tobytes())
        self.rows += len(rows)

    def save(self, out: IO[bytes], about: str) -> None:
        """Writes nothing if no row was added."""
        if not self.rows:
            return
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with archive.open("about.npy", "w") as member:
                np.save(member, np.array(about))
            for name, (file, like) in self._kept.items():
                heading: Any = {
                    "descr": like.dtype.str,
                    "fortran_order": False,
                    "shape": (self.rows, *like.shape[1:]),
                }
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    npy.write_array_header_1_0(member, heading)
                    file.seek(0)
                    shutil.copyfileobj(file, member)
