"""A model, scored on rows that the student never sees. Their targets never leave this process."""

import builtins
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError
from ..fitting.reading import read_table
from ..maths import metrics
from ..practice.challenges import measures
from ..practice.diagnosis.conduct import no_result
from ..practice.diagnosis.finding import Finding
from ..practice.diagnosis.raised import explain, placed
from ..practice.running.data import is_numbers, unlabelled
from ..practice.running.observe import Outcome, Record
from ..practice.running.values import MAX_SIZE, as_array
from .mark import Mark, blank
from .sections import NUMBER, Section, nearest

KEYS = ("train", "test", "target", "positive", "measure", "goals", "answer_code")
NUMBERS, LABELS, CHANCES = "prediction", "label", "probability"


class Measure(NamedTuple):
    name: str
    of: Callable[[Any, Any], float]  # of the targets and the predictions
    takes: str
    sign: int  # 1 where higher is better


MEASURES = {
    "rmse": Measure("RMSE", metrics.rmse, NUMBERS, -1),
    "mae": Measure("mean absolute error", lambda y, p: np.abs(p - y).mean(), NUMBERS, -1),
    "r_squared": Measure("R²", metrics.r_squared, NUMBERS, 1),
    "log_loss": Measure("log loss", measures.LOG_LOSS.of, CHANCES, -1),
    "auc": Measure("AUC", metrics.auc, CHANCES, 1),
    "accuracy": Measure("accuracy", lambda y, p: np.mean(p == y), LABELS, 1),
}
NOT_ONE_EACH = Finding(
    "not one for each row",
    "Return one value for each row of `new`, in its order. Drop no row, and from `predict_proba` "
    "keep the second column alone.",
)
GAPS = Finding(
    "NaN among the predictions",
    "Some predictions are NaN or infinite. Look for gaps in `new`, or a descent that diverges.",
)
NOT_CHANCES = Finding("not probabilities", "Each probability must lie between 0 and 1.")
NOT_LABELS = Finding("not labels", "Each prediction must be one of the labels that the target has.")


@dataclass(frozen=True, eq=False)
class Trial:
    """`positive` is the label whose probability is asked for."""

    train: pd.DataFrame
    test: pd.DataFrame
    target: str
    measure: Measure
    positive: Any = 1

    @property
    def inputs(self) -> list[tuple[Any, ...]]:
        return [(self.train, self.test.drop(columns=self.target))]

    def score(self, record: Record) -> float | Finding:
        outcome, takes = record.outcomes[0], self.measure.takes
        if not record.is_function:
            return Finding("not a function", "It must be a function of `train` and `new`.")
        if outcome.error:
            kind = outcome.error if outcome.error in dir(builtins) else "an error"
            about = " It is about NaN: look for gaps in `train` and `new`." * (
                "NaN" in outcome.text
            )
            stops = Finding("stops with an error", f"Your function stops with {kind}.{about}")
            return (not about and explain(outcome)) or stops._replace(**placed(outcome))
        if (got := _predictions(outcome, takes)) is None:
            return no_result(record, outcome) or NOT_ONE_EACH
        y = self.test[self.target].to_numpy()
        if got.shape != y.shape:
            return NOT_ONE_EACH
        if got.dtype.kind == "f" and not np.isfinite(got).all():
            return GAPS
        if takes == CHANCES:
            if self.measure.sign < 0 and (abs(got - 0.5) > 0.5 + 1e-9).any():  # AUC only ranks
                return NOT_CHANCES
            y = (y == self.positive).astype(float)
        if takes == LABELS and not set(got.tolist()) <= {*y, *self.train[self.target]}:
            return NOT_LABELS
        with np.errstate(all="ignore"):
            return float(self.measure.of(y, got))


def figure(score: float) -> str:
    return np.format_float_positional(score, 5, fractional=False, trim="-")


def _predictions(outcome: Outcome, takes: str) -> np.ndarray | None:
    data = unlabelled(outcome.whole)
    if takes == LABELS and isinstance(data, list) and all(isinstance(one, str) for one in data):
        return np.array(data, dtype=object)
    array = as_array(outcome.value) if outcome.kind == "value" and is_numbers(data) else None
    return None if array is None else np.atleast_1d(array.squeeze())


def with_target(path: Path, target: str) -> pd.DataFrame:
    """The rows of a file that have a target."""
    table = read_table(path)
    if target not in table:
        raise InputError(
            f"{path.name} has no column {target!r}. {nearest(target, [*map(str, table)])}"
        )
    return table.dropna(subset=target).reset_index(drop=True)


