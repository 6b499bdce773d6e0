"""Spelling rough offers in many games at once, from the masks and a game's declared terms."""

from dataclasses import dataclass

import numpy as np

from mobzoo.core.negotiation.state import Side, Stage
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.records import Array


@dataclass(frozen=True)
class Part:
    """One side of an offer: `count` of these kinds of term, drawn from those that are possible."""

    kinds: tuple[int, ...]
    size: float | None = None
    """The detail to aim for, as a share of the largest. None draws one."""
    count: int = 1


@dataclass(frozen=True)
class Pitch:
    give: Part | None = None
    ask: Part | None = None


def detail_at(size: float, choices: int) -> int:
    return max(round(size * choices), 1) - 1


def by_lot(allowed: Array, lots: Array) -> Array:
    """[games]: the place of one of each row's true values, or 0 if it has none."""
    counted = (allowed != 0).cumsum(axis=1)
    return (counted > (lots % np.maximum(counted[:, -1], 1))[:, None]).argmax(axis=1)


def nearest(masks: Array, wanted: Array) -> Array:
    distance = np.abs(np.arange(masks.shape[1]) - wanted[:, None])
    return np.where(masks, distance, np.inf).argmin(axis=1)


def next_step(terms: Terms, pitch: Pitch, talk: Array, masks: Array, lots: Array) -> Array:
    """Toward sending the pitch. A draft that lacks one of its sides is broken off."""
    kinds, actions = len(terms.terms), np.full(len(talk), terms.send)
    impossible = np.zeros(len(talk), bool)
    for side, part in ((Side.ASK, pitch.ask), (Side.GIVE, pitch.give)):
        if part is None:
            continue
        adding = terms.give + side * kinds + np.array(part.kinds)
        present = talk["terms"][:, side, part.kinds] != 0
        open_to = (masks[:, adding] != 0) & ~present
        possible, held = open_to.any(axis=1), present.sum(axis=1)
        impossible |= ~possible & (held == 0)
        actions = np.where(possible & (held < part.count), adding[by_lot(open_to, lots)], actions)
    actions[impossible] = terms.passing
    for side, part in ((Side.ASK, pitch.ask), (Side.GIVE, pitch.give)):
        naming = (talk["stage"] == Stage.DETAIL) & (talk["side"] == side)
        if part is not None and naming.any():
            actions[naming] = _detail(terms, part, talk, naming, masks[naming], lots[naming])
    return actions


def _detail(terms: Terms, part: Part, talk: Array, rows: Array, masks: Array, lots: Array) -> Array:
    if part.size is None:
        return by_lot(masks, lots)
    aims = np.zeros((len(terms.terms), 2), np.int64)  # for the first detail, and for the extent
    for kind in part.kinds:
        term = terms.terms[kind]
        aims[kind] = (term.first or 0) + detail_at(part.size, term.choices)
        if term.extent:
            aims[kind, 1] = term.extent.first + detail_at(part.size, term.extent.most)
    second = talk["detail"][rows] != 0 if terms.wide else np.zeros(len(masks), bool)
    return nearest(masks, aims[talk["kind"][rows], second.astype(int)])


def next_in_counter(terms: Terms, talk: Array, masks: Array) -> Array:
    """Toward a counter-offer that gives nothing; or in a haggle, halves or doubles the price."""
    given = talk["terms"][:, Side.GIVE, : len(terms.terms)] != 0
    actions = np.where(given.any(axis=1), terms.give + given.argmax(axis=1), terms.send)
    if terms.price is not None and (haggling := talk["stage"] == Stage.PRICE).any():
        pays, asks = talk["answered"][haggling, :, terms.price].T.astype(np.int64)
        wanted = (terms.terms[terms.price].first or 0) + pays // 2 + 2 * asks - 1
        actions[haggling] = nearest(masks[haggling], wanted)
    return actions
