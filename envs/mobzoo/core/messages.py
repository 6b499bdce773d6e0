"""Free text that every seat hears. It is kept outside the record, out of reach of the rules."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from mobzoo.core.errors import MobZooError, shown
from mobzoo.core.state import player_name

LONGEST_MESSAGE = 500
_JOINERS = "\u200c\u200d"  # unprintable, yet some scripts and emoji are spelled with them


@dataclass(frozen=True)
class Message:
    seat: int
    text: str
    decision: int
    """How many moves had been chosen in the game when it was said."""

    def __str__(self) -> str:
        return f"{player_name(self.seat)} says: {json.dumps(self.text, ensure_ascii=False)}"


class Said(NamedTuple):
    events_before: int
    message: Message


def one_line(text: object) -> str:
    """A message with no line break or control character, so that it can't pose as other text."""
    if not isinstance(text, str):
        raise MobZooError(f"a message must be text, not {shown(text)}")
    if len(text) > LONGEST_MESSAGE:
        raise MobZooError(f"a message has at most {LONGEST_MESSAGE} characters, not {len(text):,}")
    plain = "".join(sign if sign.isprintable() or sign in _JOINERS else " " for sign in text)
    return " ".join(plain.split())
