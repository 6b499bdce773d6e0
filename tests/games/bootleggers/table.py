"""A table to set up by hand and play by move names. It runs the rules as plain Python."""

import numpy as np

import mobzoo
from mobzoo.core.events import EventLog, decode
from mobzoo.games.bootleggers import (
    influence,
    mobs,
    production,
    rules,
    sales,
    shipping,
    thugs,
)
from mobzoo.games.bootleggers.cards import NO_CARD
from mobzoo.games.bootleggers.state import SEATS, Phase
from mobzoo.games.bootleggers.stock import take_stock

ALICE, BOB, CHARLIE, DAVID = range(4)
O_MALLEYS, LILS, MOTHERS, BARLEYCORNS, MCCOY, VOLSTEAD = range(6)
SMALL, MEDIUM, LARGE = range(3)
IDLE = ("pass", "refuse", "load", "take", "bid", "send the truck to", "let the truck")


class Table:
    """Muscle cards are face up, highest first from seat 0, unless `muscle=None`."""

    def __init__(
        self, monkeypatch, players=4, muscle=(60, 50, 40, 30, 20, 10), seed=1, version=0, **options
    ):
        options = {"negotiation": "off", **options}
        self.setup = mobzoo.setup(f"bootleggers-v{version}", players, **options)
        self.game = self.setup.game
        self.state = self.game.state(self.setup.template[0].copy())
        self.state.seed = seed
        self.mobs, self.bars = self.state.mobs, self.state.speakeasies
        self.log = EventLog()
        self.state.log = self.log.address()
        self.dice = []
        for module in (production, sales, thugs):
            monkeypatch.setattr(module, "die", lambda *_: self.dice.pop(0) if self.dice else 1)
        self.game.reset(self.state)
        if muscle:
            for seat in range(players):
                self.mobs[seat].muscle, self.mobs[seat].markers = muscle[seat], 0
            mobs.rank_by_muscle(self.state)

    def markers(self, place, *counts):
        for seat, count in enumerate(counts):
            self.bars[place].markers[seat] = count
            self.mobs[seat].supply -= count
        influence.reckon(self.state, place)

    def truck(self, seat, size):
        shipping.add_truck(self.state, seat, size)
        return self.state.trucks[self.state.truck_count - 1]

    def remote(self, seat, dice):
        still = self.state.stills[mobs.free_remote_still(self.state)]
        still.owner, still.dice = seat, dice
        return still

    def crates(self, *counts):
        for seat, count in enumerate(counts):
            self.mobs[seat].crates = count

    def holds(self, seat, *cards):
        for card in cards:
            mobs.gain_thug(self.state, seat, card)

    def offer(self, *cards, truck=NO_CARD):
        self.state.offer[:] = [*cards, *[NO_CARD] * (SEATS - len(cards))]
        self.state.truck_offer = truck

    def queue(self, truck, place, crates):
        """Load a truck and send it, as its operator would."""
        index = next(i for i, each in enumerate(self.state.trucks) if each is truck)
        truck.crates, self.state.truck = crates, index
        shipping.send(self.state, place)

    def start(self, phase):
        """Jump to a point of the round, and go on to the first question."""
        if phase == Phase.WINDOW_AFTER_BIDS:  # the cards are already face up
            self.state.phase = phase
        else:
            self.state.phase = phase - 1
            rules.next_phase(self.state)
        rules.proceed(self.state)
        return self

    def window(self, phase, seat, *cards):
        """A seat with these cards is asked. The last seat keeps the window open after it."""
        self.holds(seat, *cards)
        self.mobs[self.state.players - 1].spare_improvements = 1
        return self.start(phase)

    def moves(self):
        take_stock(self.state)
        mask = np.zeros(self.game.actions.size, np.int8)
        self.game.legal(self.state, mask)
        parts = self.setup.components
        return {
            self.game.action_name(self.state, a, parts): a for a in np.flatnonzero(mask).tolist()
        }

    def do(self, *names):
        for name in names:
            moves = self.moves()
            assert name in moves, f"player_{self.state.seat} can only: {list(moves)}"
            self.state.log = self.log.address()
            self.game.apply(self.state, moves[name])
        return self

    def idle(self):
        moves = self.moves()
        return self.do(next(name for start in IDLE for name in moves if name.startswith(start)))

    def until(self, phase):
        while self.state.phase != phase:
            self.idle()
        return self

    def finish_round(self):
        this_round = self.state.round
        while self.state.round == this_round and not self.state.over:
            self.idle()
        return self

    @property
    def money(self):
        return [self.mobs[seat].money for seat in range(self.state.players)]

    def placed(self, place):
        return list(self.bars[place].markers[: self.state.players])

    def events(self, *kinds):
        events = decode(self.log.rows(), self.game.events, self.setup.components)
        return [event for event in events if event.kind in kinds]

    @property
    def verdicts(self):
        return [(e.seat, e.values["kind"], e.values["verdict"]) for e in self.events("verdict")]
