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
