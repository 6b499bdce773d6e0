"""Each check catches the fault that it is there for, in a game or in the core."""

import copy

import numpy as np
import pytest

import mobzoo
from mobzoo import Batch, MobZooEnv, View
from mobzoo.core.chance import Stream, fork
from mobzoo.games.nostra_city import verdict
from mobzoo.testing import CHECKS, SUBPROCESS_CHECKS, soaking
from tests.testing import faulty_games

ALL_CHECKS = {**CHECKS, **SUBPROCESS_CHECKS}

FAULTY_GAMES = [
    ("LOST_ENVELOPE", "random_play_keeps_the_invariants", r"wrong size \(deal \d+, decision 2\)"),
    ("WILD_OBSERVATION", "random_play_keeps_the_invariants", "table.favour is .* outside"),
    ("SCRIBBLING_OBSERVATION", "random_play_keeps_the_invariants", "changes the record"),
    ("NO_MOVE", "random_play_keeps_the_invariants", "has no move"),
    ("ENDLESS", "random_play_keeps_the_invariants", "not over after"),
    ("ONE_NAME", "views_are_readable", "share a name"),
    ("NOT_JSON", "views_are_readable", "not JSON"),
    ("UNKNOWN_EVENT", "views_are_readable", "event can't be read.*99"),
    ("BAD_SENTENCE", "views_are_readable", "event can't be read.*what"),
    ("BLIND_OBSERVATION", "open_changes_show", "observation shows only 0"),
    ("FIXED_TEXT", "open_changes_show", "text shows only 0"),
    ("NO_TRUNCATION", "truncated_games_end_cleanly", "text is empty"),
    ("LEAKY_OBSERVATION", "redacting_keeps_what_a_seat_knows", r"envelopes\[\d+\].spent"),
    ("LEAKY_MASK", "redacting_keeps_what_a_seat_knows", "mask of `double`"),
    ("RESTLESS_REDACT", "redacting_keeps_what_a_seat_knows", r"twice.*favours\[0\]"),
    ("LEAKY_OBSERVATION", "resampling_keeps_the_view", "observation"),
    ("LEAKY_MASK", "resampling_keeps_the_view", "mask of `double`"),
    ("LEAKY_TEXT", "resampling_keeps_the_view", "text"),
    ("LEAKY_DATA", "resampling_keeps_the_view", "to_dict"),
    ("LEAKY_RECORD", "resampling_keeps_the_view", "redacted record: bids"),
    ("LEAKY_SCORE", "resampling_keeps_the_view", "score depends on a secret"),
    ("RESAMPLED_TABLE", "resampling_keeps_the_view", "table.favour"),
    ("TRUE_RESAMPLE", "resampling_varies_the_secrets", "`undealt` is never drawn anew"),
    ("TRUE_IN_ONE_PHASE", "resampling_varies_the_secrets", "`bids` is never|may `seal`"),
    ("ONE_LUCK", "resampling_varies_the_secrets", "share their future luck"),
    ("EMPTY_RESAMPLE", "resampled_worlds_play_to_the_end", "resampled for seat 0.*wrong size"),
    ("SECRETLY_FORCED", "turns_depend_on_no_secret", "if the move is forced"),
    ("LEAKY_FORCING", "turns_depend_on_no_secret", "is forced depends on a secret"),
    ("LEAKY_TURN", "turns_depend_on_no_secret", "no event tells it: seat"),
    ("LEAKY_RECORD", "whispers_stay_private", "no event tells it: bids"),
    ("OVERFLOW", "interpreted_equals_compiled", "doesn't fit State.favour"),
    ("WILD_INDEX", "indices_stay_in_bounds", "IndexError"),
]


@pytest.mark.parametrize(("game", "check", "complaint"), FAULTY_GAMES)
def test_a_faulty_game_is_caught(game, check, complaint, register_game, monkeypatch):
    monkeypatch.setattr(soaking, "LONGEST_GAME", 100)
    register_game(getattr(faulty_games, game))
    with pytest.raises(AssertionError, match=complaint):
        ALL_CHECKS[check](mobzoo.setup("faulty", 3))


