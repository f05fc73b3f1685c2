"""A user's fault gets a message, and ours keeps its traceback."""

import pytest

import course_utils as cu
from course_utils.fitting import fit_table, workbook

HOUSES = cu.data_path("houses_test")


def test_a_bug_of_ours_is_not_passed_off_as_a_message(course, monkeypatch):
    monkeypatch.setattr(fit_table, "design", lambda columns: int("ours"))
    with pytest.raises(ValueError, match="ours"):
        course("fit", HOUSES)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["fit", HOUSES, "--lam", "-1"], "0 or more"),
        (["fit", HOUSES, "--lam", "nan"], "0 or more"),
        (["fit", HOUSES, "--target", "prize"], "no column 'prize'"),
        (["fit", HOUSES, "--plot", "fit.jpg"], "ends in .png"),
        (["fit", "no such file.csv"], "no such file.csv"),
        (["progress", "no such folder"], "no work folder"),
    ],
)
def test_a_fault_in_the_input_is_one_message(course, arguments, words):
    said, code = course(*arguments)
    assert code == 1 and words in said


def test_a_bug_of_ours_is_not_blamed_on_a_workbook(course, monkeypatch, tmp_path):
    cu.load("challenger").to_excel(tmp_path / "good.xlsx", index=False)
    monkeypatch.setattr(workbook, "_value", None)
    with pytest.raises(TypeError, match="not callable"):
        course("fit", tmp_path / "good.xlsx")
