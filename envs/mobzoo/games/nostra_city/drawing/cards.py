"""Bills, and the kinds and small forms of the face-up cards."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.lettering import width_of
from mobzoo.core.drawing.palette import BAD, FAINT, GOLD, INK, LINE, WATER, WHITE, tint
from mobzoo.core.drawing.picture import Picture
from mobzoo.core.guide import Symbol
from mobzoo.games.nostra_city.card_words import power_of
from mobzoo.games.nostra_city.cards import (
    FIRST_INVESTIGATION,
    FIRST_LUXURY,
    FIRST_TURF,
    UNDERBOSS,
)
from mobzoo.games.nostra_city.components import NostraCityComponents

INNOCENT, GUILTY = WATER, BAD
TAG_HEIGHT = 35
GEM = "M-5-8h10l5 6L0 10-10-2z"
_HAT = "M-6-1l1-6q2-1 5 1 3-2 5-1l1 6zM-6 .6H6L6.3 2Q9 1.5 10 .5 10 6 0 6T-10 .5Q-9 1.5-6.3 2z"
_SKYLINE = "M-9 9V-2h5V9zM-3 9V-6h2v-4h2v4h2V9zM4 9V1h5v8z"
_BADGE = "M0-10q4 3 8 2Q10 5 0 10-10 5-8-8q4 1 8-2z"
_BANKNOTE = "#cfe3c8"


class Sort(NamedTuple):
    name: str
    colour: str
    emblem: str


def sort_of(card: int) -> Sort:
    if card < FIRST_TURF:
        return Sort("wiseguy", palette.NIGHT, _HAT)
    if card < FIRST_LUXURY:
        return Sort("turf", palette.GOOD, _SKYLINE)
    if FIRST_INVESTIGATION <= card < UNDERBOSS:
        return Sort("investigation", GUILTY, _BADGE)
    return Sort("title" if card >= UNDERBOSS else "respect", GOLD, GEM)


def components_of(picture: Picture) -> NostraCityComponents:
    components = picture.view.setup.components
    assert isinstance(components, NostraCityComponents)
    return components


def meaning_of(picture: Picture, card: int, brief: bool = False) -> str:
    """A wiseguy's power in plain words. Other cards speak for themselves."""
    return power_of(components_of(picture).all_wiseguys[card], brief) if card < FIRST_TURF else ""


def respect_words(respect: int) -> str:
    return f"{respect:+} respect".replace("-", "\u2212") if respect else ""


class Tag(NamedTuple):
    """A card, or another fact about a seat, in two short lines."""

    name: str
    words: str
    colour: str
    busy: bool = False
    actions: Iterable[int] = ()
    emblem: str = ""
    meaning: str = ""

    @property
    def indent(self) -> float:
        return 21 if self.emblem else 4

    @property
    def width(self) -> float:
        words = max(width_of(self.name, 12, True), width_of(self.words, 12))
        return min(230, words) + self.indent + 7


def draw_tags(picture: Picture, box: Box, tags: Sequence[Tag]) -> Box:
    # As large as two lines of them can be, up to a point.
    most = 1 if picture.is_sheet else min(1.25, (box.h - 4) / 2 / TAG_HEIGHT)
    widths = [most * tag.width for tag in tags]
    places, rest = picture.flowed(box, box.h, widths, most * TAG_HEIGHT, 4)
    for tag, place in zip(tags, places, strict=True):
        scale = place.h / TAG_HEIGHT
        fill = "none" if tag.busy else tint(tag.colour, 0.1)
        picture.rect(place, fill, FAINT if tag.busy else tag.colour, radius=4, dashed=tag.busy)
        if tag.emblem:
            colour = LINE if tag.busy else tag.colour
            picture.figure(tag.emblem, place.x + 12 * scale, place.cy, 17 * scale, colour, None)
        name, words = place.inset(3 * scale, 2 * scale).beside(tag.indent * scale, 0)[1].rows(2, 0)
        picture.label(name, tag.name, 13 * scale, FAINT if tag.busy else INK, bold=not tag.busy)
        picture.label(words, tag.words, 12 * scale, FAINT)
        hint = f"{tag.name}{' (busy)' * tag.busy}: {tag.meaning or tag.words}"
        picture.playable(place, tag.actions, hint)
    return rest


def draw_bills(
    picture: Picture, box: Box, names: Sequence[str], actions: Callable[[int], Iterable[int]]
) -> Box:
    """One note for each kind of bill among `names`. `actions` gives those for a kind.

    Returns the room below.
    """
    counts = Counter(names)
    held = [(kind, at) for kind, at in enumerate(components_of(picture).bills) if at.name in counts]
    notes, rest = picture.flowed(box, box.h, [78] * len(held), min(box.h, 48), 9)
    for (kind, bill), note in zip(held, notes, strict=True):
        picture.rect(note, _BANKNOTE, palette.GOOD, 1.2, 3)
        value, jury = note.inset(2).above(0.54 * note.h, 0)
        picture.label(value, f"${bill.value}k", 0.38 * note.h, INK, True, "middle")
        if bill.jury:
            picture.rect(jury, GUILTY if bill.push > 0 else INNOCENT, radius=2)
            push = f"{bill.jury} {bill.corruption}"
            picture.label(jury.inset(1, 0), push, 0.26 * note.h, WHITE, anchor="middle")
        if counts[bill.name] > 1:
            badge = Box.around(note.right - 5, note.y + 2, 0.58 * note.h, 0.34 * note.h)
            with picture.in_front():
                picture.rect(badge, WHITE, INK, radius=badge.h / 2)
                picture.label(
                    badge, f"\u00d7{counts[bill.name]}", 0.26 * note.h, INK, True, "middle"
                )
        moves = f", or moves the verdict {bill.corruption} toward {bill.jury}" * bool(bill.jury)
        picture.playable(note, actions(kind), f"Bids ${bill.value}k{moves}")
    return rest


def _emblem(card: int, meaning: str) -> Symbol:
    sort = sort_of(card)
    return Symbol(
        lambda picture, box: picture.figure(sort.emblem, box.cx, box.cy, 34, sort.colour), meaning
    )


def _a_bill(picture: Picture, box: Box) -> None:
    bill = components_of(picture).bills[-1].name
    draw_bills(picture, Box.around(box.cx, box.cy, 78, 48), [bill], lambda kind: ())


KEY = (
    _emblem(0, "A wiseguy and its power. A number after the name is respect for its owner."),
    _emblem(
        FIRST_TURF,
        "A turf. The tiles of the four rackets and three traffics show a player's mark for every "
        "turf that has a share in them.",
    ),
    _emblem(FIRST_LUXURY, "A card or a title that is worth respect."),
    _emblem(FIRST_INVESTIGATION, "An investigation. It hurts everybody while it is on the street."),
    Symbol(
        lambda picture, box: picture.rect(box.inset(6, 18), "none", FAINT, dashed=True),
        "A dashed card is busy until the month ends.",
    ),
    Symbol(_a_bill, "A bill: its value in a bid, and how far it moves the verdict as a bribe."),
    Symbol(
        lambda picture, box: picture.chip(
            Box.around(box.cx, box.cy, 40, 30), "16", palette.NIGHT, GOLD, True
        ),
        "The verdict marker. If it ends on 1 to 10 the Don is acquitted, and otherwise convicted.",
    ),
)
