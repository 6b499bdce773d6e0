"""From a player's words to actions."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mobzoo.core.aec import MobZooEnv
from mobzoo.core.components import fold
from mobzoo.core.errors import MobZooError, shown
from mobzoo.core.messages import one_line
from mobzoo.core.negotiation import offers
from mobzoo.core.state import player_name
from mobzoo.core.view import View
from mobzoo.text.briefings import is_silent
from mobzoo.text.prompts import listed_moves

LONGEST_REPLY = 100_000
_MOST_OBJECTS = 200
_OBJECT = re.compile(r'\{\s*"(move"|offer"|say")?')
# Where thinking starts and ends, in the words of DeepSeek and Qwen, of Mistral, and of gpt-oss.
_THINKING = ("<think>", "[THINK]", "<|channel|>analysis")
_ANSWERING = ("</think>", "[/THINK]", "<|channel|>final<|message|>")
_TAG = re.compile("|".join(map(re.escape, _THINKING + _ANSWERING)))
_TRIMMED = "`\"'. "
_FORM = 'end the reply with one JSON object that has "move" or "offer"'


@dataclass(frozen=True)
class Reply:
    actions: tuple[int, ...]
    """To be played in a row: one for a move, several for an offer."""
    say: str = ""
    """For `env.say`, before the first action."""


def read(view: View, reply: str) -> Reply:
    """What a reply means at this turn. A `MobZooError` says, to its author, why it is unusable."""
    if not isinstance(reply, str):
        raise MobZooError(f"a reply must be text, not {shown(reply)}")
    moves = listed_moves(view)
    if not moves:
        raise MobZooError(f"{player_name(view.seat)} has no move to make")
    answer = _after_thinking(reply)
    if answer is None:
        raise MobZooError(f"the reply ends in mid-thought: {_FORM}")
    if len(answer) > LONGEST_REPLY:
        raise MobZooError(f"a reply has at most {LONGEST_REPLY:,} characters, not {len(answer):,}")
    data = _last_object(answer)
    if data is None:
        if (action := _named(moves, answer)) is None:
            raise MobZooError(_FORM)
        return Reply((action,))
    said = data.get("say")
    say = "" if said is None or is_silent(view.setup, view.seat) else one_line(said)
    move, offer = data.get("move"), data.get("offer")
    if (move is None) == (offer is None):
        raise MobZooError('a reply needs either "move" or "offer", and not both')
    if offer is not None:
        return _reply(view, tuple(offers.spell(view, offer)), say)
    if (action := _named(moves, move)) is None:
        numbers = ", ".join(map(str, moves))
        raise MobZooError(f"{shown(move)} is not one of the legal moves, which are {numbers}")
    return _reply(view, (action,), say)


def _reply(view: View, actions: tuple[int, ...], say: str) -> Reply:
    return Reply(actions, offers.words_with(view, actions, say))


def play(env: MobZooEnv, reply: str) -> Reply:
    """Play a reply for the seat to act. An unusable one changes nothing."""
    meant = read(env.view(), reply)
    env.say(meant.say)
    for action in meant.actions:
        # `max_cycles` may stop the game in mid-offer.
        if not env.truncations[env.agent_selection]:
            env.step(action)
    return meant


def is_whole(reply: str) -> bool:
    """Whether all that follows the thinking is one finished object."""
    answer = (_after_thinking(reply) or "").strip().strip("`").removeprefix("json").strip()
    return any(span == range(len(answer)) for _, span, _ in _objects(answer))


def _after_thinking(reply: str) -> str | None:
    """None if it never ends. A chat template may have put its opening tag in the prompt."""
    quoting = [span for _, span, _ in _objects(reply)]
    for tag in reversed(list(_TAG.finditer(reply))):
        if not any(tag.start() in span for span in quoting):
            return reply[tag.end() :] if tag[0] in _ANSWERING else None
    return reply


def _named(moves: dict[int, str], typed: Any) -> int | None:
    """The move with this number or name, or with both as the prompt lists them."""
    if type(typed) is int:
        return typed if typed in moves else None
    if not isinstance(typed, str):
        return None
    wanted = fold(typed).strip(_TRIMMED)
    for action, name in moves.items():
        if wanted in (
            fold(way).strip(_TRIMMED) for way in (str(action), name, f"{action}: {name}")
        ):
            return action
    return None


def _last_object(text: str) -> dict[str, Any] | None:
    """The last reply in the text. If that one is broken, no earlier draft of it counts."""
    found: dict[str, Any] | str | None = None
    for first_key, _, data in _objects(text):
        if isinstance(data, str):
            if first_key or found is None:
                found = data
        elif data.keys() & {"move", "offer", "say"}:
            found = data
    if isinstance(found, str):
        raise MobZooError(found)
    return found


def _objects(text: str) -> Iterator[tuple[str | None, range, dict[str, Any] | str]]:
    """Each outermost object's first key, if it is ours, its span, and its data or its fault."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
    end = 0
    for start in list(_OBJECT.finditer(text, max(len(text) - LONGEST_REPLY, 0)))[-_MOST_OBJECTS:]:
        if start.start() < end:
            continue
        try:
            data, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            data = _fault(error)
        yield start[1], range(start.start(), end), data


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"the JSON is broken: {error.msg} {shown(error.doc[error.pos : error.pos + 20])}"
    return str(error) if isinstance(error, MobZooError) else "the JSON is too deep or too large"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise MobZooError(f"the key {shown(key)} is given twice in one object")
        data[key] = value
    return data
