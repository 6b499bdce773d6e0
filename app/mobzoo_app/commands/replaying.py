"""`mobzoo replay`."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from mobzoo import MobZooError, Replay
from mobzoo.core.errors import whole_number
from mobzoo.core.files import read_json, write_whole
from mobzoo_app import display
from mobzoo_app.play import saved_games
from mobzoo_app.replays import stepping
from mobzoo_app.replays.scenes import Scene, scenes

LONGEST_PAGE = 20_000
USUAL_FRAMES, MOST_FRAMES = 120, 500


def _number(*names: str, about: str) -> object:
    return typer.Option(*names, metavar="N", help=about)


def replay(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A replay, a saved game or a tournament's folder."),
    ],
    game: Annotated[int | None, _number(about="Which game of a tournament, from 0.")] = None,
    seat: Annotated[
        int | None, _number(about="Show only what this seat knew, not each mover's view.")
    ] = None,
    first: Annotated[int, _number("--from", about="Start after this many moves.")] = 0,
    last: Annotated[int | None, _number("--to", about="Stop after this many moves.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page.")] = None,
    gif: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a GIF.")] = None,
    frames: Annotated[
        int, _number(about="The most frames in the GIF, spread evenly over the moves.")
    ] = USUAL_FRAMES,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a replay file.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Write over existing files.")] = False,
) -> None:
    """Step through a recorded game, or write it as a page or a GIF."""
    outputs = [path for path in (html, gif, save) if path is not None]
    _check_outputs(outputs, file, force)
    frames = whole_number("--frames", frames, 2, MOST_FRAMES)
    played, own = _load(file.expanduser(), game)
    seat = own if seat is None else whole_number("--seat", seat, 0, played.setup.players - 1)
    first = whole_number("--from", first, 0, len(played))
    last = len(played) if last is None else whole_number("--to", last, first, len(played))
    moves = range(first, last + 1)
    if html is not None and last - first > LONGEST_PAGE:
        raise MobZooError(
            f"a page holds up to {LONGEST_PAGE:,} moves, not {last - first:,}; use --from and --to"
        )
    if save is not None:
        played.save(save)
        print(display.printable(f"Wrote {save}: the whole game"))
    if html is not None:
        from mobzoo_app.replays.page import page

        _draw(html, page, played, moves, seat)
    if gif is not None:
        from mobzoo_app.replays.film import film

        spread = np.linspace(first, last, min(frames, len(moves))).round().astype(int)
        _draw(gif, film, played, spread.tolist(), seat)
    if not outputs:
        at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        (stepping.step_through if at_a_terminal else stepping.print_all)(played, moves, seat)


def _load(path: Path, game: int | None) -> tuple[Replay, int | None]:
    """The game, and the seat to watch it from unless another is asked for."""
    if os.path.isdir(path):
        if game is None:
            raise MobZooError(f"{path} is a folder; pick one of a tournament's games with --game N")
        from mobzoo_training.tournaments.replays import tournament_replay

        return tournament_replay(path, game), None
    if game is not None:
        raise MobZooError(f"--game goes with a tournament's folder, and {path} is no folder")
    try:
        data = read_json(path, "replay")
        if not (isinstance(data, dict) and "mobzoo_saved_game" in data):
            return Replay.from_dict(data), None
        saved = saved_games.read(path)
        played = Replay.from_dict(saved.replay)
        # A game that can still be resumed keeps its secrets.
        seat = whole_number("seat", saved.seat, 0, played.setup.players - 1)
        return played, None if saved.replay["over"] else seat
    except MobZooError as error:
        raise MobZooError(f"{path}: {error}") from None


def _check_outputs(outputs: Sequence[Path], source: Path, force: bool) -> None:
    """Before the slow part."""
    taken = {os.path.realpath(source.expanduser()): "the file being read"}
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


def _draw(
    path: Path,
    make: Callable[[Replay, Iterable[Scene]], bytes],
    played: Replay,
    moves: Sequence[int],
    seat: int | None,
) -> None:
    with display.progress_bar("drawing") as show:

        def counted() -> Iterator[Scene]:
            for done, scene in enumerate(scenes(played, moves, seat)):
                show(done / len(moves))
                yield scene

        data = make(played, counted())
    write_whole(path, data)
    size = f"{len(moves):,} of {len(played) + 1:,} positions, {len(data) / 1000:,.0f} KB"
    print(display.printable(f"Wrote {path}: {size}"))
