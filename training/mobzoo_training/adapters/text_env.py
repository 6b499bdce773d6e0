"""A game in words, with rewards: the learner gets the `llm` agent's messages, and replies."""

import itertools
import math
from collections.abc import Sequence
from copy import copy
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

import mobzoo
from mobzoo import MobZooError, Positions, Setup, Step, View, Views, text
from mobzoo.core.chance import Stream, fork, seed_or_fresh
from mobzoo.core.errors import shown, unknown, whole_number
from mobzoo.core.negotiation import offers
from mobzoo.core.negotiation.events import TalkEvent
from mobzoo.core.positions import HasPosition, one_a_game
from mobzoo.core.state import player_name
from mobzoo.text.briefings import is_silent
from mobzoo.text.conversation import Chat, Form
from mobzoo.text.prompts import USUAL_MEMORY
from mobzoo_agents import Agent
from mobzoo_agents.asking import ask_legal
from mobzoo_training.adapters.one_seat import Opponent, Opponents, loaded_opponents
from mobzoo_training.deals import worth
from mobzoo_training.deals.playouts import MOST_PLAYOUTS, usual_agent

Episode = Literal["game", "sit-down", "turn"]
_MOST_TRIES = 100
_ids = itertools.count()  # of episodes, as one agent may sit at several tables


class Turn(NamedTuple):
    """What the learner is to answer next, and what it has earned since it last replied."""

    seat: int | None
    """None once the episode is over."""
    messages: Chat
    rewards: dict[int, float]
    """For each of the learner's seats, with any penalty."""
    fault: str | None
    """Why the last reply was unusable, if it was."""
    truncated: bool

    @property
    def done(self) -> bool:
        return self.seat is None


