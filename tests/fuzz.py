"""Seeded damage to a stored JSON file."""

import json
import random

_VALUES = [None, True, -1, 0, 3, 2**70, 0.5, float("nan"), "", "x\n\ud800", [], [[]], {}, {"": 1}]


def damaged(data, times):
    """The file's bytes, cut or with a byte changed, or with one value replaced or dropped."""
    rng = random.Random(0)
    for _ in range(times // 4):
        at = rng.randrange(len(data))
        yield data[:at] + rng.choice([b"", bytes([rng.randrange(256)]) + data[at + 1 :]])
    for _ in range(times - times // 4):
        inner = whole = json.loads(data)
        while True:
            outer = inner
            key = rng.choice(list(outer) if isinstance(outer, dict) else range(len(outer)))
            inner = outer[key]
            if not (inner and isinstance(inner, dict | list)) or rng.random() < 0.2:
                break
        outer[key] = rng.choice(_VALUES)
        if rng.random() < 0.2:
            del outer[key]
        yield json.dumps(whole).encode()
