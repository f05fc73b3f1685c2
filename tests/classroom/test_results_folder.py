"""Grading again into the same folder, through the command."""

import shutil
import site

import pytest

from course_utils import files
from course_utils.classroom.results_folder import held
from course_utils.classroom.score_notebook import Scorer

BOOK = "Student,ID,SIS Login ID,Section,Homework: descent (8)\nA,1,a,S,\nB,2,b,S,4\n"
TWICE = "def linear_cost(theta, X, y):\n    return np.mean((X @ theta - y) ** 2)"


def add_marks(out, *lines):
    out.mkdir(exist_ok=True)
    (out / "marks.csv").write_text("\n".join(["student,item,points", *lines]))


@pytest.fixture
def scored(monkeypatch):
    logins, score = [], Scorer.score
    monkeypatch.setattr(Scorer, "score", lambda *args: logins.extend(args[3]) or score(*args))
    return logins


def test_rows_for_later_work_wait_in_one_file_until_they_are_copied(regrade, tmp_path, rows):
    marks, to_add = tmp_path / "out" / "marks.csv", tmp_path / "out" / "marks (to add).csv"
    regrade("a")
    regrade("b")
    assert "lacks 1 row" in regrade()[0]
    assert set(marks.parent.glob("marks*")) == {marks, to_add}
    [row] = rows(to_add)[2:]
    assert row[:2] == ["b", "why"]
    with marks.open("a", encoding="utf-8") as file:
        file.write(",".join(row))
    regrade()
    assert not to_add.exists()


def test_an_interrupted_run_resumes(regrade, tmp_path, monkeypatch, rows, scored):
    score = Scorer.score

    def interrupted_at_c(*args):
        if args[3] == ["c"]:
            raise KeyboardInterrupt
        return score(*args)

    monkeypatch.setattr(Scorer, "score", interrupted_at_c)
    assert regrade("a", "b", "c")[1] != 0 and not (tmp_path / "out" / "grades.csv").exists()
    monkeypatch.setattr(Scorer, "score", score)
    assert regrade()[1] == 0 and sorted(scored) == ["a", "b", "c"]
    assert [row[2] for row in rows(tmp_path / "out" / "grades.csv")[1:]] == ["2", "2", "2"]


def test_an_install_or_rerun_has_everything_run_again(regrade, tmp_path, monkeypatch, scored):
    (tmp_path / "site").mkdir()
    monkeypatch.setattr(site, "getusersitepackages", lambda: str(tmp_path / "site"))
    regrade("a")
    regrade()
    assert scored == ["a"]
    (tmp_path / "site" / "seaborn").mkdir()
    regrade()
    regrade(options=["--rerun"])
    assert scored == ["a"] * 3


def test_a_kill_while_writing_leaves_no_false_edited_copy(regrade, tmp_path, monkeypatch):
    regrade("a", "b")
    add_marks(tmp_path / "out", "a,why,1", "b,why,0")
    replace = files.replace

    def killed_at_the_table(path, content):
        if path.name == "grades.csv":
            raise KeyboardInterrupt
        replace(path, content)

    monkeypatch.setattr(files, "replace", killed_at_the_table)
    assert regrade()[1] != 0
    monkeypatch.undo()
    assert not list((tmp_path / "out").rglob("*edited*"))


def test_a_second_grader_is_refused(regrade, tmp_path):
    with held(tmp_path / "out"):
        said, code = regrade("a")
    assert code == 1 and "Another grader" in said and regrade()[1] == 0


def test_the_download_is_never_written_over_and_a_withheld_total_is_not_uploaded(
    regrade, tmp_path, answered, rows
):
    out = tmp_path / "out"
    add_marks(out, "a,why,1", "b,why,1")
    (book := out / "gradebook.csv").write_text(BOOK)
    regrade("a", "b", options=["--gradebook", book])
    assert [row[-1] for row in rows(out / "gradebook (to upload).csv")[1:]] == ["10.00"] * 2
    (tmp_path / "in" / "b.ipynb").write_text(answered("b", written="Other."), encoding="utf-8")
    regrade(options=["--gradebook", book])
    assert rows(out / "gradebook (to upload).csv")[1:] == [["A", "1", "a", "S", "10.00"]]
    assert book.read_text() == BOOK and "The gradebook has 4" in rows(out / "grades.csv")[2][-1]


