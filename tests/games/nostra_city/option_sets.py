"""The options that the conformance suite tries, besides the defaults at each player count."""

OPTION_SETS = [
    {"players": 3, "negotiation": "off"},
    {"players": 5, "negotiation": "off"},
    {"players": 4, "negotiation": "meeting", "muted": (1,), "offers": 1, "counters": 0},
]
OPTION_SETS_V1 = [
    *OPTION_SETS[:2],
    {**OPTION_SETS[2], "ledger": "off", "fine": 2},
    {"players": 3, "offers": 1, "talk": "private", "fine": 1, "match": 2},
]
