"""Asking an agent for moves, when it may raise, answer nonsense or never answer."""

import faulthandler
import os
import pickle
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import mobzoo
import mobzoo_agents
from mobzoo import MobZooError, Outcome, Setup, Views
from mobzoo.core.endings import Endings
from mobzoo.core.records import Array
from mobzoo_agents import Agent
from mobzoo_agents.asking import NotAnAction, ask, described
from mobzoo_agents.own import FunctionAgent
from mobzoo_training.tournaments.child import Child

GRACE = 2.0
"""Seconds past the limit, after which an agent that can't be interrupted is killed."""


class Fault(IntEnum):
    ERROR = 0
    ILLEGAL = 1
    TIMEOUT = 2


class Attempt(NamedTuple):
    actions: Array
    faults: dict[int, tuple[Fault, str]]
    """For each row whose action must be replaced, the fault and its cause."""
    said: list[tuple[int, str]]


_NOTHING = Attempt(np.array([-1]), {}, [])


class Contestant:
    """A shipped agent. It is trusted, so its exceptions stop the tournament."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent

    def begin(self, seed: int) -> None:
        """Called before each batch of games."""

    def ask(self, views: Views) -> Attempt:
        actions, said = ask(self.agent, views)
        return Attempt(actions, {}, said)

    def end(self, slot: int, outcome: Outcome) -> Attempt:
        """Tell a user's agent that the game of its views with this slot is over."""
        return _NOTHING

    def close(self) -> None:
        pass


class Guarded(Contestant):
    """A user's agent. With `reseeded`, a batch's games don't depend on those that came before."""

    def __init__(self, agent: Agent, reseeded: bool) -> None:
        super().__init__(agent)
        self._reseeded, self._singly = reseeded, False
        self._endings = Endings()  # not the batch's, whose step a failing `end_game` would break

    def begin(self, seed: int) -> None:
        self._singly = isinstance(self.agent, FunctionAgent)
        if self._reseeded:
            self.agent.reset(seed)

    def ask(self, views: Views) -> Attempt:
        views.source = self._endings.source
        if len(views) > 1 and not self._singly:
            # A copy, which the agent may spoil. After a fault, each row is asked alone.
            answer = _attempt(self.agent, views.select(np.arange(len(views))))
            if not answer.faults:
                return answer
            if self._endings.awaited:  # its memories may hold these moves, so it isn't asked again
                self._singly, (fault, cause) = True, answer.faults[0]
                return _joined([_failed(fault, f"{cause}, for {len(views)} games")] * len(views))
        return _joined([_attempt(self.agent, row) for row in _rows(views)])

    def end(self, slot: int, outcome: Outcome) -> Attempt:
        try:
            self._endings.announce(slot, outcome)
        except (Exception, SystemExit) as error:
            return _failed(Fault.ERROR, described(error))
        return _NOTHING


class Timed(Contestant):
    """A user's agent, in a process of its own, with a limit on each move."""

    def __init__(
        self, agent: Agent, name: str | None, reseeded: bool, seconds: float, threads: int
    ) -> None:
        """The process loads `name`, or without one gets a copy of `agent`."""
        super().__init__(agent)
        self._reseeded, self._seconds, self._threads = reseeded, seconds, threads
        self._recipe = name or _pickled(agent)
        self._child: Child | None = None
        self._seed: int | None = None

    def begin(self, seed: int) -> None:
        self._seed = seed if self._reseeded else None
        if self._child is not None and self._seed is not None:
            self._child.send(self._seed)

    def ask(self, views: Views) -> Attempt:
        answers: list[Attempt] = []
        while len(answers) < len(views):
            child = self._child or self._start()
            child.send(views.select(np.arange(len(answers), len(views))))
            while self._child and len(answers) < len(views):
                answers.append(self._answer(child))
        return _joined(answers)

    def end(self, slot: int, outcome: Outcome) -> Attempt:
        if self._child is None:
            return _NOTHING
        self._child.send((slot, outcome))
        return self._answer(self._child)

    def close(self) -> None:
        if self._child is not None:
            self._child.kill()
            self._child = None

    def _answer(self, child: Child) -> Attempt:
        try:
            answer, counted = child.receive(self._seconds + GRACE)
        except TimeoutError:
            self.close()
            return _failed(Fault.TIMEOUT, "it hung, and its process was started anew")
        except EOFError:
            self.close()
            return _failed(Fault.ERROR, f"its process died with status {child.kill()}")
        self.agent.counters.update(counted)
        return answer

    def _start(self) -> Child:
        child = self._child = Child(_serve_moves, self._threads)
        child.send((self.agent.setup, self._recipe, self._seconds))
        try:
            trouble = child.receive()
        except EOFError:
            trouble = f"the process ended with status {child.kill()}"
        if trouble is not None:
            self.close()
            raise MobZooError(f"a move timeout needs the agent in a process of its own: {trouble}")
        if self._seed is not None:
            child.send(self._seed)
        return child


