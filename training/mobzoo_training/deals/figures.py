"""What `worth` finds."""

from dataclasses import asdict, dataclass
from typing import Any

from mobzoo.core.state import player_name
from mobzoo_training.deals.playouts import Start


@dataclass(frozen=True)
class Estimate:
    value: float
    ci95: tuple[float, float]

    @property
    def clear(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.ci95[0] > 0 or self.ci95[1] < 0

    def text(self, scale: float = 100, sign: str = "+") -> str:
        """By default as a change, in points of a hundred."""
        value, low, high = (f"{scale * at:{sign}z.1f}" for at in (self.value, *self.ci95))
        return f"{value} ({low} to {high})"


@dataclass(frozen=True)
class SeatWorth:
    seat: int
    if_yes: Estimate
    """Its chance of winning if the offer is accepted, the promise kept, or the move played."""
    if_no: Estimate
    """And if the offer is refused, the promise broken, or the other move played."""
    gain: Estimate
    """`if_yes` less `if_no`, paired by luck."""
    score_gain: Estimate
    """The same for its final score, which takes far fewer playouts to tell."""


@dataclass(frozen=True)
class Basis:
    """What the figures rest on. Show `text()` wherever they are shown."""

    assume: tuple[str, ...]
    """Who plays each seat in the playouts."""
    playouts: int
    start: Start
    seed: int

    def text(self) -> str:
        who = ", ".join(self.assume) + " in the seats, in order"
        who = f"{self.assume[0]} in every seat" if len(set(self.assume)) == 1 else who
        where = "the true position" if self.start == "true" else "what the deciding seat knew"
        return f"By {self.playouts:,} playouts each way, with {who}, from {where}."


@dataclass(frozen=True)
class MoveWorth:
    seats: tuple[SeatWorth, ...]
    basis: Basis

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class OfferWorth(MoveWorth):
    """Accepting against refusing. After a refusal the talk goes on, perhaps to another bargain."""

    move: int
    """How many moves had been played when the partner was asked: `replay.env(move)` is there."""
    author: int
    partner: int
    gives: tuple[str, ...]
    """The author's side, in words."""
    asks: tuple[str, ...]
    surplus: Estimate
    """The two parties' gains together. Where somebody always wins, the other seats lose as much."""
    answer: str | None = None
    """In a replay: "accepted", "refused", "countered" or "broken off"."""

    def text(self) -> str:
        gives, asks = (" and ".join(side) or "nothing" for side in (self.gives, self.asks))
        return f"{player_name(self.author)} offers {player_name(self.partner)} {gives} for {asks}"


@dataclass(frozen=True)
class PromiseWorth(MoveWorth):
    """Keeping against breaking, at the giver's last move that could have changed the verdict.

    What breaking gained the giver is minus `seats[giver].gain`. If no such move was found, `seats`
    is empty and `move` is None.
    """

    made: int
    """The `move` of the offer that held it."""
    judged: int
    """How many moves had been played once the verdict was in."""
    giver: int
    receiver: int
    term: str
    verdict: str
    """"kept" or "broken". Void promises, and those still pending, are left out."""
    move: int | None
    """How many moves had been played when the giver chose."""
    keeping: tuple[str, ...]
    """The moves compared, by name. One of the two is what the giver did."""
    breaking: tuple[str, ...]

    def text(self) -> str:
        return f"{player_name(self.giver)} gave {player_name(self.receiver)} {self.term}"


@dataclass(frozen=True)
class ReplayWorth:
    offers: tuple[OfferWorth, ...]
    promises: tuple[PromiseWorth, ...]
    basis: Basis

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
