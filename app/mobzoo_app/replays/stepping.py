"""A replay in the terminal."""

from mobzoo import Replay
from mobzoo.core.state import player_name
from mobzoo_app.display import printable
from mobzoo_app.replays.scenes import Scene, scenes

_KEYS = "Enter: next, b: back, a number: that move, e: end, q: quit"


def print_all(replay: Replay, moves: range, seat: int | None) -> None:
    """Every move, and then the board."""
    _print_seats(replay)
    for scene in scenes(replay, moves, seat):
        _print_lines(scene)
    print(f"\n{scene.view.text(messages=False)}")


def step_through(replay: Replay, moves: range, seat: int | None) -> None:
    _print_seats(replay)
    move: int | None = moves[0]
    while move is not None:
        (scene,) = scenes(replay, [move], seat)
        print(f"\n{scene.view.text(messages=False)}\n")
        _print_lines(scene)
        move = _ask(move, moves)


def _ask(move: int, moves: range) -> int | None:
    while True:
        try:
            typed = input(f"\nMove {move} of {moves[-1]} ({_KEYS}) > ").strip().lower()
        except EOFError:
            print()
            return None
        if typed in ("q", "quit"):
            return None
        steps = {"": move + 1, "b": move - 1, "back": move - 1, "e": moves[-1], "end": moves[-1]}
        wanted = int(typed) if typed.isdecimal() and len(typed) < 10 else steps.get(typed)
        if wanted is not None and wanted in moves:
            return wanted
        print(f"The moves run from {moves[0]} to {moves[-1]}.")


def _print_seats(replay: Replay) -> None:
    print(f"{replay.setup.game.id}, deal {replay.seed}, {len(replay):,} moves")
    for seat, name in enumerate(replay.names or ()):
        print(printable(f"{player_name(seat)} is {name}"))


def _print_lines(scene: Scene) -> None:
    for row, line in enumerate(scene.lines):
        print(f"{'' if row else scene.move:>5}  {line}")
