"""Building and scaling the matrix X."""

import numpy as np

from .inputs import RULES, Matrix, Vector, checked
from .problem import blocks, triangle_by_qr


@checked(X=RULES["X_train"])
def add_bias(X: Matrix) -> Matrix:
    """Raw X with a column of ones in front."""
    ones = np.ones(len(X))
    return np.column_stack([ones, X])


def _centre_and_spread(X_train: Matrix) -> tuple[Vector, Vector]:
    # Dividing by infinity turns a constant column into 0. The range finds such a column exactly,
    # where the deviation of a repeated 0.1 comes out as rounding noise.
    constant = np.ptp(X_train, axis=0) == 0
    return X_train.mean(axis=0), np.where(constant, np.inf, X_train.std(axis=0))


@checked()
def standardize(X_train: Matrix, X_new: Matrix) -> Matrix:
    """Raw X_new scaled by the training mean and population deviation. A constant column is 0."""
    if X_train.shape[1:] != X_new.shape[1:]:
        raise ValueError(
            f"X_train has shape {X_train.shape} and X_new has shape {X_new.shape}, but they need "
            "the same columns. Write a single new row as [[...]]."
        )
    mean, spread = _centre_and_spread(X_train)
    return (X_new - mean) / spread + 0.0  # adding 0 turns -0.0 into 0.0


@checked()
def unscale(theta: Vector, X_train: Matrix) -> Vector:
    """A theta fitted on add_bias(standardize(X_train, ...)), back in the raw columns' units."""
    mean, spread = _centre_and_spread(X_train.reshape(len(X_train), -1))
    if len(theta) != len(mean) + 1:
        raise ValueError(
            f"theta has shape {theta.shape}, but X_train, of shape {X_train.shape}, needs an "
            "intercept and one weight per column. Pass X_train without its ones column."
        )
    weights = theta[1:] / spread
    return np.concatenate([[theta[0] - weights @ mean], weights])


@checked()
def powers(x: Vector, degree: int) -> Matrix:
    """Raw columns x, x², ... up to the degree, with no ones column."""
    columns = np.empty((degree, len(x)))
    for k in range(degree):  # multiplying is many times faster than x ** k
        np.multiply(columns[k - 1] if k else 1, x, out=columns[k])
    return columns.T


def independent_columns(X: Matrix) -> np.ndarray:
    """For each column, whether it adds anything to the columns before it."""
    R = triangle_by_qr(np.zeros(X.shape[1]), (X[rows] for rows in blocks(X)))
    # R has the lengths and angles of the columns in few rows. Keep those that leave the span.
    directions, adds = np.zeros_like(R), np.zeros(len(R), dtype=bool)
    for j, column in enumerate(R.T):
        basis = directions[: adds.sum()]
        rest = column - basis @ column @ basis
        rest -= basis @ rest @ basis  # again, to remove what rounding left
        if np.linalg.norm(rest) > 1e-11 * np.linalg.norm(column):
            directions[len(basis)], adds[j] = rest / np.linalg.norm(rest), True
    return adds
