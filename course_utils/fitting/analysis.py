"""A user's table to a fitted, scored and plotted model, with a list of every decision made."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from ..errors import InputError
from ..maths import metrics
from ..maths.design import add_bias, independent_columns, standardize, unscale
from ..maths.fit import Fit, readable
from ..maths.inputs import Matrix, Vector
from ..maths.least_squares import fit_linear
from ..maths.logistic import sigmoid
from ..maths.newton import fit_logistic
from ..maths.problem import MAX_COLUMNS, FitError
from ..maths.sampling import folds
from .cells import TableError
from .features import Feature, encode_target, find_column, suspicions, why_useless
from .layout import listed
from .reading import Reading, read

if TYPE_CHECKING:
    from ..figures.style import Picture

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame

FOLDS = 5
FEWEST_TO_SCORE = 10
CODE = re.compile(r"0\d+|\d{16,}")  # digits that would not survive being read as a number
MOST_TO_DROP = 0.25  # the share of rows; past it, gaps are filled so as to keep the rows


def _open(source: Source, options: dict[str, Any]) -> Reading:
    if isinstance(source, pd.DataFrame):
        table = source.replace([np.inf, -np.inf], np.nan).set_axis(range(1, len(source) + 1))
        reading = Reading(table.astype(dict.fromkeys(table.select_dtypes(bool), object)))
    else:
        reading = read(source, **options)
    reading.table = reading.table.rename(columns=str)
    return reading


class _Model:
    """An encoding and weights in the table's own units, both learned from the same rows."""

    def __init__(self, table: pd.DataFrame, y: Vector, kind: str, lam: float) -> None:
        self.kind, self.features = kind, [Feature.learn(table[name]) for name in table]
        names = np.array([name for feature in self.features for name in feature.names], dtype=str)
        if len(names) >= MAX_COLUMNS:
            raise TableError(
                f"The features make {len(names):,} columns, past the limit of {MAX_COLUMNS:,}. "
                "Choose some with --features."
            )
        raw = self.encode(table)
        solve = fit_linear if kind == "linear" else fit_logistic
        if lam:  # on a common scale, so that the penalty does not depend on the units
            self.used = np.ones(len(names), dtype=bool)
            self.fit = solve(add_bias(standardize(raw, raw)), y, lam, names=list(names))
            self.theta = unscale(self.fit.theta, raw)
        else:
            too_wide = len(names) >= len(y)  # which the solver explains
            self.used = independent_columns(add_bias(raw))[1:] | too_wide
            self.fit = solve(add_bias(raw[:, self.used]), y, names=list(names[self.used]))
            self.theta = self.fit.theta
        self.redundant = [str(name) for name in names[~self.used]]

    def encode(self, table: pd.DataFrame) -> Matrix:
        return np.hstack([feature.encode(table[feature.column]) for feature in self.features])

    def predict(self, raw: Matrix) -> Vector:
        """NaN for a row with a gap or a category that the training rows did not have."""
        known = ~np.isnan(raw[:, self.used]).any(axis=1)
        scores = self.theta[0] + np.nan_to_num(raw[:, self.used]) @ self.theta[1:]
        return np.where(known, scores if self.kind == "linear" else sigmoid(scores), np.nan)


