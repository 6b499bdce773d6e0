"""Counting the corruption pile, the end-game bonuses, and who wins."""

from mobzoo.core.chance import below, fork, luck
from mobzoo.core.compiler import rule
from mobzoo.core.events import EVERYBODY, emit
from mobzoo.core.memory import count_bits
from mobzoo.core.negotiation.ledger import fines
from mobzoo.core.state import NOBODY
from mobzoo.games.nostra_city.cards import (
    ALL_TURFS,
    ALL_WISEGUYS,
    BILL_KINDS,
    BONUSES,
    TITLES,
    UNDERBOSS,
    Bonus,
    Vendetta,
)
from mobzoo.games.nostra_city.events import Event
from mobzoo.games.nostra_city.packs import look, move, nth_kind
from mobzoo.games.nostra_city.promises import close_month, judge_acquittals
from mobzoo.games.nostra_city.state import (
    DISCARDS,
    FACE_UP,
    LAST_INNOCENT,
    MARCH,
    PILE,
    SPACES,
    Luck,
    State,
)
from mobzoo.games.nostra_city.table import is_investigation, money, move_verdict
from mobzoo.games.nostra_city.trial import forget_the_pile, open_push


@rule
def count_the_pile(state: State) -> None:
    """Bill by bill in shuffled order, which matters because the marker stops at the ends."""
    bills, key = state.bills, luck(state, Luck.COUNT, state.month)
    for left in range(bills.total[PILE] + bills.total[FACE_UP], 0, -1):
        card = below(fork(key, left), left)
        if card < bills.total[PILE]:
            place, kind = PILE, nth_kind(bills.count[PILE], card)
            push = state.box.push[kind]
            state.guilty_counted[int(state.month > MARCH)] += push > 0
        else:
            place, kind = FACE_UP, nth_kind(bills.count[FACE_UP], card - bills.total[PILE])
            push = open_push(state, kind)
        emit(state, Event.COUNT, NOBODY, kind, push)
        move(state, bills, place, DISCARDS, kind, EVERYBODY)
        move_verdict(state, push)
    forget_the_pile(state)


@rule
def investigations(state: State) -> int:
    count = 0
    for space in range(SPACES):
        count += is_investigation(state.street[space])
    return count


@rule
def press_investigations(state: State) -> None:
    move_verdict(state, investigations(state))


@rule
def final_verdict(state: State) -> None:
    close_month(state)
    show_banks(state)
    for bonus in range(BONUSES):
        award_bonus(state, bonus)
    count_the_pile(state)
    press_investigations(state)
    unmask_snitches(state)
    emit(state, Event.SENTENCE, NOBODY, int(convicted(state)))
    judge_acquittals(state)
    state.over = 1


@rule
def show_banks(state: State) -> None:
    for seat in range(state.players):
        for kind in range(BILL_KINDS):
            for _ in range(state.bills.count[seat, kind]):
                emit(state, Event.SHOW, seat, kind)
        for witness in range(state.players + 1):
            look(state.bills, witness, seat)


@rule
def team_size(state: State, seat: int) -> int:
    return count_bits(state.seats[seat].cards & (ALL_WISEGUYS | ALL_TURFS))


@rule
def claim_to(state: State, seat: int, bonus: int) -> int:
    if bonus == Bonus.FINE_TEAM:
        return team_size(state, seat)
    if bonus == Bonus.WISDOM_AND_VIRTUE:
        return state.vendettas.total[seat]
    return money(state, state.bills.count[seat])


@rule
def award_bonus(state: State, bonus: int) -> None:
    winner, best = NOBODY, 0
    for seat in range(state.players):
        claim = claim_to(state, seat, bonus)
        winner = seat if claim > best else NOBODY if claim == best else winner
        best = max(best, claim)
    if winner != NOBODY:
        state.seats[winner].bonuses |= 1 << bonus
        state.seats[winner].respect += state.box.bonus_respect[bonus]
        emit(state, Event.BONUS, winner, bonus)


@rule
def unmask_snitches(state: State) -> None:
    pack = state.vendettas
    for seat in range(state.players):
        if pack.count[seat, Vendetta.SNITCH]:
            cards = pack.count[seat, Vendetta.SNITCH]
            state.seats[seat].unmasked = cards if state.keeps_history else 1
            emit(state, Event.SNITCH, seat)
        for _ in range(pack.count[seat, Vendetta.SNITCH]):
            move(state, pack, seat, FACE_UP, Vendetta.SNITCH, EVERYBODY)
    for witness in range(state.players + 1):
        for seat in range(state.players):
            pack.maybe[witness, seat] &= ~pack.of_kind[Vendetta.SNITCH]


@rule
def convicted(state: State) -> bool:
    return state.verdict > LAST_INNOCENT


@rule
def rank(state: State, seat: int) -> int:
    """3 for the Underboss, down to 0 for no title."""
    for title in range(TITLES):
        if state.seats[seat].cards >> (UNDERBOSS + title) & 1:
            return TITLES - title
    return 0


@rule
def score(state: State, seat: int) -> int:
    return state.seats[seat].respect - fines(state, seat)


@rule
def won(state: State, seat: int) -> bool:
    """Snitches compete if the Don is convicted, and the others if not. Titles break ties."""
    if (state.seats[seat].unmasked != 0) != convicted(state):
        return False
    for other in range(state.players):
        ahead = score(state, other) - score(state, seat)
        beats = ahead > 0 or (ahead == 0 and rank(state, other) > rank(state, seat))
        if beats and (state.seats[other].unmasked != 0) == convicted(state):
            return False
    return True
