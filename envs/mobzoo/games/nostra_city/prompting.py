"""Nostra City for a language model: a short table, and what its standing orders may cover."""

from mobzoo.core.events import Event
from mobzoo.core.prompting import Prompting
from mobzoo.core.state import player_name
from mobzoo.games.nostra_city.components import NostraCityComponents
from mobzoo.games.nostra_city.state import Phase, State, Step
from mobzoo.games.nostra_city.text import table_lines, to_dict

_SKIPPED = {
    Step.PAYBACK: "paybacks",
    Step.COLLECT: "business",
    Step.BID: "meeting",
    Step.CORRUPT: "trial",
}


def _table(state: State, seat: int, components: NostraCityComponents) -> list[str]:
    table = to_dict(state, seat, components)
    turfs = [turf for player in table["seats"] for turf in player["turfs"]]
    for card in filter(None, (*turfs, *table["street"])):
        if card["text"].replace(",", "") == card["name"].lower():  # Queens vice (queens, vice)
            card["text"] = ""
    return table_lines(state, table, seat)


def _occasions(state: State) -> list[str]:
    if state.step == Step.TALK:
        return [Phase(state.phase).label]
    return [_SKIPPED[Step(state.step)]] if state.step in _SKIPPED else []


def _concerns(event: Event, seat: int) -> bool:
    """A wrong, a vendetta card, which may make the seat a snitch, or a new month."""
    if event.kind in ("payback", "withhold"):
        return player_name(seat) in event.values.values()
    return event.kind == "month" or (event.kind == "vendetta" and event.seat == seat)


PROMPTING = Prompting(
    table=_table,
    evident={"phase", "pass", "street", "commit", "draw", "bid", "stake", "add bill"},
    later_moves=(
        "collect on the Queens racket, or on vice; commit WISEGUY, then TURF; give BILL to p1 "
        "(clockwise); bid on space N, commit WISEGUY, add BILL to the bid, seal the bid; "
        "take back BILL; commit WISEGUY, bribe with BILL; aim at CARD; discard BILL"
    ),
    skips=dict.fromkeys(["talk before business", "talk before meeting", *_SKIPPED.values()], ""),
    occasions=_occasions,
    concerns=_concerns,
)
