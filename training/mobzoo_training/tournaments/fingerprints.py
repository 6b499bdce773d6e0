"""A hash of what makes an agent play as it does: its version, its options and its own files."""

import hashlib
import json
from pathlib import Path

from mobzoo import MobZooError
from mobzoo_agents.registry import Named, files_named_by, source_of

_RELEASED_SOURCES = Path(__file__).with_name("released_sources.json")


def fingerprint(named: Named) -> str:
    """It depends on what files hold, and not on where they lie."""
    files = dict.fromkeys([named.path, source_of(named)])
    return _hash(named, [_digest(path) for path in files if path])


def fits(named: Named, stored: str | None) -> bool:
    """Whether a tournament's stored fingerprint is this agent's.

    MobZoo 0.1.0 hashed its own sources and weights into a shipped agent's. Such a fingerprint says
    more than the name and version do only if an option names a file.
    """
    if stored == fingerprint(named):
        return True
    if stored is None or named.kind != "shipped" or not named.name.endswith("-v0"):
        return False
    sources = json.loads(_RELEASED_SOURCES.read_bytes())
    return not files_named_by(named) or stored == _hash(named, sources)


def _hash(named: Named, digests: list[str]) -> str:
    options = named.options
    if named.kind == "shipped":
        options.pop("transcripts", None)  # where `llm` writes changes no move
    label = "" if named.kind in ("checkpoint", "sb3") else named.name
    # An option that names a file, such as weights=mine.pt, stands for the file's contents.
    values = options | {key: _digest(path) for key, path in files_named_by(named).items()}
    text = json.dumps([label, values, digests], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _digest(path: Path) -> str:
    try:
        if path.suffix == ".py":  # git may change a checkout's line endings
            return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise MobZooError(f"{path}: {error.strerror}") from None
