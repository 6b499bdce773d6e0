"""Bills, and the kinds and small forms of the face-up cards."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mobzoo.core.drawing import palette
from mobzoo.core.drawing.boxes import Box
from mobzoo.core.drawing.lettering import counted, width_of
from mobzoo.core.drawing.palette import BAD, FAINT, GOLD, INK, LINE, WATER, WHITE, tint
from mobzoo.core.drawing.picture import Picture
from mobzoo.games.nostra_city.cards import (
    FIRST_INVESTIGATION,
    FIRST_LUXURY,
    FIRST_TURF,
    UNDERBOSS,
    Power,
)
from mobzoo.games.nostra_city.components import NostraCityComponents

INNOCENT, GUILTY = WATER, BAD
TAG_HEIGHT = 35
GEM = "M-5-8h10l5 6L0 10-10-2z"
_HAT = "M-6-1l1-6q2-1 5 1 3-2 5-1l1 6zM-6 .6H6L6.3 2Q9 1.5 10 .5 10 6 0 6T-10 .5Q-9 1.5-6.3 2z"
_SKYLINE = "M-9 9V-2h5V9zM-3 9V-6h2v-4h2v4h2V9zM4 9V1h5v8z"
_BADGE = "M0-10q4 3 8 2Q10 5 0 10-10 5-8-8q4 1 8-2z"
_BANKNOTE = "#cfe3c8"
_POWERS = {
    Power.VENDETTA_IF_RAIDED: "Collecting: draws {vendettas} if raided",
    Power.RICHER_RACKET: "Collecting: draws {bills} more on a racket",
    Power.RICHER_TRAFFIC: "Collecting: draws {bills} more on a traffic",
    Power.TURF_STAYS_FREE: "Collecting: the turf stays free",
    Power.SMOOTH_TALK: "Collecting: withholds {bills} with no vendetta",
    Power.WINS_TIES: "Bidding: wins a tie",
    Power.HIGHER_BID: "Bidding: counts ${amount}k more",
    Power.BILL_BACK: "Bidding: takes a bill back on losing",
    Power.HIGHER_BID_ON_INVESTIGATION: "Bidding: counts ${amount}k more on an investigation",
    Power.CONSOLATION: "Bidding: draws a street card on losing",
    Power.MORE_BRIBES: "Bribing: may place {bills} more",
    Power.BILL_AFTER_BRIBE: "Bribing: then draws {bills}",
    Power.SWAYS_JURY: "Bribing: moves the verdict {amount} toward innocent",
    Power.OPEN_BRIBE: "Bribing: face up, a bill counts {amount} more",
    Power.PURGE: "Bribing: first discards {bills} of the pile",
    Power.VENDETTA_IF_CHEATED: "If cheated: draws {vendettas} more",
    Power.GRAB_IF_SHORTED: "If shorted: takes {bills} from the collector",
    Power.BILL_IF_CHEATED: "If cheated: draws {bills}",
    Power.CANCELS_PAYBACK: "Cancels a payback aimed at you",
    Power.VENDETTA_IF_HIT: "If a payback hits: draws {vendettas}",
    Power.NONE: "No power",
}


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


def meaning_of(picture: Picture, card: int) -> str:
    """A wiseguy's power in a sentence. Other cards speak for themselves."""
    if card >= FIRST_TURF:
        return ""
    box = picture.state.box
    amount = box.amount[card]
    counts = {"bills": counted(amount, "bill"), "vendettas": counted(amount, "vendetta card")}
    return _POWERS[box.effect[card]].format(amount=amount, **counts)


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
        return (
            min(190, max(width_of(self.name, 13, True), width_of(self.words, 12))) + self.indent + 8
        )


def draw_tags(picture: Picture, box: Box, tags: Sequence[Tag]) -> None:
    # As large as two lines of them can be, up to a point.
    most = min(1.25, (box.h - 4) / 2 / TAG_HEIGHT)
    places = box.flow([most * tag.width for tag in tags], most * TAG_HEIGHT)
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


def draw_bills(
    picture: Picture, box: Box, names: Sequence[str], actions: Callable[[int], Iterable[int]]
) -> None:
    """One note for each kind of bill among `names`. `actions` gives those for a kind."""
    counts = Counter(names)
    held = [(kind, at) for kind, at in enumerate(components_of(picture).bills) if at.name in counts]
    notes = box.flow([78] * len(held), min(box.h, 48), 11)
    for (kind, bill), note in zip(held, notes, strict=True):
        picture.rect(note, _BANKNOTE, palette.GOOD, 1.2, 3)
        value, jury = note.inset(2).above(0.54 * note.h, 0)
        picture.label(value, f"${bill.value}k", 0.38 * note.h, INK, True, "middle")
        if bill.jury:
            picture.rect(jury, GUILTY if bill.push > 0 else INNOCENT, radius=2)
            push = f"{bill.jury} {bill.corruption}"
            picture.label(jury.inset(1, 0), push, 0.26 * note.h, WHITE, anchor="middle")
        if counts[bill.name] > 1:
            badge = Box.around(note.right - 5, note.y + 2, 0.54 * note.h, 0.34 * note.h)
            with picture.in_front():
                picture.rect(badge, WHITE, INK, radius=badge.h / 2)
                picture.label(
                    badge, f"\u00d7{counts[bill.name]}", 0.26 * note.h, INK, True, "middle"
                )
        picture.playable(note, actions(kind))
