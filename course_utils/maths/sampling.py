"""Dealing row numbers into groups at random, the same way each time for the same seed."""

import numpy as np

from .inputs import Indices, checked


@checked()
def split_rows(m: int, share: float = 0.2, seed: int = 0) -> tuple[Indices, Indices]:
    """Shuffled row numbers as (kept, held_out), with `share` of the m rows held out."""
    rows = np.random.default_rng(seed).permutation(m)
    held = round(m * share)
    return rows[held:], rows[:held]


def folds(m: int, k: int = 5, seed: int = 0) -> list[tuple[Indices, Indices]]:
    """k pairs (kept, held_out) for cross-validation. Every row is held out exactly once."""
    if not 2 <= k <= m:
        raise ValueError(f"k is {k}, but must be from 2 to the number of rows, {m}.")
    rows = np.random.default_rng(seed).permutation(m)
    parts = np.array_split(rows, k)
    return [(np.concatenate(parts[:i] + parts[i + 1 :]), parts[i]) for i in range(k)]
