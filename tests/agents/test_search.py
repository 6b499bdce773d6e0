import copy

import numpy as np
import pytest

import mobzoo
from mobzoo import MobZooEnv, MobZooError
from mobzoo.core.negotiation.state import Stage
from mobzoo_agents import load
from mobzoo_agents.search import race, tree
from mobzoo_training import evaluate
from tests.games.bootleggers import table as bootleggers
from tests.games.explosiv import table as explosiv
from tests.games.gangster import table as gangster
from tests.games.nostra_city import table as nostra_city

PLAYOUTS = ["heuristic", "random"]


def moments(game, players=4, every=1, seed=0):
    """A game among heuristics that sometimes slip, at some of its decisions."""
    env, dice = mobzoo.env(game, players), np.random.default_rng(seed)
    agent = load("heuristic", env.setup, seed=seed)
    env.reset(seed=seed)
    while not env.terminations[env.agent_selection]:
        view = env.view()
        if dice.random() < 1 / every:
            yield env
        env.step(dice.choice(view.legal_actions) if dice.random() < 0.2 else agent.act(view))


def best_move(env, name):
    return env.action_name(load(name, env.setup, seed=0).act(env.view()))


@pytest.mark.parametrize("playouts", PLAYOUTS)
@pytest.mark.parametrize("game", mobzoo.list_games())
def test_two_states_that_look_the_same_get_the_same_search(game, playouts):
    agent, other_dice = (load(f"search:sims=24,playouts={playouts}", game, seed=s) for s in (1, 2))
    searches = sensitive = 0
    for env in moments(game, every=8):
        twin = env.view().sample(seed=searches)
        assert env._state.raw.tobytes() != twin._state.raw.tobytes()
        found, again = (agent.analyse(each.view().as_views) for each in (env, twin))
        for part, same in zip(found, again, strict=True):
            np.testing.assert_array_equal(part, same)
        assert env.view().action_mask[found.actions[0]]
        searches += 1
        sensitive += other_dice.analyse(env.view().as_views).value[0] != found.value[0]
    assert sensitive > searches / 4  # so equal figures above are no accident


def outcome(env):
    """For the first of two seats, with best play."""
    if env.terminations["player_0"]:
        return np.sign(env.scores[0] - env.scores[1])
    return (max if env.agent_selection == "player_0" else min)(outcomes(env).values())


def outcomes(env):
    found = {}
    for name, action in explosiv.choices(env).items():
        after = copy.deepcopy(env)
        after.step(action)
        found[name] = outcome(after)
    return found


@pytest.mark.parametrize("playouts", PLAYOUTS)
@pytest.mark.parametrize(
    ("rows", "winning"),
    [
        (("B1 A8 B5", "A6 B4 A3", "A7 B8 A2 B6 A1 B3"), "play 4 on row 3"),
        (("A7 B2 A5 B4", "A3 B7", "B3 A8 B5 A2 B1 A6"), "play 1 on row 2"),
    ],
)
def test_it_finds_the_only_win_in_explosiv_that_the_heuristic_misses(rows, winning, playouts):
    env = explosiv.position(*rows, players=2)
    env._state.round = env._state.rounds - 1
    env._refresh()
    assert [name for name, result in outcomes(env).items() if result > 0] == [winning]
    assert best_move(env, "heuristic") != winning
    assert best_move(env, f"search:sims=600,playouts={playouts}") == winning


@pytest.mark.parametrize("playouts", PLAYOUTS)
def test_it_keeps_the_money_that_wins_bootleggers(monkeypatch, playouts):
    table = bootleggers.Table(monkeypatch, negotiation="full")
    table.state.round = table.state.rounds
    table.start(bootleggers.Phase.TALK_AFTER_DISPATCH).do(
        "make an offer to player_1",
        "give a promise to pay after the sales",
        "give a promise to pay $3G after the sales",
        "send the offer",
        "accept",
    ).until(bootleggers.Phase.DEBTS)
    monkeypatch.undo()  # its loaded dice
    table.mobs[0].money, table.state.log = 13, 0
    env = MobZooEnv.resumed(table.setup, table.state.raw, table.log.rows(), 0)
    assert best_move(env, "heuristic") == "pay $3G as promised"
    assert best_move(env, f"search:sims=20,playouts={playouts}") == "don't pay"


@pytest.mark.parametrize("playouts", PLAYOUTS)
def test_it_shames_the_one_rival_in_its_way_in_nostra_city(playouts):
    env = nostra_city.position(
        nostra_city.Phase.LAST_PAYBACKS,
        month=6,
        street=(None,) * 4,
        hands={0: "shame shame"},
        banks=dict.fromkeys(range(3), ""),
        vendetta_deck="",
        verdict=10,
    )
    for seat, respect in enumerate((5, 0, 7)):  # the card that it keeps is worth a bonus of 2
        env._state.seats[seat].respect = respect
    env._refresh()
    assert best_move(env, f"search:sims=600,playouts={playouts}") == "play Shame on player_2"


