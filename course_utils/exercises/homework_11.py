"""More practice for lesson 11."""

import numpy as np

from ..practice import exercise


@exercise(
    title="From a weight to a probability",
    statement="""
        In a logistic model the weight on radius is 1.07. One tumour's probability of being
        malignant is 0.2. Set `one_unit_larger` to the probability for a tumour whose radius is 1
        larger, with all else the same. Give at least two decimals.""",
    hints=[
        "Go from the probability to the odds, change the odds, and come back.",
        "The odds are p / (1 − p), and one more unit multiplies them by exp(weight). To come back, "
        "p is odds / (1 + odds).",
    ],
    tolerance=1e-2,
    lesson="11",
    section="Reading the weights",
)
def one_unit_larger() -> float:
    return 0.2 / 0.8 * np.exp(1.07) / (1 + 0.2 / 0.8 * np.exp(1.07))


@one_unit_larger.mistake("probability multiplied")
def _() -> float:
    """You multiply the probability by the odds ratio, which could carry it past 1. It is the odds
    that are multiplied."""
    return 0.2 * np.exp(1.07)


@one_unit_larger.mistake("odds for probability")
def _() -> float:
    """Those are the new odds, and they are right. Now turn them back into a probability."""
    return 0.25 * np.exp(1.07)


@one_unit_larger.mistake("probability for odds")
def _() -> float:
    """You start from odds of 0.2, but 0.2 is the probability. Turn it into odds first."""
    return 0.2 * np.exp(1.07) / (1 + 0.2 * np.exp(1.07))


@one_unit_larger.mistake("weight added to the probability")
def _() -> float:
    """No probability passes 1. The weight is added to the log-odds, and not to the probability."""
    return 0.2 + 1.07


@one_unit_larger.mistake("exp missing")
def _() -> float:
    """You multiply by the weight itself. The weight is added to the log-odds, so the odds are
    multiplied by its exponential."""
    return 0.25 * 1.07 / (1 + 0.25 * 1.07)
