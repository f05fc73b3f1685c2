"""Homework for lessons 09 to 11: log-odds, the log loss and its gradient."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..maths.inputs import Matrix, Vector
from ..maths.logistic import sigmoid
from ..practice import Edge, Probe, exercise, probe, samples, situations


@exercise(
    title="A sigmoid through two points",
    statement=r"""
        A model gives the probability that a seed sprouts after soaking for $t$ hours as
        $p = \sigma(\theta_0 + \theta_1 t)$. It says 0.2 for 2 hours, and 0.9 for 6 hours.

        Set `sprouting_theta` to the list $[\theta_0, \theta_1]$. Give at least two decimals, and
        round only at the end.""",
    hints=[
        "The probabilities lie on a curve. On which scale is the same model a straight line?",
        "Turn each probability into a score, with the natural logarithm of its odds.",
        "You now have two points on a line. Find its slope, and then go back to t = 0.",
    ],
    tolerance=5e-3,
    lesson="09",
    section="What the score means",
)
def sprouting_theta() -> list[float]:
    score_at_2 = np.log(0.2 / 0.8)
    score_at_6 = np.log(0.9 / 0.1)
    weight = (score_at_6 - score_at_2) / (6 - 2)
    return [score_at_2 - 2 * weight, weight]


def _line_through(at_2: float, at_6: float) -> list[float]:
    weight = (at_6 - at_2) / 4
    return [at_2 - 2 * weight, weight]


@sprouting_theta.mistake("line through the probabilities")
def _() -> list[float]:
    """Your line passes through 0.2 and 0.9 themselves, and the sigmoid would then change both. The
    line gives the scores, so find which scores have those probabilities."""
    return _line_through(0.2, 0.9)


@sprouting_theta.mistake("odds for log-odds")
def _() -> list[float]:
    """Your line passes through the two odds. Each hour multiplies the odds by the same number, so
    they lie on a curve. One more step turns them into scores."""
    return _line_through(0.25, 9)


@sprouting_theta.mistake("log of the probability")
def _() -> list[float]:
    """You take the logarithm of each probability, which does not undo the sigmoid. The score is
    the logarithm of the odds."""
    return _line_through(np.log(0.2), np.log(0.9))


@sprouting_theta.mistake("logarithm to base 10")
def _() -> list[float]:
    """Your logarithms are to base 10, as with a calculator's log key. The sigmoid is built on e, so
    it takes the natural logarithm: ln, or `np.log`."""
    return _line_through(np.log10(0.25), np.log10(9))


@sprouting_theta.mistake("intercept at the first point")
def _() -> list[float]:
    """The weight is right, but your intercept is the score at 2 hours. It should be the score at 0
    hours."""
    return [np.log(0.25), np.log(36) / 4]


HUGE_SCORES = Edge(
    "overflow on large scores",
    "Your cost is right on ordinary scores and wrong on large ones, such as 800. There `exp` "
    "overflows, probabilities round to 0 or 1, and clipping charges too little. Lesson 10 has a "
    "NumPy function that finds the loss straight from the score.",
)


def signed_labels(rng: Generator) -> Iterator[Probe]:
    for m, n in samples.SIZES:
        theta, X, y = samples.logistic_case(rng, m, n)
        yield probe(theta, X, 2 * y - 1)
    X = np.column_stack([np.ones(4), [-8, -8, 8, 8] + samples.numbers(rng, 4) / 10])
    yield probe(np.array([2.0, 100.0]), X, np.array([1.0, -1.0, 1.0, -1.0]), edge=HUGE_SCORES)


@exercise(
    title="Labels of −1 and +1",
    statement=r"""
        Some books label the two classes −1 and +1, in place of 0 and 1. The model is unchanged:
        $\sigma(\theta^\top x)$ is the probability of +1, and each row pays minus the natural
        logarithm of the probability given to its label.

        `signed_cost(theta, X, signs)` should return the mean of those losses, where `signs` holds
        the labels, each −1 or +1. It should be right even for scores of ±800. This version was
        copied from a program for 0/1 labels, and has two faults. Repair it, without calling
        `cu.logistic_cost`. Get the ordinary scores right first, and then the large ones.""",
    hints=[
        "The formula uses the label as a switch that turns one of its two terms off. Put −1 in it. "
        "Is either term off?",
        "Once ordinary scores work, think about a score of 800. What is stored in `p`, and what is "
        "the logarithm of `1 - p`?",
        "A row labelled +1 pays log(1 + exp(−z)), and one labelled −1 pays log(1 + exp(z)). "
        "`np.logaddexp` can find either without overflow.",
    ],
    probes=signed_labels,
    shortcuts=["logistic_cost"],
    lesson="10",
    section="The log loss",
)
def signed_cost(theta: Vector, X: Matrix, signs: Vector) -> float:
    """The mean log loss, for labels of -1 and +1."""
    z = X @ theta
    losses = np.logaddexp(0, -signs * z)
    return float(np.mean(losses))


@signed_cost.broken
def _(theta: Vector, X: Matrix, signs: Vector) -> float:
    """The mean log loss, for labels of -1 and +1."""
    z = X @ theta
    p = 1 / (1 + np.exp(-z))
    losses = -signs * np.log(p) - (1 - signs) * np.log(1 - p)
    return float(np.mean(losses))


@signed_cost.mistake("overflow on large scores")
def _(theta: Vector, X: Matrix, signs: Vector) -> float:
    """The labels are now handled rightly, but a large score still gives NaN or infinity. There
    `exp` overflows, or a probability is stored as exactly 0 or 1 and you take log 0. Lesson 10 has
    a NumPy function that finds the loss straight from the score."""
    p, y = 1 / (1 + np.exp(-X @ theta)), (signs + 1) / 2
    return float(np.mean(-y * np.log(p) - (1 - y) * np.log(1 - p)))


@signed_cost.mistake("labels swapped")
def _(theta: Vector, X: Matrix, signs: Vector) -> float:
    """Each row pays the loss of the other label, so the best model would cost the most. A row
    labelled +1 with a large positive score should pay almost nothing."""
    return float(np.mean(np.logaddexp(0, signs * (X @ theta))))


@signed_cost.mistake("labels ignored")
def _(theta: Vector, X: Matrix, signs: Vector) -> float:
    """Every row pays as if its label were +1. A row labelled −1 should pay more as its score rises,
    and not less."""
    return float(np.mean(np.logaddexp(0, -X @ theta)))


@signed_cost.mistake("negative rows pay nothing")
def _(theta: Vector, X: Matrix, signs: Vector) -> float:
    """Only the rows labelled +1 pay anything, so a model that always says +1 would look perfect.
    Does your code still look for a label of 0?"""
    return float(np.mean((signs == 1) * np.logaddexp(0, -X @ theta)))


@signed_cost.mistake("missing 1/m")
def _(theta: Vector, X: Matrix, signs: Vector) -> float:
    """Each row's loss is right, but you return their total. The cost is their mean."""
    return float(np.sum(np.logaddexp(0, -signs * (X @ theta))))