def test_no_other_input_is_written_over(regrade, tmp_path):
    add_marks(tmp_path / "out")
    (roster := tmp_path / "out" / "grades.csv").write_text("login\na\n")
    said, code = regrade("a", options=["--roster", roster])
    assert code == 1 and "another --out" in said and roster.read_text() == "login\na\n"


def test_an_override_replaces_what_the_grader_said(regrade, tmp_path, answered, rows):
    out = tmp_path / "out"
    (tmp_path / "in" / "b.ipynb").write_text(answered("b", linear_cost=TWICE), encoding="utf-8")
    add_marks(out, "a,linear_cost,0", "b,linear_cost,2", "b,why,1", "b,late,0.5")
    regrade("a")
    a, b, report = (
        (out / f"{name}.html").read_text(encoding="utf-8")
        for name in ("feedback/a", "feedback/b", "report")
    )
    first = a.split("<section")[1]
    assert "0 of 2" in first and "Right." not in first and "instructor set this mark" in first
    assert "factor of two" not in b + report
    assert rows(out / "grades.csv")[2][1] == "8.75" and "12.5% off" in b


def test_a_folder_from_the_first_release_regrades(course, tmp_path, formats, rows):
    shutil.copytree(formats / "results-1", tmp_path, dirs_exist_ok=True)
    out, old = tmp_path / "results", rows(tmp_path / "results" / "grades.csv")
    marks = (out / "marks.csv").read_bytes()
    command = ["grade", tmp_path / "hw.toml", tmp_path / "in", "--out", out, "--unconfined"]
    assert "2 automatic mark(s) changed" in course(*command)[0]
    assert "changed" not in course(*command)[0]
    assert [row[1:5] for row in rows(out / "changed marks.csv")[1:]] == [
        ["borrows", "sigmoid", "2", "0"],
        ["reuses", "sigmoid", "0", "2"],
    ]
    new = rows(out / "grades.csv")
    assert [row[3] for row in new] == [row[3] for row in old] == ["why", "0.5", "1"]
    assert [row[1] for row in new[1:]] == ["0.5", "3"] and (out / "marks.csv").read_bytes() == marks
    assert not list(out.rglob("*edited*"))


def test_a_mark_under_a_shared_name_goes_to_neither(regrade, tmp_path, rows):
    people = "student,login\nAn Li,a\nAn Li,b\nBo Wu,c\nBo Wu,d\nCy Ho,e\n"
    (tmp_path / "roster.csv").write_text(people)
    add_marks(
        tmp_path / "out", "An Li,total,1", "Bo Wu,total,2", "Bo Wu (d),total,3", "Cy Ho,total,4"
    )
    said, _ = regrade("a", "b", "e", options=["--roster", tmp_path / "roster.csv"])
    totals = {row[0]: row[1] for row in rows(tmp_path / "out" / "grades.csv")[1:]}
    assert totals == {"a": "", "b": "", "Bo Wu (c)": "", "Bo Wu (d)": "3", "e": "4"}
    assert said.count("was not used") == 2


def test_a_roster_gives_the_logins_that_a_gradebook_lacks(regrade, tmp_path, answered, rows):
    (tmp_path / "book.csv").write_text(BOOK)
    (tmp_path / "roster.csv").write_text("id,login\n1,other\n")
    (tmp_path / "in" / "a_1_5_hw.ipynb").write_text(answered("other"), encoding="utf-8")
    add_marks(tmp_path / "out", "a_1,why,1")
    regrade(options=["--gradebook", tmp_path / "book.csv", "--roster", tmp_path / "roster.csv"])
    assert rows(tmp_path / "out" / "gradebook.csv")[1:] == [["A", "1", "a", "S", "10.00"]]
