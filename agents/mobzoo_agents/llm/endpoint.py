"""One chat endpoint, through the official client. The key goes to it and nowhere else."""

import asyncio
import os
import random
import re
import threading
import weakref
from collections import Counter
from collections.abc import Coroutine
from importlib.util import find_spec
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from mobzoo import MobZooError
from mobzoo.core.messages import LONGEST_MESSAGE, one_line

USUAL_KEY_VARIABLE = "OPENAI_API_KEY"
FIRST_WAIT, LONGEST_WAIT = 0.5, 60.0
_WORTH_A_RETRY = (408, 409, 429)
_SHORTEST_SECRET = 8  # a shorter key is a placeholder, and blanking it would garble replies

T = TypeVar("T")
Chat = list[dict[str, str]]


class Answer(NamedTuple):
    text: str
    prompt_tokens: int
    completion_tokens: int


class NoAnswer(Exception):
    """A request failed, as did its retries."""


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None


class _Completion(BaseModel):
    """The client doesn't check what a server sends."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class Endpoint:
    def __init__(
        self,
        url: str,
        key_env: str,
        timeout: float,
        retries: int,
        request: dict[str, Any],
    ) -> None:
        if find_spec("openai") is None:
            raise MobZooError("the llm agent needs the openai package: pip install 'mobzoo[llm]'")
        self._url, self._key_env = _checked_address(url), key_env
        self._timeout, self._retries = timeout, retries
        self._request = request
        self._key()
        self._answered = False
        self._session: _Session | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_session": None}

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Wait for work that calls `ask`. An interrupt cancels its requests."""
        if self._session is None or self._session.process != os.getpid():
            self._session = _Session(self._url, self._key())
        future = asyncio.run_coroutine_threadsafe(work, self._session.loop)
        try:
            return future.result()
        finally:
            future.cancel()

    async def ask(self, chat: Chat, counters: Counter[str]) -> Answer:
        """A `MobZooError` is a fault of the set-up, which no later turn would escape."""
        import openai

        # Not the client's retries: its time-out is for each read, so a trickle would never end.
        for attempt in range(self._retries + 1):
            wait = min(FIRST_WAIT * 2**attempt, LONGEST_WAIT) * random.Random().uniform(1, 1.25)
            counters["requests"] += 1
            unreachable = False
            try:
                return await asyncio.wait_for(self._send(chat, counters), self._timeout)
            except TimeoutError:
                fault = f"no answer within {self._timeout:g} s"
            except ValidationError:
                fault = "the answer is no chat completion"
            except openai.APIStatusError as error:
                status = error.status_code
                fault = f"HTTP {status}: {self._quoted(error.response.text)}"
                if status < 500 and status not in _WORTH_A_RETRY:
                    counters["failed_requests"] += 1
                    raise self._refusal(status, fault) from None
                wait = max(wait, _asked_wait(error.response.headers.get("retry-after", "")))
            except openai.APIError as error:
                cause = error.__cause__ or error
                fault = f"{type(cause).__name__}: {self._quoted(str(cause))}"
                unreachable = type(cause).__name__ == "ConnectError"
            counters["failed_requests"] += 1
            if attempt < self._retries:
                await asyncio.sleep(wait)
        if unreachable and not self._answered:
            raise MobZooError(f"can't reach {self._url} ({fault})")
        raise NoAnswer(fault)

    async def _send(self, chat: Chat, counters: Counter[str]) -> Answer:
        assert self._session is not None
        response = await self._session.completions.create(
            model=self._request["model"], messages=chat, extra_body=self._request
        )
        completion = _Completion.model_validate_json(response.content)
        self._answered = True
        usage = completion.usage or _Usage()
        text = self._without_key(completion.choices[0].message.content or "")
        answer = Answer(text, usage.prompt_tokens or 0, usage.completion_tokens or 0)
        counters["prompt_tokens"] += answer.prompt_tokens
        counters["completion_tokens"] += answer.completion_tokens
        if usage.prompt_tokens is None or usage.completion_tokens is None:
            counters["replies_without_usage"] += 1
        return answer

    def _refusal(self, status: int, fault: str) -> Exception:
        if status in (401, 403):
            where = USUAL_KEY_VARIABLE if self._key_env == USUAL_KEY_VARIABLE else "`key_env`"
            return MobZooError(f"{self._url} refuses the key from {where} ({fault})")
        # Once the endpoint has answered, the fault may be this prompt's alone, such as its length.
        if self._answered and status != 404:
            return NoAnswer(fault)
        return MobZooError(f"{self._url} refuses the request; check url and model ({fault})")

    def _key(self) -> str:
        # No message shows `key_env`, since somebody will paste the key there.
        key = os.environ.get(self._key_env, "").strip()
        if not key and self._key_env != USUAL_KEY_VARIABLE:
            raise MobZooError("key_env must name an environment variable that is set")
        if not re.fullmatch(r"[ -~]*", key):
            raise MobZooError("the API key holds a line break or a character that is not ASCII")
        return key

    def _without_key(self, text: str) -> str:
        key = self._session.key if self._session else ""
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text

    def _quoted(self, text: str) -> str:
        return one_line(self._without_key(text)[: LONGEST_MESSAGE // 2])


class _Session:
    """A client on an event loop of its own, as a notebook is already running one."""

    def __init__(self, url: str, key: str) -> None:
        from openai import AsyncOpenAI

        self.process, self.key = os.getpid(), key
        # The client insists on a key, and a local server needs none.
        client = AsyncOpenAI(base_url=url, api_key=key or "none", max_retries=0, timeout=None)
        # Its first use imports much, which must not count toward a time-out.
        self.completions: Any = client.chat.completions.with_raw_response
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=_serve, args=(self.loop, client), daemon=True).start()
        weakref.finalize(self, self.loop.call_soon_threadsafe, self.loop.stop).atexit = False


def _serve(loop: asyncio.AbstractEventLoop, client: Any) -> None:
    loop.run_forever()
    loop.run_until_complete(client.close())
    loop.close()


def _checked_address(url: str) -> str:
    # The address is not shown, in case it holds a key.
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url:
        raise MobZooError("url must be an http or https address, such as http://localhost:8080/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise MobZooError(
            "url can't hold a password or a query, since agents' names are stored and shown; "
            f"put the key in {USUAL_KEY_VARIABLE}"
        )
    return url.rstrip("/").removesuffix("/chat/completions")


def _asked_wait(retry_after: str) -> float:
    seconds = re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after.strip())
    return min(float(seconds[0]), LONGEST_WAIT) if seconds else 0.0