def first_views(setup: Setup) -> Views:
    """A game's first decision, which makes Numba load or compile the game."""
    batch = mobzoo.batch(setup, 1, seed=0, observations=False)
    batch.reset()
    return batch.views()


def _pickled(agent: Agent) -> bytes:
    import cloudpickle  # unlike pickle, it can send a class from a script or a notebook

    try:
        return cloudpickle.dumps(agent)
    except Exception as error:
        raise MobZooError(
            f"a move timeout needs a copy of {type(agent).__name__} in another process ({error}); "
            "name it as py:MODULE:ATTRIBUTE instead"
        ) from error


def _rows(views: Views) -> Iterator[Views]:
    return (views.select(np.array([row])) for row in range(len(views)))


def _attempt(agent: Agent, views: Views) -> Attempt:
    try:
        actions, said = ask(agent, views)
    except NotAnAction as error:
        return _failed(Fault.ILLEGAL, str(error))
    except (Exception, SystemExit) as error:
        return _failed(Fault.ERROR, described(error))
    return Attempt(actions, {}, said)


def _failed(fault: Fault, cause: str) -> Attempt:
    return Attempt(np.array([-1]), {0: (fault, cause)}, [])


def _joined(rows: list[Attempt]) -> Attempt:
    return Attempt(
        np.concatenate([row.actions for row in rows]),
        {number: row.faults[0] for number, row in enumerate(rows) if row.faults},
        [message for row in rows for message in row.said],
    )


class _Late(BaseException):
    """Not an `Exception`, which the agent might catch."""


def _serve_moves(messages: Iterator[Any]) -> Iterator[Any]:
    try:
        setup, recipe, seconds = next(messages)
        load = isinstance(recipe, str)
        agent = mobzoo_agents.load(recipe, setup, seed=0) if load else pickle.loads(recipe)
        # The game's own kernels are loaded off the agent's clock.
        views = first_views(setup)
        agent.move_keys(views), views.observation, views.action_mask, views[0].sample(0)
    except Exception as error:
        yield str(error)
        return
    yield None
    guarded = Guarded(agent, reseeded=True)
    with open(os.devnull, "wb") as nowhere:
        for message in messages:
            if isinstance(message, int):
                guarded.begin(message)
                continue
            moves = isinstance(message, Views)
            calls = [(row,) for row in _rows(message)] if moves else [message]
            for call in calls:
                # Should the parent be killed, this ends even an agent that holds the GIL.
                faulthandler.dump_traceback_later(seconds + 5 * GRACE, exit=True, file=nowhere)
                agent.counters = Counter()
                answer = _within(
                    seconds, agent, partial(guarded.ask if moves else guarded.end, *call)
                )
                faulthandler.cancel_dump_traceback_later()
                yield answer, dict(agent.counters)


def _within(seconds: float, agent: Agent, attempt: Callable[[], Attempt]) -> Attempt:
    """An alarm stops most late moves, which spares starting the process anew."""
    started = time.monotonic()
    try:
        try:
            _set_alarm(seconds)
            answer = attempt()
        finally:
            _set_alarm(0)
        if time.monotonic() - started <= seconds:
            return answer
    except _Late:
        agent.said.clear()
    return _failed(Fault.TIMEOUT, f"no move within {seconds:g} s")


def _set_alarm(seconds: float) -> None:
    def ring(*_: object) -> None:
        raise _Late

    if hasattr(signal, "setitimer"):  # Windows has none
        signal.signal(signal.SIGALRM, ring)
        signal.setitimer(signal.ITIMER_REAL, seconds)
