"""A replay as one seat's view after each move, with the words for what led there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mobzoo import Event, Replay, View
from mobzoo.core.state import player_name
from mobzoo_app.play.wording import Names


class Scene(NamedTuple):
    move: int
    """How many moves have been played."""
    view: View
    lines: list[str]
    """What was said, played and seen in the last of them."""


def names_in(replay: Replay) -> Names:
    return Names.in_a_replay(replay.setup.game, replay.setup.players, replay.names)


def scenes(
    replay: Replay, moves: Sequence[int], seat: int | None, names: Names | None = None
) -> Iterator[Scene]:
    """The scenes after some numbers of moves, which rise.

    With no seat, each shows what the seat to act sees, and tells what the mover saw of its move.
    With one, nothing is shown or told that the seat didn't know at the time.
    Without `names`, the words are the game's own, as a terminal shows them beside its text board.
    """
    word, tell = (names, names.event) if names else (str, str)
    wanted, said = set(moves), defaultdict(list)
    for message in replay.env().messages:
        if seat is None or message.reaches(seat):
            said[message.decision].append(
                word(message.heading) + str(message)[len(message.heading) :]
            )
    witness, old_news = player_name(seat or 0), 0
    lines: list[str] = []
    for move, env in enumerate(replay.walk()):
        if move in wanted:
            lines += map(tell, _events(env.view(witness))[old_news:])
            if move == len(replay):
                lines += said[move]
            yield Scene(move, env.view(None if seat is None else witness), lines)
        if move == moves[-1]:
            return
        if move + 1 in wanted:
            mover, lines, old_news = env.agent_selection, said[move], 0
            if seat is None or mover == witness:
                witness = mover
                lines.append(word(f"{mover}: {env.action_name(replay.actions[move])}"))
            else:
                old_news = len(_events(env.view(witness)))


def _events(view: View) -> list[Event]:
    return [item for item in view.news if isinstance(item, Event)]
