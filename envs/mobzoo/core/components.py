"""Component files: a game's boards and cards as TOML, which users may replace."""

import codecs
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from mobzoo.core.errors import MobZooError, shown
from mobzoo.core.options import first_fault, plain

LARGEST_FILE = 1_000_000
LONGEST_NAME = 60

_CURLY_QUOTES = "\u2018\u2019\u201c\u201d\u201e"
_STRAIGHTENED = str.maketrans(_CURLY_QUOTES, '\'\'"""')
# Unseen too, though they are no format characters: variation selectors, joiners and fillers. Some
# choose how an emoji or a Chinese name is drawn, so a name keeps them and is compared without.
_IGNORABLE = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_NOT_IN_XML = "\ufffe\uffff"
# tomllib's time and memory grow with the square of a dotted key's length.
_LONG_DOTTED_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}"""
)
# Pydantic's words for Python's types, and TOML's for the same.
_TOML_WORDS = {
    "Input should be a valid tuple": "must be a list in [square brackets]",
    "Input should be a valid integer": "must be a whole number, without quotes",
    "Input should be a valid number": "must be a number, without quotes",
    "Field required": "this key is missing",
    "Input should be": "must be",
}


def tidy(name: str) -> str:
    """A typed name without stray spaces or invisible characters."""
    # Copying from a page or a PDF brings format characters along unseen.
    seen = "".join(
        sign for sign in name if unicodedata.category(sign) != "Cf" and sign not in _NOT_IN_XML
    )
    return " ".join(unicodedata.normalize("NFC", seen).split())


def fold(name: str) -> str:
    """A typed name in the form in which names are compared."""
    seen = tidy(_IGNORABLE.sub("", name))
    return unicodedata.normalize("NFKC", seen.casefold()).translate(_STRAIGHTENED)


def comparable(data: Any) -> Any:
    """Stored components with every name folded: equal for files that give the same game."""
    if isinstance(data, dict):
        return {key: comparable(value) for key, value in data.items()}
    if isinstance(data, list):
        return [comparable(value) for value in data]
    return fold(data) if isinstance(data, str) else data


def _checked_name(typed: Any) -> str:
    if not isinstance(typed, str):
        raise ValueError(f"a name must be text in quotes, not {shown(typed)}")
    name = tidy(typed) if fold(typed) else ""
    if not 1 <= len(name) <= LONGEST_NAME:
        raise ValueError(f"a name must have 1 to {LONGEST_NAME} characters, not {len(name)}")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError(f"a name can't hold control characters, as {shown(name)} does")
    return name


Name = Annotated[str, BeforeValidator(_checked_name)]
"""A name that a user types. It keeps its letter case, and is only ever shown, never read."""


class Names:
    """The names that a file declares, which its other keys may spell loosely."""

    def __init__(self, what: str, names: Iterable[str]) -> None:
        self._what = what
        self._by_fold: dict[str, str] = {}
        for name in names:
            if fold(name) in self._by_fold:
                raise ValueError(f"the {what} {name!r} is given twice")
            self._by_fold[fold(name)] = name

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_fold.values())

    def __contains__(self, typed: object) -> bool:
        return isinstance(typed, str) and fold(typed) in self._by_fold

    def find(self, typed: str, where: str = "") -> str:
        """The declared spelling of a typed name."""
        if typed not in self:
            fault = f"unknown {self._what} {shown(typed)} {where}".rstrip()
            raise ValueError(f"{fault}; the choices are: {', '.join(self)}")
        return self._by_fold[fold(typed)]


def exactly(count: int, things: str) -> BeforeValidator:
    """An annotation for a list that must have `count` entries. It is counted before it is read."""

    def counted(entries: Any) -> Any:
        if isinstance(entries, list | tuple) and len(entries) != count:
            raise ValueError(f"there must be {count} {things}, not {len(entries)}")
        return entries

    return BeforeValidator(counted)


class Components(BaseModel):
    """The base of every table in a component file. Keys ignore case and stray spaces."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, table: Any) -> Any:
        if isinstance(table, cls):
            return table
        keys = Names("key", cls.model_fields)
        if not isinstance(table, Mapping):
            raise ValueError(f"must be a table with the keys {', '.join(keys)}, not {shown(table)}")
        tidied = {}
        for key, value in plain(table).items():
            spelt = re.sub("[ -]", "_", fold(str(key)))
            field = keys.find(spelt if spelt in keys else str(key))
            if field in tidied:
                raise ValueError(f"the key {field!r} is given twice")
            tidied[field] = value
        return tidied


C = TypeVar("C", bound=Components)


def load(model: type[C], source: C | str | os.PathLike[str] | Mapping[str, Any]) -> C:
    """Components from a file, or from the table that a checkpoint or a result stored."""
    if isinstance(source, str | os.PathLike):
        origin, table = os.fspath(source), read_toml(source)
    elif isinstance(source, Mapping):
        origin, table = "components", dict(source)
    elif isinstance(source, model):
        return source
    else:
        raise MobZooError(f"components must be the path of a TOML file, not {shown(source)}")
    try:
        return model.model_validate(table)
    except ValidationError as error:
        fault = first_fault(error)
        if error.errors()[0]["type"] != "value_error":
            for theirs, ours in _TOML_WORDS.items():
                fault = fault.replace(theirs, ours, 1)
        raise MobZooError(f"{origin}: {fault}") from None


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A TOML file as editors save it: UTF-8 or UTF-16, with or without a byte-order mark."""
    text = _read_text(path).replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ")
    if deep := _LONG_DOTTED_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise MobZooError(f"{path}: line {line} has a key with too many dots")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise MobZooError(f"{path}: lists or tables are nested too deeply") from None
    except ValueError as error:
        raise MobZooError(f"{path}: not valid TOML: {error}{_hint(text, str(error))}") from None


def _read_text(path: str | os.PathLike[str]) -> str:
    if not os.fspath(path):
        raise MobZooError("the file's name is empty")
    try:
        with Path(os.path.expanduser(path)).open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise MobZooError(f"{path}: {error.strerror}") from None
    except ValueError:
        raise MobZooError(f"{shown(path)} can't be the name of a file") from None
    if len(data) > LARGEST_FILE:
        raise MobZooError(f"{path}: the file is over the limit of 1 MB")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8").lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MobZooError(f"{path}: line {line} is not UTF-8; save the file as UTF-8") from None


def _hint(text: str, fault: str) -> str:
    """What stands where tomllib stopped, which may be hard to see in an editor."""
    at = re.search(r"line (\d+), column (\d+)", fault)
    if at is None:
        return ""
    line = text.split("\n")[int(at[1]) - 1]
    rest = line[int(at[2]) - 1 :]
    if not rest or fault.startswith("Cannot overwrite"):
        return f"; the line is {shown(line.strip())}"
    if rest[0] == "?":
        return '; write ? as "?"'
    if rest[0] in _CURLY_QUOTES:
        return '; use straight quotes (")'
    if not rest[0].isascii():
        return f"; the character there is {unicodedata.name(rest[0], ascii(rest[0]))}"
    return f"; the text there is {shown(rest)}"
