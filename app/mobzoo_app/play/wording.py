"""A game's sentences about `player_N`, as people read them: with names, and one word a thing."""

import re
from collections.abc import Sequence
from string import Formatter
from typing import Any

from mobzoo import Event, Game
from mobzoo.core.drawing.lettering import counted
from mobzoo.core.state import player_name

PERSON = "person"
_NICKNAMES = ("Ace", "Bugsy", "Cleo", "Dutch", "Echo", "Flo")
_SEAT = re.compile(r"\bplayer_(\d+)\b")
_VERBS = {"is": "are", "has": "have", "doesn't": "don't"}


def nickname(seat: int) -> str:
    return _NICKNAMES[seat] if seat < len(_NICKNAMES) else f"Seat {seat + 1}"


class Names:
    def __init__(self, game: Game, seats: Sequence[str], you: int | None = None) -> None:
        self.seats, self._guide = list(seats), game.guide
        self._you = None if you is None else player_name(you)

    @classmethod
    def at_a_table(cls, game: Game, players: int, you: int) -> "Names":
        return cls(game, ["You" if at == you else nickname(at) for at in range(players)], you)

    @classmethod
    def in_a_replay(cls, game: Game, players: int, sitters: Sequence[str] | None) -> "Names":
        """As at the table, if a person played. Sitters who can be told apart keep their names."""
        if sitters is None:
            return cls(game, [player_name(seat) for seat in range(players)])
        if sitters.count(PERSON) == 1:
            return cls.at_a_table(game, players, sitters.index(PERSON))
        distinct = len(set(sitters)) == players
        return cls(game, sitters if distinct else [nickname(seat) for seat in range(players)])

    def __call__(self, sentence: str) -> str:
        """With a capital, unless it begins with somebody's own name."""
        words = self.within(sentence)
        keeps_case = _SEAT.match(sentence) and not (self._you and sentence.startswith(self._you))
        return words if keeps_case else words[:1].upper() + words[1:]

    def within(self, words: str) -> str:
        words = self._guide.reworded(words)
        return _SEAT.sub(self._named, _to_you(words, self._you) if self._you else words)

    def event(self, event: Event) -> str:
        sentence = self._guide.sentences.get(event.kind)
        if sentence is None:
            return self(event.text)
        seat = "nobody" if event.seat is None else player_name(event.seat)
        return self(_Counting().format(sentence, seat=seat, **event.values))

    def board(self, text: str) -> str:
        """A text board, whose columns may write a seat as `p2`."""
        text = re.sub(r"\b(?:player_|p)(\d)\b", self._named, self._guide.reworded(text))
        return text.replace("You (you)", "You").replace("You (you, ", "You (")

    def _named(self, found: re.Match[str]) -> str:
        seat = int(found[1])
        return self.seats[seat] if seat < len(self.seats) else found[0]


class _Counting(Formatter):
    def format_field(self, value: Any, spec: str) -> str:
        return counted(value, spec) if len(spec) > 1 and spec.isalpha() else format(value, spec)


def _to_you(words: str, you: str) -> str:
    subject = rf"^({you}(?: \(\w+\))?(?: now)?) ([a-z']+)"
    words, leads = re.subn(subject, lambda at: f"{at[1]} {_plural(at[2])}", words)
    if leads:
        words = re.sub(r" and ([a-z]+s) (?=[-+$\d])", lambda at: f" and {_plural(at[1])} ", words)
        words = re.sub(r"\bits\b", "your", words)
    words = re.sub(rf"\b{you}'s\b", "your", words)
    words = re.sub(rf"\bthe (\w+(?: \w+)?) of {you}\b", r"your \1", words)
    words = re.sub(rf"\bof {you}\b", "of yours", words)
    return re.sub(rf"\b{you}\b", "you", words)


def _plural(verb: str) -> str:
    return _VERBS.get(verb) or re.sub(r"(?<=ss|sh|ch)es$|s$", "", verb)
