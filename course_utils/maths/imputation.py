"""Multiple imputation: fill the gaps at random many times, fit each table, and pool the fits.

One best guess for a gap would bias the weights, and would hide that it is a guess.
"""

from collections.abc import Iterator

import numpy as np

from .fit import Errors, Fit
from .inputs import Matrix, Vector

TABLES = 40
# In rows' worth of noise. With too few whole rows and none of this, the model drifts to one that
# fits them exactly, and the intervals shrink to nothing. More would pull the weights towards 0.
PRIOR = 0.2
SETTLING, SPACING = 200, 8  # rounds before the first table, and between two


def imputations(X: Matrix, y: Vector) -> Iterator[Matrix]:
    """X with each NaN drawn from a normal model of all the columns and y (data augmentation).

    Each round draws the model given the filled table, and then the gaps given the model.
    """
    rng, table = np.random.default_rng(0), np.column_stack([X, y])
    gaps, (m, n) = np.isnan(table), table.shape
    centre, spread = np.nanmean(table, axis=0), np.nanstd(table, axis=0)
    Z = np.where(gaps, rng.normal(size=(m, n)), (table - centre) / np.where(spread, spread, 1))
    groups, per_row = [], gaps.sum(axis=1)  # rows with equally many gaps are drawn together
    for count in np.unique(per_row[per_row > 0]):
        rows = np.flatnonzero(per_row == count)
        groups.append((rows[:, None], np.nonzero(gaps[rows])[1].reshape(-1, count)))
    for round_ in range(SETTLING + TABLES * SPACING):
        centred = Z - Z.mean(axis=0)
        root = np.linalg.cholesky(centred.T @ centred + PRIOR * np.eye(n))
        wishart = np.tril(rng.normal(size=(n, n)), -1) + np.diag(
            np.sqrt(rng.chisquare(m - 1 - np.arange(n)))
        )
        half = np.linalg.solve(root.T, wishart)
        precision = half @ half.T
        # A pull with noise of covariance `precision` moves the gaps to a draw of their own.
        shift = np.linalg.solve(half.T, rng.normal(size=n)) / np.sqrt(m)
        pull = (rng.normal(size=(m, n)) - (centred - shift) @ half) @ half.T
        for rows, columns in groups:
            among_gaps = precision[columns[:, :, None], columns[:, None, :]]
            Z[rows, columns] += np.linalg.solve(among_gaps, pull[rows, columns, None])[..., 0]
        if round_ >= SETTLING and round_ % SPACING == 0:
            yield np.where(gaps, Z * spread + centre, table)[:, :-1]


class Pooled(Fit):
    """The mean of the fits. Its errors add their disagreement to their own (Rubin's rules)."""

    def __init__(self, fits: list[Fit]) -> None:
        thetas = np.array([fit.theta for fit in fits])
        super().__init__(fits[0].model, thetas.mean(axis=0), fits[0]._problem, fits[0].cautions)
        self._fits, self._between = fits, (1 + 1 / len(fits)) * np.cov(thetas.T)

    def covariance(self, kind: Errors | None = None) -> Matrix:
        return np.mean([fit.covariance(kind) for fit in self._fits], axis=0) + self._between

    def _scale(self, kind: Errors | None) -> tuple[Vector, float]:
        return self.standard_errors(kind), min(len(self._fits) - 1, self.rows - len(self.theta))
