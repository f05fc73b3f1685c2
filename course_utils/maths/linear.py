"""Linear regression: predictions, cost, gradient and the exact answer."""

import numpy as np

from .inputs import Matrix, Vector, checked
from .least_squares import fit_linear


@checked()
def predict(theta: Vector, X: Matrix) -> Vector:
    """One prediction for each row of X."""
    return X @ theta


@checked()
def linear_cost(theta: Vector, X: Matrix, y: Vector) -> float:
    """The sum of squared errors, over 2m."""
    predictions = X @ theta
    errors = predictions - y
    squares = errors**2
    return float(np.sum(squares) / (2 * len(y)))


@checked()
def linear_gradient(theta: Vector, X: Matrix, y: Vector) -> Vector:
    """The slope of linear_cost along each entry of theta."""
    predictions = X @ theta
    errors = predictions - y
    return X.T @ errors / len(y)


@checked()
def ridge_gradient(theta: Vector, X: Matrix, y: Vector, lam: float) -> Vector:
    """linear_gradient, plus a pull of lam / m towards 0 on every weight but the intercept."""
    penalty = lam / len(y) * theta
    penalty[0] = 0
    return linear_gradient(theta, X, y) + penalty


def normal_equation(X: Matrix, y: Vector) -> Vector:
    """The theta that solves X'X theta = X'y, found without the digits that forming X'X loses."""
    return fit_linear(X, y).theta


@checked()
def stable_rate(X: Matrix) -> float:
    """The learning rate above which gradient descent on linear_cost diverges."""
    steepest = np.linalg.eigvalsh(X.T @ X / len(X))[-1]
    return float(2 / steepest) if steepest else np.inf
