"""The private half of the lab."""

from pathlib import Path

import numpy as np
import pandas as pd
from helpers import Model, draw_batch, load_birds
from scipy.linalg import lstsq

from course_utils.practice import exercise, probe

HERE = Path(__file__).parent
SPOTS = [(6, 2), (4, 1)]


def lines(rng):
    for m in (4, 9, 30):
        tx = np.column_stack([np.ones(m), rng.normal(size=m).round(1)])
        yield (tx @ [4, 1] + rng.normal(0, 0.3, m)).round(2), tx, rng.normal(size=2).round(1)


def at_a_point(rng):
    return [probe(*line) for line in lines(rng)]


def on_a_grid(rng):
    return [probe(y, tx, rng.normal(size=3), rng.normal(size=2)) for y, tx, _ in lines(rng)]


def for_a_few_steps(rng):
    return [probe(*line, 5, 0.3) for line in lines(rng)]


def ends_nearby(got, want):
    return np.abs(got[1][-1] - want[1][-1]).max() < 0.7


def in_batches(rng):
    return [probe(*line, 3, 400, 0.05, accept=ends_nearby) for line in lines(rng)]


def steps_down(y, tx, w, steps, rate, slope, loss, batch=None):
    losses, path = [], [w]
    for _ in range(steps):
        losses.append(loss(y, tx, w))
        w = w - rate * slope(*(draw_batch(y, tx, batch) if batch else (y, tx)), w)
        path.append(w)
    return losses, path


@exercise(title="The cost", statement="Half the mean squared error.", probes=at_a_point)
def compute_loss(y, tx, w):
    return np.mean((y - tx @ w) ** 2) / 2


@exercise(
    title="Try them all",
    statement="The cost of each intercept (down) with each slope (across).",
    probes=on_a_grid,
    uses=[compute_loss],
)
def grid_search(y, tx, w0s, w1s):
    return np.array([[compute_loss(y, tx, np.array([a, b])) for b in w1s] for a in w0s])


@exercise(title="The gradient", statement="The cost's two slopes.", probes=at_a_point, lesson="04")
def compute_gradient(y, tx, w):
    return tx.T @ (tx @ w - y) / len(y)


@exercise(
    title="Two spots",
    statement="A dictionary of the gradient's length at (6, 2), `far`, and at (4, 1), `near`.",
    uses=[compute_gradient],
)
def steepness():
    far, near = (np.hypot(*compute_gradient(*load_birds(), np.array(w))) for w in SPOTS)
    return {"far": far, "near": near}


@exercise(
    title="Descent",
    statement="Return the cost before each step, and every `w` from the first to the last.",
    probes=for_a_few_steps,
    uses=[compute_loss, compute_gradient],
)
def gradient_descent(y, tx, w, steps, rate):
    return steps_down(y, tx, w, steps, rate, compute_gradient, compute_loss)


@exercise(
    title="In batches",
    statement="The same, with each gradient from `draw_batch`.",
    probes=in_batches,
    uses=[compute_loss, compute_gradient],
)
def stochastic_descent(y, tx, w, batch, steps, rate):
    return steps_down(y, tx, w, steps, rate, compute_gradient, compute_loss, batch)


@exercise(title="Two bad rows", statement="The best `w` for `load_birds(10, wrong_unit=True)`.")
def spoilt_line():
    y, tx = load_birds(10, wrong_unit=True)
    return lstsq(tx, y)[0]


@exercise(title="Another cost", statement="The mean absolute error.", probes=at_a_point)
def compute_mae(y, tx, w):
    return np.mean(np.abs(y - tx @ w))


@exercise(title="Its slopes", statement="A subgradient of that cost.", probes=at_a_point)
def compute_subgradient(y, tx, w):
    return tx.T @ np.sign(tx @ w - y) / len(y)


@exercise(
    title="Its descent",
    statement="Descent on that cost, with batches.",
    probes=in_batches,
    uses=[compute_mae, compute_subgradient],
)
def subgradient_descent(y, tx, w, batch, steps, rate):
    return steps_down(y, tx, w, steps, rate, compute_subgradient, compute_mae, batch)


@exercise(title="Heaviest", statement="Name the species with the greatest mean mass.")
def heaviest():
    return pd.read_csv(HERE / "data/birds.csv").groupby("species")["mass"].mean().idxmax()


def flocks(rng):
    for m in (4, 12, 30):
        kinds = rng.choice(["Adelie", "Gentoo"], m).tolist()
        yield probe(pd.DataFrame({"species": kinds, "mass": rng.integers(3000, 6000, m)}))


@exercise(
    title="By species",
    statement="A table of each `species`, in order, with its mean `mass`.",
    probes=flocks,
)
def by_species(birds):
    return birds.groupby("species", as_index=False)["mass"].mean()


@exercise(
    title="How many",
    statement="A Series of the number of birds of each species.",
    probes=lambda rng: [probe(*one.args, np.size) for one in flocks(rng)],
)
def counted(birds, count):
    return birds.groupby("species")["mass"].agg(count)


def fit_and_predict(Line, y, tx, w):
    model = Line()
    model.fit(tx, y)
    return {"weights": model.weights, "predictions": model.predict(tx[::-1] + w)}


@exercise(
    title="A class",
    statement="`fit` stores the least-squares `weights`, and `predict` gives `predictions`.",
    probes=at_a_point,
    use=fit_and_predict,
)
class Line(Model):
    """A least-squares line."""

    def fit(self, tx, y):
        """Store the weights."""
        self.weights = self._solve(tx.T @ tx, tx.T @ y)

    def _solve(self, a, b):
        return np.linalg.solve(a, b)

    def predict(self, tx):
        return tx @ self.weights


@Line.mistake("intercept dropped")
class _(Line.reference):
    """`predict` leaves out the first weight."""

    def predict(self, tx):
        return tx[:, 1:] @ self.weights[1:]


@exercise(
    title="Your birds", statement="Their mean mass.", personal=("data/birds.csv", 25, ["mass"])
)
def my_mean(birds):
    return birds["mass"].mean()
