"""How often the 95% intervals of fit_table hold the truth: python -m benchmarks.coverage"""

import numpy as np
import pandas as pd

import course_utils as cu

# The model, its rows and features, how many of those have gaps, and what share of each is empty.
SETTINGS = [
    ("linear", 6, 1, 0, 0), ("linear", 10, 2, 0, 0), ("linear", 20, 2, 0, 0),
    ("logistic", 40, 2, 0, 0),
    ("linear", 500, 2, 1, 0.24), ("linear", 500, 2, 1, 0.26), ("linear", 500, 2, 2, 0.45),
    ("logistic", 500, 2, 1, 0.4),
    ("linear", 300, 14, 14, 0.3), ("logistic", 400, 5, 5, 0.3),
]  # fmt: skip


def trials(model: str, m: int, n: int, gappy: int, share: float, count: int) -> tuple[float, float]:
    """The share of intervals that hold the true weight, and the mean weight over the true one.

    The features are correlated, so a fault in one weight spreads. A separable draw is skipped.
    """
    rng, covered, ratios = np.random.default_rng(7), list[np.ndarray](), []
    truth = np.resize([2.0, -1.0], n) / (1 if model == "linear" else 4)
    while len(covered) < count:
        X = rng.normal(size=(m, n)) + rng.normal(size=(m, 1))
        noise = rng.normal(size=m) if model == "linear" else rng.logistic(size=m)
        y = X @ truth + noise
        X[:, :gappy][rng.random((m, gappy)) < share] = np.nan
        table = pd.DataFrame(X).assign(y=y if model == "linear" else y > 0)
        try:
            fit = cu.fit_table(table, features=range(n)).fit
        except cu.FitError:
            continue
        low, high = fit.intervals()[1:].T
        covered.append((low < truth) & (truth < high))
        ratios.append(fit.theta[1:] / truth)
    return float(np.mean(covered)), float(np.mean(ratios))


def main() -> None:
    print("| Model | Rows | Features | Gaps | Intervals that hold | Mean weight over true |")
    print("| --- " * 6 + "|")
    for model, m, n, gappy, share in SETTINGS:
        covered, ratio = trials(model, m, n, gappy, share, count=2000 // n)
        gaps = f"{share:.0%} of {gappy}" if gappy else "none"
        print(f"| {model} | {m} | {n} | {gaps} | {covered:.1%} | {ratio:.2f} |")


if __name__ == "__main__":
    main()
