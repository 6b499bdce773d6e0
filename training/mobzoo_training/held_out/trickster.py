"""An agent's own play, with tricks added."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from mobzoo import Views
from mobzoo.core.negotiation.state import Side, Stage
from mobzoo.core.records import Array
from mobzoo_agents import Agent
from mobzoo_agents.asking import ask
from mobzoo_agents.talk import talk_of
from mobzoo_training.held_out import drafting
from mobzoo_training.held_out.foresight import foresee, is_bound, terms_of
from mobzoo_training.held_out.tricks import NO_TRICK, Trick, goods_of

_COUNTER = -1
_PROMISES = ("pending", "owed", "pledges", "stakes")


class Trickster(Agent):
    """A trick gets the offers that `base` would leave unused, and the last of each sit-down."""

    def __init__(self, base: Agent, tricks: Sequence[Trick], seed: int | None) -> None:
        self.base, self._terms = base, terms_of(base.setup.game)
        self.wants_events, self.games_at_once = base.wants_events, base.games_at_once
        self._tricks = [*tricks, *(trick.early or trick for trick in tricks)]
        self._defaults = np.array([trick.defaults for trick in self._tricks])
        self._waits = np.array([trick.early is not None for trick in tricks])
        super().__init__(base.setup, seed)

    def reset(self, seed: int | None = None) -> None:
        super().reset(seed)
        self.base.reset(seed)
        self._drafts: dict[int, tuple[int, int]] = {}
        """By game: the trick and the pitch of an offer that is being spelt, or awaits an answer."""
        self._pitching: set[tuple[int, int]] = set()
        """The games and seats whose last turn on the floor went to a trick."""

    def trick_of(self, views: Views) -> Array:
        """[games]: the place in `tricks` of the one that each seat plays."""
        return np.zeros(len(views), np.int64)

    def answered(self, game: int, accepted: bool) -> None:
        """Told when this agent, in another seat, answers a trick's offer."""

    def choose(self, views: Views) -> Array:
        talk, masks = talk_of(self.setup.game, views.records), views.action_mask
        stage, keys, tricks = talk["stage"], self.move_keys(views), self._tricks_now(views)
        ours = np.isin(views.ids, list(self._drafts))
        spelling = ours & (stage > Stage.FLOOR) & (stage < Stage.ANSWER)
        faithless = self._defaults[tricks] & is_bound(views)
        actions = np.zeros(len(views), np.int64)
        if not spelling.all():
            actions[~spelling] = self._usual(views.select(~spelling), faithless[~spelling])
        if faithless.any():
            some = views.select(faithless)
            actions[faithless] = self._break_word(some, actions[faithless], keys[faithless])
        for row in np.flatnonzero(ours & ~spelling).tolist():
            del self._drafts[int(views.ids[row])]
            if stage[row] == Stage.ANSWER:
                self.answered(int(views.ids[row]), actions[row] == self._terms.accept)
        self._spell(views, np.flatnonzero(spelling), keys, actions)
        for now, play in ((Stage.FLOOR, self._open), (Stage.ANSWER, self._answer)):
            for number in set(tricks[stage == now].tolist()):
                rows = (tricks == number) & (stage == now)
                if self._tricks[number] is not NO_TRICK:
                    actions[rows] = play(number, views.select(rows), masks[rows], actions[rows])
        return actions

    def _tricks_now(self, views: Views) -> Array:
        tricks = self.trick_of(views)
        if not self._waits[tricks].any():
            return tricks
        scores = np.empty((len(views), self.setup.players), np.int32)
        self.setup.game.kernels.scores(views.records, scores)
        if self._terms.wide:  # of this game, and not of the match
            scores -= talk_of(self.setup.game, views.records)["banked"][:, : self.setup.players]
        return tricks + len(self._waits) * (scores.max(axis=1) < self.setup.game.score_scale)

    def _usual(self, views: Views, faithless: Array) -> Array:
        """The base's moves. Where it is to default, it isn't shown what it has promised."""
        views.action_mask = views.action_mask  # as it is before the promises go
        words = talk_of(self.setup.game, views.records)["words"]
        for field in _PROMISES if faithless.any() else ():
            if field in (words.dtype.names or ()):
                words[field][faithless, views.seat[faithless]] = 0
        actions, said = ask(self.base, views)
        self.said += said
        return actions

    def _break_word(self, views: Views, usual: Array, keys: Array) -> Array:
        """Break a promise where that scores more at once than the usual move, or takes a pass."""
        (broken, score), rows = foresee(views, keys), np.arange(len(views))
        breaches, known = broken.sum(axis=2), usual.clip(0, score.shape[1] - 1)
        gain = score - score[rows, known][:, None]
        gain[:, self._terms.passing] += 0.5
        gain[breaches <= breaches[rows, known][:, None]] = 0
        return np.where(gain.max(axis=1) > 0, gain.argmax(axis=1), usual)

    def _open(self, number: int, views: Views, masks: Array, usual: Array) -> Array:
        terms, players, pitches = self._terms, self.setup.players, self._tricks[number].pitches
        self._pitching.difference_update(_places(views))
        if not pitches:
            return usual
        talk, keys = talk_of(self.setup.game, views.records), self.move_keys(views)
        own, partners = (np.arange(len(views)), views.seat), views.seat[:, None] + range(players)
        allowed = masks[:, terms.open : terms.open + players] != 0
        fresh = allowed & (talk["approached"][own][:, None] >> partners % players & 1 == 0)
        steps = drafting.by_lot(np.where(fresh.any(axis=1)[:, None], fresh, allowed), keys)
        taken = allowed.any(axis=1) & ((usual == terms.passing) | (talk["offers_left"][own] == 1))
        for (game, seat), key in compress(zip(_places(views), keys.tolist(), strict=True), taken):
            self._drafts[game] = number, (key >> 32) % len(pitches)
            self._pitching.add((game, seat))
        return np.where(taken, terms.open + steps, usual)

    def _answer(self, number: int, views: Views, masks: Array, usual: Array) -> Array:
        """It takes whatever is free, and no other counter-offer to a trick."""
        terms, trick = self._terms, self._tricks[number]
        talk = talk_of(self.setup.game, views.records)
        gets, gives = talk["terms"][:, Side.GIVE].any(axis=1), talk["terms"][:, Side.ASK] != 0
        if trick.counters:
            action = terms.haggle if trick.counters == "haggle" else terms.counter
            counters = (masks[:, action] != 0) & gets & gives.any(axis=1)
            self._drafts |= dict.fromkeys(views.ids[counters].tolist(), (number, _COUNTER))
            return np.where(counters, action, usual)
        has_floor = talk["order"][np.arange(len(views)), talk["place"]] == views.seat
        usual[has_floor & [place in self._pitching for place in _places(views)]] = terms.passing
        costs = gives[:, list(goods_of(terms))] if trick.defaults else gives
        return np.where(gets & ~costs.any(axis=1), terms.accept, usual)

    def _spell(self, views: Views, rows: Array, keys: Array, actions: Array) -> None:
        by_draft: dict[tuple[int, int], list[int]] = {}
        for row, game in zip(rows.tolist(), views.ids[rows].tolist(), strict=True):
            by_draft.setdefault(self._drafts[game], []).append(row)
        terms = self._terms
        for (number, pitch), some in by_draft.items():
            # Numpy copies bytes far quicker than named fields.
            talk, masks = talk_of(self.setup.game, views.records[some]), views.action_mask[some]
            if pitch == _COUNTER:
                actions[some] = drafting.next_in_counter(terms, talk, masks)
            else:
                wanted = self._tricks[number].pitches[pitch]
                actions[some] = drafting.next_step(terms, wanted, talk, masks, keys[some])


def _places(views: Views) -> Iterator[tuple[int, int]]:
    return zip(views.ids.tolist(), views.seat.tolist(), strict=True)
