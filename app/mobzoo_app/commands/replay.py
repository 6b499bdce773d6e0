"""`mobzoo replay`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from mobzoo import MobZooError, Replay
from mobzoo.core.errors import whole_number
from mobzoo_app import display
from mobzoo_app.replays import files, stepping
from mobzoo_app.worth_tables import worth_tables
from mobzoo_training.deals.worth import USUAL_PLAYOUTS, replay_worth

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
    worth: Annotated[
        bool, typer.Option("--worth", help="List what each offer and promise was worth.")
    ] = False,
    assume: Annotated[
        list[str] | None,
        typer.Option(metavar="AGENT", help="Who plays the playouts (heuristic); or once a seat."),
    ] = None,
    playouts: Annotated[int | None, _number(about=f"Each way ({USUAL_PLAYOUTS}).")] = None,
    start: Annotated[
        str | None,
        typer.Option(metavar="seat|true", help="From what the deciding seat knew, or the truth."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="Fixes their luck (0).")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the worth as JSON.")] = False,
) -> None:
    """Step through a recorded game, write it as a page or a GIF, or weigh its bargains."""
    given = {"assume": assume, "playouts": playouts, "start": start, "seed": seed}
    settings: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if not worth and (settings or json):
        raise MobZooError(f"--{next(iter(settings), 'json')} goes with --worth")
    outputs = [path for path in (html, gif, save) if path is not None]
    files.check_outputs(outputs, file, force)
    frames = whole_number("--frames", frames, 2, MOST_FRAMES)
    played, own = files.load(file.expanduser(), game)
    seat = own if seat is None else whole_number("--seat", seat, 0, played.setup.players - 1)
    first = whole_number("--from", first, 0, len(played))
    last = len(played) if last is None else whole_number("--to", last, first, len(played))
    moves = range(first, last + 1)
    if worth:
        if own is not None:
            raise MobZooError("--worth would give away the secrets of a game that is unfinished")
        if outputs or seat is not None:
            raise MobZooError("--worth prints every seat's figures: leave out --seat and the files")
        _print_worth(played, moves, settings, json)
        return
    if html is not None and last - first > LONGEST_PAGE:
        raise MobZooError(
            f"a page holds up to {LONGEST_PAGE:,} moves, not {last - first:,}; use --from and --to"
        )
    makers: dict[Path, Callable[[], bytes]] = {}
    if save is not None:
        makers[save] = played.to_bytes
    if html is not None:
        from mobzoo_app.replays.page import page

        makers[html] = partial(files.drawn, page, played, moves, seat)
    if gif is not None:
        from mobzoo_app.replays.film import film

        spread = np.linspace(first, last, min(frames, len(moves))).round().astype(int)
        makers[gif] = partial(files.drawn, film, played, spread.tolist(), seat)
    made = {path: make() for path, make in makers.items()}
    files.check_outputs(outputs, file, force)  # again, as drawing takes a while
    files.write_all(made)
    for path, data in made.items():
        count = min(frames, len(moves)) if path == gif else len(moves)
        size = f"{count:,} of {len(played) + 1:,} positions, {len(data) / 1000:,.0f} KB"
        print(display.printable(f"Wrote {path}: {'the whole game' if path == save else size}"))
    if not outputs:
        at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        (stepping.step_through if at_a_terminal else stepping.print_all)(played, moves, seat)


def _print_worth(played: Replay, moves: range, settings: dict[str, Any], json: bool) -> None:
    with display.playing() as show:
        found = replay_worth(played, moves=moves, progress=show, **settings)
    if json:
        display.print_json({"game": played.setup.game.id, **found.to_dict()})
        return
    count = f"offers: {len(found.offers):,}; promises kept or broken: {len(found.promises):,}"
    print(f"{played.setup.game.id}, moves {moves[0]:,} to {moves[-1]:,}; {count}")
    display.print_sections(worth_tables(found))
