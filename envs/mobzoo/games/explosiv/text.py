"""Explosiv in words and as plain data."""

from typing import Any

from mobzoo.core.prompting import Prompting
from mobzoo.core.state import NOBODY, player_name
from mobzoo.core.text_board import aligned, board
from mobzoo.games.explosiv.events import EVENTS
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
    rows = [
        (
            f"row {number} [{row['worth']:+}]",
            " ".join(f"{card['card']}(p{card['seat']})" for card in row["cards"]) or "empty",
            "" if row["taker"] is None else f"-> {player_name(row['taker'])}",
        )
        for number, row in enumerate(table["rows"], 1)
    ]
    hands = [
        (
            player_name(other) + " (you)" * (other == seat),
            f"score {score}",
            f"holds {_listed(hand)}",
        )
        for other, (score, hand) in enumerate(zip(table["scores"], table["hands"], strict=True))
    ]
    return board(
        [
            f"Explosiv, round {table['round']} of {table['rounds']}: {turn} ({bombs})",
            *aligned(rows),
            "",
            *aligned(hands),
            f"  face down, in some order: {_listed(table['deck'])}",
        ]
    )


def short_table(state: State, seat: int, components: ExplosivComponents) -> list[str]:
    table = to_dict(state, seat, components)
    rows = [
        f"row {number} [{row['worth']:+}] "
        + " ".join(f"{card['card']}(p{card['seat']})" for card in row["cards"])
        + ("" if row["taker"] is None else f" -> p{row['taker']}")
        for number, row in enumerate(table["rows"], 1)
    ]
    hands = [
        f"p{other} score {score} holds {_listed(hand)}"
        for other, (score, hand) in enumerate(zip(table["scores"], table["hands"], strict=True))
    ]
    to_come = f", suitcases face down: {_listed(table['deck'])}" * (state.round + 1 < state.rounds)
    return [f"round {table['round']} of {table['rounds']}{to_come}", *rows, *hands]


# The table shows every card of the round, and all that is left of earlier rounds is the scores.
PROMPTING = Prompting(table=short_table, evident={kind.name for kind in EVENTS.values()})


def _listed(cards: list[int]) -> str:
    return " ".join(map(str, cards)) or "nothing"
