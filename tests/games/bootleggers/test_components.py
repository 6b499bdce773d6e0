"""Bootleggers' options and component file."""

import pytest

import mobzoo
from mobzoo.games.bootleggers import GAME


def edited(tmp_path, old, new):
    text = GAME.default_components.read_text()
    assert old in text
    path = tmp_path / "mine.toml"
    path.write_text(text.replace(old, new, 1))
    return path


def test_a_file_replaces_the_stand_in_muscle_costs(tmp_path):
    path = edited(tmp_path, "up_to = 72, cost = 4", "up_to = 72, cost = 7")
    state = GAME.state(mobzoo.setup("bootleggers", components=path).template[0])
    assert (state.muscle_costs[66], state.muscle_costs[67]) == (3, 7)


def test_a_typed_name_stays_text(tmp_path):
    env = mobzoo.env("bootleggers", components=edited(tmp_path, "Mother's", " {seat}  <b> "))
    env.reset(seed=0)
    assert "  {seat} <b> (closed" in env.view().text()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("influence = 22", "influence = 20", "men_of_action: these cards must number 47, not 45"),
        ("cards = 6", "cards = 7", "trucks: there must be 14 truck cards, not 15"),
        ("up_to = 72", "up_to = 70", "muscle: `up_to` must rise to 72"),
        ("shaded = 3", "shaded = 6", r"speakeasies\[1\]: 6 shaded circles"),
        ("circles = 9", "circles = 300", r"speakeasies\[2\].circles: .* 20"),
        ("Mother's", "texas lil's", "is given twice"),
    ],
)
def test_a_faulty_file_names_the_file_the_key_and_the_cause(tmp_path, old, new, cause):
    with pytest.raises(mobzoo.MobZooError, match=f"mine.toml: .*{cause}"):
        mobzoo.setup("bootleggers", components=edited(tmp_path, old, new))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rounds": 10}, "rounds: .*8 or 12"),
        ({"negotiation": "some"}, "'full', 'trade' or 'off'"),
        ({"muted": [4]}, "a muted seat must be a whole number from 0 to 3"),
        ({"offers": 0}, "offers: "),
        ({"players": 2}, "from 3 to 6"),
    ],
)
def test_a_bad_option_names_the_choices(options, cause):
    with pytest.raises(mobzoo.MobZooError, match=cause):
        mobzoo.setup("bootleggers", **options)
