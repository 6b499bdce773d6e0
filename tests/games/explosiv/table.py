"""Explosiv positions laid out by hand. Rows count from 1, and `A5` is the first seat's 5."""

import numpy as np

import mobzoo
from mobzoo.games.explosiv.rules import card_bit, play_card

SUITCASES = (6, 3, 8, 1, 5)


def cards_in(row):
    return [("ABCD".index(seat), int(card)) for seat, card in row.split()]


def position(*rows, players=4, to_act=0, hands=None, **options):
    """The first round, with `rows` under the `SUITCASES`. `hands` replaces some seats' cards."""
    env = mobzoo.env("explosiv", players, **options)
    env.reset(seed=0)
    state = env._state
    for index in range(players + 1):
        state.rows[index].suitcase = SUITCASES[index]
    for index, row in enumerate(rows):
        for seat, card in cards_in(row):
            play_card(state, seat, card, index)
            state.hands[seat] &= ~card_bit(card)
    for seat, cards in (hands or {}).items():
        state.hands[seat] = sum(map(card_bit, cards))
    state.seat = to_act
    env._refresh()
    return env


def finished_round(*rows, players=4, **options):
    """The game after a round that ended with these rows. Their very last card is really played."""
    *earlier, last = rows[-1].split()
    ((seat, card),) = cards_in(last)
    hands = {other: [card] if other == seat else [] for other in range(players)}
    before = *rows[:-1], " ".join(earlier)
    env = position(*before, players=players, to_act=seat, hands=hands, **options)
    move(env, f"play {card} on row {len(rows)}")
    return env


def choices(env):
    view = env.view()
    return {view.action_name(action): action for action in view.legal_actions}


def move(env, name):
    env.step(choices(env)[name])


def playable(env, row):
    return [card for card in range(1, 9) if f"play {card} on row {row}" in choices(env)]


def events(env, kind):
    return [event for event in env.view().events if event.kind == kind]


def worths(env):
    return [row["worth"] for row in env.view().to_dict()["rows"]]


def random_game(players, seed=0, **options):
    env = mobzoo.env("explosiv", players, **options)
    env.reset(seed=seed)
    dice = np.random.default_rng(seed)
    while not env.terminations[env.agent_selection]:
        env.step(dice.choice(env.last()[0]["action_mask"].nonzero()[0]))
    return env
