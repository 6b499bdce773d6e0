"""Bootleggers' heuristic: it puts a price in $G on everything, and takes the dearest."""

from mobzoo_agents.heuristic import Heuristic
from mobzoo_agents.heuristics.bootleggers.business import Style
from mobzoo_agents.heuristics.bootleggers.moves import choose

HEURISTIC = Heuristic(
    "bootleggers-v0",
    choose,
    tuple(style.label for style in Style),
    outlook="mobzoo_agents.heuristics.outlooks.bootleggers:OUTLOOK",
)
