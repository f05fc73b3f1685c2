"""A user's table to a fitted, scored and plotted model, with a list of every decision made."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..maths import metrics
from ..maths.fit import Fit
from ..maths.imputation import TABLES
from ..maths.inputs import Matrix, Vector
from ..maths.problem import FitError
from . import new_rows, report
from .cautions import cautions
from .cells import TableError
from .columns import Column
from .features import choose_features
from .gap_labels import check_gap_labels
from .held_out import cross_validate
from .model import Solution, design, in_rows, pooled, solve, weight_names, with_means, without_idle
from .reading import Names, Source, Table, find_column
from .rows import usable_rows
from .target import read_target

if TYPE_CHECKING:
    from ..figures.style import Picture

FILLED = (
    f"Filled the gaps at random {TABLES} times, as the other columns suggest, and pooled the fits "
    "(multiple imputation). The intervals allow for that. The held-out score fills gaps with means."
)
PENALISED = "The penalty acts on standardised features; the weights are in the file's units."


@dataclass(frozen=True, repr=False)
class Analysis:
    """What fit_table returns. It shows its report as the last line of a cell."""

    columns: dict[str, str]  # how each was read, or why it was left out
    notes: list[str]
    cautions: list[str]
    held_out: Vector | None  # each row's prediction by a model that had not seen it
    baseline: Vector | None  # the same with no features: the training rows' mean
    _solution: Solution
    _target: Column
    _features: list[Column]
    _options: dict[str, Any]  # for reading a file of new rows

    @property
    def target(self) -> str:
        return self._target.name

    @property
    def classes(self) -> list[str]:
        """For a logistic model, the values that stand for 0 and for 1."""
        return self._target.levels or []

    @property
    def y(self) -> Vector:
        return self._target.values

    @property
    def model(self) -> str:
        return self.fit.model

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def fit(self) -> Fit:
        """With a penalty, its theta is for standardized features."""
        return self._solution.fit

    @property
    def coefficients(self) -> dict[str, float]:
        theta = self._solution.theta[self._solution.used]
        return dict(zip(self.fit.names, theta.tolist(), strict=True))

    @property
    def decisions(self) -> list[str]:
        left_out = [
            f"Left out {name!r}: {how.removeprefix(report.LEFT_OUT)}."
            for name, how in self.columns.items()
            if how.startswith(report.LEFT_OUT)
        ]
        counted = [f"{self.target!r} is {self.columns[self.target]}."] * bool(self.classes)
        return [*left_out, *counted, *self.notes, *self.cautions]

    @cached_property
    def scores(self) -> dict[str, dict[str, float]]:
        """Each held-out score, for the model and for the baseline."""
        if self.held_out is None or self.baseline is None:
            return {}
        y, rivals = self.y, {"model": self.held_out, "baseline": self.baseline}
        measures = {
            "linear": {"RMSE": metrics.rmse, "R2": metrics.r_squared},
            "logistic": {
                "accuracy": lambda y, p: metrics.accuracy(y, p >= 0.5),
                "log loss": metrics.log_loss,
            },
        }[self.model]
        return {
            name: {who: score(y, p) for who, p in rivals.items()}
            for name, score in measures.items()
        }

    def predict(self, source: Source, **options: Any) -> pd.DataFrame:
        """New rows with their predictions. Columns are matched by name; `.attrs` has the notes."""
        return self.predictions(source, **options).as_frame()

    def predictions(self, source: Source, **options: Any) -> new_rows.Predictions:
        table = Table(source, **self._options | options)
        return new_rows.predict(
            table, list(self.columns), self._target, self._features, self._solution
        )

    def plot(self) -> "Picture":
        """The fit and its diagnostics. `.png` holds the file's bytes."""
        from ..figures.diagnostics import diagnostics

        def line(raw: Matrix) -> Vector:
            return self._solution.predict(np.column_stack([np.ones(len(raw)), raw]))

        X = with_means(design(self._features))
        single = (self.fit.names[1], X[:, 1], line) if X.shape[1] == 2 else None
        predictions = self._solution.predict(X) if self.held_out is None else self.held_out
        return diagnostics(
            self.target, self.classes, self.y, predictions, self.held_out is not None, single
        )

    def __repr__(self) -> str:
        return report.as_text(self)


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
    rows = ~np.isnan(goal.values)
    columns, left_out = choose_features(table, name, rows, features, leave_out)
    notes = [*table.grid.notes, *(note for column in (goal, *columns) for note in column.notes)]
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
    notes += check_gap_labels(columns, table.as_written, X, y, plain)
    held_out, baseline = cross_validate(columns, X, y, plain, notes)

    read_as = {column.name: report.describe(column) for column in columns}
    read_as |= {name: report.LEFT_OUT + why for name, why in left_out.items()}
    read_as[goal.name] = report.describe_target(goal)
    read_as = {name: read_as[name] for name in table.names}
    warned = list(cautions(goal, columns, X, plain))
    expected = [column.name for column in columns] * table.grid.has_header
    alike = {"decimal": table.decimal or None, "expected": expected}
    return Analysis(read_as, notes, warned, held_out, baseline, solution, goal, columns, alike)
