"""Gangster's options and component file."""

from collections.abc import Mapping, Set
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    StrictInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from mobzoo.core.components import Components, Name, Names, exactly
from mobzoo.core.errors import shown
from mobzoo.core.options import Options
from mobzoo.games.gangster.roads import cut_off, destinations, without
from mobzoo.games.gangster.state import (
    CARDS,
    CASINO_CARDS,
    COLOURS,
    EQUIPMENT_TILES,
    MOST_POINTS,
    NOTHING,
    PLACES,
    QUESTION_MARK,
    SPACES,
    TILES,
    Equipment,
    State,
    drive_bit,
)

# However a file spells one of these, it is shown like this.
_KNOWN_PLACES = Names(
    "place",
    ("Cicero", "Gold Coast", "Greek Town", "Little Africa", "Little Italy", "North Side",
     "South Side", "Stickney", "Stockyards", "The Loop", "West Side"),
)  # fmt: skip


class GangsterOptions(Options):
    stall_limit: int = Field(
        12, ge=1, le=1000, description="Turns in a row without driving, after which a seat must"
    )


def _points_or_question_mark(value: Any) -> Any:
    if isinstance(value, str) and value.strip() == "?":
        return "?"
    if type(value) is not int or not 0 <= value <= MOST_POINTS:
        raise ValueError(
            f'must be a whole number from 0 to {MOST_POINTS} or "?", not {shown(value)}'
        )
    return value


Points = Annotated[int | Literal["?"], BeforeValidator(_points_or_question_mark)]
Coordinate = Annotated[float, Field(strict=True, ge=-10_000, le=10_000, allow_inf_nan=False)]
Copies = Annotated[StrictInt, Field(ge=0, le=EQUIPMENT_TILES)]


class Place(Components):
    name: Name
    x: Coordinate
    y: Coordinate
    roads: Annotated[tuple[Name, ...], Field(fail_fast=True)] = ()

    @field_validator("name")
    @classmethod
    def _usual_spelling(cls, name: str) -> str:
        return _KNOWN_PLACES.find(name) if name in _KNOWN_PLACES else name


class ScoringTile(Components):
    points: Annotated[tuple[Points, ...], Field(fail_fast=True)]
    spaces: Annotated[StrictInt, Field(ge=1, le=SPACES)]

    @field_validator("points")
    @classmethod
    def _one_for_each_paid_rank(cls, points: tuple[Points, ...]) -> tuple[Points, ...]:
        if not 1 <= len(points) <= COLOURS:
            raise ValueError(f"a tile pays 1 to {COLOURS} ranks, not {len(points)}")
        return points

    @property
    def codes(self) -> list[int]:
        return [QUESTION_MARK if points == "?" else points for points in self.points]

    def __str__(self) -> str:
        return f"{' '.join(map(str, self.points))} ({self.spaces} spaces)"


class Stock(Components):
    bodyguard: Copies
    engine: Copies
    tommy_gun: Copies
    trunk: Copies
    bumper: Copies
    door: Copies

    @property
    def copies(self) -> list[int]:
        return [getattr(self, kind.name.lower()) for kind in Equipment]

    @model_validator(mode="after")
    def _a_whole_stock(self) -> Self:
        if sum(self.copies) != EQUIPMENT_TILES:
            raise ValueError(f"there must be {EQUIPMENT_TILES} tiles, not {sum(self.copies)}")
        return self


class GangsterComponents(Components):
    places: Annotated[tuple[Place, ...], exactly(PLACES, "places, counting the harbour")]
    harbour: Name
    closed_with_three: Name
    tiles: Annotated[tuple[ScoringTile, ...], exactly(TILES, "tiles")]
    casino: Annotated[
        tuple[Annotated[StrictInt, Field(ge=0, le=MOST_POINTS)], ...],
        exactly(CASINO_CARDS, "cards"),
    ]
    equipment: Stock

    @field_validator("places")
    @classmethod
    def _join_roads(cls, places: tuple[Place, ...]) -> tuple[Place, ...]:
        """List each road from both ends, in the places' own spelling and order."""
        names = Names("place", (place.name for place in places))
        roads: dict[str, set[str]] = {name: set() for name in names}
        for place in places:
            for typed in place.roads:
                end = names.find(typed, f"in the roads of {place.name!r}")
                if end == place.name:
                    raise ValueError(f"{end!r} has a road to itself")
                roads[place.name].add(end)
                roads[end].add(place.name)
        _refuse_unless_drivable(roads)
        return tuple(
            place.model_copy(update={"roads": tuple(n for n in names if n in roads[place.name])})
            for place in places
        )

    @field_validator("harbour", "closed_with_three")
    @classmethod
    def _a_place(cls, typed: str, info: ValidationInfo) -> str:
        if "places" not in info.data:  # their own fault is the one to report
            return typed
        roads = _roads(info.data["places"])
        name = Names("place", roads).find(typed)
        if info.field_name == "closed_with_three":
            if name == info.data.get("harbour"):
                raise ValueError(f"must be a district, and {name!r} is the harbour")
            _refuse_unless_drivable(without(roads, name), f"without {name!r}, ")
        return name

    @field_validator("tiles")
    @classmethod
    def _tiles_in_one_order(cls, tiles: tuple[ScoringTile, ...]) -> tuple[ScoringTile, ...]:
        return tuple(sorted(tiles, key=lambda tile: (tile.codes, tile.spaces)))

    @field_validator("casino")
    @classmethod
    def _cards_in_one_order(cls, cards: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(cards))

    @property
    def board(self) -> list[Place]:
        """The places by their numbers in the record: the districts, then the harbour."""
        return sorted(self.places, key=lambda place: place.name == self.harbour)


def _roads(places: tuple[Place, ...]) -> dict[str, Set[str]]:
    return {place.name: set(place.roads) for place in places}


def _refuse_unless_drivable(roads: Mapping[str, Set[str]], context: str = "") -> None:
    """A seat that must drive always can, whichever card it has left."""
    if lost := cut_off(roads):
        raise ValueError(f"{context}no road leads from the rest of the map to {_quoted(lost)}")
    for steps in range(1, CARDS + 1):
        if stuck := [place for place in roads if not destinations(roads, place, steps)]:
            raise ValueError(f"{context}no route of {steps} steps starts in {_quoted(stuck)}")


def _quoted(names: list[str]) -> str:
    return ", ".join(map(repr, names))


def configure(state: State, options: GangsterOptions, components: GangsterComponents) -> None:
    state.colours = 2 * state.players if state.players == 2 else state.players
    state.stall_limit = options.stall_limit
    numbers = {place.name: number for number, place in enumerate(components.board)}
    roads = _roads(components.places)
    state.closed = NOTHING
    if state.players == 3:
        state.closed = numbers[components.closed_with_three]
        roads = without(roads, components.closed_with_three)
    for name, neighbours in roads.items():
        state.roads[numbers[name]] = sum(1 << numbers[end] for end in neighbours)
        for card in range(1, CARDS + 1):
            plain = destinations(roads, name, card)
            for engine, ends in enumerate((plain, plain | destinations(roads, name, card + 1))):
                state.drives[numbers[name], engine] |= sum(
                    drive_bit(numbers[e], card) for e in ends
                )
    for tile, typed in zip(state.tiles, components.tiles, strict=True):
        tile.spaces = typed.spaces
        tile.points[: len(typed.points)] = typed.codes
    state.casino[:] = components.casino
    state.in_stock[:] = components.equipment.copies
    state.stock[:] = [kind for kind in Equipment for _ in range(state.in_stock[kind])]
