"""Hiding what a seat can't know, and making it up again."""

from mobzoo.core.chance import below, fork, shuffle
from mobzoo.core.compiler import Code, rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import clear, count_bits, lowest_bit, scratch_ints
from mobzoo.games.nostra_city.cards import BILL_KINDS, CARDS, HELD_KINDS
from mobzoo.games.nostra_city.layout import Secrets
from mobzoo.games.nostra_city.packs import (
    ATTEMPTS,
    any_token,
    hide,
    look,
    nth_kind,
    redeal,
    try_to_redeal,
    unsure,
)
from mobzoo.games.nostra_city.state import (
    APRIL,
    BILL_PLACES,
    DECK,
    DISCARDS,
    FACE_UP,
    MONTHS,
    NO_SPACE,
    PILE,
    STAKES,
    TAKINGS,
    Phase,
    State,
)
from mobzoo.games.nostra_city.table import money, on_turn

_FAIR_GUESSES = 100


class _Part(Code):
    STREET = 0
    BILLS = 1
    VENDETTAS = 2
    BRIBES = 3
    BIDS = 4
    BRIBERS = 5


@rule
def bills_in_sight(state: State, seat: int) -> int:
    """A bit for each place whose bills the seat sees."""
    takings = int(state.phase == Phase.BUSINESS and on_turn(state) == seat) << TAKINGS
    return 1 << seat | 1 << (STAKES + seat) | 1 << FACE_UP | takings


@rule
def sort_street_deck(state: State) -> None:
    """As `forget_order`, but much quicker for cards that all differ."""
    cards = 0
    for place in range(state.deck_size):
        cards |= 1 << state.deck[place]
    for place in range(state.deck_size):
        state.deck[place] = lowest_bit(cards)
        cards &= cards - 1


@rule
def redact(state: State, seat: int) -> None:
    sort_street_deck(state)
    hide(state, state.bills, seat, bills_in_sight(state, seat))
    hide(state, state.vendettas, seat, 1 << seat | 1 << DISCARDS | 1 << FACE_UP)
    for other in range(state.players):
        if other == seat:
            continue
        rival = state.seats[other]
        clear(rival.treachery)
        clear(rival.bribed)
        if state.weighs_promises:
            rival.loyal = 0
        for index in range(rival.bid_count):
            bid = rival.bids[index]
            if state.phase == Phase.MEETING:
                bid.space = NO_SPACE
            if not bid.shown:
                clear(bid.bills)


@rule
def resample(state: State, seat: int, key: int) -> None:
    shuffle(state.deck, 0, state.deck_size, fork(key, _Part.STREET))
    redeal_bills(state, seat, fork(key, _Part.BILLS))
    redeal(state, state.vendettas, seat, fork(key, _Part.VENDETTAS))
    for other in range(state.players):
        if other == seat:
            continue
        look(state.vendettas, other, other)
        places = bills_in_sight(state, other)
        while places:
            look(state.bills, other, lowest_bit(places))
            places &= places - 1
        make_up_bids(state, other, fork(fork(key, _Part.BIDS), other))
    if not state.over:
        for half in range(2):
            make_up_treachery(state, seat, half, fork(fork(key, _Part.BRIBES), half))
        make_up_bribes(state, seat, fork(key, _Part.BRIBERS))
        if state.weighs_promises:
            make_up_loyalty(state, seat)


@rule
def make_up_loyalty(state: State, seat: int) -> None:
    """Take each bribe of a rival that wasn't guilty to have been innocent."""
    for other in range(state.players):
        rival = state.seats[other]
        if other != seat:
            rival.loyal = rival.open_bribes & ~rival.open_treachery
            for month in range(MONTHS):
                rival.loyal |= int(rival.bribes[month] > rival.treachery[month]) << month


@rule
def redeal_bills(state: State, seat: int, key: int) -> None:
    """Leave the seat's own bribes on the pile, but for as many as were purged.

    Tokens can't say "all but one of these", so we guess which stayed until the rest fits.
    """
    maybe, remembered = state.bills.maybe[seat], scratch_ints(BILL_PLACES)
    for place in range(BILL_PLACES):
        remembered[place] = maybe[place]
    for guess in range(ATTEMPTS):
        pin_own_bribes(state, seat, guess >= _FAIR_GUESSES and guess % 2 == 0, fork(key, ~guess))
        fits = try_to_redeal(state, state.bills, seat, fork(key, guess))
        for place in range(BILL_PLACES):
            maybe[place] = remembered[place]
        if fits:
            return
    redeal(state, state.bills, seat, key)


