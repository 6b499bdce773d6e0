"""Face-down cards, and what each seat knows of where they are.

A pack holds the truth as `count[place, kind]`, and each place's `total`, which all can see.
Each witness also follows one token for every card: `maybe[witness, place]` has a bit for each
token that, for all the witness has seen, could be there. A card that moves in its sight pins a
token down. One that moves unseen spreads every token that could have been that card.
"""

from mobzoo.core.chance import below, fork
from mobzoo.core.compiler import rule
from mobzoo.core.memory import clear, copy, count_bits, lowest_bit, scratch_ints
from mobzoo.core.records import Array
from mobzoo.games.nostra_city.state import BILL_PLACES, DECK, Bills, State, Vendettas

Pack = Bills | Vendettas
UNSEEN = 0
ATTEMPTS = 1000


def fill(state: State, pack: Pack, counts: list[int]) -> None:
    """Put so many cards of each kind in the deck."""
    for kind, count in enumerate(counts):
        pack.of_kind[kind] = ((1 << count) - 1) << pack.total[DECK]
        pack.count[DECK, kind] = count
        pack.total[DECK] += count
    pack.maybe[: state.players + 1, DECK] = (1 << sum(counts)) - 1


@rule
def nth_kind(counts: Array, skip: int) -> int:
    """The kind of the card that has `skip` others before it."""
    kind = 0
    while skip >= counts[kind]:
        skip -= counts[kind]
        kind += 1
    return kind


@rule
def pick(pack: Pack, place: int, key: int) -> int:
    """The kind of a random card of a place, which isn't empty."""
    return nth_kind(pack.count[place], below(key, pack.total[place]))


@rule
def move(state: State, pack: Pack, source: int, target: int, kind: int, seen_by: int) -> None:
    """Move one card. All see it go, and the seats in `seen_by` see its face."""
    pack.count[source, kind] -= 1
    pack.count[target, kind] += 1
    pack.total[source] -= 1
    pack.total[target] += 1
    for witness in range(state.players + 1):
        if seen_by >> witness & 1:
            token = _single_out(pack, witness, source, kind)
            pack.maybe[witness, target] |= token
        else:
            pack.maybe[witness, target] |= pack.maybe[witness, source] & ~pack.never_hidden
        pack.maybe[witness, source] *= pack.total[source] != 0


@rule
def move_all(state: State, pack: Pack, source: int, target: int) -> None:
    for kind in range(len(pack.of_kind)):
        pack.count[target, kind] += pack.count[source, kind]
        pack.count[source, kind] = 0
    pack.total[target] += pack.total[source]
    pack.total[source] = 0
    for witness in range(state.players + 1):
        pack.maybe[witness, target] |= pack.maybe[witness, source]
        pack.maybe[witness, source] = 0


@rule
def unsure(pack: Pack, witness: int) -> int:
    """The tokens that could be in more than one place."""
    once = twice = 0
    for place in range(len(pack.total)):
        twice |= once & pack.maybe[witness, place]
        once |= pack.maybe[witness, place]
    return twice


@rule
def known(pack: Pack, witness: int, place: int, kind: int) -> int:
    """How many cards of a kind the witness knows to be in a place."""
    return count_bits(pack.maybe[witness, place] & pack.of_kind[kind] & ~unsure(pack, witness))


@rule
def _single_out(pack: Pack, witness: int, place: int, kind: int) -> int:
    """Lift off the table a token for a card that was seen in a place.

    If the card was really another token's, that one must be free to take this one's place.
    """
    alike = pack.maybe[witness, place] & pack.of_kind[kind]
    sure, drawn = alike & ~unsure(pack, witness), alike & ~pack.maybe[witness, DECK]
    best = sure if sure else drawn if drawn else alike
    token = best & -best
    for other in range(len(pack.total)):
        tokens = pack.maybe[witness, other]
        pack.maybe[witness, other] = (tokens | alike * (tokens & token != 0)) & ~token
    return token


@rule
def look(pack: Pack, witness: int, place: int) -> None:
    """The witness sees all the cards of a place."""
    tokens = 0
    for kind in range(len(pack.of_kind)):
        for _ in range(pack.count[place, kind]):
            tokens |= _single_out(pack, witness, place, kind)
    pack.maybe[witness, place] = tokens


@rule
def hide(state: State, pack: Pack, seat: int, in_sight: int) -> None:
    """Blank the rivals' knowledge, and the cards but in the places whose bits are `in_sight`."""
    for place in range(len(pack.total)):
        if in_sight >> place & 1 == 0:
            clear(pack.count[place])
    for witness in range(state.players):
        if witness != seat:
            clear(pack.maybe[witness])


