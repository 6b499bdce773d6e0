"""One chat endpoint, through the official client. The key goes to it and nowhere else."""

import asyncio
import os
import re
from collections import Counter
from collections.abc import Coroutine
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

from mobzoo import MobZooError
from mobzoo.core.messages import LONGEST_MESSAGE, one_line
from mobzoo_agents.llm.completions import Usage

if TYPE_CHECKING:
    from httpx2 import Response

    from mobzoo_agents.llm.client import Session

USUAL_KEY_VARIABLE = "OPENAI_API_KEY"
_PASSING = (408, 409, 429)
_SHORTEST_SECRET = 8  # a shorter key is a placeholder, and blanking it would garble replies
_ABOUT_ROLES = re.compile(r"\broles?\b|(system|developer) (message|prompt|instruction)", re.I)

T = TypeVar("T")
Chat = list[dict[str, str]]


class Answer(NamedTuple):
    text: str
    prompt_tokens: int
    completion_tokens: int
    finish_reason: str | None


class NoAnswer(Exception):
    """A request failed, as did its retries."""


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
        self._session: Session | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_session": None}

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Wait for work that calls `ask`. An interrupt cancels its requests."""
        from mobzoo_agents.llm.client import Session

        if self._session is None or self._session.process != os.getpid():
            self._session = Session(self._url, self._key(), self._timeout, self._retries)
        future = asyncio.run_coroutine_threadsafe(work, self._session.loop)
        try:
            return future.result()
        finally:
            future.cancel()

    async def ask(self, chat: Chat, counters: Counter[str]) -> Answer:
        """A `MobZooError` is a fault of the set-up, which no later turn would escape."""
        import openai

        assert self._session is not None
        request = self._request
        try:
            completion = await self._session.complete({**request, "messages": chat}, counters)
        except openai.APIStatusError as error:
            # Older servers refuse or ignore the newer name, so it is used only when asked for.
            if "max_tokens" in request and "max_completion_tokens" in error.response.text:
                self._request = {"max_completion_tokens": request["max_tokens"], **request}
                del self._request["max_tokens"]
                return await self.ask(chat, counters)
            raise self._refusal(error.response, chat) from None
        except openai.APITimeoutError:
            raise NoAnswer(f"no answer within {self._timeout:g} s") from None
        except openai.APIError as error:
            cause = error.__cause__ or error
            fault = f"{type(cause).__name__}: {self._quoted(str(cause))}"
            if type(cause).__name__ == "ConnectError" and not self._answered:
                raise MobZooError(f"can't reach {self._url} ({fault})") from None
            raise NoAnswer(fault) from None
        self._answered = True
        choice, usage = completion.choices[0], completion.usage or Usage()
        tokens = usage.prompt_tokens or 0, usage.completion_tokens or 0
        return Answer(self._without_key(choice.message.text), *tokens, choice.finish_reason)

    def _refusal(self, response: "Response", chat: Chat) -> Exception:
        """What a status means, once the client has stopped trying."""
        from mobzoo_agents.llm.client import quota_is_spent

        status, said = response.status_code, response.text
        fault = f"HTTP {status}: {self._quoted(said)}"
        if quota_is_spent(response) or (status == 429 and "quota" in said.lower()):
            return MobZooError(f"the quota or credit at {self._url} is spent ({fault})")
        # The client leaves tries unused when told not to retry, or to wait for minutes.
        retried = int(response.request.headers["x-stainless-retry-count"])
        if status == 429 and retried < self._retries:
            return MobZooError(f"{self._url} takes no more requests for now ({fault})")
        if status in (401, 403):
            where = USUAL_KEY_VARIABLE if self._key_env == USUAL_KEY_VARIABLE else "`key_env`"
            return MobZooError(f"{self._url} refuses the key from {where} ({fault})")
        # A chat template's complaint is a 400 from vLLM, and a 500 from llama.cpp.
        if not self._answered and chat[0]["role"] == "system" and _ABOUT_ROLES.search(said):
            return MobZooError(
                f"{self._url} seems to take no system message; add system=false ({fault})"
            )
        # Once the endpoint has answered, the fault may be this prompt's alone, such as its length.
        if status >= 500 or status in _PASSING or (self._answered and status != 404):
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
