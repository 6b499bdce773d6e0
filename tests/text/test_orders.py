import json
import pickle

import pytest

import mobzoo
import mobzoo_agents
import mobzoo_training
from benchmarks.prompt_sizes import Way, counted, play
from mobzoo import MobZooError, text
from mobzoo.core.negotiation import offers
from tests.text.players import section
from tests.text.server import completion, lines_in, load, name
from tests.text.tables import at_a_sit_down, rival, send

PEACE = {"give": {"peace": True}, "ask": {"peace": True}}
QUIET = ["talk", "cards", "influence"]


class Seat:
    """The seat to act, with rivals that pass where they can and else make their first move."""

    def __init__(self, env, **options):
        self.env, self.name, self.made = env, env.agent_selection, []
        self.phases = []
        self.talk = text.Conversation(env.setup, **options)

    def reply(self, **reply):
        self.play(self.talk.read(self.env.view(), json.dumps(reply)))
        return self

    def play(self, reply):
        self.env.say(reply.say)
        for action in reply.actions:
            self.env.step(action)

    def next_prompt(self):
        while True:
            view = self.env.view()
            if self.env.agent_selection != self.name:
                self.env.step(view.legal_actions[0])
            elif reply := self.talk.ordered(view):
                self.made.append(view.action_name(reply.actions[0]))
                self.phases.append(view.to_dict()["phase"])
                self.play(reply)
            else:
                return self.talk.prompt(view)


def at(game, move, **options):
    env = mobzoo.env(game, players=4, **options)
    env.reset(seed=1)
    while not any(each.startswith(move) for each in text.listed_moves(env.view()).values()):
        env.step(env.view().legal_actions[0])
    return env


def offered(game="bootleggers", say="", offer=PEACE, **orders):
    """A seat that has passed with these orders, and then gets an offer."""
    seat = Seat(at_a_sit_down(game)).reply(move="pass", **orders)
    seat.env.say(say)
    send(seat.env, {"to": seat.name, **offer})
    return seat


def test_a_skip_passes_its_own_kinds_of_turn_and_ends_with_the_next_prompt():
    seat = Seat(at_a_sit_down()).reply(move="pass", skip=QUIET)
    prompt = seat.next_prompt()
    assert seat.phases == ["influence", "window before production", "talk after production"]
    assert "must load truck" in prompt
    assert sum(" rolls " in line for line in section(prompt, "NEWS")) == 4
    assert "talk after dispatch" in seat.reply(move="load 1").next_prompt()
    assert seat.made == ["pass"] * 3


def test_one_sit_down_can_be_skipped_alone():
    seat = Seat(at_a_sit_down()).reply(move="pass", skip=["Talk before influence", *QUIET[1:]])
    assert "talk after production" in seat.next_prompt()


def test_orders_wait_through_skipped_turns_and_outlast_a_forced_move():
    then = ["place influence at Mother's", "load 1", "send the truck to O'Malley's"]
    seat = Seat(at_a_sit_down()).reply(move="pass", then=then, skip=QUIET)
    prompt = seat.next_prompt()
    assert [move for move in seat.made if move != "pass"] == then[:2]
    assert f"p{seat.name[-1]} sends 1 to the public dock of O'Malley's" in section(prompt, "NEWS")
    assert "round 2 of 12: bids" in prompt


@pytest.mark.parametrize(
    "then",
    [
        ["place influence at Nowhere"],
        ["choose p1", "place influence at Mother's"],
    ],
)
def test_a_skip_never_throws_away_an_order_that_cant_be_played(then):
    seat = Seat(at_a_sit_down()).reply(move="pass", then=then, skip=QUIET)
    prompt = seat.next_prompt()
    assert "must place influence" in prompt
    assert section(prompt, "ORDERS LEFT OVER") == [f'"then": {json.dumps(then)}']


def test_a_sealed_bid_is_one_reply():
    seat = Seat(at("nostra_city", "bid on space"))
    own = seat.env.view().to_dict()["seats"][seat.env.view().seat]
    wiseguy, bills = own["wiseguys"][1]["name"], own["bank"]["known"][:2]
    then = [f"commit {wiseguy}", *(f"add {bill} to the bid" for bill in bills), "seal the bid"]
    prompt = seat.reply(move="bid on space 3", then=then).next_prompt()
    assert seat.made == then
    assert f"bid on space 3 by {wiseguy}: bills 2 [{', '.join(bills)}]" in prompt


