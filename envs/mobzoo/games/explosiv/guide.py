"""Explosiv for people: how to play, what is being decided, and the sums of a round."""

from collections.abc import Sequence

from mobzoo.core.events import Event
from mobzoo.core.guide import Decision, Guide, Scoring, Sum
from mobzoo.core.view import View
from mobzoo.games.explosiv import drawing
from mobzoo.games.explosiv.layout import DISCARD
from mobzoo.games.explosiv.state import BOTH_SIDES, CARDS, LAST_CARD_BONUS


def _bombs(view: View) -> str:
    if view.to_dict()["explode"] == "longest":
        return "When the round ends, the longest rows turn into bombs."
    return "A row's eighth card turns it into a bomb."


def how_to_play(view: View) -> list[str]:
    return [
        "Win suitcases and leave the bombs to your rivals. The highest score after "
        f"{view.to_dict()['rounds']} rounds wins.",
        f"Each round you have the cards 1 to {CARDS}. On your turn, pick a card and then a row.",
        "You can't play right after your own card in a row, nor a number that is already there, "
        f"unless it is an {CARDS}.",
        "When all cards are played, each row goes to the player whose cards in it add up highest. "
        f"The row's last card counts {LAST_CARD_BONUS} more.",
        f"{_bombs(view)} A bomb costs points, so it can hurt to lead a crowded row.",
    ]


def cards(view: View) -> dict[str, dict[str, str]]:
    return {
        "Your cards": {
            f"1 to {CARDS - 1}": "Adds its number to your points in a row that lacks that number",
            str(CARDS): f"Adds {CARDS}, and may join another {CARDS}",
        },
        "Suitcases": {
            f"+{value}": f"As a bomb, \u2212{BOTH_SIDES - value}" for value in range(1, CARDS + 1)
        },
    }


def decision(view: View) -> Decision:
    if view.legal_actions[0] >= DISCARD:
        return Decision("Discard a card", "No row can take any of yours. It scores nothing.")
    return Decision(
        "Play a card on a row",
        f"The highest total in a row takes its suitcase when the round ends. {_bombs(view)}",
    )


def scoring(view: View, events: Sequence[Event], last: bool) -> Scoring:
    parts = []
    for laid in (event for event in events if event.kind == "suitcase"):
        row, value = laid.values["row"], laid.values["value"]
        here = [event for event in events if event.values.get("row") == row]
        is_bomb = any(event.kind == "explode" for event in here)
        prize = f"+{value} became a bomb, \u2212{BOTH_SIDES - value}" if is_bomb else f"+{value}"
        parts.append((f"Row {row}: {prize}", _claims(here)))
    return Scoring(
        f"End of round {events[0].values['round']}",
        "The highest total takes a row. Of equal totals, the higher cards do.",
        parts,
    )


def _claims(events: Sequence[Event]) -> list[Sum]:
    plays = [event for event in events if event.kind == "play"]
    taken = {event.seat: event.values["value"] for event in events if event.kind == "take"}
    claims = []
    for seat in dict.fromkeys(play.seat for play in plays):
        played = [play.values["card"] for play in plays if play.seat == seat]
        bonus = LAST_CARD_BONUS * (plays[-1].seat == seat)
        parts = [*map(str, played), *[f"{bonus} for the last card"] * bool(bonus)]
        total = sum(played) + bonus
        words = " + ".join(parts) + f" = {total}" * (len(parts) > 1)
        claims.append((total, Sum(seat, words, taken.get(seat))))
    ranked = [claim for _, claim in sorted(claims, key=lambda at: -at[0])]
    return ranked if taken else [*ranked, Sum(None, "Nobody takes it")]


GUIDE = Guide(
    how_to_play=how_to_play,
    key=drawing.KEY,
    cards=cards,
    decision=decision,
    sheet=drawing.sheet,
    round_event="round",
    scoring=scoring,
)
