"""Homework for lesson 16: the conventions of the libraries."""

from ..practice import exercise


@exercise(
    title="The same penalty in another dialect",
    statement="""
        A program fits scikit-learn's `SGDRegressor(alpha=0.004)` to 2,500 rows. Its `alpha` sets a
        penalty on the weights, and so does that of `Ridge`, but on another scale, which each one's
        documentation gives. Set `ridge_alpha` to the `alpha` with which `Ridge` fits the same model
        to those rows.""",
    hints=[
        "Go through our own convention: first find the λ that the program is using.",
        "You know λ / m, and you know m.",
    ],
    lesson="16",
    section="The same numbers from the libraries",
)
def ridge_alpha() -> float:
    return 0.004 * 2500


@ridge_alpha.mistake("alpha copied")
def _() -> float:
    """The two arguments share a name, but not a meaning. With this number, Ridge would have a
    penalty 2,500 times too weak."""
    return 0.004


@ridge_alpha.mistake("divided by m")
def _() -> float:
    """You divide by m, which goes from Ridge to SGDRegressor. Here you are travelling the other
    way."""
    return 0.004 / 2500


@ridge_alpha.mistake("factor of two")
def _() -> float:
    """That is twice too much. The half stands before both the errors and the penalty, so it
    cancels, and only m is left."""
    return 0.004 * 2 * 2500


@ridge_alpha.mistake("C for alpha")
def _() -> float:
    """That is 1 / λ, which is the `C` of LogisticRegression. Ridge's number grows with the
    penalty."""
    return 1 / (0.004 * 2500)
