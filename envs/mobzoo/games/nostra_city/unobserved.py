"""The public fields that Nostra City's observations miss, by reason."""

from mobzoo.core.negotiation import unobserved as talk

UNOBSERVED = {
    **talk.UNOBSERVED,
    "Left out: who bribed in the early months once March is past, and in which month": (
        "seats.bribes",
        "seats.open_bribes",
        "seats.open_treachery",
    ),
    "Left out: the guilty bills that each count of the pile showed": ("guilty_counted",),
    "Left out: oaths to acquit from earlier months": ("seats.sworn",),
    "Left out: the evidence on which this month's promises will be judged": (
        "seats.paid",
        "seats.let_down",
        "seats.armed",
    ),
    "Left out, but for one's own and the auctions' totals: the bids": (
        "seats.bids.wiseguy",
        "seats.bids.space",
        "seats.bids.total",
        "seats.bids.shown",
    ),
    "Left out: the vendetta cards that were drawn and used, and where the rest could be": (
        "vendettas_drawn",
        "vendettas.maybe",
        "vendettas.total",
        "vendettas.count",
    ),
    "Left out, but for what is surely in a bank or on the pile: where each bill could be": (
        "bills.maybe",
        "bills.total",
        "bills.count",
    ),
    "Left out: the street cards that are gone and to come, but for the investigations": (
        "removed",
        "deck",
        "deck_size",
    ),
    "Left out: how far a collection, a Meeting or a bribe has got": (
        "partners",
        "payees",
        "refunds",
        "title",
        "served",
        "placed",
    ),
    "Left out: the wrong being answered, who is yet to answer it and for how many cards": (
        "wrong",
        "wronged",
        "seats.grudge",
    ),
    "Shown during the step or phase that uses it, and idle otherwise": (
        "leader",
        "business",
        "target",
        "auctioned",
        "payback",
    ),
    "Cards are shown by what they do, in which two may be alike": ("street", "wiseguy"),
    "A seat's wiseguys and turfs are shown, and its other cards by their effect": ("seats.cards",),
    "Shown as part of a seat's respect": ("seats.shames", "seats.zeal"),
    "Follows from the street": ("occupied", "underboss_on_street"),
    "Counts that only key future luck": ("shuffles", "bills_drawn", "seats.thefts"),
}

UNOBSERVED_V1 = {
    "The floor goes clockwise from the first player, and the seat that has it is shown": (
        "talk.order",
        "talk.place",
    ),
    "What a draft may still change, which its author's mask shows": ("talk.answered", "talk.added"),
    "A kind of promise is shown by those broken, or with none by those kept": (
        "talk.words.kept_kinds",
        "talk.words.broken_kinds",
    ),
    "The stakes so far are shown as a sum for each pair of seats": ("talk.words.stakes",),
    "Shown during the step or phase that uses it, and idle otherwise": (
        "talk.counters",
        "talk.side",
        "talk.kind",
        "business",
        "target",
        "auctioned",
        "payback",
        "wrong",
    ),
    "Follows from the street": ("occupied", "underboss_on_street"),
    "Shown as the set of cards to come, since their order is secret": ("deck",),
    "Shown for the deck, the hands and each kind of discard. The rest follows from those and from "
    "the territories": ("vendettas.total", "vendettas.count"),
    "What an onlooker would know of the face-down cards. Each seat is shown what it knows itself": (
        "bills.maybe",
        "vendettas.maybe",
    ),
    "Counts that only key future luck": (
        "shuffles",
        "bills_drawn",
        "vendettas_drawn",
        "seats.thefts",
    ),
}
