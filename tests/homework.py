"""Fixtures for an assignment and its answers. conftest.py loads them."""

import csv
import shutil
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

import course_utils as cu
from course_utils.classroom.assignment import load_assignment
from course_utils.classroom.handout import handout
from course_utils.classroom.sandbox.confine import FULL, NO_WALLS
from course_utils.classroom.written import PLACEHOLDER

ANSWERS = {
    "linear_cost": "def linear_cost(theta, X, y):\n    return np.mean((X @ theta - y) ** 2) / 2",
    "linear_gradient": "def linear_gradient(t, X, y):\n    return X.T @ (X @ t - y) / len(y)",
    "gradient_descent": (
        "def gradient_descent(X, y, theta, alpha, iters):\n    for _ in range(iters):\n"
        "        theta = theta - alpha * linear_gradient(theta, X, y)\n    return theta"
    ),
    "worst_miss": "def worst_miss(theta, X, y):\n    return max(abs(X @ theta - y))",
    "my_mean_price": "my_mean_price = my_mean_price_data.price.mean()",
}


@pytest.fixture(scope="session")
def formats():
    return Path(__file__).parent / "classroom" / "formats"


@pytest.fixture(scope="session")
def assignment(formats):
    return load_assignment(formats / "assignment-1.toml")


@pytest.fixture(scope="session")
def walls():
    """Confinement is tested on Linux alone. Elsewhere the rest of the grader is tested without."""
    return FULL if sys.platform == "linux" else NO_WALLS


@pytest.fixture(scope="session")
def answered(assignment):
    """Makes the text of the handout as a student would fill it in: right, but for the changes."""

    def make(login, before=(), after=(), written="They cancel.", handed_out=None, **changes):
        notebook = handed_out or handout(assignment)
        for cell in notebook.cells:
            cell.source = cell.source.replace('LOGIN = ""', f"LOGIN = {login!r}").replace(
                PLACEHOLDER, written
            )
            for id, code in (ANSWERS | changes).items():
                cell.source = cell.source.replace(
                    assignment.exercises[id].starter, code or assignment.exercises[id].starter
                )
        notebook.cells[2:2] = map(new_code_cell, before)
        notebook.cells += [
            new_markdown_cell(c) if c.startswith("Answer") else new_code_cell(c) for c in after
        ]
        return nbformat.writes(notebook)

    make.right = ANSWERS
    return make


@pytest.fixture
def regrade(course, tmp_path, assignment, answered):
    """Hands in right work under these file names, and grades all that has come in."""
    (tmp_path / "in").mkdir()

    def grade(*names, options=()):
        for name in names:
            (tmp_path / "in" / f"{name}.ipynb").write_text(answered(name), encoding="utf-8")
        out = ["--out", tmp_path / "out", "--unconfined"]
        return course("grade", assignment.path, tmp_path / "in", *out, *options)

    return grade


@pytest.fixture(scope="session")
def rows():
    def read(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    return read


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """An assignment with every kind of item, in a folder of its own."""
    folder = tmp_path_factory.mktemp("lab") / "lab"
    shutil.copytree(Path(__file__).parent / "classroom" / "lab", folder)
    birds = cu.load("penguins").dropna()[["species", "flipper", "mass"]]
    (folder / "data").mkdir()
    birds[birds.index % 4 > 0].to_csv(folder / "data" / "birds.csv", index=False)
    birds[birds.index % 4 == 0].to_csv(folder / "unseen.csv", index=False)
    return load_assignment(folder / "lab.toml")
