"""Homework for lessons 00 to 03: arrays, the linear model and its cost."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..maths.inputs import Matrix, Vector
from ..practice import Probe, exercise, probe, samples, situations


@exercise(
    title="The same model in Fahrenheit",
    statement="""
        A kiosk predicts a day's ice cream sales as $h = 40 + 6C$, where $C$ is the temperature in
        degrees Celsius. Its new thermometer shows degrees Fahrenheit, $F = 1.8C + 32$.

        Set `fahrenheit_theta` to a list of two numbers, the intercept and then the weight, of the
        model that takes $F$ and makes the same predictions. Give at least two decimals.""",
    hints=[
        "Rearrange F = 1.8C + 32 so that it gives C, and put that in place of C in the model.",
        "Multiply out the brackets. What multiplies F is the weight; the rest is the intercept.",
        "Test your pair on one day: 10 °C is 50 °F, and both models must predict the same for it.",
    ],
    tolerance=2e-3,
    lesson="01",
    section="Changing the unit",
)
def fahrenheit_theta() -> list[float]:
    weight = 6 / 1.8
    intercept = 40 - weight * 32
    return [intercept, weight]


@fahrenheit_theta.mistake("intercept left alone")
def _() -> list[float]:
    """The weight is right, but the intercept must change too. It is the prediction where the
    feature is 0, and 0 °F is a much colder day than 0 °C."""
    return [40, 6 / 1.8]


@fahrenheit_theta.mistake("converted the wrong way")
def _() -> list[float]:
    """You put 1.8F + 32 in place of C, but that formula turns Celsius into Fahrenheit. Your model
    is handed F, so it needs the way back."""
    return [40 + 6 * 32, 6 * 1.8]


@fahrenheit_theta.mistake("shift uses the old weight")
def _() -> list[float]:
    """The weight is right. In the intercept you count the 32 degrees at 6 sales each, but they are
    Fahrenheit degrees, and 6 is the weight of a Celsius one."""
    return [40 - 6 * 32, 6 / 1.8]


@fahrenheit_theta.mistake("shift added")
def _() -> list[float]:
    """The weight is right, and the intercept has moved the wrong way. 0 °F is colder than 0 °C, so
    should the prediction there be above 40 or below it?"""
    return [40 + 6 / 1.8 * 32, 6 / 1.8]


@fahrenheit_theta.mistake("intercept last")
def _() -> list[float]:
    """Both numbers are right, in the wrong order. In this course the intercept comes first."""
    return [6 / 1.8, 40 - 6 / 1.8 * 32]


def weights_features_and_targets(rng: Generator) -> Iterator[Probe]:
    for m, n in samples.SIZES:
        while True:
            theta, X, y = samples.linear_case(rng, m, n)
            gaps = y - X[:, 1:] @ theta[1:]
            # Gaps of both signs, and a mean that is neither 0 nor their median.
            apart = min(abs(gaps.mean()), abs(gaps.mean() - np.median(gaps)))
            if gaps.min() < 0 < gaps.max() and apart > 0.1:
                break
        yield probe(theta[1:], X[:, 1:], y)


@exercise(
    title="The missing intercept",
    statement="""
        A linear model's weights have survived, but its intercept is lost. Write
        `balancing_intercept(weights, raw, y)`, which returns the one intercept that makes the
        model's errors average exactly 0 on these rows.

        `raw` has a row for each example and a column for each feature, with **no** ones column.
        `weights` has one entry for each of those columns, and `y` holds the targets.""",
    hints=[
        "Start with the predictions that the weights make alone, as if the intercept were 0.",
        "Raising the intercept by 1 raises every error by 1, and so raises their mean by 1.",
        "On average, how far do the predictions with no intercept fall short of the targets?",
    ],
    probes=weights_features_and_targets,
    also=situations.TABLES,
    lesson="03",
    section="How wrong is a line?",
)
def balancing_intercept(weights: Vector, raw: Matrix, y: Vector) -> float:
    """The intercept with which the errors average 0."""
    without_intercept = raw @ weights
    shortfalls = y - without_intercept
    return float(np.mean(shortfalls))


@balancing_intercept.mistake("sign flipped")
def _(weights: Vector, raw: Matrix, y: Vector) -> float:
    """That is the mean error with no intercept, and adding it would double the error. If the
    predictions are too high, which sign must the intercept have?"""
    return float(np.mean(raw @ weights - y))


@balancing_intercept.mistake("missing 1/m")
def _(weights: Vector, raw: Matrix, y: Vector) -> float:
    """That is the shortfall of all the rows together. The intercept is added to every row, so each
    needs only its share."""
    return np.sum(y - raw @ weights)


@balancing_intercept.mistake("features ignored")
def _(weights: Vector, raw: Matrix, y: Vector) -> float:
    """That is the mean target, which is the answer only for a flat line. The weights already
    supply part of each prediction, and the intercept makes up the rest."""
    return float(np.mean(y))


@balancing_intercept.mistake("signs dropped")
def _(weights: Vector, raw: Matrix, y: Vector) -> float:
    """You average the sizes of the misses. Here the signs matter: a row that is predicted too high
    wants a lower intercept, and one that is too low wants a higher one."""
    return float(np.mean(np.abs(y - raw @ weights)))


@balancing_intercept.mistake("products not added")
def _(weights: Vector, raw: Matrix, y: Vector) -> float:
    """You average the products of weights and features, where a prediction adds them up along its
    row. Check `*` against `@`: there should be one prediction for each row."""
    return float(np.mean(y) - np.mean(raw * weights))


def rival_models(rng: Generator) -> Iterator[Probe]:
    for (m, n), rivals in zip(samples.SIZES, [2, 4, 3, 5, 6], strict=True):
        theta, X, y = samples.linear_case(rng, m, n)
        others = [np.round(theta + samples.numbers(rng, n), 1) for _ in range(rivals - 1)]
        yield probe(np.array([theta, *others]), X, y)


@exercise(
    title="A contest between lines",
    statement="""
        Several people have each proposed a $\\theta$, and `thetas` holds one proposal in each row.
        `contest_costs(thetas, X, y)` should return the cost $J$ of each proposal, in order: its
        sum of squared errors over $2m$, where $m$ is the number of examples. `X` has its ones
        column.

        The function runs, but it has two faults. Repair it.""",
    hints=[
        "Try it with the same proposal in every row. What should the costs have in common?",
        "Follow `total` from one proposal to the next. Then say in words what `m` counts.",
    ],
    probes=rival_models,
    lesson="03",
    section="From losses to the cost",
)
def contest_costs(thetas: Matrix, X: Matrix, y: Vector) -> Vector:
    """The cost of each row of thetas."""
    m = len(y)
    costs = np.zeros(len(thetas))
    for k in range(len(thetas)):
        total = 0
        for i in range(len(y)):
            total = total + (thetas[k] @ X[i] - y[i]) ** 2
        costs[k] = total / (2 * m)
    return costs


@contest_costs.broken
def _(thetas: Matrix, X: Matrix, y: Vector) -> Vector:
    """The cost of each row of thetas."""
    m = len(thetas)
    costs = np.zeros(len(thetas))
    total = 0
    for k in range(len(thetas)):
        for i in range(len(y)):
            total = total + (thetas[k] @ X[i] - y[i]) ** 2
        costs[k] = total / (2 * m)
    return costs


@contest_costs.mistake("total carried over")
def _(thetas: Matrix, X: Matrix, y: Vector) -> Vector:
    """One fault is mended, and the first cost is right. Each later proposal still pays for the
    errors of all those before it. What does the sum hold when a new proposal begins?"""
    return np.cumsum(contest_costs(thetas, X, y))


@contest_costs.mistake("divided by the proposals")
def _(thetas: Matrix, X: Matrix, y: Vector) -> Vector:
    """One fault is mended: each proposal has its own sum. But its cost still changes with the
    number of people who enter the contest. What should m count?"""
    return contest_costs(thetas, X, y) * len(y) / len(thetas)


@contest_costs.mistake("only the last example")
def _(thetas: Matrix, X: Matrix, y: Vector) -> Vector:
    """Each cost comes from the last example alone. The sum now starts again for every example,
    which is too often. Check which loop that line is inside."""
    return (thetas @ X[-1] - y[-1]) ** 2 / (2 * len(y))


@contest_costs.mistake("divided by the columns")
def _(thetas: Matrix, X: Matrix, y: Vector) -> Vector:
    """The sums are right, but you divide by the number of columns, n. The cost is an average over
    the examples, which are the rows of `X`."""
    return contest_costs(thetas, X, y) * len(y) / X.shape[1]
