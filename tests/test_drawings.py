import json
import re
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import ImageFont

import mobzoo
from mobzoo import MobZooError
from mobzoo.core.drawing import raster
from mobzoo.core.drawing.lettering import fitted, width_of
from mobzoo.core.text_board import COLUMNS
from mobzoo.testing.positions import random_moves

SVG = "{http://www.w3.org/2000/svg}"
TABLES = [
    (name, players)
    for name in mobzoo.list_versions()
    for counts in [mobzoo.get_game(name).players]
    for players in (counts[0], counts[-1])
]
# The kinds of action that only a button can offer.
POINT_AT_NOTHING = {
    *("pass", "yes", "no", "end_turn", "new still", "size", "amount"),
    *("give", "ask", "send", "accept", "counter", "haggle"),
}
# What an action's name says must be written on the things that carry the action.
SUBJECTS = [
    r"play (\d) on (row \d)",
    r"(?:drive (\d) to|(?:un)?load \w+ in|bump \w+ to) (.+)",
    r"take (?!two dice|the \w+ truck|back)(.+)",
    r"(?:place influence at|improve|send the truck to) (.+)",
    r"bid (\d+) .*",
    r"(?:make an offer to|choose) (player_\d)",
    r"(?:choose|send) truck \d+ \((.+)\).*",
    r"(?:choose|add a die to) (remote) still (\d)",
    r"(?:commit|aim at) (.+)",
    r"play (.+) on (player_\d)",
    r"make (player_\d) .*",
    r"collect on (?:the )?(.+?)(?: racket)?",
    r"(?:bribe with|give|add|take back|discard) (\$\d+k)( \w+ \d)?\b.*",
]


@cache
def views(game, players):
    """The acting seat's view at the first and a late decision of each sort, and at the end."""
    env, first, late = mobzoo.env(game, players), {}, {}
    kinds = env.setup.game.actions.kinds
    for seed in range(2):
        env.reset(seed=seed)
        for _ in random_moves(env, seed):
            mask = env.observe(env.agent_selection)["action_mask"]
            sort = np.maximum.reduceat(mask, [kind.start for kind in kinds])
            sort = tuple(k.name for k, on in zip(kinds, sort, strict=True) if on)
            sort = tuple(name for name in sort if name not in POINT_AT_NOTHING) or sort[:1]
            late[sort] = env.view()
            first.setdefault(sort, late[sort])
    return [*first.values(), *late.values()]


@cache
def drawings(game, players):
    return [(view, ElementTree.fromstring(view.svg())) for view in views(game, players)]


def playable(drawing):
    return [
        (group, [int(action) for action in group.get("data-actions").split()])
        for group in drawing.iterfind(".//*[@data-actions]")
    ]


def edges(rect):
    x, y, width, height = (float(rect.get(key)) for key in ("x", "y", "width", "height"))
    return x, y, x + width, y + height


def words_on(drawing, group):
    left, top, right, bottom = edges(group.find(f"{SVG}rect"))
    return " ".join(
        text.text
        for text in drawing.iter(f"{SVG}text")
        if left <= float(text.get("x")) <= right and top <= float(text.get("y")) <= bottom
    ).casefold()


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_just_the_legal_moves_can_be_clicked(game, players):
    for view, drawing in drawings(game, players):
        offered = {action for _, actions in playable(drawing) for action in actions}
        kind_of = view.setup.game.actions.kind_of
        assert offered == {a for a in view.legal_actions if kind_of(a).name not in POINT_AT_NOTHING}


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_a_move_is_on_the_things_that_its_name_names(game, players):
    checked = 0
    for view, drawing in drawings(game, players):
        things = [(words_on(drawing, group), actions) for group, actions in playable(drawing)]
        for action in view.legal_actions:
            name = view.action_name(action)
            found = next(filter(None, (re.fullmatch(form, name) for form in SUBJECTS)), None)
            carriers = [words for words, actions in things if action in actions]
            for subject in filter(None, found.groups() if found else ()):
                assert any(subject.casefold() in words for words in carriers), (name, carriers)
                checked += 1
    assert checked > 20


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_all_fits_in_the_frame_and_no_word_of_the_game_is_cut_short(game, players):
    for _, drawing in drawings(game, players):
        for left, top, right, bottom in map(edges, drawing.iter(f"{SVG}rect")):
            assert 0 <= left <= right <= 1200
            assert 0 <= top <= bottom <= 800
        assert [at.text for at in drawing.iter(f"{SVG}text") if re.search(r"\S…", at.text)] == []


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_a_text_board_fits_a_terminal(game, players):
    lines = [line for view in views(game, players) for line in view.text().splitlines()]
    assert max(map(len, lines)) <= COLUMNS


