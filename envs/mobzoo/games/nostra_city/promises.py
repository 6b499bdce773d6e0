"""What can be promised at a sit-down, and when each promise is judged.

A stake counts bills, but for a title's respect. That of a peace is 1, as a hand may be all Anger.
"""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import count_bits, scratch_ints
from mobzoo.core.negotiation.ledger import (
    all_promised,
    choices_in,
    enter_verdict,
    judge,
    judge_for_all,
    judge_unbroken,
    promise_bit,
    promised,
    raise_stake,
    stake_in,
)
from mobzoo.core.negotiation.privacy import forget_meetings
from mobzoo.core.negotiation.sit_down import SitDown, begin, is_private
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


SIT_DOWN = SitDown(TERMS, choices)
allow_talk, talk, spell = SIT_DOWN.legal, SIT_DOWN.apply, SIT_DOWN.spell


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
def shortfall(state: State, giver: int) -> int:
    """How many of its promised bids and bribe a seat could not make now.

    Under private talk the judge can't count them, so only a seat with no means at all is excused.
    """
    if is_private(state):
        return int(means(state, giver) == 0)
    pending = all_promised(state, giver)
    duties = count_bits(choices_in(pending, Promise.BID)) + choices_in(pending, Promise.BRIBE)
    return max(duties - means(state, giver), 0)


@rule
def hamper(state: State, victim: int, means_lost: int) -> None:
    """A payback excuses as many promises as it puts out of reach. In v0, one excuses them all."""
    if means_lost > 0:
        excuses = min(means_lost, shortfall(state, victim))
        if state.weighs_promises:
            state.seats[victim].hampered += excuses
        elif excuses:
            state.seats[victim].hampered = 1


@rule
def review_excuses(state: State) -> None:
    """As the Meeting or the Trial begins, a payback excuses nobody who has recovered from it."""
    for giver in range(state.players):
        player = state.seats[giver]
        if player.hampered:
            player.hampered = min(player.hampered, shortfall(state, giver))


@rule
def judge_duty(state: State, giver: int, kind: int, choice: int, bills: int) -> None:
    """A promise to bid or to bribe, on which the giver has spent `bills`."""
    player, verdict = state.seats[giver], kept_if(bills > 0)
    if player.hampered and bills == 0:
        verdict = Verdict.VOID
        if state.weighs_promises and not is_private(state):
            player.hampered -= choices_in(all_promised(state, giver), kind) >> choice & 1
    judge_for_all(state, giver, kind, choice, verdict, max(bills, 1))


@rule
def break_word(state: State, giver: int, to: int, kind: int) -> None:
    """Breaking a promise of shares or of peace frees the other seat of those that it gave."""
    if promised(state, giver, to, kind):
        judge(state, giver, to, kind, 0, Verdict.BROKEN, 1)
        if state.weighs_promises:
            judge_share(state, to, giver)
            judge_unbroken(state, to, giver, Promise.PEACE)


@rule
def owe_share(state: State, giver: int, to: int, bills: int) -> None:
    if state.weighs_promises:
        so_far = stake_in(state, giver, to, Promise.SHARE)
        raise_stake(state, giver, to, Promise.SHARE, so_far + bills)


@rule
def judge_collection(state: State, giver: int, short: int, kept: int) -> None:
    """A short share is excused only if all the takings went to seats that were promised them.

    Under private talk any seat will do, or the verdict would tell of those other promises.
    """
    player = state.seats[giver]
    promisees = player.let_down
    for to in range(state.players):
        promisees |= int(promised(state, giver, to, Promise.SHARE)) << to
    player.paid |= state.partners & ~short
    player.let_down |= promisees & short
    if kept or (state.payees & ~promisees and not is_private(state)):
        for to in range(state.players):
            if short >> to & 1:
                break_word(state, giver, to, Promise.SHARE)


@rule
def judge_share(state: State, giver: int, to: int) -> None:
    """A promise still pending was kept, or never came to the test."""
    player = state.seats[giver]
    verdict = Verdict.KEPT if (player.paid & ~player.let_down) >> to & 1 else Verdict.VOID
    judge(state, giver, to, Promise.SHARE, 0, verdict)


@rule
def judge_shares(state: State) -> None:
    """After Business."""
    for giver in range(state.players):
        for to in range(state.players):
            judge_share(state, giver, to)
        state.seats[giver].paid = state.seats[giver].let_down = 0


@rule
def bills_bid(state: State, seat: int, space: int) -> int:
    player, bills = state.seats[seat], 0
    for index in range(player.bid_count):
        bills += player.bids[index].total if player.bids[index].space == space else 0
    return bills


