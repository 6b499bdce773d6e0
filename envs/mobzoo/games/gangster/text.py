"""Gangster in words and as plain data."""

from typing import Any

from mobzoo.core.prompting import Prompting
from mobzoo.core.state import player_name
from mobzoo.core.text_board import aligned, board
from mobzoo.games.gangster import layout
from mobzoo.games.gangster.districts import highest_level, next_space
from mobzoo.games.gangster.observation import police_left
from mobzoo.games.gangster.options import GangsterComponents
from mobzoo.games.gangster.state import (
    CARDS,
    COLOUR_NAMES,
    DOUBLERS,
    HARBOUR,
    NOTHING,
    PERIODS,
    UNRANKED,
    Equipment,
    Phase,
    State,
    colour_after,
    seat_of,
)

_TASKS = {
    Phase.COLOUR: "choose a colour",
    Phase.TURN: "drive, load or unload",
    Phase.SPACE: "choose which {gangster} gangster in {district} to load",
    Phase.BUMP: "bump a car, or end the turn",
    Phase.HARBOUR: "dump gangsters and take equipment",
}


def action_name(state: State, action: int, components: GangsterComponents) -> str:
    """A typed name always comes last, so no two actions can be spelt alike."""
    kind, thing, index = layout.ACTIONS.split(action)

    def colour(steps: int) -> str:
        in_play = steps < state.colours
        return COLOUR_NAMES[colour_after(state, state.colour, steps) if in_play else steps]

    match kind:
        case layout.DRIVE:
            return f"drive {index + 1} to {components.board[thing].name}"
        case layout.DRIVE_TO_HARBOUR:
            return f"drive {index + 1} to {components.harbour}"
        case layout.UNLOAD:
            return f"unload {colour(index)} in {components.board[thing].name}"
        case layout.UNLOAD_TWO:
            return f"unload two in {components.board[thing].name}"
        case layout.LOAD:
            return f"load {colour(index)} in {components.board[thing].name}"
        case layout.SPACE:
            return f"load from level {thing + 1}"
        case layout.BUMP:
            return f"bump {colour(index + 1)} to {components.board[thing].name}"
        case layout.DUMP:
            return f"dump {colour(thing)}"
        case layout.TAKE:
            return f"take {Equipment(index).label}"
        case layout.PLAY_AS:
            return f"play as {colour(thing)}"
    return "end turn"


def to_dict(state: State, seat: int, components: GangsterComponents) -> dict[str, Any]:
    names = [place.name for place in components.board]
    aim = {"district": names[state.aim_district], "gangster": COLOUR_NAMES[state.aim_colour]}
    undecided = state.over or state.phase == Phase.COLOUR
    return {
        "period": state.period + 1,
        "phase": None if state.over else Phase(state.phase).label,
        "colour": None if undecided else COLOUR_NAMES[state.colour],
        "loading": aim if state.phase == Phase.SPACE else None,
        "scores": [state.scores[other] for other in range(state.players)],
        "turns_without_driving": [state.stalls[other] for other in range(state.players)],
        "stall_limit": state.stall_limit,
        "doublers": state.doublers,
        "police_left": police_left(state),
        "casino_drawn": list(state.casino[: state.paydays]),
        "casino_left": sorted(state.casino[state.paydays :]),
        "colours": [_colour(state, colour, names) for colour in range(state.colours)],
        "districts": [
            _district(state, place, components) for place in range(HARBOUR) if place != state.closed
        ],
        "harbour": {
            **_place(state, HARBOUR, components),
            "display": [kind.label for kind in Equipment for _ in range(state.display[kind])],
            "stock": {kind.label: state.in_stock[kind] for kind in Equipment},
        },
    }


def _colour(state: State, colour: int, names: list[str]) -> dict[str, Any]:
    car = state.cars[colour]
    return {
        "colour": COLOUR_NAMES[colour],
        "seat": seat_of(state, colour),
        "car": names[car.place],
        "cards": [card + 1 for card in range(CARDS) if car.cards >> card & 1],
        "aboard": car.aboard,
        "trunk": [name for owner, name in enumerate(COLOUR_NAMES) for _ in range(car.trunk[owner])],
        "equipment": [Equipment(kind).label for kind in (car.newer, car.older) if kind != NOTHING],
        "dumped": car.dumped,
    }


