"""Free text that seats say. It is kept outside the record, out of reach of the rules."""

import json
import re
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from mobzoo.core.errors import MobZooError, shown
from mobzoo.core.negotiation.sit_down import is_private
from mobzoo.core.negotiation.state import Stage
from mobzoo.core.state import player_name

LONGEST_MESSAGE = 500
_JOINERS = "\u200c\u200d"  # unprintable, yet some scripts and emoji are spelled with them
_ADDRESS = re.compile(r"\W*?@(\w+)[:,]? ?")


@dataclass(frozen=True)
class Message:
    seat: int
    text: str
    decision: int
    """How many moves had been chosen in the game when it was said."""
    to: int | None = None
    """The one other seat that heard it, if it was said in private."""

    def __str__(self) -> str:
        return f"{self.heading} {json.dumps(self.text, ensure_ascii=False)}"

    @property
    def heading(self) -> str:
        aside = "" if self.to is None else f" in private to {player_name(self.to)}"
        return f"{player_name(self.seat)} says{aside}:"

    @property
    def as_typed(self) -> str:
        """What its speaker would `say` to send it again."""
        return self.text if self.to is None else f"@{player_name(self.to)} {self.text}"

    def reaches(self, seat: int) -> bool:
        return self.to is None or seat in (self.seat, self.to)

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}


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


def talks_in_private(state: Any) -> bool:
    return getattr(state, "wide_talk", False) and is_private(state)


def message_from(state: Any, text: object, to: object = None) -> Message | None:
    """What the seat to act says, if anything.

    Under private talk it goes to the seat `to`, or to one that it begins with, as in "@player_2".
    With neither, it goes to the other party of the offer on the table, or else to all.
    """
    seat, private = int(state.seat), talks_in_private(state)
    if to is not None and not private:
        raise MobZooError("a message can go to one seat only with the option talk=private")
    if private and to is None and isinstance(text, str) and (address := _ADDRESS.match(text)):
        to, text = address[1].lower(), text[address.end() :]
    if private and to is None and state.talk.stage > Stage.FLOOR:
        to = state.talk.author + state.talk.partner - seat
    hearer = None if to is None else _other_seat(to, seat, state.players)
    line = one_line(text)
    return Message(seat, line, int(state.decisions), hearer) if line else None


def said_with_an_offer(state: Any, text: str, partner: int | None) -> str:
    """Words that come before an offer's first action, addressed so that they go where it goes."""
    if not (text and talks_in_private(state)):
        return text
    message = message_from(state, text, None if _ADDRESS.match(text) else partner)
    return message.as_typed if message else ""


def _other_seat(named: object, seat: int, players: int) -> int:
    others = [other for other in range(players) if other != seat]
    for other in others:
        if str(named) in (str(other), f"p{other}", player_name(other)):
            return other
    names = ", ".join(map(player_name, others))
    raise MobZooError(f"a private message goes to one of {names}, not to {shown(named)}")
