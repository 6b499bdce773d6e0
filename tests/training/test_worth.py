import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
from examples import bribes
from mobzoo import MobZooError
from mobzoo.core.negotiation import offers
from mobzoo_training.deals.worth import move_worth, offer_worth, offers_worth, replay_worth
from mobzoo_training.intervals import paired_interval
from tests.testing import gifts
from tests.training.givers import Miser

RAT = "heuristic:style=rat"


def offered(players, offer, **options):
    env = mobzoo.env("gifts", players=players, **options)
    env.reset(seed=0)
    for action in offers.spell(env.view(), {"to": "player_1", **offer}):
        env.step(action)
    return env


def values(worth, field):
    return [getattr(seat, field).value for seat in worth.seats]


@cache
def played(game):
    env = mobzoo.env(game)
    env.reset(seed=1)
    agents = [mobzoo_agents.load(name, env.setup, seed=0) for name in ["heuristic", RAT] * 2]
    while not env.over:
        env.step(agents[env.view().seat].act(env.view()))
    return env.replay()


@pytest.mark.parametrize("start", ["true", "seat"])
@pytest.mark.parametrize("talk", ["public", "private"])
def test_a_plain_gift_turns_a_tie_into_a_win(with_gifts, start, talk):
    env = offered(3, {"give": {"coin": True}}, talk=talk)
    before = env.position().records
    found = offer_worth(env, assume=Miser(env.setup), playouts=50, start=start)
    assert values(found, "if_yes") == [0, 1, 0]
    assert values(found, "if_no") == pytest.approx([1 / 3] * 3)
    assert values(found, "gain") == pytest.approx([-1 / 3, 2 / 3, -1 / 3])
    assert values(found, "score_gain") == [-1, 1, 0]
    assert found.surplus.value == pytest.approx(1 / 3)
    assert found.surplus.clear
    assert found.text() == "player_0 offers player_1 a coin for nothing"
    assert "50 playouts each way, with Miser in every seat" in found.basis.text()
    assert (env.position().records == before).all()


def test_a_promise_is_worth_what_the_assumed_agent_makes_of_it(with_gifts):
    class Faithful(mobzoo_agents.Agent):
        def choose(self, views):
            owes = [view.to_dict()["talk"]["promises"] for view in views]
            return np.where(views.action_mask[:, gifts.GIFT + 1] * list(map(bool, owes)), 2, 0)

    env = offered(2, {"give": {"gift": True}, "ask": {"coin": True}})
    miser = Miser(env.setup)
    assert values(offer_worth(env, assume=miser, playouts=2), "gain") == [0.5, -0.5]
    found = offer_worth(env, assume=[Faithful(env.setup), miser], playouts=2)
    assert values(found, "gain") == [-0.5, 0.5]
    assert "Faithful, Miser in the seats, in order" in found.basis.text()


@pytest.mark.parametrize(("deed", "verdict"), [(gifts.PASS, "broken"), (gifts.GIFT + 1, "kept")])
def test_breaking_a_promise_wins_a_game_that_keeping_it_loses(with_gifts, deed, verdict):
    env = offered(2, {"give": {"gift": True}, "ask": {"coin": True}})
    env.step(gifts.TERMS.accept)
    while not env.view().action_mask[gifts.GIFT + 1]:
        env.step(gifts.PASS)
    chosen_at = len(env.replay())
    env.step(deed)
    found = replay_worth(env.replay(), assume=Miser(env.setup), playouts=2)
    (offer,), (promise,) = found.offers, found.promises
    assert (offer.answer, promise.verdict, promise.made) == ("accepted", verdict, offer.move)
    assert (promise.move, promise.judged) == (chosen_at, chosen_at + 1)
    assert (promise.keeping, promise.breaking) == (("make a gift to player_1",), ("pocket",))
    assert (values(promise, "if_yes"), values(promise, "if_no")) == ([0, 1], [1, 0])
    assert json.loads(json.dumps(found.to_dict()))["basis"]["assume"] == ["Miser", "Miser"]


def test_a_move_against_itself_is_worth_nothing_as_both_meet_the_same_luck(with_bribes):
    env = mobzoo.env("bribes")
    env.reset(seed=3)
    found = move_worth(env, bribes.KEEP, bribes.KEEP)
    assert values(found, "gain") == values(found, "score_gain") == [0] * 4
    assert min(values(found, "if_yes")) > 0
    assert found.basis.assume == ("random-v0",) * 4
    with pytest.raises(MobZooError, match="bribes-v0 has no offers"):
        offer_worth(env)


def test_chances_agree_with_games_played_on_by_hand_from_sampled_worlds(with_bribes):
    env = mobzoo.env("bribes", players=2, rounds=2)
    env.reset(seed=3)
    batch = mobzoo.batch(env.setup, 600, seed=0, auto_reset=False)
    batch.reset(positions=[env.view().sample(seed) for seed in range(600)])
    step = batch.step(np.full(600, bribes.DOUBLE))
    while not step.done.all():
        step = batch.step(batch.random_actions())
    found = move_worth(env, bribes.DOUBLE, bribes.KEEP, playouts=4000)
    assert values(found, "if_yes") == pytest.approx(step.win_share.mean(axis=0), abs=0.06)


