"""What rivals must not learn: muscle cards, sealed bids, and Windfall's card."""

import copy
import json

import numpy as np
import pytest

import mobzoo
from mobzoo.games.bootleggers.cards import THUGS, Card, title
from mobzoo.games.bootleggers.layout import BID, TAKE, THUG


def known_to(env, seat):
    agent = f"player_{seat}"
    view = env.view(agent)
    return (
        env.agent_selection,
        env.observe(agent)["observation"].tobytes(),
        view.as_views.records.tobytes(),
        view.text(),
        json.dumps(view.to_dict()),
        view.events,
    )


def test_a_sealed_bid_shows_to_its_bidder_alone():
    low = mobzoo.env("bootleggers")
    low.reset(seed=3)
    high = copy.deepcopy(low)
    low.step(BID)
    high.step(BID + 11)
    assert [known_to(low, seat) == known_to(high, seat) for seat in range(4)] == [0, 1, 1, 1]
    bids = {low.view("player_1").sample(seed)._state.mobs[0].sealed for seed in range(60)}
    assert len(bids) > 8


def after_windfall(card):
    """Deal 3, in which the first to pick has taken Windfall, played it and drawn `card`."""
    env = mobzoo.env("bootleggers", negotiation="off")
    env.reset(seed=3)
    state = env._state
    deck = list(state.deck)
    at = deck.index(Card.WINDFALL)
    deck[at], state.offer[0] = state.offer[0], Card.WINDFALL
    deck.remove(card)
    deck.insert(state.drawn, card)
    # The two cards that the tests draw lie at the bottom, so that the games run alike.
    rest = sorted(deck[state.drawn + 1 :], key=lambda c: c in (Card.INVESTIGATION, Card.MOLL))
    state.deck[:] = deck[: state.drawn + 1] + rest
    env._refresh()
    for _ in range(4):
        env.step(BID)
    holder = env.view().seat
    env.step(TAKE + Card.WINDFALL)
    env.step(THUG + Card.WINDFALL)
    return env, holder


def test_a_face_down_card_changes_nothing_for_rivals_while_it_is_held():
    (one, holder), (other, _) = after_windfall(Card.INVESTIGATION), after_windfall(Card.MOLL)
    assert known_to(one, holder) != known_to(other, holder)
    rival, random, answers = (holder + 1) % 4, np.random.default_rng(0), 0
    while not one.terminations[one.agent_selection]:
        views = one.view(), other.view()
        answers += views[0].seat == holder and THUG + Card.INVESTIGATION in views[0].legal_actions
        if random.random() < 0.1:
            assert known_to(one, rival) == known_to(other, rival)
        assert views[0].seat == views[1].seat
        action = random.choice(sorted(set(views[0].legal_actions) & set(views[1].legal_actions)))
        one.step(action)
        other.step(action)
    assert answers > 0


@pytest.mark.parametrize("own", [True, False])
def test_a_sampled_face_down_card_is_some_unseen_thug(own):
    env, holder = after_windfall(Card.MOLL)
    view = env.view(f"player_{holder if own else (holder + 1) % 4}")
    cards = {view.sample(seed)._state.hidden_card for seed in range(60)}
    assert cards == {Card.MOLL} if own else len(cards) > 15
    assert max(cards) < THUGS
    assert not {title(card) for card in cards} & {"Windfall", *view.to_dict()["offer"]}
