"""No seat learns what it shouldn't: from its view, from a resampled world or from the turns."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

import numpy as np

from mobzoo.core.aec import MobZooEnv
from mobzoo.core.records import Array
from mobzoo.core.setup import Setup
from mobzoo.core.view import View, header
from mobzoo.testing.positions import (
    after,
    batch_at,
    masks,
    observed,
    phases,
    positions,
    require,
    require_same,
    resampled,
    revealed,
    views_of,
)
from mobzoo.testing.soaking import checked_play
from mobzoo.text import Conversation, prompt

# Fewer positions than this might all happen to have nothing left to hide.
_TELLING_SAMPLE = 30
_FORMS: dict[str, Callable[[View], Any]] = {
    "text": View.text,
    "to_dict": View.to_dict,
    "prompt": prompt,
}
_SLOW_FORMS: dict[str, Callable[[View], Any]] = {
    "drawing": View.svg,
    "brief prompt": lambda view: Conversation(view.setup).prompt(view),
}


def redacting_keeps_what_a_seat_knows(setup: Setup) -> None:
    """A redacted record gives the true one's observation and mask, and redacts to itself."""
    game, records = setup.game, positions(setup)
    true_masks = masks(setup, records)
    for seat in range(setup.players):
        views, acts = views_of(setup, records, seat), header(records, "seat") == seat
        require(not header(views.records, "seed").any(), "a redacted record has a seed")
        for field in ("seat", "over", "players", "decisions"):
            same = np.array_equal(header(views.records, field), header(records, field))
            require(same, f"redact changes `{field}`")
        fault = f"seat {seat} observes what redact hides from it"
        require_same(observed(setup, records, seat), views.observation, game.observation, fault)
        _require_same_masks(setup, true_masks[acts], views.action_mask[acts])
        twice = views_of(setup, views.records, seat).records
        require_same(views.records, twice, game.state, "redacting twice changes more")


def _require_same_masks(setup: Setup, one: Array, other: Array) -> None:
    differs = (one != other).any(axis=0)
    for kind in setup.game.actions.kinds:
        leaks = differs[kind.start : kind.start + kind.size].any()
        require(not leaks, f"the mask of `{kind.name}` depends on what its seat can't know")


def resampling_keeps_the_view(setup: Setup) -> None:
    """Change only what a seat can't know, and all that it is shown stays the same."""
    game, records = setup.game, positions(setup)
    for seat in range(setup.players):
        worlds, acts = resampled(setup, records, seat), header(records, "seat") == seat
        sights = observed(setup, records, seat), observed(setup, worlds, seat)
        require_same(*sights, game.observation, f"resampling changes seat {seat}'s observation")
        _require_same_masks(setup, masks(setup, records[acts]), masks(setup, worlds[acts]))
        before, again = views_of(setup, records, seat), views_of(setup, worlds, seat)
        for row in range(min(len(records), 16)):
            for form, show in (_FORMS | _SLOW_FORMS if row < 4 else _FORMS).items():
                same = show(before[row]) == show(again[row])
                require(same, f"resampling changes seat {seat}'s {form}")
            truth, world = game.state(records[row]), game.state(worlds[row])
            same = all(game.score(truth, s) == game.score(world, s) for s in range(setup.players))
            require(same, "a score depends on a secret before the game is over")
        fault = f"resampling changes seat {seat}'s redacted record"
        require_same(before.records, again.records, game.state, fault)


def resampling_varies_the_secrets(setup: Setup) -> None:
    """In every phase each secret is drawn anew, future luck too, and never from the deal's seed."""
    game, records = setup.game, positions(setup)
    truth, phase = revealed(setup, records), phases(setup, records)
    redrawn = np.zeros(truth.shape, bool)
    for seat in range(setup.players):
        one, other = resampled(setup, records, seat, 0), resampled(setup, records, seat, 1)
        seeds = np.concatenate([header(one, "seed"), header(other, "seed")])
        fresh = len(np.unique(seeds)) == len(seeds)
        require(fresh, "resampled worlds share their future luck")
        redrawn |= revealed(setup, one) != revealed(setup, other)
    field = np.array([game.secrets.name_at(4 * at, indexed=False) for at in range(truth.shape[1])])
    for name in dict.fromkeys(field):
        held = truth[:, field == name].any(axis=1).sum() >= _TELLING_SAMPLE
        require(not held or redrawn[:, field == name].any(), f"`{name}` is never drawn anew")
    for each in np.unique(phase):
        rows = (phase == each) & truth.any(axis=1)
        if rows.sum() >= _TELLING_SAMPLE and not redrawn[rows].any():
            offered = np.flatnonzero(masks(setup, records[rows][:1])[0])[0]
            kind = game.actions.kind_of(offered).name
            raise AssertionError(f"no secret is drawn anew while a seat may `{kind}`")
    env = MobZooEnv(setup)
    for deal in range(8):
        env.reset(seed=deal)
        same = env.view().sample(seed=deal)._state.seed == env._state.seed
        require(not same, f"sample(seed={deal}) has the luck of deal {deal}")


