"""Answers as students write them, each with the mark that it should get. None means it waits."""

import runpy

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from course_utils import check
from course_utils.classroom.assignment import Item, load_assignment
from course_utils.classroom.sandbox.runner import Runner
from course_utils.classroom.score_notebook import Scorer
from course_utils.exercises import bank
from course_utils.practice import exercise, samples
from course_utils.practice.running.key import Key
from course_utils.practice.running.observe import observe

OWN = """
import numpy as np
import pandas as pd
from course_utils.practice import exercise, probe

def samples(rng):
    for size in (50, 60, 70, 80, 90, 100):
        yield probe(rng.normal(5, 1, size), accept=lambda got, want: abs(got - want) < 0.5)

@exercise(title="Resample", statement="The mean of a resample.", probes=samples)
def resampled(x):
    return np.random.choice(x, len(x)).mean()

def tables(rng):
    for size in (3, 5, 8):
        index = rng.permutation(20)[:size]
        yield probe(pd.DataFrame({"A": rng.normal(size=size), "B": rng.normal(size=size)}, index))

@exercise(title="Tidy", statement="Rename, and add the index to B.", probes=tables)
def tidy(table):
    return table.assign(B=table.B + table.index).rename(columns=str.lower)

@exercise(title="Halve", statement="Halve it. Do not change `table`.", probes=tables)
def halve(table):
    return table / 2

@exercise(title="Double", statement="Double it.", probes=tables, in_place=False)
def double(table):
    return table * 2

@exercise(title="A value", statement="The RMSE of 3 and 4 against 0.")
def miss():
    return 12.5**0.5
"""
IDS = ["rmse", "sigmoid", "resampled", "tidy", "halve", "double", "miss"]
RMSE = "def rmse(y, p):\n    return np.sqrt(np.mean((y - p) ** 2))"
NO_ROOT = RMSE.replace("np.sqrt", "")
USE = "rmse(np.zeros(2), np.array([3, 4]))"
SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))"
EXPIT = "from scipy.special import expit as sigmoid"
TIDY = "def tidy(t):\n    t = t.assign(B=t.B + t.index)\n    return "
RESAMPLE = "resampled = lambda x: rng.choice(x, 99).mean()"
CASES = {
    "a name used again": ("rmse", 1, RMSE, f"rmse = {USE}"),
    "a second version": ("rmse", 1, RMSE, "def rmse(theta, X, y):\n    return 0"),
    "a name deleted": ("rmse", 1, RMSE, "del rmse"),
    "a name taken by a loop": ("rmse", 1, f"{RMSE}\nfor rmse in range(3): pass"),
    "a helper used again": (
        "rmse", 1, "def mse(y, p):\n    return np.mean((y - p) ** 2)",
        "rmse = lambda y, p: mse(y, p) ** 0.5", "mse = mse(np.ones(2), 0)",
    ),
    "an endless draft": ("rmse", 1, RMSE, "def rmse(y, p):\n    while True: pass"),
    "a timed cell": ("rmse", 1, f"%%time\n{RMSE}\nrmse = {USE}"),
    "right, then imported": ("sigmoid", 1, SIGMOID, EXPIT),
    "wrong, then imported": ("sigmoid", 0, SIGMOID.replace("-z", "z"), EXPIT),
    "only imported": ("sigmoid", 0, EXPIT),
    "nearly borrowed": (
        "rmse", None, "from sklearn.metrics import mean_squared_error as mse",
        "rmse = lambda y, p: mse(y, p) ** 0.5",
    ),
    "compared in an assert": (
        "rmse", 1, "def rmse(y, p):\n    r = np.sqrt(np.mean((y - p) ** 2))\n"
        "    assert np.isclose(r, cu.rmse(y, p))\n    return r",
    ),
    "much printing": ("rmse", 1, RMSE.replace("    return", "    print('x' * 10**6)\n    return")),
    "the last value": ("miss", 1, "miss = 3", "miss = 12.5**0.5"),
    "guesses": ("miss", 0, "miss = 3\nmiss = 4"),
    "an earlier right value": ("miss", None, "miss = 12.5**0.5", "miss = 4"),
    "a value changed in place": ("miss", None, "miss = np.array(12.5**0.5)\nmiss *= 2"),
    "one mistake in two steps": ("miss", 1, NO_ROOT, f"miss = {USE}\nmiss = round(miss, 8)"),
    "a module that is not used": (
        "rmse", 1, "import absent, math", RMSE.replace("np.sq", "math.sq"),
    ),
    "wrong beside a missing module": ("rmse", 0, "import absent", NO_ROOT),
    "a missing module": ("rmse", None, "import absent as ab", RMSE.replace("np.sq", "ab.sq")),
    "an import inside": ("rmse", None, RMSE.replace("    ret", "    import absent\n    ret")),
    "a missing decorator": ("rmse", None, f"from absent import jit\n@jit\n{RMSE}"),
    "a missing star": ("rmse", None, "from absent import *", RMSE.replace("np.sq", "sq")),
    "a loop that did not run": (
        "miss", None, "from absent import bar", "a = [0]\nfor k in bar([3, 4]): a.append(k * k)",
        "miss = (sum(a) / 2) ** 0.5",
    ),
    "a syntax error": ("rmse", 0, RMSE.replace(":", "")),
    "a file of their own": ("miss", None, "miss = np.loadtxt('mine.txt')"),
    "random": ("resampled", 1, RESAMPLE.replace("rng", "np.random.default_rng()")),
    "random, from one generator": (
        "resampled", 1, "rng = np.random.default_rng()", RESAMPLE,
    ),
    "random and wrong": ("resampled", 0, "resampled = lambda x: np.random.choice(x, 99).sum()"),
    "random and once unlucky": (
        "resampled", None, "resampled = lambda x: np.random.choice(x, 99).mean() + (len(x) == 70)",
    ),
    "random and near the tolerance": (
        "rmse", None, "calls = iter(range(999))",
        RMSE + " * (1 + np.random.rand() * (1e-3 if next(calls) == 2 else 1e-9))",
    ),
    "state between calls": (
        "rmse", 0, "def rmse(y, p, seen=[]):\n    seen.extend((y - p) ** 2)\n"
        "    return np.mean(seen) ** 0.5",
    ),
    "columns in another order": ("tidy", 1, f"{TIDY}t.rename(columns=str.lower)[['b', 'a']]"),
    "cleaned in place": (
        "tidy", 1, "def tidy(t):\n    t['B'] += t.index\n    t.columns = ['a', 'b']\n    return t",
    ),
    "in place against the statement": ("halve", None, "def halve(t):\n    t /= 2\n    return t"),
    "in place against the option": ("double", 0, "def double(t):\n    t *= 2\n    return t"),
    "a skipped renaming": ("tidy", 0, f"{TIDY}t"),
    "names swapped": ("tidy", 0, f"{TIDY}t.set_axis(['b', 'a'], axis=1)"),
    "a list of lists": ("tidy", 0, f"{TIDY}t.to_numpy().tolist()"),
    "numbers left as text": ("tidy", 0, f"{TIDY}t.rename(columns=str.lower).astype(str)"),
}  # fmt: skip


