"""`course fit` beside pandas with scikit-learn, as whole processes: python -m benchmarks.fitting"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

PEER = """
import sys
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score
table = pd.read_csv(sys.argv[1]).dropna()
X, y = pd.get_dummies(table.iloc[:, :-1], drop_first=True), table.iloc[:, -1]
model = LinearRegression() if y.dtype.kind == "f" else LogisticRegression(solver="newton-cholesky")
print(model.fit(X, y).coef_, cross_val_score(model, X, y, cv=5))
"""
# A small process of its own, since a child's peak memory starts from its parent's.
METER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
SIZES = [(10_000, 7), (1_000_000, 7), (1_000_000, 10), (5_000, 1_000)]


def table(m: int, n: int, model: str, mixed: bool) -> pd.DataFrame:
    """Numbers to four places. A mixed table also has counts, labels and gaps."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, n - 1))
    z = X @ rng.normal(size=n - 1) / np.sqrt(n)
    frame = pd.DataFrame((X * np.logspace(0, 2, n - 1) + 50).round(4)).add_prefix("x")
    if mixed:
        frame["x0"] = rng.choice(["north", "south", "east", "west"], m)
        frame["x1"] = rng.poisson(3, m)
        frame["x2"] = frame["x2"].mask(rng.random(m) < 0.05)
    if model == "linear":
        return frame.assign(y=(z + rng.normal(size=m)).round(4))
    return frame.assign(y=np.where(z > rng.logistic(size=m), "yes", "no"))


def measure(*command: object) -> list[float]:
    """Seconds, and megabytes at the peak."""
    said = subprocess.check_output(
        [sys.executable, "-c", METER, sys.executable, *map(str, command)]
    )
    return [float(figure) for figure in said.split()]


def main() -> None:
    print("| Table | Model | Ours | Peer | Times as fast | Our memory | Peer's |")
    print("| --- " * 7 + "|")
    for m, n in SIZES:
        for model, mixed in [("linear", False), ("linear", True), ("logistic", True)]:
            with tempfile.TemporaryDirectory() as folder:
                table(m, n, model, mixed).to_csv(path := Path(folder, "t.csv"), index=False)
                runs = [
                    measure("-m", "course_utils", "fit", path) + measure("-c", PEER, path)
                    for _ in range(5)
                ]
            ours, our_peak, peer, peak = map(statistics.median, zip(*runs, strict=True))
            print(
                f"| {m:,} × {n:,}{', mixed' * mixed} | {model} | {ours:.2f} s | {peer:.2f} s | "
                f"{peer / ours:.1f} | {our_peak:.0f} MB | {peak:.0f} MB |"
            )


if __name__ == "__main__":
    main()
