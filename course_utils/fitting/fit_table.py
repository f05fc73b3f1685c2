"""From a user's table to an Analysis: columns, rows, weights, score and cautions."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..maths.fit import readable
from ..maths.imputation import TABLES
from ..maths.problem import FitError
from .analysis import LEFT_OUT, WHOLE, Analysis
from .cautions import cautions
from .cells import TableError
from .columns import Column, is_whole
from .doubts import check_gap_labels, check_suspect_codes
from .features import choose_features
from .held_out import cross_validate
from .model import design, in_rows, pooled, solve, weight_names, with_means, without_idle
from .reading import Names, Source, Table, find_column
from .rows import usable_rows
from .target import read_target

FILLED = (
    f"Filled the gaps at random {TABLES} times, as the other columns suggest, and pooled the fits "
    "(multiple imputation). The intervals allow for that. The held-out score fills gaps with means."
)
PENALISED = "The penalty acts on standardised features; the weights are in the file's units."


def fit_table(
    source: Source,
    target: str | int | None = None,
    *,
    model: str | None = None,
    features: Names | None = None,
    leave_out: Names = (),
    positive: str | None = None,
    lam: float = 0,
    **options: Any,
) -> Analysis:
    """Fit a file or a DataFrame, as `course fit` does. `options` are those of read_table."""
    if model not in (None, "linear", "logistic"):
        raise InputError(f"model is {model!r}, but must be 'linear' or 'logistic'.")
    if not 0 <= lam < np.inf:
        raise InputError(f"lam is {lam!r}, but must be a number, 0 or more.")
    table = Table(source, **options)
    if len(table.names) < 2:
        raise TableError(
            "The table has one column, and a fit needs two. If it has more, give --separator."
        )
    name = table.names[-1] if target is None else find_column(target, table.names)
    goal = read_target(table, name, model, positive)
    columns, left_out = choose_features(table, name, ~np.isnan(goal.values), features, leave_out)
    notes = [*table.grid.notes, *(note for column in (goal, *columns) for note in column.notes)]
    order, has_header, settled = table.names, table.grid.has_header, table.as_written
    del table  # so that a large file's cells make room for X

    rows, lost = usable_rows(columns, goal, lam)
    goal, columns = replace(goal, values=goal.values[rows]), [in_rows(c, rows) for c in columns]
    X, y, notes = with_means(design(columns)), goal.values, notes + lost
    names = ["intercept", *(name for column in columns for name in weight_names(column))]
    try:
        plain = solve(X, y, "logistic" if goal.levels else "linear", lam, names)
        if not plain.used.all():
            columns, X, plain = without_idle(columns, X, plain, left_out, notes)
        has_gaps = any(np.isnan(column.values).any() for column in columns)
        solution = pooled(design(columns), y, plain) if has_gaps else plain
    except FitError as error:
        raise FitError(" ".join([str(error), *lost])) from None
    notes += [FILLED] * has_gaps + [PENALISED] * bool(lam)
    check_suspect_codes(columns, X, y, plain)
    notes += check_gap_labels(columns, settled, X, y, plain)
    held_out, baseline = cross_validate(columns, X, y, plain, notes)

    read_as = {column.name: _describe(column) for column in columns}
    read_as |= {name: LEFT_OUT + why for name, why in left_out.items()}
    read_as[goal.name] = _describe_target(goal)
    read_as = {name: read_as[name] for name in order}
    warned = list(cautions(goal, columns, X, plain))
    expected = [column.name for column in columns] * has_header
    alike = {"decimal": options.get("decimal"), "expected": expected}
    return Analysis(read_as, notes, warned, held_out, baseline, solution, goal, columns, alike)


def _describe(column: Column) -> str:
    if column.levels:
        shown = ", ".join(repr(level[:20]) for level in column.levels[:5])
        more = ", ..." * (len(column.levels) > 5)
        return f"{len(column.levels)} categories, each compared with the first: {shown}{more}"
    low, high = (readable(end(column.values)) for end in (np.nanmin, np.nanmax))
    kind = WHOLE if is_whole(column.values[~np.isnan(column.values)]) else "numbers"
    return f"{kind} from {low} to {high}" + f", in {column.unit}" * bool(column.unit)


def _describe_target(column: Column) -> str:
    if not column.levels:
        return f"the target: {_describe(column)}"
    (zero, one), ones = column.levels, int(column.values.sum())
    zeros = len(column.values) - ones
    return f"the target: {one!r} as 1 ({ones:,} rows) and {zero!r} as 0 ({zeros:,})"
