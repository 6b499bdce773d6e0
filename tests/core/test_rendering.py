"""Rendering through `pettingzoo.make` and PettingZoo's wrappers."""

import sys
from types import SimpleNamespace

import numpy as np
import pettingzoo
import pytest
from pettingzoo.utils import wrappers
from pettingzoo.utils.conversions import turn_based_aec_to_parallel

from mobzoo.core.drawing import raster


def made(render_mode, **options):
    return pettingzoo.make("aec", "mobzoo/explosiv-v0", render_mode=render_mode, **options)


def play_out(env):
    for _ in env.agent_iter():
        seen, _, terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else seen["action_mask"].argmax())


@pytest.fixture
def quick_pixels(monkeypatch):
    """One pixel that holds the drawing's length, as real ones take a third of a second."""
    monkeypatch.setattr(raster, "raster", lambda svg: np.full((1, 1, 3), len(svg)))


def test_a_list_mode_gives_each_frame_since_the_last_call_or_reset():
    env, single = made("ansi_list"), made("ansi")
    expected = []
    for one in (env, single):
        one.reset(seed=1)
        one.reset(seed=0)
    expected.append(single.render())
    for one in (env, single):
        one.step(one.view().legal_actions[0])
    assert env.render() == [*expected, single.render()]
    assert env.render() == []


def test_the_usual_wrappers_pass_rendering_on_to_the_end_of_the_game():
    env = wrappers.TerminateIllegalWrapper(made("ansi", max_cycles=1), illegal_reward=-1)
    env = wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(env))
    parallel = turn_based_aec_to_parallel(env)
    assert (parallel.render_mode, parallel.metadata["render_fps"]) == ("ansi", 2)
    parallel.reset(seed=0)
    first = parallel.render()
    assert first == env.view().text()
    play_out(env)
    assert parallel.render() not in (None, first)


def test_printed_text_can_be_captured():
    env = wrappers.CaptureStdoutWrapper(made("human"))
    env.reset(seed=0)
    assert env.render().strip() == env.view().text()


@pytest.mark.usefixtures("quick_pixels")
def test_a_video_gets_the_deal_and_every_move_in_either_pixel_mode(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "moviepy", SimpleNamespace())  # it only encodes the frames
    filmed = []
    for mode in ("rgb_array", "rgb_array_list"):
        env = wrappers.RecordVideo(made(mode, players=2, max_cycles=2), str(tmp_path / mode))
        env.reset(seed=0)
        play_out(env)
        filmed.append([frame[0, 0, 0] for frame in env.recorded_frames])
        env.recorded_frames.clear()
    single, listed = filmed
    assert len(listed) == 5
    assert len(set(listed)) > 1
    assert single == [*listed, listed[-1], listed[-1]]  # each seat's last, empty step is filmed too
