"""The deal log: a row for each term of each offer, with the answer and the verdict."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np

from mobzoo import Setup
from mobzoo.core.negotiation.events import TalkEvent
from mobzoo.core.negotiation.state import Verdict
from mobzoo.core.records import Array
from mobzoo_training.deals.counts import book_values
from mobzoo_training.deals.offers import UNANSWERED, terms_of
from mobzoo_training.deals.reading import Dealings


class Played(Protocol):
    """The tables' numbers, and the entrant in each [table, rotation, seat]."""

    @property
    def table(self) -> Array: ...
    @property
    def entrant(self) -> Array: ...


CSV_HEADER = (
    b"game,sit_down,offer,counter,author,answer,giver,giver_agent,receiver,receiver_agent,"
    b"type,kind,term,value,verdict,judged_after\n"
)
ANSWERS = {
    UNANSWERED: "",
    TalkEvent.COUNTER: "countered",
    TalkEvent.ACCEPT: "accepted",
    TalkEvent.REFUSE: "refused",
    TalkEvent.WITHDRAW: "broken off",
}
_VERDICTS = (*(verdict.label for verdict in Verdict), "pending", "")


def csv_header(setup: Setup) -> bytes:
    """A game that records stakes has a column for them, after the rest."""
    return CSV_HEADER.replace(b"\n", b",stake\n") if terms_of(setup).wide else CSV_HEADER


def csv_rows(dealings: Dealings, played: "Played", names: Sequence[str]) -> bytes:
    """A game has hundreds of rows, so they are pasted together from cells that are made once."""
    setup, offers, clauses, _ = dealings
    players, offer = setup.players, clauses.offer
    game = offers.game[offer]
    entrant = played.entrant.reshape(-1, players)
    numbers = (played.table[:, None] * players + np.arange(players)).ravel()
    most = int(max(offers.number.max(initial=0), offers.counter.max(initial=0), players))
    last = int(max(offers.sit_down.max(initial=0), clauses.judged_after.max(initial=0)))
    counting = _cells([number] for number in range(max(most, last) + 1))
    answers = np.empty(max(ANSWERS) + 1, object)
    answers[list(ANSWERS)] = _cells([answer] for answer in ANSWERS.values())
    seats = _cells([seat, name] for name in names for seat in range(players)).reshape(-1, players)
    judged = clauses.judged_after > 0
    numerals = [b"", *(b"%d" % n for n in range(max(last, clauses.stake.max(initial=0)) + 1))]
    after = (clauses.judged_after + 1) * judged
    if terms_of(setup).wide:
        ending = [
            _ended(numerals, b",")[after],
            _ended(numerals, b"\n")[(clauses.stake + 1) * judged],
        ]
    else:
        ending = [_ended(numerals, b"\n")[after]]
    columns = (
        _cells([number] for number in numbers.tolist())[game],
        counting[offers.sit_down[offer]],
        counting[offers.number[offer]],
        counting[offers.counter[offer]],
        counting[offers.author[offer]],
        answers[offers.answer[offer]],
        seats[entrant[game, clauses.giver], clauses.giver],
        seats[entrant[game, clauses.receiver], clauses.receiver],
        _term_cells(setup)[clauses.kind, clauses.choice],
        _cells([verdict] for verdict in _VERDICTS)[clauses.verdict],
        *ending,
    )
    return b"".join(_pasted(columns))


def _ended(cells: Iterable[bytes], end: bytes) -> Array:
    return np.array([cell + end for cell in cells], object)


def _pasted(columns: Sequence[Array], rows_at_once: int = 4096) -> Iterable[bytes]:
    for first in range(0, len(columns[0]), rows_at_once):
        block = np.stack([column[first : first + rows_at_once] for column in columns], axis=1)
        yield b"".join(block.ravel().tolist())


def _cells(runs: Iterable[Sequence[object]]) -> Array:
    """Each run of cells as CSV, with a comma after it."""
    written = []
    for run in runs:
        text = io.StringIO()
        csv.writer(text).writerow([*run, ""])
        written.append(text.getvalue().removesuffix("\r\n").encode(errors="backslashreplace"))
    return np.array(written, object)


def _term_cells(setup: Setup) -> Array:
    terms, values = terms_of(setup), book_values(setup)
    cells = np.empty(values.shape, object)
    for kind, term in enumerate(terms.terms):
        sort, label = "promise" if term.promise else "good", terms.kinds(kind).label
        cells[kind, term.every_choice] = _cells(
            [sort, label, term.says(choice, setup.components), values[kind, choice]]
            for choice in term.every_choice
        )
    return cells
