"""What both solvers share: checked data, the triangle R with R'R = X'X, and why a fit can fail."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from .inputs import RULES, Matrix, Vector, as_matrix, as_vector, require_finite, require_matching

MAX_COLUMNS = 2_000
WELL_CONDITIONED = 1e4  # up to this condition number, forming X'X keeps half the digits
SINGULAR = 1e12  # past this, columns differ by little more than rounding
WAY_OUT = "or add a penalty such as lam=1"


class FitError(InputError):
    """The data has no single best theta. The message names the cause and the way out."""


class CollinearError(FitError):
    """A column is constant, or can be computed from the others."""


def blocks(X: Matrix, entries: int = 2**16) -> Iterator[slice]:
    """Runs of rows small enough to stay in the processor's cache."""
    size = max(entries // X.shape[1], 4 * X.shape[1])
    return (slice(start, start + size) for start in range(0, len(X), size))


def weighted_rows(theta: Vector, X: Matrix) -> Iterator[Matrix]:
    """Blocks of X, each row times √(p(1 - p)). Their Gram matrix is the log loss's curvature."""
    for rows in blocks(X):
        odds = np.exp(-np.abs(X[rows] @ theta))
        yield X[rows] * (np.sqrt(odds) / (1 + odds))[:, None]


def condition(R: Matrix) -> float:
    """How much errors can grow, once every column has length 1 so that units do not matter.

    It is within a factor of √n of the condition number, and needs no singular values.
    """
    if not R.diagonal().all():
        return np.inf
    with np.errstate(all="ignore"):
        size = np.linalg.norm(np.linalg.inv(R / np.linalg.norm(R, axis=0)))
    return float(np.nan_to_num(size, nan=np.inf))


def triangle(gram: Matrix, penalty: Vector, rows: Iterable[Matrix]) -> tuple[Matrix, float]:
    """R with R'R = gram + diag(penalty), and its condition. `gram` was made from these `rows`.

    Cholesky is fast but squares the condition number. Where that matters, QR reads the rows again.
    """
    try:
        R = np.linalg.cholesky(gram + np.diag(penalty), upper=True)
        if (growth := condition(R)) < WELL_CONDITIONED:
            return R, growth
    except np.linalg.LinAlgError:
        pass
    R = triangle_by_qr(penalty, rows)
    return R, condition(R)


def triangle_by_qr(penalty: Vector, rows: Iterable[Matrix]) -> Matrix:
    R: Any = np.diag(np.sqrt(penalty))
    for block in rows:
        R = np.linalg.qr(np.vstack([R, block]), mode="r")
    return R


def solve_gram(R: Matrix, b: Vector) -> Vector:
    """The x with R'R x = b, by substitution forwards through R' and then backwards through R."""
    if not np.isfinite(b).all():
        raise FitError("The data holds numbers too large to multiply. Use larger units.")
    x = b.copy()
    for i in range(len(x)):
        x[i] = (x[i] - R[:i, i] @ x[:i]) / R[i, i]
    for i in reversed(range(len(x))):
        x[i] = (x[i] - R[i, i + 1 :] @ x[i + 1 :]) / R[i, i]
    return x


class Problem:
    """X, y and a penalty, known to be finite and to have columns that can be told apart."""

    def __init__(self, X: Any, y: Any, lam: float, names: Sequence[str] | None) -> None:
        self.X, self.y, self.lam = as_matrix("X", X), as_vector("y", y), RULES["lam"]("lam", lam)
        require_matching({"X": self.X, "y": self.y})
        require_finite("y", self.y)
        m, n = self.X.shape
        if not 0 < n <= MAX_COLUMNS:
            raise FitError(f"X has {n:,} columns, and a fit takes from 1 to {MAX_COLUMNS:,}.")
        if n > m and not lam:
            raise FitError(
                f"X has more columns ({n}) than rows ({m}), so many thetas fit it equally well. "
                f"Use fewer columns or more rows, {WAY_OUT}."
            )
        with np.errstate(all="ignore"):
            gram = self.X.T @ self.X
        if not np.isfinite(gram).all():  # a NaN anywhere in X shows here, which saves a pass
            require_finite("X", self.X)
            raise FitError("X holds numbers too large to square. Use larger units.")
        self.has_intercept = bool(gram[0, 0] == m and (self.X[:, 0] == 1).all())
        self.names = self._names(getattr(X, "columns", None) if names is None else names)
        self.penalty = np.full(n, float(lam))
        self.penalty[0] *= not self.has_intercept
        self.R, self.condition = triangle(gram, self.penalty, (self.X[r] for r in blocks(self.X)))
        if self.condition > SINGULAR:
            raise CollinearError(self._why_singular())

    def _names(self, given: Sequence[str] | None) -> list[str]:
        n = self.X.shape[1]
        first = ["intercept"] * self.has_intercept
        if given is None:
            return first + [f"x{j}" for j in range(len(first), n)]
        if len(given) not in (n, n - len(first)):
            raise ValueError(f"names has {len(given)} entries, but X has {n} columns.")
        return first[: n - len(given)] + [str(name) for name in given]

    def _why_singular(self) -> str:
        way_out = "or raise lam" if self.lam else WAY_OUT
        flat = np.ptp(self.X, axis=0) == 0
        useless = flat & ((self.X[0] == 0) | (np.cumsum(flat & (self.X[0] != 0)) > 1))
        if useless.any():
            return (
                f"Constant columns cannot be told from the intercept: {self.listed(useless)}. "
                f"Leave them out, {way_out}."
            )
        lengths = np.linalg.norm(self.R, axis=0)
        _, sizes, directions = np.linalg.svd(self.R / np.where(lengths, lengths, 1))
        involved = np.abs(directions[sizes <= max(sizes[0] / SINGULAR, sizes[-1])]).max(0) > 1e-8
        return (
            f"These columns are collinear: {self.listed(involved)}. One can be computed from the "
            f"others, so no single theta is best. Leave one out, {way_out}."
        )

    def listed(self, chosen: np.ndarray) -> str:
        names = [repr(name) for name, pick in zip(self.names, chosen, strict=True) if pick]
        return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if names[8:] else "")