@dataclass(frozen=True, repr=False)
class Analysis:
    """What fit_table returns. It shows its report as the last line of a cell."""

    target: str
    classes: list[str]  # for a logistic model, the values that stand for 0 and for 1
    decisions: list[str]
    y: Vector
    held_out: Vector | None  # each row's prediction by a model that had not seen it
    baseline: Vector | None  # the same with no features: the training rows' mean
    _model: _Model
    _table: pd.DataFrame
    _columns: list[str]
    _options: dict[str, Any]  # for reading a file of new rows

    @property
    def model(self) -> str:
        return self._model.kind

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def fit(self) -> Fit:
        """With a penalty, its theta is for standardized features."""
        return self._model.fit

    @property
    def coefficients(self) -> dict[str, float]:
        return dict(zip(self.fit.names, map(float, self._model.theta), strict=True))

    @property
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
        reading = _open(source, self._options | options)
        theirs = list(reading.table)
        names = theirs if reading.has_header else self._names_by_position(len(theirs))
        found = {name: theirs[names.index(find_column(name, names))] for name in self._table}
        numeric = {found[f.column] for f in self._model.features if f.levels is None}
        for name, cells in reading.cells.items():
            if name not in numeric and (name in found.values() or any(map(CODE.fullmatch, cells))):
                reading.keep_as_text(name)
        matched = pd.DataFrame({name: reading.table[found[name]] for name in found})
        table = reading.table.set_axis(names, axis=1)
        predictions = self._model.predict(self._model.encode(matched))
        unknown, notes = np.isnan(predictions), reading.remarks
        if unknown.any():
            notes.append(
                f"No prediction for {listed(list(table.index[unknown]))}: a gap, or a category "
                "that was not in the training rows."
            )
        new: dict[str, Any] = {f"predicted {self.target}": predictions}
        if self.classes:
            labels = np.array(self.classes, dtype=object)[(predictions >= 0.5) * 1]
            new = {
                f"probability of {self.classes[1]}": predictions,
                f"predicted {self.target}": np.where(unknown, None, labels),
            }
        result = table.drop(columns=list(new), errors="ignore").assign(**new)
        result.index = pd.RangeIndex(len(result))
        result.attrs["notes"] = notes
        return result

    def _names_by_position(self, width: int) -> list[str]:
        for names in (self._columns, [name for name in self._columns if name != self.target]):
            if len(names) == width:
                return names
        raise TableError(
            f"The new file has no header and {width} columns, where the training file has "
            f"{len(self._columns)}. Give it the same columns, with or without the target."
        )

    def plot(self) -> "Picture":
        """The fit and its diagnostics. `.png` holds the file's bytes."""
        from ..figures.diagnostics import diagnostics

        raw = self._model.encode(self._table)
        single = (self.fit.names[1], raw[:, 0], self._model.predict) if raw.shape[1] == 1 else None
        predictions = self._model.predict(raw) if self.held_out is None else self.held_out
        return diagnostics(
            self.target, self.classes, self.y, predictions, self.held_out is not None, single
        )

    def __repr__(self) -> str:
        lines = [f"Target: {self.target!r}", *(f"- {decision}" for decision in self.decisions), ""]
        lines.append(self.fit.summary(theta=self._model.theta))
        if self.scores:
            guess = "the mean" if self.model == "linear" else "the commoner class"
            lines += ["", f"Held out ({FOLDS}-fold), beside always guessing {guess}"]
        for name, score in self.scores.items():
            lines.append(
                f"{name:10}{readable(score['model']):>14}   baseline {readable(score['baseline'])}"
            )
        return "\n".join(lines)


def fit_table(
    source: Source,
    target: str | int | None = None,
    *,
    model: str | None = None,
    features: Sequence[str | int] | None = None,
    positive: str | None = None,
    lam: float = 0,
    **options: Any,
) -> Analysis:
    """Fit a file or a DataFrame, as `course fit` does. `options` are those of read_table."""
    if model not in (None, "linear", "logistic"):
        raise InputError(f"model is {model!r}, but must be 'linear' or 'logistic'.")
    if not 0 <= lam < np.inf:
        raise InputError(f"lam is {lam!r}, but must be a number, 0 or more.")
    reading = _open(source, options)
    table, decisions = reading.table, reading.remarks
    columns = list(table)
    if len(columns) < 2:
        raise TableError(
            "The table has one column, and a fit needs two. If it has more, give --separator."
        )
    target = columns[-1] if target is None else find_column(target, columns)
    kind, y, classes = encode_target(table[target], model, positive)
    decisions += suspicions(table[target])
    if y.isna().any():
        decisions.append(f"Left out {y.isna().sum():,} of {len(y):,} rows, which have no target.")
    chosen = _choose_features(table, target, features, y.notna(), decisions)
    table = _settle_gaps(table.loc[y.notna(), chosen], decisions)
    y = y[table.index].to_numpy()
    if classes:
        decisions.append(
            f"Counted {classes[1]!r} as 1 ({y.sum():,.0f} rows) and {classes[0]!r} as 0 "
            f"({np.sum(y == 0):,})."
        )
    fitted = _Model(table, y, kind, lam)
    for feature in fitted.features:
        if feature.levels:
            first = next(iter(feature.levels.values()))
            decisions.append(
                f"{feature.column!r} has {len(feature.levels)} categories; the others are "
                "compared with "
                f"{first!r}."
            )
    decisions += [
        f"Left out {name!r}: it is collinear, a combination of the columns before it."
        for name in fitted.redundant
    ]
    if lam:
        decisions.append(
            "The penalty acts on standardised features; the weights are in the file's units."
        )
    held_out, baseline = _cross_validate(table, y, kind, lam, decisions)
    alike = {name: value for name, value in options.items() if name in ("decimal", "missing")}
    alike["expected"] = chosen if reading.has_header else ()
    return Analysis(
        target, classes, decisions, y, held_out, baseline, fitted, table, columns, alike
    )


