"""Bootleggers' heuristic: it puts a price in $G on everything, and takes the dearest."""

from dataclasses import replace

from mobzoo_agents.heuristic import Heuristic
from mobzoo_agents.heuristics.bootleggers.business import Style
from mobzoo_agents.heuristics.bootleggers.credit import expected_style
from mobzoo_agents.heuristics.bootleggers.moves import choose

HEURISTIC = Heuristic(
    "bootleggers-v0",
    choose,
    tuple(style.label for style in Style),
    outlook="mobzoo_agents.heuristics.outlooks.bootleggers:OUTLOOK",
)
HEURISTIC_V1 = replace(HEURISTIC, game="bootleggers-v1", version=1, expected_style=expected_style)
