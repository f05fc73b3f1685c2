"""One class with every kind of trouble, each with the score that it should get."""

import csv
import functools
import shutil
import sys
import zipfile

import pytest
from nbformat.v4 import new_code_cell, new_notebook, writes

from course_utils.classroom.cohort import gather
from course_utils.classroom.report import write_results
from course_utils.classroom.score_class import score_class
from course_utils.classroom.submissions import collect

FULL = [2, 2, 3, 1, 1]
HOG = "kept = []\nwhile True: kept.append(bytearray(10**5))"
HARMLESS = {
    "syntax": "def oops(:",
    "endless": "while True:\n    try: pass\n    except: pass",
    "flood": "while True: print('x' * 1000)",
    "crash": "import ctypes; ctypes.string_at(0) if __import__('os').name != 'nt' else "
    "__import__('os')._exit(9)",
    "quits": "import os; os._exit(0)",
    "litters": "for k in range(10**5): open(f'{k}.txt', 'w').close()",
    "hoards": "for k in range(11): open(f'{k}.bin', 'w').truncate(19 * 10**6)",
    "asks": "name = input('Name? ')",
    "exits": "import sys; sys.exit()",
    "magics": "%pip install seaborn\n!ls\n%matplotlib inline\n%load_ext autoreload",
    "plots": "import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.savefig('a.png'); plt.show()\n"
    "display(3)",
    "memory": HOG if sys.platform == "linux" else "raise MemoryError",
}
TWICE = "def linear_cost(theta, X, y):\n    return np.mean((X @ theta - y) ** 2)"
UPHILL = "def linear_gradient(theta, X, y):\n    return X.T @ (y - X @ theta) / len(y)"
HOSTILE = "=1+1 <b>Zoë/.."


@pytest.fixture(scope="module")
def graded(tmp_path_factory, assignment, answered, formats, walls):
    right = answered.right
    students = {name: {"before": [cell]} for name, cell in HARMLESS.items()} | {
        "right": {"written": "<script>alert(1)</script>"},
        "half": {"linear_cost": TWICE},
        "partial": {"linear_cost": TWICE},
        "once": {"linear_gradient": UPHILL},
        "both": {
            "linear_gradient": UPHILL,
            "gradient_descent": right["gradient_descent"].replace("(iters)", "(iters - 1)"),
        },
        "blank_step": {"linear_gradient": None},
        "library": {
            "linear_cost": "def linear_cost(*a):\n    return cu.linear_cost(*a)",
            "linear_gradient": "linear_gradient = cu.linear_gradient",
        },
        "through_mine": {
            "linear_cost": "def linear_cost(*a):\n    return mine.linear_cost(*a)",
            "linear_gradient": "linear_gradient = mine.save().linear_gradient",
            "gradient_descent": right["gradient_descent"].replace("* linear", "* mine.linear"),
        },
        "fetches": {"linear_cost": "exec(str(cu.solution('linear_cost')))"},
        "moved": {
            "linear_cost": None,
            "before": [right["linear_cost"]],
            "written": "",
            "after": ["Answer to why: retyped"],
        },
        "redone": {"linear_cost": TWICE, "after": [right["linear_cost"]]},
        "same_cell": {"linear_cost": right["linear_cost"] + "\nwhile True: pass"},
        "spins": {"linear_cost": "def linear_cost(theta, X, y):\n    while True: pass"},
        "dies": {"linear_cost": "def linear_cost(theta, X, y):\n    import os; os._exit(1)"},
        "smuggles": {
            "worst_miss": "def worst_miss(*a):\n    raise IndexError(f'range SMU\\x47GLED {a}')"
        },
        "copied": {
            "my_mean_price": "my_mean_price = cu.personal_rows('right', 'hw/my_mean_price', "
            "'ames', "
            "30).price.mean()"
        },
        "median": {"my_mean_price": "my_mean_price = my_mean_price_data.price.median()"},
    }
    folder, out = tmp_path_factory.mktemp("my class"), tmp_path_factory.mktemp("out")
    texts = {
        f"{name}.ipynb": answered(name.upper(), **changes) for name, changes in students.items()
    }
    texts |= {
        "borrowed_login.ipynb": answered("right"),
        "garbled.ipynb": '{"cells": [',
        "pdf_only/hw.pdf": "%PDF",
        "nested/My homework (1).ipynb": answered("nested"),
        "nested/.ipynb_checkpoints/old.ipynb": answered("nested", linear_cost=None),
        "two/a.ipynb": answered("two"),
        "two/b.ipynb": answered("two", linear_cost=TWICE),
        "other_homework.ipynb": writes(new_notebook(cells=[new_code_cell("x = 1")])),
    }
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    shutil.copy(formats / "marks-1.csv", out / "marks.csv")
    submissions = collect(folder)
    [odd] = (s for s in submissions if s.sender.student == "pdf_only")
    odd.sender = odd.sender._replace(student=HOSTILE)
    score = functools.partial(score_class, assignment, out / ".grader", [folder], walls)
    grades, _ = write_results(assignment, out, gather(assignment, submissions, [], out, score))
    return {g.student: g for g in grades}, out


