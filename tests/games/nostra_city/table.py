"""Nostra City positions laid out by hand.

Wiseguys go by their first names. Bills are written `5`, `10i`, `50g`: thousands, then the icon.
"""

from itertools import count

import numpy as np

import mobzoo
from mobzoo.core.chance import below, luck
from mobzoo.core.events import EVERYBODY
from mobzoo.games.nostra_city.cards import (
    ANTHONY_GOTA,
    ATLANTIC_CITY,
    CARDS,
    NO_CARD,
    UNDERBOSS,
    Power,
    Vendetta,
)
from mobzoo.games.nostra_city.packs import move
from mobzoo.games.nostra_city.rules import begin_phase, proceed
from mobzoo.games.nostra_city.state import DECK, FACE_UP, PILE, Luck, Phase
from mobzoo.games.nostra_city.table import gain, set_space

BILLS = ("5", "10i", "10g", "20i", "20g", "50i", "50g")
GAME = "nostra_city-v0"  # see conftest
COMPONENTS = mobzoo.setup(GAME).components
NAMES = [COMPONENTS.card_name(card) for card in range(CARDS)]
SPARE_TURFS = (
    "Staten Island vice",
    "Brooklyn drugs",
    "Brooklyn vice",
    "Staten Island drugs",
    "Queens drugs",
)
STREET = ("Mansion", "Yacht", "Limousine", "Silk suit")


def card(name):
    return NAMES.index(name) if name in NAMES else [n.split()[0] for n in NAMES].index(name)


def bill(short):
    return COMPONENTS.bill_name(BILLS.index(short))


def position(
    phase=Phase.BUSINESS,
    cards=None,
    *,
    players=3,
    month=1,
    banks=None,
    hands=None,
    pile="",
    street=STREET,
    street_deck=None,
    vendetta_deck="anger " * 8,
    verdict=16,
    raid_at=None,
    negotiation="off",
    **options,
):
    """The start of a phase. Each seat gets its `cards`, a turf if they hold none, and powerless
    wiseguys up to three. The Police Raid is bill number `raid_at`, or not in the first eight."""
    env = mobzoo.env(GAME, players, components=COMPONENTS, negotiation=negotiation, **options)
    env.reset(seed=0)
    env._log.clear()
    state = env._state
    state.raw[:] = env.setup.template[0]
    state.wiseguy = state.title = state.mark = NO_CARD
    state.month, state.verdict = month - 1, verdict
    _lay_out_cards(state, cards or {}, street, street_deck)
    _lay_out_bills(state, banks or {}, pile)
    _lay_out_vendettas(state, hands or {}, vendetta_deck)
    state.seed = next(seed for seed in count(1) if _raid(state, seed) == raid_at)
    state.log = env._log.address()
    begin_phase(state, phase)
    proceed(state)
    state.log = 0
    env._refresh()
    return env


def _lay_out_cards(state, cards, street, street_deck):
    named = [*street, *(street_deck or ()), *(name for held in cards.values() for name in held)]
    taken = {card(name) for name in named if name}
    plain = [wiseguy for wiseguy in range(ANTHONY_GOTA) if wiseguy not in taken]
    spare_turfs = [card(name) for name in SPARE_TURFS if card(name) not in taken]
    state.box.effect[plain] = Power.NONE
    for seat in range(state.players):
        held = [card(name) for name in cards.get(seat, ())]
        held += [plain.pop() for _ in range(3 - sum(at <= ANTHONY_GOTA for at in held))]
        if not any(ANTHONY_GOTA < at < ATLANTIC_CITY for at in held):
            held.append(spare_turfs.pop(0))
        for at in held:
            gain(state, seat, at)
        taken |= set(held)
    for space in range(4):
        set_space(state, space, card(street[space]) if street[space] else NO_CARD)
    rest = [at for at in range(UNDERBOSS) if at not in {*taken, ANTHONY_GOTA, ATLANTIC_CITY}]
    deck = rest[::-1] if street_deck is None else [card(name) for name in reversed(street_deck)]
    state.removed = sum(1 << at for at in rest if at not in deck)
    state.deck_size = len(deck)
    state.deck[: len(deck)] = deck


def _lay_out_bills(state, banks, pile):
    for seat in banks:
        for kind, held in enumerate(list(state.bills.count[seat])):
            for _ in range(held):
                move(state, state.bills, seat, DECK, kind, EVERYBODY)
    for place, bills in [*banks.items(), (PILE, pile)]:
        for short in bills.split():
            seen_by = 0 if place == PILE else 1 << place
            move(state, state.bills, DECK, place, BILLS.index(short), seen_by)


