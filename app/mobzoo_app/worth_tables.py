"""A replay's offers and promises, with their worth, as tables for the terminal."""

from mobzoo.core.state import player_name
from mobzoo_training.deals.worth import Estimate, MoveWorth, ReplayWorth
from mobzoo_training.tournaments.sections import Section

_FIGURES = ("gain, points", "gain, score")


def worth_tables(found: ReplayWorth) -> list[Section]:
    notes = [
        found.basis.text(),
        "Chances are of winning, and brackets hold 95% intervals. * marks a gain or loss that is "
        "clear, as will one in twenty by chance.",
    ]
    offers = []
    for offer in found.offers:
        what = f"{offer.text()}: {offer.answer or 'unanswered'}"
        offers += _rows(offer, str(offer.move), what, (offer.author, offer.partner))
    promises = []
    for promise in found.promises:
        what = f"{promise.text()} at move {promise.made}: {promise.verdict}"
        if promise.move is None:
            promises.append(("-", f"{what}; no move was found that changes that", *[""] * 5))
            continue
        what += f" ({', '.join(promise.keeping)}; or {', '.join(promise.breaking)})"
        promises += _rows(promise, str(promise.move), what, (promise.giver, promise.receiver))
    tables = [
        Section("Offers", _headings("offer", "accepted", "refused"), offers, 3, notes),
        Section("Promises", _headings("promise", "kept", "broken"), promises, 3, notes),
    ]
    return [table for table in tables if table.rows]


def _headings(what: str, yes: str, no: str) -> tuple[str, ...]:
    return ("move", what, "seat", f"if {yes}", f"if {no}", *_FIGURES)


def _rows(
    worth: MoveWorth, move: str, what: str, parties: tuple[int, int]
) -> list[tuple[str, ...]]:
    return [
        (
            *((move, what) if seat.seat == parties[0] else ("", "")),
            player_name(seat.seat),
            f"{seat.if_yes.value:.0%}",
            f"{seat.if_no.value:.0%}",
            _marked(seat.gain, 100),
            _marked(seat.score_gain, 1),
        )
        for seat in (worth.seats[party] for party in parties)
    ]


def _marked(change: Estimate, scale: int) -> str:
    return ("*" if change.clear else "") + change.text(scale)
