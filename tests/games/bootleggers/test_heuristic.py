"""The heuristic's strength, and what sets its styles apart."""

from collections import Counter

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from mobzoo.core.negotiation import offers
from mobzoo.games.bootleggers.layout import AMOUNT, PASS, TERMS, Deal
from mobzoo.games.bootleggers.state import Phase
from mobzoo_training import evaluate


@pytest.fixture
def game(version):
    return f"bootleggers-v{version}"


def events_of(game, agents, deals):
    batch = mobzoo.batch(game, deals, seed=0, auto_reset=False, events=True)
    seats = [mobzoo_agents.load(agent, game, seed=0) for agent in agents]
    step, actions = batch.reset(), np.zeros(deals, np.int64)
    while not step.done.all():
        for seat, agent in enumerate(seats):
            turn = (step.seat == seat) & ~step.done
            actions[turn] = agent.act_batch(batch.views(turn, events=False))
        step = batch.step(actions)
    return [event for deal in range(deals) for event in batch.events(deal)]


def test_it_beats_random_players(game):
    assert evaluate(game, "heuristic", "random", games=40, seed=0).win_share > 0.85


def test_the_honest_keep_their_word_a_rat_does_not_and_a_loner_never_deals(game):
    agents = ["heuristic", "heuristic", "heuristic:style=rat", "heuristic:style=loner"]
    verdicts, dealers = Counter(), set()
    for event in events_of(game, agents, 16):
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


def answer_to(agent, offer, round_=1, kept=0, paid=0, broken=0, owed=0):
    """Of the next seat in v1, to a borrower with these stakes on its record and this debt."""
    env = mobzoo.env("bootleggers-v1", counters=0)
    env.reset(seed=0)
    guide = mobzoo_agents.load("heuristic", "bootleggers-v1")
    while (env._state.round, env._state.phase) != (round_, Phase.TALK_BEFORE_INFLUENCE):
        env.step(guide.act(env.view()))
    author = env._state.seat
    lender, word = (author + 1) % 4, env._state.talk.words[author]
    word.kept_stakes[lender], word.broken_stakes[lender] = kept, broken
    word.kept_kinds[Deal.PAYMENT] = paid
    word.owed[(author + 2) % 4], env._state.mobs[lender].money = owed, 15
    for action in offers.spell(env.view(), {"to": lender, **offer}):
        env.step(action)
    return env.action_name(mobzoo_agents.load(agent, "bootleggers-v1", seed=0).act(env.view()))


def loan(cash, **promise):
    return {"give": promise, "ask": {"money": cash}}


@pytest.mark.parametrize(
    ("offer", "position", "answer"),
    [
        (loan(1, payment=3), {}, "accept"),
        (loan(1, repayment="3 in round 2"), {}, "accept"),
        (loan(1, repayment="3 in round 12"), {}, "refuse"),
        (loan(1, payment=3), {"broken": 3}, "refuse"),
        (loan(1, payment=3), {"owed": 5}, "refuse"),
        (loan(3, payment=5), {}, "refuse"),
        (loan(3, payment=5), {"kept": 20}, "refuse"),
        (loan(3, payment=5), {"kept": 20, "paid": 7}, "accept"),
        (loan(12, payment=20), {"kept": 20, "paid": 7}, "refuse"),
    ],
)
def test_v1_lends_what_the_borrower_would_rather_repay_than_lose_its_name(offer, position, answer):
    assert answer_to("heuristic-v1", offer, **position) == answer


@pytest.mark.parametrize(
    ("offer", "answer"), [(loan(12, payment=20), "refuse"), ({"give": {"money": 5}}, "accept")]
)
def test_search_v1_does_not_lend_blind(offer, answer):
    assert answer_to("search-v1", offer, round_=5) == answer


def test_v1_keeps_the_promises_that_strangers_talk_it_into():
    events = events_of("bootleggers-v1", ["heuristic", "random", "random", "random"], 24)
    verdicts = Counter(e.values["verdict"] for e in events if e.kind == "verdict" and e.seat == 0)
    assert verdicts["kept"] > 10 * verdicts["broken"]
