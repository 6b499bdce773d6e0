"""Fit the weights of a game's outlook to games among heuristics, and print them.

python -m tools.fit_outlook GAME [GAMES]
"""

import importlib
import sys

import numpy as np
from scipy.optimize import minimize, nnls

import mobzoo
import mobzoo_agents
from mobzoo.core.compiler import kernel
from mobzoo.core.memory import record_at

SLIPS = 0.03  # random moves, so that the games hold what the heuristic would never do
KEPT = 0.05  # of the positions, in a game that search can stop at any turn


def positions(name, games, module):
    """Where a playout could stop: features, time to come, scores, and how the game ended."""
    game, measure, clock = mobzoo.get_game(name), module.measure, module.OUTLOOK.clock
    State, score = game.state, game.score
    guilt = getattr(module, "measure_guilt", None)

    @kernel
    def describe(records, features, left, scores):
        for i in range(len(records)):
            state = record_at(State, records, i)
            left[i] = measure(state, features[i])
            for seat in range(state.players):
                scores[i, seat] = score(state, seat)

    def each(read):
        @kernel
        def run(records, out):
            for i in range(len(records)):
                out[i] = read(record_at(State, records, i))

        return run

    batch = mobzoo.batch(name, games, seed=12345, auto_reset=False, observations=False)
    agent, rng = mobzoo_agents.load("heuristic-v0", name, seed=0), np.random.default_rng(0)
    step, rows, records = batch.reset(), [], []
    ticks, tick = np.zeros(games), each(clock) if clock else None
    while not step.done.all():
        playing, actions = ~step.done, batch.random_actions()
        sober = playing & (rng.random(games) > SLIPS)
        actions[sober] = agent.act_batch(batch.views(sober))
        seats, before, step = step.seat, ticks.copy(), batch.step(actions)
        if tick:
            tick(batch.positions().records, ticks)
        stops = ticks != before if tick else (step.seat != seats) & (rng.random(games) < KEPT)
        rows.append(np.flatnonzero(stops & ~step.done))
        records.append(batch.positions().records[rows[-1]])
    rows, records = np.concatenate(rows), np.concatenate(records)
    features = np.zeros((len(rows), batch.players, module.FEATURES))
    left, scores = np.zeros(len(rows)), np.zeros((len(rows), batch.players))
    describe(records, features.reshape(len(rows), -1), left, scores)
    if guilt:
        fit_guilt(module, State, records, batch.positions().records[rows])
    return features, left, scores, step.final_scores[rows]


def fit_guilt(module, State, records, endings):
    measure, convicted = module.measure_guilt, module.convicted

    @kernel
    def describe(records, endings, signs, guilty):
        for i in range(len(records)):
            measure(record_at(State, records, i), signs[i])
            guilty[i] = convicted(record_at(State, endings, i))

    signs, guilty = np.zeros((len(records), module.GUILT_FEATURES)), np.zeros(len(records))
    describe(records, endings, signs, guilty)

    def loss(weights):
        odds = signs @ weights
        slope = signs.T @ (1 / (1 + np.exp(-odds)) - guilty) / len(odds)
        return (np.logaddexp(0, odds) - guilty * odds).mean(), slope

    show("GUILT_WEIGHTS", minimize(loss, np.zeros(signs.shape[1]), jac=True).x)


def show(name, weights):
    print(f"{name} = {tuple(float(f'{weight:.3g}') for weight in weights)}")


def main(name, games=8000):
    bare = mobzoo.get_game(name).name
    module = importlib.import_module(f"mobzoo_agents.heuristics.outlooks.{bare}")
    features, left, scores, finals = positions(name, int(games), module)
    # Only leads matter, and a late position says more than an early one.
    weight = 1 / np.sqrt(1 + left)[:, None]
    gains = finals - scores
    gains = (gains - gains.mean(axis=1, keepdims=True)) * weight
    features = (features - features.mean(axis=1, keepdims=True)) * weight[..., None]
    # Each feature is signed so that more is better. A negative weight would be a mere correlation.
    weights = nnls(features.reshape(gains.size, -1), gains.ravel())[0]
    show("WEIGHTS", weights)
    errors = (gains - features @ weights) / weight
    explained = 1 - (errors * weight).var() / gains.var()
    # A softmax's noise has a standard deviation of 1.28 spreads.
    swing = np.sqrt((errors**2).mean(axis=1).sum() / left.sum() * 4 / 3) / 1.28
    print(f"SWING = {swing:.2g}  # the fit explains {explained:.0%} of the points to come")


if __name__ == "__main__":
    main(*sys.argv[1:])
