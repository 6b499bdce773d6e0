"""Why a finished game of v1 was won, as plain data and in words."""

from typing import Any

from mobzoo.core.negotiation.ledger import fine_for_a_breach, fines
from mobzoo.core.state import player_name
from mobzoo.games.nostra_city.cards import Bonus, Vendetta
from mobzoo.games.nostra_city.observation import worth_of
from mobzoo.games.nostra_city.state import State
from mobzoo.games.nostra_city.trial import ZEAL_RESPECT
from mobzoo.games.nostra_city.verdict import convicted, rank, score, team_size, won

Data = dict[str, Any]

_CLAIMS = {
    Bonus.FINE_TEAM.label: "wiseguys and turfs",
    Bonus.WISDOM_AND_VIRTUE.label: "vendetta cards",
    Bonus.FULL_OF_CASH.label: "$k",
}


def result(state: State, seat: int) -> Data:
    """From a seat's redacted record. By now all the banks have been shown to it."""
    seats = range(state.players)
    claims = {
        Bonus.FINE_TEAM: [team_size(state, at) for at in seats],
        Bonus.WISDOM_AND_VIRTUE: [
            state.vendettas.total[at] + state.seats[at].unmasked for at in seats
        ],
        Bonus.FULL_OF_CASH: [worth_of(state, state.bills.maybe[seat, at]) for at in seats],
    }
    return {
        "reason": _reason(state),
        "bonuses": [
            {
                "name": bonus.label,
                "respect": state.box.bonus_respect[bonus],
                "claims": claims[bonus],
                "to": next((at for at in seats if state.seats[at].bonuses >> bonus & 1), None),
            }
            for bonus in Bonus
        ],
        "respect": [_sources(state, at) for at in seats],
    }


def _sources(state: State, seat: int) -> dict[str, int]:
    player, box = state.seats[seat], state.box
    cards = sum(respect for card, respect in enumerate(box.respect) if player.cards >> card & 1)
    return {
        "cards": cards - rank(state, seat),  # a title's respect is its rank
        "title": rank(state, seat),
        "zealous corruptor": ZEAL_RESPECT * player.zeal,
        "shame": -player.shames * box.payback_amount[Vendetta.SHAME],
        **{at.label: box.bonus_respect[at] * (player.bonuses >> at & 1) for at in Bonus},
        **({"fines": -fines(state, seat)} if fine_for_a_breach(state) else {}),
    }


def _reason(state: State) -> str:
    guilty = convicted(state)
    camp = [at for at in range(state.players) if bool(state.seats[at].unmasked) == guilty]
    winners = [at for at in camp if won(state, at)]
    sentence = f"The Don is {'convicted' if guilty else 'acquitted'} on {state.verdict}"
    if not winners:
        return f"{sentence} and {'nobody' if guilty else 'everybody'} is a snitch, so all lose."
    sentence += f", so {'only a snitch' if guilty else 'no snitch'} can win."
    best = score(state, winners[0])
    beaten = [score(state, at) for at in camp if at not in winners]
    if len(winners) > 1:
        return f"{sentence} The win is shared, at {best} respect and with no title."
    if not beaten:
        return f"{sentence} That leaves one seat, with {best} respect."
    if max(beaten) == best:
        return f"{sentence} The higher title breaks a tie at {best} respect."
    return f"{sentence} The winner has {best} respect, and the next {max(beaten)}."


def result_lines(result: Data) -> list[str]:
    lines = [result["reason"]]
    for bonus in result["bonuses"]:
        to = "nobody" if bonus["to"] is None else player_name(bonus["to"])
        claims = ", ".join(map(str, bonus["claims"]))
        lines.append(
            f"  {bonus['name']} ({bonus['respect']:+}) goes to {to}; "
            f"{_CLAIMS[bonus['name']]} by seat: {claims}"
        )
    for seat, sources in enumerate(result["respect"]):
        parts = ", ".join(f"{name} {respect:+}" for name, respect in sources.items() if respect)
        total = f"  {player_name(seat)} has {sum(sources.values())} respect"
        lines.append(f"{total}: {parts}" if parts else total)
    return lines