@rule
def redeal(state: State, pack: Pack, seat: int, key: int) -> None:
    """Deal the cards anew, to fit what the seat knows and also what an onlooker does.

    The second doesn't follow from the first, since `_single_out` can lose a little. The rivals
    then know what the onlooker does, until they `look` at their own cards.
    """
    for attempt in range(ATTEMPTS):
        if try_to_redeal(state, pack, seat, fork(key, attempt)):
            return
    for witness in range(state.players + 1):  # rather than hang, let all know what the seat does
        copy(pack.maybe[witness], pack.maybe[seat])


@rule
def try_to_redeal(state: State, pack: Pack, seat: int, key: int) -> bool:
    onlooker = state.players
    _deal_tokens(pack, seat, key)
    if not fits(pack, onlooker):
        return False
    for witness in range(state.players):
        if witness != seat:
            copy(pack.maybe[witness], pack.maybe[onlooker])
    return True


@rule
def fits(pack: Pack, witness: int) -> bool:
    """Whether the witness's tokens can be matched, one for one, with the cards as they lie."""
    for kind in range(len(pack.of_kind)):
        placed, room = scratch_ints(BILL_PLACES), scratch_ints(BILL_PLACES)
        for place in range(len(pack.total)):
            room[place] = pack.count[place, kind]
        tokens = pack.of_kind[kind]
        while tokens:
            if not _make_room(pack.maybe[witness], placed, room, tokens & -tokens, 0):
                return False
            tokens &= tokens - 1
    return True


@rule
def _deal_tokens(pack: Pack, seat: int, key: int) -> None:
    """Put each of the seat's tokens in a place where it may be, so that all places are full."""
    maybe, tokens = pack.maybe[seat], 0
    placed, room = scratch_ints(BILL_PLACES), scratch_ints(BILL_PLACES)
    for place in range(len(pack.total)):
        tokens |= maybe[place]
        room[place] = pack.total[place]
    # The best-known go first, or cards that could be anywhere would crowd them.
    sure = tokens & ~unsure(pack, seat)
    for group in (sure, tokens & ~sure & ~maybe[DECK], ~sure & maybe[DECK]):
        waiting = group
        while waiting:
            token = any_token(waiting, fork(key, waiting))
            waiting &= ~token
            _find_room(maybe, placed, room, token, fork(key, ~token))
    for place in range(len(pack.total)):
        for kind in range(len(pack.of_kind)):
            pack.count[place, kind] = count_bits(placed[place] & pack.of_kind[kind])


@rule
def any_token(tokens: int, key: int) -> int:
    for _ in range(below(key, count_bits(tokens))):
        tokens &= tokens - 1
    return tokens & -tokens


@rule
def _find_room(maybe: Array, placed: Array, room: Array, token: int, key: int) -> None:
    """There is room, if need be by shifting other tokens, unless one was pinned on a guess."""
    vacant, vacancies = scratch_ints(BILL_PLACES), 0
    for place in range(len(maybe)):
        vacant[place] = room[place] if maybe[place] & token else 0
        vacancies += vacant[place]
    if vacancies:
        place = nth_kind(vacant, below(key, vacancies))
        placed[place] |= token
        room[place] -= 1
    else:
        _make_room(maybe, placed, room, token, key)


@rule
def _make_room(maybe: Array, placed: Array, room: Array, token: int, key: int) -> bool:
    """Place a token, shifting a chain of placed ones if need be, and say whether that worked."""
    came_from = scratch_ints(BILL_PLACES)
    reached = vacant = 0
    for place in range(len(maybe)):
        reached |= int(maybe[place] & token != 0) << place
        vacant |= int(room[place] > 0) << place
        came_from[place] = place
    unexplored = reached
    while reached & vacant == 0:
        if unexplored == 0:
            return False
        place = lowest_bit(any_token(unexplored, fork(key, unexplored)))
        unexplored &= ~(1 << place)
        for onward in range(len(maybe)):
            if reached >> onward & 1 == 0 and placed[place] & maybe[onward]:
                reached |= 1 << onward
                unexplored |= 1 << onward
                came_from[onward] = place
    place = lowest_bit(any_token(reached & vacant, key))
    room[place] -= 1
    while came_from[place] != place:
        source = came_from[place]
        shifted = any_token(placed[source] & maybe[place], fork(key, ~place))
        placed[source] &= ~shifted
        placed[place] |= shifted
        place = source
    placed[place] |= token
    return True
