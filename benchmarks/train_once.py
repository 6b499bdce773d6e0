"""One training run, by whichever MobZoo its Python has, so it uses only the first release's names.

It takes the run's description as JSON, and prints its figures as JSON.
"""

import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mobzoo_training import train


def train_once(game: str, seconds: float, threads: int, jobs: int) -> dict[str, Any]:
    """With the default settings."""
    cores: dict[str, Any] = {"jobs": jobs} if jobs > 1 else {}
    config = {"threads": threads, "evaluate_every": 0}
    with TemporaryDirectory() as folder:
        run = train(game, minutes=seconds / 60, config=config, out=Path(folder, "run"), **cores)
    # Not `ru_maxrss`, which starts from the parent's.
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return run.to_dict() | {"gigabytes": int(kilobytes) * 1024 / 1e9}


if __name__ == "__main__":
    print(json.dumps(train_once(*json.loads(sys.argv[1]))))
