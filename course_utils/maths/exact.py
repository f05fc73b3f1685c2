"""The one sum that limits least squares, computed with twice the digits of a float.

Near the answer, X'(y - X theta) is a tiny difference of large numbers. A float product or sum
equals its rounded value plus an error that is itself a float, so both can be kept.
"""

import numpy as np

from .inputs import Matrix, Vector
from .problem import blocks


def _halves(a: Vector) -> tuple[Vector, Vector]:
    """Two floats of 26 bits that add up to a, so that their products are exact (Veltkamp)."""
    stretched = (2**27 + 1) * a
    high = stretched - (stretched - a)
    return high, a - high


def _product(a: Vector, b: Vector) -> tuple[Vector, Vector]:
    """a * b, and what rounding took from it (Dekker)."""
    rounded = a * b
    (a1, a2), (b1, b2) = _halves(a), _halves(b)
    return rounded, (a1 * b1 - rounded) + a1 * b2 + a2 * b1 + a2 * b2


def _sum(a: Vector, b: Vector) -> tuple[Vector, Vector]:
    """a + b, and what rounding took from it (Knuth)."""
    rounded = a + b
    part = rounded - a
    return rounded, (a - (rounded - part)) + (b - part)


def _total(terms: Matrix, lost: Matrix, axis: int) -> tuple[Vector, Vector]:
    """The sum of terms and of what they lost, as a float and a remainder (Rump).

    Adding and removing a large power of two rounds each term to a grid, on which sums are exact.
    """
    reach = 2 * terms.shape[axis] * np.abs(terms).max(axis, keepdims=True)
    large = np.ldexp(1.0, np.frexp(reach)[1])
    coarse = (terms + large) - large
    return _sum(coarse.sum(axis), (terms - coarse + lost).sum(axis))


def exact_pull(theta: Vector, X: Matrix, y: Vector) -> Vector:
    """X'(y - X theta), without the cancellation that spoils it in plain floats."""
    pull, remainder = np.zeros(len(theta)), np.zeros(len(theta))
    for rows in blocks(X, 2**14):
        columns = np.ascontiguousarray(X[rows].T)
        scores, lost_in_scores = _total(*_product(columns, theta[:, None]), axis=0)
        residuals, lost = _sum(y[rows], -scores)
        terms, lost_in_terms = _product(columns, residuals)
        part, rest = _total(terms, lost_in_terms + columns * (lost - lost_in_scores), axis=1)
        pull, lost_in_pull = _sum(pull, part)
        remainder += rest + lost_in_pull
    return pull + remainder
