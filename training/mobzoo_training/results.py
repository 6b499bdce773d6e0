"""A tournament's folder: what was to be played, every game as it comes, and then the ranking."""

import csv
import os
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from mobzoo import Setup
from mobzoo_training.folders import claim, write_json
from mobzoo_training.matches import Played
from mobzoo_training.standings import Standing

FORMAT = 1
PLAN, GAMES, RANKING = "tournament.json", "games.csv", "ranking.json"
COLUMNS = ("table", "deal", "rotation", "seat", "agent", "score", "win_share", "truncated")


class Results:
    def __init__(
        self,
        folder: str | os.PathLike[str],
        setup: Setup,
        names: Sequence[str],
        seed: int,
        games: int,
    ) -> None:
        self._folder = claim(folder, PLAN)
        self._names = np.array(names, object)
        self._plan = {
            "format": FORMAT,
            "setup": setup.to_dict(),
            "agents": list(names),
            "seed": seed,
            "games": games,
        }
        write_json(self._folder / PLAN, self._plan)
        self._append([COLUMNS])

    def add(self, played: Played) -> None:
        table, rotation, seat = np.indices(played.entrant.shape).reshape(3, -1)
        columns = (
            played.table[table],
            played.deal[table],
            rotation,
            seat,
            self._names[played.entrant],
            played.score,
            played.win_share.astype(np.float64).round(6),
            played.truncated[table, rotation].astype(np.int8),
        )
        self._append(list(zip(*(column.ravel().tolist() for column in columns), strict=True)))

    def finish(self, ranking: Sequence[Standing]) -> None:
        write_json(self._folder / RANKING, {**self._plan, "ranking": list(map(asdict, ranking))})

    def _append(self, rows: Sequence[Sequence[object]]) -> None:
        path = self._folder / GAMES
        with path.open("a", newline="", encoding="utf-8", errors="backslashreplace") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)
