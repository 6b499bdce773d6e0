import copy
import multiprocessing
import pickle

import numpy as np
import pytest

import mobzoo
from examples import bribes
from mobzoo import MobZooError
from mobzoo.core import masks

pytestmark = pytest.mark.usefixtures("with_bribes")

LENGTH = 16  # decisions in a game of four: four stakes and three rounds of bids


def play(batch, moves, **reset):
    steps = [batch.reset(**reset)]
    return steps + [batch.step(batch.random_actions()) for _ in range(moves)]


def same(steps, others):
    pairs = zip(steps, others, strict=True)
    return all(np.array_equal(*arrays) for pair in pairs for arrays in zip(*pair, strict=True))


def test_a_step_has_the_documented_shapes_and_types():
    step = mobzoo.batch("bribes", 5, 3).reset()
    assert {name: (array.shape, array.dtype.name) for name, array in step._asdict().items()} == {
        "observation": ((5, 74), "float32"),
        "action_mask": ((5, 18), "int8"),
        "seat": ((5,), "int64"),
        "deal": ((5,), "int64"),
        "done": ((5,), "bool"),
        "truncated": ((5,), "bool"),
        "reward": ((5, 3), "float32"),
        "final_scores": ((5, 3), "int32"),
        "win_share": ((5, 3), "float32"),
    }
    assert not any(array.any() for array in step[4:])


