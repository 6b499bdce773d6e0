"""What must hold in every position of Nostra City."""

from mobzoo.core.compiler import rule
from mobzoo.core.memory import count_bits
from mobzoo.games.nostra_city.cards import (
    ALL_TURFS,
    ALL_WISEGUYS,
    ANTHONY_GOTA,
    ATLANTIC_CITY,
    BILL_KINDS,
    BILLS,
    BONUSES,
    CARDS,
    NO_CARD,
    UNDERBOSS,
    VENDETTAS,
    Vendetta,
)
from mobzoo.games.nostra_city.packs import Pack, unsure
from mobzoo.games.nostra_city.state import (
    DECK,
    PILE,
    SPACES,
    STAKES,
    TAKINGS,
    TRACK,
    State,
    Step,
)
from mobzoo.games.nostra_city.trial import ZEAL_RESPECT


@rule
def check(state: State) -> None:
    assert 1 <= state.verdict <= TRACK, "the verdict marker is off the track"
    assert state.step == Step.SHARE or state.bills.total[TAKINGS] == 0, "takings were left over"
    check_pack(state, state.bills, BILLS)
    check_pack(state, state.vendettas, VENDETTAS)
    check_cards(state)
    for seat in range(state.players):
        check_respect(state, seat)
        check_bids(state, seat)
        check_bribes(state, seat)


@rule
def check_pack(state: State, pack: Pack, size: int) -> None:
    for kind in range(len(pack.of_kind)):
        copies = 0
        for place in range(len(pack.total)):
            assert pack.count[place, kind] >= 0, "a card was taken from where there was none"
            copies += pack.count[place, kind]
        assert copies == count_bits(pack.of_kind[kind]), "a bill or vendetta card was made or lost"
        size -= copies
    assert size == 0, "a pack is the wrong size"
    for place in range(len(pack.total)):
        cards = 0
        for kind in range(len(pack.of_kind)):
            cards += pack.count[place, kind]
        assert cards == pack.total[place], "a place's open count is wrong"
    for witness in range(state.players + 1):
        sure = ~unsure(pack, witness)
        for place in range(len(pack.total)):
            for kind in range(len(pack.of_kind)):
                tokens = pack.maybe[witness, place] & pack.of_kind[kind]
                fits = count_bits(tokens & sure) <= pack.count[place, kind] <= count_bits(tokens)
                assert fits, "a seat believes something false about the face-down cards"


@rule
def with_cards(seen: int, cards: int) -> int:
    assert seen & cards == 0, "a card is in two places"
    return seen | cards


@rule
def check_cards(state: State) -> None:
    seen = state.removed
    for seat in range(state.players):
        cards = state.seats[seat].cards
        assert cards & ALL_WISEGUYS, "a seat lost its last wiseguy"
        assert cards & ALL_TURFS & ~(1 << ATLANTIC_CITY), "a seat lost its last turf"
        assert count_bits(cards >> UNDERBOSS) <= 1, "a seat has two titles"
        seen = with_cards(seen, cards)
    for space in range(SPACES):
        if state.street[space] != NO_CARD:
            seen = with_cards(seen, 1 << state.street[space])
    for place in range(state.deck_size):
        seen = with_cards(seen, 1 << state.deck[place])
    seen = with_cards(seen, state.vendettas.count[DECK, Vendetta.WISEGUY] << ANTHONY_GOTA)
    seen = with_cards(seen, state.vendettas.count[DECK, Vendetta.TURF] << ATLANTIC_CITY)
    assert ~seen & ((1 << UNDERBOSS) - 1) == 0, "a card is missing"


@rule
def check_respect(state: State, seat: int) -> None:
    player, box = state.seats[seat], state.box
    respect = ZEAL_RESPECT * player.zeal - player.shames * box.payback_amount[Vendetta.SHAME]
    for card in range(CARDS):
        respect += box.respect[card] * (player.cards >> card & 1)
    for bonus in range(BONUSES):
        respect += box.bonus_respect[bonus] * (player.bonuses >> bonus & 1)
    assert respect == player.respect, "respect is not that of the seat's cards"


@rule
def check_bribes(state: State, seat: int) -> None:
    missing = 0
    for kind in range(BILL_KINDS):
        missing += max(state.seats[seat].bribed[kind] - state.bills.count[PILE, kind], 0)
    assert missing <= state.purged, "more of a seat's bribes are gone than were purged"


@rule
def check_bids(state: State, seat: int) -> None:
    player, spaces = state.seats[seat], 0
    for index in range(player.bid_count):
        spaces |= 1 << player.bids[index].space
    assert count_bits(spaces) == player.bid_count, "a seat bid twice on one space"
    for kind in range(BILL_KINDS):
        staked = 0
        for index in range(player.bid_count):
            staked += 0 if player.bids[index].shown else player.bids[index].bills[kind]
        assert staked == state.bills.count[STAKES + seat, kind], "bids don't match the stakes"
