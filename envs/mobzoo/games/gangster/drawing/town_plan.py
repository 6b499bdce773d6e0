"""Where the places and roads of any map go, so that no tile hides another tile or a road."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mobzoo.core.drawing.boxes import Box
from mobzoo.core.records import Array
from mobzoo.games.gangster.options import Place

Point = tuple[float, float]

TILE = (172, 106)
_APART = np.array(TILE) + (22, 14)  # two tiles need this much between their centres, either way
_CLEAR = np.array(TILE) / 2 + 10  # and a road this much from the centre of a tile that it passes
_ALONG = np.linspace(0, 1, 25)[1:-1, None]
_BENDS = sorted(range(-420, 421, 30), key=abs)
_HIDDEN_COST = 150.0**2  # a tile goes this far from its place to uncover one point of a road
_SWEEPS = 3


class Road(NamedTuple):
    one: int
    other: int
    bend: Point
    """The control point of its curve."""


class _Plan(NamedTuple):
    centres: list[Point]
    roads: list[Road]
    hidden: int


@lru_cache(maxsize=16)
def lay_out(places: tuple[Place, ...], area: Box) -> tuple[list[Point], list[Road]]:
    """The tiles' centres, near where the component file puts them, and the roads between them.

    Positions that coincide, lie in a row or hide a road give way to a plan made from the roads.
    """
    numbers = {place.name: number for number, place in enumerate(places)}
    ends = [(numbers[place.name], numbers[end]) for place in places for end in place.roads]
    roads = np.array([(one, other) for one, other in ends if one < other])
    given = np.array([(place.x, place.y) for place in places])
    spread = len(np.unique(given, axis=0)) == len(given) and np.ptp(given, axis=0).all()
    plans = [_plan(given, roads, area)] if spread else []
    if not plans or plans[0].hidden:
        plans.append(_plan(_from_roads(roads), roads, area))
    best = min(plans, key=lambda plan: plan.hidden)
    return best.centres, best.roads


def _plan(points: Array, roads: Array, area: Box) -> _Plan:
    room = area.inset(TILE[0] / 2, TILE[1] / 2)
    wanted = _stretched(points, room)
    crowded = any(_crowds(wanted[at], wanted[:at]) for at in range(len(wanted)))
    centres = _on_a_lattice(wanted, room) if crowded else wanted.copy()
    if crowded or any(_hidden(_line(*centres[at]), np.delete(centres, at, 0)) for at in roads):
        for _ in range(_SWEEPS):
            for place in range(len(points)):
                centres[place] = _best_spot(place, centres, wanted[place], roads, room)
    drawn = [_curve(centres, one, other, area) for one, other in roads.tolist()]
    curves, hidden = zip(*drawn, strict=True)
    return _Plan([(x, y) for x, y in centres.tolist()], list(curves), sum(hidden))


def _from_roads(roads: Array) -> Array:
    """Points about as far apart as the places are by road: classical scaling."""
    from scipy.sparse.csgraph import shortest_path

    joined = np.zeros((roads.max() + 1,) * 2)
    joined[roads[:, 0], roads[:, 1]] = 1
    squares = shortest_path(joined, directed=False) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    return np.linalg.eigh(squares)[1][:, :2]


def _stretched(points: Array, room: Box) -> Array:
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    shares = np.divide(points - low, span, out=np.full(points.shape, 0.5), where=span > 0)
    return shares * (room.w, room.h) + (room.x, room.y)


def _grid(room: Box, columns: int, rows: int) -> Array:
    xs, ys = np.linspace(room.x, room.right, columns), np.linspace(room.y, room.bottom, rows)
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def _on_a_lattice(wanted: Array, room: Box) -> Array:
    """A start with no overlap, which later moves then keep."""
    from scipy.optimize import linear_sum_assignment

    spots = _grid(room, int(room.w // _APART[0]) + 1, int(room.h // _APART[1]) + 1)
    return spots[linear_sum_assignment(((wanted[:, None] - spots) ** 2).sum(axis=-1))[1]]


def _crowds(spots: Array, tiles: Array) -> Array:
    return (np.abs(spots[..., None, :] - tiles) < _APART).all(axis=-1).any(axis=-1)


def _line(start: Array, end: Array) -> Array:
    return start[..., None, :] * (1 - _ALONG) + end * _ALONG


def _hidden(points: Array, tiles: Array) -> Array:
    """How many points of a road, [..., points, 2], lie under tiles, [..., tiles, 2]."""
    under = np.abs(points[..., :, None, :] - tiles[..., None, :, :]) < _CLEAR
    return (under[..., 0] & under[..., 1]).sum(axis=(-1, -2))


def _best_spot(place: int, centres: Array, wanted: Array, roads: Array, room: Box) -> Array:
    spots = np.vstack([_grid(room, 25, 21), wanted])
    spots = np.vstack([centres[place], spots[~_crowds(spots, np.delete(centres, place, 0))]])
    hidden = np.zeros(len(spots))
    for road in roads:
        if place in road:
            (end,) = road[road != place]
            hidden += _hidden(_line(spots, centres[end]), np.delete(centres, road, 0))
        else:
            hidden += _hidden(_line(*centres[road]), spots[:, None])
    return spots[np.argmin(hidden * _HIDDEN_COST + ((spots - wanted) ** 2).sum(axis=1))]


def _curve(centres: Array, one: int, other: int, area: Box) -> tuple[Road, int]:
    """The gentlest curve that passes under no tile, and how many of its points still do."""
    start, end = centres[one], centres[other]
    across = np.array([start[1] - end[1], end[0] - start[0]]) / np.hypot(*(end - start))
    bends = (start + end) / 2 + np.outer(_BENDS, across)
    points = (1 - _ALONG) ** 2 * start + 2 * _ALONG * (1 - _ALONG) * bends[:, None]
    points += _ALONG**2 * end
    outside = ((points < (area.x, area.y)) | (points > (area.right, area.bottom))).any(axis=(1, 2))
    faults = _hidden(points, np.delete(centres, (one, other), 0)) + len(_ALONG) * outside
    x, y = bends[np.argmin(faults)].tolist()
    return Road(one, other, (x, y)), int(faults.min())
