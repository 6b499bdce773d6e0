"""The agent: ask, ask once more with the reason, and then fall back."""

import asyncio
import json
import sys
from copy import copy
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from mobzoo import MobZooError, Setup, View, Views, text
from mobzoo.core.endings import Outcome, listen
from mobzoo.core.errors import whole_number
from mobzoo.core.negotiation.offers import is_at_a_sit_down, is_drafting
from mobzoo.core.records import Array
from mobzoo.text.briefings import is_silent
from mobzoo.text.conversation import Form
from mobzoo.text.prompts import USUAL_MEMORY
from mobzoo.text.replies import is_whole
from mobzoo_agents.base import Agent
from mobzoo_agents.llm.completions import FILTERED, OUT_OF_TOKENS
from mobzoo_agents.llm.endpoint import USUAL_KEY_VARIABLE, Answer, Endpoint, NoAnswer
from mobzoo_agents.llm.transcripts import Transcript
from mobzoo_agents.registry import load, resolve

MOST_CONCURRENCY = 256
_COUNTED = ("turns", "fallbacks", "unusable_replies", "requests", "failed_requests")
_RAISE_TOKENS = (
    "mobzoo: the model ran out of tokens before it gave a move, and thinking counts toward them; "
    "raise the llm agent's max_tokens, or the server's context size"
)

Positive = Annotated[int, Field(ge=1)]
Fields = Annotated[
    dict[str, Any],
    BeforeValidator(lambda typed: json.loads(typed) if isinstance(typed, str) else typed),
]