class TextEnv:
    """Made by `text_env`."""

    def __init__(
        self,
        setup: Setup,
        opponents: Opponents,
        seats: Sequence[int] | None,
        episode: Episode,
        stand_in: Opponent,
        talk: text.Conversation,
        talk_only: bool,
        penalty: float,
        tries: int,
        playouts: int,
    ) -> None:
        self.setup, self.episode, self.penalty = setup, episode, penalty
        self.seats = tuple(seats or ())
        """The learner's, in this episode."""
        self.returns: dict[int, float] = {}
        """By seat, the sum of this episode's rewards so far."""
        self._fixed_seats, self._new_talk, self._talk_only = self.seats, talk, talk_only
        self._tries, self._playouts = tries, playouts
        self._opponents = loaded_opponents(opponents, setup, seed=0)
        (self._stand_in,) = loaded_opponents([stand_in], setup, seed=1)
        self._assumed = stand_in
        self._batch = mobzoo.batch(setup, 1, auto_reset=False, observations=False, events=True)
        self._deal: int | None = None
        self._drawn: tuple[int, Positions] | None = None
        self._asked: View | None = None

    def reset(
        self, seed: int | None = None, position: HasPosition | Positions | None = None
    ) -> Turn:
        """Begin an episode on deal number `seed`, on a new deal, or from a saved position.

        The same deal or position, and the same replies, always give the same episode.
        """
        if seed is not None and position is not None:
            raise MobZooError("give a seed or a position, not both")
        start = None if position is None else one_a_game(position, self.setup, 1)
        if start is not None:
            deal = int(start.deals[0])
        elif seed is None and self._deal is not None:
            deal = fork(self._deal, Stream.DEALS)
        else:
            deal = seed_or_fresh(seed)
        self._deal, self._asked = deal, None
        if start is None and self.episode != "game":
            start = self._start_of(deal)
        self._begin(deal, start)
        self._talks = {seat: copy(self._new_talk) for seat in self.seats}
        self.returns, self._unpaid = (dict.fromkeys(self.seats, 0.0) for _ in range(2))
        self._replied = False
        self._sit_down: int | None = None
        return self._play_on()

    def step(self, reply: str) -> Turn:
        """An unusable reply costs `penalty`, and after `tries` of them a random move is played."""
        view = self._turn()
        if not isinstance(reply, str):
            raise MobZooError(f"a reply must be text, not {shown(reply)}")
        try:
            meant = self._talks[view.seat].read(view, reply)
        except MobZooError as fault:
            self._unpaid[view.seat] -= self.penalty
            self._faults += 1
            if self._faults < self._tries:
                return self._told(str(fault))
            self._forfeit(view)
            return self._play_on(str(fault))
        self._answer(view, meant)
        return self._play_on()

    def finish(self) -> Turn:
        """Let the stand-in play the learner's seats to the end of the episode."""
        view = self._turn()
        if self._faults:  # or an unusable reply would buy the stand-in's move
            self._forfeit(view)
        elif self.episode == "turn":
            self._replied = True
        return self._play_on(asks=False)

    def position(self) -> Positions:
        """The game as it stands, for `reset`. It holds every secret, and no standing orders."""
        return self._batch.positions()

    def _turn(self) -> View:
        if self._asked is None:
            raise MobZooError("no episode is in progress: call reset() first")
        return self._asked

    def _begin(self, deal: int, start: Positions | None) -> None:
        players = self.setup.players
        self._step = self._batch.reset(deals=None if start else [deal], positions=start)
        self._id = next(_ids)
        # Through a generator, so that no agent's number leads back to the deal.
        luck = np.random.default_rng([deal, Stream.AGENT])
        self._streams, self._forfeits, self._choice = luck.integers(2**62, size=(3, 1))
        drawn = luck.integers(len(self._opponents), size=players)
        self.seats = self._fixed_seats or (int(self._step.seat[0]) if start else deal % players,)
        self._agents = [
            self._stand_in if seat in self.seats else self._opponents[drawn[seat]]
            for seat in range(players)
        ]

    def _start_of(self, deal: int) -> Positions:
        """One of the learner's turns or sit-downs, in a game that the stand-in plays for it."""
        if self._drawn is not None and self._drawn[0] == deal:
            return self._drawn[1]
        self._begin(deal, None)
        luck, start, seen, last = np.random.default_rng(self._choice), None, 0, None
        while not self._over:
            views = self._views()
            if self._is_a_choice(views[0]):
                here = self._sit_downs() if self.episode == "sit-down" else seen
                seen += here != last
                if here != last and luck.integers(seen) == 0:
                    start = self._batch.positions()
                last = here
            self._step = self._batch.step([self._move_of(views)])
        if start is None:
            raise MobZooError(f"deal {deal} gives the learner no {self.episode}")
        self._drawn = deal, start
        return start

    def _is_the_learners(self, view: View) -> bool:
        return view.seat in self.seats and (not self._talk_only or offers.is_at_a_sit_down(view))

    def _is_a_choice(self, view: View) -> bool:
        several = len(view.legal_actions) > 1
        return self._is_the_learners(view) and several and not offers.is_drafting(view)

    @property
    def _over(self) -> bool:
        return not self._step.action_mask.any()

    def _sit_downs(self) -> int:
        return int(np.count_nonzero(self._batch.event_rows(0)[:, 0] == TalkEvent.SIT_DOWN))

    def _views(self) -> Views:
        views = self._batch.views(ids=[self._id])
        views.streams = self._streams.copy()
        return views

    def _move_of(self, views: Views) -> int:
        agent: Agent = self._agents[int(views.seat[0])]
        stands_in = agent is self._stand_in and int(views.seat[0]) in self.seats
        actions, said = ask_legal(agent, views, "the stand-in" if stands_in else "an opponent")
        for _, words in () if stands_in else said:  # the talking is the learner's
            self._batch.say(0, words)
        return int(actions[0])

    def _play_on(self, fault: str | None = None, asks: bool = True) -> Turn:
        """Until the learner must be asked."""
        self._asked = None  # and so it stays, if an agent fails
        while not self._over:
            views = self._views()
            view = views[0]
            if self._has_ended(view):
                break
            if asks and self._is_the_learners(view):
                if (ordered := self._talks[view.seat].ordered(view)) is None:
                    self._asked, self._faults = view, 0
                    break
                self._carry_out(view, ordered)
                continue
            if view.seat in self.seats:
                self._talks[view.seat].played_for(view, keep_orders=True)
            self._play(view, self._move_of(views))
        return self._told(fault)

    def _has_ended(self, view: View) -> bool:
        if self.episode != "sit-down":
            return self.episode == "turn" and self._replied
        if self._sit_down is None:
            self._sit_down = self._sit_downs() if self._is_the_learners(view) else None
            return False
        return not offers.is_at_a_sit_down(view) or self._sit_downs() != self._sit_down

    def _forfeit(self, view: View) -> None:
        moves = list(text.listed_moves(view))
        key = fork(int(self._forfeits[0]), int(view.as_views.decisions[0]))
        self._talks[view.seat].played_for(view)
        self._answer(view, text.Reply((moves[key % len(moves)],)))

    def _answer(self, view: View, reply: text.Reply) -> None:
        self._asked, self._replied = None, True
        if self.episode == "turn":
            usual = self._move_of(self._views())
            if reply.actions != (usual,):
                found = worth.move_worth(self.position(), reply.actions, usual, **self._basis())
                self._unpaid[view.seat] += _in_rewards(self.setup, found, view.seat)
        self._carry_out(view, reply)

    def _carry_out(self, view: View, reply: text.Reply) -> None:
        self._batch.say(0, reply.say)
        self._play(view, reply.actions[0])
        for action in reply.actions[1:]:
            if not self._over:  # `max_cycles` may stop the game in mid-offer
                self._play(None, action)

    def _play(self, view: View | None, action: int) -> None:
        terms = self.setup.game.terms
        if view and terms and action == terms.accept and self._sit_down is not None:
            self._pay_for_bargain(view)
        self._step = self._batch.step([action])
        if self.episode == "game":
            for seat in self.seats:
                self._unpaid[seat] += _paid(self.setup, self._step, seat)

    def _pay_for_bargain(self, view: View) -> None:
        offer = offers.on_table(view) or {}
        names = offer.get("from"), offer.get("to")
        if parties := [seat for seat in self.seats if player_name(seat) in names]:
            found = worth.offer_worth(self.position(), **self._basis())
            for seat in parties:
                self._unpaid[seat] += _in_rewards(self.setup, found, seat)

    def _basis(self) -> dict[str, Any]:
        # From the true position, since the partner's view lacks what the learner knows.
        return {"assume": self._assumed, "playouts": self._playouts, "start": "true"}

    def _told(self, fault: str | None) -> Turn:
        rewards, self._unpaid = self._unpaid, dict.fromkeys(self.seats, 0.0)
        for seat, reward in rewards.items():
            self.returns[seat] += reward
        if (view := self._asked) is None:
            return Turn(None, [], rewards, fault, bool(self._step.truncated[0]))
        return Turn(view.seat, self._talks[view.seat].messages(view), rewards, fault, False)


