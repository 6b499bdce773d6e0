"""Store a run's network in half precision: `python -m tools.shrink_network GAME RUN FILE`."""

import sys
from pathlib import Path

import numpy as np

import mobzoo
from mobzoo.core.files import write_whole
from mobzoo_agents import checkpoint

if __name__ == "__main__":
    game, run, out = sys.argv[1:]
    header, arrays = checkpoint.read(Path(run), mobzoo.setup(game))
    halved = {name: array.astype(np.float16) for name, array in arrays.items()}
    write_whole(out, checkpoint.encode(header, halved))
