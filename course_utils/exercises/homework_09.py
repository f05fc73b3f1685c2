"""More practice for lesson 09."""

import numpy as np

from ..practice import exercise


@exercise(
    title="A cautious boundary",
    statement="""
        A model's probability that a launch is damaged is the sigmoid of $z = 16 - 0.25 t$, where
        $t$ is the temperature in °F. Set `cautious_boundary` to the temperature at which that
        probability is exactly 0.1. Give at least one decimal.""",
    hints=[
        "Work backwards: from the probability to the odds, to the score, to the temperature.",
        "The score is the log-odds of 0.1. Set 16 − 0.25 t equal to it, and solve for t.",
    ],
    tolerance=1e-3,
    lesson="09",
    section="From probability to decision",
)
def cautious_boundary() -> float:
    return (16 - np.log(0.1 / 0.9)) / 0.25


@cautious_boundary.mistake("threshold ignored")
def _() -> float:
    """That is where the score is 0 and the probability is 0.5. A probability of 0.1 needs a
    negative score: find that score first."""
    return 16 / 0.25


@cautious_boundary.mistake("probability for score")
def _() -> float:
    """You set the score to 0.1, but 0.1 is the probability. Turn it into log-odds first."""
    return (16 - 0.1) / 0.25


@cautious_boundary.mistake("odds against")
def _() -> float:
    """At that temperature the probability of damage is 0.9. Check the sign of your score: less
    risk must mean a warmer day."""
    return (16 + np.log(0.1 / 0.9)) / 0.25


@cautious_boundary.mistake("log of the probability")
def _() -> float:
    """Close, but you take the logarithm of the probability. The score is the logarithm of the
    odds."""
    return (16 - np.log(0.1)) / 0.25


@cautious_boundary.mistake("base 10")
def _() -> float:
    """You use the logarithm to base 10, which a calculator calls log. The natural one is ln on a
    calculator, and `np.log` in Python."""
    return (16 - np.log10(0.1 / 0.9)) / 0.25
