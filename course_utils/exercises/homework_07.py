"""More practice for lesson 07: R² and RMSE."""

from ..practice import exercise


@exercise(
    title="From R² back to dollars",
    statement="""
        On some houses, always guessing their mean price has an RMSE of 80 thousand dollars. A model
        boasts $R^2 = 0.91$ on them. Set `miss_from_r_squared` to its RMSE, in thousands. Guess
        before you work it out.""",
    hints=[
        "R² compares squared errors. What share of the baseline's squared error is left?",
        "Take that share of 80², then go back from a mean square to an RMSE.",
    ],
    tolerance=1e-3,
    lesson="07",
    section="R²",
)
def miss_from_r_squared() -> float:
    return ((1 - 0.91) * 80**2) ** 0.5


@miss_from_r_squared.mistake("share of the RMSE")
def _() -> float:
    """You take 9% of the RMSE. What is left is 9% of the squared error, and the miss itself
    shrinks much less than its square."""
    return 0.09 * 80


@miss_from_r_squared.mistake("root missing")
def _() -> float:
    """That is the model's mean squared error. One more step gives its RMSE."""
    return 0.09 * 80**2


@miss_from_r_squared.mistake("share removed")
def _() -> float:
    """You keep 91% of the squared error, but R² is the share that the model removes."""
    return 0.91**0.5 * 80


@miss_from_r_squared.mistake("R² times the RMSE")
def _() -> float:
    """You take 91% of the RMSE. R² is the share removed, not the share left, and it is a share of
    the squared error."""
    return 0.91 * 80
