"""`Network` as machine code that skips zeroes and illegal actions. Importing this loads torch."""

from mobzoo_agents.compiled.runner import CompiledRunner, runner_for

__all__ = ["CompiledRunner", "runner_for"]
