"""The public fields that Gangster's observations miss, by reason."""

UNOBSERVED = {
    "Shown as each seat's lead, which is all that decides the game": ("scores",),
    "Left out: gangsters in the harbour, which never return": ("cars.dumped",),
    "What is left in each pile is shown; the order of the cards drawn no longer matters": (
        "deck",
        "stock",
        "stock_drawn",
    ),
    "The cards drawn are shown, and the mean of the rest": ("casino",),
    "Shown through `standings`: each colour's number and levels, the room and the next level": (
        "districts.gangs",
        "districts.taken",
    ),
    "Shown through `standings`: the room, and what each rank pays": (
        "districts.tile.spaces",
        "districts.tile.points",
        "districts.tile_number",
    ),
    "Ranks are shown by their pay, which two ranks may share": (
        "districts.standings.rank",
        "districts.standings.rank_with_one",
        "districts.standings.rank_with_two",
        "districts.standings.rank_without",
        "districts.standings.passed_by",
    ),
}
