import csv
import os
import subprocess
import sys
import sysconfig

import nbformat
from nbgrader.api import Gradebook as Database

from course_utils.classroom.assignment import load_assignment


def test_nbgrader_gives_the_same_scores(course, tmp_path, assignment, answered, monkeypatch):
    said, code = course("assign", assignment.path, "--out", tmp_path, "--nbgrader")
    assert code and "worst_miss, my_mean_price" in said
    public = (
        assignment.path.read_text()
        .replace('own = "own-1.py"', "")
        .partition('[[exercise]]\nid = "worst')[0]
    )
    (tmp_path / "hw.toml").write_text(public)
    course("assign", tmp_path / "hw.toml", "--out", tmp_path, "--nbgrader")

    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)  # for alembic

    def nbgrader(*args):
        subprocess.run(
            [sys.executable, "-m", "nbgrader", *args], cwd=tmp_path, check=True, capture_output=True
        )

    nbgrader("generate_assignment", "hw")
    released = nbformat.read(tmp_path / "release" / "hw" / "hw.ipynb", 4)
    assert "squares" not in nbformat.writes(released) and str(
        load_assignment(tmp_path / "hw.toml").items[0].seed
    ) not in nbformat.writes(released)
    for cell in released.cells:
        cell.source = cell.source.partition("# Complete the code above")[0].replace(
            "YOUR ANSWER HERE", "So."
        )
    text = answered(
        "a", handed_out=released,
        linear_cost=answered.right["linear_cost"].replace(" / 2", ""),
        linear_gradient=answered.right["linear_gradient"].replace("return ", "return -"),
    )  # fmt: skip
    (tmp_path / "submitted" / "a" / "hw").mkdir(parents=True)
    (tmp_path / "submitted" / "a" / "hw" / "hw.ipynb").write_text(text, encoding="utf-8")
    nbgrader("autograde", "hw")
    course(
        "grade",
        tmp_path / "hw.toml",
        tmp_path / "submitted",
        "--out",
        tmp_path / "out",
        "--unconfined",
    )
    header, ours = csv.reader((tmp_path / "out" / "grades.csv").read_text("utf-8-sig").splitlines())
    with Database(f"sqlite:///{tmp_path / 'gradebook.db'}") as database:
        theirs = [database.find_grade(id, "hw", "hw", "a") for id in header[2:6]]
        assert [grade.score for grade in theirs[:3]] == list(map(float, ours[2:5])) == [1.5, 0, 3]
        assert theirs[3].needs_manual_grade
