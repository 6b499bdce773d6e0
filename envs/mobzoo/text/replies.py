"""From a player's words to actions."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mobzoo.core.aec import MobZooEnv
from mobzoo.core.components import fold
from mobzoo.core.errors import MobZooError, shown, whole_number
from mobzoo.core.messages import one_line
from mobzoo.core.negotiation import offers
from mobzoo.core.state import player_name
from mobzoo.core.view import View
from mobzoo.text.briefings import is_silent, shortened
from mobzoo.text.prompts import listed_moves

LONGEST_REPLY = 100_000
_MOST_OBJECTS = 200
_OBJECT = re.compile(r'\{\s*"(move"|offer"|say")?')
# Where thinking starts and ends, in the words of DeepSeek and Qwen, of Mistral, and of gpt-oss.
_THINKING = ("<think>", "[THINK]", "<|channel|>analysis")
_ANSWERING = ("</think>", "[/THINK]", "<|channel|>final<|message|>")
_TAG = re.compile("|".join(map(re.escape, _THINKING + _ANSWERING)))
_REMARK = re.compile(r" \([^()]*\)")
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
    return read_with_data(view, reply)[0]


def read_with_data(view: View, reply: str) -> tuple[Reply, dict[str, Any]]:
    """Also the reply's whole object, which may hold standing orders."""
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
        if (action := named(moves, answer)) is None:
            raise MobZooError(_FORM)
        return Reply((action,)), {}
    return meaning_of(view, data), data


def meaning_of(view: View, data: dict[str, Any]) -> Reply:
    said = data.get("say")
    say = "" if said is None or is_silent(view.setup, view.seat) else one_line(said)
    move, offer = data.get("move"), data.get("offer")
    if (move is None) == (offer is None):
        raise MobZooError('a reply needs either "move" or "offer", and not both')
    if offer is not None:
        return _reply(view, tuple(offers.spell(view, offer)), say)
    moves = listed_moves(view)
    if (action := named(moves, move)) is None:
        numbers = ", ".join(map(str, moves))
        raise MobZooError(f"{shown(move)} is not one of the legal moves, which are {numbers}")
    return _reply(view, (action,), say)


def _reply(view: View, actions: tuple[int, ...], say: str) -> Reply:
    return Reply(actions, offers.words_with(view, actions, say))


def write(view: View, actions: int | Sequence[int], say: str = "") -> str:
    """The reply that `read` turns into these actions: one listed move, or a whole offer.

    An offer has many spellings. `read` gives back that of `offers.spell`, which sends the same.
    """
    most = view.setup.game.actions.size - 1
    given = actions if isinstance(actions, Iterable) else [actions]
    played = [whole_number("an action", action, 0, most) for action in given]
    moves = listed_moves(view)
    data: dict[str, Any]
    if len(played) == 1 and played[0] in moves:
        name = moves[played[0]]
        data = {"move": name if named(moves, name) == played[0] else played[0]}
    elif offer := offers.sent_by(view, played):
        data = {"offer": offer}
    else:
        raise MobZooError(f"{shown(played)} is neither one legal move nor one whole offer")
    return json.dumps(data | ({"say": one_line(say)} if say else {}), ensure_ascii=False)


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


def named(moves: dict[int, str], typed: Any) -> int | None:
    """The move with this number or name, or both. A name's remarks in brackets may be left out."""
    if type(typed) is int:
        return typed if typed in moves else None
    if not isinstance(typed, str):
        return None
    wanted = _compared(typed)
    for action, name in moves.items():
        if wanted in map(_compared, (str(action), name, f"{action}: {name}")):
            return action
    alike = [at for at, name in moves.items() if wanted == _compared(_REMARK.sub("", name))]
    return alike[0] if len(alike) == 1 else None


def _compared(name: str) -> str:
    return shortened(fold(name)).strip(_TRIMMED)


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
