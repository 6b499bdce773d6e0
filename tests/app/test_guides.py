"""What people are told about each game: its sheet, its decisions, its sums and its log."""

import re
from collections import Counter
from functools import cache
from xml.etree import ElementTree

import pytest

import mobzoo
import mobzoo_agents
from mobzoo import Event, MobZooError
from mobzoo_app.play.steps import Steps
from mobzoo_app.play.table import Table
from mobzoo_app.play.wording import Names
from mobzoo_app.web.help import help_for
from mobzoo_app.web.scene import scene

SVG = "{http://www.w3.org/2000/svg}"
FULL = [("explosiv", 4), ("gangster", 5), ("bootleggers-v1", 6), ("nostra_city-v1", 5)]
OTHERS = [("explosiv", 2), ("gangster", 2), ("bootleggers-v0", 3), ("nostra_city-v0", 3)]


@cache
def played(game, players):
    """The end of a game, and the last view in it of each sort of choice."""
    env, views = mobzoo.env(game, players), {}
    env.reset(seed=1)
    agent, kind_of = (
        mobzoo_agents.load("heuristic", env.setup, seed=0),
        env.setup.game.actions.kind_of,
    )
    while legal := (view := env.view()).legal_actions:
        views[kind_of(legal[0]).name, kind_of(legal[-1]).name] = view
        env.step(agent.act(view))
    return env, list(views.values())


def at_the_end(game, players, seat=0):
    return scene(Table(played(game, players)[0], seat, ["random"], 0), 0)


def total(scoring, seat):
    shown = scoring["totals"][seat] if scoring["totals"] else "0"
    return int(re.sub("[$G]", "", shown).replace("\u2212", "-"))


@pytest.mark.lengthy
@pytest.mark.parametrize("width", [360, 390, 1000])
@pytest.mark.parametrize(("game", "players"), FULL)
def test_a_sheet_has_no_small_or_cut_text_and_every_move_of_the_frame(game, players, width):
    def clickable(drawing):
        groups = drawing.iterfind(".//*[@data-actions]")
        return {action for group in groups for action in group.get("data-actions").split()}

    for view in played(game, players)[1]:
        names = Names.at_a_table(view.setup.game, players, view.seat).seats
        sheet = ElementTree.fromstring(view.setup.game.guide.sheet(view, names, width))
        texts = list(sheet.iter(f"{SVG}text"))
        assert min(float(text.get("font-size")) for text in texts) >= 12
        assert [text.text for text in texts if "…" in text.text] == []
        assert clickable(sheet) == clickable(ElementTree.fromstring(view.svg()))
        *_, wide, tall = map(float, sheet.get("viewBox").split())
        assert wide == width or (game == "gangster" and width < 740)
        assert max(float(text.get("y")) for text in texts) < tall


@pytest.mark.lengthy
@pytest.mark.parametrize(("game", "players"), FULL + OTHERS)
def test_every_decision_is_explained_and_no_seat_goes_by_its_number(game, players):
    for view in played(game, players)[1]:
        shown = scene(Table(view.sample(seed=0), view.seat, ["random"], 0), view.history_length)
        assert shown["decision"]["follows"]
        talk = shown["talk"] or {"menu": [], "promises": []}
        terms = [term for to in talk["menu"] for term in to["give"]]
        words = [*shown["decision"].values(), *(move["name"] for move in shown["moves"])]
        words += [at["text"] for term in terms for at in term["details"]]
        words += [shown["board_text"], shown["svg"], *(at["text"] for at in talk["promises"])]
        assert re.findall(r"player_\d|protection|no thug card", " ".join(words)) == []
    end = at_the_end(game, players)
    assert "player_" not in str([[line["text"] for line in end["log"]], end["scorings"]])
    assert end["scorings"][-1]["at"] == len(end["log"])


