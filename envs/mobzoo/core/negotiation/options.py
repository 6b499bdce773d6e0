"""The options of every game with sit-downs."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, model_validator

from mobzoo.core.errors import MobZooError, unknown, whole_number
from mobzoo.core.negotiation.ledger import slot_of
from mobzoo.core.negotiation.state import MOST_STAKE, Ledger, TalkState, WideWord
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.options import Options

if TYPE_CHECKING:
    from mobzoo.core.game import Game

# With these limits, a match from any starting ledger keeps its counts within 16 bits.
Count = Annotated[StrictInt, Field(ge=0, le=10_000)]
Stake = Annotated[StrictInt, Field(ge=0, le=30_000)]
LONGEST_MATCH = 20
_OF_PROMISES = ("talk", "fine", "ledger", "reputation")


class TalkOptions(Options):
    offers: int = Field(2, ge=1, le=8, description="Offers that a seat may open in one sit-down")
    counters: int = Field(1, ge=0, le=8, description="Counter-offers that may follow one offer")
    muted: Annotated[tuple[StrictInt, ...], Field(description="Seats barred from all deals")] = ()


def configure_talk(state: TalkState, options: TalkOptions) -> None:
    state.talk.offers = options.offers
    state.talk.counters = options.counters
    for seat in options.muted:
        state.talk.muted |= 1 << whole_number("a muted seat", seat, 0, state.players - 1)


class KindTally(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    kept: Count = 0
    broken: Count = 0


class Reputation(BaseModel):
    """One seat's line of the ledger. Each list has a number for each seat that had its word."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    kept: tuple[Count, ...] = ()
    broken: tuple[Count, ...] = ()
    kept_stakes: tuple[Stake, ...] = ()
    broken_stakes: tuple[Stake, ...] = ()
    by_kind: dict[str, KindTally] = {}

    def __hash__(self) -> int:
        return hash((self.kept, self.broken))


class WideTalkOptions(TalkOptions):
    """With the rules of talk, for a `WideTalkState`. The core puts those in the record."""

    reward: Literal["win", "score", "own"] = Field(  # type: ignore[assignment]
        "win",
        description="Pay for the win alone, or also for each change in a seat's lead, or only for "
        "each change in its own score",
    )
    talk: Literal["public", "private"] = Field(
        "public", description="Who sees an offer, its answer and its promises: all, or its parties"
    )
    fine: int = Field(
        0, ge=0, le=10_000, description="What each broken promise takes off its giver's final score"
    )
    ledger: Literal["public", "own", "off"] = Field(
        "public", description="Which verdicts a seat is shown: all, those it is party to, or none"
    )
    reputation: tuple[Reputation, ...] = Field(
        (), description="The ledger at the deal, with a line for each seat"
    )
    match: int = Field(
        1, ge=1, le=LONGEST_MATCH, description="Games in a row at one table, with one ledger"
    )

    @model_validator(mode="after")
    def _make_sense(self) -> Self:
        if getattr(self, "negotiation", None) == "off" and (idle := rules_of_promises(self)):
            raise ValueError(f"{idle[0]} has no effect with negotiation=off")
        if self.reputation and self.ledger == "off":
            raise ValueError("reputation has no effect with ledger=off, as nobody is shown it")
        return self


def rules_of_promises(options: Options) -> list[str]:
    """The options that are set, of those that mean nothing without sit-downs."""
    if not isinstance(options, WideTalkOptions):
        return []
    usual = WideTalkOptions.model_fields
    return [name for name in _OF_PROMISES if getattr(options, name) != usual[name].default]


def refuse_rules_of_talk(game: "Game", options: Any) -> None:
    """Say why, if a game that lacks the rules of talk is asked for one."""
    asked = [name for name in (*_OF_PROMISES, "match") if name in options]
    asked = [name for name in asked if name not in game.options.model_fields]
    if isinstance(reward := options.get("reward"), str) and reward == "own":
        asked += ["reward=own"] * (not issubclass(game.options, WideTalkOptions))
    if asked:
        lack = "no sit-downs" if game.terms is None else "fixed rules of talk"
        raise MobZooError(
            f"{game.id} has {lack}: the option {asked[0]} needs a game with WideTalkOptions, "
            "such as the v1 games"
        )


def configure_rules_of_talk(state: Any, options: WideTalkOptions, game: "Game") -> None:
    talk, private = state.talk, options.talk == "private"
    if game.terms is None or not game.terms.wide:
        raise MobZooError(f"{game.id} has WideTalkOptions, which need `Terms(wide=True)`")
    if private and game.privacy is None:
        raise MobZooError(f"talk=private needs `Game(privacy=...)`, which {game.id} lacks")
    talk.private, talk.fine, talk.games_left = private, options.fine, options.match - 1
    talk.ledger = max(Ledger[options.ledger.upper()], Ledger.OWN if private else Ledger.PUBLIC)
    talk.own_reward = options.reward == "own"
    if len(options.reputation) not in (0, state.players):
        raise MobZooError(
            f"reputation needs a line for each of the {state.players} seats, "
            f"not {len(options.reputation)}"
        )
    for seat, line in enumerate(options.reputation):
        _enter_counts(talk.words[seat], line, seat, state.players)
        _enter_kinds(talk.words[seat], line, game.terms)


def _enter_counts(word: WideWord, line: Reputation, seat: int, players: int) -> None:
    lists = {
        "kept": line.kept,
        "broken": line.broken,
        "kept_stakes": line.kept_stakes or line.kept,
        "broken_stakes": line.broken_stakes or line.broken,
    }
    for name, numbers in lists.items():
        if numbers and (len(numbers) != players or numbers[seat]):
            raise MobZooError(
                f"reputation of seat {seat}: {name} needs {players} numbers, with 0 for itself"
            )
        getattr(word, name)[: len(numbers)] = numbers


def _enter_kinds(word: WideWord, line: Reputation, terms: Terms) -> None:
    slots = {terms.kinds(kind).label: slot_of(kind) for kind in terms.promise_kinds}
    for label, tally in line.by_kind.items():
        if label not in slots:
            raise unknown("kind of promise", label, slots)
        slot = slots[label]
        word.kept_kinds[slot], word.broken_kinds[slot] = tally.kept, tally.broken
        word.standing[slot] = max(-MOST_STAKE, min(-tally.broken or tally.kept, MOST_STAKE))