class LlmAgent(Agent):
    wants_events = True
    _usual_form: Form = "brief"

    def __init__(
        self,
        setup: Setup,
        seed: int | None = None,
        *,
        url: str,
        model: Annotated[str, Field(min_length=1)],
        key_env: str = USUAL_KEY_VARIABLE,
        temperature: Annotated[float, Field(ge=0, le=2)] | None = None,
        max_tokens: Positive | None = None,
        extra: Fields | None = None,
        system: bool = True,
        memory: int = USUAL_MEMORY,
        concurrency: int = 8,
        timeout: Annotated[float, Field(gt=0, le=86_400)] = 120,
        retries: int = 4,
        give_up: Positive = 20,
        transcripts: Path | None = None,
        form: Form | None = None,
        routine: Annotated[str, Field(min_length=1)] | None = None,
    ) -> None:
        self._routine: Agent | None = None
        if routine is not None:
            self._routine, self._routine_count = _routine_agent(routine, setup)
        super().__init__(setup, seed)
        if taken := {"model", "messages", "stream"}.intersection(extra or ()):
            raise MobZooError(f"extra can't set {min(taken)}")
        self._form = form or self._usual_form
        self._new_talk = text.Conversation(
            setup,
            form=self._form,
            memory=memory,
            system=system,
            talk_only=routine is not None,
        )
        self._concurrency = whole_number("concurrency", concurrency, 1, MOST_CONCURRENCY)
        self.games_at_once = self._concurrency * setup.players
        self._give_up, self._unanswered = give_up, 0
        self._told_of_tokens = False
        self.counters.update(dict.fromkeys(_COUNTED, 0))
        sampling = {"temperature": temperature, "max_tokens": max_tokens}
        request = {"model": model, **{k: v for k, v in sampling.items() if v is not None}}
        request |= extra or {}
        retries = whole_number("retries", retries, 0, 100)
        self._endpoint = Endpoint(url, key_env, timeout, retries, request)
        heading = {
            "setup": setup.to_dict(),
            "url": url,
            "request": request,
            "instructions": self._new_talk.instructions,
        }
        self._transcript = None if transcripts is None else Transcript(transcripts, heading)

    def reset(self, seed: int | None = None) -> None:
        super().reset(seed)
        # The rest of each offer being spelled, by game, seat and the decision at which it goes on.
        self._offers: dict[tuple[int, int, int], tuple[int, ...]] = {}
        self._talks: dict[tuple[int, int], text.Conversation] = {}
        if self._routine is not None:
            self._routine.reset(seed)

    def choose(self, views: Views) -> Array:
        rows, keys = list(views), self.move_keys(views).tolist()
        ids, decisions = views.ids.tolist(), views.decisions.tolist()
        places = list(zip(ids, views.seat.tolist(), decisions, strict=True))
        replies = self._routine_moves(views, rows)
        for row, view in enumerate(rows):
            rest = self._offers.pop(places[row], None)
            if rest and is_drafting(view) and view.action_mask[rest[0]]:
                replies[row] = text.Reply(rest)
            elif row not in replies and (reply := self._talk(view).ordered(view)):
                replies[row] = reply
                self.counters["moves_without_request"] += 1
        if asked := [row for row in range(len(rows)) if row not in replies]:
            turns = [(rows[row], keys[row]) for row in asked]
            replies |= zip(asked, self._endpoint.run(self._take_turns(turns)), strict=True)
        for row, (game, seat, decision) in enumerate(places):
            if rest := replies[row].actions[1:]:
                self._offers[game, seat, decision + 1] = rest
            if replies[row].say:
                self.said.append((int(views.ids[row]), replies[row].say))
        return np.array([replies[row].actions[0] for row in range(len(rows))], np.int64)

    def _talk(self, view: View) -> text.Conversation:
        key = int(view.as_views.ids[0]), view.seat
        if key not in self._talks:
            self._talks[key] = copy(self._new_talk)
            listen(view.as_views.source, int(view.as_views.slots[0]), partial(self._forget, key))
        return self._talks[key]

    def _forget(self, key: tuple[int, int], outcome: Outcome | None) -> None:
        self._talks.pop(key, None)

    def _routine_moves(self, views: Views, rows: list[View]) -> dict[int, text.Reply]:
        if self._routine is None:
            return {}
        routine = [row for row, view in enumerate(rows) if not is_at_a_sit_down(view)]
        if not routine:
            return {}
        actions = self._routine.act_batch(views.select(np.array(routine))).tolist()
        self._routine.said.clear()  # the talking is the model's
        for row in routine:
            self._talk(rows[row]).played_for(rows[row], keep_orders=True)
        self.counters[self._routine_count] += len(routine)
        return {row: text.Reply((action,)) for row, action in zip(routine, actions, strict=True)}

    async def _take_turns(self, turns: list[tuple[View, int]]) -> list[text.Reply]:
        room = asyncio.Semaphore(self._concurrency)

        async def take(view: View, key: int) -> text.Reply:
            async with room:
                return await self._take_turn(view, key)

        tasks = [asyncio.create_task(take(*turn)) for turn in turns]
        try:
            return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _take_turn(self, view: View, key: int) -> text.Reply:
        talk = self._talk(view)
        prompt = talk.prompt(view)
        attempts: list[dict[str, Any]] = []
        reply = await self._consult(talk, view, attempts)
        fallback = reply is None
        if reply is None:
            # At random, so that no other agent's strength is taken for the model's.
            moves = list(text.listed_moves(view))
            reply = text.Reply((moves[key % len(moves)],))
            if self._form != "full":  # whose news begins at the last move, whoever made it
                talk.played_for(view)
        self.counters.update(turns=1, fallbacks=int(fallback))
        if self._transcript is not None:
            self._transcript.add(
                {
                    "game": int(view.as_views.ids[0]),
                    "seat": view.seat,
                    "decision": int(view.as_views.decisions[0]),
                    "prompt": prompt,
                    "attempts": attempts,
                    "actions": reply.actions,
                    "say": reply.say,
                    "fallback": fallback,
                }
            )
        self._unanswered = 0 if "text" in attempts[0] else self._unanswered + 1
        if self._unanswered >= self._give_up:
            turns, self._unanswered = self._unanswered, 0
            raise MobZooError(f"no answer for {turns} turns in a row ({attempts[0]['fault']})")
        return reply

    async def _consult(
        self, talk: text.Conversation, view: View, attempts: list[dict[str, Any]]
    ) -> text.Reply | None:
        for _ in range(2):
            try:
                answer = await self._endpoint.ask(talk.messages(view), self.counters)
            except NoAnswer as fault:
                attempts.append({"fault": str(fault)})
                return None
            attempts.append(answer._asdict())
            del attempts[-1]["finish_reason"]  # the fault tells it, where it matters
            try:
                return self._read(talk, view, answer)
            except MobZooError as fault:
                attempts[-1]["fault"] = str(fault)
                talk.reject(view, answer.text, str(fault))
        return None

    def _read(self, talk: text.Conversation, view: View, answer: Answer) -> text.Reply:
        # In a reply that was cut off, the last move named may be one that was only considered.
        if answer.finish_reason in OUT_OF_TOKENS and not is_whole(answer.text):
            self.counters["replies_cut_at_max_tokens"] += 1
            if not self._told_of_tokens:
                self._told_of_tokens = True
                print(_RAISE_TOKENS, file=sys.stderr)
            raise MobZooError("the reply ran out of tokens, so think more briefly")
        try:
            if answer.finish_reason == FILTERED:
                raise MobZooError("the server's content filter stopped the reply")
            return talk.read(view, answer.text)
        except MobZooError:
            self.counters["unusable_replies"] += 1
            raise


class LlmAgentV0(LlmAgent):
    """Every move is a request, with the full prompt."""

    _usual_form = "full"


def _routine_agent(name: str, setup: Setup) -> tuple[Agent, str]:
    """The agent, and the count that names it in every report."""
    if setup.game.terms is None or is_silent(setup):
        raise MobZooError("routine leaves the model only the sit-downs, and this game has none")
    resolved = resolve(name, setup.game).name
    if resolved.startswith("llm-v"):
        raise MobZooError("routine must name an agent that is no language model")
    return load(name, setup), f"routine_moves_by_{resolved}"
