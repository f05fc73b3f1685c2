"""A fitted model: theta, predictions, and how sure each weight is."""

from collections.abc import Sequence
from functools import cached_property
from statistics import NormalDist
from typing import Any, Literal

import numpy as np

from .inputs import Indices, Matrix, Vector, checked
from .logistic import classify, sigmoid
from .problem import FitError, Problem, blocks, triangle, weighted_rows

Model = Literal["linear", "logistic"]
Errors = Literal["HC3", "classical"]
FEW = 10  # rows, which are too few to measure their own scatter


class Fit:
    """What fit_linear and fit_logistic return. It refers to X and y, and does not copy them."""

    def __init__(
        self, model: Model, theta: Vector, problem: Problem, cautions: Sequence[str] = ()
    ) -> None:
        self.model, self.theta, self.cautions = model, theta, list(cautions)
        self.names, self.lam, self.rows = problem.names, problem.lam, len(problem.y)
        self._problem = problem
        self._sample = self._sample_rows()

    def _sample_rows(self) -> Matrix:
        every = slice(None, None, self.rows // 1000 + 1)
        return np.column_stack([self._problem.X[every], self._problem.y[every]])

    def predict(self, X: Any) -> Vector:
        """For each row of X, the predicted value; for a logistic fit, the probability of 1."""
        scores = _scores(self.theta, X)
        return scores if self.model == "linear" else sigmoid(scores)

    def classify(self, X: Any, threshold: float = 0.5) -> Indices:
        """For a logistic fit, 1 where the probability is at least the threshold."""
        if self.model == "linear":
            raise ValueError("A linear fit has no classes. Use predict, or fit_logistic.")
        return classify(self.theta, X, threshold)

    def _kind(self, kind: Errors | None) -> Errors:
        allowed: list[Errors] = ["HC3", "classical"] if self.model == "linear" else ["classical"]
        if kind is not None and kind not in allowed:
            raise ValueError(f"kind is {kind!r}, but a {self.model} fit offers {allowed}.")
        return kind or allowed[0]

    @cached_property
    def whitening(self) -> Matrix:
        """W for which W W' is the inverse of the summed cost's curvature."""
        X, R = self._problem.X, self._problem.R
        if self.model == "logistic":
            gram = sum(block.T @ block for block in weighted_rows(self.theta, X))
            R, _ = triangle(np.asarray(gram), np.zeros(len(R)), weighted_rows(self.theta, X))
        return np.linalg.inv(R)

    @cached_property
    def _linear_covariances(self) -> tuple[dict[Errors, Matrix], np.ndarray]:
        """Both kinds, and which weights are those of a category with few of the table's rows."""
        X, W, (m, n) = self._problem.X, self.whitening, self._problem.X.shape
        residuals = self._problem.y - X @ self.theta
        noise = residuals @ residuals / (m - n)
        middle, fourth_powers = np.zeros((n, n)), np.zeros(n)
        for rows in blocks(X):
            Q = W.T @ X[rows].T
            free = 1 - np.einsum("ji,ji->i", Q, Q)  # one minus each row's leverage
            fourth_powers += np.square(np.square(W @ Q[:, free < 1 - 1 / FEW])).sum(axis=1)
            # A row that alone decides a weight leaves no residual, so it gets the usual noise.
            Q *= np.where(free > 1e-9, residuals[rows] / np.maximum(free, 1e-9), np.sqrt(noise))
            middle += Q @ Q.T
        # (Σa²)² / Σa⁴ counts the rows that matter, where a is each row's share in a weight.
        thin = np.square(W).sum(axis=1) ** 2 < min(FEW, (m - n) / FEW) * fourth_powers
        thin[thin] = [np.isin(X[:, j], (0, 1)).all() for j in np.flatnonzero(thin)]
        return {"HC3": W @ middle @ W.T, "classical": noise * W @ W.T}, thin

    def covariance(self, kind: Errors | None = None) -> Matrix:
        """How theta would vary between samples. HC3 lets the noise differ from row to row."""
        kind = self._kind(kind)
        if self.lam:
            raise FitError("A penalty pulls theta off centre, so standard errors need lam=0.")
        if self.rows == len(self.theta):
            raise FitError("Standard errors need more rows than columns.")
        if not np.array_equal(self._sample, self._sample_rows()):
            raise FitError("X or y was changed after the fit. Fit again.")
        if self.model == "logistic":
            return self.whitening @ self.whitening.T
        return self._linear_covariances[0][kind].copy()

    def standard_errors(self, kind: Errors | None = None) -> Vector:
        return np.sqrt(np.diag(self.covariance(kind)))

    def _scale(self, kind: Errors | None) -> tuple[Vector, float]:
        """The errors and the degrees of freedom behind intervals and p-values.

        Two or three rows often agree by chance, so such a category's is at least the classical one.
        """
        errors = self.standard_errors(kind)
        if self.model == "logistic":
            return errors, np.inf
        least = self.standard_errors("classical") * self._linear_covariances[1]
        return np.maximum(errors, least), self.rows - len(self.theta)

    def intervals(self, level: float = 0.95, kind: Errors | None = None) -> Matrix:
        """A confidence interval for each entry of theta, as rows [low, high]."""
        if not 0 < level < 1:
            raise ValueError(f"level is {level!r}, but must be between 0 and 1, such as 0.95.")
        errors, freedom = self._scale(kind)
        reach = _student_t(freedom, (1 + level) / 2) * errors
        return np.column_stack([self.theta - reach, self.theta + reach])

    def p_values(self, kind: Errors | None = None) -> Vector:
        """For each weight, the chance of one as far from 0 if its true value were 0."""
        from scipy import special  # here, so that fitting needs only NumPy

        errors, freedom = self._scale(kind)
        return 2 * special.stdtr(freedom, -np.abs(self.theta) / errors)

    def summary(self, errors: bool = True, theta: Vector | None = None) -> str:
        """A table of the weights, with standard errors and 95% intervals where they exist.

        Pass `theta` to show the same weights in other units.
        """
        title = f"{self.model.capitalize()} fit to {self.rows:,} rows"
        columns, notes = {"weight": self.theta if theta is None else theta}, list(self.cautions)
        try:
            if errors:
                low, high = self.intervals().T
                columns |= {f"{self._kind(None)} error": self.standard_errors()}
                columns |= {"95% from": low, "to": high}
                if (self._scale(None)[0] > self.standard_errors()).any():
                    notes.append("Where a category has few rows, its interval is widened.")
        except FitError as reason:
            notes.append(str(reason))
        width = max(map(len, self.names))
        lines = [title + (f", lam = {self.lam:g}" if self.lam else "")]
        lines.append(" " * width + "".join(f"{heading:>17}" for heading in columns))
        for name, *values in zip(self.names, *columns.values(), strict=True):
            lines.append(name.ljust(width) + "".join(f"{readable(value):>17}" for value in values))
        return "\n".join(lines + notes)

    def __repr__(self) -> str:
        return self.summary(errors=False)


def _student_t(freedom: float, share: float) -> float:
    """The value below which this share of Student's t lies."""
    if freedom >= 2_000:  # Fisher's series is then good to nine digits, and SciPy is slow to load
        z = NormalDist().inv_cdf(share)
        return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    from scipy import special

    return special.stdtrit(freedom, share)


def readable(number: float) -> str:
    """Six digits, with no exponent for a large number."""
    return f"{number:,.0f}" if 1e5 <= abs(number) < 1e13 else f"{number:,.6g}"


@checked()
def _scores(theta: Vector, X: Matrix) -> Vector:
    return X @ theta
