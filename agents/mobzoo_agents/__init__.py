"""Agents for MobZoo's games."""

from mobzoo_agents.base import Agent
from mobzoo_agents.heuristic import Heuristic
from mobzoo_agents.memory import AgentWithMemory
from mobzoo_agents.outlook import Outlook
from mobzoo_agents.registry import list_agents, load, register

__all__ = ["Agent", "AgentWithMemory", "Heuristic", "Outlook", "list_agents", "load", "register"]
