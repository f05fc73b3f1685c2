import csv
import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import course_utils as cu


@pytest.fixture
def penguins():
    return (
        cu.load("penguins").dropna()[["species", "flipper", "sex", "mass"]].reset_index(drop=True)
    )


def test_categories_match_statsmodels(penguins):
    ours, theirs = (
        cu.fit_table(penguins).coefficients,
        smf.ols("mass ~ species + flipper + sex", penguins).fit().params,
    )
    assert list(ours) == ["intercept", "species=Chinstrap", "species=Gentoo", "flipper", "sex=male"]
    assert sorted(ours.values()) == pytest.approx(sorted(theirs))


def test_the_held_out_score_matches_scikit_learn(penguins):
    X, y = penguins[["flipper"]], penguins.mass
    theirs = cross_val_predict(LinearRegression(), X, y, cv=cu.folds(len(y)))
    assert cu.fit_table(penguins, features=["flipper"]).scores["RMSE"]["model"] == pytest.approx(
        cu.rmse(y, theirs)
    )


def test_a_penalty_acts_on_standardized_features():
    houses = cu.load("houses_train")
    theirs = make_pipeline(StandardScaler(), Ridge(alpha=500)).fit(
        houses.iloc[:, :-1], houses.price
    )
    assert cu.fit_table(houses, lam=500).predict(houses)[
        "predicted price"
    ].to_numpy() == pytest.approx(theirs.predict(houses.iloc[:, :-1]))


@pytest.mark.parametrize(
    ("zero", "one"),
    [
        ([0], [1]),
        ([1], [2]),
        (["no", "No", "N"], ["YES", "y"]),
        (["not fire"], ["fire"]),
        ([False], [True]),
    ],
)
def test_a_two_valued_target_is_logistic_and_says_which_is_one(zero, one):
    flights = cu.load("challenger")
    flights["damage"] = [
        (one if d else zero)[i % len(one if d else zero)] for i, d in enumerate(flights.damage)
    ]
    analysis = cu.fit_table(flights)
    assert analysis.coefficients["temperature"] == pytest.approx(-0.232163, rel=1e-5)
    assert "as 1 (7 rows)" in repr(analysis)
    assert cu.fit_table(flights, positive=str(zero[0])).coefficients["temperature"] > 0


def test_useless_columns_are_left_out_and_listed(penguins):
    n = len(penguins)
    extras = {
        "Bird ID": np.arange(n) * 7, "seen": pd.date_range("2020", periods=n).strftime("%d %b %Y"),
        "remark": [f"bird {i}" for i in range(n)], "year": 2020, "cm": penguins.flipper / 10,
    }  # fmt: skip
    analysis = cu.fit_table(penguins.assign(**extras), "mass")
    assert analysis.coefficients == pytest.approx(cu.fit_table(penguins).coefficients)
    reasons = ["numbers the rows", "dates", "free text (333", "constant", "collinear"]
    assert all(
        any(name in d and why in d for d in analysis.decisions)
        for name, why in zip(extras, reasons, strict=True)
    )


def test_a_feature_that_happens_to_count_is_kept():
    table = pd.DataFrame(
        {"week": range(1, 21), "ads": np.arange(20) % 3, "sales": np.arange(20) ** 1.1}
    )
    assert list(cu.fit_table(table).coefficients) == ["intercept", "week", "ads"]


def test_the_command_fits_predicts_by_name_and_plots(course, tmp_path, penguins):
    penguins.rename(columns={"mass": "$mass$_"}).to_csv(tmp_path / "birds.csv", index=False)
    (tmp_path / "new.csv").write_text(
        "name;SEX;Flipper;species\n=cmd();MALE;200,5;gentoo\nb;male;200;Emperor\n"
    )
    said, code = course(
        "fit",
        tmp_path / "birds.csv",
        "--json",
        "--predict",
        tmp_path / "new.csv",
        "--plot",
        tmp_path / "p.png",
    )
    report = json.loads(said)
    weights = report["coefficients"]
    expected = (
        weights["intercept"]
        + weights["species=Gentoo"]
        + weights["sex=male"]
        + 200.5 * weights["flipper"]
    )
    assert (code, report["model"], report["rows"]) == (0, "linear", 333)
    assert (
        report["predictions"] == [pytest.approx(expected), None]
        and "No prediction for row 3" in said
    )
    with (tmp_path / "new (predictions).csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[1][0] == "'=cmd()"
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.csv"], "No such file"),
        (["penguins", "--target", "weight"], "no column 'weight'"),
        (["penguins", "--target", "species"], "3 different"),
        (["penguins", "--model", "logistic"], "exactly two"),
        (["penguins", "--features", "mass"], "is the target"),
        (["breast_cancer"], "--lam 1"),
        (["challenger", "--predict", cu.data_path("ames")], "no column 'temperature'"),
    ],
)
def test_bad_input_gets_one_line_and_fails(course, arguments, words):
    name, *options = arguments
    said, code = course("fit", name if "." in name else cu.data_path(name), *options)
    assert code == 1 and words in said and "\n" not in said


@pytest.mark.parametrize(("zero", "one"), [("M", "F"), ("S", "N"), (2024002, 2024001)])
def test_either_value_can_be_the_positive_one(penguins, zero, one):
    penguins["sex"] = penguins.sex.map({"male": zero, "female": one})
    analysis = cu.fit_table(penguins, "sex", features=["mass"], positive=one)
    assert analysis.classes == [str(zero), str(one)] and analysis.coefficients["mass"] < 0