def after_the_real(method, fault):
    def faulty(self, *args, **kwargs):
        result = method(self, *args, **kwargs)
        changed = fault(self, result)
        return result if changed is None else changed

    return faulty


def shift_observation(env, seen):
    seen["observation"][0] = 0


def forget_rivals_rewards(env, _):
    env._cumulative_rewards["player_1"] = 0.0


def pay_by_size(batch, step):
    step.reward[...] += batch.games


def share_the_batch(env, memo):
    return copy.copy(env)


def reuse_buffers(batch, _):
    batch._steps.reused = batch._steps.new(batch.games)


def play_anything(env, action):
    env._action[0] = np.flatnonzero(env._batch._masks[0])[0]


def widen_observation(env, seen):
    seen["observation"] = seen["observation"].astype(np.float64)


def sample_the_deal(view, seed, sample=View.sample):
    world = sample(view, seed)
    world._state.seed = fork(seed, Stream.GAME)
    return world


def reset_ignoring_the_seed(env, seed=None, options=None, reset=MobZooEnv.reset):
    reset(env)


FAULTY_CORES = [
    (
        "batch_equals_aec",
        MobZooEnv,
        "observe",
        after_the_real(MobZooEnv.observe, shift_observation),
    ),
    ("rewards_add_up", MobZooEnv, "step", after_the_real(MobZooEnv.step, forget_rivals_rewards)),
    ("one_seed_gives_one_trace", Batch, "step", after_the_real(Batch.step, pay_by_size)),
    ("copies_play_on_alike", MobZooEnv, "__deepcopy__", share_the_batch),
    ("kept_arrays_survive", Batch, "__init__", after_the_real(Batch.__init__, reuse_buffers)),
    ("illegal_actions_change_nothing", MobZooEnv, "_choose", play_anything),
    ("resampling_varies_the_secrets", View, "sample", sample_the_deal),
    ("pettingzoo_api", MobZooEnv, "observe", after_the_real(MobZooEnv.observe, widen_observation)),
    ("pettingzoo_seed", MobZooEnv, "reset", reset_ignoring_the_seed),
    ("pettingzoo_render", MobZooEnv, "render", lambda env: None),
    ("pettingzoo_state", MobZooEnv, "state", after_the_real(MobZooEnv.state, lambda _, s: s + 2)),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.usefixtures("with_bribes")
@pytest.mark.parametrize(
    ("check", "owner", "method", "faulty"), FAULTY_CORES, ids=[case[0] for case in FAULTY_CORES]
)
def test_a_faulty_core_is_caught(check, owner, method, faulty, monkeypatch):
    setup = mobzoo.setup("bribes", 3)
    CHECKS[check](setup)
    monkeypatch.setattr(owner, method, faulty, raising=False)
    with pytest.raises(AssertionError):
        CHECKS[check](setup)


def step_that_counts_promises_aloud(env, action, step=MobZooEnv.step):
    step(env, action)
    env._state.shuffles += sum(np.count_nonzero(word.pending) for word in env._state.talk.words)


FAULTY_TALK = [
    ("unheard_promises_change_nothing", MobZooEnv, "step", step_that_counts_promises_aloud),
    ("fines_come_off_the_final_score", verdict, "fines", lambda state, seat: 0),
]


@pytest.mark.parametrize(
    ("check", "owner", "name", "faulty"), FAULTY_TALK, ids=[case[0] for case in FAULTY_TALK]
)
def test_a_fault_under_the_rules_of_talk_is_caught(check, owner, name, faulty, monkeypatch):
    setup = mobzoo.setup("nostra_city-v1", 3, talk="private", fine=2)
    CHECKS[check](setup)
    monkeypatch.setattr(owner, name, faulty)
    with pytest.raises(AssertionError):
        CHECKS[check](setup)


def test_every_check_is_shown_to_fail():
    shown = {case[1] for case in FAULTY_GAMES} | {case[0] for case in FAULTY_CORES + FAULTY_TALK}
    assert shown == set(ALL_CHECKS)
