"""What we read of a chat completion. The client doesn't check what a server sends."""

from pydantic import BaseModel, Field, NonNegativeInt

# Reasons for finishing. Beside OpenAI's, these are Mistral's, DeepSeek's and vLLM's.
OUT_OF_TOKENS = ("length", "model_length")
FILTERED = "content_filter"
BROKEN_OFF = ("error", "insufficient_system_resource", "aborted", "abort")


class _Chunk(BaseModel):
    type: str = "text"
    text: str | None = None


class _Message(BaseModel):
    """Thinking that has a field of its own, `reasoning` or `reasoning_content`, is never read."""

    content: str | list[_Chunk] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):  # Mistral's, with its thinking in chunks of another type
            return "".join(chunk.text or "" for chunk in self.content if chunk.type == "text")
        return self.content or self.refusal or ""


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _PromptDetails(BaseModel):
    cached_tokens: NonNegativeInt | None = None


class Usage(BaseModel):
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None
    prompt_tokens_details: _PromptDetails | None = None


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: Usage | None = None
