"""Run by `prompt_sizes` under an older commit: replays games, and prints seat 0's requests."""

import json
import sys

import mobzoo
from mobzoo import text
from mobzoo.core.negotiation.offers import is_drafting


def requests(game: str, deal: int, actions: list[int]) -> list[list[str]]:
    """The instructions and the prompt for each turn of seat 0. A whole offer is one turn."""
    env, chats = mobzoo.env(game, players=4), []
    env.reset(seed=deal)
    instructions = text.instructions(env.setup)
    for action in actions:
        view = env.view()
        if view.seat == 0 and not is_drafting(view):
            chats.append([instructions, text.prompt(view)])
        env.step(action)
    assert all(env.terminations.values()), "the replay went another way"
    return chats


if __name__ == "__main__":
    assert mobzoo.__file__.startswith(sys.argv[1]), "the installed package got in the way"
    json.dump([requests(*played) for played in json.load(sys.stdin)], sys.stdout)
