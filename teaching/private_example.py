"""A model of an instructor's private file: one own exercise and one personal question.

This copy ships with the course, so it is public, answers and all. For credit, write your own
exercises in a copy that students cannot reach, and name that file in `own = "..."`.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from course_utils.practice import Probe, exercise, probe, samples


# Probes are the calls on which an answer is tried. Draw them from rng, the smallest first: students
# get the first as a sample, and grading draws them all afresh. Each mistake below has to go wrong
# on at least one of them, whatever the draw.
def models_and_margins(rng: np.random.Generator) -> Iterator[Probe]:
    for m, n in samples.SIZES:
        # Whole numbers keep the errors exact, so that one can lie on the margin with no rounding.
        theta, X, _ = map(samples.whole, samples.linear_case(rng, m, n))
        sizes = np.sort(rng.choice(np.arange(1, 30), m, replace=False))
        errors = sizes * rng.choice([-1, 1], m)
        errors[-1] = -sizes[-1]  # a prediction that is far too low
        margin = sizes[rng.integers(m - 1)]
        yield probe(theta, X, X @ theta - rng.permutation(errors), float(margin))


# An own exercise. Students see its title, statement and hints, and the function's name, parameters
# and docstring. The name is its id, and takes the place of any exercise of that name in the bank.
@exercise(
    title="Near enough",
    # Markdown. Settle here every convention that the probes test, such as a miss on the margin.
    statement="""
        Write `share_within(theta, X, y, margin)`, which returns the share of the rows, from 0 to
        1, whose prediction `X @ theta` misses the target `y` by at most `margin` in either
        direction. A miss of exactly `margin` counts as within it.""",
    hints=["The mean of an array of True and False is the share that is True."],
    probes=models_and_margins,
    lesson="03",  # the lesson to revisit
)
def share_within(theta: np.ndarray, X: np.ndarray, y: np.ndarray, margin: float) -> float:
    """The share of the predictions that are near enough."""
    # The body is the reference, and stays private. It may use np, and exercises named in `uses`.
    misses = np.abs(X @ theta - y)
    return np.mean(misses <= margin)


# A mistake is a wrong answer that you expect. A student whose answer behaves like it gets its
# docstring as feedback. Its name appears in your report, and can earn `partial` points.
@share_within.mistake("signs kept")
def _(theta: np.ndarray, X: np.ndarray, y: np.ndarray, margin: float) -> float:
    """A prediction that is far too low passes your test, because its error is negative."""
    return np.mean(X @ theta - y <= margin)


@share_within.mistake("margin left out")
def _(theta: np.ndarray, X: np.ndarray, y: np.ndarray, margin: float) -> float:
    """You leave out a miss of exactly `margin`, which counts as within it."""
    return np.mean(np.abs(X @ theta - y) < margin)


@share_within.mistake("count for share")
def _(theta: np.ndarray, X: np.ndarray, y: np.ndarray, margin: float) -> float:
    """You count the right rows, but return their number and not their share."""
    return np.sum(np.abs(X @ theta - y) <= margin)


# A personal question. Each student's login draws their own rows, which the notebook shows as
# `<id>_data`. The reference gets the same rows, and the student hands in its value.
@exercise(
    title="Your own houses",
    statement="""
        The table `my_slope_data` holds 40 house sales, drawn for you. Fit the least-squares line,
        with an intercept, that predicts `price` from `area`. Set `my_slope` to its weight for
        area, in dollars per square foot. Any method will do. Give at least two decimals.""",
    personal=("ames", 40),  # a bundled data set, and how many rows each student gets
    tolerance=2e-4,  # relative: room for the rounding, and little for a classmate's number
    lesson="06",
)
def my_slope(houses: pd.DataFrame) -> float:
    X = np.column_stack([np.ones(len(houses)), houses["area"]])
    theta = np.linalg.solve(X.T @ X, X.T @ houses["price"].to_numpy())
    return theta[1]


@my_slope.mistake("no ones column")
def _(houses: pd.DataFrame) -> float:
    """Your line is pinned to the origin. It needs a ones column, for the intercept."""
    return houses["area"] @ houses["price"] / (houses["area"] @ houses["area"])


@my_slope.mistake("weight left scaled")
def _(houses: pd.DataFrame) -> float:
    """That is the weight for one standard deviation of area, and not for one square foot."""
    return my_slope(houses) * houses["area"].std(ddof=0)
