"""fit_linear and fit_logistic beside scikit-learn and statsmodels: python -m benchmarks.solvers"""

import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

import course_utils as cu
from course_utils.maths.inputs import Matrix, Vector

from .timing import seconds


def problem(m: int, features: int = 20) -> tuple[Matrix, Vector, Vector]:
    """Features off zero, with scales from 0.1 to 100."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, features + 1))
    z = X[:, 1:] @ rng.normal(size=features) / 3
    X += 2
    X *= np.logspace(-1, 2, features + 1)
    X[:, 0] = 1
    return X, z + rng.normal(size=m), (rng.random(m) < cu.sigmoid(z)) * 1.0


def race(solvers: dict[str, Callable[[], Vector]]) -> None:
    thetas = {name: solve() for name, solve in solvers.items()}
    times = {name: seconds(solve, 5) for name, solve in solvers.items()}
    ours = next(iter(solvers))
    for name in solvers:
        gap = np.abs(thetas[name] / thetas[ours] - 1).max()
        print(f"| {name} | {times[name]:.2f} | {times[name] / times[ours]:.1f} | {gap:.0e} |")


def small_jobs(m: int = 3_000, steps: int = 1_000) -> None:
    """What the lessons call, beside a loop that a learner could write, or scikit-learn."""
    X, y, _ = problem(m, 7)
    Z, start = cu.add_bias(cu.standardize(X[:, 1:], X[:, 1:])), np.zeros(8)

    def loop(with_costs: bool) -> None:
        theta, costs = start, []
        for _ in range(steps):
            theta = theta - 0.001 * (Z.T @ (Z @ theta - y)) / m
            if with_costs:
                costs.append(np.mean((Z @ theta - y) ** 2) / 2)

    descend = partial(cu.descend, cu.linear_cost, cu.linear_gradient, Z, y, start, 0.001, steps)
    jobs: list[tuple[str, Callable[[], object], str, Callable[[], object]]] = [
        ("gradient_descent", partial(cu.gradient_descent, Z, y, start, 0.001, steps),
         "a plain loop", partial(loop, False)),
        ("descend", descend, "a plain loop", partial(loop, False)),
        ("descend", descend, "a loop that also keeps the costs", partial(loop, True)),
        ("powers", partial(cu.powers, y, 9),
         "PolynomialFeatures", partial(PolynomialFeatures(9).fit_transform, y[:, None])),
        ("fit_linear", partial(cu.fit_linear, X, y),
         "LinearRegression", partial(LinearRegression().fit, X[:, 1:], y)),
    ]  # fmt: skip
    print("| Ours | ms | Beside | ms |\n| --- | --- | --- | --- |")
    for name, ours, peer, theirs in jobs:
        print(
            f"| {name} | {1e3 * seconds(ours, 15):.2f} | {peer} | {1e3 * seconds(theirs, 15):.2f} |"
        )


def main() -> None:
    X, y, labels = problem(1_000_000)
    raw = np.ascontiguousarray(X[:, 1:])

    def scikit(model: LinearRegression, target: Vector) -> Vector:
        model.fit(raw, target)
        return np.r_[model.intercept_, model.coef_.ravel()]

    newton = LogisticRegression(C=1e15, solver="newton-cholesky", tol=1e-8)
    print(
        "| Solver | Seconds | Times ours | Largest relative gap in θ |\n| --- | --- | --- | --- |"
    )
    race({
        "fit_linear": lambda: cu.fit_linear(X, y).theta,
        "LinearRegression": partial(scikit, LinearRegression(), y),
        "statsmodels OLS": lambda: sm.OLS(y, X).fit().params,
    })  # fmt: skip
    race({
        "fit_logistic": lambda: cu.fit_logistic(X, labels).theta,
        "LogisticRegression, newton-cholesky": partial(scikit, newton, labels),
        "statsmodels Logit": lambda: sm.Logit(labels, X).fit(disp=False).params,
    })  # fmt: skip
    for m in (1_000_000, 10_000_000):
        big, *targets = problem(m)
        for fit, target in zip((cu.fit_linear, cu.fit_logistic), targets, strict=True):
            taken = seconds(partial(fit, big, target), 3)
            tracemalloc.start()
            fit(big, target)
            extra = tracemalloc.get_traced_memory()[1] / big.nbytes
            tracemalloc.stop()
            print(f"{fit.__name__}, {m:,} rows: {taken:.2f} s, extra memory {extra:.0%} of X")
    small_jobs()


if __name__ == "__main__":
    main()
