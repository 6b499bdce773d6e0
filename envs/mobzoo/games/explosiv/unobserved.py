"""The public fields that Explosiv's observations miss, by reason."""

UNOBSERVED = {
    "The cards that are left are shown; the order of those drawn no longer matters": (
        "deck",
        "drawn",
    ),
    "Shown as each seat's lead, which is all that decides the game": ("scores",),
    "Each seat's cards in a row and the last to play are shown; no rule reads the order": (
        "rows.cards",
        "rows.owners",
    ),
}
