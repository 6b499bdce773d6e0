"""What `mobzoo replay` reads and writes."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from mobzoo import MobZooError, Replay
from mobzoo.core.errors import whole_number
from mobzoo.core.files import read_json, reading, write_whole
from mobzoo_app import display
from mobzoo_app.play import saved_games
from mobzoo_app.replays.scenes import Scene, names_in, scenes
from mobzoo_training import tournament_replay


def load(path: Path, game: int | None) -> tuple[Replay, int | None]:
    """The game, and the seat to watch it from unless another is asked for."""
    if os.path.isdir(path):
        if game is None:
            raise MobZooError(f"{path} is a folder; pick one of a tournament's games with --game N")
        return tournament_replay(path, game), None
    if game is not None:
        raise MobZooError(f"--game goes with a tournament's folder, and {path} is no folder")
    with reading(path):
        data = read_json(path, "replay")
        if not (isinstance(data, dict) and saved_games.FORMAT_KEY in data):
            return Replay.from_dict(data), None
        saved = saved_games.read(path)
        played = Replay.from_dict(saved.replay)
        # A game that can still be resumed keeps its secrets.
        seat = whole_number("seat", saved.seat, 0, played.setup.players - 1)
        return played, None if saved.replay["over"] else seat


def check_outputs(outputs: Sequence[Path], source: Path | None, force: bool) -> None:
    taken = {os.path.realpath(source.expanduser()): "the file being read"} if source else {}
    for output in outputs:
        real = os.path.realpath(output.expanduser())
        if real in taken:
            raise MobZooError(f"can't write to {output}: it is {taken[real]}")
        if not os.path.isdir(os.path.dirname(real)):
            raise MobZooError(f"can't write to {output}: there is no such folder")
        if os.path.isdir(real):
            raise MobZooError(f"can't write to {output}: it is a folder")
        if os.path.exists(real) and not force:
            raise MobZooError(f"{output} already exists; choose another name, or pass --force")
        taken[real] = "given twice"


def drawn(
    make: Callable[[Replay, Iterable[Scene]], bytes],
    played: Replay,
    moves: Sequence[int],
    seat: int | None,
) -> bytes:
    with display.progress_bar("drawing") as show:

        def counted() -> Iterator[Scene]:
            for done, scene in enumerate(scenes(played, moves, seat, names_in(played))):
                show(done / len(moves))
                yield scene

        return make(played, counted())


def write_all(made: dict[Path, bytes]) -> None:
    """If one fails, no new file stays, which would stand in the way of the same command."""
    with ExitStack() as on_failure:
        for path, data in made.items():
            is_new = not os.path.lexists(path.expanduser())
            write_whole(path, data)
            if is_new:
                on_failure.callback(path.expanduser().unlink)
        on_failure.pop_all()
