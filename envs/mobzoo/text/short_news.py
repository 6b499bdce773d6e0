"""What has happened, in few lines: one for a whole offer, and none for what the table shows."""

from collections.abc import Sequence
from itertools import groupby

from mobzoo.core.events import Event
from mobzoo.core.messages import Message
from mobzoo.core.negotiation import offers
from mobzoo.core.setup import Setup
from mobzoo.text.briefings import shortened

_OFFERS = {"offer": "offers", "counter": "counters to"}
_ANSWERS = {"accept": "accepted", "refuse": "refused"}
BARGAINING = {*_OFFERS, *_ANSWERS, "term", "withdraw"}


def news_lines(setup: Setup, items: Sequence[Event | Message], open_offer: bool) -> list[str]:
    """With `open_offer`, the last offer's terms are left to the table."""
    left_out = {"forced", "sit-down", *setup.game.prompting.evident}
    runs: list[list[Event | Message]] = []
    shown = True
    for item in items:
        if runs and setup.game.terms and _continues(runs[-1][0], item):
            runs[-1].append(item)
            continue
        # A whisper with no seat, such as "that bill is $5k", goes with the event before it.
        if isinstance(item, Message) or item.public or item.seat is not None:
            shown = isinstance(item, Message) or item.kind not in left_out
        if shown:
            runs.append([item])
    made = [run for run in runs if isinstance(run[0], Event) and run[0].kind in _OFFERS]
    if open_offer and made:
        runs = [run for run in runs if run is not made[-1]]
    lines = [(line, len(list(same))) for line, same in groupby(_line(setup, run) for run in runs)]
    return [line + f" (x{times})" * (times > 1) for line, times in lines]


def _continues(first: Event | Message, item: Event | Message) -> bool:
    if isinstance(first, Message) or isinstance(item, Message):
        return False
    if first.kind in _OFFERS:
        return item.kind == "term" or item.kind in _ANSWERS
    return first.kind == "verdict" and "stake" in item.values


def _line(setup: Setup, run: list[Event | Message]) -> str:
    first, rest = run[0], [item for item in run[1:] if isinstance(item, Event)]
    if isinstance(first, Message):
        return str(first)
    terms = setup.game.terms
    if terms and first.kind in _OFFERS:
        held = [event for event in rest if event.kind == "term"]
        gives, asks = (
            ", ".join(_term(setup, term) for term in held if (term.seat == first.seat) == own)
            or "nothing"
            for own in (True, False)
        )
        answer = "".join(f": {_ANSWERS[event.kind]}" for event in rest if event.kind in _ANSWERS)
        line = (
            f"p{first.seat} {_OFFERS[first.kind]} {first.values['to']} {gives} for {asks}{answer}"
        )
    elif terms and first.kind == "verdict":
        stake = "".join(f" ({terms.stake.format(each.values['stake'])} at stake)" for each in rest)
        to, verdict = first.values["to"], first.values["verdict"]
        line = f"p{first.seat} to {to} {_term(setup, first)}: {verdict}{stake}"
    else:
        line = str(first)
    return shortened(line)


def _term(setup: Setup, event: Event) -> str:
    return offers.in_short(setup, event.values["kind"], event.values["choice"])