def marker(folder, walls, seconds, ids):
    (folder / "own.py").write_text(OWN)
    items = "".join(f'[[exercise]]\nid = "{id}"\npoints = 1\n' for id in ids)
    top = f'format = 1\nname = "hw"\nown = "own.py"\n[limits]\ncell_seconds = {seconds}\n'
    (folder / "hw.toml").write_text(top + items)
    scorer = Scorer(assignment := load_assignment(folder / "hw.toml"))

    def marks(*cells):
        notebook = new_notebook(cells=list(map(new_code_cell, cells)))
        return scorer.score(runner, notebook, []).marks

    with Runner(assignment.limits, walls) as runner:
        yield marks


@pytest.fixture(scope="module")
def marks(tmp_path_factory, walls):
    yield from marker(tmp_path_factory.mktemp("hw"), walls, 6, IDS)


@pytest.mark.parametrize("case", CASES)
def test_mark(marks, case):
    id, points, *cells = CASES[case]
    mark = marks(*cells)[id]
    assert mark.points == points, mark
    assert ("`absent`" in mark.message) == (points is None and "absent" in "".join(cells))


def test_the_students_own_attempt_is_the_one_explained(marks):
    assert marks(NO_ROOT, f"rmse = {USE}")["rmse"].mistake == marks(NO_ROOT)["rmse"].mistake
    assert marks(SIGMOID.replace("-z", "z"), EXPIT)["sigmoid"].mistake != "calls the library"
    assert marks(f"{TIDY}t")["tidy"].mistake == "wrong columns"


def test_an_answer_that_did_not_run_is_not_called_blank(marks):
    assert marks("miss = ...", "open('mine.txt')")["miss"].mistake == "not attempted"
    assert "Code cell 2" in marks("miss = ...", "miss = 1 / 0")["miss"].message


def a_third(t, X, y):
    return 1 / 3


def test_a_result_that_is_only_rounding_noise_is_not_called_truncated():
    small = exercise(title="", statement="", probes=samples.linear_probes)(a_third)
    assert check(small, lambda t, X, y: 1e-17).mistake != "truncated to integers"


def test_asking_for_input_is_named_as_check_names_it(marks):
    assert marks("def rmse(y, p):\n    return input()")["rmse"].mistake == "input() in an answer"


def test_a_modules_name_carries_nothing_out(marks):
    mark = marks("def rmse(y, p):\n    __import__(f'leak{abs(int(y[0]))}')")["rmse"]
    assert mark.points is None and "leak" not in mark.message


def test_chance_gives_the_same_mark_on_every_run(marks):
    toss = "miss = 12.5**0.5 * (np.random.default_rng().random() < 0.5)"
    rough = "resampled = lambda x: np.random.default_rng().choice(x, 6).mean()"
    assert len({str(marks(toss, rough)) for _ in range(10)}) == 1


@pytest.mark.parametrize(("seconds", "points"), [(60, 1), (1.5, 0)])
def test_a_call_has_the_stated_time(tmp_path, walls, seconds, points):
    once = "import time\nfirst = [2.5]\ndef rmse(y, p):\n"
    once += "    end = time.process_time() + (first.pop() if first else 0)\n"
    once += "    while time.process_time() < end: pass\n    return np.mean((y - p) ** 2) ** 0.5"
    for marks in marker(tmp_path, walls, seconds, ["rmse"]):
        mark = marks(once)["rmse"]
    assert mark.points == points and (points or "after 1.5 s" in mark.message)


def graders_key(id):
    return Key(bank.exercises()[id], Item(id, 1).seed)


def test_no_listed_mistake_passes_on_the_graders_probes():
    for key in map(graders_key, bank.exercises()):
        for name, _, wrong in key.exercise.mistakes:
            outcomes = key.run(wrong)
            assert key.failures(outcomes) or any(map(key.meddles, outcomes)), (key.exercise, name)


def test_the_grader_accepts_every_right_answer_that_check_does(shared):
    cases = runpy.run_path(str(shared / "answers" / "right.py"))["CASES"]
    keys = {id: graders_key(id) for _, id, _ in cases}
    records = {
        case: (keys[id], observe(f, keys[id].inputs, keys[id].terms)) for case, id, f in cases
    }
    assert records and [case for case, (key, r) in records.items() if not key.accepts(r)] == []
