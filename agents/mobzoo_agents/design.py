"""Which network a run or checkpoint has, and how a user names a module of their own.

A file only records a module's name. It is imported when the user has typed that name.
"""

import re
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator

from mobzoo import MobZooError
from mobzoo.core.errors import shown

_NAME = re.compile(r"\w[\w.]{0,199}:\w[\w.]{0,199}")
_OPTION = ":network="


def _checked(name: str) -> str:
    if name and not _NAME.fullmatch(name):
        raise ValueError(f"expected MODULE:CLASS, such as mine:Net, not {shown(name)}")
    return name


ModuleName = Annotated[str, AfterValidator(_checked)]
"""Empty for the built-in network."""


class Design(NamedTuple):
    width: int
    context: int
    memory: int = 0
    network: str = ""

    @classmethod
    def of(cls, holder: Any) -> Self:
        """From settings, or from a checkpoint's header."""
        return cls(*(getattr(holder, field) for field in cls._fields))


def with_network(run: object, network: str) -> str:
    """The name of a run or checkpoint, followed by that of its module if it has one."""
    return f"{run}{_OPTION}{network}" if network else str(run)


def split_network(name: str) -> tuple[str, str]:
    """Undoes `with_network`."""
    run, found, network = name.rpartition(_OPTION)
    return (run, network) if found else (name, "")


def require_named(run: object, recorded: str, typed: str) -> None:
    """The two names may differ, as a class can be moved or renamed."""
    if recorded and not typed:
        raise MobZooError(
            f"{run} needs the module {recorded}, which is imported only if you name it. "
            f"If you trust that code, add the option, as in {with_network(run, recorded)}"
        )
    if typed and not recorded:
        raise MobZooError(f"{run} has the built-in network; leave out network={typed}")
