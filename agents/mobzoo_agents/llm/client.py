"""OpenAI's client, which does the waiting and retrying, adapted to serve any provider."""

import asyncio
import os
import threading
import weakref
from collections import Counter
from typing import Any

import httpx2
from openai import AsyncOpenAI, DefaultAsyncHttpxClient, Omit
from pydantic import ValidationError

from mobzoo_agents.llm.completions import BROKEN_OFF, Completion, Usage

OPENAI_HOST = "api.openai.com"
_SPENT_CODES = ("insufficient_quota", "billing_not_active")


def quota_is_spent(response: httpx2.Response) -> bool:
    """By the error's code: some providers word a limit for the minute as a spent quota."""
    coded = any(code in response.text for code in _SPENT_CODES)
    return response.status_code == 402 or (response.is_error and coded)


class _Requests(DefaultAsyncHttpxClient):
    """Each single try, counted. The client tries again after any `httpx2.RequestError`."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self._seconds = seconds
        self.counted: Counter[str] = Counter()

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        self.counted["requests"] += 1
        try:
            response = await self._whole(request, options)
            if response.is_success:
                self._check(response)
        except Exception:
            self.counted["failed_requests"] += 1
            raise
        if not response.is_success:
            self.counted["failed_requests"] += 1
            if quota_is_spent(response):
                response.headers["x-should-retry"] = "false"
        return response

    async def _whole(self, request: httpx2.Request, options: dict[str, Any]) -> httpx2.Response:
        # The client's own time-out is for each read, so a trickle would never end.
        options["stream"] = False
        try:
            async with asyncio.timeout(self._seconds):
                return await super().send(request, **options)
        except TimeoutError:
            raise httpx2.ReadTimeout("timed out") from None

    def _check(self, response: httpx2.Response) -> None:
        try:
            completion = Completion.model_validate_json(response.content)
        except ValidationError:
            raise httpx2.DecodingError("the answer is no chat completion") from None
        usage = completion.usage or Usage()
        self.counted["prompt_tokens"] += usage.prompt_tokens or 0
        self.counted["completion_tokens"] += usage.completion_tokens or 0
        if (details := usage.prompt_tokens_details) and details.cached_tokens:
            self.counted["cached_prompt_tokens"] += details.cached_tokens
        if usage.prompt_tokens is None or usage.completion_tokens is None:
            self.counted["replies_without_usage"] += 1
        if (reason := completion.choices[0].finish_reason) in BROKEN_OFF:
            raise httpx2.RemoteProtocolError(f"the server broke off its answer ({reason})")


class _Client(AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | Omit]:
        """Those that `OPENAI_` variables set are for OpenAI alone, and none replaces the key."""
        headers: dict[str, str | Omit] = {
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": self.user_agent,
        }
        if f".{self.base_url.host}".endswith(f".{OPENAI_HOST}"):
            usual = super().default_headers
            headers = {name: usual[name] for name in usual if name.lower() != "authorization"}
        return headers | {"Authorization": f"Bearer {self.api_key}"}


class Session:
    """A client on an event loop of its own, as a notebook is already running one."""

    def __init__(self, url: str, key: str, timeout: float, retries: int) -> None:
        self.process, self.key = os.getpid(), key
        self._requests = _Requests(timeout)
        self._client = _Client(
            base_url=url,
            api_key=key or "none",  # the client insists on a key, and a local server needs none
            max_retries=retries,
            timeout=None,
            http_client=self._requests,
        )
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=_serve, args=(self.loop, self._client), daemon=True).start()
        weakref.finalize(self, self.loop.call_soon_threadsafe, self.loop.stop).atexit = False

    async def complete(self, body: dict[str, Any], counters: Counter[str]) -> Completion:
        self._requests.counted = counters
        response = await self._client.post("/chat/completions", cast_to=httpx2.Response, body=body)
        return Completion.model_validate_json(response.content)


def _serve(loop: asyncio.AbstractEventLoop, client: AsyncOpenAI) -> None:
    loop.run_forever()
    loop.run_until_complete(client.close())
    loop.close()