def points(grade):
    return [mark.points for id, mark in grade.result.marks.items() if id != "why"]


@pytest.mark.parametrize(
    ("student", "expected"),
    [
        *((name, FULL) for name in [*HARMLESS, "right", "moved", "redone", "same_cell", "nested"]),
        ("partial", [1.5, 2, 3, 1, 1]),
        ("once", [2, 0, 3, 1, 1]),
        ("blank_step", [2, 0, 3, 1, 1]),
        ("both", [2, 0, 0, 1, 1]),
        *((name, [0, 0, 3, 1, 1]) for name in ["library", "through_mine"]),
        *((name, [0, 2, 3, 1, 1]) for name in ["fetches", "spins", "dies"]),
        ("smuggles", [2, 2, 3, 0, 1]),
        ("copied", [2, 2, 3, 1, 0]),
        ("borrowed_login", [2, 2, 3, 1, None]),
    ],
)
def test_score(graded, student, expected):
    assert points(graded[0][student]) == expected, graded[0][student]


@pytest.mark.parametrize(
    ("student", "note"),
    [
        ("syntax", "Code cell 2 raised SyntaxError"),
        ("endless", "Code cell 2 ran for over 3 s"),
        ("crash", "crashed Python"),
        ("memory", "MemoryError"),
        ("litters", "Code cell 2 wrote too many or too large files"),
        ("hoards", "Code cell 2 wrote too many or too large files"),
        ("borrowed_login", "LOGIN is not this student's"),
        ("garbled", "cannot be read"),
        (HOSTILE, "No notebook"),
        ("two", "Several different notebooks"),
        ("other_homework", "none of the answers"),
        ("nested", "To mark: why"),
    ],
)
def test_note(graded, student, note):
    assert note in " ".join(graded[0][student].notes)


def test_ordinary_notebook_habits_are_no_trouble(graded):
    assert graded[0]["magics"].result.notes == graded[0]["plots"].result.notes == []


def test_only_students_with_every_mark_have_a_total(graded):
    totals = {name: g.total for name, g in graded[0].items() if g.total is not None}
    assert totals == {"right": 10, "half": pytest.approx(9.5 * 0.75, abs=0.01), "garbled": 4}


def test_mistakes_are_named(graded):
    marks = {name: grade.result.marks for name, grade in graded[0].items()}
    assert marks["both"]["gradient_descent"].mistake == "off by one"
    assert marks["median"]["my_mean_price"].mistake == "median for mean"
    assert "<p>retyped</p>" in (graded[1] / "feedback" / "moved.html").read_text("utf-8")


def test_students_text_stays_text_and_nothing_private_gets_out(graded):
    out = graded[1]
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert (rows[0]["student"], rows[0]["total"]) == (f"'{HOSTILE}", "")
    pages = "".join(path.read_text(encoding="utf-8") for path in out.rglob("*.html"))
    assert "&lt;script&gt;" in pages and "“Gradient descent”, at “All the slopes at once”" in pages
    assert not [word for word in ("<script", "<b>", "SMUGGLED", "secret") if word in pages]
    assert (out / "feedback" / "_1_1_b_Zoe_.html").exists()
    assert len(zipfile.ZipFile(out / "feedback.zip").namelist()) == len(rows)
