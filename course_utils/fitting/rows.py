"""Which rows a fit can use. Leaving out a row for a random gap biases no weight."""

import shlex
from collections.abc import Iterator

import numpy as np

from .cells import TableError, some
from .columns import STRAY_SHARE, Column

FEW_ROWS = 5
ROWS_PER_WEIGHT = {"linear": 1.5, "logistic": 10}  # for a logistic fit, rows of the rarer class
MOST_TO_FILL = 300_000  # entries of X


def usable_rows(columns: list[Column], target: Column, lam: float) -> tuple[np.ndarray, list[str]]:
    """The rows to fit, and notes that account for all the others."""
    rows, notes = ~np.isnan(target.values), []
    if not rows.all():
        notes.append(f"Left out {np.sum(~rows):,} of {len(rows):,} rows, which have no target.")
    rows = _settle_gaps(columns, target, rows, notes)
    if target.levels and not lam:
        rows = _with_both_classes(columns, target.values, rows, notes)
    return rows, notes


def _settle_gaps(
    columns: list[Column], target: Column, rows: np.ndarray, notes: list[str]
) -> np.ndarray:
    """The whole rows. If those are too few for a sound fit, all rows, with gaps still to fill."""
    gaps = {c.name: gap for c in columns if (gap := np.isnan(c.values) & rows).any()}
    if not gaps:
        return rows
    emptiest = sorted(gaps, key=lambda name: -gaps[name].sum())
    counts = some([f"{name!r} {gaps[name].sum():,}" for name in emptiest])
    whole, total = rows & ~np.any(list(gaps.values()), axis=0), rows.sum()
    lost = f"{total - whole.sum():,} of {total:,} rows"
    note = f"Left out {lost} for missing values: {counts}."
    if 2 * whole.sum() < total:
        weights = 1 + sum(len(c.levels) - 1 if c.levels else 1 for c in columns)
        ones = target.values[whole].sum()
        support = min(ones, whole.sum() - ones) if target.levels else whole.sum()
        is_thin = support < weights * ROWS_PER_WEIGHT["logistic" if target.levels else "linear"]
        if is_thin and total > 2 * weights and total * weights <= MOST_TO_FILL:
            notes.append(f"{lost} have missing values, too many to leave out: {counts}.")
            return rows
        note += _way_to_keep_half({name: gaps[name] for name in emptiest}, total, len(columns))
        if whole.sum() <= weights:
            raise TableError(f"Too few rows are whole for {weights:,} weights. {note}")
    notes.append(note)
    return whole


def _way_to_keep_half(gaps: dict[str, np.ndarray], total: int, features: int) -> str:
    per_row, names = np.sum(list(gaps.values()), axis=0), list[str]()
    for name in list(gaps)[: features - 1]:
        per_row, names = per_row - gaps[name], [*names, name]
        if 2 * (kept := total - np.count_nonzero(per_row)) >= total:
            return f" --leave-out {shlex.quote(','.join(names))} would keep {kept:,} rows."
    return ""


def one_sided(column: Column, y: np.ndarray, rows: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """The small groups of rows that this column sets apart, and that are all of one class."""
    rows = rows & ~np.isnan(column.values)
    values, labels = (column.values, y) if rows.all() else (column.values[rows], y[rows])
    most = max(FEW_ROWS, STRAY_SHARE * len(values))
    if column.levels:
        sizes, ones = np.bincount(codes := values.astype(int)), np.bincount(codes, labels)
        for k in np.flatnonzero((sizes > 0) & (sizes <= most) & ((ones == 0) | (ones == sizes))):
            yield f"{column.name!r} is {column.levels[k]!r}", rows & (column.values == k)
    elif len(values):
        for end in (values.min(), values.max()):
            rest = values != end
            if 0 < np.count_nonzero(rest) <= min(most, len(values) / 2) and not np.ptp(
                labels[rest]
            ):
                yield f"{column.name!r} is not {end:g}", rows & (column.values != end)


def _with_both_classes(
    columns: list[Column], y: np.ndarray, rows: np.ndarray, notes: list[str]
) -> np.ndarray:
    """A rare category of one class has no best weight, and tells nothing about the other weights.

    If such groups hold most of a class, the separation is real, and is left for the solver to name.
    """
    kept, groups, size = rows.copy(), [], 0
    while size != (size := int(kept.sum())):
        for column in columns:
            for words, group in one_sided(column, y, kept):
                groups.append(f"{words} ({group.sum():,})")
                kept &= ~group
    if not groups or any(2 * np.sum(y[kept] == k) <= np.sum(y[rows] == k) for k in (0, 1)):
        return rows
    notes.append(
        f"Left out {rows.sum() - size:,} row(s) in rare categories that have one outcome only. "
        f"Such a category separates the classes, so it has no best weight: {some(groups)}."
    )
    return kept
