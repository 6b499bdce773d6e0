"""Bootleggers for a language model: what its news leaves out, and what its orders may cover."""

import re

from mobzoo.core.events import Event
from mobzoo.core.prompting import Prompting
from mobzoo.core.state import player_name
from mobzoo.games.bootleggers import events
from mobzoo.games.bootleggers.data import to_dict
from mobzoo.games.bootleggers.options import BootleggersComponents
from mobzoo.games.bootleggers.state import Ask, Phase, State
from mobzoo.games.bootleggers.text import table_lines, turn_lines

_Kind = events.Event
_EVIDENT = (
    *(_Kind.DEALT, _Kind.OFFERED, _Kind.TRUCK_OFFERED, _Kind.SEAL, _Kind.OWN_BID, _Kind.PAYROLL),
    *(_Kind.MARKERS, _Kind.DICE, _Kind.NEW_STILL, _Kind.FIT_DIE, _Kind.COPPER, _Kind.LOAD),
    *(_Kind.OPENS, _Kind.CLOSES, _Kind.BOSS, _Kind.NO_BOSS),
)
_AIMED = {kind.label for kind in (_Kind.AT_SEAT, _Kind.AT_MARKER, _Kind.AT_STILL, _Kind.AT_TRUCK)}
_SIT_DOWNS = (Phase.TALK_BEFORE_INFLUENCE, Phase.TALK_AFTER_PRODUCTION, Phase.TALK_AFTER_DISPATCH)
_SKIPPED = {Ask.WINDOW: "cards", Ask.INVESTIGATE: "cards", Ask.PLACE: "influence"}


def _table(state: State, seat: int, parts: BootleggersComponents) -> list[str]:
    table = to_dict(state, seat, parts)
    if state.phase != Phase.BIDS:
        table["muscle_shown"] = []  # the longest line, and it bears only on a bid
    lines = [*table_lines(table, seat), *turn_lines(state, table)]
    return [re.sub(r"(\$\d+)G", r"\1", line) for line in lines]


def _occasions(state: State) -> list[str]:
    if state.ask == Ask.TALK:
        return [Phase(state.phase).label]
    return [_SKIPPED[Ask(state.ask)]] if state.ask in _SKIPPED else []


def _concerns(event: Event, seat: int) -> bool:
    """A rival's card that names the seat, anything of its own or any speakeasy; a round."""
    if event.kind == _Kind.ROUND.label:
        return True
    aimed = event.kind in _AIMED and player_name(seat) in event.values.values()
    return event.seat != seat and (aimed or event.kind == _Kind.AT_SPEAKEASY.label)


PROMPTING = Prompting(
    table=_table,
    evident={kind.label for kind in _EVIDENT},
    later_moves=(
        "take two dice; add a die to the family still; improve X; place influence at X; "
        "load N (largest truck first); send the truck to X (fullest first); play CARD; "
        "choose p1, X or truck N"
    ),
    skips={
        **{phase.label: "" for phase in _SIT_DOWNS},
        "cards": "windows",
        "influence": "",
    },
    occasions=_occasions,
    concerns=_concerns,
)
