"""Logistic regression with no learning rate: Newton's method, which refuses rather than guesses."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .fit import Fit
from .inputs import Matrix, Vector, require_labels
from .problem import WAY_OUT, FitError, Problem, blocks, solve_gram, triangle, weighted_rows

MAX_PASSES = 100
LONG = 100_000  # rows
SETTLED = 1e-6  # a step that moves a typical score by less leaves an error of about its square


def fit_logistic(X: Any, y: Any, lam: float = 0, names: Sequence[str] | None = None) -> Fit:
    """Minimise logistic_cost + lam / (2m) * (sum of squared weights, the intercept left out)."""
    problem = Problem(X, y, lam, names)
    X, y, penalty = problem.X, problem.y, problem.penalty
    require_labels("y", y)
    if not np.ptp(y):
        raise FitError(f"y holds one class only ({y[0]:g}). Add rows of the other class.")
    theta, step, best = _start(problem), np.zeros(X.shape[1]), np.inf
    moved, afresh = np.inf, True
    for _ in range(MAX_PASSES):
        # The Hessian is most of a pass's work, and after a small step can serve once more.
        afresh = moved > 5e-3 or not afresh or len(y) < LONG
        loss, gradient, hessian, all_right = _survey(theta, X, y, afresh)
        loss += penalty @ theta**2 / 2
        if all_right and not lam:
            raise FitError(_why_endless(problem, theta, "separable"))
        if not loss <= best * (1 + 1e-10):  # the last step overshot, so take half of it back
            step = step / 2
            theta = theta + step
            continue
        if afresh:
            R, condition = triangle(hessian, penalty, weighted_rows(theta, X))
        if condition > problem.condition * (1e10 if lam else 1e5):
            break  # in some direction every row is by now predicted with certainty
        step = solve_gram(R, gradient + penalty * theta)
        theta, best = theta - step, loss
        moved = np.linalg.norm(problem.R @ step) / np.sqrt(len(y))
        if moved < SETTLED:
            return Fit("logistic", theta, problem, _cautions(problem, theta, loss))
    raise FitError(_why_endless(problem, step, "nearly separable"))


def _survey(
    theta: Vector, X: Matrix, y: Vector, with_hessian: bool
) -> tuple[float, Vector, Matrix, bool]:
    """In one pass: summed loss, gradient and Hessian, and whether every row is on its own side."""
    n = len(theta)
    loss, gradient, hessian, all_right = 0.0, np.zeros(n), np.zeros((n, n)), True
    for rows in blocks(X):
        side = 2 * y[rows] - 1
        margin = side * (X[rows] @ theta)
        odds = np.exp(-np.abs(margin))  # of the less likely label, so at most 1
        loss += np.sum(np.log1p(odds) - np.minimum(margin, 0))
        gradient -= (side * np.where(margin > 0, odds, 1) / (1 + odds)) @ X[rows]
        if with_hessian:
            weighted = X[rows] * (np.sqrt(odds) / (1 + odds))[:, None]
            hessian += weighted.T @ weighted
        all_right = all_right and bool(margin.min() > 0)
    return loss, gradient, hessian, all_right


def _start(problem: Problem) -> Vector:
    """Zeros, or for a long table the fit to a sample of it, which saves several full passes."""
    m, n = problem.X.shape
    if m > 2_000 * n:
        sample = np.sort(np.random.default_rng(0).integers(m, size=m // 20))
        try:
            fit = fit_logistic(problem.X[sample], problem.y[sample], problem.lam / 20)
            if not fit.cautions:
                return fit.theta
        except FitError:
            pass  # a sample can lack a class or a category that the whole table has
    return np.zeros(n)


def _cautions(problem: Problem, theta: Vector, loss: float) -> list[str]:
    rarer = min(problem.y.sum(), len(problem.y) - problem.y.sum())
    if problem.lam or loss > 0.1 * rarer:
        return []
    return [
        f"The classes are nearly separable by {_culprits(problem, theta)}: theta is the best fit, "
        "but a few rows decide its size. A penalty such as lam=1 steadies it."
    ]


def _why_endless(problem: Problem, direction: Vector, how: str) -> str:
    return (
        f"The classes are {how} by {_culprits(problem, direction)}: larger weights always fit "
        "better, so no theta is best. Leave out any column that gives the answer away, "
        f"{'or raise lam' if problem.lam else WAY_OUT}."
    )


def _culprits(problem: Problem, direction: Vector) -> str:
    """The columns that split the classes alone, or else those that the direction leans on."""
    X, ones = problem.X, problem.y == 1
    alone = np.array(
        [np.ptp(x) > 0 and min(x[ones].max() - x[~ones].min(), x[~ones].max() - x[ones].min()) <= 0
         for x in X.T]
    )  # fmt: skip
    if alone.any():
        return problem.listed(alone)
    lean = np.abs(direction) * np.ptp(X, axis=0)
    return problem.listed(lean >= 0.01 * lean.max())
