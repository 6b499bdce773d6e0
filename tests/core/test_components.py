"""What holds for the component file of every game."""

import copy
import json
import os
import random
import re
from pathlib import Path

import pytest

import mobzoo
from mobzoo import MobZooError
from mobzoo.core.components import LARGEST_FILE, Names

GAMES = mobzoo.list_versions()
TRIES = 80
UNSEEN = "\u00ad\u200b\u200e\u2060\ufeff\u034f\ufe0f\u3164\ufffe\U000e0041"
ODD_VALUES = [None, True, -1, 0, 10**30, 0.5, float("nan"), "", "a\nb", "x" * 5000, [], [[1]], {}]
ODD_TEXT = [b"", b"[", b'"', b"\n", b"\0", b"\xff", b"-", b"{", b"9" * 5000, b"[" * 5000, b"=nan"]


def places(data):
    """Each (list or table, index or key) inside `data`."""
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def is_refused(game, components):
    """Either in one short line, or accepted in a form that can be stored and read back."""
    try:
        setup = mobzoo.setup(game, components=components)
    except MobZooError as error:
        refusal = str(error)
    else:
        assert mobzoo.setup(**json.loads(json.dumps(setup.to_dict()))) == setup
        return False
    assert re.fullmatch(r".{10,900}", refusal)
    return True


@pytest.mark.parametrize("game", GAMES)
def test_invisible_characters_in_any_name_change_nothing(game):
    usual = mobzoo.setup(game)
    for sign in UNSEEN:
        pasted = usual.to_dict()["components"]
        for holder, key in places(pasted):
            if isinstance(typed := holder[key], str) and typed != "?":
                holder[key] = f"{sign}{typed[:2]}{sign}{typed[2:]}"
        assert mobzoo.setup(game, components=pasted).components_digest == usual.components_digest


def test_a_pasted_name_is_shown_and_stored_as_it_looks():
    components = mobzoo.setup("nostra_city-v0").to_dict()["components"]
    components["respect_cards"][0]["name"] = "Man\u00adsion\ufffe \u2764\ufe0f" + "\u200b" * 60
    stored = mobzoo.setup("nostra_city-v0", components=components).to_dict()["components"]
    assert stored["respect_cards"][0]["name"] == "Mansion \u2764\ufe0f"


def test_invisible_characters_neither_make_a_name_nor_tell_two_apart():
    components = mobzoo.setup("nostra_city-v0").to_dict()["components"]
    components["respect_cards"][0]["name"] = UNSEEN
    with pytest.raises(MobZooError, match="1 to 60 characters, not 0"):
        mobzoo.setup("nostra_city-v0", components=components)
    with pytest.raises(ValueError, match="given twice"):
        Names("place", ["Loop", f"Lo{UNSEEN}op"])


@pytest.mark.parametrize("game", GAMES)
def test_a_missing_key_or_a_wrong_value_anywhere_gets_one_line(game):
    usual, chance, refused = mobzoo.setup(game).to_dict()["components"], random.Random(0), 0
    for _ in range(TRIES):
        damaged = copy.deepcopy(usual)
        holder, key = chance.choice(list(places(damaged)))
        if chance.random() < 0.2:
            del holder[key]
        else:
            holder[key] = chance.choice(ODD_VALUES)
        refused += is_refused(game, damaged)
    assert refused > TRIES / 2


@pytest.mark.parametrize("game", GAMES)
def test_a_damaged_file_gets_one_line(game, tmp_path):
    whole = re.sub(rb"#.*", b"", Path(mobzoo.get_game(game).default_components).read_bytes())
    file, chance, refused = tmp_path / "mine.toml", random.Random(0), 0
    for _ in range(TRIES):
        at = chance.randrange(len(whole))
        rest = whole[at + chance.choice([0, 1, 9, len(whole)]) :]
        file.write_bytes(whole[:at] + chance.choice(ODD_TEXT) + rest)
        refused += is_refused(game, file)
    assert refused > TRIES / 2


@pytest.mark.parametrize(
    "text",
    [
        *(f"explosives = {'[' * depth}{']' * depth}" for depth in (40, 400, 100_000)),
        f"explosives = {'{a = ' * 300}1{'}' * 300}",
        f"explosives{'.a' * 32} = 1",
        f"explosives = [{'1, ' * 30_000}]",
    ],
    ids=lambda _: "",
)
def test_a_deep_or_long_file_gets_one_line(text, tmp_path):
    (tmp_path / "mine.toml").write_text(text, "utf-8")
    assert is_refused("explosiv-v0", tmp_path / "mine.toml")


def test_a_huge_file_is_refused_with_the_limit(tmp_path):
    (tmp_path / "mine.toml").touch()
    os.truncate(tmp_path / "mine.toml", LARGEST_FILE + 1)
    with pytest.raises(MobZooError, match="over the limit of 1 MB"):
        mobzoo.setup("explosiv-v0", components=tmp_path / "mine.toml")