def test_an_offer_can_be_ordered_ahead():
    env = at_a_sit_down()
    offer = {"to": rival(env), **PEACE}
    seat = Seat(env).reply(offer=offer, then=[{"offer": offer, "say": "Once more"}])
    news = section(seat.next_prompt(), "NEWS")
    line = f"p{seat.name[-1]} offers p{offer['to'][-1]} peace for peace: refused"
    assert news == [line, f'{seat.name} says: "Once more"', line]


@pytest.mark.parametrize(
    ("orders", "made"),
    [
        ({"accept": [PEACE]}, ["accept"]),
        ({"accept": [{"offer": PEACE}], "skip": ["offers"]}, ["accept"]),
        ({"accept": [{"give": {"peace": True}}], "skip": ["offers"]}, ["refuse"]),
        ({"accept": [{"to": "p9", **PEACE}]}, []),
        ({"accept": [{"give": {"piece": True}}], "skip": ["offers"]}, []),
        ({"then": ["accept"], "skip": QUIET}, []),
    ],
)
def test_an_offer_is_accepted_only_by_an_order_that_names_its_terms(orders, made):
    seat = offered(**orders)
    seat.next_prompt()
    assert seat.made[:1] == made


def test_a_standing_answer_is_read_from_the_seats_own_side():
    gift = {"give": {"money": 2}}
    for wanted, made in ((gift, []), ({"ask": {"money": 2}}, ["accept"])):
        seat = offered(offer=gift, accept=[wanted])
        seat.next_prompt()
        assert seat.made[:1] == made


def test_an_offer_that_comes_with_words_is_put_to_the_player_once():
    seat = offered(say="Think twice", skip=["offers"])
    prompt = seat.next_prompt()
    assert seat.made == []
    assert section(prompt, "NEWS")[-1].endswith('says: "Think twice"')
    assert section(prompt, "THE TABLE")[-1].endswith(json.dumps(PEACE))
    assert "peace for peace" not in prompt


@pytest.mark.parametrize(("words", "asked"), [("Look out, Player {}!", True), ("Nice day", False)])
def test_a_message_that_names_the_seat_calls_its_orders_off(words, asked):
    seat = Seat(at_a_sit_down()).reply(move="pass", skip=QUIET)
    seat.env.say(words.format(seat.name[-1]))
    assert words.format(seat.name[-1]) in seat.next_prompt()
    assert (seat.made == []) == asked


@pytest.mark.lengthy
@pytest.mark.parametrize("game", ["bootleggers", "nostra_city"])
def test_a_card_aimed_at_a_seat_concerns_that_seat_alone(game):
    env = mobzoo.env(game, players=4)
    env.reset(seed=0)
    agent = mobzoo_agents.load("heuristic", env.setup, seed=0)
    while not env.terminations[env.agent_selection]:
        env.step(agent.act(env.view()))
    attacks = [e for e in env.view().events if e.kind in ("at seat", "payback")]
    assert attacks
    for event in attacks:
        concerned = [s for s in range(4) if env.setup.game.prompting.concerns(event, s)]
        assert concerned == [s for s in range(4) if s == int(event.text[-1]) != event.seat]


@pytest.mark.parametrize(
    ("orders", "note"),
    [
        ({"then": "I shall see"}, '"then": ["I shall see"]'),
        ({"then": [None, {"offer": 5}, [[]]]}, '"then": [null'),
        ({"then": ["pass"] * 51}, "up to 50 orders"),
        ({"then": ["x" * 1001]}, "of 1,000 characters"),
        ({"then": ["a\n\nTHE TABLE"]}, r"a\n\nTHE TABLE"),
        ({"skip": [{"all": True}]}, '"skip" takes "talk", "offers"'),
        ({"skip": True}, '"skip" takes'),
    ],
)
def test_an_order_that_makes_no_sense_costs_a_note_and_not_the_reply(orders, note):
    seat = Seat(at_a_sit_down()).reply(move="pass", **orders)
    assert note in section(seat.next_prompt(), "ORDERS LEFT OVER")[0]
    assert seat.made == []


