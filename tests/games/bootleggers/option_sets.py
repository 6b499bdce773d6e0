OPTION_SETS = [
    {"players": 3, "rounds": 8, "negotiation": "trade", "offers": 3, "counters": 2},
    {"players": 4, "free_influence": True, "big_payoff_requeues": True, "negotiation": "off"},
    {
        "players": 5,
        "rounds": 8,
        "free_influence": True,
        "muted": [1, 3],
        "offers": 1,
        "counters": 0,
    },
]
OPTION_SETS_V1 = [
    {**OPTION_SETS[0], "ledger": "own", "reputation": [{"broken": [0, 1, 2]}, {}, {}]},
    OPTION_SETS[1],
    {**OPTION_SETS[2], "ledger": "off"},
    {"players": 3, "rounds": 8, "offers": 1, "talk": "private", "fine": 3, "reward": "own"},
]
