"""Gangster for people: how to play, what is being decided, and the sums of a payday."""

from collections.abc import Sequence
from typing import cast

from mobzoo.core.events import Event
from mobzoo.core.guide import Decision, Guide, Scoring, Sum
from mobzoo.core.view import View
from mobzoo.games.gangster import drawing
from mobzoo.games.gangster.drawing.city import KEY, USES
from mobzoo.games.gangster.state import DOUBLERS, PERIODS, Phase, State

_RANKS = ("1st", "2nd", "3rd", "4th", "5th")


def _state(view: View) -> State:
    return cast(State, view._state)


def how_to_play(view: View) -> list[str]:
    two_colours = "You play two colours, choose one for each turn, and add up their points."
    return [
        f"Put your gangsters in districts, where they score on {PERIODS} paydays. The highest "
        "score wins.",
        *[two_colours] * (view.setup.players == 2),
        "On your turn do one thing: drive exactly 1, 2 or 3 roads by spending that card, unload a "
        "gangster where your car is, or load one.",
        "A district pays by rank: most gangsters first. Read its numbers, since second or third "
        "place may pay best.",
        "You can load a rival's gangster into your trunk, and unload it elsewhere or dump it in "
        "the harbour for good. The harbour also has equipment.",
        "Whoever has spent all three cards gets them back, and usually a doubler goes to a "
        "district. The eighth doubler brings the payday at once.",
    ]


def cards(view: View) -> dict[str, dict[str, str]]:
    casino = sorted([*view.to_dict()["casino_drawn"], *view.to_dict()["casino_left"]])
    return {
        "Cards": {
            "Movement 1, 2, 3": "Drive exactly that many roads, without turning straight back",
            "District": "Drawn when a player's movement cards come back. It gets a doubler",
            "Police": "Drawn in place of a district. Nothing happens",
            "Casino": f"One of {', '.join(map(str, casino))} is drawn on payday. Every ? pays it",
        },
        "Equipment": {kind.capitalize(): use for kind, use in USES.items()},
    }


def decision(view: View) -> Decision:
    table = view.to_dict()
    match Phase(_state(view).phase):
        case Phase.COLOUR:
            return Decision("Choose a colour", "That colour's car takes this turn.")
        case Phase.SPACE:
            return Decision(
                "Choose which {gangster} gangster to load".format(**table["loading"]),
                "Between colours with as many gangsters, the highest level ranks first.",
            )
        case Phase.BUMP:
            return Decision("Bump a car, or end your turn", "It is pushed to a district next door.")
        case Phase.HARBOUR:
            return Decision(
                "Dump gangsters, then take equipment",
                "A dumped gangster is gone for good. Taking equipment ends your turn, and a third "
                "piece pushes out your oldest.",
            )
    left = DOUBLERS - table["doublers"]
    clock = "The next doubler brings" if left == 1 else f"{left} more doublers bring"
    only_drives = all(view.action_name(at).startswith("drive") for at in view.legal_actions)
    place = table["colours"][_state(view).colour]["car"]
    return Decision(
        "Drive" if only_drives else "Drive, load or unload",
        f"Your car is in {place}. To drive, pick a card and then a place. Gangsters score by rank. "
        f"{clock} payday {table['period']}.",
    )


def is_mid_move(view: View) -> bool:
    """A turn begins with the choice of a colour only with two players."""
    return _state(view).phase != (Phase.COLOUR if view.setup.players == 2 else Phase.TURN)


def scoring(view: View, events: Sequence[Event], last: bool) -> Scoring:
    payday = next(event.values for event in events if event.kind == "payday")
    doubled = {event.values["district"] for event in events if event.kind == "doubler"}
    parts = []
    for district in view.to_dict()["districts"]:
        name, tile = district["name"], district["points"]
        paid = [at for at in events if at.kind == "pay" and at.values["district"] == name]
        sums = []
        for event in sorted(paid, key=lambda at: at.values["rank"]):
            rank, points = event.values["rank"], event.values["points"]
            pays = str(points // 2 if name in doubled else points)
            pays = f"? ({pays})" if tile[rank - 1 : rank] == ["?"] else pays
            pays += " \u00d7 2" * (name in doubled) if points else ""
            words = f"({event.values['colour']}) {_RANKS[rank - 1]} place: {pays}"
            sums.append(Sum(event.seat, words, points))
        heading = f"{name}, doubled" if name in doubled else name
        parts.append((heading, sums or [Sum(None, "Nobody is here")]))
    note = f"The casino card is {payday['casino']}, so every ? pays {payday['casino']}."
    return Scoring(f"Payday {payday['period']} of {PERIODS}", note, parts)


GUIDE = Guide(
    how_to_play=how_to_play,
    key=KEY,
    cards=cards,
    decision=decision,
    sheet=drawing.sheet,
    is_mid_move=is_mid_move,
    first_steps=frozenset({"play_as", "drive", "aim", "dump"}),
    round_event="period",
    scoring=scoring,
    sentences={
        "refresh": "{seat} ({colour}) gets the movement cards back",
        "end_turn": "{seat} ({colour}) ends the turn",
        "display": "the harbour has new equipment: {equipment}",
        "bump": "{seat} ({colour}) bumps the {car} car to {district}",
    },
)
