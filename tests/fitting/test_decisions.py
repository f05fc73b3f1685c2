"""What is decided about gaps, labels and rare categories, and what the report warns of."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression

import course_utils as cu
from benchmarks.coverage import trials


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def line(rng, x, **others):
    """y is 2x and some noise."""
    return pd.DataFrame({"x": x, **others, "y": 2 * np.asarray(x) + rng.normal(0, 9, len(x))})


def said(analysis):
    return " ".join(analysis.decisions)


@pytest.mark.parametrize(("rows", "gappy", "share"), [(300, 1, 0.26), (300, 2, 0.4), (8, 0, 0)])
def test_intervals_cover_and_weights_are_unbiased(rows, gappy, share):
    covered, ratio = trials("linear", rows, 2, gappy, share, count=200)
    assert 0.92 < covered < 0.985 and ratio == pytest.approx(1, abs=0.03 if gappy else 0.1)


def test_with_no_whole_rows_the_gaps_are_imputed_and_the_intervals_still_cover():
    covered, ratio = trials("linear", 200, 12, 12, 0.3, count=15)
    assert 0.9 < covered < 0.995 and ratio == pytest.approx(1, abs=0.08)


def test_a_mostly_empty_column_goes_unless_it_is_asked_for(rng):
    table = line(
        rng, rng.normal(size=100), z=np.where(np.arange(100) < 40, rng.random(100), np.nan)
    )
    assert "'z': it is missing in 60 of 100" in said(cu.fit_table(table))
    assert cu.fit_table(table, features="x,z").rows == 40


def test_a_label_that_may_be_a_gap_is_kept_unless_the_weights_depend_on_it(rng):
    x = rng.normal(size=600)
    group = np.where(x + rng.normal(size=600) > 0, "EU", "AS")
    written = np.where(rng.random(600) < 0.4, "NA", group)
    as_label = pd.DataFrame(
        {"x": x, "g": written, "y": x + 5 * (written == "EU") + rng.normal(size=600)}
    )
    assert cu.fit_table(as_label).rows == 600
    as_gap = as_label.assign(y=x + 5 * (group == "EU") + rng.normal(size=600))
    with pytest.raises(cu.TableError, match="--missing g=NA.*--categories g"):
        cu.fit_table(as_gap)
    assert cu.fit_table(as_gap, missing="g=NA").coefficients["x"] == pytest.approx(1, abs=0.15)
    assert cu.fit_table(as_gap, categories="g").rows == 600


@pytest.mark.parametrize(
    ("labels", "count"),
    [
        (["AA", "Aa", "aa"], 3),
        (["AA", "aa"], 2),
        (["AaBb", "AABB", "aabb", "AAbb"], 4),
        (["N", "F"], 2),
        (["Y", "N", "F", "T"], 4),
        (["yes", "Yes", "no", "N"], 2),
        (["M", "m", "F", "female"], 2),
        (["North", "NORTH", "south", "South"], 2),
        (["NY"] * 15 + ["CA"] * 14 + ["ca"], 2),
        (["+", "-"], 2),
    ],
)
def test_spellings_are_merged_only_where_they_are_one_label(rng, labels, count):
    table = line(rng, rng.normal(size=60), g=np.resize(labels, 60))
    assert len(cu.fit_table(table).coefficients) == 1 + count
    assert len(cu.fit_table(table, categories="g").coefficients) == 1 + len(set(labels))


@pytest.mark.parametrize("codes", [[-999] * 3, [-1] * 6, [999, 998, 999], [-9, -8, -9]])
def test_a_code_for_a_gap_is_a_gap_in_its_own_column_only(rng, codes):
    table = line(
        rng,
        rng.integers(18, 60, 80),
        z=np.resize([codes[0], codes[0] + 1, codes[0] - 1, codes[0] + 2], 80),
    )
    table.loc[: len(codes) - 1, "x"] = codes
    analysis = cu.fit_table(table)
    assert analysis.rows == 80 - len(codes) and "for a gap" in said(analysis)
    assert analysis.coefficients["x"] == pytest.approx(2, abs=0.3)
    assert cu.fit_table(table, missing="x=").rows == 80


@pytest.mark.parametrize(
    "values",
    [
        [-1, *range(5, 40)],
        [99, *range(18, 60)],
        [999, *range(100, 500, 7)],
        [-1, -1, *range(30), *range(30)],
        [-1, 0, 1] * 9,
        [-3, -1, *range(4, 30)],
        [19, 29, 49, 99] * 9,
        [199, 299, 399, 250, 320, 999, 999] * 3,
        [0] * 9 + [*range(160, 900, 20)],
    ],
)
def test_a_true_value_is_not_taken_for_a_code(rng, values):
    assert cu.fit_table(line(rng, values)).rows == len(values)


@pytest.mark.parametrize(
    "values",
    [
        [-999, *range(18, 60)],
        [99] * 4 + [*range(18, 61)],
        [-1] * 12 + [*range(60)],
        [9, 9, *[1, 2] * 30],
    ],
)
def test_a_doubtful_code_is_asked_about(rng, values):
    table = line(rng, values)
    with pytest.raises(cu.TableError, match=f"--missing x={values[0]}"):
        cu.fit_table(table)
    assert cu.fit_table(table, missing={"x": values[0]}).rows == len(values) - values.count(
        values[0]
    )


def test_a_code_close_to_the_true_values_is_found_by_the_fit(rng):
    table = line(rng, rng.poisson(3, 300) * 1.0)
    table["y"] += 8 * table.x
    table.loc[:14, "x"] = -1
    with pytest.raises(cu.TableError, match="-1 may stand for a gap: its 15 rows"):
        cu.fit_table(table)


def test_a_code_of_one_column_is_suspected_in_the_others(rng):
    table = line(
        rng,
        rng.uniform(0, 5000, 200),
        age=rng.integers(18, 60, 200),
        g=np.resize(["no", "yes"], 200),
    )
    table.loc[:4, "age"], table.loc[5:9, "g"] = 999, "999"
    assert cu.fit_table(table).columns["g"].endswith("'no', 'yes', '999'")
    table.loc[10:19, "x"] = 999
    with pytest.raises(cu.TableError, match="--missing x=999"):
        cu.fit_table(table)


def test_lost_and_entangled_categories_are_named(rng):
    shop = np.resize(list("ABCDE"), 100)
    table = line(rng, rng.normal(size=100), town=np.where(shop < "C", "n", "s"), shop=shop)
    decisions = said(cu.fit_table(table.assign(x=table.x.mask(shop == "E"))))
    assert "no row is left of 'E'" in decisions and "do not all compare" in decisions


def test_a_penalised_fit_takes_a_column_that_is_constant_in_the_rows_used(rng):
    table = line(rng, rng.normal(size=50), z=[1] + [0] * 49)
    analysis = cu.fit_table(table.assign(x=table.x.mask(table.z == 1)), lam=1)
    assert analysis.rows == 49 and analysis.coefficients["z"] == 0 and not analysis.cautions


def test_a_column_that_is_left_out_costs_no_rows(rng):
    table = line(rng, rng.normal(size=100))
    analysis = cu.fit_table(table.assign(twice=2 * table.x.mask(table.index < 30)), "y")
    assert analysis.rows == 100 and "collinear" in analysis.columns["twice"]


@pytest.mark.parametrize(
    ("values", "words"),
    [([16000, *range(1300, 2000, 20)], "--missing z=16000"), (range(1, 40), "--leave-out z")],
)
def test_a_slip_or_a_counter_is_used_with_a_caution(rng, values, words):
    [caution] = cu.fit_table(line(rng, rng.normal(size=len(values)), z=values)).cautions
    assert words in caution


@pytest.mark.parametrize("rare", ["aaa", "zzz"])
@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_a_category_of_one_row_changes_no_other_weight_or_error(rng, model, rare):
    table = line(rng, rng.normal(0, 4, 200), g=[rare, *rng.choice(["b", "c"], 199)])
    if model == "linear":
        theirs = smf.ols("y ~ x + g", table[1:]).fit(cov_type="HC3")
    else:
        table["y"] = (table.y > 0) * 1
        theirs = smf.logit("y ~ x + g", table[1:]).fit(disp=False)
    analysis = cu.fit_table(table)
    errors = dict(zip(analysis.fit.names, analysis.fit.standard_errors(), strict=True))
    for ours, name in [("x", "x"), ("g=c", "g[T.c]")]:
        assert analysis.coefficients[ours] == pytest.approx(theirs.params[name])
        assert errors[ours] == pytest.approx(theirs.bse[name])


@pytest.mark.parametrize("groups", [2, 40])
def test_real_separation_is_named(rng, groups):
    group = np.arange(120) % groups
    table = pd.DataFrame({"x": rng.normal(size=120), "g": [f"g{k}" for k in group], "y": group % 2})
    with pytest.raises(cu.FitError, match="separable by 'g="):
        cu.fit_table(table)


def test_rare_categories_do_not_wreck_the_held_out_score(rng):
    towns = [f"town {k}" for k in range(15)] + ["big", "bigger"] * 30
    assert cu.fit_table(line(rng, rng.normal(0, 90, 75), g=towns)).scores["R2"]["model"] > 0.99


@pytest.mark.parametrize("m", [200, 40_000])
def test_held_out_probabilities_match_refitting(rng, m):
    x, fold = rng.normal(size=(m, 1)), np.empty(m)
    y = (x[:, 0] > rng.logistic(size=m)) * 1
    fold[np.argsort(y, kind="stable")] = np.arange(m) % 5
    theirs = LogisticRegression(C=1e12, tol=1e-10).fit(x[fold > 0], y[fold > 0])
    ours = cu.fit_table(pd.DataFrame({"x": x[:, 0], "y": y})).held_out[fold == 0]
    assert ours == pytest.approx(theirs.predict_proba(x[fold == 0])[:, 1], abs=1e-4)


def test_a_name_alone_never_leaves_a_column_out(rng):
    values = rng.permutation(400)[:50]
    table = line(rng, values, **{"heat index": values**2, "No.": values % 49, "lipid": values**3})
    assert len(cu.fit_table(table).coefficients) == 5


def test_the_report_lists_every_column_and_codes_can_be_categories(rng):
    region = np.resize([1, 2, 10], 90)
    table = line(rng, rng.normal(size=90), region=region, spare=1.0 * region**2)
    table["y"] += 100 * (region == 2)
    analysis = cu.fit_table(table, leave_out="spare")
    assert list(analysis.columns) == list(table) and "--categories" in repr(analysis)
    assert analysis.columns["region"] == "whole numbers from 1 to 10"
    weights = cu.fit_table(table, categories="region", leave_out="spare").coefficients
    assert list(weights)[2:] == ["region=2", "region=10"]
    assert weights["region=2"] == pytest.approx(100, abs=6)


@pytest.mark.parametrize(
    ("target", "words"),
    [
        (lambda t, rng: t.y, None),
        (lambda t, rng: t.y.sort_values().to_numpy(), None),
        (lambda t, rng: rng.integers(1, 4, len(t)), "codes for classes"),
        (lambda t, rng: 1.2 * t.z, "too good to be true. 'z'"),
        (lambda t, rng: rng.normal(size=len(t)).cumsum(), "follow each other in time"),
    ],
)
def test_a_caution_is_given_where_it_is_due_and_nowhere_else(rng, target, words):
    table = line(rng, rng.normal(0, 9, 200), z=rng.normal(size=200))
    analysis = cu.fit_table(table.assign(y=target(table, rng)))
    assert len(analysis.cautions) == bool(words) and (words or "") in repr(analysis)
