"""Games as the rows of `games.csv` and `actions.csv`, and back."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from mobzoo_training.tournaments.matches import Moves, Played, seating
from mobzoo_training.tournaments.plan import Plan

_FAULTS = ("errors", "illegal_moves", "timeouts")
_OUTCOME = ("score", "win_share", "truncated", *_FAULTS)
GAME_COLUMNS = ("game", "table", "deal", "rotation", "seat", "agent", *_OUTCOME)
ACTION_COLUMNS = ("game", "actions", "messages")


def encoded(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode(errors="backslashreplace")


def game_rows(played: Played, names: Sequence[str]) -> bytes:
    table, rotation, seat = np.indices(played.entrant.shape).reshape(3, -1)
    columns = (
        played.table[table] * played.entrant.shape[1] + rotation,
        played.table[table],
        played.deal[table],
        rotation,
        seat,
        np.array(names, object)[played.entrant],
        played.score,
        played.win_share.astype(np.float64).round(6),
        played.truncated[table, rotation].astype(np.int8),
        *np.moveaxis(played.faults, -1, 0),
    )
    return encoded(zip(*(column.ravel().tolist() for column in columns), strict=True))


def action_rows(played: Played) -> bytes:
    first = int(played.table[0]) * played.entrant.shape[1]
    # No field is quoted over several lines, so game N is always line N + 2.
    return encoded(
        (game, " ".join(map(str, actions.tolist())), json.dumps(messages) if messages else "")
        for game, (actions, messages) in enumerate(played.moves or (), first)
    )


@contextmanager
def _reader(path: Path) -> Iterator[Iterator[list[str]]]:
    with path.open(newline="", encoding="utf-8") as file:
        yield islice(csv.reader(file), 1, None)


def read_games(path: Path, plan: Plan, chunks: Iterable[range]) -> Iterator[Played]:
    """The first chunks of a file that is known to be as it was written."""
    with _reader(path) as rows:
        for tables in chunks:
            entrant = seating(plan.schedule, tables)
            columns = list(zip(*islice(rows, entrant.size), strict=True))
            deal, score, truncated, *faults = (
                np.array(list(map(int, columns[at]))).reshape(entrant.shape)
                for at in (2, 6, 8, 9, 10, 11)
            )
            # Shares are stored rounded, and are whole again when counted from the winners.
            won = np.array(list(map(float, columns[7]))).reshape(entrant.shape) > 0
            shares = (won / np.maximum(won.sum(axis=2, keepdims=True), 1)).astype(np.float32)
            stopped, counts = truncated[..., 0] > 0, np.stack(faults, axis=-1)
            yield Played(
                np.array(tables), deal[:, 0, 0], entrant, score, shares, stopped, counts, {}, {}
            )


def read_seats(path: Path, game: int, players: int) -> list[dict[str, str]]:
    with _reader(path) as rows:
        mine = islice(rows, game * players, (game + 1) * players)
        return [dict(zip(GAME_COLUMNS, row, strict=True)) for row in mine]


def read_moves(path: Path, game: int) -> Moves:
    with path.open(encoding="utf-8") as file:
        _, actions, messages = next(islice(file, game + 1, None), "").rstrip().split(",", 2)
    said = json.loads(messages.strip('"').replace('""', '"') or "[]")
    return Moves(np.array(actions.split(), np.int64), [(move, text) for move, text in said])