@pytest.mark.parametrize("threads", [2, 3, 50])
def test_threads_change_nothing(threads):
    single, spread = (mobzoo.batch("bribes", 7, seed=0, threads=n) for n in (1, threads))
    assert same(play(single, 40), play(spread, 40))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_threaded_batch_works_in_a_forked_child():
    batch = mobzoo.batch("bribes", 4, seed=0, threads=2)
    play(batch, 1)
    child = multiprocessing.get_context("fork").Process(target=play, args=(batch, 3), daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0


def test_a_slots_deals_depend_only_on_the_seed_the_slot_and_their_number():
    quick, slow = mobzoo.batch("bribes", 3, 2, seed=1, rounds=2), mobzoo.batch("bribes", 9, seed=1)
    deals = [
        [list(dict.fromkeys(step.deal[slot] for step in steps))[:3] for slot in range(3)]
        for steps in (play(quick, 20), play(slow, 3 * LENGTH))
    ]
    assert deals[0] == deals[1]
    assert len(np.unique(deals[0])) == 9


def test_a_seeded_reset_repeats_and_an_unseeded_one_deals_anew():
    batch = mobzoo.batch("bribes", 4, seed=3)
    first, second, again = play(batch, 20), play(batch, 20), play(batch, 20, seed=3)
    assert same(first, again)
    assert not set(first[0].deal) & set(second[0].deal)
    assert same(second, play(batch, 20))
    unseeded = [mobzoo.batch("bribes", 1).reset().deal[0] for _ in range(2)]
    assert unseeded[0] != unseeded[1]


def test_chosen_deals_are_those_of_the_aec_environment():
    deals, env = [5, 2**63 - 1, 5], mobzoo.env("bribes")
    step = mobzoo.batch("bribes", 3).reset(deals=deals)
    assert step.deal.tolist() == deals
    for deal, observation in zip(deals, step.observation, strict=True):
        env.reset(seed=deal)
        assert np.array_equal(env.last()[0]["observation"], observation)


def test_a_restart_reports_the_old_game_and_shows_the_new():
    last = play(mobzoo.batch("bribes", 6, seed=0), LENGTH)[-1]
    waiting = play(mobzoo.batch("bribes", 6, seed=0, auto_reset=False), LENGTH)[-1]
    fresh = mobzoo.batch("bribes", 6).reset(deals=last.deal)
    assert last.done.all()
    assert same([last[4:]], [waiting[4:]])
    assert same([last[:4]], [fresh[:4]])
    assert not set(last.deal) & set(waiting.deal)


def test_a_waiting_game_ignores_its_action_and_is_paid_once():
    batch = mobzoo.batch("bribes", 6, seed=0, auto_reset=False)
    last = play(batch, LENGTH)[-1]
    later = batch.step(np.full(6, -7))
    assert last.reward.any()
    assert later.done.all()
    assert not later.reward.any()
    assert not later.action_mask.any()
    assert same([later[-2:]], [last[-2:]])


def test_the_win_reward_splits_ties_and_adds_up_to_zero():
    *during, last = play(mobzoo.batch("bribes", 200, seed=0), LENGTH)
    best = last.final_scores == last.final_scores.max(axis=1, keepdims=True)
    paid = {1: 1, 2: 1 / 3, 3: 1 / 9, 4: 0}
    assert (best.sum(axis=1) == 2).any()
    assert not any(step.reward.any() for step in during)
    for winners, reward, share in zip(best, last.reward, last.win_share, strict=True):
        assert np.allclose(reward, np.where(winners, paid[winners.sum()], -1 / 3))
        assert np.allclose(share, winners / winners.sum())


def test_the_score_reward_pays_each_change_in_the_lead_when_it_happens():
    batch = mobzoo.batch("bribes", 1, seed=0, reward="score")
    *during, opened = play(batch, 5)
    scores = np.array(batch.view(0).to_dict()["scores"])
    gain = scores.max() / bribes.GAME.score_scale
    assert not any(step.reward.any() for step in during)
    assert np.allclose(opened.reward[0], np.where(scores > 0, gain, -gain / 3))


def test_max_cycles_truncates_with_scores_and_no_winner():
    *during, last = play(mobzoo.batch("bribes", 3, seed=0, max_cycles=2), 8)
    assert not any(step.done.any() for step in during)
    assert last.done.all()
    assert last.truncated.all()
    assert last.final_scores.any(axis=1).all()
    assert not last.reward.any()
    assert not last.win_share.any()
    assert last.action_mask.any(axis=1).all()


def test_a_game_that_ends_on_its_last_cycle_is_not_truncated():
    last = play(mobzoo.batch("bribes", 3, seed=0, max_cycles=LENGTH // 4), LENGTH)[-1]
    assert last.done.all()
    assert not last.truncated.any()


def test_reused_buffers_hold_the_same_steps_in_the_same_arrays():
    reusing = mobzoo.batch("bribes", 4, seed=0, reuse_buffers=True)
    first = step = reusing.reset()
    for expected in play(mobzoo.batch("bribes", 4, seed=0), 2 * LENGTH):
        assert same([step], [expected])
        assert step.observation is first.observation
        step = reusing.step(reusing.random_actions())


@pytest.mark.parametrize("reuse", [False, True])
def test_writing_to_a_step_lets_no_illegal_move_through(reuse):
    batch = mobzoo.batch("bribes", 2, reuse_buffers=reuse)
    batch.reset().action_mask[...] = 1
    with pytest.raises(MobZooError, match=r"game 1: action 2 .* 0 \(keep\), 1 \(double\)"):
        batch.step([bribes.KEEP, bribes.SEAL])


def test_on_illegal_random_replaces_and_counts_only_the_illegal_moves():
    batch, actions = mobzoo.batch("bribes", 3, on_illegal="random"), np.array([1, 99, -1])
    batch.reset(deals=[0, 0, 0])
    favour = batch.view(0).to_dict()["favour"]
    step = batch.step(actions)
    assert batch.view(0).to_dict()["favour"] == 2 * favour
    assert not step.action_mask[:, : bribes.SEAL].any()
    assert batch.illegal_moves.tolist() == [[0, 0, 0, 0], [1, 0, 0, 0], [1, 0, 0, 0]]
    assert actions.tolist() == [1, 99, -1]
    batch.reset()
    assert not batch.illegal_moves.any()


def read_only(array):
    array.flags.writeable = False
    return array


AWKWARD = {
    "list": lambda values: values.tolist(),
    "tuple": tuple,
    "int8": lambda values: values.astype(np.int8),
    "uint64": lambda values: values.astype(np.uint64),
    "big-endian": lambda values: values.astype(">i8"),
    "strided": lambda values: np.repeat(values, 2)[::2],
    "read-only": read_only,
    "unaligned": lambda values: np.frombuffer(bytearray(b"\0" + values.tobytes()), "i8", offset=1),
    "unpickled": lambda values: pickle.loads(pickle.dumps(values)),
}


@pytest.mark.parametrize("form", AWKWARD.values(), ids=AWKWARD)
def test_any_array_of_integers_will_do_and_each_kernel_compiles_once(form):
    plain, awkward = (mobzoo.batch("bribes", 4, seed=np.uint8(0)) for _ in range(2))
    rows = np.arange(4)
    assert same([plain.reset(deals=rows)], [awkward.reset(deals=form(rows.copy()))])
    for _ in range(3):
        actions = plain.random_actions()
        assert same([plain.step(actions)], [awkward.step(form(actions.copy()))])
    assert np.array_equal(plain.observe(rows), awkward.observe(form(rows.copy())))
    views = awkward.views(form(rows[::-1].copy()), ids=form(rows.copy()))
    assert np.array_equal(views.observation[::-1], plain.views().observation)
    views[1].sample(seed=np.int32(1)).state()
    kernels = bribes.GAME.kernels
    used = [kernels.play, kernels.observe, kernels.legal, kernels.redact, kernels.resample]
    assert {len(each.signatures) for each in (*used, kernels.reveal, masks.first_illegal)} == {1}


@pytest.mark.parametrize(
    "actions",
    [0, [0], [0, 0, 0], [[0], [0]], [[0], 0], [0.0, 0.0], [True, True], ["0", "0"], None],
    ids=repr,
)
def test_actions_of_the_wrong_shape_or_kind_are_refused(actions):
    batch = mobzoo.batch("bribes", 2, on_illegal="random")
    batch.reset()
    with pytest.raises(MobZooError, match="actions must be 2 whole numbers"):
        batch.step(actions)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda batch: batch.reset(seed=-1), "seed"),
        (lambda batch: batch.reset(seed=1, deals=[-1, 0]), "deals must lie between"),
        (lambda batch: batch.reset(deals=np.array([2**63, 0], np.uint64)), "deals must lie"),
        (lambda batch: batch.observe(4), "between 0 and 3"),
        (lambda batch: batch.observe([0, -1]), "between 0 and 3"),
        (lambda batch: batch.view(2), "from 0 to 1"),
        (lambda batch: batch.view(0, 4), "from 0 to 3"),
        (lambda batch: batch.views([5]), "no such games"),
        (lambda batch: batch.views([[0, 1]]), "no such games"),
    ],
)
def test_a_refused_call_changes_nothing(call, complaint):
    batch, untouched = (mobzoo.batch("bribes", 2, seed=0) for _ in range(2))
    batch.reset(), untouched.reset()
    with pytest.raises(MobZooError, match=complaint):
        call(batch)
    assert same([batch.step([0, 1]), batch.reset()], [untouched.step([0, 1]), untouched.reset()])