def _choose_features(
    table: pd.DataFrame,
    target: str,
    asked: Sequence[str | int] | None,
    usable: pd.Series,
    decisions: list[str],
) -> list[str]:
    names = [name for name in table if name != target]
    if asked is not None:
        wanted = {
            find_column(name, list(table))
            for name in ([asked] if isinstance(asked, str) else asked)
        }
        if target in wanted:
            raise TableError(f"{target!r} is the target, so it cannot be a feature too.")
        names = [name for name in names if name in wanted]
    chosen, left_out = [], []
    for name in names:
        reason = why_useless(
            table.loc[usable, name], asked is not None, name == table.columns[0] and len(names) > 1
        )
        if reason:
            left_out.append(f"Left out {name!r}: {reason}.")
        else:
            chosen.append(name)
            decisions += suspicions(table[name])
    if not chosen:
        raise TableError(" ".join(["No column is left to predict from.", *left_out[:3]]))
    if "intercept" in chosen:
        raise TableError("A column is called 'intercept', as the fit's own constant is. Rename it.")
    decisions += left_out
    return chosen


def _settle_gaps(table: pd.DataFrame, decisions: list[str]) -> pd.DataFrame:
    gaps, complete = table.isna().sum(), table.dropna()
    gaps, lost = gaps[gaps > 0], len(table) - len(complete)
    counts = ", ".join(f"{name!r} {count:,}" for name, count in gaps.items())
    if lost > MOST_TO_DROP * len(table):
        decisions.append(
            f"{lost:,} of {len(table):,} rows have missing values, too many to drop. Filled "
            "numbers "
            f"with the column's median, and made a gap in text its own category: {counts}."
        )
        return table
    if lost:
        decisions.append(f"Left out {lost:,} of {len(table):,} rows for missing values: {counts}.")
    return complete


def _cross_validate(
    table: pd.DataFrame, y: Vector, kind: str, lam: float, decisions: list[str]
) -> tuple[Vector, Vector] | tuple[None, None]:
    if len(y) < FEWEST_TO_SCORE or (kind == "logistic" and min(y.sum(), np.sum(y == 0)) < FOLDS):
        decisions.append("No held-out score: there are too few rows, or too few of one class.")
        return None, None
    predictions, baseline, penalised = np.empty(len(y)), np.empty(len(y)), 0
    order = np.argsort(y, kind="stable") if kind == "logistic" else None
    for number, (kept, held) in enumerate(folds(len(y), FOLDS)):
        if order is not None:  # deal each class round the folds, so that none goes without
            held = order[number::FOLDS]
            kept = np.setdiff1d(order, held)
        try:
            model = _Model(table.iloc[kept], y[kept], kind, lam)
        except FitError:
            model, penalised = _Model(table.iloc[kept], y[kept], kind, lam + 1), penalised + 1
        predictions[held] = model.predict(model.encode(table.iloc[held]))
        baseline[held] = y[kept].mean()
    if penalised:
        decisions.append(
            f"For the held-out score, {penalised} of {FOLDS} folds had no best fit, and used "
            f"lam={lam + 1:g}."
        )
    if (unknown := np.isnan(predictions)).any():
        decisions.append(
            f"For the held-out score, {unknown.sum():,} row(s) with a category or gap new to "
            "their fold got the baseline's guess."
        )
    return np.where(unknown, baseline, predictions), baseline
