"""What commit 13bd57c released stays as it was. A failure here is never mended in the data."""

import json
from itertools import takewhile
from pathlib import Path

import pytest

import mobzoo
from tests.released import interface, traces

TRACES = json.loads(Path(traces.__file__).with_suffix(".json").read_bytes())
INTERFACE = json.loads(Path(interface.__file__).with_suffix(".json").read_bytes())


@pytest.mark.parametrize("case", TRACES)
def test_seeded_play_is_the_same_to_the_bit(case):
    assert traces.CASES[case]() == TRACES[case]


@pytest.mark.parametrize("game", traces.PLAYERS)
def test_a_bare_name_means_the_released_version(game):
    assert mobzoo.get_game(game.removesuffix("-v0")).id == game


def broken_calls(released, now):
    """The parameters that a call written for `released` would trip over."""
    positional = list(takewhile(lambda word: not word.startswith("*"), released))
    moved = [word for place, word in enumerate(positional) if now[place : place + 1] != [word]]
    gone = [word for word in released if word not in now and word != "*"]
    required = [word for word in now if word not in released and not {"=", "*"} & set(word)]
    return moved + gone + required


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        ("a b=1 d=3 * c=2", []),
        ("a d=3 b=1 * c=2", ["b=1"]),
        ("a b=1 * c=3", ["c=2"]),
        ("a b=1 * c=2 d", ["d"]),
    ],
)
def test_a_changed_signature_is_noticed(now, broken):
    assert broken_calls(["a", "b=1", "*", "c=2"], now.split()) == broken


def test_every_released_call_still_fits():
    broken = {
        name: broken_calls(released.split(" | ") if released else [], interface.parameters(name))
        for name, released in INTERFACE["signatures"].items()
    }
    assert {name: words for name, words in broken.items() if words} == {}


@pytest.mark.parametrize("command", INTERFACE["commands"])
def test_a_command_keeps_its_arguments_and_flags(command):
    def as_signature(words):
        flags = [word for word in words if word.startswith("-")]
        return [*(word for word in words if word not in flags), "*", *flags]

    released, now = INTERFACE["commands"][command], interface.commands()[command]
    assert broken_calls(as_signature(released), as_signature(now)) == []


def test_the_server_keeps_its_routes():
    assert set(INTERFACE["routes"]) <= set(interface.routes())
