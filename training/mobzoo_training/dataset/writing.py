"""`write_dataset`, and the form of its files."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError, Setup, text
from mobzoo.core.chance import fork, uniform
from mobzoo.core.errors import checked_seed, shown, whole_number
from mobzoo.core.records import Array
from mobzoo.text.conversation import Form
from mobzoo.text.prompts import USUAL_MEMORY
from mobzoo_agents.registry import pinned
from mobzoo_training.dataset.arrays import Columns
from mobzoo_training.dataset.recording import Recorded, Recorder, Seat

FORMAT = 1
USUAL_GAMES, MOST_GAMES = 100, 10**8
USUAL_HELD_OUT = 0.1
_SPLIT = 200  # the use of a deal's number, apart from the core's `Stream`s

File = str | os.PathLike[str]


@dataclass(frozen=True)
class DatasetSummary:
    game: str
    agent: str
    games: dict[str, int]
    """By split, as are the turns."""
    turns: dict[str, int]
    unsent_offers: int
    """Drafts that were withdrawn or cut short. No reply says that, so they have no line."""
    array_rows: int | None
    counters: dict[str, float]
    """Whatever the agent counted, such as a language model's fallbacks."""


def split_of(deal: int, held_out: float) -> str:
    """By the deal's number alone, so a deal is on the same side in every file."""
    return "test" if uniform(fork(deal, _SPLIT)) < held_out else "train"


def write_dataset(
    game: str | Setup,
    agent: str,
    out: File,
    games: int = USUAL_GAMES,
    *,
    against: str | None = None,
    players: int | None = None,
    seed: int = 0,
    held_out: float = USUAL_HELD_OUT,
    arrays: File | None = None,
    form: Form = "brief",
    memory: int = USUAL_MEMORY,
    system: bool = True,
    progress: Callable[[float], None] = lambda done: None,
    **options: Any,
) -> DatasetSummary:
    """Write the agent's turns to `out`, as JSON lines, and its decisions to `arrays`, as `.npz`.

    It has every seat, unless `against` takes all but one. `form`, `memory` and `system` are the
    `llm` agent's options. No file is overwritten.
    """
    setup, seed = mobzoo.setup(game, players, **options), checked_seed(seed)
    games = whole_number("the number of games", games, 1, MOST_GAMES)
    if not isinstance(held_out, int | float) or not 0 <= held_out <= 1:
        raise MobZooError(f"the share of deals held out lies from 0 to 1, not {shown(held_out)}")
    talk = text.Conversation(setup, form=form, memory=memory, system=system)
    teacher = mobzoo_agents.load(agent, setup, seed=fork(seed, 0))
    rival = None if against is None else mobzoo_agents.load(against, setup, seed=fork(seed, 1))
    recorder = Recorder(setup, teacher, rival, talk, seed)
    names = [pinned(os.fspath(name), setup.game) for name in (agent, against or agent)]
    about = {
        "mobzoo_dataset": FORMAT,
        "game": setup.game.id,
        "options": _options(setup),
        "agent": names[0],
        "against": names[1],
        "form": form,
    }
    played, turns = (Counter(train=0, test=0) for _ in range(2))
    unsent = 0
    with ExitStack() as stack:
        lines, columns = stack.enter_context(_new_file(out)), None
        if arrays is not None:
            archive = stack.enter_context(_new_file(arrays))
            columns = stack.enter_context(Columns(Path(archive.name).parent))
            # Whatever stops the run, the arrays hold the games that the lines do.
            stack.callback(columns.save, archive, json.dumps(about))
        for one in recorder.play(games):
            split = split_of(one.deal, held_out)
            found = [line for seat in one.seats for line in _lines(one, seat, recorder.searches)]
            found.sort(key=lambda line: line["decision"])
            rows = (json.dumps({**line, "split": split, **about}) + "\n" for line in found)
            lines.write("".join(rows).encode())
            lines.flush()
            for seat in one.seats:
                unsent += seat.unsent_offers
                if columns is not None and seat.decisions:
                    columns.add(_columns(one, seat, split))
            played[split] += 1
            turns[split] += len(found)
            progress(played.total() / games)
    count = None if columns is None else columns.rows
    counters: dict[str, float] = dict(teacher.counters)
    return DatasetSummary(
        setup.game.id, names[0], dict(played), dict(turns), unsent, count, counters
    )


def _options(setup: Setup) -> str:
    """As text, since a table's column needs one type in every game's files."""
    kept = setup.to_dict()
    del kept["game"], kept["components"]
    return json.dumps({**kept, "components_digest": setup.components_digest})


@contextmanager
def _new_file(path: File) -> Iterator[IO[bytes]]:
    """It is removed again if a fault leaves it empty."""
    try:
        file = Path(path).expanduser().open("xb")
    except FileExistsError:
        raise MobZooError(f"{path} exists already: name a new file") from None
    except (OSError, ValueError, RuntimeError) as error:
        raise MobZooError(f"can't write to {path}: {getattr(error, 'strerror', error)}") from None
    try:
        with file:
            yield file
    except BaseException:
        if not os.path.getsize(file.name):
            os.unlink(file.name)
        raise


def _lines(game: Recorded, seat: Seat, searches: bool) -> Iterator[dict[str, Any]]:
    for turn in seat.turns:
        yield {
            "messages": turn.messages,
            "deal": game.deal,
            "seat": seat.seat,
            "decision": turn.decision,
            "actions": turn.actions,
            "legal_moves": turn.legal_moves,
            **({"alternatives": turn.alternatives} if searches else {}),
            "win_share": game.outcome.win_share[seat.seat],
            "total_reward": sum(seat.rewards),
            "scores": game.outcome.scores,
            "truncated": game.outcome.truncated,
        }


def _columns(game: Recorded, seat: Seat, split: str) -> dict[str, Array]:
    numbers, observations, masks, actions, values = zip(*seat.decisions, strict=True)
    rows = len(numbers)
    last = np.arange(rows) == rows - 1
    return {
        "observations": np.array(observations, np.float32),
        "action_masks": np.array(masks, np.int8),
        "actions": np.array(actions, np.int64),
        "rewards": np.array(seat.rewards, np.float32),
        "terminals": last & (not game.outcome.truncated),
        "timeouts": last & game.outcome.truncated,
        **({} if values[0] is None else {"values": np.array(values, np.float32)}),
        "deal": np.full(rows, game.deal, np.int64),
        "seat": np.full(rows, seat.seat, np.int64),
        "decision": np.array(numbers, np.int64),
        "held_out": np.full(rows, split == "test"),
    }