@pytest.mark.lengthy
@pytest.mark.parametrize(("game", "players"), FULL[:2] + OTHERS[:2] + [FULL[3], OTHERS[3]])
def test_the_sums_add_up_to_the_scores(game, players):
    scorings = at_the_end(game, players)["scorings"]
    assert len(scorings) == {("explosiv", 2): 5}.get((game, players), 2 if "city" in game else 3)
    totals = [sum(total(one, seat) for one in scorings) for seat in range(players)]
    assert totals == played(game, players)[0].scores


@pytest.mark.lengthy
def test_the_sums_of_the_sales_are_what_the_money_changes_by():
    env = mobzoo.env("bootleggers-v1", 4, rounds=8)
    env.reset(seed=2)
    agent, before = mobzoo_agents.load("heuristic", env.setup, seed=0), None
    while not env.over:
        view = env.view()
        if view.to_dict()["phase"] not in ("sales", "debts"):
            before = env.scores
        elif env.view()._state.talk.stage:  # a bribe at a dock is no sale
            env.step(env.setup.game.terms.passing)
            continue
        env.step(agent.act(view))
    last = scene(Table(env, 0, ["random"], 0), 0)["scorings"][-1]
    assert [had + total(last, seat) for seat, had in enumerate(before)] == env.scores
    assert last["title"] == "The sales of round 8"


@pytest.mark.lengthy
def test_a_payday_says_which_districts_doubled():
    for payday in at_the_end("gangster", 5)["scorings"]:
        doubled = [part for part in payday["parts"] if part["heading"].endswith(", doubled")]
        assert len(doubled) == 8
        for line in (line for part in doubled for line in part["sums"] if "+" in line["points"]):
            assert 2 * int(re.search(r"(\d+)\)? \u00d7 2", line["text"])[1]) == int(line["points"])


@pytest.mark.lengthy
@pytest.mark.parametrize(("game", "players"), [FULL[3], OTHERS[3]])
def test_the_verdict_marks_the_winners(game, players):
    seats = at_the_end(game, players)["scorings"][-1]["parts"][:players]
    marked = [seat for seat, part in enumerate(seats) if part["heading"].endswith("(winner)")]
    assert marked == played(game, players)[0].winners


@pytest.mark.parametrize("game", mobzoo.list_versions())
def test_every_event_is_grammatical_for_you(game):
    game = mobzoo.get_game(game)
    names, wrong = Names.at_a_table(game, 3, 0), []
    for kind in game.events.values():
        values = dict.fromkeys(kind.values, 2) | {"outcome": "wins"}
        text = kind.sentence.format(seat="player_0", **values)
        said = names.event(Event(kind.name, 0, values, True, text))
        third_person = (
            r"^You( \(2\))?( now)? (?!pass\b)\w+(s|she|sn't)\b| and \w+s \d|\b(its|their)\b"
        )
        if said.startswith("You ") and re.search(third_person, said):
            wrong.append(said)
    assert wrong == []


def test_a_replay_names_the_seats_as_the_table_did():
    game = mobzoo.get_game("explosiv")

    def seats(*sitters):
        return Names.in_a_replay(game, 2, sitters or None).seats

    assert seats("random", "person") == Names.at_a_table(game, 2, 1).seats == ["Ace", "You"]
    assert seats("search", "search") == ["Ace", "Bugsy"]
    assert seats("search", "random") == ["search", "random"]
    assert seats() == ["player_0", "player_1"]


def test_marks_count_from_1_beside_names_and_from_0_beside_player_0():
    def marks(svg):
        return Counter(re.findall(r'font-size="13.8"[^>]*>(\d)<', svg))

    view = Table.deal(mobzoo.setup("explosiv", 2), 0, ["random"], 1).view()
    assert marks(view.svg()) == {"0": 1, "1": 1}
    assert marks(view.svg(["You", "Bugsy"])) == {"1": 1, "2": 1}


