"""The options that the conformance suite tries, besides the defaults at each player count."""

OPTION_SETS = [
    {"players": 3, "explode": "longest"},
    {"players": 4, "decks": 2, "components": {"explosives": [1] * 4 + [8] * 12}},
]
