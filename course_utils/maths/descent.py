"""Gradient descent: one loop for any cost, which says why it stopped."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .inputs import Matrix, Vector, checked, unchecked
from .linear import linear_cost, linear_gradient, stable_rate

Cost = Callable[[Vector, Matrix, Vector], float]
Gradient = Callable[[Vector, Matrix, Vector], Vector]
Reason = Literal["converged", "out of steps", "oscillating", "diverged"]

RUNAWAY = 1e12  # a cost this many times the first is not coming back, and is far from overflow
ROUNDING = 1e-12
BURST = 1_000  # steps between looks at whether theta has settled or blown up


class DivergenceError(ArithmeticError):
    """The learning rate is too large for the data, so the cost rises."""


@dataclass(frozen=True, repr=False)
class Descent:
    """A run of descent. `path[k]` and `costs[k]` are theta and its cost after k steps."""

    path: Matrix
    costs: Vector
    reason: Reason

    @property
    def theta(self) -> Vector:
        return self.path[-1]

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    def __repr__(self) -> str:
        return f"Descent({self.reason} after {self.steps:,} steps, cost {self.costs[-1]:.4g})"


@checked()
def descend(
    cost: Cost,
    gradient: Gradient,
    X: Matrix,
    y: Vector,
    theta: Vector,
    alpha: float,
    iters: int,
    tol: float = 1e-6,
) -> Descent:
    """Step downhill until no slope is steeper than `tol`, for at most `iters` steps."""
    path, costs = [theta], [cost(theta, X, y)]
    ceiling = RUNAWAY * (abs(costs[0]) + 1)
    with np.errstate(all="ignore"):
        slopes = np.reshape(gradient(theta, X, y), theta.shape)
        # Both functions have now checked X and y, so later steps can do without.
        cost, gradient = unchecked(cost), unchecked(gradient)
        while True:
            steepest = abs(slopes).max()
            reason: Reason
            if not (math.isfinite(alpha * steepest) and costs[-1] <= ceiling):
                reason = "diverged"
            elif steepest <= tol:
                reason = "converged"
            elif len(path) > iters:
                reason = _trend(np.ravel(costs))
            else:
                theta = theta - alpha * slopes
                path.append(theta)
                costs.append(cost(theta, X, y))
                slopes = np.asarray(gradient(theta, X, y)).reshape(theta.shape)
                continue
            return Descent(np.array(path), np.ravel(costs), reason)


def _rises(costs: Vector) -> np.ndarray:
    """For each step, whether it raised the cost by more than rounding."""
    return np.diff(costs) > ROUNDING * np.abs(costs).max()


def _trend(costs: Vector) -> Reason:
    """What a run that used all its steps was doing at the end."""
    rises, last = _rises(costs), costs[-11:]
    if not rises[len(rises) // 2 :].any():
        return "out of steps"
    ever_faster = _rises(last).all() and (np.diff(last, 2) > 0).all()
    return "diverged" if ever_faster else "oscillating"


@checked()
def gradient_descent(X: Matrix, y: Vector, theta: Vector, alpha: float, iters: int) -> Vector:
    """theta after exactly `iters` steps of linear regression. Raises if the cost rises."""
    start, (m, n) = theta, X.shape
    with np.errstate(all="ignore"):
        # The gradient is (X'X theta - X'y) / m. Over many steps it pays to work out X'X once.
        gram, pull = alpha / m * (X.T @ X) if n <= min(m, iters) else None, alpha / m * (y @ X)
        last = step = np.zeros(n)
        for done in range(iters + 1):
            theta, last = theta - step, step
            step = (alpha / m * (X @ theta @ X) if gram is None else gram @ theta) - pull
            if done % BURST == 0 and not 0 < step @ step < np.inf:
                break
        # On a bowl, a cost that ever rises is rising at the last step, and then this is negative.
        falling = last @ (last + step) >= 0 and np.isfinite(step @ step)
    # Below the stable rate the cost cannot rise, so there a rise is rounding at the very bottom.
    if not falling and alpha > (limit := stable_rate(X)):
        costs = descend(linear_cost, linear_gradient, X, y, start, alpha, iters, tol=0).costs
        rose = ~(costs[1:] <= costs[:-1] * (1 + ROUNDING))
        raise DivergenceError(
            f"The cost rose at step {rose.argmax() + 1 if rose.any() else 1}: alpha = {alpha:g} is "
            f"too large for this data, where descent is stable only below stable_rate(X) = "
            f"{limit:.3g}. Scale the features with standardize, or lower alpha."
        )
    if not np.isfinite(step).all():
        raise ValueError("X and y are so large that the cost overflows. Use larger units.")
    return theta


@checked()
def numerical_gradient(
    cost: Cost, theta: Vector, X: Matrix, y: Vector, nudge: float = 1e-5
) -> Vector:
    """The slopes of a cost, measured by nudging each entry of theta up and down."""
    steps = nudge * np.eye(len(theta))
    rises = [cost(theta + step, X, y) - cost(theta - step, X, y) for step in steps]
    return np.ravel(rises) / (2 * nudge)
