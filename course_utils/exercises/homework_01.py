"""More practice for lesson 01: the linear model."""

from ..practice import exercise


@exercise(
    title="A prediction by hand",
    statement="""
        A rule for the hours that it takes to clean a house is $h = 0.03 x_1 + 0.8 x_2 + 0.2$, where
        $x_1$ is the area in square metres and $x_2$ is the number of bathrooms. Set
        `cleaning_hours` to its prediction for a house of 90 square metres with 3 bathrooms. Replace
        the `...` with a number, or with the arithmetic.""",
    hints=[
        "Which of the house's two numbers is x₁, and which is x₂?",
        "Multiply each feature by its own weight. Add the two products, and then the intercept.",
    ],
    lesson="01",
    section="More than one feature",
)
def cleaning_hours() -> float:
    return 0.03 * 90 + 0.8 * 3 + 0.2


@cleaning_hours.mistake("intercept left out")
def _() -> float:
    """You have the hours for the floors and for the bathrooms. The rule has a third part, which is
    the same for every house."""
    return 0.03 * 90 + 0.8 * 3


@cleaning_hours.mistake("features swapped")
def _() -> float:
    """The weights have the wrong partners: you allow 0.8 hours for each square metre. Check which
    feature is x₁ and which is x₂."""
    return 0.03 * 3 + 0.8 * 90 + 0.2


@cleaning_hours.mistake("subscript read as a power")
def _() -> float:
    """You square the number of bathrooms. The low 2 in x₂ does no arithmetic: it only says "the
    second feature"."""
    return 0.03 * 90 + 0.8 * 3**2 + 0.2


@cleaning_hours.mistake("slipped decimal point")
def _() -> float:
    """Your hours for the floors are ten times too many. Look again at the weight for area."""
    return 0.3 * 90 + 0.8 * 3 + 0.2
