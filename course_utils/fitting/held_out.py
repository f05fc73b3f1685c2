"""Each row's prediction by a model that has not seen it."""

import contextlib

import numpy as np

from ..maths.inputs import Matrix, Vector
from ..maths.logistic import sigmoid
from ..maths.problem import FitError
from ..maths.sampling import folds
from .columns import Column
from .model import Solution, solve, weight_names
from .rows import one_sided

FOLDS = 5
FEWEST_TO_SCORE, STEADY = 10, 100  # rows
SMALL_STEP = 0.05  # in a logistic score. One Newton step leaves an error of about its square


def _deal(y: Vector, by_class: bool) -> np.ndarray:
    """Each row's fold: that of `cu.folds`, or each class dealt round so that none goes without."""
    fold = np.empty(len(y), dtype=np.int8)
    if by_class:
        fold[np.r_[np.flatnonzero(y == 0), np.flatnonzero(y)]] = np.arange(len(y)) % FOLDS
    else:
        for k, (_, rows) in enumerate(folds(len(y), FOLDS)):
            fold[rows] = k
    return fold


def _by_one_step(whole: Solution, X: Matrix, y: Vector) -> Vector | None:
    """Take these rows out of the whole fit by a Newton step, which for a line is exact.

    None where a step will not do, because these rows decide a weight nearly by themselves.
    """
    if whole.fit.lam:
        return None
    scores, is_line = X @ whole.theta, whole.fit.model == "linear"
    fitted = scores if is_line else sigmoid(scores)
    Q = whole.fit.whitening.T @ (X.T if whole.used.all() else X.T[whole.used])
    weighted = Q if is_line else Q * np.sqrt(fitted * (1 - fitted))
    rest = np.eye(len(Q)) - weighted @ weighted.T  # the other rows' share of the curvature
    try:
        np.linalg.cholesky(rest - 1e-4 * np.eye(len(Q)))
    except np.linalg.LinAlgError:
        return None
    change = np.linalg.solve(rest, Q @ (fitted - y)) @ Q
    if is_line:
        return scores + change
    return sigmoid(scores + change) if np.abs(change).max() < SMALL_STEP else None


def _average_the_unseen(columns: list[Column], training: Matrix, X: Matrix) -> int:
    """A category that the training rows lack is taken for their average. Returns how many rows."""
    unseen, j = np.zeros(len(X), dtype=bool), 1
    for column in columns:
        block = slice(j, j := j + len(weight_names(column)))
        if column.levels:
            shares = training[:, block].mean(axis=0)
            new = X[:, block][:, shares == 0].any(axis=1)
            new |= ~X[:, block].any(axis=1) & training[:, block].any(axis=1).all()
            X[new, block], unseen = shares, unseen | new
    return int(unseen.sum())


def cross_validate(
    columns: list[Column], X: Matrix, y: Vector, whole: Solution, notes: list[str]
) -> tuple[Vector, Vector] | tuple[None, None]:
    """The model's predictions, and those of the training rows' mean."""
    kind, lam = whole.fit.model, whole.fit.lam
    if len(y) < FEWEST_TO_SCORE or (kind == "logistic" and min(y.sum(), np.sum(y == 0)) < FOLDS):
        notes.append("No held-out score: there are too few rows, or too few of one class.")
        return None, None
    fold, predictions, means = _deal(y, kind == "logistic"), np.empty(len(y)), []
    penalised = unseen = 0
    for k in range(FOLDS):
        held = np.flatnonzero(fold == k)
        X_held, y_held = X.T.take(held, axis=1).T, y[held]
        if (found := _by_one_step(whole, X_held, y_held)) is None:
            X_kept, y_kept = X.T.compress(fold != k, axis=1).T, y[fold != k]
            unseen += _average_the_unseen(columns, X_kept, X_held)
            # A rare category of one class has no best weight, which the solver is slow to find.
            lopsided = (any(one_sided(column, y, fold != k)) for column in columns)
            if lam or kind == "linear" or not any(lopsided):
                with contextlib.suppress(FitError):
                    found = solve(X_kept, y_kept, kind, lam).predict(X_held)
            if found is None:
                found = solve(X_kept, y_kept, kind, lam + 1).predict(X_held)
                penalised += 1
        predictions[held] = found
        means.append((y.sum() - y_held.sum()) / (len(y) - len(held)))
    if len(y) < STEADY:
        notes.append("With so few rows, another split could give a quite different held-out score.")
    elif kind == "linear":
        squares, few = (predictions - y) ** 2, len(y) // 100
        if (
            (worst := np.partition(squares, -few)[-few:].sum())
            > squares.sum() / 2
            > 1e-20 * (y @ y)
        ):
            notes.append(
                f"The worst 1% of the rows make {worst / squares.sum():.0%} of the held-out "
                "squared error. Far-off values and rare categories can do that; --plot shows them."
            )
    if penalised:
        notes.append(
            f"For the held-out score, {penalised} of {FOLDS} folds had no best fit, and used "
            f"lam={lam + 1:g}."
        )
    if unseen:
        notes.append(
            f"For the held-out score, {unseen:,} row(s) of a category new to their fold got the "
            "average category's weight."
        )
    return predictions, np.array(means)[fold]
