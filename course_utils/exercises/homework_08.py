"""More practice for lesson 08: a standard error and a prediction interval, by formula."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..maths.inputs import Vector
from ..practice import Probe, exercise, probe, samples


def features_and_residuals(rng: Generator) -> Iterator[Probe]:
    for m in (5, 7, 11):
        _, X, y = samples.linear_case(rng, m, 2)
        yield probe(X[:, 1], y - X @ np.linalg.lstsq(X, y)[0])


@exercise(
    title="The standard error of a slope",
    statement=r"""
        Write `slope_error(x, residuals)` for a line fitted to one feature. Both arguments have
        shape `(m,)`. Let $s^2$ be the sum of the squared residuals over $m - 2$. Return the
        classical standard error of the slope, $s / \sqrt{\sum (x - \bar{x})^2}$, where $\bar{x}$ is
        the mean of `x`.""",
    hints=[
        "Find the top and the bottom of the fraction separately. Each ends with a square root.",
        "The top divides its sum by m − 2. The bottom is a sum, and is not divided by anything.",
    ],
    probes=features_and_residuals,
    tolerance=1e-4,
    lesson="08",
    section="How sure is a weight?",
)
def slope_error(x: Vector, residuals: Vector) -> float:
    """The classical standard error of the slope."""
    s = np.sqrt(np.sum(residuals**2) / (len(x) - 2))
    spread = np.sqrt(np.sum((x - np.mean(x)) ** 2))
    return s / spread


@slope_error.mistake("m for m - 2")
def _(x: Vector, residuals: Vector) -> float:
    """A little too small: your s divides by m. The line was fitted to these very rows, and the
    formula allows for its two weights."""
    return np.sqrt(np.mean(residuals**2) / np.sum((x - np.mean(x)) ** 2))


@slope_error.mistake("m - 1 for m - 2")
def _(x: Vector, residuals: Vector) -> float:
    """A little too small: your s allows for one fitted weight. The intercept counts as well."""
    return np.sqrt(np.sum(residuals**2) / (len(x) - 1) / np.sum((x - np.mean(x)) ** 2))


@slope_error.mistake("mean not subtracted")
def _(x: Vector, residuals: Vector) -> float:
    """The bottom of your fraction measures x from 0. What steadies a slope is how far the values
    lie from their own mean."""
    return np.sqrt(np.sum(residuals**2) / (len(x) - 2) / np.sum(x**2))


@slope_error.mistake("root missing")
def _(x: Vector, residuals: Vector) -> float:
    """That is the square of the standard error. Both parts of the fraction need their root."""
    return np.sum(residuals**2) / (len(x) - 2) / np.sum((x - np.mean(x)) ** 2)


@slope_error.mistake("root missing")
def _(x: Vector, residuals: Vector) -> float:
    """The top of your fraction is s², the sum of squares over m − 2. The standard error
    needs s itself."""
    return np.sum(residuals**2) / (len(x) - 2) / np.sqrt(np.sum((x - np.mean(x)) ** 2))


@slope_error.mistake("root missing")
def _(x: Vector, residuals: Vector) -> float:
    """Your s is right, but you divide it by a sum of squares. The bottom of the fraction needs its
    root too."""
    return np.sqrt(np.sum(residuals**2) / (len(x) - 2)) / np.sum((x - np.mean(x)) ** 2)


@slope_error.mistake("mean for sum")
def _(x: Vector, residuals: Vector) -> float:
    """You divide by the standard deviation of x, so more rows would not make you any surer. The
    bottom of the fraction holds a sum, not a mean."""
    return np.sqrt(np.sum(residuals**2) / (len(x) - 2)) / np.std(x)


@exercise(
    title="An interval for one new case",
    statement="""
        A line predicts a penguin's mass from its flipper length. At some length, the line's height
        has a standard error of $e = 90$ g. Single birds scatter about the line with a standard
        deviation of $s = 400$ g. When two such errors are unrelated, their squares add.

        Set `prediction_reach` to how far the 95% interval for one new bird, which allows for both,
        reaches on each side of the line, to the nearest gram. Use 1.96 standard errors.""",
    hints=[
        "A new bird can miss for two reasons: the line is off, and the bird is off the line.",
        "Add the squares of the two figures, take the root, and then widen that to 95%.",
    ],
    tolerance=1e-3,
    lesson="08",
    section="The average house, and the next one",
)
def prediction_reach() -> float:
    return 1.96 * (90**2 + 400**2) ** 0.5


@prediction_reach.mistake("confidence interval")
def _() -> float:
    """That is the confidence interval, for the average of all such birds. One bird also has its
    own scatter about the line."""
    return 1.96 * 90


@prediction_reach.mistake("line taken as exact")
def _() -> float:
    """That is the birds' scatter alone, as if the line were known exactly. Its error counts too."""
    return 1.96 * 400


@prediction_reach.mistake("deviations added")
def _() -> float:
    """You add the two figures, as if both misses always went the same way. They are independent
    and often partly cancel, so it is their squares that add."""
    return 1.96 * 490


@prediction_reach.mistake("one standard error")
def _() -> float:
    """The two are combined correctly, but that reach holds only about two birds in three. Widen it
    to 95%."""
    return 410.0
