from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from mobzoo.core.negotiation import offers
from mobzoo_agents import Agent, registry
from mobzoo_app.play import hints
from mobzoo_app.play.hints import Adviser, usual_adviser
from mobzoo_app.play.seats import can_play
from mobzoo_training.deals.worth import Estimate, move_worth

pytestmark = pytest.mark.lengthy


def position(game, wanted, **options):
    env = mobzoo.env(game, 4, **options)
    env.reset(seed=3)
    agent = mobzoo_agents.load("heuristic", env.setup, seed=0)
    while not wanted(view := env.view()):
        env.step(agent.act(view))
    return view


@pytest.fixture
def scripted(monkeypatch):
    """The hint of an agent that searches, and then plays these actions."""

    def hint(view, actions):
        class Scripted(Agent):
            def choose(self, views):
                return np.array([actions[views.decisions[0] - view.as_views.decisions[0]]])

            def analyse(self, views):
                visits = np.zeros(views.action_mask.shape, int)
                visits[0, actions[0]] = 9
                return SimpleNamespace(actions=actions[:1], visits=visits, values=visits / 10)

        monkeypatch.setitem(registry._agents, "scripted", {0: Scripted})
        return Adviser("scripted", view.setup).hint(view)

    return hint


@pytest.fixture(scope="module")
def floor():
    return position("bootleggers-v1", lambda view: offers.menu(view), rounds=8)


@pytest.mark.parametrize(
    "terms",
    [
        None,
        {"give": {"money": 3}},
        {"give": {"money": 3}, "ask": {"money": 1}},
    ],
)
def test_an_empty_offer_or_a_gift_is_never_hinted(floor, scripted, terms):
    passing = floor.setup.game.terms.passing
    offer = {"to": offers.menu(floor)[0]["to"], **(terms or {"give": {"money": 1}})}
    actions = offers.spell(floor, offer)
    hint = scripted(floor, actions if terms else [actions[0], passing])
    assert (hint.move.actions, hint.offer) == ([passing], None)


@pytest.mark.parametrize("answering", [False, True])
@pytest.mark.parametrize(("gain", "hinted"), [(0.04, True), (0, False), (-0.04, False)])
def test_a_bargain_is_hinted_with_its_gain_and_only_if_it_has_one(
    floor, scripted, monkeypatch, gain, hinted, answering
):
    def known_worth(position, move, instead_of):
        found = move_worth(position, move, instead_of, playouts=2)
        known = Estimate(gain, (gain - 0.01, gain + 0.01))
        seats = [replace(seat, gain=known, score_gain=known) for seat in found.seats]
        return replace(found, seats=seats)

    monkeypatch.setattr(hints, "move_worth", known_worth)
    offer = {"to": offers.menu(floor)[0]["to"], "give": {"payment": 1}, "ask": {"money": 1}}
    view, actions, terms = floor, offers.spell(floor, offer), floor.setup.game.terms
    if answering:
        env = floor.sample(seed=0)
        for action in actions:
            env.step(action)
        view, actions = env.view(), [terms.accept]
    hint = scripted(view, actions)
    assert hint.move.actions == (actions if hinted else [terms.passing])
    assert ("chance of winning by +4.0 (+3.0 to +5.0) percentage" in hint.expects) == hinted


def test_a_hint_is_a_whole_move():
    def bids(view):
        agent = mobzoo_agents.load("heuristic", view.setup, seed=0)
        return view.action_name(agent.act(view)).startswith("bid on")

    view = position("nostra_city-v1", bids, negotiation="off")
    move = Adviser("heuristic", view.setup).hint(view).move
    assert move.names[0].startswith("bid on space")
    assert (move.whole, move.events[0].kind) == (True, "bid")
    assert "add bill" in [event.kind for event in move.events]


@pytest.mark.parametrize("game", mobzoo.list_versions())
def test_the_champion_advises_wherever_a_network_plays(game):
    game = mobzoo.get_game(game)
    assert usual_adviser(game) == ("champion" if can_play("pretrained", game) else "search")
