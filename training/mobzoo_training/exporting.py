"""`export`: an agent's network as an ONNX file, for other runtimes."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import mobzoo
from mobzoo import MobZooError, Setup
from mobzoo.core.errors import shown
from mobzoo.core.files import write_whole
from mobzoo_training.tournaments.contest import Entrant, load_entrant, name_of, unmistakable


def export(
    game: str | Setup,
    agent: Entrant,
    out: str | os.PathLike[str],
    *,
    players: int | None = None,
    **options: Any,
) -> Path:
    """Write the agent's `as_module()`: `observation` and `action_mask` in, `logits` out."""
    setup, path = mobzoo.setup(game, players, **options), Path(os.path.expanduser(out))
    if path.suffix.lower() != ".onnx":  # so that a slip can't write over a checkpoint
        raise MobZooError(f"the file's name must end in .onnx, unlike {shown(str(path))}")
    if not os.path.isdir(path.parent):
        raise MobZooError(f"can't write to {path}: {path.parent} is not a folder")
    if not (find_spec("onnx") and find_spec("onnxscript")):
        raise MobZooError("exporting needs ONNX: pip install 'mobzoo[onnx]'")
    loaded = load_entrant(unmistakable(agent, None, setup), setup, seed=0)
    try:
        module = loaded.as_module()
        from mobzoo_training.adapters.onnx_file import encode  # loads torch

        data = encode(module, setup)
    except MobZooError as error:
        raise MobZooError(f"can't export {name_of(agent)}: {error}") from error
    write_whole(path, data)
    return path