@pytest.mark.parametrize(
    ("games", "settings", "complaint"),
    [
        (0, {}, "number of games"),
        (2.0, {}, "number of games"),
        (2, {"threads": 0}, "threads"),
        (2, {"seed": "1"}, "seed"),
        (2**31 - 1, {}, "GB"),
    ],
)
def test_a_batch_that_cannot_be_made_is_refused(games, settings, complaint):
    with pytest.raises(MobZooError, match=complaint):
        mobzoo.batch("bribes", games, **settings)


def test_nothing_works_before_the_reset():
    batch = mobzoo.batch("bribes", 1)
    for call in (lambda: batch.step([0]), batch.random_actions, batch.state, batch.views):
        with pytest.raises(MobZooError, match="reset"):
            call()


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_a_copy_goes_on_alike_through_restarts(twin_of):
    batch = mobzoo.batch("bribes", 4, seed=0, threads=2)
    play(batch, 7)
    twin = twin_of(batch)
    steps = [[each.step(each.random_actions()) for _ in range(30)] for each in (twin, batch)]
    assert same(*steps)
    assert len(bribes.GAME.kernels.play.signatures) == 1


def test_the_state_is_every_seats_observation_and_then_the_secrets():
    batch = mobzoo.batch("bribes", 2, 3, seed=0)
    batch.reset()
    *seats, absent, secrets = np.split(batch.state(), 74 * np.arange(1, 5), axis=1)
    assert all(np.array_equal(seen, batch.observe(seat)) for seat, seen in enumerate(seats))
    assert not absent.any()
    assert secrets.sum(axis=1).tolist() == [4, 4]  # the undealt envelopes


def test_views_are_picked_by_index_or_mask_and_their_ids_tell_games_apart():
    batch = mobzoo.batch("bribes", 3, seed=0)
    step = batch.reset()
    for picked in ([0, 2], [True, False, True]):
        assert np.array_equal(batch.views(picked).observation, step.observation[[0, 2]])
    assert len(batch.views([])) == 0
    ids = [batch.views().ids]
    for _ in range(2):
        play(batch, LENGTH)
        ids.append(batch.views().ids)
    assert len(np.unique(ids)) == 9
    assert not set(ids[0]) & set(step.deal)


def test_a_batch_without_observations_plays_the_same_games():
    full, bare = (mobzoo.batch("explosiv", 9, seed=0, observations=on) for on in (True, False))
    steps = full.reset(), bare.reset()
    for _ in range(120):
        assert steps[1].observation.shape == (9, 0)
        assert all(map(np.array_equal, steps[0][1:], steps[1][1:]))
        assert np.array_equal(bare.views().observation, steps[0].observation)
        steps = full.step(full.random_actions()), bare.step(bare.random_actions())
