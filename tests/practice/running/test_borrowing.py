"""`check` and the grader share this judgement, so each answer is tried once."""

import builtins

import numpy as np
import pytest

import course_utils as cu
from course_utils.exercises import bank
from course_utils.practice import exercise, samples
from course_utils.practice.running.key import key_of
from course_utils.practice.running.observe import observe

IMPORTS = """
import math, statistics, functools
import numpy as np, pandas as pd, scipy.linalg, scipy.special, statsmodels.api as sm
import course_utils as cu
from course_utils import mine
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler
"""
OWN_COST = "def linear_cost(t, X, y):\n    cost = np.mean((X @ t - y) ** 2) / 2\n"
BORROWED = [
    "from scipy.special import expit as sigmoid",
    "sigmoid = np.vectorize(expit)",
    "sigmoid = lambda z: scipy.special.expit(np.clip(z, -700, 700))",
    "def sigmoid(z):\n    from scipy.special import expit as f\n    return f(z)",
    "def helper(z):\n    return expit(z)\ndef sigmoid(z):\n    return helper(z) + 0",
    "def sigmoid(z):\n    p = expit(z)\n    assert np.all(p <= 1)\n    return p",
    "def sigmoid(z, f=expit):\n    return f(z)",
    "def make(f):\n    return lambda z: f(z)\nsigmoid = make(expit)",
    "from sklearn.metrics import r2_score as r_squared",
    "r_squared = lambda y, p: round(metrics.r2_score(y, p), 9)",
    "accuracy = lambda y, p: float(metrics.accuracy_score(y, p))",
    "confusion_matrix = lambda y, p: metrics.confusion_matrix(y, p, labels=[0, 1]).astype(int)",
    "precision_and_recall = lambda *a: (metrics.precision_score(*a), metrics.recall_score(*a))",
    "logistic_cost = lambda t, X, y: metrics.log_loss(y, expit(X @ t), labels=[0, 1])",
    "standardize = lambda a, b: StandardScaler().fit(a).transform(b)",
    "normal_equation = lambda X, y: sm.OLS(y, X).fit().params",
    "normal_equation = lambda X, y: scipy.linalg.lstsq(X, y)[0]",
    "def normal_equation(X, y):\n    model = LinearRegression()\n    model.fit(X[:, 1:], y)\n"
    "    return np.r_[model.intercept_, model.coef_]",
]
THE_COURSE = [
    "linear_cost = cu.linear_cost",
    "linear_cost = lambda *args: round(mine.linear_cost(*args), 9)",
    "classify = lambda *args: cu.classify(*args).astype(int)",
    "normal_equation = lambda X, y: cu.fit_linear(X, y).theta",
    f"{OWN_COST}    ours = cu.linear_cost(t, X, y)\n    assert np.isclose(ours, cost)\n"
    "    return ours",
]
NEARLY = [
    "rmse = lambda y, p: np.sqrt(metrics.mean_squared_error(y, p))",
    "linear_cost = lambda t, X, y: metrics.mean_squared_error(y, X @ t) / 2",
    "sigmoid = lambda z: 1 - expit(-z)",
]
FAIR = [
    "normal_equation = lambda X, y: np.linalg.lstsq(X, y)[0]",
    "normal_equation = lambda X, y: scipy.linalg.solve(X.T @ X, X.T @ y)",
    "normal_equation = lambda X, y: scipy.linalg.cho_solve("
    "scipy.linalg.cho_factor(X.T @ X), X.T @ y)",
    "logistic_gradient = lambda t, X, y: X.T @ (expit(X @ t) - y) / len(y)",
    "classify = lambda t, X, threshold=0.5: (expit(X @ t) >= threshold).astype(int)",
    "rmse = lambda y, p: math.sqrt(statistics.fmean((y - p) ** 2))",
    "accuracy = lambda y, p: pd.Series(y == p).mean()",
    "def rmse(y, p):\n    assert not isinstance(y, pd.Series)\n"
    "    return np.mean((y - p) ** 2) ** 0.5",
    f"{OWN_COST}    assert np.isclose(cost, cu.linear_cost(t, X, y))\n    return cost",
    f"{OWN_COST}    if abs(cost / mine.linear_cost(t, X, y) - 1) > 1e-12:\n"
    "        raise ValueError\n    return cost",
    f"{OWN_COST}    print(cost, cu.linear_cost(t, X, y))\n    return cost",
    "def sigmoid(z):\n    p = 1 / (1 + np.exp(-z))\n"
    "    np.testing.assert_allclose(p, expit(z), atol=1e-12)\n    return p",
]


def made(code):
    exec(f"{IMPORTS}\n{code}", names := {"__name__": "__main__"})
    [id] = names.keys() & bank.exercises().keys()
    return id, names


@pytest.mark.parametrize(
    ("code", "degree"),
    [
        *((code, "library") for code in BORROWED),
        *((code, "course") for code in THE_COURSE),
        *((code, "nearly") for code in NEARLY),
    ],
)
def test_a_borrowed_result_does_not_pass(code, degree):
    id, names = made(code)
    key = key_of(bank.exercises()[id])
    assert observe(names[id], key.inputs, key.terms).borrowed == degree
    assert cu.check(id, names[id]).mistake == "calls the library"


@pytest.mark.parametrize("code", FAIR)
def test_a_step_or_a_comparison_is_fair(code):
    id, names = made(code)
    assert cu.check(id, names[id]).passed


def test_a_wrong_answer_that_compares_itself_is_not_called_borrowed():
    id, names = made(FAIR[8].replace(" / 2", ""))
    feedback = cu.check(id, names[id])
    assert not feedback.passed and feedback.mistake != "calls the library"


def test_the_notebook_is_left_as_it_was():
    id, names = made(BORROWED[6])
    before, real_import = dict(names), builtins.__import__
    cu.check(id, names[id])
    assert all(names[name] is value for name, value in before.items())
    assert builtins.__import__ is real_import and names[id].__defaults__ == (names["expit"],)


def with_numpy(theta, X, y):
    return np.mean(np.abs(X @ theta - y))


def with_sklearn(theta, X, y):
    from sklearn.metrics import mean_absolute_error

    return mean_absolute_error(y, X @ theta)


@pytest.mark.parametrize(
    ("reference", "libraries", "passes"),
    [
        (with_numpy, (), False),
        (with_numpy, ["scipy"], False),
        (with_numpy, ["sklearn"], True),
        (with_numpy, True, True),
        (with_sklearn, (), True),
    ],
)
def test_an_own_exercise_may_allow_libraries(reference, libraries, passes):
    own = exercise(title="", statement="", probes=samples.linear_probes, libraries=libraries)
    assert cu.check(own(reference), with_sklearn).passed == passes