@pytest.mark.parametrize("playouts", PLAYOUTS)
def test_it_ends_gangster_while_it_is_ahead(playouts):
    table = gangster.Table(3).district("North Side", "b", "8 2").car("blue", "Cicero", cards=(1,))
    state = table.state
    for district in range(10):
        state.districts[district].doubled = district not in (state.closed, 0, 1)
    state.period, state.doublers, state.deck[:2], state.drawn, state.deck_size = 2, 7, (0, 1), 0, 2
    # Given a turn, yellow would unload on a higher level in North Side, and take the district.
    assert best_move(table.refreshed().env, f"search:sims=600,playouts={playouts}")[:7] == "drive 1"


@pytest.mark.parametrize("game", ["bootleggers", "nostra_city"])
def test_it_strikes_deals_of_its_own_making(game):
    env = mobzoo.env(game)
    agents = [load(name, game, seed=0) for name in ("search:sims=30", "heuristic")]
    env.reset(seed=0)
    own_idea, struck = False, 0
    while not env.terminations["player_0"]:
        view = env.view()
        action = agents[min(view.seat, 1)].act(view)
        stage = env._state.talk.stage
        if view.seat == 0 and stage == Stage.FLOOR:
            own_idea = agents[1].act(view) != action
        struck += own_idea and env._state.talk.author == 0 and view.action_name(action) == "accept"
        env.step(action)
    assert struck >= 3


def test_more_simulations_play_better():
    few, many = (
        evaluate("explosiv", f"search:sims={sims},playouts=random", "random", games=120, jobs=1)
        for sims in (4, 100)
    )
    assert few.ci95[1] < many.ci95[0]


def test_visits_stay_within_the_budget_and_threads_change_nothing():
    batch = mobzoo.batch("explosiv", 12, seed=0)
    step = batch.reset()
    for sims in (1, 2, 50, 500):
        one, three = (
            load(f"search:sims={sims},threads={threads}", "explosiv", seed=0) for threads in (1, 3)
        )
        found = one.analyse(batch.views())
        assert (found.visits.sum(axis=1) <= sims).all()
        assert (found.visits.sum(axis=1) >= sims / 4).all()
        assert not found.visits[step.action_mask == 0].any()
        assert (np.isnan(found.values) == (found.visits == 0)).all()
        assert ((found.value >= 0) & (found.value <= 1)).all()
        assert three.act_batch(batch.views()).tolist() == found.actions.tolist()


def test_a_budget_in_time_stops_by_the_clock(monkeypatch):
    now = [0.0]

    def simulate(plans, first, worlds):
        now[0] += len(plans) * worlds * 1e-4
        return np.random.default_rng(first).random((len(plans), worlds)) + (plans == 5)[:, None] / 2

    monkeypatch.setattr(race, "perf_counter", lambda: now[0])
    contest = race.Race(plans=9, caution=0)
    contest.run(simulate, race.Budget(np.inf, deadline=0.1))
    assert 0.09 < now[0] <= 0.1
    assert contest.winner() == 5


@pytest.mark.parametrize(("handicap", "winner"), [(0.0, 2), (0.15, 1), (0.5, 1)])
def test_a_plan_must_make_up_its_handicap(handicap, winner):
    def simulate(plans, first, worlds):
        return np.array([0.3, 0.4, 0.5, 0.35])[plans, None].repeat(worlds, axis=1)

    contest = race.Race(plans=4, caution=0, handicaps=np.array([0, 0, handicap, 0]))
    contest.run(simulate, race.Budget(120, np.inf))
    assert contest.winner() == winner
    assert contest.values()[2] == pytest.approx(0.5)  # what a hint shows bears no handicap


def test_a_budget_in_time_gives_a_legal_move():
    env = next(moments("explosiv"))
    assert load("search:ms=2", "explosiv").act(env.view()) in env.view().legal_actions


def test_a_node_branches_only_once_it_is_ripe():
    nodes, edges = tree.Tree.for_sims(100, ripe=2, actions=3)
    assert [tree.visit(nodes, edges, 7, 2) for _ in range(4)] == [tree.NO_NODE] * 2 + [1, 1]
    assert tree.visit(nodes, edges, 7 + 2 * len(nodes), 2) == tree.NO_NODE  # the same slot


@pytest.mark.usefixtures("with_bribes")
def test_it_plays_a_users_game_that_has_no_heuristic():
    assert (
        evaluate("bribes", "search:sims=100", "random", players=2, games=400, jobs=1).ci95[0] > 0.52
    )
    with pytest.raises(MobZooError, match="has no heuristic; use playouts=random"):
        load("search:playouts=heuristic", "bribes")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("sims=0", "option sims"),
        ("sims=1e9", "option sims"),
        ("ms=nan", "option ms"),
        ("sims=5,ms=5", "not both"),
        ("playouts=wise", "'heuristic' or 'random'"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(MobZooError, match=message):
        load(f"search:{options}", "explosiv")
