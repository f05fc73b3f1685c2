"""Columns as the matrix X, and weights for it in the file's own units."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..maths.design import add_bias, independent_columns, standardize, unscale
from ..maths.fit import Fit, Model
from ..maths.imputation import Pooled, imputations
from ..maths.inputs import Matrix, Vector
from ..maths.least_squares import fit_linear
from ..maths.logistic import sigmoid
from ..maths.newton import fit_logistic
from ..maths.problem import MAX_COLUMNS, CollinearError
from .cells import TableError, some
from .columns import Column, varies
from .gap_codes import spell

MAX_ENTRIES = 200_000_000
COLLINEAR = "it is collinear, a combination of the columns before it"


def in_rows(column: Column, rows: np.ndarray) -> Column:
    """Only these rows, and only the levels that they have.

    The first level, with which the others are compared, is one that occurs more than once.
    """
    column = replace(column, had_gaps=bool(np.isnan(column.values).any()))
    values = column.values if rows.all() else column.values[rows]
    if column.levels is None:
        return replace(column, values=values)
    codes = np.where(np.isnan(values), -1, values).astype(int)
    sizes = np.bincount(codes + 1)[1:]
    if not sizes.any():
        return replace(column, values=values, levels=None)
    first = np.argmax(np.minimum(sizes, 2))
    order = [first, *(k for k in np.flatnonzero(sizes) if k != first)]
    position = np.full(len(sizes) + 1, np.nan)
    position[order] = range(len(order))
    lost = [repr(level) for k, level in enumerate(column.levels) if k not in order]
    note = f"In {column.name!r}, no row is left of {some(lost)}."
    levels, notes = [column.levels[k] for k in order], column.notes + [note] * bool(lost)
    return replace(column, values=position[codes], levels=levels, notes=notes)


def weight_names(column: Column) -> list[str]:
    if column.levels is None:
        return [column.name]
    return [f"{column.name}={level}" for level in column.levels[1:]]


def design(columns: list[Column]) -> Matrix:
    """The ones, each column of numbers, and a 0/1 column for each level but the first."""
    m, n = len(columns[0].values), 1 + sum(len(weight_names(column)) for column in columns)
    if n > MAX_COLUMNS or m * n > MAX_ENTRIES:
        raise TableError(
            f"The features make {n:,} columns of {m:,} rows, past the limit of {MAX_COLUMNS:,} "
            f"columns or {MAX_ENTRIES:,} entries. Choose some with --features."
        )
    X, j = np.ones((n, m)), 1
    for column in columns:
        block = X[j : (j := j + len(weight_names(column)))]
        block[:] = (
            column.values == np.arange(1, len(block) + 1)[:, None]
            if column.levels
            else column.values
        )
        if column.levels:
            block[:, np.isnan(column.values)] = np.nan
    return X.T


@dataclass(frozen=True)
class Solution:
    fit: Fit  # with a penalty, its theta is for standardized features
    theta: Vector  # for every column of X, with 0 where it is not used
    used: np.ndarray

    def predict(self, X: Matrix) -> Vector:
        scores = X @ self.theta
        return scores if self.fit.model == "linear" else sigmoid(scores)


def solve(
    X: Matrix, y: Vector, kind: Model, lam: float, names: list[str] | None = None
) -> Solution:
    """Without a penalty, a column that adds nothing to those before it is not used."""
    solver, used = fit_linear if kind == "linear" else fit_logistic, np.ones(X.shape[1], dtype=bool)
    if lam:  # on a common scale, so that the penalty does not depend on the units
        fit = solver(add_bias(standardize(X[:, 1:], X[:, 1:])), y, lam, names)
        return Solution(fit, unscale(fit.theta, X[:, 1:]), used)
    try:
        fit = solver(X, y, 0, names)
    except CollinearError:
        used = independent_columns(X)
        fit = solver(X[:, used], y, 0, names and list(np.array(names)[used]))
    theta = np.zeros(len(used))
    theta[used] = fit.theta
    return Solution(fit, theta, used)


def with_means(X: Matrix) -> Matrix:
    """Each gap as its column's mean, which serves for predicting but not for the weights."""
    gaps = np.isnan(X)
    if not gaps.any():
        return X
    return np.where(gaps, np.nansum(X, axis=0) / np.maximum(1, np.sum(~gaps, axis=0)), X)


def fill_from_others(X: Matrix, training: Matrix) -> None:
    """Put in each gap what a line through the training rows expects, given the rest of its row."""
    centre, spread = training.mean(axis=0), training.std(axis=0)
    Z = standardize(training, training)
    precision = np.linalg.inv(Z.T @ Z / len(Z) + 1e-6 * np.eye(len(centre)))
    gaps = np.isnan(X)
    pulls = np.nan_to_num((X - centre) / np.where(spread, spread, 1)) @ precision
    patterns = pd.Series([row.tobytes() for row in gaps])
    for rows in patterns.groupby(patterns).indices.values():
        j = np.flatnonzero(gaps[rows[0]])
        expected = -np.linalg.solve(precision[np.ix_(j, j)], pulls[np.ix_(rows, j)].T).T
        X[np.ix_(rows, j)] = centre[j] + spread[j] * expected


def pooled(X: Matrix, y: Vector, rough: Solution) -> Solution:
    """For an X with gaps. `rough` is the fit to with_means(X), and says which columns to use."""
    found = [
        solve(add_bias(filled), y, rough.fit.model, rough.fit.lam, rough.fit.names)
        for filled in imputations(X[:, rough.used][:, 1:], y)
    ]
    theta = np.zeros(len(rough.used))
    theta[rough.used] = np.mean([solution.theta for solution in found], axis=0)
    return Solution(Pooled([solution.fit for solution in found]), theta, rough.used)


def without_idle(
    columns: list[Column], X: Matrix, solution: Solution, left_out: dict[str, str], notes: list[str]
) -> tuple[list[Column], Matrix, Solution]:
    """Say why each weight is not used, and drop a column that has no other."""
    kept, keep = [], [True]
    for column in columns:
        names = weight_names(column)
        used = solution.used[len(keep) :][: len(names)]
        keep += [bool(used.any())] * len(names)
        if np.isnan(column.values).all():
            left_out[column.name] = "it is empty in the rows used"
            continue
        if names and not varies(column.values):  # as a lone category, no other value is predicted
            only = [spell(np.nanmax(column.values))]
            column = replace(column, values=0 * column.values, levels=only)
        elif names and not used.any():
            left_out[column.name] = COLLINEAR
            continue
        elif not used.all():
            idle = ", ".join(repr(name) for name, use in zip(names, used, strict=True) if not use)
            notes.append(
                f"Left out {idle}: {COLLINEAR}. The other weights of {column.name!r} then depend "
                "on those columns, and do not all compare with its first category."
            )
        kept.append(column)
    if sum(keep) == 1:
        raise TableError("No column varies in the rows that can be used.")
    return kept, X[:, keep], Solution(solution.fit, solution.theta[keep], solution.used[keep])
