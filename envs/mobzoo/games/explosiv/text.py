"""Explosiv in words and as plain data."""

from typing import Any

from mobzoo.core.state import NOBODY, player_name
from mobzoo.games.explosiv.layout import ACTIONS, PLAY
from mobzoo.games.explosiv.options import ExplosivComponents
from mobzoo.games.explosiv.rules import bomb_length, card_bit, row_count, worth
from mobzoo.games.explosiv.state import CARDS, Row, State


def action_name(state: State, action: int, components: ExplosivComponents) -> str:
    kind, row, index = ACTIONS.split(action)
    return f"play {index + 1} on row {row + 1}" if kind == PLAY else f"discard {index + 1}"


def to_dict(state: State, seat: int, components: ExplosivComponents) -> dict[str, Any]:
    seats = range(state.players)
    return {
        "round": state.round + 1,
        "rounds": state.rounds,
        "starter": state.starter,
        "explode": "longest" if state.longest_explodes else "eighth",
        "scores": [state.scores[other] for other in seats],
        "hands": [
            [card for card in range(1, CARDS + 1) if state.hands[other] & card_bit(card)]
            for other in seats
        ],
        "rows": [_row(state, state.rows[index]) for index in range(row_count(state))],
        "deck": sorted(state.deck[state.drawn :]),
    }


def _row(state: State, row: Row) -> dict[str, Any]:
    return {
        "suitcase": row.suitcase,
        "worth": worth(row, bomb_length(state)),
        "cards": [{"seat": row.owners[at], "card": row.cards[at]} for at in range(row.length)],
        "points": [row.points[seat] for seat in range(state.players)],
        "taker": None if row.taker == NOBODY else row.taker,
    }


def text(state: State, seat: int, components: ExplosivComponents) -> str:
    table = to_dict(state, seat, components)
    turn = "the game is over" if state.over else f"{player_name(state.seat)} to play"
    bombs = "the longest rows explode" if state.longest_explodes else "an eighth card explodes"
    lines = [f"Explosiv, round {table['round']} of {table['rounds']}: {turn} ({bombs})"]
    for number, row in enumerate(table["rows"], 1):
        cards = " ".join(f"{card['card']}(p{card['seat']})" for card in row["cards"]) or "empty"
        leader = "" if row["taker"] is None else f"  -> {player_name(row['taker'])}"
        lines.append(f"  row {number} [{row['worth']:+}] {cards}{leader}")
    for other, hand in enumerate(table["hands"]):
        name = player_name(other) + (" (you)" if other == seat else "")
        lines.append(f"  {name}: score {table['scores'][other]}, holds {_listed(hand)}")
    lines.append(f"  face down, in some order: {_listed(table['deck'])}")
    return "\n".join(lines)


def _listed(cards: list[int]) -> str:
    return " ".join(map(str, cards)) or "nothing"
