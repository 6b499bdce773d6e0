"""A hash of what makes an agent play as it does: its version, options, code and weights."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import mobzoo_agents
from mobzoo import MobZooError
from mobzoo_agents.registry import Named, files_named_by

_PACKAGE = Path(mobzoo_agents.__file__).parent
# The other shipped agents build on these, on each other and on the weights.
_OWN_FILES = {"random": ["random.py"], "heuristic": ["heuristic.py", "heuristics"]}
_SEARCH_ONLY = _PACKAGE / "heuristics" / "outlooks"


def fingerprint(named: Named) -> str:
    """It depends on what files hold, and not on where they lie."""
    options = named.options
    if named.kind == "shipped":
        options.pop("transcripts", None)  # where `llm` writes changes no move
    label = "" if named.kind in ("checkpoint", "sb3") else named.name
    # An option that names a file, such as weights=mine.pt, stands for the file's contents.
    values = options | {key: _digest(path) for key, path in files_named_by(named).items()}
    parts = [label, values, [_digest(file) for file in _files(named)]]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _files(named: Named) -> Iterator[Path]:
    if named.kind != "shipped":
        yield from [named.path] if named.path else []
        return
    for part in _OWN_FILES.get(named.name.rpartition("-v")[0], ["."]):
        found = [_PACKAGE / part, *(_PACKAGE / part).rglob("*")]
        if part != ".":
            found = [path for path in found if not path.is_relative_to(_SEARCH_ONLY)]
        wanted = (path for path in found if path.suffix in (".py", ".safetensors"))
        yield from sorted(wanted, key=Path.as_posix)


def _digest(path: Path) -> str:
    try:
        if path.suffix == ".py":  # git may change a checkout's line endings
            return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise MobZooError(f"{path}: {error.strerror}") from None
