"""Routes on a map, worked out once, before any game. A map is each place's set of neighbours."""

from collections.abc import Mapping, Set
from typing import TypeVar

P = TypeVar("P")


def without(roads: Mapping[P, Set[P]], closed: P) -> dict[P, Set[P]]:
    return {place: ends - {closed} for place, ends in roads.items() if place != closed}


def destinations(roads: Mapping[P, Set[P]], start: P, steps: int) -> set[P]:
    """Where exactly `steps` steps lead, never turning back along the road just taken."""
    cars = {(start, start)}
    for _ in range(steps):
        cars = {(here, on) for before, here in cars for on in roads[here] if on != before}
    return {here for _, here in cars}


def cut_off(roads: Mapping[P, Set[P]]) -> list[P]:
    """The places outside the largest connected part of the map."""
    parts = {place: {place} for place in roads}
    for _ in roads:
        parts = {place: part.union(*(roads[end] for end in part)) for place, part in parts.items()}
    largest = max(parts.values(), key=len)
    return [place for place in roads if place not in largest]