@pytest.mark.lengthy
@pytest.mark.parametrize(("game", "players"), FULL + OTHERS[1:])
def test_a_begun_move_shows_nothing_that_depends_on_a_secret_or_on_luck(game, players):
    """So to take it back is no way to peek, and the real game goes as the copy did."""
    begun = 0
    for view in played(game, players)[1]:
        for action in view.legal_actions[-6:]:
            if (steps := Steps(view, [action])).whole:
                continue
            begun += 1
            for seed in (1, 2):
                other = view.sample(seed)
                other.step(action)
                assert other.view().to_dict() == steps.view.to_dict()
                assert other.view().history[view.history_length :] == tuple(steps.events)
    assert begun or game == "explosiv"


@pytest.mark.lengthy
def test_a_move_is_played_only_once_it_is_whole():
    def collects(view):
        return view.action_name(view.legal_actions[-1]).startswith("collect")

    table = Table.deal(mobzoo.setup("nostra_city-v1", 3, negotiation="off"), 0, ["random"], 1)
    assert collects(table.view())
    actions = [table.view().legal_actions[-1]]
    steps = table.take(actions)
    assert (steps.whole, table.moves) == (False, 0)
    actions.append(steps.view.legal_actions[0])
    for faulty in ([*actions, actions[-1]], [actions[0], actions[0]], [10**9]):
        with pytest.raises(MobZooError, match="not one of your moves"):
            table.take(faulty)
    assert table.moves == 0
    assert table.take(actions) is None
    assert list(table.replay().actions) == actions


@pytest.mark.lengthy
def test_a_card_whose_target_the_rules_choose_is_shown_before_it_is_played():
    env = mobzoo.env("bootleggers-v1", 3, negotiation="off")
    agent = mobzoo_agents.load("heuristic", env.setup, seed=0)
    env.reset(seed=0)
    while True:
        view = env.view()
        cards = [at for at in view.legal_actions if view.action_name(at).startswith("play ")]
        if sure := [card for card in cards if Steps(view, [card]).is_a_surprise]:
            break
        env.step(agent.act(view))
        if env.over:
            env.reset()
    table, before = Table(env, view.seat, ["random"], 0), env.decisions
    begun = scene(table, 0, begun=table.take(sure[:1]))["begun"]
    assert (begun["whole"], table.moves) == (True, before)
    assert [line.split()[1] for line in begun["told"][:2]] in (["play", "name"], ["play", "ask"])
    assert table.take(sure[:1], sure=True) is None
    assert table.moves == before + 1


@pytest.mark.lengthy
@pytest.mark.parametrize(("game", "players"), FULL)
def test_the_help_has_a_key_and_the_games_cards(game, players):
    found = help_for(Table(played(game, players)[0], 0, ["random"], 0))
    cards = {card["name"]: card["text"] for sort in found["cards"] for card in sort["cards"]}
    name, does = {
        "explosiv": ("+6", "As a bomb, \u22123"),
        "gangster": ("Trunk", "The trunk holds two"),
        "bootleggers-v1": ("Hit", "destroy a marker"),
        "nostra_city-v1": ("Lidia Baldini", "This wiseguy's bid counts $10k more. \u22121 respect"),
    }[game]
    assert cards[name] == does
    assert all(cards.values())
    assert len(found["how_to_play"]) >= 5
    assert len({symbol["svg"] for symbol in found["key"]}) == len(found["key"]) > 5


@pytest.mark.lengthy
@pytest.mark.usefixtures("with_bribes")
def test_a_game_with_no_guide_is_still_shown_and_played():
    table = Table.deal(mobzoo.setup("bribes"), 0, ["random"], 1)
    assert help_for(table)["how_to_play"] == [table.setup.game.summary]
    assert scene(table, 0, 390)["decision"] == {"question": "Your move", "follows": ""}
    while not table.over:
        assert table.take(table.view().legal_actions[:1]) is None
        table.advance()
    assert scene(table, 0, 390)["scorings"] == []
