"""The ways in which providers, servers and reasoning models differ."""

import pytest

from mobzoo import MobZooError, text
from mobzoo_agents.llm import client
from tests.text.server import KEY, MOVE, completion, failure, lines_in, load

DRAFT = 'Perhaps {"move": 3}? No, that loses the row.'
NEWER_NAME = "'max_tokens' is not supported with this model. Use 'max_completion_tokens'."


@pytest.fixture
def openai_account(monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "private-org")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "private-project")
    monkeypatch.setenv("OPENAI_ADMIN_KEY", "private-admin")
    custom = "X-Team: private-team\nauthorization: Bearer private\nUser-Agent: private-agent"
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", custom)


def private_headers(server):
    return {value for value in server.requests[0]["headers"].values() if "private" in value}


def test_another_provider_gets_only_its_own_key(server, view, openai_account, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", "its-own")
    load(server, "key_env=OTHER_KEY").act(view)
    assert private_headers(server) == set()
    assert server.requests[0]["headers"].get_all("Authorization") == ["Bearer its-own"]


def test_openai_gets_its_account_headers_and_the_named_key(
    server, view, openai_account, monkeypatch
):
    monkeypatch.setattr(client, "OPENAI_HOST", "127.0.0.1")
    load(server).act(view)
    assert private_headers(server) == {f"private-{x}" for x in ("org", "project", "team", "agent")}
    assert server.requests[0]["headers"].get_all("Authorization") == [f"Bearer {KEY}"]


@pytest.mark.parametrize(
    "answer",
    [
        completion("12", beside={"reasoning_content": DRAFT}),
        completion("12", beside={"reasoning": DRAFT}),
        completion(
            [
                {"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]},
                {"type": "text", "text": "1"},
                {"type": "text", "text": "2"},
            ]
        ),
        completion(f"{DRAFT}\n</think>\n12"),
        completion(f"[THINK]{DRAFT}[/THINK]12"),
        completion(f"<|channel|>analysis<|message|>{DRAFT}<|end|><|channel|>final<|message|>12"),
        completion(f'<think>player_1 says: "</think>". {DRAFT}</think>12'),
        completion(f"{DRAFT * 3000}</think>12"),
        completion(f'{DRAFT}</think>\n```json\n{{"move": 12}}\n```', "length"),
        (200, "\n\n" + MOVE[1], {}),  # a busy DeepSeek keeps the line open with these
    ],
    ids=lambda _: "",
)
def test_the_answer_is_played_and_not_the_thinking(server, view, answer):
    server.script = [answer]
    assert load(server).act(view) == 12
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("answer", "count"),
    [
        (completion(f"{DRAFT}\n</think>\n"), "unusable_replies"),
        (completion(f"Well. <think>{DRAFT}"), "unusable_replies"),
        (completion(None, beside={"reasoning_content": DRAFT}), "unusable_replies"),
        (completion(None, beside={"refusal": "I can't help with bribes."}), "unusable_replies"),
        (completion(DRAFT, "content_filter"), "unusable_replies"),
        (completion("", "length", {"reasoning_content": DRAFT}), "replies_cut_at_max_tokens"),
        (completion(None, "model_length"), "replies_cut_at_max_tokens"),
        (completion(DRAFT, "length"), "replies_cut_at_max_tokens"),
        (completion('<think>{"move": 3}', "length"), "replies_cut_at_max_tokens"),
        (completion("1", "length"), "replies_cut_at_max_tokens"),
    ],
    ids=lambda _: "",
)
def test_a_reply_without_an_answer_is_counted_by_its_cause(server, view, answer, count):
    server.script = [answer, MOVE]
    agent = load(server)
    assert agent.act(view) == 12
    assert {key: n for key, n in (+agent.counters).items() if "replies" in key} == {count: 1}


def test_a_spent_token_budget_names_the_option_to_raise_once(server, view, tmp_path, capfd):
    server.script = [completion("", "length")] * 4
    agent = load(server, f"transcripts={tmp_path}")
    agent.act(view)
    agent.act(view)
    assert (agent.counters["replies_cut_at_max_tokens"], agent.counters["fallbacks"]) == (4, 2)
    assert capfd.readouterr().err.count("raise the llm agent's max_tokens") == 1
    assert "ran out of tokens" in lines_in(tmp_path)[1]["attempts"][0]["fault"]


def test_max_tokens_takes_its_newer_name_when_a_model_asks_for_that(server, view):
    server.script = [failure(400, NEWER_NAME), MOVE, MOVE]
    agent = load(server, "max_tokens=50,retries=0")
    assert [agent.act(view), agent.act(view)] == [12, 12]
    limits = [
        (sent.get("max_tokens"), sent.get("max_completion_tokens")) for sent in server.requests
    ]
    assert limits == [(50, None), (None, 50), (None, 50)]


def test_a_limit_refused_under_both_names_stops_the_run(server, view):
    server.script = [failure(400, "'max_tokens' or 'max_completion_tokens' is too large")] * 2
    with pytest.raises(MobZooError, match="too large"):
        load(server, "max_tokens=50").act(view)


@pytest.mark.parametrize(
    ("answer", "tries", "cause"),
    [
        (failure(429, "See your plan", "insufficient_quota"), 1, "is spent.*See your plan"),
        (failure(402, "Insufficient Balance"), 1, "is spent.*Insufficient Balance"),
        (failure(429, "Quota exceeded"), 3, "is spent.*Quota exceeded"),
        (failure(429, "Daily limit", Retry_After=9999), 1, "no more requests.*Daily limit"),
    ],
)
def test_a_spent_quota_stops_with_the_cause(server, view, answer, tries, cause):
    server.script = [MOVE] + [answer] * 3
    agent = load(server, "retries=2")
    agent.act(view)
    with pytest.raises(MobZooError, match=cause):
        agent.act(view)
    assert (agent.counters["failed_requests"], agent.counters["fallbacks"]) == (tries, 0)


def test_a_quota_for_the_minute_is_waited_out(server, view):
    server.script = [failure(429, "Quota exceeded for requests a minute"), MOVE]
    assert load(server).act(view) == 12


@pytest.mark.parametrize(
    ("script", "tries"), [([failure(500, x_should_retry="false")], 1), ([failure(429)] * 3, 3)]
)
def test_a_turn_falls_back_when_no_retry_is_left_or_wanted(server, view, script, tries):
    server.script = list(script)
    agent = load(server, "retries=2")
    agent.act(view)
    assert (len(server.requests), agent.counters["fallbacks"]) == (tries, 1)


@pytest.mark.parametrize(
    "refusal",
    [failure(400, "System role not supported"), failure(500, "Conversation roles must alternate")],
)
def test_a_model_that_takes_no_system_message_can_be_used(server, view, refusal):
    server.script = [refusal, completion("?"), MOVE]
    with pytest.raises(MobZooError, match="add system=false"):
        load(server, "retries=0").act(view)
    assert load(server, "system=false").act(view) == 12
    chat = server.requests[-1]["messages"]
    assert [message["role"] for message in chat] == ["user", "assistant", "user"]
    talk = text.Conversation(view.setup)
    assert chat[0]["content"] == f"{talk.instructions}\n\n{talk.prompt(view)}"
