"""Cells that may be gaps or true values. They stay, unless the fit shows that it matters."""

import shlex
from collections.abc import Collection

import numpy as np

from ..maths.inputs import Matrix, Vector
from ..maths.problem import FitError
from .cells import TableError
from .columns import Column
from .gap_codes import option, question
from .model import Solution, solve
from .numerals import is_gap

MOVED, OFF_THE_FIT = 2.5, 3.5  # standard errors


def check_suspect_codes(columns: list[Column], X: Matrix, y: Vector, whole: Solution) -> None:
    """If -1 is a true age its rows follow the fit, and a weight of their own would add nothing."""
    suspects = [(column, code) for column in columns for code in column.suspects]
    if not suspects or whole.fit.lam:
        return
    residuals = y - (fitted := whole.predict(X))
    is_line = whole.fit.model == "linear"
    for column, code in suspects:
        rows = column.values == code
        weights = np.ones(rows.sum()) if is_line else fitted[rows] * (1 - fitted[rows])
        taken_up = weights @ X[rows][:, whole.used] @ whole.fit.whitening
        variance = (weights.sum() - taken_up @ taken_up) * (residuals.var() if is_line else 1)
        if residuals[rows].sum() ** 2 > OFF_THE_FIT**2 * max(variance, 1e-12 * y.var()):
            raise question(column.name, code, f"its {rows.sum():,} rows do not follow the fit")


def check_gap_labels(
    columns: list[Column], settled: Collection[str], X: Matrix, y: Vector, whole: Solution
) -> list[str]:
    """NA may be North America. A fit without its rows is right either way, so the two must agree."""
    found = [
        (column.name, level, column.values == k)
        for column in columns
        for k, level in enumerate(column.levels or [])
        if is_gap(level) and column.name not in settled
    ]
    if not found:
        return []
    name, level, _ = max(found, key=lambda entry: entry[2].sum())
    if_gap = f"If it marks a gap, give {option(name, level)}."
    rest = ~np.any([rows for _, _, rows in found], axis=0)
    if (
        not whole.fit.lam
        and rest.sum() > 2 * X.shape[1]
        and _moves(X[rest], y[rest], whole, len(found))
    ):
        raise TableError(
            f"In column {name!r}, {level!r} could be a label or a gap, and the weights depend on "
            f"which. {if_gap} If it is a label, give --categories {shlex.quote(name)}."
        )
    also = f" The same goes for {', '.join(repr(n) for n, _, _ in found if n != name)}."
    return [
        f"In {name!r}, {level!r} is kept as a category. {if_gap}"
        + also * any(n != name for n, _, _ in found)
    ]


def _moves(X: Matrix, y: Vector, whole: Solution, labels: int) -> bool:
    try:
        part = solve(X, y, whole.fit.model, 0)
        errors = part.fit.standard_errors()
    except FitError:
        return False
    shift = np.abs(part.theta - whole.theta)[part.used]
    comparable = (part.used != whole.used).sum() <= labels
    return bool(
        comparable and (shift > MOVED * errors + 1e-9 * np.abs(part.fit.theta).max())[1:].any()
    )
