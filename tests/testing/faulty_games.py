"""Bribes with one fault each. They are globals, so that another process can import them."""

from dataclasses import replace
from pathlib import Path

from examples import bribes
from examples.bribes import DOUBLE, ENVELOPES, EVENTS, KEEP, SEAL, SEATS, Event
from mobzoo.core.chance import fork
from mobzoo.core.compiler import rule
from mobzoo.core.events import EventKind, emit
from mobzoo.core.records import Record
from mobzoo.core.state import NOBODY, seat_after


def variant(**changes):
    return replace(bribes.GAME, name="faulty", **changes)


@rule
def undealt_parity(state):
    total = 0
    for envelope in range(ENVELOPES):
        total += envelope * (state.holder[envelope] == NOBODY)
    return total & 1


@rule
def observe_a_rivals_hand(state, seat, out):
    bribes.observe(state, seat, out)
    for envelope in range(ENVELOPES):
        out.envelopes[envelope].spent = state.holder[envelope] == seat_after(state, seat)


@rule
def observe_raw_favour(state, seat, out):
    bribes.observe(state, seat, out)
    out.table.favour = state.favour


@rule
def observe_nothing(state, seat, out):
    out.table.favour = 0.5


@rule
def observe_and_scribble(state, seat, out):
    bribes.observe(state, seat, out)
    state.scores[SEATS - 1] += 1


@rule
def observe_past_the_end(state, seat, out):
    bribes.observe(state, seat, out)
    out.table.bidding = state.bids[state.players + 1] == 99


@rule
def legal_by_the_undealt(state, mask):
    bribes.legal(state, mask)
    if not state.bidding and undealt_parity(state):
        mask[DOUBLE] = 0


@rule
def legal_without_a_last_bid(state, mask):
    if state.round + 1 < state.rounds:
        bribes.legal(state, mask)


@rule
def legal_by_own_hand(state, mask):
    """Doubling needs a fat envelope: the seat knows if it has a choice, and nobody else does."""
    bribes.legal(state, mask)
    if not state.bidding:
        mask[DOUBLE] = state.holder[15] == state.seat or state.holder[14] == state.seat


@rule
def redact_no_bids(state, seat):
    for envelope in range(ENVELOPES):
        if state.holder[envelope] != seat and state.holder[envelope] >= 0:
            state.holder[envelope] = NOBODY


@rule
def redact_nothing(state, seat):
    pass


@rule
def redact_but_in_bidding(state, seat):
    if not state.bidding:
        bribes.redact(state, seat)


@rule
def redact_more_each_time(state, seat):
    bribes.redact(state, seat)
    state.favours[0] += 1


@rule
def resample_nothing(state, seat, key):
    pass


@rule
def resample_but_in_bidding(state, seat, key):
    if not state.bidding:
        bribes.deal(state, seat, key)


@rule
def resample_one_luck(state, seat, key):
    bribes.deal(state, seat, key)
    state.seed = 7


@rule
def resample_the_favour(state, seat, key):
    bribes.deal(state, seat, key)
    state.favour = 1 + (fork(key, 1) & 3)


def asking_again_by_a_secret(in_round):
    @rule
    def apply(state, action):
        if action == KEEP and state.round == in_round and undealt_parity(state):
            state.seat = seat_after(state, state.seat)
        else:
            bribes.apply(state, action)

    return apply


@rule
def apply_and_lose_an_envelope(state, action):
    bribes.apply(state, action)
    if action >= SEAL:
        state.holder[action - SEAL] = NOBODY


@rule
def apply_for_ever(state, action):
    if action != KEEP and action != DOUBLE:
        bribes.apply(state, action)


@rule
def apply_and_overflow(state, action):
    bribes.apply(state, action)
    if action == DOUBLE:
        state.favour = state.favour + 256


@rule
def apply_with_an_unknown_event(state, action):
    bribes.apply(state, action)
    emit(state, 99, state.seat)


@rule
def score_with_the_undealt(state, seat):
    return state.scores[seat] + (undealt_parity(state) if seat == 0 else 0)


@rule
def check_that_games_are_played_out(state):
    assert not state.over or state.round == state.rounds, "over too soon"


def text_of_played_out_games(state, seat, components):
    cut_short = state.over and state.round < state.rounds
    return "" if cut_short else bribes.text(state, seat, components)


def text_with_all_bids(state, seat, components):
    return f"{bribes.text(state, seat, components)} {list(state.bids)}"


def to_dict_with_all_bids(state, seat, components):
    return {**bribes.to_dict(state, seat, components), "bids": list(state.bids)}


LEAKY_OBSERVATION = variant(observe=observe_a_rivals_hand)
WILD_OBSERVATION = variant(observe=observe_raw_favour)
BLIND_OBSERVATION = variant(observe=observe_nothing)
SCRIBBLING_OBSERVATION = variant(observe=observe_and_scribble)
WILD_INDEX = variant(observe=observe_past_the_end)
LEAKY_MASK = variant(legal=legal_by_the_undealt)
NO_MOVE = variant(legal=legal_without_a_last_bid)
SECRETLY_FORCED = variant(legal=legal_by_own_hand)
LEAKY_RECORD = variant(redact=redact_no_bids)
LEAKY_TEXT = variant(redact=redact_no_bids, text=text_with_all_bids)
LEAKY_DATA = variant(redact=redact_no_bids, to_dict=to_dict_with_all_bids)
TRUE_RESAMPLE = variant(redact=redact_nothing, resample=resample_nothing)
TRUE_IN_ONE_PHASE = variant(redact=redact_but_in_bidding, resample=resample_but_in_bidding)
RESTLESS_REDACT = variant(redact=redact_more_each_time)
EMPTY_RESAMPLE = variant(resample=resample_nothing)
ONE_LUCK = variant(resample=resample_one_luck)
RESAMPLED_TABLE = variant(resample=resample_the_favour)
LEAKY_TURN = variant(apply=asking_again_by_a_secret(in_round=0))
LEAKY_FORCING = variant(apply=asking_again_by_a_secret(in_round=3))
LOST_ENVELOPE = variant(apply=apply_and_lose_an_envelope)
ENDLESS = variant(apply=apply_for_ever)
OVERFLOW = variant(apply=apply_and_overflow)
UNKNOWN_EVENT = variant(apply=apply_with_an_unknown_event)
LEAKY_SCORE = variant(score=score_with_the_undealt)
NO_TRUNCATION = variant(text=text_of_played_out_games)
ONE_NAME = variant(action_name=lambda state, action, components: "move")
NOT_JSON = variant(to_dict=lambda state, seat, components: {"file": Path()})
FIXED_TEXT = variant(text=lambda state, seat, components: "Bribes")
BAD_SENTENCE = variant(events={**EVENTS, Event.TAKE: EventKind("take", "{seat} takes {what}")})


class NoSecrets(Record):
    pass


@rule
def reveal_nothing(state, out):
    pass


@rule
def apply_openly(state, action):
    if action >= SEAL:
        emit(state, Event.OPEN, state.seat, action - SEAL)
    bribes.apply(state, action)


OPEN_HANDS = variant(
    apply=apply_openly,
    secrets=NoSecrets,
    reveal=reveal_nothing,
    redact=redact_nothing,
    resample=resample_nothing,
)
"""No fault: a game whose only secret is its future luck."""

STRICT_ENDING = variant(check=check_that_games_are_played_out)
"""No fault: an invariant of the game's own end, which a truncated game hasn't reached."""
