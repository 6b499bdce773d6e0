"""Users' component files."""

import re

import pytest

import mobzoo
from mobzoo.testing import soak
from tests.games.nostra_city.table import COMPONENTS, table


def edited(path, value):
    """The default components with one entry replaced, or with `...` dropped."""
    whole = part = COMPONENTS.model_dump(mode="json")
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in parents:
        part = part[key]
    if value is ...:
        del part[last]
    else:
        part[last] = value
    return whole


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("wiseguys.3", ..., "wiseguys: there must be 20 entries, not 19"),
        ("turfs.0", ..., "turfs: there must be 14 entries, not 13"),
        ("verdict_start.0", 21, "less than or equal to 20, not 21"),
        ("bills.0.count", 11, "must add up to 52, not 53"),
        ("bills.0.dealt", 3, "10 bills can't give 5 players 3 each"),
        ("bills.5.value", 500, "bills[6].value"),
        ("bills.1.jury", None, "both a jury icon and a corruption value"),
        ("wiseguys.0.power", "flies", "unknown power 'flies'; the choices are: vendetta if raided"),
        ("wiseguys.1.amount", 6, "'richer racket' needs an amount from 1 to 5, not 6"),
        ("wiseguys.3.amount", 1, "'turf stays free' takes no amount"),
        ("wiseguys.1.name", "gisella  AGNELLO", "is given twice"),
        ("turfs.0.boroughs", ["manhattan"], "unknown borough 'manhattan'"),
        ("investigations.2.traffic", None, "`traffic` goes with the effect 'stops traffic'"),
        ("respect_cards.0.respect", 200, "respect_cards[1].respect"),
        ("vendetta.cards.0.count", 5, "there must be 27 cards, not 28"),
        ("bonuses.fine_team", ..., "bonuses.fine_team: "),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(path, value, message):
    with pytest.raises(mobzoo.MobZooError, match=re.escape(message)):
        mobzoo.setup("nostra_city-v0", components=edited(path, value))


def test_a_file_changes_the_game_and_its_names_stay_text(tmp_path):
    source = mobzoo.get_game("nostra_city-v0").default_components.read_text()
    source = re.sub(r"verdict_start = .*", "verdict_start = [3, 4, 5]", source)
    source = re.sub(r'name = "(\w+) Agnello"', r'name = "{seat} \1 Ünal"', source)
    path = tmp_path / "mine.toml"
    path.write_text(source.replace('"richer racket"', '"Richer_Racket"'), encoding="utf-8")
    env = mobzoo.env("nostra_city-v0", 5, components=path)
    env.reset(seed=0)
    assert table(env)["verdict"] == 5
    assert any("gets {seat} " in event.text for event in env.view().events)
    assert mobzoo.setup(**env.setup.to_dict()) == env.setup


def test_the_largest_amounts_and_repeated_powers_keep_the_invariants():
    components = COMPONENTS.model_dump(mode="json")
    wiseguys = components["wiseguys"]
    for index, wiseguy in enumerate(wiseguys):
        model = COMPONENTS.wiseguys[(1, 5, 7, 9, 10, 11, 14, 15, 16, 4)[index % 10]]
        wiseguy.update(power=model.power, amount=model.amount and 5, respect=9 - index % 19)
    components["vendetta"]["cards"][2]["amount"] = 5
    components["bills"][5].update(value=100, corruption=9)
    for players in (3, 5):
        setup = mobzoo.setup("nostra_city-v0", players, components=components, negotiation="off")
        assert soak(setup, 200).decisions.min() > 0
