"""Homework for lessons 12 and 13: rare classes, ridge, and choosing its penalty."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..maths.design import add_bias, standardize
from ..maths.inputs import Matrix, Vector
from ..maths.metrics import rmse
from ..practice import Probe, exercise, probe, samples, situations


@exercise(
    title="When the fault is rare",
    statement="""
        A classifier flags cracked tiles. In a trial on equal numbers of cracked and sound tiles,
        its recall was 0.9 and its false positive rate was 0.05. It keeps both rates in the
        factory, where only 2% of the tiles are cracked.

        Set `factory_precision` to its precision in the factory, as a number from 0 to 1. Give at
        least three decimals.""",
    hints=[
        "Imagine 10,000 tiles from the factory, and fill in their confusion matrix.",
        "Recall is a share of the cracked tiles, and the false positive rate of the sound ones.",
        "Precision looks only at the tiles that are flagged, rightly or wrongly.",
    ],
    tolerance=2e-3,
    lesson="12",
    section="Precision and recall",
)
def factory_precision() -> float:
    caught = 0.9 * 0.02
    false_alarms = 0.05 * (1 - 0.02)
    return caught / (caught + false_alarms)


@factory_precision.mistake("precision of the trial")
def _() -> float:
    """That is the precision in the trial, where half the tiles were cracked. In the factory there
    are far more sound tiles to raise false alarms."""
    return 0.9 / (0.9 + 0.05)


@factory_precision.mistake("recall for precision")
def _() -> float:
    """That is the recall: of the cracked tiles, the share that is flagged. Precision asks the other
    way round: of the flagged tiles, what share is cracked?"""
    return 0.9


@factory_precision.mistake("false alarms among all tiles")
def _() -> float:
    """You take 5% of all the tiles as false alarms. Only a sound tile can raise one, and not all
    the tiles are sound."""
    return 0.018 / (0.018 + 0.05)


@factory_precision.mistake("divided by the false alarms")
def _() -> float:
    """You divide the cracked tiles that are caught by the false alarms alone. Precision divides by
    every tile that is flagged."""
    return 0.018 / 0.049


def penalised_tables(rng: Generator) -> Iterator[Probe]:
    for (m, n), lam in zip(samples.SIZES, [4.0, 0.5, 20.0, 2.5, 8.0], strict=True):
        _, X, y = samples.linear_case(rng, m, n)
        yield probe(X, y, lam)
    yield probe(X, y, 0.0)
    yield probe(samples.whole(X), samples.whole(y), 2.5, edge=samples.INTEGERS)


@exercise(
    title="Ridge in one jump",
    statement=r"""
        Ridge has a normal equation of its own. Its cost is

        $$J_\lambda(\theta) = \frac{1}{2m} \sum_{i=1}^{m}
        \left(\theta^\top x^{(i)} - y^{(i)}\right)^2 +
        \frac{\lambda}{2m} \sum_{j \ge 1} \theta_j^2$$

        Set its gradient to 0, and rearrange that into the form $A\theta = b$. Then write
        `ridge_solution(X, y, lam)`, which returns the `theta` with the lowest cost. `X` has its
        ones column first, and the intercept is not penalised. Use the columns as they are, with no
        scaling, and solve the equation with NumPy. You may test your result against
        `cu.fit_linear`, but your function must not call it.""",
    hints=[
        "The gradient is Xᵀ(Xθ − y) / m, plus λθⱼ / m for each weight but the intercept. Set it to "
        "0 and multiply by m.",
        "Write the penalty's part as a matrix times θ. `np.eye(n)` is the matrix that leaves θ as "
        "it is. Which of its entries must change?",
        "Gather the two matrices that multiply θ into one, and use `np.linalg.solve`.",
    ],
    probes=penalised_tables,
    also=situations.TABLES,
    tips={"inv": "`np.linalg.solve` needs no inverse, and loses less to rounding."},
    shortcuts=["fit_linear"],
    lesson="13",
    section="Ridge: a price on large weights",
)
def ridge_solution(X: Matrix, y: Vector, lam: float) -> Vector:
    """The theta with the lowest ridge cost."""
    penalty = lam * np.eye(X.shape[1])
    penalty[0, 0] = 0
    A = X.T @ X + penalty
    b = X.T @ y
    return np.linalg.solve(A, b)


@ridge_solution.mistake("intercept penalised")
def _(X: Matrix, y: Vector, lam: float) -> Vector:
    """Your penalty pulls the intercept towards 0 as well. The sum in the cost starts at j = 1, so
    one entry of your matrix should get no λ."""
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


@ridge_solution.mistake("penalty divided by m")
def _(X: Matrix, y: Vector, lam: float) -> Vector:
    """Your penalty is m times too weak. Both parts of the gradient are divided by m, so when you
    multiply through, it leaves both."""
    return ridge_solution(X, y, lam / len(y))


@ridge_solution.mistake("penalty multiplied by m")
def _(X: Matrix, y: Vector, lam: float) -> Vector:
    """Your penalty is m times too strong. In this cost the penalty is divided by m, as the squared
    errors are. Treat both parts alike."""
    return ridge_solution(X, y, lam * len(y))


@ridge_solution.mistake("lam added everywhere")
def _(X: Matrix, y: Vector, lam: float) -> Vector:
    """Adding a number to a matrix adds it to every entry. Each weight's penalty involves that
    weight alone, so λ belongs only on the diagonal."""
    return np.linalg.solve(X.T @ X + lam, X.T @ y)


@ridge_solution.mistake("penalty missing")
def _(X: Matrix, y: Vector, lam: float) -> Vector:
    """This is the plain least-squares `theta`, whatever `lam` is. The penalty has not reached the
    matrix that you solve with."""
    return ridge_solution(X, y, 0)


def training_and_validation(rng: Generator) -> Iterator[Probe]:
    for m, held, n in [(4, 2, 2), (7, 3, 3), (9, 5, 4), (11, 4, 3)]:
        _, X, y = samples.linear_case(rng, m + held, n)
        lams = [0.0, float(rng.integers(1, 5)), float(rng.integers(10, 40))]
        yield probe(X[:m, 1:], y[:m], X[m:, 1:], y[m:], lams[-n:])


@exercise(
    title="A fair trial for each penalty",
    statement="""
        `penalty_scores(raw, y, raw_val, y_val, lams)` should return one RMSE on the validation rows
        for each λ in `lams`, in order. Each model is fitted by your `ridge_solution` to the
        training rows, `raw` and `y`, with the features standardized and a ones column put in
        front. `raw` and `raw_val` have no ones column and no constant column. Nothing may be
        learnt from the validation rows.

        The function runs and its RMSEs look plausible, but it has two faults. Repair it.""",
    hints=[
        "Go through the lines that use `raw_val`. Would each still make sense if the validation "
        "rows arrived one at a time?",
        "An RMSE should say how far the predictions miss. Does anything else go into this one?",
    ],
    probes=training_and_validation,
    uses=[ridge_solution],
    lesson="13",
    section="Choosing by cross-validation",
)
def penalty_scores(
    raw: Matrix, y: Vector, raw_val: Matrix, y_val: Vector, lams: list[float]
) -> Vector:
    """The validation RMSE of a ridge fit for each lam."""
    scaled = (raw - raw.mean(axis=0)) / raw.std(axis=0)
    scaled_val = (raw_val - raw.mean(axis=0)) / raw.std(axis=0)
    X = np.column_stack([np.ones(len(y)), scaled])
    X_val = np.column_stack([np.ones(len(y_val)), scaled_val])
    rmses = []
    for lam in lams:
        theta = ridge_solution(X, y, lam)
        total = np.sum((X_val @ theta - y_val) ** 2)
        rmses.append(np.sqrt(total / len(y_val)))
    return np.array(rmses)


@penalty_scores.broken
def _(raw: Matrix, y: Vector, raw_val: Matrix, y_val: Vector, lams: list[float]) -> Vector:
    """The validation RMSE of a ridge fit for each lam."""
    scaled = (raw - raw.mean(axis=0)) / raw.std(axis=0)
    scaled_val = (raw_val - raw_val.mean(axis=0)) / raw_val.std(axis=0)
    X = np.column_stack([np.ones(len(y)), scaled])
    X_val = np.column_stack([np.ones(len(y_val)), scaled_val])
    rmses = []
    for lam in lams:
        theta = ridge_solution(X, y, lam)
        total = np.sum((X_val @ theta - y_val) ** 2) + lam * np.sum(theta[1:] ** 2)
        rmses.append(np.sqrt(total / len(y_val)))
    return np.array(rmses)


def _scaled(by: Matrix, raw: Matrix) -> Matrix:
    return add_bias(standardize(by, raw))


def _scores(X: Matrix, y: Vector, X_val: Matrix, y_val: Vector, lams: list[float]) -> Vector:
    return np.array([rmse(y_val, X_val @ ridge_solution(X, y, lam)) for lam in lams])


@penalty_scores.mistake("validation rows scaled by themselves")
def _(raw: Matrix, y: Vector, raw_val: Matrix, y_val: Vector, lams: list[float]) -> Vector:
    """One fault is mended: the result is a true RMSE. But the validation rows are still on a scale
    of their own, and the weights make sense only on the scale where they were learnt."""
    return _scores(_scaled(raw, raw), y, _scaled(raw_val, raw_val), y_val, lams)


@penalty_scores.mistake("penalty in the score")
def _(raw: Matrix, y: Vector, raw_val: Matrix, y_val: Vector, lams: list[float]) -> Vector:
    """One fault is mended: the scaling is right. But two models that made the same predictions
    could still get different results. The penalty steers the fit, and has no part in judging it."""
    squares = [np.sum(ridge_solution(_scaled(raw, raw), y, lam)[1:] ** 2) for lam in lams]
    fair = penalty_scores(raw, y, raw_val, y_val, lams)
    return np.sqrt(fair**2 + np.multiply(lams, squares) / len(y_val))


@penalty_scores.mistake("scaled by all the rows")
def _(raw: Matrix, y: Vector, raw_val: Matrix, y_val: Vector, lams: list[float]) -> Vector:
    """Both sets now share one scale, but the validation rows helped to set it. That is a leak, and
    with a penalty it changes the fit."""
    both = np.vstack([raw, raw_val])
    return _scores(_scaled(both, raw), y, _scaled(both, raw_val), y_val, lams)


@penalty_scores.mistake("deviation of the validation rows")
def _(raw: Matrix, y: Vector, raw_val: Matrix, y_val: Vector, lams: list[float]) -> Vector:
    """The validation rows are now shifted by the right mean, but scaling takes two numbers for each
    column. Where does the other come from?"""
    X_val = add_bias((raw_val - raw.mean(axis=0)) / raw_val.std(axis=0))
    return _scores(_scaled(raw, raw), y, X_val, y_val, lams)


@penalty_scores.mistake("scored on the training rows")
def _(raw: Matrix, y: Vector, raw_val: Matrix, y_val: Vector, lams: list[float]) -> Vector:
    """These are the errors on the training rows, which always favour the smallest penalty. Judge
    each fit on rows that it has not seen."""
    return penalty_scores(raw, y, raw, y, lams)
