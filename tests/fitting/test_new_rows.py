import csv
import errno
from pathlib import Path

import pandas as pd
import pytest

import course_utils as cu

GROUPS = {"F": 0, "M": 10, "1": 20, "2": 30, "none": 40, "New York": 50}


@pytest.fixture
def new_rows(tmp_path):
    """Predicts a file of this text, from a table in which y is exactly 2x plus a group's value."""

    def predict(text, groups=("F", "M"), features=("g", "x")):
        rows = [(g, x) for g in groups for x in (0.5, 1, 4, 7)]
        table = pd.DataFrame(rows, columns=["g", "x"])
        table["y"] = table.g.map(GROUPS) * ("g" in features) + 2 * table.x * ("x" in features)
        (tmp_path / "new.csv").write_text(text)
        return cu.fit_table(table, features=features, model="linear").predict(tmp_path / "new.csv")

    return predict


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("g,x\nF,1\nf,2\n", {}, [2, 4]),
        ("g,x\n1,1\n2,1\nnone,1\n", {"groups": ["1", "2", "none", "M", "F"]}, [22, 32, 42]),
        ("g\nM\nF\nM\nF\n", {"features": ["g"]}, [10, 0, 10, 0]),
        ("g\nNew York\nNew York\n", {"groups": ["M", "New York"], "features": ["g"]}, [50, 50]),
        ("x\n0,5\n1,25\n", {"features": ["x"]}, [1, 2.5]),
        ("New rows, from May\nX;G\n1,5;M\n", {}, [13]),
        ("predicted y,g,x,note\n99,M,1,a\n", {}, [12]),
        ("M,1\nM,2\nF,3\n", {}, [12, 14, 6]),
    ],
)
def test_new_rows_are_read_in_the_light_of_the_training_rows(new_rows, text, options, expected):
    assert list(new_rows(text, **options).iloc[:, -1]) == pytest.approx(expected, abs=1e-9)


def test_identifiers_come_back_as_they_were_written(new_rows):
    rows = new_rows("zip,card,g,x\n00501,12345678901234567891,F,1\n10001,2,M,1\n")
    assert list(rows.zip) == ["00501", "10001"] and rows.card[0] == "12345678901234567891"


@pytest.fixture
def files(tmp_path):
    """A training file in which y is 1, 2, 3, ... for these cells of x, and a file of new rows."""

    def write(cells, new):
        rows = "".join(f"{cell};{y}\n" for y, cell in enumerate(cells, 1))
        (tmp_path / "train.csv").write_text(f"x;y\n{rows}", encoding="utf-8")
        (tmp_path / "new.csv").write_text(new, encoding="utf-8")
        return tmp_path / "train.csv", tmp_path / "new.csv"

    return write


@pytest.mark.parametrize(
    ("cells", "new", "expected"),
    [
        (["0,5", "1", "1,5"], "1.250", 2500),
        (["0,5", "1", "1,5"], "1,250", 2.5),
        (["0.5", "1", "1.5"], "1.250", 2.5),
        (["0,5", "1", "1,5"], "1.25", 2.5),
        (["10%", "20%", "30%"], "25 %", 2.5),
        (["10%", "20%", "30%"], "25", 2.5),
        (["10 kg", "20 kg", "30 kg"], "25KG", 2.5),
        (["10 kg", "20 kg", "30 kg"], "25", 2.5),
    ],
)
def test_new_numbers_are_read_as_the_training_ones_were(files, cells, new, expected):
    train, new = files(cells, f"x\n{new}\n")
    assert cu.fit_table(train).predict(new).iloc[0, -1] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("cells", "new", "message"),
    [
        (["10 kg", "20 kg", "30 kg"], "25 lb", "in lb here, but was in kg"),
        (["$1", "$2", "$3"], "2 €", "in € here"),
        (["0.1", "0.2", "0.3"], "25%", "was plain numbers"),
        (["10%", "20%", "30%"], "0.25", "could be 0.25% or 25%"),
        (["1", "2", "3"], "many", "must hold numbers"),
    ],
)
def test_another_unit_gets_no_prediction(files, cells, new, message):
    train, new = files(cells, f"x\n{new}\n")
    with pytest.raises(cu.TableError, match=message):
        cu.fit_table(train).predict(new)


