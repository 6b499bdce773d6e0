"""Games as the rows of `games.csv` and `actions.csv`, and back."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from types import SimpleNamespace
from typing import IO

import numpy as np

from mobzoo_training.deals.weighing import Weighed
from mobzoo_training.tournaments.matches import Moves, Played, seating
from mobzoo_training.tournaments.schedule import Schedule

_FAULTS = ("errors", "illegal_moves", "timeouts")
_OUTCOME = ("score", "win_share", "truncated", *_FAULTS)
GAME_COLUMNS = ("game", "table", "deal", "rotation", "seat", "agent", *_OUTCOME)
ACTION_COLUMNS = ("game", "actions", "messages")


def encoded(rows: Iterable[Sequence[object]]) -> bytes:
    # `csv` quotes a carriage return only if its own lines end in one, so they do, until here.
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append)).writerows(rows)
    return "".join(line[:-2] + "\n" for line in lines).encode(errors="backslashreplace")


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


def _rows(file: IO[bytes]) -> Iterator[list[str]]:
    # MobZoo 0.1.0 left a carriage return in a name unquoted. Here all of them are dropped.
    return islice(csv.reader(line.decode().replace("\r", "") for line in file), 1, None)


def read_games(file: IO[bytes], schedule: Schedule, batches: Iterable[range]) -> Iterator[Played]:
    """The first batches of a file that is known to be as it was written."""
    rows = _rows(file)
    for tables in batches:
        entrant = seating(schedule, tables)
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


def read_weighed(data: bytes) -> list[Weighed]:
    readers = (int, str, int, int, int, *[float] * 7, int)
    return [
        Weighed._make(read(cell) if cell else None for read, cell in zip(readers, row, strict=True))
        for row in _rows(io.BytesIO(data))
    ]


def read_seats(file: IO[bytes], game: int, players: int) -> list[dict[str, str]]:
    mine = islice(_rows(file), game * players, (game + 1) * players)
    return [dict(zip(GAME_COLUMNS, row, strict=True)) for row in mine]


def read_moves(file: IO[bytes], game: int) -> Moves:
    _, actions, messages = next(islice(file, game + 1, None), b"").decode().rstrip().split(",", 2)
    said = json.loads(messages.strip('"').replace('""', '"') or "[]")
    return Moves(np.array(actions.split(), np.int64), [(move, text) for move, text in said])