def _lay_out_vendettas(state, hands, deck):
    """With a `deck`, all other cards are set aside face up."""
    pack = state.vendettas
    held = [(seat, Vendetta[name.upper()]) for seat in hands for name in hands[seat].split()]
    for kind in Vendetta if deck is not None else ():
        wanted = deck.split().count(kind.label) + sum(kind == other for _, other in held)
        for _ in range(pack.count[DECK, kind] - wanted):
            move(state, pack, DECK, FACE_UP, kind, EVERYBODY)
    for kind, face_up in ((Vendetta.WISEGUY, ANTHONY_GOTA), (Vendetta.TURF, ATLANTIC_CITY)):
        owned = any(player.cards >> face_up & 1 for player in state.seats)
        state.removed |= (not owned and not pack.count[DECK, kind]) << face_up
    for seat, kind in held:
        move(state, pack, DECK, seat, kind, 1 << seat)


def _raid(state, seed):
    state.seed = seed
    for drawn in range(8):
        size = state.bills.total[DECK] - drawn
        if below(luck(state, Luck.BILL, 0, drawn), size + 1) == size:
            return drawn + 1
    return None


def choices(env):
    view = env.view()
    return {view.action_name(action): action for action in view.legal_actions}


def play(env, *names):
    for name in names:
        env.step(choices(env)[name])
        env.setup.game.kernels.check(env._batch._records)


def play_first(env, start):
    """Make the first move whose name begins so, and return that name."""
    name = next(name for name in choices(env) if name.startswith(start))
    play(env, name)
    return name


def table(env, seat=None):
    return env.view(None if seat is None else f"player_{seat}").to_dict()


def observed(env, seat):
    """A seat's observation before its counts are scaled."""
    sight = env.setup.game.observation()
    env.setup.game.observe(env._state, seat, sight)
    return sight


def asked(env):
    """Who is asked, and what."""
    seen = table(env)
    return seen["to_act"], seen["step"]


def commit(env, wiseguy=None):
    """Commit a wiseguy by name, or a powerless one, unless the only free one went by itself."""
    if asked(env)[1] in ("wiseguy", "corrupt"):
        free = [name.removeprefix("commit ") for name in choices(env) if name != "pass"]
        effects = env._state.box.effect
        plain = (name for name in free if effects[card(name)] == Power.NONE)
        play(env, f"commit {NAMES[card(wiseguy)] if wiseguy else next(plain)}")


def collect(env, business, wiseguy=None):
    play(env, f"collect on {business}")
    commit(env, wiseguy)
    if asked(env)[1] == "turf":
        play_first(env, "commit")


def bid(env, seat, space, bills, wiseguy=None):
    pass_until(env, (seat, "bid"))
    play(env, f"bid on space {space}")
    commit(env, wiseguy)
    for short in bills.split():
        if asked(env) == (seat, "stake"):  # a last bill goes in by itself
            play(env, f"add {bill(short)} to the bid")
    if asked(env) == (seat, "stake"):
        play(env, "seal the bid")


def bribe(env, seat, short, wiseguy=None):
    pass_until(env, (seat, "corrupt"))
    commit(env, wiseguy)
    if asked(env) == (seat, "bribe"):
        play(env, f"bribe with {bill(short)}")


def pass_until(env, question):
    while asked(env) != question:
        play(env, "pass")


def finish_phase(env):
    phase = env._state.phase
    while env._state.phase == phase and not env._state.over:
        play(env, "pass")


def finish_game(env):
    while not env._state.over:
        play(env, "pass")


def bank(env, seat):
    counts = env._state.bills.count[seat]
    return " ".join(short for kind, short in enumerate(BILLS) for _ in range(counts[kind]))


def bill_counts(env):
    return [player["bank"]["count"] for player in table(env)["seats"]]


def vendetta_counts(env):
    return [player["vendettas"]["count"] for player in table(env)["seats"]]


def owner(env, name):
    seats = range(env.setup.players)
    return next((seat for seat in seats if env._state.seats[seat].cards >> card(name) & 1), None)


def is_busy(env, name):
    return bool(env._state.busy >> card(name) & 1)


def street(env):
    return [space and space["name"] for space in table(env)["street"]]


def events(env, kind, seat=0):
    return [event for event in env.view(f"player_{seat}").events if event.kind == kind]


def random_moves(env, seed):
    """Each move of a random game, just before it is made."""
    dice = np.random.default_rng(seed)
    while not env.terminations[env.agent_selection]:
        action = dice.choice(env.last()[0]["action_mask"].nonzero()[0])
        yield action
        env.step(action)
