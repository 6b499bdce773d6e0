"""`llm`: a language model behind any OpenAI-compatible endpoint."""

from mobzoo_agents.llm.agent import LlmAgent

__all__ = ["LlmAgent"]
