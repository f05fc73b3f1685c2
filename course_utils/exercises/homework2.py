"""Homework for lessons 04 to 06: the gradient, the loop and the learning rate."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from ..maths.inputs import Matrix, Vector
from ..practice import Probe, exercise, probe, samples, situations


def some_counts(rng: Generator, m: int) -> np.ndarray:
    return rng.permutation(m) + rng.integers(1, 4)


def counted_rows(rng: Generator) -> Iterator[Probe]:
    for case in samples.linear_probes(rng):
        theta, X, y = case.args
        yield probe(theta, X, y, some_counts(rng, len(y)), edge=case.edge)


@exercise(
    title="Rows that count more than once",
    statement=r"""
        To save space, a table lists identical examples only once, and `counts[i]` says how many
        examples row `i` stands for. With $c$ for the counts, the cost of the full data is

        $$J(\theta) = \frac{\sum_i c^{(i)} \left(\theta^\top x^{(i)} - y^{(i)}\right)^2}
        {2 \sum_i c^{(i)}}$$

        Write `counted_gradient(theta, X, y, counts)`, which returns the gradient of this cost: one
        slope for each entry of `theta`. `X` has its ones column, and `y` and `counts` have one
        entry for each row.""",
    hints=[
        "The ordinary gradient is error times feature, averaged over the examples. How many times "
        "would a row with a count of 3 appear in that average?",
        "Two things change: how much each row's error adds to the sum, and how many examples there "
        "are to divide by.",
        "With every count equal to 1, or every count equal to 5, you should get the same as "
        "`cu.linear_gradient`.",
    ],
    probes=counted_rows,
    also=situations.MODELS,
    lesson="04",
    section="All the slopes at once",
)
def counted_gradient(theta: Vector, X: Matrix, y: Vector, counts: Vector) -> Vector:
    """The slopes of the cost when row i stands for counts[i] examples."""
    errors = X @ theta - y
    counted_errors = counts * errors
    examples = np.sum(counts)
    return X.T @ counted_errors / examples


@counted_gradient.mistake("counts ignored")
def _(theta: Vector, X: Matrix, y: Vector, counts: Vector) -> Vector:
    """This is the ordinary gradient, in which every row has the same say. A row that stands for
    three examples should pull three times as hard."""
    return X.T @ (X @ theta - y) / len(y)


@counted_gradient.mistake("divided by the rows")
def _(theta: Vector, X: Matrix, y: Vector, counts: Vector) -> Vector:
    """The sum is right, but you divide by the number of rows in the table. The average is over all
    the examples that those rows stand for."""
    return X.T @ (counts * (X @ theta - y)) / len(y)


@counted_gradient.mistake("counts only in the divisor")
def _(theta: Vector, X: Matrix, y: Vector, counts: Vector) -> Vector:
    """You divide by the number of examples, but each row enters your sum only once. The counts
    belong above the fraction bar as well."""
    return X.T @ (X @ theta - y) / np.sum(counts)


@counted_gradient.mistake("counts squared")
def _(theta: Vector, X: Matrix, y: Vector, counts: Vector) -> Vector:
    """Each count enters your sum twice, so a row that stands for 3 examples pulls as hard as 9. In
    the cost, the count is outside the square."""
    return X.T @ (counts**2 * (X @ theta - y)) / np.sum(counts)


@counted_gradient.mistake("misplaced parentheses")
def _(theta: Vector, X: Matrix, y: Vector, counts: Vector) -> Vector:
    """The counts multiply the predictions and not the targets. They should multiply each whole
    error, so check your parentheses."""
    return X.T @ (counts * (X @ theta) - y) / np.sum(counts)


def counted_runs(rng: Generator) -> Iterator[Probe]:
    """Runs that converge, one that is cut short, and one that needs no step."""
    rules = [(0.5, 0.5, 60), (0.1, 0.2, 200), (0.2, 0.001, 4), (0.1, 0.1, 200), (0.05, 0.5, 200)]
    for (m, n), rule in zip(samples.SIZES, rules, strict=True):
        columns = [samples.numbers(rng, m) / 2 for _ in range(n - 1)]
        X = np.column_stack([np.ones(m), *columns])
        y = np.round(X @ (3 + rng.random(n)) + samples.numbers(rng, m) / 2, 1)
        yield probe(X, y, some_counts(rng, m), *rule)
    yield probe(X, y, some_counts(rng, m), 0.1, 100.0, 10)


@exercise(
    title="Descent that knows when to stop",
    statement="""
        Write `counted_descent(X, y, counts, alpha, tol, iters)`, which runs gradient descent from
        a `theta` of zeros, with learning rate `alpha` and the slopes from your
        `counted_gradient(theta, X, y, counts)`.

        **Before** each step, look at the slopes: if every one of them is between `-tol` and `tol`,
        stop. Stop in any case once you have taken `iters` steps. End with `return theta, steps`,
        where `steps` is the number of steps taken, which may be 0. Write the loop yourself, without
        `cu.descend`.""",
    hints=[
        "Each time round the loop: find the slopes, decide whether to stop, and only then step.",
        "The steepest slope is the largest once the signs are dropped. `break` leaves a loop.",
        "Keep a counter that starts at 0 and goes up only when `theta` moves.",
    ],
    probes=counted_runs,
    uses=[counted_gradient],
    shortcuts=["descend"],
    lesson="04",
    section="When to stop",
)
def counted_descent(
    X: Matrix, y: Vector, counts: Vector, alpha: float, tol: float, iters: int
) -> tuple[Vector, int]:
    """Where descent from zeros stops, and how many steps it took."""
    theta = np.zeros(X.shape[1])
    steps = 0
    while steps < iters:
        slopes = counted_gradient(theta, X, y, counts)
        if np.abs(slopes).max() <= tol:
            break
        theta = theta - alpha * slopes
        steps = steps + 1
    return theta, steps


def _until(
    steepness: Callable[[Vector], float],
    X: Matrix,
    y: Vector,
    counts: Vector,
    alpha: float,
    tol: float,
    iters: int,
) -> tuple[Vector, int]:
    """The same loop, with another measure of the slopes held against tol."""
    theta = np.zeros(X.shape[1])
    for steps in range(iters):
        slopes = counted_gradient(theta, X, y, counts)
        if steepness(slopes) <= tol:
            return theta, steps
        theta = theta - alpha * slopes
    return theta, iters


@counted_descent.mistake("signs kept")
def _(
    X: Matrix, y: Vector, counts: Vector, alpha: float, tol: float, iters: int
) -> tuple[Vector, int]:
    """You stop while some slopes are still steep and negative. A slope of −50 is less than `tol`,
    but it is far from level. Compare the sizes of the slopes."""
    return _until(np.max, X, y, counts, alpha, tol, iters)


@counted_descent.mistake("one level slope is enough")
def _(
    X: Matrix, y: Vector, counts: Vector, alpha: float, tol: float, iters: int
) -> tuple[Vector, int]:
    """You stop as soon as any one slope is small. The ground can be level along one weight and
    steep along another, so all of them must pass the test."""
    return _until(lambda slopes: np.abs(slopes).min(), X, y, counts, alpha, tol, iters)


@counted_descent.mistake("step held against tol")
def _(
    X: Matrix, y: Vector, counts: Vector, alpha: float, tol: float, iters: int
) -> tuple[Vector, int]:
    """You compare the change in `theta` with `tol`, so a small `alpha` makes you stop on steep
    ground. The test is on the slopes themselves."""
    return _until(lambda slopes: alpha * np.abs(slopes).max(), X, y, counts, alpha, tol, iters)


@counted_descent.mistake("never stops early")
def _(
    X: Matrix, y: Vector, counts: Vector, alpha: float, tol: float, iters: int
) -> tuple[Vector, int]:
    """You always take all `iters` steps, even once the slopes are within `tol`. Check that the test
    is inside the loop, and that passing it leaves the loop."""
    return counted_descent(X, y, counts, alpha, -1, iters)


@counted_descent.mistake("one step too many")
def _(
    X: Matrix, y: Vector, counts: Vector, alpha: float, tol: float, iters: int
) -> tuple[Vector, int]:
    """You take one more step after finding that the slopes are small enough. Decide whether to
    stop before `theta` moves."""
    steps = counted_descent(X, y, counts, alpha, tol, iters)[1]
    return counted_descent(X, y, counts, alpha, -1, min(steps + 1, iters))


@counted_descent.mistake("steps miscounted")
def _(
    X: Matrix, y: Vector, counts: Vector, alpha: float, tol: float, iters: int
) -> tuple[Vector, int]:
    """`theta` is right, but when the steps run out your count is one short. After a full
    `for i in range(iters)`, `i` is `iters - 1`."""
    theta, steps = counted_descent(X, y, counts, alpha, tol, iters)
    return theta, min(steps, iters - 1)


@counted_descent.mistake("steps miscounted")
def _(
    X: Matrix, y: Vector, counts: Vector, alpha: float, tol: float, iters: int
) -> tuple[Vector, int]:
    """`theta` is right, but when you stop early your count is one too high. The last look at the
    slopes leads to no step, so it does not count."""
    theta, steps = counted_descent(X, y, counts, alpha, tol, iters)
    return theta, min(steps + 1, iters)


@exercise(
    title="Along the valley and across it",
    statement=r"""
        A cost is a long, thin bowl. Its curvature is 0.5 along the valley and 18 across it: in each
        of those directions, the slope is the curvature times your gap from the bottom. You start
        with a gap of +10 in both, and run gradient descent with $\alpha = 0.1$.

        Set `valley_gaps` to a list of the two gaps after five steps: along the valley, and then
        across it. A gap is negative on the far side of the bottom. Give at least two decimals.""",
    hints=[
        "Take one direction at a time. What is its first slope, and its gap after one step?",
        "Every step multiplies a direction's gap by the same number, which may be negative.",
    ],
    tolerance=2e-3,
    lesson="05",
    section="How large is too large?",
)
def valley_gaps() -> list[float]:
    along = 1 - 0.1 * 0.5
    across = 1 - 0.1 * 18
    return [10 * along**5, 10 * across**5]


@valley_gaps.mistake("slope never updated")
def _() -> list[float]:
    """You take five steps of the same length. The slope changes with the gap, so it has to be found
    again after every step."""
    return [10 - 5 * 0.1 * 0.5 * 10, 10 - 5 * 0.1 * 18 * 10]


@valley_gaps.mistake("overshoot lost")
def _() -> list[float]:
    """The sizes are right. But across the valley every step overshoots the bottom, so which side
    are you on after five of them?"""
    return [10 * 0.95**5, 10 * 0.8**5]


@valley_gaps.mistake("step kept for gap")
def _() -> list[float]:
    """You multiply each gap by α times the curvature. That is the share which a step takes away,
    and the new gap is what remains."""
    return [10 * 0.05**5, 10 * 1.8**5]


@valley_gaps.mistake("one step only")
def _() -> list[float]:
    """These are the gaps after the first step. Four more follow, each from where the last ended."""
    return [9.5, -8]


@valley_gaps.mistake("one step too few")
def _() -> list[float]:
    """These are the gaps after four steps. The start is step 0, and does not count as one."""
    return [10 * 0.95**4, 10 * 0.8**4]
