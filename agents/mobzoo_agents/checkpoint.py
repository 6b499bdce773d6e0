"""Checkpoints: safetensors files that say which game, table and layout their weights are for."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from pydantic import BaseModel, Field, ValidationError

from mobzoo import Game, MobZooError, Setup
from mobzoo.core.components import comparable
from mobzoo.core.records import Array

FORMAT = 1
AGENT_FILE = "agent.safetensors"
"""The checkpoint that a run's folder stands for."""
WIDEST = 4096


class Header(BaseModel):
    format: int = FORMAT
    setup: dict[str, Any]
    """`Setup.to_dict()`: the game and its version, players, options and components."""
    other_tables: list[int] = []
    """The other player counts that it was trained for."""
    layout: str
    width: int = Field(ge=1, le=WIDEST)
    context: int = Field(ge=1, le=WIDEST)
    temperature: float = Field(1, ge=0, allow_inf_nan=False)
    """The one to play at, unless another is asked for."""
    training: dict[str, Any] = {}
    """How far the run had come."""


def layout_hash(game: Game) -> str:
    """Changes when an observed number or an action changes its name or place."""
    blocks = [
        (block.name, block.count, [(feature.name, feature.shape) for feature in block.features])
        for block in game.blocks
    ]
    kinds = [(kind.name, kind.size, kind.block) for kind in game.actions.kinds]
    return hashlib.sha256(json.dumps([blocks, kinds]).encode()).hexdigest()[:16]


def encode(header: Header, arrays: Mapping[str, Array]) -> bytes:
    return safetensors.numpy.save(dict(arrays), {"mobzoo": header.model_dump_json()})


def read(path: Path, setup: Setup) -> tuple[Header, dict[str, Array]]:
    """A checkpoint's contents, once it is known to be whole and to fit `setup`."""
    if path.is_dir():
        if not (path / AGENT_FILE).exists():
            raise MobZooError(f"{path} is not a training run: it has no {AGENT_FILE}")
        path /= AGENT_FILE
    try:
        path.open("rb").close()  # safetensors reports every failure to open as a missing file
        with safetensors.safe_open(path, "numpy") as file:
            header = _header(path, (file.metadata() or {}).get("mobzoo", ""))
            check_fit(path, header.setup, header.layout, setup, header.other_tables)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except OSError as error:
        raise MobZooError(f"{path}: {error.strerror or error}") from None
    except (safetensors.SafetensorError, TypeError) as error:
        raise MobZooError(f"{path} is cut off, or is not a checkpoint ({error})") from None
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise MobZooError(f"{path} is damaged: some of its weights are not numbers")
    return header, arrays


def _header(path: Path, text: str) -> Header:
    try:
        version = json.loads(text)["format"]
    except (ValueError, KeyError, TypeError):
        raise MobZooError(f"{path} is not a MobZoo checkpoint") from None
    if version != FORMAT:
        raise MobZooError(f"{path} has format {version!r}, and this MobZoo reads format {FORMAT}")
    try:
        return Header.model_validate_json(text)
    except ValidationError:
        raise MobZooError(f"{path} is damaged: its header is incomplete") from None


def check_fit(
    path: Path, trained: dict[str, Any], layout: str, setup: Setup, other_tables: Sequence[int] = ()
) -> None:
    """Other options are let through, to show how an agent fares under rules that it never saw."""
    wanted = setup.to_dict()
    if trained.get("game") != wanted["game"]:
        raise MobZooError(f"{path} was trained for {trained.get('game')}, not {wanted['game']}")
    counts = [trained.get("players"), *other_tables]
    if setup.players not in counts:
        listed = ", ".join(sorted(map(str, counts)))
        raise MobZooError(f"{path} was trained for {listed} players, not {setup.players}")
    if layout != layout_hash(setup.game):
        raise MobZooError(
            f"{path} was trained on another layout of {setup.game.id}'s observations and actions"
        )
    theirs, ours = comparable(trained.get("components")), comparable(wanted["components"])
    if theirs != ours:
        parts = [
            part for part in ours if not isinstance(theirs, dict) or theirs.get(part) != ours[part]
        ]
        raise MobZooError(
            f"{path} was trained with other components ({', '.join(parts)}); "
            "give the same file as the option components"
        )
