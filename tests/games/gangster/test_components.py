"""Component files as people type them, and the errors that faulty ones get."""

import json
import re
import tomllib
import unicodedata
from pathlib import Path

import pytest

import mobzoo
from mobzoo.games.gangster import GAME
from tests.games.gangster.option_sets import SECOND_MAP
from tests.games.gangster.table import random_game

DEFAULT = GAME.default_components.read_text()
SECOND = Path(SECOND_MAP).read_text(encoding="utf-8")


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "mine.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def changed(old, new, text=DEFAULT):
    assert old in text
    return text.replace(old, new, 1)


def with_roads(roads):
    """The default components, with other roads for the places that `roads` names."""
    table = tomllib.loads(DEFAULT)
    for place in table["places"]:
        kept = [end for end in place["roads"] if place["name"] in roads.get(end, [place["name"]])]
        place["roads"] = roads.get(place["name"], kept)
    return table


SAME_GAME = {
    "byte-order mark": DEFAULT.encode("utf-8-sig"),
    "UTF-16": DEFAULT.encode("utf-16"),
    "Windows line ends": DEFAULT.replace("\n", "\r\n"),
    "upper case": DEFAULT.upper(),
    "lower case": DEFAULT.lower(),
    "stray spaces": DEFAULT.replace('"Gold Coast"', '" Gold  Coast "', 2).replace('"?"', '" ?"'),
    "unseen characters": changed('"Gold Coast"', '"Gold\u00a0Coast\u200b"'),
    "no-break spaces": DEFAULT.replace(" ", "\u00a0"),
    "a spaced key": changed("tommy_gun", '"Tommy Gun"'),
    "a hyphenated key": changed("closed_with_three", "closed-with-three"),
    "a road from one end": changed('["Gold Coast", "Stickney"]', "[]"),
    "a road listed twice": changed('["Gold Coast", ', '["Stickney", "gold coast", "Gold Coast", '),
    "whole coordinates": changed("x = 2.0, y = 0.0", "x = 2, y = 0"),
    "cards in another order": changed("[1, 2, 3, 4, 5, 6]", "[6, 5, 4, 3, 2, 1]"),
}


@pytest.mark.parametrize("content", SAME_GAME.values(), ids=SAME_GAME)
def test_a_file_typed_another_way_gives_the_same_game(file, content):
    mine, default = mobzoo.setup("gangster", components=file(content)), mobzoo.setup("gangster")
    assert mine.to_dict() == default.to_dict()
    assert mine.components_digest == default.components_digest
    assert mine.template.tobytes() == default.template.tobytes()


def test_accents_and_apostrophes_match_however_they_are_encoded(file):
    loose = unicodedata.normalize("NFD", '["CÔTE D\u2019OR"')
    mine = mobzoo.setup("gangster", components=file(changed('["Côte d\'Or"', loose, SECOND)))
    assert mine.to_dict() == mobzoo.setup("gangster", components=SECOND_MAP).to_dict()


