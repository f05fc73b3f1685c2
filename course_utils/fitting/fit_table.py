"""From a user's table to an Analysis: columns, rows, weights, score and cautions."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..maths.fit import Model, readable
from ..maths.imputation import TABLES
from ..maths.inputs import Matrix
from ..maths.problem import FitError
from .analysis import LEFT_OUT, WHOLE, Analysis
from .cautions import cautions
from .cells import TableError
from .columns import Column, is_whole
from .doubts import check_gap_labels, check_suspect_codes, gap_label_notes, suspect_shared_codes
from .features import choose_features
from .held_out import cross_validate
from .model import Solution, design, in_rows, pooled, solve, weight_names, with_means, without_idle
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
    notes, order = list(table.grid.notes), table.names
    has_header, settled = table.grid.has_header, table.as_written
    del table  # so that a large file's cells make room for X

    suspect_shared_codes([goal, *columns])
    goal, columns, X, plain, decided = _fit(goal, columns, lam, left_out)
    notes += [*(note for column in (goal, *columns) for note in column.notes), *decided]
    y, solution = goal.values, plain
    if any(np.isnan(column.values).any() for column in columns):
        solution = pooled(design(columns), y, plain)
        notes.append(FILLED)
    check_suspect_codes([goal, *columns], X, y, plain)
    notes += check_gap_labels(columns, settled, X, y, plain) + [PENALISED] * bool(lam)
    held_out, baseline = cross_validate(columns, X, y, plain, notes)

    read_as = {column.name: _describe(column) for column in columns}
    read_as |= {name: LEFT_OUT + why for name, why in left_out.items()}
    read_as[goal.name] = _describe_target(goal)
    read_as = {name: read_as[name] for name in order}
    warned = list(cautions(goal, columns, X, plain))
    expected = [column.name for column in columns] * has_header
    alike = {"decimal": options.get("decimal"), "expected": expected}
    return Analysis(read_as, notes, warned, held_out, baseline, solution, goal, columns, alike)


def _fit(
    goal: Column, columns: list[Column], lam: float, left_out: dict[str, str]
) -> tuple[Column, list[Column], Matrix, Solution, list[str]]:
    """The target and the features in the rows used, their X with no gaps, its fit, and notes."""
    rows, notes = usable_rows(columns, goal, lam)
    target, used = replace(goal, values=goal.values[rows]), [in_rows(c, rows) for c in columns]
    X, names = with_means(design(used)), [name for c in used for name in weight_names(c)]
    try:
        kind: Model = "logistic" if goal.levels else "linear"
        solution = solve(X, target.values, kind, lam, ["intercept", *names])
    except FitError as error:
        kept = [note for column in used for note in gap_label_notes(column)]
        raise FitError(" ".join([str(error), *notes, *kept[:2]])) from None
    if not solution.used.all():
        used, X, solution = without_idle(used, X, solution, left_out, notes)
        idle = [column for column in columns if column.name in left_out]
        if any(np.isnan(column.values[~np.isnan(goal.values)]).any() for column in idle):
            # A column that is not used must cost no rows.
            return _fit(goal, [c for c in columns if c.name not in left_out], lam, left_out)
    return target, used, X, solution, notes


def _describe(column: Column) -> str:
    if column.levels:
        shown = [repr(level[:30] + "..." * (len(level) > 30)) for level in column.levels[:5]]
        if len(shown) == 1:
            return f"only {shown[0]} in the rows used, so it has no weight"
        labels = ", ".join(shown) + ", ..." * (len(column.levels) > 5)
        return f"{len(column.levels)} categories, each compared with the first: {labels}"
    ends = np.nanmin(column.values), np.nanmax(column.values)
    low, high = (f"{end:g}" if abs(end) < 10_000 else readable(end) for end in ends)  # 1950, a year
    kind = WHOLE if is_whole(column.values[~np.isnan(column.values)]) else "numbers"
    return f"{kind} from {low} to {high}" + f", in {column.unit}" * bool(column.unit)


def _describe_target(column: Column) -> str:
    if not column.levels:
        return f"the target: {_describe(column)}"
    (zero, one), ones = column.levels, int(column.values.sum())
    zeros = len(column.values) - ones
    return f"the target: {one!r} as 1 ({ones:,} rows) and {zero!r} as 0 ({zeros:,})"
