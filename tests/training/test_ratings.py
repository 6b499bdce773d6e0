import choix
import numpy as np
import pytest
from scipy import optimize, special, stats

from benchmarks.rating_coverage import FIELD, World, coverage, simulate
from mobzoo_training.tournaments import ratings
from mobzoo_training.tournaments.meetings import cycles, head_to_head
from mobzoo_training.tournaments.ratings import CENTRE, POINTS, rate


def duels(*results):
    """Two-seat deals from (winner, loser, deals): the winner wins from both seats."""
    seated = np.array([[(a, b), (b, a)] for a, b, deals in results for _ in range(deals)])
    return seated, np.broadcast_to(np.eye(2), seated.shape)


def test_the_fit_agrees_with_choix():
    seated, shares = (part.reshape(-1, 4) for part in simulate(World(FIELD, 4, 20), 0))
    games = [(row[won == 1][0], row[won == 0]) for row, won in zip(seated, shares, strict=True)]
    # Choix has no seats, so each game is shown to us from all four, which cancels their effect.
    turned = (np.stack([np.roll(a, turn, 1) for turn in range(4)], 1) for a in (seated, shares))
    # A virtual win counts an eighth of a game here, so choix gets each game 4 x 8 times.
    prior = [(a, [b]) for a in range(5) for b in range(5) if a != b]
    theirs = choix.ilsr_top1(5, [(a, list(rest)) for a, rest in games] * 32 + prior)
    ours = rate(*turned, 5)
    assert ours.agents.value == pytest.approx(theirs * POINTS + CENTRE, abs=1e-3)
    assert np.ptp(ours.agents.value) > 100


def test_seats_ties_and_lost_games_are_fitted_as_the_likelihood_says():
    seated, shares = simulate(World(FIELD, 4, 40, undecided=0.2, tied=0.3), 1)

    def loss(both):
        agents, seats = both[:5], both[5:]
        likelihood = (shares * special.log_softmax(agents[seated] + seats, axis=2)).sum()
        prior = (special.log_expit(x[:, None] - x).sum() / (len(x) - 1) for x in (agents, seats))
        return -likelihood - sum(prior) / 2

    best = optimize.minimize(loss, np.zeros(9)).x * POINTS
    ours = rate(seated, shares, 5)
    assert ours.agents.value - CENTRE == pytest.approx(best[:5] - best[:5].mean(), abs=0.01)
    assert ours.seats.value == pytest.approx(best[5:] - best[5:].mean(), abs=0.01)


def test_ratings_ignore_the_order_of_agents_seats_and_games():
    seated, shares = simulate(World(FIELD, 4, 9, tied=0.5), 2)
    dice = np.random.default_rng(0)
    labels, seats, deals = (dice.permutation(count) for count in (5, 4, 9))
    plain = rate(seated, shares, 5)
    mixed = rate(labels[seated][deals][..., seats], shares[deals][..., seats], 5)
    assert mixed.agents.value[labels] == pytest.approx(plain.agents.value)
    assert mixed.seats.value == pytest.approx(plain.seats.value[seats])


def test_the_intervals_cover_the_truth(monkeypatch):
    monkeypatch.setattr(ratings, "REPLICATES", 200)
    world = World(FIELD, 4, 100, same_luck=0.8, undecided=0.1, tied=0.1)
    assert all(0.92 <= share <= 0.98 for share in coverage(world, 200))


def test_the_deal_is_the_unit_of_the_bootstrap():
    seated, shares = simulate(World((0, 0), 2, 400), 3)
    once, fourfold = (rate(seated.repeat(n, 1), shares.repeat(n, 1), 2) for n in (1, 4))
    assert fourfold.agents.interval(0) == pytest.approx(once.agents.interval(0), abs=1)


def test_pooling_deals_into_blocks_keeps_the_interval(monkeypatch):
    games = simulate(World((0, 100), 2, 2000), 4)
    whole = rate(*games, 2).agents.interval(0)
    monkeypatch.setattr(ratings, "_MOST_BLOCKS", 500)
    assert np.ptp(rate(*games, 2).agents.interval(0)) == pytest.approx(np.ptp(whole), rel=0.15)


def test_an_unbeaten_agent_gets_a_finite_rating_and_jeffreys_limit():
    agents, _, winless, unbeaten = rate(*duels((0, 1, 500)), 2)
    assert (unbeaten.tolist(), winless.tolist()) == ([True, False], [False, True])
    assert agents.value[0] - agents.value[1] == pytest.approx(400 * np.log10(1000.5 / 0.5))
    least = special.logit(stats.beta.ppf(0.025, 1000.5, 0.5)) * POINTS
    assert agents.interval(0, less=1)[0] == pytest.approx(least, abs=40)


def test_a_winless_agent_does_not_blur_the_others():
    rivals = [(0, 1, 300), (1, 0, 200)]
    alone = rate(*duels(*rivals), 2).agents
    beside = rate(*duels(*rivals, (0, 2, 100), (1, 2, 100)), 3).agents
    assert beside.interval(0) == pytest.approx(alone.interval(0), abs=4)
    assert np.ptp(beside.interval(2)) > 800


def test_with_few_deals_there_is_no_interval_and_with_no_wins_no_difference():
    seated, shares = duels((0, 1, 9))
    agents = rate(seated, shares * 0, 2).agents
    assert (agents.value.tolist(), agents.interval(0)) == ([CENTRE, CENTRE], None)


@pytest.mark.parametrize(
    ("beats", "cycle"),
    [
        (["ab", "bc", "ca", "ad", "bd", "cd"], [("a", "b", "c")]),
        (["ab", "bc", "cd", "da"], [("a", "b", "c", "d")]),
        (["ab", "bc", "ac", "cd"], []),
    ],
)
def test_head_to_head_shows_cycles_that_the_ratings_hide(beats, cycle):
    pairs = [["abcd".index(name) for name in pair] for pair in beats]
    games = duels(*((a, b, 80) for a, b in pairs), *((b, a, 20) for a, b in pairs))
    meetings = head_to_head(*games, range(4), "abcd", rate(*games, 4).agents)
    assert {one.agent + one.rival for one in meetings if one.beats} == set(beats)
    assert (meetings[0].share, meetings[0].deals) == (0.8, 100)
    assert cycles(meetings) == cycle


def test_head_to_head_allows_for_an_agents_extra_seats():
    seated = np.array([[np.roll([0, 0, 1], turn) for turn in range(3)]] * 10)
    shares = np.broadcast_to(np.eye(3)[0], seated.shape)  # the first seat always wins
    meetings = head_to_head(seated, shares, (0, 1), "ab", rate(seated, shares, 2).agents)
    assert [one.share for one in meetings] == [0.5, 0.5]
