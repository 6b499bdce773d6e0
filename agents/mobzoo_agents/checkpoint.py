"""Checkpoints: safetensors files that say which game, table and layout their weights are for."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
import safetensors
import safetensors.numpy
from pydantic import AfterValidator, BaseModel, Field, model_validator

from mobzoo import Game, MobZooError, Setup
from mobzoo.core.components import comparable
from mobzoo.core.files import checked_format, parse_json, patiently, reading
from mobzoo.core.records import Array
from mobzoo_agents.design import Design, ModuleName

FORMAT = 2
"""It adds `memory` and `network`. Without either, a file is still written in format 1."""
AGENT_FILE = "agent.safetensors"
"""The checkpoint that a run's folder stands for."""
WIDEST = 4096
LARGEST = 4 * 10**9
"""The bytes of a file of weights."""


class _Table(BaseModel, strict=True):
    game: str = Field(pattern=r"^[a-z][a-z0-9_]*-v\d{1,9}$")
    players: int
    components: dict[str, Any] = {}  # as text, it would be taken for a path to read


StoredSetup = Annotated[dict[str, Any], AfterValidator(lambda d: _Table.model_validate(d) and d)]
"""`Setup.to_dict()`: the game and its version, players, options and components."""


class Header(BaseModel):
    format: int = 1
    setup: StoredSetup
    other_tables: list[int] = []
    """The other player counts that it was trained for."""
    layout: str
    width: int = Field(ge=1, le=WIDEST)
    context: int = Field(ge=1, le=WIDEST)
    memory: int = Field(0, ge=0, le=WIDEST)
    network: ModuleName = ""
    """The user's module that it was trained with. Never import this."""
    temperature: float = Field(1, ge=0, allow_inf_nan=False)
    """The one to play at, unless another is asked for."""
    training: dict[str, Any] = {}
    """How far the run had come."""

    @model_validator(mode="after")
    def _has_its_format(self) -> Self:
        if self.format != format_for(Design.of(self)):
            raise ValueError(f"its network is not one of format {self.format}")
        return self


def format_for(design: Design) -> int:
    return 2 if design.memory or design.network else 1


def layout_hash(game: Game) -> str:
    """Changes when an observed number or an action changes its name or place."""
    blocks = [
        (block.name, block.count, [(feature.name, feature.shape) for feature in block.features])
        for block in game.blocks
    ]
    kinds = [(kind.name, kind.size, kind.block) for kind in game.actions.kinds]
    return hashlib.sha256(json.dumps([blocks, kinds]).encode()).hexdigest()[:16]


def encode(header: Header, arrays: Mapping[str, Array]) -> bytes:
    text = header.model_dump_json(exclude={"memory", "network"} if header.format == 1 else None)
    return safetensors.numpy.save(dict(arrays), {"mobzoo": text, "sha256": _checksum(text, arrays)})


def _checksum(header: str, arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256(header.encode())
    for name, array in sorted(arrays.items()):
        digest.update(json.dumps([name, array.dtype.name, array.shape]).encode())
        digest.update(array.tobytes())
    return digest.hexdigest()


def read(path: Path, setup: Setup) -> tuple[Header, dict[str, Array]]:
    """A checkpoint's contents, once it is known to be whole and to fit `setup`."""
    if path.is_dir():
        if not (path / AGENT_FILE).exists():
            raise MobZooError(f"{path} is not a training run: it has no {AGENT_FILE}")
        path /= AGENT_FILE
    with reading(path):
        header, arrays = _decode(read_bytes(path))
    check_fit(path, header.setup, header.layout, setup, header.other_tables)
    return header, arrays


def read_bytes(path: Path) -> bytes:
    """Read and not mapped, as Windows would then refuse to let a run replace the file."""
    try:
        if path.stat().st_size > LARGEST:
            raise MobZooError(f"the file is over the limit of {LARGEST / 1e9:g} GB")
        if not path.is_file():
            raise MobZooError("it is not a plain file")
        return patiently(path.read_bytes)
    except (OSError, MemoryError) as error:
        raise MobZooError(getattr(error, "strerror", "there is no memory to read it")) from None


def _decode(data: bytes) -> tuple[Header, dict[str, Array]]:
    try:
        arrays = safetensors.numpy.load(data)
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
        raise MobZooError("the file is cut off, or is not a checkpoint") from None
    # A safetensors file starts with the length of its index, and then the index.
    index = parse_json(data[8 : 8 + int.from_bytes(data[:8], "little")], "checkpoint")
    metadata = index.get("__metadata__") or {}
    stored = parse_json(text := metadata.get("mobzoo", "{}"), "checkpoint")
    header = checked_format(stored, Header, "checkpoint", "format", FORMAT)
    if "sha256" in metadata and metadata["sha256"] != _checksum(text, arrays):
        raise MobZooError("the file is damaged: its checksum doesn't match")
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise MobZooError("the file is damaged: some of its weights are not numbers")
    return header, arrays


def check_fit(
    path: Path, trained: dict[str, Any], layout: str, setup: Setup, other_tables: Sequence[int] = ()
) -> None:
    """Other options are let through, to show how an agent fares under rules that it never saw."""
    wanted = setup.to_dict()
    if trained["game"] != wanted["game"]:
        raise MobZooError(f"{path} was trained for {trained['game']}, not {wanted['game']}")
    counts = [trained["players"], *other_tables]
    if setup.players not in counts:
        listed = ", ".join(sorted(map(str, counts)))
        raise MobZooError(f"{path} was trained for {listed} players, not {setup.players}")
    if layout != layout_hash(setup.game):
        raise MobZooError(
            f"{path} was trained on another layout of {setup.game.id}'s observations and actions"
        )
    theirs, ours = comparable(trained.get("components", {})), comparable(wanted["components"])
    if theirs != ours:
        parts = [part for part in ours if theirs.get(part) != ours[part]]
        raise MobZooError(
            f"{path} was trained with other components ({', '.join(parts)}); "
            "give the same file as the option components"
        )
