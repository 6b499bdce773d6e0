"""Moves of several actions, tried out on a copy of the game so that they can be taken back."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Any

from mobzoo import Event, MobZooError, View
from mobzoo.core.events import FORCED_KIND
from mobzoo.core.negotiation import offers
from mobzoo.core.state import player_name

_SENDING = {"offer", "counter", "term"}


class Steps:
    """A move in the making. The copy is drawn from the view, so it can give no secret away."""

    def __init__(self, start: View, actions: Sequence[int] = ()) -> None:
        self.view = start
        """After the steps so far. Once the move is whole, the view before its last step."""
        self.actions: list[int] = []
        self.names: list[str] = []
        self.events: list[Event] = []
        """What the steps bring about, up to anything that luck or a rival decides."""
        self.whole = False
        self.offer: dict[str, Any] | None = None
        """The offer that the move sends."""
        self._world = start.sample(seed=0)
        for action in actions:
            self.add(action)

    def add(self, action: int) -> None:
        before = self.view
        if self.whole or action not in before.legal_actions:
            raise MobZooError("that is not one of your moves")
        self.actions.append(action)
        self.names.append(before.action_name(action))
        self._world.step(action)
        after = self._world.view(player_name(before.seat))
        news = [at for at in after.history_from(before.history_length) if isinstance(at, Event)]
        opening = list(takewhile(self._is_a_first_step, news))
        self.events += opening
        if any(event.kind in _SENDING for event in opening):
            self.offer = offers.on_table(after)
        asked_again = len(opening) == len(news) and after.legal_actions
        if asked_again and (offers.is_drafting(after) or after.setup.game.guide.is_mid_move(after)):
            self.view = after
        else:
            self.whole = True

    @property
    def is_a_surprise(self) -> bool:
        """Whether one action set off steps that had no alternative, such as a card's target."""
        kinds = [event.kind == FORCED_KIND.name for event in self.events]
        return self.whole and len(self.actions) == 1 and (True, False) in pairwise(kinds)

    def _is_a_first_step(self, event: Event) -> bool:
        if event.kind == FORCED_KIND.name:
            return event.seat == self.view.seat
        return event.kind in _SENDING or event.kind in self.view.setup.game.guide.first_steps