@dataclass(frozen=True, eq=False)
class Model:
    id: str
    trial: Trial
    given: str  # the name of the training file
    secret: Path
    measure: str
    goals: Sequence[tuple[float, float]]  # a score and its points, the best first
    solution: str

    title = "A model for new rows"

    @classmethod
    def read(cls, section: Section, id: str, points: float) -> "Model":
        given, test, target, name = (section.get(key, (str,)) for key in (*KEYS[:3], "measure"))
        if name.casefold() not in MEASURES:
            section.fail("measure", f"measure must be one of {', '.join(MEASURES)}.")
        measure, folder, tables = MEASURES[name.casefold()], section.path.parent.absolute(), []
        for key, file in [("train", given), ("test", test)]:
            if not (folder / file).is_file():
                section.fail(key, f"there is no file {folder / file}.")
            try:
                tables.append(with_target(folder / file, target))
            except InputError as error:
                section.fail(key, str(error))
        train, rows = tables
        if odd := set(train) ^ set(rows):
            section.fail("test", f"only one of the two files has {', '.join(map(str, odd))}.")
        if not 2 <= len(rows) < MAX_SIZE:
            section.fail("test", f"it must have from 2 to {MAX_SIZE - 1:,} rows with a target.")
        positive, labels = section.values.get("positive", 1), rows[target].unique().tolist()
        if measure.takes == CHANCES and (len(labels) != 2 or positive not in labels):
            has = ", ".join(map(repr, labels[:5]))
            section.fail(
                "target", f"it needs two labels, with one named by positive. It has {has}."
            )
        if measure.takes == NUMBERS and rows[target].dtype.kind not in "biuf":
            section.fail("target", f"{measure.name} needs a target that is a number.")
        goals = _goals(section, points, measure)
        trial = Trial(train, rows[list(train)], target, measure, positive)
        solution = section.get("answer_code", (str,), "").strip() or _starter(id)
        return cls(id, trial, given, folder / test, name.casefold(), goals, solution)

    @property
    def terms(self) -> Any:
        """All that decides a mark, besides what its files hold."""
        return self.given, self.measure, self.goals, self.trial.target, self.trial.positive

    @property
    def inputs(self) -> list[tuple[Any, ...]]:
        return self.trial.inputs

    @property
    def statement(self) -> str:
        measure, target = self.trial.measure, self.trial.target
        asked = {CHANCES: f"probability that `{target}` is `{self.trial.positive}`"}
        bound = "least" if measure.sign > 0 else "most"
        goals = "\n".join(
            f"| at {bound} {figure(score)} | {points:g} |" for score, points in self.goals
        )
        return (
            f"Write `{self.id}(train, new)`. The DataFrame `train` is "
            f'`cu.read_table("{self.given}")`, and `new` has the same columns but for `{target}`. '
            f"For each row of `new`, return the {asked.get(measure.takes, f'predicted `{target}`')}"
            ". The grader allows any library, and scores it on rows that you have not seen.\n\n"
            f"| Its {measure.name} | Points |\n| --- | --- |\n{goals}"
        )

    @property
    def starter(self) -> str:
        return _starter(self.id)

    def check_line(self, seconds: float) -> str:
        trial = self.trial
        named = f", positive={trial.positive!r}" * (trial.positive != 1) + f", seconds={seconds:g}"
        about = f'"{self.given}", "{trial.target}", "{self.measure}"'
        return f'cu.check_model("{self.id}", {self.id}, {about}{named})'

    def mark(self, record: Record, points: float) -> Mark:
        if record.outcomes[0].is_blank:
            return blank()
        if isinstance(score := self.trial.score(record), Finding):
            return Mark(0, score.message, score.id, list(filter(None, [score.own])))
        measure = self.trial.measure
        reached = (given for goal, given in self.goals if measure.sign * (score - goal) >= -1e-12)
        earned = next(reached, 0)
        said = f"On the unseen rows, its {measure.name} is {figure(score)}."
        if earned == points:
            return Mark(points, said)
        name = "short of the top goal" if earned else "short of every goal"
        return Mark(earned, f"{said} Full marks need {figure(self.goals[0][0])}.", name)


def _starter(id: str) -> str:
    return f"def {id}(train, new):\n    raise NotImplementedError"


def _goals(section: Section, points: float, measure: Measure) -> list[tuple[float, float]]:
    goals = []
    for goal in section.get("goals", (list,)):
        pair = [goal.get("score"), goal.get("points")] if isinstance(goal, dict) else [None]
        if not all(type(number) in NUMBER for number in pair):
            section.fail("goals", "each goal is written { score = 0.8, points = 2 }.")
        goals.append((goal["score"], goal["points"]))
    goals.sort(key=lambda goal: -measure.sign * goal[0])
    worth = [given for _, given in goals]
    if worth[:1] != [points] or worth != sorted(worth, reverse=True) or worth[-1] < 0:
        better = "higher" if measure.sign > 0 else "lower"
        advice = f"A {better} {measure.name} is better, and must not earn less."
        section.fail("goals", f"the best goal must earn all {points:g} points. {advice}")
    return goals