def _paid(setup: Setup, step: Step, seat: int) -> float:
    """A game that is cut off counts as lost, or a seat that is behind would do well to stall."""
    lost = bool(step.truncated[0]) and setup.options.reward in ("win", "score")
    return step.reward.item(0, seat) - lost / (setup.players - 1)


def _in_rewards(setup: Setup, found: worth.MoveWorth, seat: int) -> float:
    """The change in the seat's expected return, by the game's option `reward`."""
    scores = [one.score_gain.value / setup.game.score_scale for one in found.seats]
    if setup.options.reward not in ("win", "score"):
        return scores[seat]
    gain = found.seats[seat].gain.value * setup.players
    if setup.options.reward == "score":
        gain += scores[seat] * setup.players - sum(scores)
    return gain / (setup.players - 1)


def text_env(
    game: str | Setup,
    opponents: Opponents | None = None,
    players: int | None = None,
    *,
    seats: int | Sequence[int] | None = None,
    episode: Episode = "game",
    penalty: float = 0.1,
    tries: int = 2,
    stand_in: Opponent | None = None,
    talk_only: bool = False,
    playouts: int = worth.USUAL_PLAYOUTS,
    form: Form = "brief",
    memory: int = USUAL_MEMORY,
    system: bool = True,
    **options: Any,
) -> TextEnv:
    """The learner has `seats`, or else one seat that follows from the deal.

    `opponents` is an agent or its name, or a list from which each other seat draws one a deal.
    An `episode` is a whole "game", one "sit-down" or one "turn". The short ones are paid by
    `playouts` pairs of playouts, with `stand_in` in every seat. It also makes those of the
    learner's moves that are not asked for: with `talk_only`, all but its sit-downs. Both agents are
    by default the game's heuristic. `form`, `memory` and `system` are the `llm` agent's options.
    """
    setup = mobzoo.setup(game, players, **options)
    if episode not in get_args(Episode):
        raise unknown("kind of episode", episode, get_args(Episode))
    if not isinstance(penalty, int | float) or not 0 <= penalty < math.inf:
        raise MobZooError(f"the penalty must be a number from 0 up, not {shown(penalty)}")
    own = None
    if seats is not None:
        listed = seats if isinstance(seats, Sequence | np.ndarray) else [seats]
        own = sorted({whole_number("a seat", seat, 0, setup.players - 1) for seat in listed})
        if not own:
            raise MobZooError("seats must name at least one seat")
    talk_only = talk_only or episode == "sit-down"
    if talk_only and (setup.game.terms is None or is_silent(setup)):
        raise MobZooError(f"{setup.game.id}, with these options, has no sit-downs")
    return TextEnv(
        setup,
        usual_agent(setup) if opponents is None else opponents,
        own,
        episode,
        usual_agent(setup) if stand_in is None else stand_in,
        text.Conversation(setup, form=form, memory=memory, system=system, talk_only=talk_only),
        talk_only,
        float(penalty),
        whole_number("tries", tries, 1, _MOST_TRIES),
        whole_number("the number of playouts", playouts, 2, MOST_PLAYOUTS),
    )
