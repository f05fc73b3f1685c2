"""Signs that a fit, though rightly computed, does not mean what it seems to."""

import shlex
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..maths.inputs import Matrix, Vector
from .columns import Column, is_whole, varies
from .gap_codes import option, spell
from .model import Solution

MOST_CLASSES, FEWEST_ROWS = 10, 20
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
                "amounts, a line is the wrong model: make a column of two classes."
            )
    for column in (target, *columns):
        if _is_amount(column):
            yield from _oddities(column, column is target)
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
                f"is like the one before (correlation {likeness:.2f}). If so, the intervals are "
                "too narrow, and the held-out score flatters."
            )


def _is_amount(column: Column) -> bool:
    """A column can be constant in the rows used, and with a penalty it stays in the fit."""
    return not column.levels and varies(column.values)


def _oddities(column: Column, is_target: bool) -> Iterator[str]:
    values, name = column.values, column.name
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    for end, other in [(low, high), (high, low)] if len(values) >= FEWEST_ROWS else []:
        distance = np.abs(values - end) / (high - low)
        rows = np.count_nonzero(near := distance < 2 / 3)
        is_far = rows <= max(1, len(values) / 100) and distance[near].max() < 0.1
        if is_far and np.any(np.abs(values[~near] - other) > 0):
            yield (
                f"In {name!r}, {rows:,} row(s) at or near {spell(end)} are far from all the "
                f"others, and can sway the fit. If that is a slip, give {option(name, spell(end))}."
            )
    counts = len(values) >= FEWEST_ROWS and low in (0, 1) and not is_target
    if (
        counts
        and is_whole(values[:9])
        and (values[1:] > values[:-1]).all()
        and high < 1.5 * len(values)
    ):
        yield (
            f"{name!r} counts up with the rows. Unless it measures something, such as time, give "
            f"--leave-out {shlex.quote(name)}."
        )


def _leak(columns: list[Column], y: Vector) -> str:
    for column in columns:
        if (
            len(columns) > 1
            and _is_amount(column)
            and np.corrcoef(column.values, y)[0, 1] ** 2 > TOO_GOOD
        ):
            return (
                f"{column.name!r} alone gives the target away. If it would not be known before "
                f"the target, give --leave-out {shlex.quote(column.name)}."
            )
    return "Check that no column gives the target away, or was computed from it."
