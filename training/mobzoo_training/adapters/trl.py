"""A text environment as TRL's GRPO trainer takes it: a table of prompts, and a reward function."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from mobzoo import MobZooError
from mobzoo.core.errors import checked_seed, whole_number
from mobzoo_training.adapters.text_env import TextEnv
from mobzoo_training.dataset.recording import training_deal

if TYPE_CHECKING:
    from datasets import Dataset

_MOST_PROMPTS = 10**7


def prompts(env: TextEnv, count: int, seed: int = 0) -> "Dataset":
    """The first turn of `count` episodes, a deal each. A group's replies all answer one row."""
    try:
        from datasets import Dataset
    except ImportError:
        raise MobZooError("this needs TRL: pip install 'mobzoo[trl]'") from None
    count, seed = whole_number("the number of prompts", count, 1, _MOST_PROMPTS), checked_seed(seed)
    rows = []
    for deal in (training_deal(seed, number) for number in range(count)):
        if (turn := env.reset(seed=deal)).done:
            raise MobZooError(f"deal {deal} ends before the learner is asked anything")
        rows.append({"prompt": turn.messages, "deal": deal})
    return Dataset.from_list(rows)


def reward_function(env: TextEnv) -> Callable[..., list[float]]:
    """Plays each reply in its row's episode, which the stand-in then finishes."""

    def mobzoo_reward(
        prompts: Sequence[Any], completions: Sequence[Any], deal: Sequence[int], **others: Any
    ) -> list[float]:
        rewards = []
        for prompt, completion, number in zip(prompts, completions, deal, strict=True):
            first = env.reset(seed=number)
            if first.seat is None or first.messages[-1]["content"] != _text(prompt):
                raise MobZooError(f"the prompt for deal {number} is not this environment's")
            if not env.step(_text(completion)).done:
                env.finish()
            rewards.append(env.returns[first.seat])
        return rewards

    return mobzoo_reward


def _text(chat: Sequence[dict[str, Any]]) -> str:
    """A reply that is all thinking, or a call of a tool, has no content."""
    return chat[-1].get("content") or ""
