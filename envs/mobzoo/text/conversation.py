"""One seat's side of a chat, with no client in it."""

from functools import cached_property
from typing import Literal, get_args

from mobzoo.core.errors import MobZooError, shown, whole_number
from mobzoo.core.setup import Setup
from mobzoo.core.view import View
from mobzoo.text.briefings import instructions, short_instructions
from mobzoo.text.orders import Orders, skips_in
from mobzoo.text.prompts import LONGEST_MEMORY, USUAL_MEMORY, prompt
from mobzoo.text.replies import Reply, read_with_data
from mobzoo.text.short_prompts import short_prompt

Chat = list[dict[str, str]]
Form = Literal["full", "brief", "bare"]
_ECHOED = 2000  # how much of an unusable reply goes back with the reason


class Conversation:
    """For one seat, a game at a time. At each of its turns:

        reply = talk.ordered(view)
        while reply is None:
            try:
                reply = talk.read(view, model(talk.messages(view)))
            except MobZooError:
                pass  # the next messages hold the reason

    The caller then says `reply.say` and plays all of `reply.actions`.

    `form` is "brief", "bare" or "full". The bare one has no rules and folds the list of moves, for
    a model that is trained on the game. The full one is `instructions` and `prompt`, and takes no
    orders. `talk_only` tells the player that all but its sit-downs are played for it.
    """

    def __init__(
        self,
        setup: Setup,
        *,
        form: Form = "brief",
        memory: int = USUAL_MEMORY,
        system: bool = True,
        talk_only: bool = False,
    ) -> None:
        if form not in get_args(Form):
            raise MobZooError(f"form must be brief, bare or full, not {shown(form)}")
        self.setup, self._form, self._system, self._talk_only = setup, form, system, talk_only
        self._memory = whole_number("memory", memory, 0, LONGEST_MEMORY)
        self._turn = self._ordered_at = (-1, -1, -1)
        self._retry: Chat = []
        self._forget()

    def _forget(self) -> None:
        self._orders = Orders(self.setup, {})
        self._unseen: int | None = None  # where, in the history, the player stopped reading

    @cached_property
    def instructions(self) -> str:
        """How every chat begins. It is the same for every seat, turn and deal."""
        if self._form == "full":
            return instructions(self.setup, talk_only=self._talk_only)
        skips = skips_in(self.setup, self._talk_only)
        return short_instructions(self.setup, self._form == "brief", self._talk_only, skips)

    def prompt(self, view: View) -> str:
        """The turn in words, with all that has happened since the player was last asked."""
        since = self._arrive(view)
        if self._form == "full":
            return prompt(view, self._memory, since=since)
        return short_prompt(view, self._memory, since, self._orders.report(), self._form == "bare")

    def messages(self, view: View) -> Chat:
        """The chat to send. After an unusable reply, it ends with that reply and the reason."""
        words = self.prompt(view)
        if not self._system:
            return [{"role": "user", "content": f"{self.instructions}\n\n{words}"}, *self._retry]
        opening = {"role": "system", "content": self.instructions}
        return [opening, {"role": "user", "content": words}, *self._retry]

    def read(self, view: View, reply: str) -> Reply:
        """As `text.read`, and its standing orders replace any earlier ones."""
        self._arrive(view)
        try:
            meant, data = read_with_data(view, reply)
        except MobZooError as fault:
            self.reject(view, reply if isinstance(reply, str) else "", str(fault))
            raise
        self._orders, self._unseen, self._retry = Orders(self.setup, data), None, []
        return meant

    def reject(self, view: View, reply: str, reason: str) -> None:
        """Send a reply back for a reason of the caller's own, such as that it was cut off."""
        self._arrive(view)
        self._retry = [
            {"role": "assistant", "content": reply[-_ECHOED:].strip() or "(nothing)"},
            {"role": "user", "content": f"That can't be played: {reason}. Reply again."},
        ]

    def ordered(self, view: View) -> Reply | None:
        """A move that needs no request: an order, or the only one. Call it once a turn."""
        if self._ordered_at == _turn_of(view):  # the same position again: nothing leads up to it
            self._forget()
        since, self._retry, self._ordered_at = self._arrive(view), [], _turn_of(view)
        if self._form == "full" or not view.legal_actions:
            return None
        self._orders.note_turn(view)
        reply = self._orders.move(view, view.history_from(since))
        if reply is not None:
            self._unseen = since
        return reply

    def played_for(self, view: View, keep_orders: bool = False) -> None:
        """Somebody else makes this move, so its news waits for the player's next prompt."""
        self._unseen, self._retry = self._arrive(view), []
        if not keep_orders:
            self._orders = Orders(self.setup, {})

    def _arrive(self, view: View) -> int:
        """Where the news begins."""
        if view.setup.game is not self.setup.game:
            raise MobZooError(f"this conversation is about {self.setup.game.id}, not {view!r}")
        turn = _turn_of(view)
        if turn != self._turn:
            if turn[:2] != self._turn[:2] or turn < self._turn:
                self._forget()
            self._turn, self._retry = turn, []
        return view.history_length - len(view.news) if self._unseen is None else self._unseen


def _turn_of(view: View) -> tuple[int, int, int]:
    return int(view.as_views.ids[0]), view.seat, int(view.as_views.decisions[0])
