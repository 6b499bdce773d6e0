import pickle

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import evaluate_bots, ismcts, mcts

import mobzoo
from mobzoo import MobZooError
from mobzoo.core.registry import newest_version
from mobzoo_training.adapters import open_spiel

NEWEST = [newest_version(name) for name in mobzoo.list_games()]
LARGEST_DEAL = 2**63 - 1


def played(game, moves, deal=5):
    state, rng = game.dealt(deal), np.random.default_rng(deal)
    while len(state.history()) < 9 + moves and not state.is_terminal():
        state.apply_action(rng.choice(state.legal_actions()))
    return state


def all_it_is_told(state, seat):
    told = state.information_state_string(seat), state.observation_string(seat)
    return *told, state.observation_tensor(seat), state.legal_actions(seat), state.returns()


@pytest.mark.lengthy
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("explosiv-v0", {}),
        ("gangster-v0", {}),
        # It words every seat's table at every step, and a random game with talk has thousands.
        ("bootleggers-v1", {"rounds": 8, "negotiation": "off"}),
        ("bootleggers-v1", {"max_cycles": 40}),
        ("nostra_city-v1", {"negotiation": "off"}),
        ("nostra_city-v1", {"max_cycles": 40, "talk": "private", "reward": "own"}),
    ],
)
def test_openspiels_random_simulation_passes(game, options):
    game = open_spiel.load_game(game, 3, **options)
    pyspiel.random_sim_test(game, 1, serialize=True, verbose=False)


@pytest.mark.lengthy
def test_a_process_that_has_played_exits_cleanly(run_python):
    code = "from mobzoo_training.adapters.open_spiel import load_game\n"
    out, _ = run_python(code + "state = load_game('explosiv').dealt(0); print(state.move_number())")
    assert out == "9"


def test_the_random_simulation_passes_with_rewards_on_the_way_and_a_truncation():
    game = pyspiel.load_game("mobzoo_explosiv_v0(players=3,reward=score,max_cycles=11)")
    assert game.setup == mobzoo.setup("explosiv", 3, reward="score", max_cycles=11)
    pyspiel.random_sim_test(game, 1, serialize=True, verbose=False)


@pytest.mark.parametrize("reward", ["win", "score"])
@pytest.mark.parametrize("deal", [7, LARGEST_DEAL])
def test_a_deal_plays_and_pays_as_in_the_environment(deal, reward):
    state = open_spiel.load_game("explosiv", reward=reward).dealt(deal)
    env, paid = mobzoo.env("explosiv", reward=reward), np.zeros(4)
    env.reset(seed=deal)
    while not env.over:
        view = env.view()
        assert (state.current_player(), state.legal_actions()) == (view.seat, view.legal_actions)
        assert state.observation_tensor() == view.observation.tolist()
        state.apply_action(view.legal_actions[-1])
        env.step(view.legal_actions[-1])
        assert state.rewards() == list(env.rewards.values())
        paid += state.rewards()
    assert state.is_terminal()
    assert paid.any()
    assert state.returns() == pytest.approx(paid)


@pytest.mark.lengthy
@pytest.mark.parametrize(
    ("game", "options"),
    [*((game, {}) for game in NEWEST), ("nostra_city-v1", {"talk": "private"})],
)
def test_resampling_keeps_all_that_a_seat_knows_and_nothing_else(game, options):
    game = open_spiel.load_game(game, **options)
    sampler = pyspiel.UniformProbabilitySampler(1, 0.0, 1.0)
    for moves in (0, 9, 23, 61):
        state = played(game, moves)
        for seat in range(4):
            one, other = (state.resample_from_infostate(seat, sampler) for _ in range(2))
            assert all_it_is_told(one, seat) == all_it_is_told(state, seat)
            assert len({str(state), str(one), str(other)}) == 3
            assert one.history() == []
            # Two worlds that the seat can't tell apart resample alike, for the rivals too.
            again = [world.resample_from_infostate(seat, lambda: 0.25) for world in (state, one)]
            for rival in range(4):
                assert all_it_is_told(again[0], rival) == all_it_is_told(again[1], rival)
    while not one.is_terminal():
        one.apply_action(np.random.default_rng(len(one.history())).choice(one.legal_actions()))


def test_a_seat_recalls_its_own_moves():
    start, states = open_spiel.load_game("explosiv").dealt(1), []
    for action in start.legal_actions():
        states.append(start.child(action).information_state_string(start.current_player()))
        assert f"> action {action} in view" in states[-1]
    assert len(set(states)) == len(states) > 1


def test_clones_and_pickles_go_their_own_way():
    state = played(open_spiel.load_game("explosiv"), 10)
    before, (first, *_, last) = str(state), state.legal_actions()
    clone, restored = state.clone(), pickle.loads(pickle.dumps(state))
    clone.apply_action(first)
    restored.apply_action(last)
    assert str(state) == before
    assert str(state.child(first)) == str(clone) != str(restored) == str(state.child(last))
    assert clone.history() == [*state.history(), first]


def test_an_illegal_action_changes_nothing():
    game = open_spiel.load_game("explosiv")
    for state in (game.new_initial_state(), played(game, 3), played(game, 1000)):
        before = str(state), state.history()
        for action in (-2, 5000):
            with pytest.raises(MobZooError):
                state.apply_action(action)
        assert (str(state), state.history()) == before


def test_an_option_that_is_a_list_is_refused():
    with pytest.raises(MobZooError, match="can't take this muted"):
        open_spiel.load_game("nostra_city-v1", muted=[1])


def test_the_rl_environment_plays_a_game():
    table = rl_environment.Environment(open_spiel.load_game("explosiv", 2))
    step = table.reset()
    while not step.last():
        step = table.step([step.observations["legal_actions"][step.current_player()][0]])
    assert sorted(step.rewards) in ([-1, 1], [0, 0])


class Guess(mcts.Evaluator):
    """Saves the playouts, which take most of a search's time."""

    def evaluate(self, state):
        return np.zeros(state.num_players())

    def prior(self, state):
        return [(action, 1 / len(state.legal_actions())) for action in state.legal_actions()]


@pytest.mark.lengthy
@pytest.mark.parametrize("name", NEWEST)
def test_is_mcts_plays_a_whole_game_against_our_agents(name):
    game, rng = open_spiel.load_game(name, 3), np.random.RandomState(0)
    playouts = mcts.RandomRolloutEvaluator(random_state=rng) if "explosiv" in name else Guess()
    searcher = ismcts.ISMCTSBot(game, playouts, 2.0, 2, random_state=rng)
    sampler = pyspiel.UniformProbabilitySampler(0, 0.0, 1.0)
    searcher.set_resampler(lambda state, seat: state.resample_from_infostate(seat, sampler))
    searcher.restart_at = lambda state: None
    rivals = [open_spiel.Bot(game, "heuristic", seed) for seed in range(2)]
    state = game.new_initial_state()
    returns = evaluate_bots.evaluate_bots(state, [searcher, *rivals], rng)
    assert state.is_terminal()
    assert returns == state.returns()
    assert min(returns) == pytest.approx(-1 / 2)