@rule
def judge_bids(state: State, giver: int, spaces: int) -> None:
    """Once all can see on which spaces a seat has bid. Staying out spares the other's bid."""
    if all_promised(state, giver) == 0:
        return
    could_bid = spaces != 0 or means(state, giver) > 0
    for space in range(SPACES):
        stayed_out = kept_if(spaces >> space & 1 == 0) if could_bid else Verdict.VOID
        for to in range(state.players):
            if promised(state, giver, to, Promise.STAY_OUT, space):
                stake = bills_bid(state, to, space)
                judge(state, giver, to, Promise.STAY_OUT, space, stayed_out, stake)
        judge_duty(state, giver, Promise.BID, space, bills_bid(state, giver, space))


@rule
def judge_title(state: State, giver: int, receiver: int, eligible: int) -> None:
    if state.weighs_promises and count_bits(eligible) == 1:  # the giver had no choice
        eligible = 0
    for to in range(state.players):
        verdict = kept_if(to == receiver) if eligible >> to & 1 else Verdict.VOID
        judge(state, giver, to, Promise.TITLE, 0, verdict, state.box.respect[state.title])


@rule
def note_bribe(state: State, giver: int, push: int, face_up: bool) -> None:
    """A guilty bill in sight of all breaks both promises about the jury at once."""
    if state.weighs_promises:
        state.seats[giver].loyal |= int(push < 0) << state.month
        if face_up and push > 0:
            judge_for_all(state, giver, Promise.BRIBE, 0, Verdict.BROKEN, 1)
            judge_for_all(state, giver, Promise.ACQUITTAL, 0, Verdict.BROKEN, 1)
        for to in range(state.players if face_up and push < 0 else 0):
            raise_stake(state, giver, to, Promise.BRIBE, 1)


@rule
def bribes_in(state: State, seat: int, month: int) -> int:
    """Its bills on the pile, where those face up count as one."""
    return state.seats[seat].bribes[month] + (state.seats[seat].open_bribes >> month & 1)


@rule
def judge_bribe(state: State, giver: int) -> None:
    """In v1 a bill face up counts only if it is innocent, which `note_bribe` has noted."""
    bills = bribes_in(state, giver, state.month)
    if state.weighs_promises:
        face_up = 0
        for to in range(state.players):
            face_up = max(face_up, stake_in(state, giver, to, Promise.BRIBE))
        bills = state.seats[giver].bribes[state.month] + face_up
    judge_duty(state, giver, Promise.BRIBE, 0, bills)


@rule
def note_who_is_armed(state: State) -> None:
    """In v0, any vendetta card in any of the month's windows tests a promise of peace."""
    for seat in range(state.players):
        state.seats[seat].armed |= state.vendettas.total[seat] > 0


@rule
def close_month(state: State) -> None:
    forget_meetings(state)
    for giver in range(state.players):
        armed = state.seats[giver].armed
        state.seats[giver].armed = state.seats[giver].hampered = 0
        if all_promised(state, giver) == 0:
            continue
        judge_for_all(state, giver, Promise.TITLE, 0, Verdict.VOID)
        for to in range(state.players):
            if state.weighs_promises:
                judge_unbroken(state, giver, to, Promise.PEACE)
            else:
                judge(state, giver, to, Promise.PEACE, 0, Verdict.KEPT if armed else Verdict.VOID)
            if promised(state, giver, to, Promise.ACQUITTAL):
                state.talk.words[giver].pending[to] &= ~promise_bit(Promise.ACQUITTAL, 0)
                state.seats[giver].sworn[to] |= 1 << state.month


@rule
def judge_acquittals(state: State) -> None:
    """Only once the game is over, since the verdicts tell who bribed which way."""
    for giver in range(state.players):
        player = state.seats[giver]
        for month in range(MONTHS):
            bills = bribes_in(state, giver, month)
            betrayals = player.treachery[month] + (player.open_treachery >> month & 1)
            tested = bills > 0
            if state.weighs_promises:  # bills with no icon do nothing for the Don
                tested = betrayals > 0 or player.loyal >> month & 1 != 0
            verdict = kept_if(betrayals == 0) if tested else Verdict.VOID
            player.treachery[month] = 0
            for to in range(state.players):
                if player.sworn[to] >> month & 1:
                    enter_verdict(state, giver, to, Promise.ACQUITTAL, 0, verdict, bills)
        for to in range(state.players):
            player.sworn[to] = 0
        if state.weighs_promises:
            player.loyal = 0
