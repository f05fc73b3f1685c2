"""Cells that may be gaps or true values. They stay, unless the fit shows that it matters."""

import shlex
from collections.abc import Collection

import numpy as np

from ..maths.inputs import Matrix, Vector
from ..maths.problem import FitError
from .cells import TableError
from .columns import Column
from .gap_codes import is_code, option, question, used_as_number
from .labels import gap_like
from .model import Solution, solve

MOVED, OFF_THE_FIT = 2.5, 3.5  # standard errors


def suspect_shared_codes(columns: list[Column]) -> None:
    """999 may be a true value here, though the file uses it for a gap in another column."""
    codes = {float(code) for column in columns for code in column.gaps if is_code(code)}
    for column in columns:
        for code in sorted(codes - set(column.suspects)):
            rows = 0 if column.levels or "" in column.gaps else np.sum(column.values == code)
            if rows > 4 and rows > 5 * len(column.values) / len(np.unique(column.values)):
                raise question(column.name, [code], f"it is in {rows:,} rows, and is one elsewhere")
            if rows > 1:
                column.suspects.append(code)
                column.notes.append(used_as_number(column, code))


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
            raise question(column.name, [code], f"its {rows.sum():,} rows do not follow the fit")


def gap_label_notes(column: Column) -> list[str]:
    return [
        f"In {column.name!r}, {label!r} is kept as a category. If it marks a gap, give "
        f"{option(column.name, label)}."
        for label in gap_like(column.levels or [])
    ]


def check_gap_labels(
    columns: list[Column], settled: Collection[str], X: Matrix, y: Vector, whole: Solution
) -> list[str]:
    """NA may be North America. A fit without its rows is right either way, so both must agree."""
    columns = [column for column in columns if column.name not in settled]
    found = {
        (column.name, label): column.values == column.levels.index(label)
        for column in columns
        if column.levels
        for label in gap_like(column.levels)
    }
    if found and not whole.fit.lam:
        rest = ~np.any(list(found.values()), axis=0)
        if rest.sum() > 2 * X.shape[1] and _moves(X[rest], y[rest], whole, len(found)):
            name, label = max(found, key=lambda entry: found[entry].sum())
            raise TableError(
                f"In column {name!r}, {label!r} could be a label or a gap, and the weights depend "
                f"on which. If it marks a gap, give {option(name, label)}. If it is a label, give "
                f"--categories {shlex.quote(name)}."
            )
    return [note for column in columns for note in gap_label_notes(column)]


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
