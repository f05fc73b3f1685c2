"""Linear regression with no learning rate: solve, then correct what rounding got wrong."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .exact import exact_pull
from .fit import Fit
from .inputs import Matrix, Vector
from .problem import WAY_OUT, WELL_CONDITIONED, FitError, Problem, blocks, solve_gram

SMALL = 1_000  # entries of X up to which the careful path costs too little to skip


def fit_linear(X: Any, y: Any, lam: float = 0, names: Sequence[str] | None = None) -> Fit:
    """Minimise linear_cost + lam / (2m) * (sum of squared weights, the intercept left out)."""
    problem = Problem(X, y, lam, names)
    X, y = problem.X, problem.y
    careful = X.size <= SMALL or problem.condition >= WELL_CONDITIONED
    pull = exact_pull if careful else _plain_pull
    theta = solve_gram(problem.R, X.T @ y)
    # The cost is a bowl, so one step of R'R step = -m * gradient reaches its bottom, but for
    # rounding. Each further step removes most of the error that the last one left.
    lengths, last = np.linalg.norm(problem.R, axis=0), np.inf
    for _ in range(30):
        step = solve_gram(problem.R, pull(theta, X, y) - problem.penalty * theta)
        theta = theta + step
        moved, size = np.abs(step * lengths).max(), np.abs(theta * lengths).max()
        if not careful or moved <= 1e-15 * size or last <= moved <= 1e-7 * np.linalg.norm(y):
            return Fit("linear", theta, problem)
        last = moved
    raise FitError(
        "The columns are so nearly collinear that rounding decides theta. Subtract each column's "
        f"mean before taking powers or products, {WAY_OUT}."
    )


def _plain_pull(theta: Vector, X: Matrix, y: Vector) -> Vector:
    return np.sum([(y[rows] - X[rows] @ theta) @ X[rows] for rows in blocks(X)], axis=0)