def test_only_the_true_start_depends_on_what_the_seat_cannot_know(with_bribes):
    env = mobzoo.env("bribes")
    env.reset(seed=3)
    real = env.position()
    other = replace(env.view().sample(1).position(), deals=real.deals)
    for start, same in (("seat", True), ("true", False)):
        one, two = (move_worth(at, bribes.DOUBLE, bribes.KEEP, start=start) for at in (real, other))
        assert (one == two) == same


@pytest.mark.parametrize(
    ("playouts", "gains", "losses"), [(20, 0.02, 0.0), (50, 0.2, 0.2), (200, 0.05, 0.02)]
)
def test_the_interval_of_a_change_covers_the_truth_even_if_it_is_rare(playouts, gains, losses):
    chances = [gains, losses, 1 - gains - losses]
    draws = np.random.default_rng(0).choice([1.0, -1.0, 0.0], (2000, playouts), p=chances)
    low, high = np.array([paired_interval(changes) for changes in draws]).T
    assert np.mean((low <= gains - losses) & (gains - losses <= high)) > 0.94


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"playouts": 1}, "number of playouts"),
        ({"start": "mine"}, "start of the playouts"),
        ({"assume": ["random"] * 2}, "each of the 3 seats"),
        ({"assume": "llm:model=any"}, "language model"),
        ({"assume": 3}, "an agent is a name"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_settings_are_refused(with_gifts, settings, cause):
    with pytest.raises(MobZooError, match=cause):
        offer_worth(offered(3, {"give": {"coin": True}}), **settings)


def test_a_position_without_an_offer_or_the_move_is_refused(with_gifts):
    env = mobzoo.env("gifts")
    env.reset(seed=0)
    with pytest.raises(MobZooError, match="no offer awaits an answer"):
        offer_worth(env)
    with pytest.raises(MobZooError, match="not a legal move for player_0"):
        move_worth(env, gifts.TERMS.accept, gifts.PASS)


def test_an_agents_random_numbers_never_repeat_in_a_playout_and_outlast_a_longer_sit_down(
    with_gifts,
):
    class Listener(Miser):
        def choose(self, views):
            keys.extend(self.move_keys(views).tolist())
            return super().choose(views)

    env, heard = mobzoo.env("gifts", players=3), []
    env.reset(seed=0)
    for move in (gifts.PASS, offers.spell(env.view(), {"to": "player_1", "give": {"coin": True}})):
        keys = []
        move_worth(env, move, move, assume=Listener(env.setup, 0), playouts=2)
        assert len(set(keys)) == len(keys) / 2  # each once in either line
        heard.append(keys)
    assert len(heard[0]) < len(heard[1])
    assert heard[0][-4 * 9 :] == heard[1][-4 * 9 :]  # the 9 moves after that sit-down


@pytest.mark.lengthy
@pytest.mark.parametrize("version", [0, 1])
def test_a_late_gift_of_money_in_bootleggers_is_worth_its_face_value_in_score(version):
    replay = played(f"bootleggers-v{version}")
    opens = replay.setup.game.terms.open + 1
    floors = [move for move, env in enumerate(replay.walk()) if env.view().action_mask[opens]]
    env = replay.env(floors[-1])
    gift = {"to": offers.menu(env.view())[0]["to"], "give": {"money": 8}}
    for action in offers.spell(env.view(), gift):
        env.step(action)
    found = offer_worth(env)
    giver, taker = found.seats[found.author], found.seats[found.partner]
    assert (giver.score_gain.value, taker.score_gain.value) == pytest.approx((-8, 8), abs=1)
    assert giver.gain.value <= 0 <= taker.gain.value
    assert sum(values(found, "gain")) == pytest.approx(0, abs=1e-6)
    assert found.basis.assume == (f"heuristic-v{version}",) * 4


@pytest.mark.lengthy
@pytest.mark.parametrize("game", ["nostra_city-v0", "nostra_city-v1", "bootleggers-v1"])
def test_a_replay_has_the_worth_of_every_offer_and_of_the_promises_that_were_tested(game):
    replay = played(game)
    found, events = replay_worth(replay, playouts=4), replay.env().view("player_0").events
    sent = [event.seat for event in events if event.kind in ("offer", "counter")]
    assert [offer.author for offer in found.offers] == sent
    for offer in found.offers:
        accepted = replay.actions[offer.move] == replay.setup.game.terms.accept
        assert accepted == (offer.answer == "accepted")
    some = found.offers[:: len(sent) // 2]
    alone = offers_worth([replay.env(offer.move) for offer in some], playouts=4)
    assert alone == [replace(offer, answer=None) for offer in some]

    broken = [promise for promise in found.promises if promise.verdict == "broken"]
    assert broken
    assert np.mean([promise.move is not None for promise in broken]) >= 0.8
    for promise in (one for one in found.promises[::3] if one.move is not None):
        view = replay.env(promise.move).view()
        deed = promise.keeping if promise.verdict == "kept" else promise.breaking
        assert (view.seat, deed) == (
            promise.giver,
            (view.action_name(replay.actions[promise.move]),),
        )
        assert promise.made < promise.move < promise.judged
        assert promise.keeping != promise.breaking
