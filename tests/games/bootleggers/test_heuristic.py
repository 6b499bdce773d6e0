"""The heuristic's strength, and what sets its styles apart."""

from collections import Counter

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from mobzoo.games.bootleggers.layout import AMOUNT, PASS, TERMS, Deal
from mobzoo.games.bootleggers.state import Phase
from mobzoo_training import evaluate


def events_of(agents, deals):
    env = mobzoo.env("bootleggers")
    seats = [mobzoo_agents.load(agent, "bootleggers", seed=0) for agent in agents]
    for deal in range(deals):
        env.reset(seed=deal)
        while not env.terminations[env.agent_selection]:
            view = env._batch.view(0)
            env.step(seats[view.seat].act(view))
        yield from env.view().events


def test_it_beats_random_players():
    assert evaluate("bootleggers", "heuristic", "random", games=40, seed=0).win_share > 0.85


def test_the_honest_keep_their_word_a_rat_does_not_and_a_loner_never_deals():
    agents = ["heuristic", "heuristic", "heuristic:style=rat", "heuristic:style=loner"]
    verdicts, dealers = Counter(), set()
    for event in events_of(agents, 12):
        if event.kind == "verdict":
            verdicts[event.seat, event.values["verdict"]] += 1
        elif event.kind in ("offer", "counter", "accept"):
            dealers.add(event.seat)
    assert dealers == {0, 1, 2}
    assert verdicts[0, "kept"] + verdicts[1, "kept"] > 0
    assert verdicts[0, "broken"] + verdicts[1, "broken"] == 0
    assert verdicts[2, "broken"] > 0


@pytest.mark.parametrize(("broken", "answer"), [(0, TERMS.accept), (2, PASS)])
def test_it_trusts_a_known_promise_breaker_less(broken, answer):
    env = mobzoo.env("bootleggers", counters=0)
    env.reset(seed=0)
    while env._state.phase != Phase.TALK_BEFORE_INFLUENCE:
        env.step(np.argmax(env.view().action_mask))
    author = env._state.seat
    env._state.talk.words[author].broken[(author + 1) % 4] = broken
    # $2G now for a promise of $5G after the sales.
    borrow = [TERMS.open + 1, TERMS.ask + Deal.MONEY, AMOUNT + 1, TERMS.give + Deal.PAYMENT]
    for action in [*borrow, AMOUNT + 4, TERMS.send]:
        env.step(action)
    assert mobzoo_agents.load("heuristic", "bootleggers").act(env.view()) == answer
