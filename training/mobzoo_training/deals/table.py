"""The deal log: a row for each term of each offer, with the answer and the verdict."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from mobzoo import Setup
from mobzoo.core.negotiation.events import TalkEvent
from mobzoo.core.negotiation.state import Verdict
from mobzoo.core.records import Array
from mobzoo_training.deals.counts import book_values
from mobzoo_training.deals.offers import UNANSWERED, terms_of
from mobzoo_training.deals.reading import Dealings

if TYPE_CHECKING:
    from mobzoo_training.tournaments.matches import Played

CSV_HEADER = (
    b"game,sit_down,offer,counter,author,answer,giver,giver_agent,receiver,receiver_agent,"
    b"type,kind,term,value,verdict,judged_after\n"
)
_ANSWERS = {
    UNANSWERED: "",
    TalkEvent.COUNTER: "countered",
    TalkEvent.ACCEPT: "accepted",
    TalkEvent.REFUSE: "refused",
    TalkEvent.WITHDRAW: "broken off",
}
_VERDICTS = (*(verdict.label for verdict in Verdict), "pending", "")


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
    answers = np.empty(max(_ANSWERS) + 1, object)
    answers[list(_ANSWERS)] = _cells([answer] for answer in _ANSWERS.values())
    seats = _cells([seat, name] for name in names for seat in range(players)).reshape(-1, players)
    endings = np.array([b"\n", *(b"%d\n" % number for number in range(1, last + 1))], object)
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
        endings[clauses.judged_after],
    )
    return b"".join(_pasted(columns))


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
        cells[kind, : term.choices] = _cells(
            [sort, label, term.says(choice, setup.components), values[kind, choice]]
            for choice in range(term.choices)
        )
    return cells
