import json
import re

import numpy as np
import pandas as pd
import pytest

import course_utils as cu

pytestmark = pytest.mark.filterwarnings("ignore::course_utils.TableWarning")


def test_wild_files_match_their_manifest(shared):
    folder = shared / "checkdata" / "wild"
    for name, known in json.loads((folder / "manifest.json").read_text()).items():
        table = cu.read_table(folder / name).rename(columns=str)
        numbers = table.select_dtypes("number")
        assert table.shape == (known["rows"], known["columns"]), name
        assert numbers.sum().to_dict() == pytest.approx(known["numeric_sums"], rel=1e-9), name
        assert [c for c in table if c not in numbers] == list(map(str, known["text_columns"])), name
        assert {c: n for c, n in table.isna().sum().items() if n} == known["missing"], name


def test_classic_files_give_their_coefficients(shared):
    folder = shared / "checkdata" / "classic"
    for name, known in json.loads((folder / "expected.json").read_text()).items():
        analysis = cu.fit_table(folder / name)
        assert (analysis.model, analysis.rows) == (known["model"], known["rows"]), name
        assert list(analysis.coefficients.values()) == pytest.approx(known["theta"], rel=1e-8), name


def test_titanic(shared):
    analysis = cu.fit_table(shared / "checkdata" / "everyday" / "titanic.csv", "Survived")
    weights = analysis.coefficients
    assert analysis.rows == 712
    assert [weights["Sex=male"], weights["Pclass"]] == pytest.approx([-2.6385, -1.1993], abs=1e-4)


@pytest.mark.parametrize(
    ("name", "options", "rows"),
    [
        ("bank_marketing", {}, 8235),
        ("cars93", {"target": "Price", "features": "Manufacturer,Horsepower"}, 93),
        ("sacramento", {"target": "price"}, 932),
        ("pima", {}, 768),
        ("pima", {"missing": {"Glucose": 0, "BMI": 0}}, 752),
        ("house_prices_train", {}, 1094),
    ],
)
def test_everyday_files_are_fitted_with_intervals(shared, name, options, rows):
    analysis = cu.fit_table(shared / "checkdata" / "everyday" / f"{name}.csv", **options)
    assert analysis.rows == rows and np.isfinite(analysis.fit.intervals()).all()


def test_house_prices_come_back_as_written(shared, course, tmp_path):
    train, test = (
        shared / "checkdata" / "everyday" / f"house_prices_{n}.csv" for n in ("train", "test")
    )
    said, _ = course("fit", train, "--predict", test, "--out", tmp_path / "out.csv")
    given, ours = (pd.read_csv(p, dtype=str, na_filter=False) for p in (test, tmp_path / "out.csv"))
    assert ours.iloc[:, :-1].equals(given) and re.search("BldgType +5 categories", said)


@pytest.mark.parametrize(
    ("name", "options", "weight", "value"),
    [
        ("gaps_26.csv", {}, "z", 2),
        ("de_thousands.tsv", {"decimal": ","}, "flaeche", 0.2),
        ("digit_label.csv", {}, "kind=Duplex", -60),
        ("genotype.csv", {}, "genotype=aa", -20),
        ("sentinel_m999.csv", {}, "age", 2),
        ("sentinel_m1.csv", {}, "age", 2),
        ("rare_linear.csv", {}, "x", 3),
        ("hash_rows.csv", {}, "x", 2),
        ("merged_down.xlsx", {}, "site=West", 60),
        ("r_table.txt", {}, "x", 2),
        ("coded_region.csv", {"categories": "region_code"}, "region_code=2", 100),
    ],
)
def test_tables_that_are_easy_to_misread(shared, name, options, weight, value):
    analysis = cu.fit_table(shared / "cases" / "tables" / name, **options)
    assert analysis.coefficients[weight] == pytest.approx(value, rel=0.05)


def test_new_rows_in_other_units(shared):
    folder = shared / "cases" / "tables"
    rows = cu.fit_table(folder / "pct_train.xlsx").predict(folder / "pct_new_from_excel.csv")
    assert list(rows.iloc[:, -1]) == pytest.approx([200, 300], rel=0.01)
    with pytest.raises(cu.TableError, match="in lb here"):
        cu.fit_table(folder / "kg_train.csv").predict(folder / "lb_new.csv")
