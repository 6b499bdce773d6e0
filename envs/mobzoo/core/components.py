"""Component files: a game's boards and cards as TOML, which users may replace."""

import codecs
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from mobzoo.core.errors import MobZooError, unknown
from mobzoo.core.options import first_fault

LARGEST_FILE = 1_000_000


class Components(BaseModel):
    """The base of every table in a component file. Keys ignore case and stray spaces."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        tidy = {}
        for key, value in table.items():
            field = fold(str(key)).replace(" ", "_").replace("-", "_")
            if field not in cls.model_fields:
                raise unknown("key", key, cls.model_fields)
            if field in tidy:
                raise ValueError(f"the key {field!r} is given twice")
            tidy[field] = value
        return tidy


C = TypeVar("C", bound=Components)


def fold(name: str) -> str:
    """A typed name in the form in which names are compared."""
    return " ".join(name.split()).casefold()


def load(model: type[C], source: str | os.PathLike[str] | Mapping[str, Any]) -> C:
    """Components from a file, or from the table that a checkpoint or a result stored."""
    if not isinstance(source, str | os.PathLike | Mapping):
        raise MobZooError(f"components must be the path of a TOML file, not {source!r}")
    origin = "components" if isinstance(source, Mapping) else os.fspath(source)
    try:
        return model.model_validate(source if isinstance(source, Mapping) else read_toml(source))
    except ValidationError as error:
        raise MobZooError(f"{origin}: {first_fault(error)}") from None


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A TOML file as editors save it: UTF-8 or UTF-16, with or without a byte-order mark."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise MobZooError(f"{path}: {error.strerror}") from None
    if len(data) > LARGEST_FILE:
        raise MobZooError(f"{path}: the file is over the limit of 1 MB")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MobZooError(f"{path}: line {line} is not UTF-8; save the file as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise MobZooError(f"{path}: not valid TOML: {error}") from None
