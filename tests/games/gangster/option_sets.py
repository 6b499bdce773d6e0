"""The options that the conformance suite tries, besides the defaults at each player count."""

from pathlib import Path

SECOND_MAP = str(Path(__file__).with_name("second_map.toml"))

OPTION_SETS = [
    {"players": 3, "stall_limit": 2},
    {"players": 2, "stall_limit": 1, "components": SECOND_MAP},
    {"players": 5, "components": SECOND_MAP},
]
