"""Drawing legal actions from logits. Unlike a masked softmax, it does sums for legal ones only."""

import math

import numpy as np

from mobzoo.core.chance import uniform
from mobzoo.core.compiler import kernel
from mobzoo.core.records import Array


def sample(logits: Array, masks: Array, keys: Array, temperature: float = 1) -> tuple[Array, Array]:
    """A legal action for each row, and its log-probability. Temperature 0 picks the likeliest."""
    actions, log_probs = np.empty(len(keys), np.int64), np.empty(len(keys), np.float32)
    legal, weights = np.empty(masks.shape[1], np.int64), np.empty(masks.shape[1])
    _sample(logits, masks, keys, float(temperature), legal, weights, actions, log_probs)
    return actions, log_probs


@kernel
def _sample(
    logits: Array,
    masks: Array,
    keys: Array,
    temperature: float,
    legal: Array,
    weights: Array,
    actions: Array,
    log_probs: Array,
) -> None:
    for row in range(len(keys)):
        count = 0
        for action in range(masks.shape[1]):
            legal[count] = action
            count += 1 if masks[row, action] else 0
        best = legal[0]
        for index in range(1, count):
            if logits[row, legal[index]] > logits[row, best]:
                best = legal[index]
        actions[row], log_probs[row] = best, 0.0
        if temperature == 0:
            continue
        total = 0.0
        for index in range(count):
            gap = float(logits[row, legal[index]]) - float(logits[row, best])
            weights[index] = math.exp(gap / temperature)
            total += weights[index]
        log_probs[row] = -math.log(total)
        left = uniform(int(keys[row])) * total
        for index in range(count):
            left -= weights[index]
            if left < 0:
                actions[row], log_probs[row] = legal[index], math.log(weights[index] / total)
                break
