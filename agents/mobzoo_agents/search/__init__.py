"""`search`: an opponent that needs no training, and that sees only what its seat may know."""

from mobzoo_agents.search.agent import Analysis, SearchAgent, SearchAgentV1

__all__ = ["Analysis", "SearchAgent", "SearchAgentV1"]
