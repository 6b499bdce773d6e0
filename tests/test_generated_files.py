"""Playthroughs and the games' reference pages match the code."""

import pytest

import mobzoo
from tools import game_tables, playthrough


@pytest.mark.parametrize("name", mobzoo.list_versions())
def test_the_playthrough_is_current_and_short(name):
    kept = (playthrough.FOLDER / f"{name}.txt").read_text(encoding="utf-8")
    hint = f"if the change is meant, run `python -m tools.playthrough {name}`"
    assert playthrough.playthrough(name) == kept, hint
    assert len(kept.splitlines()) <= 500


@pytest.mark.parametrize("name", mobzoo.list_versions())
def test_the_reference_page_is_current(name):
    page = (game_tables.FOLDER / f"{name}.md").read_text(encoding="utf-8")
    hint = f"run `python -m tools.game_tables {name}`"
    assert game_tables.reference(mobzoo.get_game(name)) == page, hint
