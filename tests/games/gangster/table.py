"""Gangster positions laid out by hand.

A tile's gangsters are a string, from level 1: b(lue), y(ellow), g(rey), (b)r(own), (gree)n, and
`.` for a gap.
"""

import numpy as np

import mobzoo
from mobzoo.core.memory import clear, copy
from mobzoo.games.gangster.standings import appraise, rank_colours
from mobzoo.games.gangster.state import COLOUR_NAMES, NOTHING, POLICE, Equipment

LETTERS = "bygrn"
PLAIN_TILE = "4 3 2 1"


def kind_of(name):
    return Equipment[name.upper().replace(" ", "_")]


class Table:
    """Blue is to act in Greek Town. The tiles are empty, the other cars are in North Side, and
    nobody has equipment or a doubler."""

    def __init__(self, players=4, **options):
        self.env = mobzoo.env("gangster", players, **options)
        self.env.reset(seed=0)
        self.state = self.env._state
        self.places = [place.name for place in self.env.setup.components.board]
        for number, name in enumerate(self.places[:-1]):
            if number != self.state.closed:
                self.district(name)
        for colour in COLOUR_NAMES[: self.state.colours]:
            self.car(colour, "Greek Town" if colour == "blue" else "North Side")

    def district(self, name, gangsters="", tile=PLAIN_TILE, doubled=False):
        district = self.state.districts[self.places.index(name)]
        tiles = [str(tile).split(" (")[0] for tile in self.env.setup.components.tiles]
        clear(district)
        district.tile_number, district.doubled = tiles.index(tile), doubled
        copy(district.tile, self.state.tiles[district.tile_number])
        for space, letter in enumerate(gangsters):
            if letter != ".":
                district.gangs[LETTERS.index(letter)] |= 1 << space
                district.taken |= 1 << space
        rank_colours(district)
        appraise(self.state, district)
        return self.refreshed()

    def car(self, colour, place, *equipment, cards=(1, 2, 3), aboard=7, trunk=""):
        car = self.state.cars[COLOUR_NAMES.index(colour)]
        car.place, car.aboard = self.places.index(place), aboard
        car.cards = sum(1 << card - 1 for card in cards)
        car.newer, car.older = [*map(kind_of, equipment), NOTHING, NOTHING][:2]
        car.trunk[:] = [trunk.count(letter) for letter in LETTERS]
        return self.refreshed()

    def harbour(self, display, stock):
        state, shown, pile = self.state, list(map(kind_of, display)), list(map(kind_of, stock))
        state.stock_drawn = len(state.stock) - len(pile)
        state.stock[state.stock_drawn :] = pile
        state.display[:] = [shown.count(kind) for kind in Equipment]
        state.in_stock[:] = [pile.count(kind) for kind in Equipment]
        return self.refreshed()

    def next_card(self, name):
        self.state.deck[self.state.drawn] = POLICE if name == "police" else self.places.index(name)
        return self

    def turn_of(self, colour):
        self.state.colour = COLOUR_NAMES.index(colour)
        self.state.seat = self.state.colour % self.state.players
        return self.refreshed()

    def payday(self, casino=1):
        """Blue spends its last card, and the last doubler goes to West Side."""
        self.state.doublers, self.state.casino[self.state.paydays] = 7, casino
        self.state.cars[0].cards = 1
        self.next_card("West Side").turn_of("blue")
        if self.state.players == 2:
            self.move("play as blue")
        return self.move(self.choices("drive 1")[0])

    def refreshed(self):
        self.env._refresh()
        return self

    def actions(self):
        view = self.env.view()
        return {view.action_name(action): action for action in view.legal_actions}

    def choices(self, start=""):
        return sorted(name for name in self.actions() if name.startswith(start))

    def destinations(self, card):
        return {name.split(" to ")[1] for name in self.choices(f"drive {card}")}

    def move(self, *names):
        for name in names:
            self.env.step(self.actions()[name])
        return self

    def moves_in_a_row(self, *turns):
        """Blue takes all these turns, each an action's name or several."""
        for turn in turns:
            self.turn_of("blue").move(*([turn] if isinstance(turn, str) else turn))
        return self.turn_of("blue")

    @property
    def seen(self):
        return self.env.view().to_dict()

    def colour(self, name):
        return self.seen["colours"][COLOUR_NAMES.index(name)]

    def gangsters(self, name):
        (spaces,) = (each["spaces"] for each in self.seen["districts"] if each["name"] == name)
        letters = (LETTERS[COLOUR_NAMES.index(owner)] if owner else "." for owner in spaces)
        return "".join(letters).rstrip(".")

    def events(self, kind):
        return [event.values for event in self.env.view().events if event.kind == kind]


def dealt(players=4, seed=0, **options):
    env = mobzoo.env("gangster", players, **options)
    env.reset(seed=seed)
    return env


def random_game(players=4, seed=0, **options):
    """Yields the environment at each decision of a random game, and at its end."""
    env, dice = dealt(players, seed, **options), np.random.default_rng(seed)
    yield env
    while not env.terminations[env.agent_selection]:
        env.step(dice.choice(env.last()[0]["action_mask"].nonzero()[0]))
        yield env
