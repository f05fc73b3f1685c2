import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression, Ridge

import course_utils as cu
from benchmarks.accuracy import correct_digits, nist_problems

RNG = np.random.default_rng


def table(name, features, target):
    rows = cu.load(name).dropna(subset=[*features, target])
    return cu.add_bias(rows[features]), rows[target].to_numpy()


def random_problem(m, n, seed=0):
    rng = RNG(seed)
    X = cu.add_bias(rng.normal(size=(m, n - 1)))
    z = X @ rng.normal(size=n) / np.sqrt(n)
    X[:, 1:] = (X[:, 1:] + 3) * 10.0 ** rng.integers(-3, 4, n - 1)
    return X, z + rng.normal(size=m), (rng.random(m) < cu.sigmoid(z)) * 1.0


def test_nist_certified_digits(shared):
    problems = nist_problems(shared / "checkdata" / "nist")
    digits = {name: correct_digits(cu.fit_linear(X, y).theta, t) for name, X, y, t in problems}
    assert len(digits) == 11 and digits.pop("Filip") >= 7 and min(digits.values()) >= 12


def test_classic_files(shared):
    folder = shared / "checkdata" / "classic"
    for name, known in json.loads((folder / "expected.json").read_text()).items():
        data = np.loadtxt(folder / name, delimiter=known["sep"], skiprows=int(known["header"]))
        fit = getattr(cu, f"fit_{known['model']}")(cu.add_bias(data[:, :-1]), data[:, -1])
        assert fit.theta == pytest.approx(known["theta"], rel=1e-8), name


@pytest.mark.parametrize("kind", ["HC3", "classical"])
def test_linear_inference_matches_statsmodels(kind):
    X, y = table("auto_mpg", ["horsepower", "weight", "acceleration"], "mpg")
    theirs = sm.OLS(y, X).fit(cov_type="HC3" if kind == "HC3" else "nonrobust", use_t=True)
    ours = cu.fit_linear(X, y)
    assert ours.standard_errors(kind) == pytest.approx(theirs.bse, rel=1e-8)
    assert ours.intervals(0.9, kind) == pytest.approx(theirs.conf_int(0.1), rel=1e-8)
    assert ours.p_values(kind) == pytest.approx(theirs.pvalues, rel=1e-6)


def test_intervals_of_a_long_table_match_statsmodels():
    X, y = table("ames", ["area"], "price")
    theirs = sm.OLS(y, X).fit(cov_type="HC3", use_t=True)
    assert cu.fit_linear(X, y).intervals() == pytest.approx(theirs.conf_int(), rel=1e-8)


def test_a_row_that_alone_decides_a_weight_leaves_the_other_errors_as_they_were():
    X, y = table("auto_mpg", ["horsepower", "weight"], "mpg")
    errors = cu.fit_linear(np.column_stack([X, np.arange(len(y)) == 0]), y).standard_errors()
    assert errors[:-1] == pytest.approx(sm.OLS(y[1:], X[1:]).fit().HC3_se)
    assert errors[-1] == pytest.approx(np.sqrt(sm.OLS(y[1:], X[1:]).fit().scale), rel=0.02)


@pytest.mark.parametrize(("m", "group"), [(6, 3), (10, 5), (100, 1), (100, 2), (100, 4)])
def test_intervals_cover_with_few_rows_in_all_or_in_a_group(m, group):
    rng, covered = np.random.default_rng(m + group), []
    for _ in range(1000):
        X = cu.add_bias(np.column_stack([rng.normal(size=m), np.arange(m) < group]))
        low, high = cu.fit_linear(X, X @ [1, 2, 3] + rng.normal(size=m)).intervals().T
        covered.append((low < [1, 2, 3]) & (high > [1, 2, 3]))
    assert np.mean(covered, axis=0) == pytest.approx(0.96, abs=0.03)


def test_linear_errors_default_to_hc3():
    X, y = table("ames", ["area"], "price")
    assert cu.fit_linear(X, y).standard_errors() == pytest.approx(sm.OLS(y, X).fit().HC3_se)


def test_logistic_inference_matches_statsmodels():
    X, y = table("breast_cancer", ["radius", "texture"], "malignant")
    ours, theirs = cu.fit_logistic(X, y), sm.Logit(y, X).fit(disp=False)
    assert ours.theta == pytest.approx(theirs.params, rel=1e-10)
    assert ours.intervals() == pytest.approx(theirs.conf_int(), rel=1e-8)
    assert ours.predict(X) == pytest.approx(theirs.predict(X))
    assert not ours.cautions


@given(st.integers(0, 1000), st.sampled_from([0.01, 1, 100]), st.sampled_from([5, 60]))
def test_ridge_matches_scikit_learn_even_with_more_columns_than_rows(seed, lam, m):
    X, y, _ = random_problem(m, 8, seed)
    theirs = Ridge(alpha=lam, solver="svd").fit(X[:, 1:], y)
    assert cu.fit_linear(X, y, lam).theta == pytest.approx(
        [theirs.intercept_, *theirs.coef_], rel=1e-5, abs=1e-10
    )