TILE = "{ points = [7, 4, 2], spaces = 12 },"
FAULTS = [
    (changed('["Gold Coast",', '["Gold Cost",'), "places: unknown place 'Gold Cost' in the roads"),
    (changed('harbour = "Gold Coast"', 'harbour = "Pier"'), "harbour: unknown place 'Pier'; the"),
    (changed('three = "Cicero"', 'three = "gold coast"'), "closed_with_three: must be a district"),
    (changed('name = "Cicero"', 'name = "west side"'), "places: the place 'West Side' is given tw"),
    (changed('["Gold Coast",', '["North Side",'), "places: 'North Side' has a road to itself"),
    (changed('name = "Cicero"', 'name = " "'), "places[5].name: a name must have 1 to 60 char"),
    (changed('name = "Cicero"', "name = 42"), "places[5].name: a name must be text in quotes"),
    (changed('name = "Cicero"', r'name = "\u001b[2J"'), "places[5].name: a name can't hold contr"),
    (changed("x = 0.0", "x = nan"), "places[5].x: must be a finite number"),
    (changed("x = 0.0, ", ""), "places[5].x: this key is missing"),
    (changed('["Gold Coast", "Stickney"]', '"Stickney"'), "places[1].roads: must be a list"),
    (re.sub('.*name = "Cicero".*', "", DEFAULT), "places: there must be 11 places, counting the"),
    (changed(TILE, ""), "tiles: there must be 15 tiles, not 14"),
    (changed(TILE, "7,"), "tiles[3]: must be a table with the keys points, spaces, not 7"),
    (changed("[7, 4, 2]", "[16, 4]"), "tiles[3].points[1]: must be a whole number from 0 to 15"),
    (changed("[7, 4, 2]", "[7, -1]"), "tiles[3].points[2]: must be a whole number from 0 to 15"),
    (changed("[7, 4, 2]", "[true]"), "tiles[3].points[1]: must be a whole number from 0 to 15"),
    (
        changed("[7, 4, 2]", "[6, 5, 4, 3, 2, 1]"),
        "tiles[3].points: a tile pays 1 to 5 ranks, not 6",
    ),
    (changed("spaces = 16", "spaces = 17"), "tiles[1].spaces: must be less than or equal to 16"),
    (changed("spaces = 16", 'spaces = "16"'), "tiles[1].spaces: must be a whole number, without"),
    (changed("spaces = 16", "room = 16"), "tiles[1]: unknown key 'room'; the choices are: points"),
    (changed("5, 6]", "5]"), "casino: there must be 6 cards, not 5"),
    (changed("door = 5", "door = 6"), "equipment: there must be 30 tiles, not 31"),
    (
        changed("door = 5", "door = 5\nequipment.DOOR = 5"),
        "equipment: the key 'door' is given twice",
    ),
    (changed("door = 5", "door = 5\nequipment.door = 5"), "the line is 'equipment.door = 5'"),
    (changed("door = 5", "door = 0x" + "f" * 5000), "30, not a huge number"),
    (changed("door = 5", "siren = 5"), "equipment: unknown key 'siren'; the choices are: bodyg"),
    (changed('"?"', "?"), 'write ? as "?"'),
    (changed('"Cicero"', "\u201cCicero\u201d"), "use straight quotes"),
    (changed("door = 5", "door\u200b = 5"), "the character there is ZERO WIDTH SPACE"),
    ("```toml\n" + DEFAULT, "(at line 1, column 1); the text there is '```toml'"),
    (SECOND.encode("cp1252"), "line 7 is not UTF-8"),
    (DEFAULT + "#" * 1_000_000, "the file is over the limit of 1 MB"),
    ("a" + ".a" * 400_000 + " = 1", "line 1 has a key with too many dots"),
    ("a = " + "[" * 100_000, "nested too deeply"),
    ("", "places: this key is missing"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_faulty_file_is_refused_with_its_name_the_key_and_the_cause(file, content, message):
    path = file(content)
    with pytest.raises(mobzoo.MobZooError, match=re.escape(message)) as refusal:
        mobzoo.setup("gangster", components=path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert "\n" not in str(refusal.value)


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path / "none.toml", tmp_path):
        with pytest.raises(mobzoo.MobZooError, match=re.escape(str(path))):
            mobzoo.setup("gangster", components=path)


def test_a_cut_off_district_is_refused():
    with pytest.raises(mobzoo.MobZooError, match=r"places: no road leads .* to 'North Side'$"):
        mobzoo.setup("gangster", components=with_roads({"North Side": []}))


def test_a_district_that_only_the_closed_one_leads_to_is_refused():
    fault = r"closed_with_three: without 'Cicero', no road leads .* to 'South Side'$"
    with pytest.raises(mobzoo.MobZooError, match=fault):
        mobzoo.setup("gangster", components=with_roads({"South Side": ["Cicero"]}))


def test_a_map_on_which_a_car_could_be_stuck_is_refused():
    table = tomllib.loads(DEFAULT)
    for place in table["places"]:
        place["roads"] = [] if place["name"] == "The Loop" else ["The Loop"]
    with pytest.raises(mobzoo.MobZooError, match="places: no route of 2 steps starts in 'The Lo"):
        mobzoo.setup("gangster", components=table)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_a_second_map_plays_from_a_file_without_compiling(players):
    next(random_game(players))
    compiled = list(getattr(GAME.kernels.play, "signatures", []))
    *_, env = random_game(players, components=SECOND_MAP)
    visited = {event.values["place"] for event in env.view().events if event.kind == "drive"}
    assert {"Docks", "Market"} <= visited
    assert ("Old Town" in visited) == (players != 3)
    assert list(getattr(GAME.kernels.play, "signatures", [])) == compiled


def test_a_stored_setup_rebuilds_the_map_without_the_file(file):
    path = file(SECOND)
    setup = mobzoo.setup("gangster", 3, components=path)
    path.unlink()
    again = mobzoo.setup(**json.loads(json.dumps(setup.to_dict())))
    assert again.template.tobytes() == setup.template.tobytes()
    assert again.components_digest == setup.components_digest
    assert again.components_digest != mobzoo.setup("gangster", 3).components_digest


def test_odd_names_stay_text_and_keep_action_names_unique(file):
    odd = {
        "Market": "{seat} %s",
        "Station": "[bold]1e3",
        "Tannery": "two in Docks",
        "Brewery": "<b>&amp;",
        "Docks": "007",
    }
    text = SECOND
    for name, other in odd.items():
        text = text.replace(f'"{name}"', f'"{other}"')
    for env in random_game(components=file(text)):
        view = env.view()
        assert len(set(map(view.action_name, view.legal_actions))) == len(view.legal_actions)
    story = "\n".join(map(str, view.events))
    for name in odd.values():
        assert name in view.text()
        assert name in story


def with_tenth_district(tmp_path, name):
    path = tmp_path / "mine.toml"
    text = mobzoo.get_game("gangster").default_components.read_text()
    path.write_text(text.replace("Stockyards", name), encoding="utf-8")
    return mobzoo.setup("gangster", components=path)


@pytest.mark.parametrize("spelling", ["LEVEE", " levee ", "\u202aLe\u200cvee\u202c"])
def test_a_name_of_ones_own_is_the_same_component_however_it_is_typed(tmp_path, spelling):
    digest = with_tenth_district(tmp_path, "Levee").components_digest
    assert with_tenth_district(tmp_path, spelling).components_digest == digest
    assert with_tenth_district(tmp_path, "Levy").components_digest != digest


def test_a_stock_of_one_kind_still_equips_every_car():
    parts = mobzoo.setup("gangster").to_dict()["components"]
    parts["equipment"] = dict.fromkeys(parts["equipment"], 0) | {"door": 30}
    env = mobzoo.env("gangster", players=5, components=parts)
    env.reset(seed=0)
    assert [colour["equipment"] for colour in env.view().to_dict()["colours"]] == [["door"]] * 5
    assert env._state.stock_drawn == 30
