"""Reading the rivals: who may be a snitch, whose word is good, and who has it coming.

Only `heuristic-v1` reads the past, which only v1 of the game keeps.
"""

from mobzoo.core.compiler import rule
from mobzoo.core.layout import squash
from mobzoo.core.memory import count_bits
from mobzoo.core.negotiation.ledger import reliance, trust
from mobzoo.games.nostra_city.cards import VENDETTAS, Vendetta
from mobzoo.games.nostra_city.state import APRIL, State

# How much likelier each sign is in a snitch than in a loyal seat.
_GUILTY_FACE_UP, _NO_BRIBE, _CLEAN_BRIBE, _ALL_THE_GUILTY = 30.0, 0.6, 0.2, 12.0


@rule
def snitch_odds(state: State, place: int) -> float:
    """The chance that one vendetta card of a hand, or of the deck, is a snitch card."""
    tokens = state.vendettas.maybe[state.seat, place]
    return count_bits(tokens & state.vendettas.of_kind[Vendetta.SNITCH]) / max(
        count_bits(tokens), 1
    )


@rule
def suspicion(state: State, rival: int) -> float:
    """The chance that a rival is a snitch."""
    if state.keeps_history:
        return suspicion_from_the_past(state, rival)
    return min(state.vendettas.total[rival] * snitch_odds(state, rival), 1.0)


@rule
def suspicion_from_the_past(state: State, rival: int) -> float:
    """The count in March tells only of the cards drawn before it."""
    pack, player, own = state.vendettas, state.seats[rival], state.seats[state.seat].past.drawn
    snitches = count_bits(pack.maybe[state.seat, rival] & pack.of_kind[Vendetta.SNITCH])
    if snitches == 0:
        return 0.0
    early, late = player.past.drawn[0], player.past.drawn[1]
    unseen = max(VENDETTAS - own[0] - own[1], early + late + snitches)
    loyal_then, still_loyal = 1.0, 1.0
    for _ in range(snitches):
        loyal_then *= 1 - early / unseen
        still_loyal *= 1 - late / (unseen - early)
    odds = (1 - loyal_then) * signs_of_the_count(state, rival) + loyal_then * (1 - still_loyal)
    odds *= _GUILTY_FACE_UP if player.open_treachery else 1.0
    return odds / (odds + loyal_then * still_loyal)


@rule
def signs_of_the_count(state: State, rival: int) -> float:
    """How much likelier the count in March was if the rival was a snitch by then."""
    if state.month < APRIL:
        return 1.0
    guilty, bribes, its_own = state.guilty_counted[0], 0, 0
    for month in range(APRIL):
        guilty -= state.seats[state.seat].treachery[month]
        its_own += state.seats[rival].bribes[month]
        for other in range(state.players):
            bribes += state.seats[other].bribes[month] if other != state.seat else 0
    if its_own == 0:
        return _NO_BRIBE
    if guilty <= 0:
        return _CLEAN_BRIBE
    return 1 + _ALL_THE_GUILTY * min(guilty, its_own) / bribes


@rule
def faith_in(state: State, rival: int) -> float:
    """The chance that a rival keeps its word to us."""
    if state.weighs_promises:
        return reliance(state, state.seat, rival)
    return trust(state, state.seat, rival)


@rule
def grievance(state: State, rival: int) -> float:
    """From 0 to 1: how much more a rival has wronged us than we have wronged it."""
    if not state.keeps_history:
        return 0.0
    me, them = state.seats[state.seat], state.seats[rival]
    suffered = them.past.pocketed[state.seat] + them.attacked[state.seat]
    return squash(max(suffered - me.past.pocketed[rival] - me.attacked[rival], 0), 1.5)