@pytest.mark.parametrize(("game", "players"), TABLES[::2])
def test_a_drawing_changes_with_what_is_open_and_never_with_a_secret(game, players):
    for view in views(game, players):
        truth = view.sample(seed=0)
        for agent in (f"player_{view.seat}", f"player_{(view.seat + 1) % players}"):
            seen = truth.view(agent)
            assert seen.sample(seed=1).view(agent).svg() == seen.svg()
        if view.legal_actions:
            before = view.svg()
            truth.step(view.legal_actions[-1])
            assert truth.view(f"player_{view.seat}").svg() != before


@pytest.mark.parametrize("game", ["bootleggers", "nostra_city"])
def test_a_seat_is_shown_its_own_secrets(game):
    def differs_for_a_rival(view):
        rival = f"player_{(view.seat + 1) % 3}"
        return view.sample(seed=0).view(rival).svg() != view.sample(seed=1).view(rival).svg()

    assert any(map(differs_for_a_rival, views(game, 3)))


@pytest.mark.parametrize("game", ["bootleggers", "nostra_city"])
def test_the_offer_on_the_table_is_written_out(game):
    offers = 0
    for view, drawing in drawings(game, 3):
        words = " ".join(text.text for text in drawing.iter(f"{SVG}text"))
        if offer := view.to_dict()["talk"]["offer"]:
            offers += bool(offer["gives"] + offer["asks"])
            assert all(term["text"] in words for term in offer["gives"] + offer["asks"])
    assert offers


def test_the_end_names_the_winner():
    env = mobzoo.env("explosiv", 2)
    env.reset(seed=0)
    list(random_moves(env, 0))
    winner = ["Ada", "Bo"][np.argmax(env.scores)]
    assert f">Won by {winner}<" in env.view().svg(["Ada", "Bo"])


@pytest.mark.parametrize("game", mobzoo.list_games())
def test_names_of_seats_and_components_stay_text(game):
    stored = json.dumps(mobzoo.setup(game).to_dict()["components"])
    for number, name in enumerate(("Stickney", "Mother's", "Agnello", "Baldini", "Corvino")):
        stored = stored.replace(name, f'<i>&{{0}}\\"{number}')
    env = mobzoo.env(game, 3, components=json.loads(stored))
    env.reset(seed=0)
    names = ['"><script>', "\x00\x1b\ud800\uffff\u202e\\1", "\N{CJK UNIFIED IDEOGRAPH-9F8D}" * 999]
    drawing = ElementTree.fromstring(env.view("player_0").svg(names).encode())
    tags = {element.tag.removeprefix(SVG) for element in drawing.iter()}
    assert tags <= {"svg", "g", "title", "rect", "circle", "path", "text"}
    words = "".join(drawing.itertext())
    assert names[0] in words
    assert game == "explosiv" or '<i>&{0}"' in words


@pytest.mark.parametrize("names", ["ab", ["a"], ["a", 2], 7])
def test_there_must_be_a_name_for_each_seat(names):
    with pytest.raises(MobZooError, match="2 strings"):
        views("explosiv", 2)[0].svg(names)


@pytest.mark.usefixtures("with_bribes")
def test_a_game_with_no_drawing_shows_its_text_and_its_moves():
    env = mobzoo.env("bribes")
    env.reset(seed=0)
    view = env.view()
    drawing = ElementTree.fromstring(view._repr_svg_())
    assert set(view.text().splitlines()) <= {text.text for text in drawing.iter(f"{SVG}text")}
    moves = {words_on(drawing, group): actions for group, actions in playable(drawing)}
    assert moves == {view.action_name(action).casefold(): [action] for action in view.legal_actions}


@pytest.mark.parametrize("family", ["sans-serif", "serif", "monospace"])
def test_words_are_drawn_without_the_systems_fonts(family, monkeypatch):
    render = raster.resvg_py.svg_to_bytes
    monkeypatch.setattr(
        raster.resvg_py,
        "svg_to_bytes",
        lambda **given: render(**given | {"skip_system_fonts": True}),
    )
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 30">'
        f'<text y="20" font-size="20" font-family="{family}">Mob</text></svg>'
    )
    assert np.array(raster.raster(svg, 60)).min() < 50


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize("words", ["The Real McCoy", "promises: 12 kept,", "WWW mmm $100G", "Côte"])
def test_fitted_words_are_no_wider_in_the_real_font(words, bold):
    font = ImageFont.truetype(raster._font_files()[bold], 100)
    assert font.getlength(words) == pytest.approx(width_of(words, 100, bold), rel=0.07)
    line, size = fitted(words * 5, 14, 80, bold)
    assert line.endswith("…")
    assert font.getlength(line) * size / 100 < 83