def test_penalised_logistic_matches_scikit_learn_on_separable_data():
    tumours = cu.load("breast_cancer")
    raw, y = tumours.iloc[:, :-1], tumours.malignant
    theirs = LogisticRegression(C=1 / 4, solver="newton-cholesky", tol=1e-12).fit(raw, y)
    ours = cu.fit_logistic(cu.add_bias(raw), y, lam=4)
    assert ours.theta == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], rel=1e-6)


@pytest.mark.parametrize("offset", [0, 1e7])
def test_long_tables_agree_with_statsmodels_in_under_one_copy_of_memory(offset):
    X, y, labels = random_problem(60_000, 12)
    X[:, 1] = X[:, 1] / X[:, 1].std()
    linear, logistic = sm.OLS(y, X).fit().params, sm.Logit(labels, X).fit(disp=False).params
    X[:, 1] += offset  # a column far from 0 needs the careful path, and moves only the intercept
    tracemalloc.start()
    fits = cu.fit_linear(X, y), cu.fit_logistic(X, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fits[0].theta[1:] == pytest.approx(linear[1:], rel=1e-6)
    assert fits[1].theta[1:] == pytest.approx(logistic[1:], rel=1e-6)
    assert peak < X.nbytes


@pytest.mark.parametrize("fit", [cu.fit_linear, cu.fit_logistic])
@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (lambda t: t.a + 0.1 * t.b, "collinear: 'a', 'b', 'extra'.*lam"),
        (lambda t: 0.1, "Constant.*'extra'.*lam"),
        (lambda t: 0, "Constant.*'extra'.*lam"),
    ],
)
def test_redundant_columns_are_named_and_a_penalty_is_the_way_out(fit, extra, message):
    X, _, y = random_problem(50, 4)
    X = pd.DataFrame(X, columns=["one", "a", "b", "c"]).assign(extra=extra)
    with pytest.raises(cu.FitError, match=message):
        fit(X, y)
    assert np.isfinite(fit(X, y, lam=1).theta).all()


def test_other_refusals():
    X, y, _ = random_problem(4, 6)
    with pytest.raises(cu.FitError, match=r"more columns \(6\) than rows \(4\).*lam"):
        cu.fit_linear(X, y)
    with pytest.raises(cu.FitError, match="one class"):
        cu.fit_logistic(X[:, :2], np.ones(4))
    with pytest.raises(cu.FitError, match="lam=0"):
        cu.fit_linear(X, y, lam=1).standard_errors()
    X[2, 1] = np.nan
    with pytest.raises(ValueError, match=r"X\[2, 1\]"):
        cu.fit_linear(X[:, :2], y)


def test_separable_classes_are_refused():
    tumours = cu.load("breast_cancer")
    with pytest.raises(cu.FitError, match="separable.*lam"):
        cu.fit_logistic(cu.add_bias(tumours.iloc[:, :-1]), tumours.malignant)


@given(st.integers(0, 1000), st.booleans())
def test_a_category_of_one_class_is_refused_by_name(seed, is_baseline):
    X, _, y = random_problem(80, 3, seed)
    group = np.arange(80) < 5
    y[group] = 1
    with pytest.raises(cu.FitError, match="nearly separable by 'group'"):
        cu.fit_logistic(np.c_[X, group ^ is_baseline], y, names=["a", "b", "group"])


def test_one_overlapping_pair_is_fitted_with_a_caution():
    x, y = np.arange(200.0), np.arange(200) >= 100
    y[[99, 100]] = y[[100, 99]]
    assert "nearly separable by 'x1'" in cu.fit_logistic(cu.add_bias(x), y).summary()


def test_a_far_outlier_on_its_own_side_is_not_separation():
    X, y = table("challenger", ["temperature"], "damage")
    with_outlier = cu.fit_logistic(np.vstack([X, [1, 1e7]]), np.append(y, 0))
    assert with_outlier.theta == pytest.approx([15.0429, -0.232163], rel=1e-5)


def test_errors_are_not_computed_from_data_changed_since_the_fit():
    X, y, _ = random_problem(30, 3)
    fit = cu.fit_linear(X, y)
    X[:, 1] *= 2
    with pytest.raises(cu.FitError, match="changed"):
        fit.standard_errors()


def test_a_rare_category_in_a_very_long_table_is_fitted_or_refused_rightly():
    X, _, y = random_problem(150_000, 3)
    X = np.c_[X, np.arange(len(y)) < 8]
    y[:8] = [0, 1, 1, 1, 1, 1, 1, 1]
    assert cu.fit_logistic(X, y).theta == pytest.approx(
        sm.Logit(y, X).fit(disp=False).params, rel=1e-6
    )
    y[0] = 1
    with pytest.raises(cu.FitError, match="separable by 'x3'"):
        cu.fit_logistic(X, y)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_targets_that_overflow_are_named():
    with pytest.raises(cu.FitError, match="too large"):
        cu.fit_linear(cu.add_bias([1, 2, 3, 5]), [1e308, 1e308, 0, 1e308])