def test_a_code_for_a_gap_is_one_in_new_rows_too_and_a_far_value_is_noted(files):
    train, new = files([*range(1, 21), -999, -999], "x\n-999\n500\n3\n")
    rows = cu.fit_table(train).predict(new)
    assert list(rows.iloc[:, -1].fillna(0)) == pytest.approx([0, 500, 3])
    assert "row 3, 'x' is far outside" in rows.attrs["notes"][0]


def test_a_gap_like_those_of_training_is_estimated_from_the_rest_of_its_row():
    cars = cu.load("auto_mpg")[["horsepower", "weight", "acceleration", "mpg"]].dropna(subset="mpg")
    whole = cars.dropna()
    new = whole.head(2).assign(horsepower=[None, 100], weight=[3000, None])
    rows, without = cu.fit_table(cars).predict(new), cu.fit_table(whole, leave_out="horsepower")
    assert rows.iloc[0, -1] == pytest.approx(without.predict(new).iloc[0, -1], rel=1e-5)
    assert pd.isna(rows.iloc[1, -1]) and "In row 1, gaps were estimated" in rows.attrs["notes"][0]


def test_a_flag_whose_rows_were_left_out_gets_no_prediction():
    flights = cu.load("challenger")
    flights["storm"] = (flights.temperature == flights.temperature.min()) * 1
    rows = cu.fit_table(flights, "damage").predict(flights)
    assert rows.iloc[:, -1].isna().tolist() == (flights.storm == 1).tolist()


def test_values_of_another_kind_are_noted_or_not_predicted(files):
    train, new = files(range(18, 70), "x\n0.4\n-1\n17\n")
    rows = cu.fit_table(train).predict(new)
    assert rows.iloc[:, -1].isna().tolist() == [False, True, False]
    assert "In row 2, 'x' is far outside" in rows.attrs["notes"][0]


def test_codes_that_are_equal_as_numbers_stay_apart(files):
    train, new = files(["1.1", "1.10", "2"] * 2, "x\n1.10\n1.1\n2.0\n")
    rows = cu.fit_table(train, categories="x").predict(new)
    assert list(rows.iloc[:, -1]) == pytest.approx([3.5, 2.5, 4.5])


def test_the_predictions_file_repeats_each_cell(course, files, tmp_path):
    rows = [
        ["x", "code", "code", "note", "predicted y"],
        ["1.50", "007", "NA", " two  spaces", "old"],
        ["-2", "1e5", "-", "a\nb", ""],
        ["n/a", "12345678901234567890", "+3", 'Zoë, 5"', "?"],
    ]
    train, new = files([1, 2, 3], "")
    with new.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    assert course("fit", train, "--predict", new, "--out", tmp_path / "out.csv")[1] == 0
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8-sig") as file:
        written = list(csv.reader(file))
    assert [row[:-1] for row in written] == rows
    assert float(written[1][-1]) == pytest.approx(1.5) and written[3][-1] == ""


@pytest.mark.parametrize(("option", "name"), [("--out", "mine.csv"), ("--plot", "mine.png")])
def test_no_file_is_overwritten(course, files, tmp_path, option, name):
    train, new = files([1, 2, 3], "x\n1\n")
    (tmp_path / name).write_text("mine")
    said, code = course("fit", train, "--predict", new, option, tmp_path / name)
    assert code == 1 and "exists already" in said and (tmp_path / name).read_text() == "mine"


def test_a_full_disk_leaves_no_half_of_a_file(course, files, tmp_path, monkeypatch):
    def write_half(path, data):
        path.write_text(data[: len(data) // 2].decode())
        raise OSError(errno.ENOSPC, "No space left on device")

    train, new = files([1, 2, 3], "x\n1\n")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    said, code = course("fit", train, "--predict", new)
    assert code == 1 and "new (predictions).csv: No space left" in said
    assert sorted(tmp_path.iterdir()) == [new, train]
