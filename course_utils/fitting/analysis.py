"""A fitted table: its weights, scores, predictions, plot and report."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..maths import metrics
from ..maths.design import add_bias
from ..maths.fit import Fit, readable
from ..maths.inputs import Matrix, Vector
from . import new_rows
from .cells import TableError
from .columns import Column
from .held_out import FOLDS
from .model import Solution, design, with_means
from .reading import Source, Table

if TYPE_CHECKING:
    from ..figures.style import Picture

LEFT_OUT, WHOLE = "left out: ", "whole numbers"  # how a column's description can start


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
            f"Left out {name!r}: {how.removeprefix(LEFT_OUT)}."
            for name, how in self.columns.items()
            if how.startswith(LEFT_OUT)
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
        try:
            return new_rows.predict(
                table, list(self.columns), self._target, self._features, self._solution
            )
        except TableError as error:
            raise TableError(f"The new rows cannot be predicted. {error}") from None

    def plot(self) -> "Picture":
        """The fit and its diagnostics. `.png` holds the file's bytes."""
        from ..figures.diagnostics import diagnostics

        def line(raw: Matrix) -> Vector:
            return self._solution.predict(add_bias(raw))

        X = with_means(design(self._features))
        single = (self.fit.names[1], X[:, 1], line) if X.shape[1] == 2 else None
        predictions = self._solution.predict(X) if self.held_out is None else self.held_out
        return diagnostics(
            self.target, self.classes, self.y, predictions, self.held_out is not None, single
        )

    def __repr__(self) -> str:
        width = min(max(map(len, [*self.columns, "Column"])), 30) + 2
        lines = [f"Target: {self.target!r}", "", f"{'Column':{width}}Read as"]
        lines += [f"{name + '  ':{width}}{how}" for name, how in self.columns.items()]
        if any(how.startswith(WHOLE) for how in self.columns.values()):
            lines.append("Numbers count as amounts. For codes or postcodes, give --categories a,b.")
        lines += ["", *(f"- {note}" for note in self.notes), ""][not self.notes :]
        lines.append(self.fit.summary(theta=np.array(list(self.coefficients.values()))))
        if self.scores:
            guess = "the mean" if self.model == "linear" else "the commoner class"
            lines += ["", f"Held out ({FOLDS}-fold), beside always guessing {guess}"]
        for name, score in self.scores.items():
            model, baseline = readable(score["model"]), readable(score["baseline"])
            lines.append(f"{name:10}{model:>14}   baseline {baseline}")
        return "\n".join(lines + [f"\nCaution: {caution}" for caution in self.cautions])