def _place(state: State, place: int, components: GangsterComponents) -> dict[str, Any]:
    places = components.board
    return {
        "name": places[place].name,
        "x": places[place].x,
        "y": places[place].y,
        "roads": [end.name for at, end in enumerate(places) if state.roads[place] >> at & 1],
    }


def _district(state: State, place: int, components: GangsterComponents) -> dict[str, Any]:
    district = state.districts[place]
    gangs = dict(zip(COLOUR_NAMES, district.gangs, strict=True))
    ranks = sorted(zip(district.standings.rank, COLOUR_NAMES, strict=True))
    return {
        **_place(state, place, components),
        "points": list(components.tiles[district.tile_number].points),
        "doubled": bool(district.doubled),
        "spaces": [
            next((name for name, gang in gangs.items() if gang >> space & 1), None)
            for space in range(district.tile.spaces)
        ],
        "next_level": highest_level(next_space(district, district.taken)) or None,
        "ranking": [name for rank, name in ranks if rank != UNRANKED],
    }


def text(state: State, seat: int, components: GangsterComponents) -> str:
    return board(_lines(state, seat, components, with_roads=True))


def _roads(state: State, components: GangsterComponents) -> list[str]:
    names = [place.name for place in components.board]
    rows = [
        (name, "roads to " + _listed([end for to, end in enumerate(names) if ends >> to & 1]))
        for name, ends in zip(names, state.roads, strict=False)
        if ends
    ]
    return aligned(rows)


def _lines(
    state: State, seat: int, components: GangsterComponents, with_roads: bool = False
) -> list[str]:
    table = to_dict(state, seat, components)
    harbour = table["harbour"]
    stock = [f"{count} {kind}" for kind, count in harbour["stock"].items() if count]
    lines = [
        f"Gangster, period {table['period']} of {PERIODS}, doublers {table['doublers']} of "
        f"{DOUBLERS}: {_turn(state, table)}",
        *aligned([_district_cells(district) for district in table["districts"]]),
        f"  {harbour['name']} (harbour) shows {_listed(harbour['display'])}",
        "",
        *(_roads(state, components) if with_roads else ()),
        "",
    ]
    for other, score in enumerate(table["scores"]):
        name = player_name(other) + (" (you)" if other == seat else "")
        stalls = f"{table['turns_without_driving'][other]} of {table['stall_limit']}"
        lines.append(f"  {name}: score {score}, {stalls} turns without driving")
        lines += [_colour_line(colour) for colour in table["colours"] if colour["seat"] == other]
    lines.append(
        f"  face down: {table['police_left']} police; casino {_listed(table['casino_left'])}; "
        f"equipment {_listed(stock)}"
    )
    return lines


PROMPTING = Prompting(table=_lines, fixtures=_roads)


def _turn(state: State, table: dict[str, Any]) -> str:
    if state.over:
        return "the game is over"
    colour = f" ({table['colour']})" if table["colour"] else ""
    return f"{player_name(state.seat)}{colour} to {task(state, table)}"


def task(state: State, table: dict[str, Any]) -> str:
    return _TASKS[Phase(state.phase)].format(**table["loading"] or {})


def _district_cells(district: dict[str, Any]) -> list[str]:
    points = " ".join(map(str, district["points"])) + (" x2" if district["doubled"] else "")
    spaces = list(enumerate(district["spaces"], 1))
    gangs = [
        f"{colour} on " + " ".join(str(level) for level, owner in spaces if owner == colour)
        for colour in district["ranking"]
    ]
    level = district["next_level"]
    free = f"next level {level} of {len(spaces)}" if level else "full"
    return [district["name"], f"[{points}]", free, _listed(gangs, "empty")]


def _colour_line(colour: dict[str, Any]) -> str:
    return (
        f"    {colour['colour']} car in {colour['car']}: "
        f"cards {_listed(colour['cards'], 'spent')}; "
        f"{colour['aboard']} aboard; trunk {_listed(colour['trunk'], 'empty')}; "
        f"has {' and the older '.join(colour['equipment'])}; {colour['dumped']} dumped"
    )


def _listed(things: list[Any], otherwise: str = "nothing") -> str:
    return ", ".join(map(str, things)) or otherwise
