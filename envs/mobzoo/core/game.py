"""What a game supplies to the core."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mobzoo.core.components import Components
from mobzoo.core.counts import Scales, has_small_counts, scales_for
from mobzoo.core.errors import MobZooError
from mobzoo.core.events import EventKind, Reading
from mobzoo.core.guide import Guide
from mobzoo.core.kernels import Kernels
from mobzoo.core.layout import FLOAT_BYTES, Actions, Block, blocks_of
from mobzoo.core.negotiation.house_rules import Rules, rules_of
from mobzoo.core.options import Options
from mobzoo.core.prompting import Prompting
from mobzoo.core.records import Array, Record
from mobzoo.core.state import MOST_PLAYERS, GameState

if TYPE_CHECKING:
    from mobzoo.core.negotiation.conduct import Conduct
    from mobzoo.core.negotiation.privacy import Privacy
    from mobzoo.core.negotiation.terms import Terms
    from mobzoo.core.view import View

MOST_ACTIONS = 2**16 - 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """A game's records and rules. `Any` below is its own state, options or components."""

    name: str
    version: int
    summary: str
    players: range

    state: type[GameState]
    observation: type[Record]
    secrets: type[Record]
    """What no seat observes, such as deck orders. `env.state()` ends with it."""
    actions: Actions
    events: Mapping[Any, EventKind]
    options: type[Options]
    components: type[Components]
    default_components: Path
    score_scale: float
    """The lead that `reward="score"` values at 1, and the gain that `reward="own"` does."""

    # Plain Python. The last three get a redacted record.
    configure: Callable[[Any, Any, Any], None]
    """(state, options, components): fill the record that every deal starts from."""
    to_dict: Callable[[Any, int, Any], dict[str, Any]]
    """(state, seat, components)"""
    text: Callable[[Any, int, Any], str]
    """(state, seat, components)"""
    action_name: Callable[[Any, int, Any], str]
    """(state, action, components), for the seat to act. Any action has a name."""

    # Rules. Masks and observations arrive zeroed.
    reset: Callable[[Any], None]
    legal: Callable[[Any, Array], None]
    apply: Callable[[Any, int], None]
    mask_is_open: Callable[[Any], bool]
    """Whether all can see how many moves the seat to act has. Only then is a sole move forced."""
    observe: Callable[[Any, int, Any], None]
    reveal: Callable[[Any, Any], None]
    """(state, secrets)"""
    redact: Callable[[Any, int], None]
    """(state, seat): blank, in place, all that the seat can't know. The core blanks the seed."""
    resample: Callable[[Any, int, int], None]
    """(state, seat, key): fill a redacted record with secrets. The core gives it a new seed."""
    score: Callable[[Any, int], int]
    """(state, seat). Open to all until the game is over."""
    won: Callable[[Any, int], bool]
    """(state, seat), once the game is over."""
    check: Callable[[Any], None]
    """Assert the invariants of a true or resampled record. Only tests run it."""

    svg: "Callable[[View, Sequence[str]], str] | None" = None
    """(view, the seats' names): the table as SVG. Without it, the text is shown in a frame."""
    guide: Guide = field(default_factory=Guide)
    """Help for people at the browser table."""
    briefing: Path | None = None
    """The rules in short, for `mobzoo.text`: a Jinja template of players, options, components."""
    prompting: Prompting = field(default_factory=Prompting)
    """What makes the game cheap for a language model to play."""
    terms: "Terms | None" = None
    """What an offer can hold, in a game with sit-downs."""
    term_details: Mapping[Any, Reading] = field(default_factory=dict)
    """How an offer as data spells the detail of a kind of term, if not as a number from 1."""
    conduct: "Conduct | None" = None
    """What the measures of deals need to know: the worth of goods, attacks, habits and roles."""
    privacy: "Privacy | None" = None
    """What `talk="private"` needs of a game with a wide record. Without it, that is refused."""
    unobserved: Mapping[str, Sequence[str]] | None = None
    """Reasons, each with the public fields of `state` that observations may miss for that reason.
    With it, even empty, `check_game` requires that they miss no other."""

    def __post_init__(self) -> None:
        # The kernels divide by the number of rivals, and keep a number a seat on the stack.
        counts = self.players
        if not (counts and counts.step == 1 and 2 <= counts[0] <= counts[-1] <= MOST_PLAYERS):
            raise MobZooError(f"players must be a range within 2 to {MOST_PLAYERS}: {self.players}")
        if not 0 < self.actions.size <= MOST_ACTIONS:
            raise MobZooError(f"a game has 1 to {MOST_ACTIONS} actions, not {self.actions.size}")
        if not issubclass(self.state, GameState):
            raise MobZooError(f"{self.state.__name__} must derive from GameState")
        if self.terms and self.terms.wide != getattr(self.state, "wide_talk", False):
            raise MobZooError("`Terms(wide=True)` and a `WideTalkState` record go together")
        if not self.score_scale > 0:
            raise MobZooError(f"score_scale must be positive, not {self.score_scale}")

    @property
    def id(self) -> str:
        return f"{self.name}-v{self.version}"

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return blocks_of(self.observation)

    @cached_property
    def observation_size(self) -> int:
        return self.observation.dtype.itemsize // FLOAT_BYTES

    @cached_property
    def small_counts(self) -> bool:
        """Whether a `compact` batch observes in int16, and not in floats."""
        return has_small_counts(self)

    @cached_property
    def scales(self) -> Scales:
        """What the numbers of a compact observation stand for."""
        return scales_for(self)

    @cached_property
    def state_size(self) -> int:
        """The length of `env.state()`: every seat's observation, then the secrets."""
        return self.players[-1] * self.observation_size + self.secrets.dtype.itemsize // FLOAT_BYTES

    @cached_property
    def rules(self) -> Rules:
        """Some of the rules above as they are played, which is under the rules of talk."""
        return rules_of(self)

    @cached_property
    def kernels(self) -> Kernels:
        return Kernels(self)

    def __repr__(self) -> str:
        return f"<Game {self.id}>"
