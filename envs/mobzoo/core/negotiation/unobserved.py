"""The public fields of `Talk` that the v0 games' observations miss, by reason."""

UNOBSERVED = {
    "Left out: who has the floor, and who gets it next": ("talk.order", "talk.place"),
    "Left out: the terms that a draft counters, and which terms it has added": (
        "talk.answered",
        "talk.added",
    ),
    "Shown only as the offers and counter-offers left in a sit-down": (
        "talk.offers",
        "talk.counters",
    ),
    "Shown while a term's detail is awaited, and idle otherwise": ("talk.side", "talk.kind"),
    "Shown only as whether a kind of promise was ever kept or broken": (
        "talk.words.kept_kinds",
        "talk.words.broken_kinds",
    ),
}
