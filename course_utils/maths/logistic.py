"""Logistic regression: probabilities, cost, gradient and decisions, and softmax."""

import numpy as np

from .inputs import Indices, Matrix, Vector, checked


@checked()
def sigmoid(z: Vector) -> Vector:
    """1 / (1 + exp(-z)) for each entry of z, written so that no exp can overflow."""
    with np.errstate(under="ignore"):
        return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


@checked(labels=True)
def logistic_cost(theta: Vector, X: Matrix, y: Vector) -> float:
    """Mean log loss of the scores X @ theta against 0/1 labels."""
    z = X @ theta
    # -y log σ(z) - (1 - y) log(1 - σ(z)), rearranged so that no log sees a rounded 0.
    losses = y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z)
    return float(np.mean(losses))


@checked(labels=True)
def logistic_gradient(theta: Vector, X: Matrix, y: Vector) -> Vector:
    """The slope of logistic_cost along each entry of theta."""
    scores = X @ theta
    probabilities = sigmoid(scores)
    errors = probabilities - y
    return X.T @ errors / len(y)


@checked()
def classify(theta: Vector, X: Matrix, threshold: float = 0.5) -> Indices:
    """1 for each row whose probability is at least the threshold, else 0."""
    scores = X @ theta
    probabilities = sigmoid(scores)
    return (probabilities >= threshold).astype(int)


@checked()
def softmax(scores: Matrix) -> Matrix:
    """Each row of scores as probabilities that add up to 1."""
    # A shift cancels in the fraction, and this one leaves exp nothing above 0 to overflow on.
    shifted = scores - scores.max(axis=1, keepdims=True)
    sizes = np.exp(shifted)
    return sizes / sizes.sum(axis=1, keepdims=True)
