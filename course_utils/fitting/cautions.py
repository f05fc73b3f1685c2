"""Signs that a fit, though rightly computed, does not mean what it seems to."""

import shlex
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..maths.inputs import Matrix, Vector
from .columns import Column, is_whole
from .model import Solution

MOST_CLASSES = 10
TOO_GOOD = 0.995  # the share of the target's variation that is explained
IN_STEP = 0.3  # the correlation of each residual with the next


def cautions(target: Column, columns: list[Column], X: Matrix, solution: Solution) -> Iterator[str]:
    y: Vector = target.values
    residuals, centred = y - solution.predict(X), y - y.mean()
    if not target.levels and is_whole(y):
        count = len(pd.unique(y))
        if 2 < count <= min(MOST_CLASSES, len(y) / 3):
            yield (
                f"The target has only {count} values. If they are codes for classes and not "
                "amounts, a line is the wrong model: predict one class against the rest."
            )
    left, total = residuals @ residuals, centred @ centred
    if left < (1 - TOO_GOOD) * total:
        yield f"The fit may be too good to be true. {_leak(columns, y)}"
    # A file sorted by its target has such residuals too, and its intervals are none the worse.
    is_sorted = (y[1:] >= y[:-1]).all() or (y[1:] <= y[:-1]).all()
    if left > 1e-20 * total and not is_sorted:
        likeness = residuals[1:] @ residuals[:-1] / left
        if likeness > max(IN_STEP, 2.5 / np.sqrt(len(y))):
            yield (
                f"The rows seem to follow each other in time, or to come in groups: each residual "
                f"is like the one before (correlation {likeness:.2f}). If so, the intervals are too "
                "narrow, and the held-out score flatters."
            )


def _leak(columns: list[Column], y: Vector) -> str:
    for column in columns:
        if (
            len(columns) > 1
            and not column.levels
            and np.corrcoef(column.values, y)[0, 1] ** 2 > TOO_GOOD
        ):
            return (
                f"{column.name!r} alone gives the target away. If it would not be known before "
                f"the target, give --leave-out {shlex.quote(column.name)}."
            )
    return "Check that no column gives the target away, or was computed from it."
