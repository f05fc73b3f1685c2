import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

# Starts the autograder on a kernel that seems to have no Landlock.
WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
"""
DUE = {"due_date": "2026-03-01T23:00:00.000000-07:00"}


@pytest.fixture
def autograde(course, assignment, tmp_path):
    def run(notebook, file=assignment.path, python=(), options=(), **metadata):
        said, code = course("gradescope", file, "--out", tmp_path)
        assert code == 0, said
        with tempfile.TemporaryDirectory() as name:
            (root := Path(name)).chmod(0o755)
            zipfile.ZipFile(tmp_path / "hw-autograder.zip").extractall(root / "source")
            (root / "submission").mkdir()
            (root / "submission" / "a.ipynb").write_text(notebook.replace("ROOT", name), "utf-8")
            about = {"users": [{"email": "jdoe@example.edu"}], "assignment": DUE} | metadata
            (root / "submission_metadata.json").write_text(json.dumps(about))
            command = ["-m", "course_utils", "gradescope-run", "private/assignment.toml", ".."]
            subprocess.run(
                [sys.executable, *python, *command, *options], cwd=root / "source", check=True
            )
            return json.loads((root / "results" / "results.json").read_text())

    return run


def test_a_group_is_graded_with_any_members_login(autograde, answered):
    users = [{"email": "other@example.edu"}, {"email": "jdoe@example.edu"}]
    results = autograde(answered("jdoe", linear_cost=None), users=users)
    assert results["score"] == 7 and "NOT FINAL" not in results["output"]
    scores = [(test["score"], test["max_score"]) for test in results["tests"]]
    assert scores == [(0, 2), (2, 2), (3, 3), (1, 1), (1, 1)]


@pytest.mark.parametrize(
    ("when", "own", "score"),
    [
        ("2026-03-02T05:59:00+00:00", None, 9),
        ("2026-03-02T06:01:00+00:00", None, 6.75),
        ("2026-03-02T06:01:00+00:00", {"due_date": "2026-03-09T23:00:00-07:00"}, 9),
    ],
)
def test_lateness(autograde, answered, when, own, score):
    users = [{"email": "jdoe", "assignment": own}]
    results = autograde(answered("jdoe"), created_at=when, users=users)
    assert (results["score"], "25% off" in results["output"]) == (score, score < 9)


def reading(tmp_path, formats, name):
    """An assignment whose private file reads a table by this name."""
    (tmp_path / "hw" / "data").mkdir(parents=True)
    (tmp_path / "hw" / "data" / "a.csv").write_text("1\n")
    (tmp_path / "hw" / "unread.csv").write_text("grades\n")
    for file in ("assignment-1.toml", "own-1.py"):
        start = f"import numpy as np\nfrom pathlib import Path\nnp.loadtxt({name})"
        text = (formats / file).read_text().replace("import numpy as np", start)
        (tmp_path / "hw" / file).write_text(text)
    return tmp_path / "hw" / "assignment-1.toml"


@pytest.mark.parametrize("name", ["'data/a.csv'", "Path(__file__).parent / 'data' / 'a.csv'"])
def test_what_the_private_file_reads_goes_with_it(
    autograde, answered, tmp_path, formats, monkeypatch, name
):
    file = reading(tmp_path, formats, name)
    monkeypatch.chdir(file.parent)
    assert autograde(answered("jdoe"), file)["score"] == 9
    assert "private/unread.csv" not in zipfile.ZipFile(tmp_path / "hw-autograder.zip").namelist()


def test_a_file_that_would_not_be_found_there_is_refused(course, tmp_path, formats):
    file = reading(tmp_path, formats, repr(str(tmp_path / "hw" / "data" / "a.csv")))
    said, code = course("gradescope", file, "--out", tmp_path)
    assert code == 1 and "a.csv cannot be taken" in said


@pytest.mark.parametrize("options", [[], ["--unconfined"]])
def test_without_landlock_it_grades_and_keeps_the_solutions_private(autograde, answered, options):
    if os.geteuid():
        pytest.skip("only root, as on Gradescope, can run a submission as another user")
    notebook = answered(
        "jdoe",
        before=["open('ROOT/results/results.json', 'w')"],
        worst_miss="exec(open('ROOT/source/private/own-1.py').read())",
    )
    results = autograde(notebook, python=["-c", WITHOUT_LANDLOCK], options=options)
    assert [test.get("score") for test in results["tests"]] == [2, 2, 3, 0, 1], results
    assert results["output"].count("PermissionError") == 2