def resampled_worlds_play_to_the_end(setup: Setup) -> None:
    """Every resampled world keeps the invariants and has a move, and those played on end."""
    records, played = positions(setup), []
    for seat in range(setup.players):
        worlds = resampled(setup, records, seat)
        played.append(worlds[seat :: setup.players][:12])
        try:
            next(checked_play(*batch_at(setup, worlds)))
        except AssertionError as fault:
            raise AssertionError(f"once resampled for seat {seat}, {_cause(fault)}") from None
    try:
        for _ in checked_play(*batch_at(setup, np.concatenate(played))):
            pass
    except AssertionError as fault:
        raise AssertionError(f"in play from a resampled world, {_cause(fault)}") from None


def _cause(fault: AssertionError) -> str:
    return str(fault).rpartition(" (deal ")[0] or str(fault)


def turns_depend_on_no_secret(setup: Setup) -> None:
    """One move in two worlds that a seat can't tell apart: unless an event tells them apart,
    the same moves are forced, the same seat acts next, and the view is the same."""
    game, env, rng = setup.game, MobZooEnv(setup), np.random.default_rng(0)
    records = positions(setup)
    true_masks = masks(setup, records)
    for seat in range(setup.players):
        worlds = resampled(setup, records, seat)
        world_masks = masks(setup, worlds)
        for world in worlds[world_masks.sum(axis=1) == 1][:200]:
            forced = game.rules.mask_is_open(game.state(world))
            require(not forced, f"mask_is_open, but seat {seat} can't see if the move is forced")
        for row in range(seat, min(len(records), 1500), setup.players):
            shared = np.flatnonzero(true_masks[row] & world_masks[row])
            if len(shared):
                action = int(shared[rng.integers(len(shared))])
                one, other = (after(env, at[row], action, seat) for at in (records, worlds))
                _require_told_apart(one, other, f"`{game.actions.kind_of(action).name}`")


def whispers_stay_private(setup: Setup) -> None:
    """Two moves that only their maker is told apart leave the others with the same view."""
    game, env, rng = setup.game, MobZooEnv(setup), np.random.default_rng(0)
    records = positions(setup, 800)
    for record, mask in zip(records, masks(setup, records), strict=True):
        if mask.sum() < 2:
            continue
        actor = game.state(record).seat
        seat = (actor + int(rng.integers(1, setup.players))) % setup.players
        views, told = [], []
        for action in rng.choice(np.flatnonzero(mask), 2, replace=False):
            views.append(after(env, record, action, seat))
            told.append(env._log.seen_by(actor).tolist())
        # One move that is whispered and one that is not needn't look alike.
        if told[0] != told[1] and len(told[0]) == len(told[1]):
            move = f"a rival's `{game.actions.kind_of(action).name}`"
            _require_told_apart(views[0], views[1], move, same_move=False)


def _require_told_apart(one: View, other: View, move: str, same_move: bool = True) -> None:
    for first, second in zip_longest(one.events, other.events):
        if first != second:
            untold = all(event is None or event.kind == "forced" for event in (first, second))
            require(
                not (same_move and untold),
                f"after {move}, whether a move is forced depends on a secret from seat {one.seat}",
            )
            return
    if one._state.over and other._state.over:  # the final reckoning may lay secrets open
        return
    fault = f"after {move}, seat {one.seat} learns what no event tells it"
    require_same(one.as_views.records, other.as_views.records, one.setup.game.state, fault)
