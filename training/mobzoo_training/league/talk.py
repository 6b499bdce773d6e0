"""What the trainer reads of its tables' sit-downs."""

import numpy as np

from mobzoo.core.negotiation.state import Stage
from mobzoo.core.negotiation.terms import Terms
from mobzoo.core.positions import Positions
from mobzoo.core.records import Array
from mobzoo_agents.talk import talk_of


def detailing(positions: Positions) -> Array:
    """Whether each game waits for a term's detail or price."""
    stage = talk_of(positions.setup.game, positions.records)["stage"]
    return (stage == int(Stage.DETAIL)) | (stage == int(Stage.PRICE))


class TalkCounts:
    """Over all seats, opponents' too."""

    def __init__(self, terms: Terms, actions: int) -> None:
        self._terms, self._played = terms, np.zeros(actions, np.int64)
        self._begins = np.zeros(actions, bool)
        self._begins[terms.open : terms.give] = self._begins[terms.counter : terms.stop] = True

    def note(self, actions: Array) -> Array:
        """Returns the games in which an offer or a counter-offer is begun."""
        self._played += np.bincount(actions, minlength=len(self._played))
        return np.flatnonzero(self._begins[actions])

    def figures(self, positions: Positions) -> dict[str, float]:
        """Since the last call, but promises are those of the games now in progress."""
        played, words = self._played, talk_of(positions.setup.game, positions.records)["words"]
        bargains, offers = played[self._terms.accept], played[self._begins].sum()
        kept, broken = words["kept"].sum(), words["broken"].sum()
        shares = {
            "talk/offers": (100 * offers, played.sum()),
            "talk/bargains": (100 * bargains, played.sum()),
            "talk/offers_accepted": (bargains, offers),
            "talk/promises_kept": (kept, kept + broken),
        }
        self._played = np.zeros_like(played)
        return {name: float(part / whole) for name, (part, whole) in shares.items() if whole}
