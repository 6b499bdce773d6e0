"""All that a tournament keeps of a batch's sit-downs."""

from typing import NamedTuple

import numpy as np

from mobzoo import Batch, Setup
from mobzoo.core.events import WIDTH
from mobzoo.core.records import Array
from mobzoo_training.deals.counts import Counting, Ratio, events_needed
from mobzoo_training.deals.offers import Clauses, Events, Offers, gather, read_talk, terms_of


class Dealings(NamedTuple):
    setup: Setup
    offers: Offers
    clauses: Clauses
    counts: Array
    """[games, seats, 2 * measures] int32: each measure's part, and then its whole."""


def has_deals(setup: Setup) -> bool:
    return setup.game.terms is not None


def read(batch: Batch) -> Dealings:
    """From a batch made with `events=True` and `auto_reset=False`, once its games are over."""
    setup = batch.setup
    events = gather(batch, events_needed(setup))
    offers, clauses = read_talk(events, terms_of(setup))
    ratios = Counting(setup, batch.games, events, offers, clauses).ratios()
    counts = [count for ratio in ratios for count in (ratio.part, ratio.whole)]
    return Dealings(setup, offers, clauses, np.stack(counts, axis=-1).astype(np.int32))


def measured(setup: Setup) -> list[Ratio]:
    """A game's measures, counted over no games."""
    rows = np.empty((0, WIDTH), np.int32)
    events = Events(rows[:, 0], rows[:, 0], rows[:, 0], rows)
    return Counting(setup, 0, events, *read_talk(events, terms_of(setup))).ratios()