@rule
def pin_own_bribes(state: State, seat: int, unlucky: bool, key: int) -> None:
    """The purges took any bills of the pile, and the likeliest tokens stand for the seat's.

    An `unlucky` guess, for when those don't fit, purges the seat's own first and pins any tokens.
    """
    bills, stayed, own = state.bills, scratch_ints(BILL_KINDS), 0
    for kind in range(BILL_KINDS):
        stayed[kind] = state.seats[seat].bribed[kind]
        own += stayed[kind]
    for left in range(state.purged, 0, -1):
        bill = below(fork(key, left), max(own, 1) if unlucky else bills.total[PILE] + left)
        if bill < own:
            stayed[nth_kind(stayed, bill)] -= 1
            own -= 1
    maybe, sure, banked, pinned = bills.maybe[seat], ~unsure(bills, seat), 0, 0
    for other in range(state.players):
        banked |= maybe[other]
    for kind in range(BILL_KINDS):
        # A token that is in a rival's bank or on the pile is likelier that rival's bill.
        for likely in (sure, maybe[PILE] if unlucky else ~banked, maybe[DECK], maybe[PILE]):
            tokens = maybe[PILE] & bills.of_kind[kind] & likely & ~pinned
            for _ in range(min(stayed[kind], count_bits(tokens))):
                pinned |= any_token(tokens, fork(key, ~tokens))
                tokens &= ~pinned
                stayed[kind] -= 1
    for place in range(BILL_PLACES):
        if place != PILE:
            maybe[place] &= ~pinned


@rule
def make_up_bids(state: State, seat: int, key: int) -> None:
    """Spread the seat's staked bills over its sealed bids, and those over the street."""
    staked, left = scratch_ints(BILL_KINDS), state.bills.total[STAKES + seat]
    for kind in range(BILL_KINDS):
        staked[kind] = state.bills.count[STAKES + seat, kind]
    spaces = state.occupied
    for index in range(state.seats[seat].bid_count):
        bid = state.seats[seat].bids[index]
        if bid.space == NO_SPACE:
            later = spaces
            for _ in range(below(fork(key, ~index), count_bits(spaces))):
                later &= later - 1
            bid.space = lowest_bit(later)
            spaces &= ~(1 << bid.space)
        for _ in range(0 if bid.shown else bid.total):
            kind = nth_kind(staked, below(fork(key, left), left))
            staked[kind] -= 1
            bid.bills[kind] += 1
            left -= 1


@rule
def make_up_treachery(state: State, seat: int, half: int, key: int) -> None:
    """Blame the guilty bills of one half's pile, but for the seat's own, on rivals' bribes."""
    months = range(APRIL, MONTHS) if half else range(APRIL)
    guilty, bribes = state.guilty_counted[half], 0
    if half == (state.month >= APRIL):
        for kind in range(BILL_KINDS):
            guilty += state.bills.count[PILE, kind] if state.box.push[kind] > 0 else 0
    for month in months:
        guilty -= state.seats[seat].treachery[month]
        for other in range(state.players):
            bribes += state.seats[other].bribes[month] if other != seat else 0
    for month in months:
        for other in range(state.players):
            for _ in range(state.seats[other].bribes[month] if other != seat else 0):
                if below(fork(key, bribes), bribes) < guilty:
                    state.seats[other].treachery[month] += 1
                    guilty -= 1
                bribes -= 1


@rule
def make_up_bribes(state: State, seat: int, key: int) -> None:
    """Share out the pile's bills, but for the seat's own, to fit each rival's treachery."""
    guilty, harmless = scratch_ints(BILL_KINDS), scratch_ints(BILL_KINDS)
    for kind in range(BILL_KINDS):
        bills = guilty if state.box.push[kind] > 0 else harmless
        bills[kind] = max(state.bills.count[PILE, kind] - state.seats[seat].bribed[kind], 0)
    for other in range(state.players):
        rival = state.seats[other]
        for month in range(APRIL if state.month >= APRIL else 0, state.month + 1):
            for index in range(rival.bribes[month] if other != seat else 0):
                bills, left = guilty if index < rival.treachery[month] else harmless, 0
                for kind in range(BILL_KINDS):
                    left += bills[kind]
                if left:  # or else that bribe was purged
                    key = fork(key, left)
                    kind = nth_kind(bills, below(key, left))
                    bills[kind] -= 1
                    rival.bribed[kind] += 1


@rule
def reveal(state: State, out: Secrets) -> None:
    for place in range(BILL_PLACES):
        for kind in range(BILL_KINDS):
            out.bills[place, kind] = squash(state.bills.count[place, kind], 2)
    for seat in range(state.players):
        for kind in range(HELD_KINDS):
            out.hands[seat, kind] = squash(state.vendettas.count[seat, kind], 1)
        for index in range(state.seats[seat].bid_count):
            bid = state.seats[seat].bids[index]
            out.bids[seat, bid.space] = squash(money(state, bid.bills), 40)
    for depth in range(state.deck_size):
        out.street_deck[depth] = (state.deck[state.deck_size - 1 - depth] + 1) / CARDS