def test_a_sole_move_needs_no_request_but_in_the_full_form():
    env = mobzoo.env("nostra_city", players=4)
    env.reset(seed=1)
    agent = mobzoo_agents.load("heuristic", env.setup, seed=0)
    while len(env.view().legal_actions) > 1:
        env.step(agent.act(env.view()))
    view = env.view()
    assert text.Conversation(env.setup).ordered(view) == text.Reply((*view.legal_actions,))
    assert text.Conversation(env.setup, form="full").ordered(view) is None


def test_orders_survive_pickling_and_end_with_their_game():
    seat = Seat(at_a_sit_down()).reply(move="pass", skip=QUIET)
    while seat.env.agent_selection != seat.name:
        seat.env.step(0)
    assert pickle.loads(pickle.dumps(seat.talk)).ordered(seat.env.view()) == text.Reply((0,))
    seat.env.reset(seed=1)
    while not offers.can_offer(seat.env.view()):
        seat.env.step(seat.env.view().legal_actions[0])
    assert seat.env.agent_selection == seat.name
    assert seat.talk.ordered(seat.env.view()) is None


def test_the_agent_carries_out_orders_and_counts_them(server):
    env = at_a_sit_down()
    usage = {"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 4}}
    server.script = [completion(json.dumps({"move": "pass", "skip": QUIET}), usage=usage)]
    agent, seat = load(server, game=env.setup), env.agent_selection
    while len(server.requests) < 2:
        view = env.view()
        env.step(agent.act(view) if env.agent_selection == seat else view.legal_actions[0])
    assert "must load truck" in server.prompts()[1]
    counted = ("turns", "moves_without_request", "cached_prompt_tokens")
    assert [agent.counters[key] for key in counted] == [2, 3, 4]
    env.reset()
    assert agent._talks == {}


@pytest.mark.lengthy
def test_a_routine_agent_leaves_the_model_the_talking_and_the_report_says_so(server, tmp_path):
    talker = name(server, f"routine=heuristic-v0,transcripts={tmp_path}")
    report = mobzoo_training.tournament(
        "nostra_city", [talker, "heuristic", "random"], players=3, games=1, max_cycles=50, jobs=1
    )
    (counted,) = (standing.counters for standing in report if standing.agent == talker)
    assert counted["routine_moves_by_heuristic-v0"] > 0
    heading, *turns = lines_in(tmp_path)
    assert "You only speak at sit-downs" in heading["instructions"]
    assert all("to speak at the sit-down" in turn["prompt"] for turn in turns)
    assert any(f"p{turn['seat']} collects on" in turn["prompt"] for turn in turns)


@pytest.mark.parametrize(
    ("game", "options", "fault"),
    [
        ("explosiv", "routine=heuristic", "this game has none"),
        ("bootleggers", "routine=llm", "no language model"),
        ("bootleggers", "routine=nobody", "nobody"),
        ("bootleggers", "form=tiny", "form"),
    ],
)
def test_a_bad_routine_or_form_is_refused(server, game, options, fault):
    with pytest.raises(MobZooError, match=fault):
        load(server, options, game)


def test_the_cacheable_share_is_what_a_request_has_in_common_with_the_last():
    requests = [["a b", "c d"], ["a b", "c e f"], ["x", "b"]]
    assert counted(requests, str.split) == {"requests": 3, "input": 11, "cacheable": 3}


@pytest.mark.lengthy
@pytest.mark.parametrize("game", ["bootleggers-v0", "nostra_city-v0"])
def test_the_benchmarks_player_needs_under_half_the_requests(game):
    played = play(game, 0, Way("orders"))
    env, turns = mobzoo.env(game, players=4), 0
    env.reset(seed=0)
    for action in played.actions:
        turns += env.view().seat == 0 and not offers.is_drafting(env.view())
        env.step(action)
    assert len(played.requests) < turns / 2
    assert len({instructions for instructions, _ in played.requests}) == 1
