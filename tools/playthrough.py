"""Write a game's playthrough, so that a change of rules shows as a diff.

python -m tools.playthrough [NAME or NAME-vN ...]
"""

import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent, wrap

import numpy as np

import mobzoo
from mobzoo.core.chance import Stream, fork
from mobzoo.core.events import decode
from mobzoo.core.masks import random_legal
from mobzoo.testing.positions import in_progress
from tools import versions_named

FOLDER = Path(__file__).parents[1] / "tests" / "playthroughs"
DEAL = 1
STOPS = 4
MOVES_AT_A_STOP = 8
EVENTS_AT_A_MOVE = 6
MOVES_LISTED = 24


def moves(env: mobzoo.MobZooEnv) -> Iterator[int]:
    """Random moves from our own generator, which no release of numpy can change."""
    env.reset(seed=DEAL)
    key = fork(DEAL, Stream.RANDOM_MOVES)
    while in_progress(env):
        key = fork(key, 0)
        yield random_legal(env.observe(env.agent_selection)["action_mask"], key)


def events_from(env: mobzoo.MobZooEnv, first: int, most: int) -> list[str]:
    rows = env._log.rows()[first:]
    events = decode(rows[:most], env.setup.game.events, env.setup.components)
    lines = [f"    {event}{'' if event.public else ' (private)'}" for event in events]
    return lines + ([f"    ... and {len(rows) - most} more"] if len(rows) > most else [])


def shown(view: mobzoo.View) -> list[str]:
    return [f"player_{view.seat} sees:", indent(view.text(), "  | ")]


def choices(view: mobzoo.View) -> list[str]:
    names = [f"{action}: {view.action_name(action)}" for action in view.legal_actions]
    more = f"; ... and {len(names) - MOVES_LISTED} more" if len(names) > MOVES_LISTED else ""
    return wrap(f"legal: {'; '.join(names[:MOVES_LISTED])}{more}", 100, subsequent_indent="  ")


def playthrough(name: str) -> str:
    env = mobzoo.env(name)
    length = 0
    for action in moves(env):
        env.step(action)
        length += 1
    stops = {length * stop // STOPS for stop in range(STOPS)}
    told = {stop + move for stop in stops for move in range(MOVES_AT_A_STOP)} | {length - 1}

    lines = [f"{env.setup.game.id}, {env.setup.players} players, deal {DEAL}, random moves"]
    lines.append(f"Written by `python -m tools.playthrough {name}`.")
    trace = {part: hashlib.sha256() for part in ("moves", "masks", "observations", "events")}
    for decision, action in enumerate(moves(env)):
        agent, logged = env.agent_selection, len(env._log.rows())
        if decision == 0:
            lines += ["", "== The deal", *events_from(env, 0, 2 * EVENTS_AT_A_MOVE)]
        if decision in stops:
            lines += ["", f"== Decision {decision}", *shown(env.view()), *choices(env.view())]
        if decision == length * (STOPS // 2) // STOPS:
            lines += shown(env.view(next(other for other in env.agents if other != agent)))
        if decision in told:
            lines.append(f"{decision}. {agent}: {env.action_name(action)}")
        trace["moves"].update(f"{agent} {action}\n".encode())
        trace["masks"].update(env.observe(agent)["action_mask"].tobytes())
        for other in env.agents:
            # Rounded, since processors may differ in a float's last bit.
            numbers = env.observe(other)["observation"].astype(np.float64)
            trace["observations"].update(np.rint(numbers * 4093).astype("<i2").tobytes())
        env.step(action)
        if decision in told:
            lines += events_from(env, logged, EVENTS_AT_A_MOVE)
    trace["events"].update(env._log.rows().astype("<i4").tobytes())

    lines += ["", f"== The end, after {length} decisions and {len(env._log.rows())} events"]
    lines += [*shown(env.view("player_0")), f"scores: {env.scores}"]
    lines.append(f"rewards: {[round(reward, 3) for reward in env.rewards.values()]}")
    lines += [f"digest of all {part}: {sha.hexdigest()[:16]}" for part, sha in trace.items()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for game in versions_named(sys.argv[1:]):
        path = FOLDER / f"{game}.txt"
        path.write_text(playthrough(game), encoding="utf-8")
        print(f"wrote {path}")