def trays(rng: Generator) -> Iterator[Probe]:
    for m, n in samples.SIZES:
        theta, X, _ = samples.logistic_case(rng, m, n)
        sown = rng.choice(np.arange(4, 21), m, replace=False)
        yield probe(theta, X, sown, rng.integers(1, sown))
    yield probe(theta, X, sown, sown * samples.labels(rng, m).astype(int))


@exercise(
    title="A tray of seeds in each row",
    statement=r"""
        Seeds are tested in trays. All the seeds in tray `i` have the same features, row `i` of `X`
        (which has its ones column), and so the same probability $\sigma(\theta^\top x^{(i)})$ of
        sprouting. `sown[i]` seeds were sown there, and `sprouted[i]` of them came up.

        Write `tray_gradient(theta, X, sown, sprouted)`, which returns the gradient of the mean log
        loss **per seed**. It should equal the usual gradient for a table with one row for each
        seed, labelled 1 if it sprouted and 0 if not. You may call `mine.sigmoid`.""",
    hints=[
        "One seed adds its error, p − y, times its features. The seeds of a tray differ only in y.",
        "Take a tray of 10 seeds with p = 0.3, of which 4 sprouted. Add up its ten errors, and "
        "look for the short way to get that total.",
        "With one total error for each tray, `X.T @` does the rest. Then what is the mean over?",
    ],
    probes=trays,
    also=situations.MODELS,
    lesson="11",
    section="The same gradient",
)
def tray_gradient(theta: Vector, X: Matrix, sown: Vector, sprouted: Vector) -> Vector:
    """The slopes of the mean log loss per seed."""
    p = 1 / (1 + np.exp(-(X @ theta)))
    tray_errors = sown * p - sprouted
    seeds = np.sum(sown)
    return X.T @ tray_errors / seeds


@tray_gradient.mistake("every tray counts the same")
def _(theta: Vector, X: Matrix, sown: Vector, sprouted: Vector) -> Vector:
    """You compare each probability with the share that sprouted, and average over the trays. That
    gives a tray of 4 seeds as much say as a tray of 20. Every seed should count once."""
    return X.T @ (sigmoid(X @ theta) - sprouted / sown) / len(X)


@tray_gradient.mistake("divided by the trays")
def _(theta: Vector, X: Matrix, sown: Vector, sprouted: Vector) -> Vector:
    """The sum is right, but you divide by the number of trays. The cost is a mean over seeds."""
    return X.T @ (sown * sigmoid(X @ theta) - sprouted) / len(X)


@tray_gradient.mistake("count taken from a probability")
def _(theta: Vector, X: Matrix, sown: Vector, sprouted: Vector) -> Vector:
    """You take a number of seeds away from the probability for one seed. How many does the model
    expect to sprout in the whole tray?"""
    return X.T @ (sigmoid(X @ theta) - sprouted) / np.sum(sown)


@tray_gradient.mistake("sprouts counted again")
def _(theta: Vector, X: Matrix, sown: Vector, sprouted: Vector) -> Vector:
    """You multiply `sprouted` by the size of the tray, but it is already a count for the whole
    tray. Check what your parentheses take in."""
    return X.T @ (sown * (sigmoid(X @ theta) - sprouted)) / np.sum(sown)


@tray_gradient.mistake("sigmoid missing")
def _(theta: Vector, X: Matrix, sown: Vector, sprouted: Vector) -> Vector:
    """You use the score as the prediction, as linear regression does. Here the prediction for a
    seed is a probability."""
    return X.T @ (sown * (X @ theta) - sprouted) / np.sum(sown)
