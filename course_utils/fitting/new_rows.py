"""Rows to predict, read as the training file was."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..maths.inputs import Vector
from .cells import TableError, listed
from .columns import Column, relabel, unit_key
from .gap_codes import looks_like_code, spell
from .labels import match
from .model import Solution, design, fill_from_others, with_means
from .numerals import is_gap, is_word
from .reading import Table, find_column, plainly
from .workbook import as_text


@dataclass(frozen=True)
class Predictions:
    table: Table
    names: list[str]  # of its columns; with no header, those of the training file
    numbers: dict[str, np.ndarray]  # the features that are amounts, as they were read
    columns: dict[str, np.ndarray]  # the new ones
    notes: list[str]

    @property
    def values(self) -> Vector:
        """The predicted amounts, or the probabilities."""
        return next(iter(self.columns.values()))

    def as_frame(self) -> pd.DataFrame:
        grid, theirs = self.table.grid, {}
        for name, cells in zip(self.names, grid.cells.values(), strict=True):
            cells = self.numbers.get(name, cells)
            is_text = isinstance(cells, pd.Categorical)
            theirs[name] = np.asarray(relabel(cells, as_text)) if is_text else plainly(cells)
        ours = {name: cells for name, cells in theirs.items() if name not in self.columns}
        frame = pd.DataFrame(ours | self.columns)
        frame.attrs["notes"] = self.notes
        return frame


def _names(table: Table, trained: list[str], target: str) -> list[str]:
    if table.grid.has_header:
        return table.names
    for names in (trained, [name for name in trained if name != target]):
        if len(names) == len(table.names):
            return names
    raise TableError(
        f"The new file has no header and {len(table.names)} columns, where the training file has "
        f"{len(trained)}. Give it the same columns, with or without the target."
    )


def predict(
    table: Table, trained: list[str], target: Column, features: list[Column], solution: Solution
) -> Predictions:
    """`trained` names every column of the training file."""
    names = dict(zip(_names(table, trained, target.name), table.names, strict=True))
    notes, found = list(table.grid.notes), [find_column(like.name, names) for like in features]
    columns = [
        _read_like(table, names[n], like, notes) for n, like in zip(found, features, strict=True)
    ]
    values = _predict(columns, features, solution, table.grid.rows, notes)
    new = {f"predicted {target.name}": values}
    if target.levels:
        labels = np.array([*target.levels, None])[np.where(np.isnan(values), 2, values >= 0.5)]
        new = {f"probability of {target.levels[1]}": values, f"predicted {target.name}": labels}
    numbers = {name: c.values for name, c in zip(found, columns, strict=True) if not c.levels}
    return Predictions(table, list(names), numbers, new, notes)


def _predict(
    columns: list[Column],
    features: list[Column],
    solution: Solution,
    rows: np.ndarray,
    notes: list[str],
) -> Vector:
    """A gap is estimated only in a column that had gaps in training, and from most of its row."""
    X = design(columns)
    gaps = np.array([np.isnan(column.values) for column in columns])
    barred = np.array(
        [column.values < 0 if column.levels else np.zeros(len(X), bool) for column in columns]
    )
    barred |= gaps & ~np.array([[column.had_gaps] for column in columns])
    barred |= gaps & (2 * gaps.sum(axis=0) >= len(columns))
    unknown = barred.any(axis=0)
    if (filled := gaps.any(axis=0) & ~unknown).any():
        fill_from_others(part := X[filled], with_means(design(features)))
        X[filled] = part
        notes.append(
            f"In {listed(rows[filled].tolist())}, gaps were estimated from the other columns, "
            "so the prediction is less sure."
        )
    if unknown.any():
        counts = [
            f"{c.name!r} {n:,}" for c, n in zip(columns, barred.sum(axis=1), strict=True) if n
        ]
        notes.append(
            f"No prediction for {listed(rows[unknown].tolist())}, for a gap or a category that the "
            f"fit did not have: {', '.join(counts)}. --leave-out fits without a column."
        )
    return np.where(unknown, np.nan, solution.predict(np.nan_to_num(X, copy=False)))


def _read_like(table: Table, name: str, like: Column, notes: list[str]) -> Column:
    """A gap is NaN, and a category that the training rows did not have is -1."""
    if like.levels:
        cells = table.written_labels(name)
        labels = cells.categories.tolist()
        positions = np.append(match(labels, like.levels), np.nan)
        positions[:-1][np.isnan(positions[:-1]) & ~np.array(list(map(is_gap, labels)), bool)] = -1
        return replace(like, values=positions[cells.codes])
    column = table.numbers(name, like)
    known = column.values[~np.isnan(column.values)]
    if column.strays and not len(known):
        raise TableError(f"Column {name!r} must hold numbers, but has {column.strays[0][:40]!r}.")
    if len(known):
        _require_same_unit(column, like, known)
    notes += column.notes
    low, high = np.nanmin(like.values), np.nanmax(like.values)
    outside = np.abs(column.values - (low + high) / 2) > high - low
    if low >= 0:  # an age of 0.4 or -1 is no large step from 18, but is of another kind
        outside |= column.values < low / 3
    codes = [spell(v) for v in np.unique(column.values[outside]) if v < 0 and looks_like_code(v)]
    column = replace(column.without(codes), had_gaps=like.had_gaps and not column.strays)
    if (outside := outside & ~np.isnan(column.values)).any():
        notes.append(
            f"In {listed(table.grid.rows[outside].tolist())}, {name!r} is far outside the training "
            f"rows' {low:g} to {high:g}, so the prediction is a guess. Check its unit."
        )
    return column


def _require_same_unit(column: Column, like: Column, known: np.ndarray) -> None:
    ours, theirs = like.unit, column.unit
    if unit_key(ours) == unit_key(theirs):
        return
    if not theirs and ours == "%" and np.median(np.abs(known)) <= 1:
        raise TableError(
            f"Column {column.name!r} was in % in the training file, so {known[0]:g} could be "
            f"{known[0]:g}% or {100 * known[0]:g}%. Write the % sign in the new file too."
        )
    if theirs and (ours or theirs == "%" or is_word(theirs)):
        trained = f"in {ours}" if ours else "plain numbers"
        raise TableError(
            f"Column {column.name!r} is in {theirs} here, but was {trained} in the training file. "
            "Write it in the same unit in both."
        )
