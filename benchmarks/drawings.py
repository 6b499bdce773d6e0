"""The CPU time and size of drawings, pages and GIFs: `python -m benchmarks.drawings`."""

import time

import mobzoo
from mobzoo.testing.positions import random_moves
from mobzoo_app.replays.film import film
from mobzoo_app.replays.page import page
from mobzoo_app.replays.scenes import scenes

FRAMES = 10


def main() -> None:
    env = mobzoo.env("nostra_city", 5, render_mode="rgb_array")
    env.reset(seed=1)
    list(random_moves(env, 0))
    replay = env.replay()
    moves = range(len(replay) + 1)
    print(f"{replay.setup.game.id}, 5 random players, {len(replay):,} moves")
    works = {
        f"{FRAMES} SVGs": lambda: "".join(env.view().svg() for _ in range(FRAMES)),
        f"{FRAMES} arrays of pixels": lambda: b"".join(bytes(env.render()) for _ in range(FRAMES)),
        "the page": lambda: page(replay, scenes(replay, moves, None)),
        f"a GIF of {FRAMES} frames": lambda: film(
            replay, scenes(replay, moves[:: len(moves) // FRAMES][:FRAMES], None)
        ),
    }
    for name, work in works.items():
        start = time.process_time()
        size = len(work())
        print(f"{name}: {time.process_time() - start:.2f} s, {size / 1000:,.0f} KB")


if __name__ == "__main__":
    main()
