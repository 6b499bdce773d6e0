"""What can be promised at a sit-down, and when each promise is judged."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import count_bits, scratch_ints
from mobzoo.core.negotiation.ledger import (
    all_promised,
    choices_in,
    enter_verdict,
    judge,
    judge_for_all,
    promise_bit,
    promised,
)
from mobzoo.core.negotiation.sit_down import SitDown, begin
from mobzoo.core.negotiation.state import Verdict
from mobzoo.core.state import seat_after
from mobzoo.games.nostra_city.layout import TERMS, Promise
from mobzoo.games.nostra_city.state import MONTHS, SEATS, SPACES, Phase, State
from mobzoo.games.nostra_city.table import free_wiseguys


@rule
def choices(state: State, giver: int, to: int, kind: int) -> int:
    if kind == Promise.STAY_OUT or kind == Promise.BID:
        return state.occupied
    if kind == Promise.SHARE:
        return int(state.phase == Phase.TALK_BEFORE_BUSINESS)
    if kind == Promise.TITLE:
        return state.underboss_on_street
    return 1


_SIT_DOWN = SitDown(TERMS, choices)
allow_talk, talk, spell = _SIT_DOWN.legal, _SIT_DOWN.apply, _SIT_DOWN.spell


@rule
def begin_sit_down(state: State) -> None:
    order = scratch_ints(SEATS)
    for place in range(state.players):
        order[place] = seat_after(state, state.leader, place)
    begin(state, order)


@rule
def kept_if(done: bool) -> int:
    return Verdict.KEPT if done else Verdict.BROKEN


@rule
def means(state: State, seat: int) -> int:
    """How many bids and bribes the seat could make now. Each takes a wiseguy and a bill."""
    return min(count_bits(free_wiseguys(state, seat)), state.bills.total[seat])


@rule
def is_overstretched(state: State, giver: int) -> bool:
    pending = all_promised(state, giver)
    duties = count_bits(choices_in(pending, Promise.BID)) + choices_in(pending, Promise.BRIBE)
    return means(state, giver) < duties


@rule
def review_excuses(state: State) -> None:
    """As the Meeting or the Trial begins, a payback excuses nobody who has recovered from it."""
    for giver in range(state.players):
        if state.seats[giver].hampered:
            state.seats[giver].hampered = is_overstretched(state, giver)


@rule
def kept_if_able(state: State, giver: int, done: bool) -> int:
    return Verdict.VOID if state.seats[giver].hampered and not done else kept_if(done)


@rule
def judge_collection(state: State, giver: int, short: int, kept: int) -> None:
    """A short share is excused only if all the takings went to seats that were promised them."""
    player = state.seats[giver]
    promisees = player.let_down
    for to in range(state.players):
        promisees |= int(promised(state, giver, to, Promise.SHARE)) << to
    player.paid |= state.partners & ~short
    player.let_down |= promisees & short
    if kept or state.payees & ~promisees:
        for to in range(state.players):
            if short >> to & 1:
                judge(state, giver, to, Promise.SHARE, 0, Verdict.BROKEN)


@rule
def judge_shares(state: State) -> None:
    """After Business. A promise still pending was kept, or never came to the test."""
    for giver in range(state.players):
        player = state.seats[giver]
        for to in range(state.players):
            verdict = Verdict.KEPT if (player.paid & ~player.let_down) >> to & 1 else Verdict.VOID
            judge(state, giver, to, Promise.SHARE, 0, verdict)
        player.paid = player.let_down = 0


@rule
def judge_bids(state: State, giver: int, spaces: int) -> None:
    """Once all can see on which spaces a seat has bid."""
    if all_promised(state, giver) == 0:
        return
    could_bid = spaces != 0 or means(state, giver) > 0
    for space in range(SPACES):
        has_bid = spaces >> space & 1 != 0
        stayed_out = kept_if(not has_bid) if could_bid else Verdict.VOID
        judge_for_all(state, giver, Promise.STAY_OUT, space, stayed_out)
        judge_for_all(state, giver, Promise.BID, space, kept_if_able(state, giver, has_bid))


@rule
def judge_title(state: State, giver: int, receiver: int, eligible: int) -> None:
    for to in range(state.players):
        verdict = kept_if(to == receiver) if eligible >> to & 1 else Verdict.VOID
        judge(state, giver, to, Promise.TITLE, 0, verdict)


@rule
def note_who_is_armed(state: State) -> None:
    """How many vendetta cards a seat holds is open. Whether any is a payback is not."""
    for seat in range(state.players):
        state.seats[seat].armed |= state.vendettas.total[seat] > 0


@rule
def close_month(state: State) -> None:
    for giver in range(state.players):
        armed = state.seats[giver].armed
        state.seats[giver].armed = state.seats[giver].hampered = 0
        if all_promised(state, giver) == 0:
            continue
        judge_for_all(state, giver, Promise.TITLE, 0, Verdict.VOID)
        judge_for_all(state, giver, Promise.PEACE, 0, Verdict.KEPT if armed else Verdict.VOID)
        for to in range(state.players):
            if promised(state, giver, to, Promise.ACQUITTAL):
                state.talk.words[giver].pending[to] &= ~promise_bit(Promise.ACQUITTAL, 0)
                state.seats[giver].sworn[to] |= 1 << state.month


@rule
def judge_acquittals(state: State) -> None:
    """Only once the game is over, since the verdicts tell who bribed which way."""
    for giver in range(state.players):
        player = state.seats[giver]
        for month in range(MONTHS):
            verdict: int = Verdict.VOID
            if player.bribes[month] or player.open_bribes >> month & 1:
                betrayals = player.treachery[month] + (player.open_treachery >> month & 1)
                verdict = kept_if(betrayals == 0)
            player.treachery[month] = 0
            for to in range(state.players):
                if player.sworn[to] >> month & 1:
                    enter_verdict(state, giver, to, Promise.ACQUITTAL, 0, verdict)
        for to in range(state.players):
            player.sworn[to] = 0
