import asyncio
import json
import logging
import pickle
import socket
import sys
import threading
import traceback
from pathlib import Path

import numpy as np
import pytest

import mobzoo
import mobzoo_agents
import mobzoo_training
from mobzoo import MobZooError, text
from mobzoo.core.negotiation import offers
from tests.text.server import (
    KEY,
    MOVE,
    Handler,
    completion,
    failure,
    hang_up,
    lines_in,
    load,
    name,
    stall,
    trickle,
)
from tests.text.tables import at_a_sit_down, rival

SAMPLE = Path(__file__).parents[1] / "samples" / "transcript-format-1.jsonl"


@pytest.mark.parametrize("version", ["llm-v0", "llm"])
def test_a_turn_is_one_request_with_the_instructions_and_the_prompt(server, view, version):
    server.script = [MOVE]
    options = name(server, """temperature=0,max_tokens=50,extra='{"top_k": 3}'""")
    agent = mobzoo_agents.load(options.replace("llm", version, 1), "explosiv")
    assert agent.act(view) == 12
    (request,) = server.requests
    assert (request["path"], request["key"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    sent = {key: request[key] for key in ("model", "temperature", "max_tokens", "top_k")}
    assert sent == {"model": "tiny:1b", "temperature": 0, "max_tokens": 50, "top_k": 3}
    if version == "llm-v0":
        said = [message["content"] for message in request["messages"]]
        assert said == [text.instructions(view.setup), text.prompt(view)]
    else:
        assert request["messages"] == text.Conversation(view.setup).messages(view)
    counted = {"turns": 1, "requests": 1, "prompt_tokens": 100, "completion_tokens": 7}
    assert +agent.counters == counted


@pytest.mark.parametrize(
    "fault",
    [
        failure(429),
        failure(500),
        failure(503, Retry_After="soon"),
        (200, "<html>a proxy's page</html>", {}),
        (200, '{"choices": []}', {}),
        completion('{"move": 3}', "insufficient_system_resource"),
        completion('{"move": 3}', "error"),
        failure(400, x_should_retry="true"),
        hang_up,
    ],
)
def test_a_failed_request_is_sent_again(server, view, fault):
    server.script = [fault, fault, MOVE]
    agent = load(server)
    assert agent.act(view) == 12
    assert [agent.counters[key] for key in ("requests", "failed_requests", "fallbacks")] == [
        3,
        2,
        0,
    ]


def test_the_waits_grow_and_heed_the_server(server, view, waits):
    asked = [failure(429, Retry_After=30), failure(429, retry_after_ms=2500)]
    server.script = [failure(502), failure(429), failure(500), *asked, MOVE]
    assert load(server, "retries=5").act(view) == 12
    assert np.ceil(np.log2(waits[:3])).tolist() == [-1, 0, 1]
    assert waits[3:] == [30, 2.5]


@pytest.mark.parametrize("fault", [stall, trickle])
def test_an_answer_that_never_ends_times_out(server, view, fault, tmp_path):
    server.script = [fault, fault]
    agent = load(server, f"timeout=0.2,retries=1,transcripts={tmp_path}")
    assert agent.act(view) in view.legal_actions
    assert agent.counters["fallbacks"] == 1
    assert lines_in(tmp_path)[1]["attempts"] == [{"fault": "no answer within 0.2 s"}]


def test_an_unusable_reply_gets_one_retry_with_the_reason(server, view):
    server.script = [completion('{"move": 47}'), MOVE]
    agent = load(server)
    assert agent.act(view) == 12
    reply, reason = server.requests[1]["messages"][2:]
    assert reply == {"role": "assistant", "content": '{"move": 47}'}
    assert "47 is not one of the legal moves" in reason["content"]
    assert (agent.counters["unusable_replies"], agent.counters["fallbacks"]) == (1, 0)


def test_a_second_unusable_reply_brings_a_counted_random_move(server, view):
    server.script = [completion(None), completion("no idea", usage=None)] * 8
    agent = load(server)
    moves = {agent.act(view) for _ in range(8)}
    assert len(moves) > 2
    assert moves <= set(view.legal_actions)
    counted = ("requests", "unusable_replies", "fallbacks", "replies_without_usage")
    assert [agent.counters[key] for key in counted] == [16, 16, 8, 8]


@pytest.mark.parametrize(
    ("status", "fault"),
    [(401, "refuses the key"), (403, "refuses the key"), (404, "url and model"), (400, "HTTP 400")],
)
def test_a_wrong_key_or_model_stops_at_once(server, view, status, fault):
    server.script = [failure(status, "no such thing")]
    with pytest.raises(MobZooError, match=f"{fault}.*no such thing"):
        load(server).act(view)
    assert len(server.requests) == 1


def test_one_refused_prompt_costs_only_its_turn(server, view):
    server.script = [MOVE, failure(400, "too long"), MOVE]
    agent = load(server)
    assert [agent.act(view) for _ in range(3)][::2] == [12, 12]
    assert (agent.counters["requests"], agent.counters["fallbacks"]) == (3, 1)


def test_a_dead_endpoint_does_not_pass_for_a_random_player(server, view):
    server.script = [failure(500)] * 2 + [MOVE] + [failure(500)] * 3
    agent = load(server, "retries=0,give_up=3")
    for _ in range(5):
        agent.act(view)
    with pytest.raises(MobZooError, match=r"no answer for 3 turns in a row.*HTTP 500"):
        agent.act(view)


def test_an_address_where_nothing_listens_is_named(server, view):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}/v1"
        with pytest.raises(MobZooError, match=f"can't reach {url}"):
            mobzoo_agents.load(f"llm:url={url},model=m,retries=1", "explosiv").act(view)


def test_the_key_is_in_no_log_file_message_or_error(server, view, tmp_path, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    echo = completion(json.dumps({"move": 12, "say": f"my key is {KEY}"}))
    server.script = [echo, failure(500, KEY), failure(401, f"bad key {KEY}")]
    agent = load(server, f"retries=0,transcripts={tmp_path}")
    agent.act(view)
    agent.act(view)
    with pytest.raises(MobZooError) as refusal:
        agent.act(view)
    error = "".join(traceback.format_exception(refusal.value))
    for told in (error, str(lines_in(tmp_path)), str(agent.said)):
        assert "[key]" in told
        assert KEY not in told
    assert caplog.text
    assert KEY not in caplog.text + "".join(capfd.readouterr())
    assert KEY.encode() not in pickle.dumps(agent)


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ("model=m", "url"),
        ("url={url}", "model"),
        ("url=,model=m", "http or https address"),
        ("url=127.0.0.1:{port},model=m", "http or https address"),
        ("url=http://127.0.0.1:port,model=m", "http or https address"),
        ("url=http://me:{key}@127.0.0.1:{port},model=m", "can't hold a password"),
        ("url={url}?key={key},model=m", "can't hold a password"),
        ("url={url},model=m,key={key}", "unknown option"),
        ("url={url},model=m,key_env={key}", "key_env must name"),
        ("url={url},model=m,concurrency=0", "concurrency"),
        ("url={url},model=m,timeout=nan", "timeout"),
        ("url={url},model=m,extra=[1]", "extra"),
        ("url={url},model=m,extra=top_k", "extra"),
        ("url={url},model=m,extra='{{\"stream\": true}}'", "extra can't set stream"),
        (f"url={{url}},model=m,transcripts={__file__}", "can't save transcripts"),
    ],
)
def test_a_bad_option_is_refused_before_any_request(server, options, fault, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    typed = options.format(url=server.url, port=server.server_port, key=KEY)
    with pytest.raises(MobZooError, match=fault) as refusal:
        mobzoo_agents.load(f"llm:{typed}", "explosiv")
    assert KEY not in str(refusal.value)
    assert server.requests == []


def test_the_key_may_be_absent_or_in_another_variable(server, view, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", "other\r\n")
    load(server, "key_env=OTHER_KEY").act(view)
    monkeypatch.delenv("OPENAI_API_KEY")
    load(server).act(view)
    assert [request["key"] for request in server.requests] == ["Bearer other", "Bearer none"]
    monkeypatch.setenv("OPENAI_API_KEY", "two\nlines")
    with pytest.raises(MobZooError, match="line break"):
        load(server)


def test_without_the_client_the_extra_is_named(server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(MobZooError, match=r"mobzoo\[llm\]"):
        load(server)


def test_games_are_asked_together_up_to_the_limit(server):
    together, active, most = threading.Barrier(3, timeout=20), set(), []

    def meet(handler):
        active.add(handler)
        together.wait()
        most.append(len(active))
        active.remove(handler)
        return Handler.play(handler)

    server.script = [meet] * 9
    batch = mobzoo.batch("explosiv", 9, seed=0, events=True)
    batch.reset()
    actions = load(server, "concurrency=3").act_batch(batch.views())
    assert (len(most), max(most)) == (9, 3)
    assert np.array_equal(actions, load(server, "concurrency=1").act_batch(batch.views()))


def test_it_plays_inside_a_running_event_loop_and_after_pickling(server, view):
    server.script = [MOVE, MOVE]
    agent = load(server)

    async def notebook_cell():
        return agent.act(view)

    assert asyncio.run(notebook_cell()) == pickle.loads(pickle.dumps(agent)).act(view) == 12


def test_a_whole_offer_takes_one_request(server):
    env = at_a_sit_down()
    author = env.agent_selection
    offer = {"from": author, "to": rival(env), "give": {"peace": True}, "ask": {"money": 3}}
    server.script = [completion(json.dumps({"offer": offer, "say": "Or else"}))]
    agent = load(server, game=env.setup)
    while env.agent_selection == author:
        env.step(agent.act(env.view()))
    assert offers.on_table(env.view(author)) == offer
    assert len(server.requests) == 1
    assert [words for _, words in agent.said] == ["Or else"]


def test_a_transcript_keeps_the_form_of_its_sample(server, view, tmp_path):
    server.script = [completion("twelve"), completion('{"move": 12, "say": "Mine"}')]
    load(server, f"transcripts={tmp_path}").act(view)
    heading, turn = lines_in(tmp_path)
    old_heading, old_turn = map(json.loads, SAMPLE.read_bytes().splitlines())
    assert (heading.keys(), heading["format"]) == (old_heading.keys(), 1)
    assert mobzoo.setup(**heading["setup"]) == mobzoo.setup(**old_heading["setup"]) == view.setup
    assert turn == old_turn | {"game": view.as_views.ids[0], "prompt": server.prompts()[0]}


def test_models_in_a_tournament_hear_each_other_and_are_counted(server, tmp_path):
    names = [name(server, f"transcripts={tmp_path / seat}") for seat in "ab"]
    report = mobzoo_training.tournament(
        "nostra_city", [*names, "heuristic"], players=3, games=1, max_cycles=20, jobs=1
    )
    counted = {standing.agent: standing.counters for standing in report}
    assert sum(counted[each]["prompt_tokens"] for each in names) == 100 * len(server.requests)
    turns, others = (lines_in(tmp_path / seat)[1:] for seat in "ab")
    assert (counted[names[0]]["turns"], counted[names[0]]["fallbacks"]) == (len(turns), 0)
    assert any(len(turn["actions"]) > 3 for turn in turns)
    heard = 0
    for turn in (turn for turn in turns if turn["say"]):
        later = [
            o for o in others if o["game"] == turn["game"] and o["decision"] > turn["decision"]
        ]
        if later:
            news = later[0]["prompt"].partition("NEWS")[2]
            assert f'player_{turn["seat"]} says: "Think it over."' in news
            heard += 1
    assert heard
