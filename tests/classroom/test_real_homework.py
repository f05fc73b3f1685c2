"""A whole lab, from its handout to the marks of a class with right and wrong answers."""

import csv
import json
import shutil
import subprocess
import sys
import zipfile

import nbclient
import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

import course_utils as cu
from course_utils.classroom.assignment import load_assignment
from course_utils.classroom.handout import handout
from course_utils.classroom.own_code import code_of
from course_utils.classroom.sections import AssignmentError

LOOP = """def stochastic_descent(y, tx, w, batch, steps, rate):
    losses, path, rng = [], [w], np.random.default_rng()
    for _ in range(steps):
        rows = rng.permutation(len(y))[:batch]
        losses.append(compute_loss(y, tx, w))
        path.append(w := w {} rate * compute_gradient(y[rows], tx[rows], w))
    return losses, np.array(path)"""
LINE = """class Line:
    def fit(self, tx, y):
        self.weights = {}
    def predict(self, tx):
        return {}"""
SOLVED = "np.linalg.pinv(tx) @ y"
GROUPED = 'def by_species(b):\n    return b.groupby("species", as_index=False).mass.mean(){}'
COUNTED = (
    "def counted(birds, count):\n    c = birds.value_counts('species').sort_index()\n    return {}"
)
WEIGH = "def weigh(train, new):\n    return {}"
SKLEARN = "from sklearn.linear_model import LinearRegression as L\n"
# The item, the code in place of its right answer, its points, and a part of what is said.
CASES = {
    "capital": ("too_fast", 'too_fast = " (B)"', 1, "Right"),
    "copied": ("too_fast", 'too_fast = "2.5"', 1, "Right"),
    "slow": ("too_fast", 'too_fast = "a"', 0, "slow, but safe"),
    "neither": ("too_fast", 'too_fast = "c"', 0.25, "chose c"),
    "hedged": ("too_fast", 'too_fast = "a, b"', 0, "chose a, b"),
    "second_thoughts": ("too_fast", 'too_fast = "b"\ntoo_fast = "a"', 0, "chose a"),
    "unquoted": ("too_fast", "too_fast = b", None, "`b` is not defined"),
    "numbered": ("too_fast", "too_fast = 2", None, "not the letter"),
    "undecided": ("too_fast", "too_fast = ...", 0, "Not attempted"),
    "lower": ("heaviest", 'heaviest = "gentoo "', 1, "Right"),
    "wordy": ("heaviest", 'heaviest = "The Gentoo penguin"', None, "nearly"),
    "inflected": ("heaviest", 'heaviest = "It is the Gentoos."', None, "nearly"),
    "reused": ("heaviest", 'heaviest = "Gentoo"\nheaviest = "x"', None, "given another"),
    "adelie": ("heaviest", 'heaviest = "Adelie"', 0, "wrong text"),
    "reordered": ("steepness", "steepness = dict(near=near, far=far)", 1, "Right"),
    "misspelt": ("steepness", "steepness = dict(Near=near, far=far)", 0, "lacks `near`"),
    "more": ("steepness", "steepness = dict(near=near, far=far, a=1)", 0, "more keys"),
    "listed": ("steepness", "steepness = [far, near]", 0, "must be a dictionary"),
    "doubled": ("steepness", "steepness = dict(near=near, far=2 * far)", 0, "`far` is wrong"),
    "swapped": ("by_species", GROUPED.format('[["mass", "species"]]'), 1, "Right"),
    "indexed": ("by_species", GROUPED.format('.set_index("species")'), 0, "lacks `species`"),
    "shouted": ("by_species", GROUPED.format('.replace("Adelie", "ADELIE")'), 0, "capitals"),
    "by_size": ("counted", COUNTED.format("c[::-1]"), 1, "Right"),
    "mislabelled": ("counted", COUNTED.format("c[::-1].set_axis(c.index)"), 0, "wrong entry"),
    "unlabelled": ("counted", COUNTED.format("c.to_numpy()"), None, "lacks the labels"),
    "other_path": (
        "heaviest",
        'b = pd.read_csv("../b.csv")\nheaviest = b.species[0]',
        None,
        "a file",
    ),
    "shut_path": ("heaviest", 'b = pd.read_csv("data")\nheaviest = b.species[0]', None, "a file"),
    "once": ("compute_loss", "from costs import compute_loss", 0, "factor of two"),
    "other_luck": ("stochastic_descent", LOOP.format("-"), 1, "Right"),
    "uphill": ("stochastic_descent", LOOP.format("+"), 0, ""),
    "pinv": ("Line", LINE.format(SOLVED, "tx @ self.weights"), 1, "Right"),
    "dropped": ("Line", LINE.format(SOLVED, "tx[:, 1] * self.weights[1]"), 0, "intercept dropped"),
    "raises": ("Line", LINE.format(SOLVED, "tx @ weights"), 0, "`return tx @ weights`"),
    "unset": ("Line", LINE.format(SOLVED, "tx @ self.theta"), 0, "It is `theta`."),
    "borrowed": (
        "Line",
        SKLEARN
        + LINE.format(
            "(m := L(fit_intercept=False).fit(tx, y)).coef_; self.m = m", "self.m.predict(tx)"
        ),
        0,
        "calls the library",
    ),
    "inherited": (
        "Line",
        SKLEARN + "class Line(L):\n    weights = property(lambda self: self.coef_)",
        0,
        "calls the library",
    ),
    "library": (
        "weigh",
        SKLEARN + WEIGH.format('L().fit(train[["flipper"]], train.mass).predict(new[["flipper"]])'),
        2,
        "RMSE is",
    ),
    "flat": ("weigh", WEIGH.format("[train.mass.mean()] * len(new)"), 1, "Full marks need 480"),
    "zeros": ("weigh", WEIGH.format("np.zeros(len(new))"), 0, "short of every goal"),
    "short": ("weigh", WEIGH.format("train.mass"), 0, "not one for each row"),
    "peeks": ("weigh", WEIGH.format('new["mass"]'), 0, '`return new["mass"]`'),
    "reads": ("weigh", WEIGH.format('pd.read_csv("unseen.csv").mass'), 0, "unseen.csv"),
    "module": ("compute_mae", "from costs import compute_mae", 1, "Right"),
    "module_slip": ("compute_mae", "from costs import compute_mae", 0, "np.sum(np.abs"),
    "module_lent": (
        "compute_mae",
        "import costs\ncompute_mae = lambda *a: costs.mae(*a)",
        0,
        "library",
    ),
    "module_lost": ("compute_mae", "from costs import compute_mae", None, "needs `costs`"),
}
MAE = "import numpy as np\ndef compute_mae(y, tx, w):\n    return np.{}(np.abs(y - tx @ w))"
BESIDE = {
    "once": {
        "costs.py": "def compute_loss(y, tx, w):\n    return ((y - tx @ w) ** 2).mean()",
        "grid.py": "import numpy as np\nfrom costs import *\ndef grid_search(y, tx, p, q):\n"
        "    return [[compute_loss(y, tx, np.array([a, b])) for b in q] for a in p]",
    },
    "module": {
        "costs.py": "from more import *",
        "more.py": MAE.format("mean"),
        "data/birds.csv": "",
    },
    "module_slip": {"costs.py": MAE.format("sum")},
    "module_lent": {
        "costs.py": "from sklearn.metrics import mean_absolute_error as e\n"
        "def mae(y, tx, w):\n    return e(y, tx @ w)"
    },
}


def with_answer(notebook, id, code):
    [cell] = [c for c in notebook.cells if c.cell_type == "code" and f'"{id}",' in c.source]
    # The value's own working stays, for the wrong ones to be made from.
    cell.source = cell.source.partition("steepness =")[0] * (id == "steepness") + code
    return notebook


@pytest.fixture(scope="module")
def graded(lab, tmp_path_factory, walls):
    root = tmp_path_factory.mktemp("class")
    notebooks = {"right": handout(lab, True, "right"), "blank": handout(lab)}
    for name, (id, code, *_) in CASES.items():
        notebooks[name] = with_answer(handout(lab, True, name), id, code)
    with_answer(notebooks["once"], "grid_search", "from grid import grid_search")
    for name, notebook in notebooks.items():
        (root / "in" / name / "data").mkdir(parents=True)
        nbformat.write(notebook, root / "in" / name / "work.ipynb")
        for file, text in BESIDE.get(name, {}).items():
            (root / "in" / name / file).write_text(text)
    command = ["grade", lab.path, "in", "--out", "out", *["--unconfined"] * (not walls)]
    done = subprocess.run(
        [sys.executable, "-m", "course_utils", *command], cwd=root, capture_output=True, text=True
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    with (root / "out" / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}, root / "out"


def automatic(lab, row):
    return {i.id: float(row[i.id]) if row[i.id] else None for i in lab.items if i.automatic}


def test_the_key_gets_every_point_and_the_handout_none(lab, graded):
    full = {item.id: item.points for item in lab.items if item.automatic}
    assert automatic(lab, graded[0]["right"]) == full
    assert automatic(lab, graded[0]["blank"]) == dict.fromkeys(full, 0)


@pytest.mark.parametrize("name", CASES)
def test_each_answer_gets_its_mark_and_costs_no_other(lab, graded, name):
    id, _, points, said = CASES[name]
    assert automatic(lab, graded[0][name]) == automatic(lab, graded[0]["right"]) | {id: points}
    page = (graded[1] / "feedback" / f"{name}.html").read_text(encoding="utf-8")
    card = page.split("<section")[1 + [item.id for item in lab.items].index(id)]
    told = card.partition("</pre>")[2] or card
    assert said in told.replace("<code>", "`").replace("</code>", "`").replace("&#34;", '"')


def test_a_method_or_a_local_name_is_no_part_of_an_answer():
    own = "def predict(x):\n    return x"
    method = "class Line:\n    a = 1\n\n# fit\n    def predict(self):\n        predict = 1"
    branch = "def f():\n    pass\nif x:\n    predict = f"
    assert code_of("predict", [], [own, method, branch], []) == f"{own}\n\n\n{branch}"


def test_no_page_gives_an_answer_away(graded):
    assert (
        "Gentoo"
        not in (graded[1] / "feedback" / "adelie.html")
        .read_text("utf-8")
        .split("Heaviest")[1]
        .split("</section>")[0]
    )


def test_the_report_accounts_for_everyone_who_lost_a_point(graded):
    report = (graded[1] / "report.html").read_text(encoding="utf-8")
    for name, (id, _, points, _) in CASES.items():
        part = report.split(f"(<code>{id}</code>)")[1].split("<h3")[0]
        assert part.count(f">{name}</a>") == (points != {"weigh": 2}.get(id, 1))
    assert "tx[:, 1] * self.weights[1]" in BeautifulSoup(report, "html.parser").text


@pytest.mark.parametrize("command", ["assign", "key"])
def test_what_is_handed_out_runs_by_itself(lab, course, tmp_path, command):
    said, code = course(command, lab.path, "--out", tmp_path)
    [path] = tmp_path.glob("*.ipynb")
    files = {p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("*.*")}
    assert code == 0 and files == {path.name, "helpers.py", "data/birds.csv"}, said
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace('LOGIN = ""', 'LOGIN = "me"')
    nbclient.execute(notebook, cwd=tmp_path)
    outputs = [o for cell in notebook.cells for o in cell.get("outputs", [])]
    records = [v for o in outputs for k, v in o.get("data", {}).items() if k.endswith("check+json")]
    statuses = {record["id"]: record["status"] for record in records if record["id"]}
    ids = [item.id for item in lab.items if item.automatic]
    assert statuses == dict.fromkeys(ids, "unchecked" if command == "key" else "blank")


def test_the_handout_keeps_its_secrets_and_its_latex(lab):
    text = "\n".join(cell.source for cell in handout(lab).cells)
    assert not [
        word for word in ("steps_down", "_solve", "SPOTS", "polyfit", "but safe") if word in text
    ]
    assert "import Model, draw_batch, load_birds\n\n\nclass Line(Model):" in text
    assert r"$J(\theta)$" in text and r"$\frac{1}{2m}$" in text
    assert 'def fit(self, tx, y):\n        """Store the weights."""\n        raise Not' in text


def test_check_file_runs_with_the_files_and_names_a_module_to_hand_in(lab, course, tmp_path):
    course("key", lab.path, "--out", tmp_path)
    notebook = nbformat.read(tmp_path / "lab-key.ipynb", 4)
    nbformat.write(with_answer(notebook, *CASES["module"][:2]), tmp_path / "lab.ipynb")
    (tmp_path / "costs.py").write_text(MAE.format("mean"))
    feedback = cu.check_file(tmp_path / "lab.ipynb")
    assert feedback.passed and "`costs.py`" in feedback.message


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope is Linux")
def test_gradescope_has_the_files_and_counts_days(lab, course, tmp_path):
    assert course("gradescope", lab.path, "--out", tmp_path)[1] == 0
    zipfile.ZipFile(tmp_path / "lab-autograder.zip").extractall(tmp_path / "source")
    (tmp_path / "submission").mkdir()
    notebook = with_answer(handout(lab, True, "jo"), *CASES["module"][:2])
    notebook.cells.append(new_code_cell(f"open({str(tmp_path / 'source/private/unseen.csv')!r})"))
    nbformat.write(notebook, tmp_path / "submission" / "a.ipynb")
    (tmp_path / "submission" / "costs.py").write_text(MAE.format("mean"))
    times = {"assignment": {"due_date": "2026-03-01T12:00Z"}, "created_at": "2026-03-02T12:01Z"}
    about = json.dumps({"users": [{"email": "jo@example.edu"}], **times})
    (tmp_path / "submission_metadata.json").write_text(about)
    course("gradescope-run", tmp_path / "source/private/assignment.toml", tmp_path)
    results = json.loads((tmp_path / "results" / "results.json").read_text())
    assert results["score"] == pytest.approx(18 * 0.8) and "by 2 days" in results["output"]
    assert "PermissionError" in results["output"]


@pytest.mark.skipif(sys.platform != "linux", reason="confinement is tested on Linux")
def test_a_students_module_is_confined_even_when_a_reference_imports_it(lab, course, tmp_path):
    (folder := tmp_path / "in" / "a").mkdir(parents=True)
    notebook = handout(lab, True, "a")
    with_answer(notebook, "stochastic_descent", "def stochastic_descent(*a):\n    pass")
    with_answer(notebook, "heaviest", "heaviest = stochastic_descent")
    nbformat.write(notebook, folder / "a.ipynb")
    escape = f"try: open({str(tmp_path / 'out.txt')!r}, 'w')\nexcept OSError: pass\n"
    (folder / "helpers.py").write_text(escape + lab.files["helpers.py"].read_text())
    assert course("grade", lab.path, folder.parent, "--out", tmp_path / "out")[1] == 0
    assert not (tmp_path / "out.txt").exists()


@pytest.fixture
def changed(lab, tmp_path):
    def load(file, old, new):
        shutil.copytree(lab.path.parent, tmp_path, dirs_exist_ok=True)
        shutil.copy(tmp_path / "unseen.csv", tmp_path / "copy.csv")
        assert old in (text := (tmp_path / file).read_text())
        (tmp_path / file).write_text(text.replace(old, new, 1))
        return load_assignment(tmp_path / "lab.toml")

    return load


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        *(
            ('"data"]', f'"data", "{name}"]', "line 6: .* is private")
            for name in ("own.py", "lab.toml", "unseen.csv", "copy.csv", ".")
        ),
        ('"data"]', '"data", "../x"]', "by its path from the folder"),
        ('"data"]', '"data", "x.csv"]', "there is no file"),
        (', "data"]', "]", "students need data/birds.csv"),
        ("late_penalty_per", "late_penalty = 0.1\nlate_penalty_per", "not both"),
        ('answer = "b"', 'answer = "d"', "among the letters a, b, c"),
        ('"rmse"', '"r_squared"', "higher R² is better"),
        ('"rmse"', '"auc"', "two labels"),
        ('target = "mass"', 'target = "Mass"', "no column 'Mass'. The nearest: mass"),
        ("From losses to", "From loss to", "nearest: From losses to the cost"),
        ("$J(\\theta)$", "$\\sum$", "single quotes"),
    ],
)
def test_a_faulty_assignment_is_told_why(changed, old, new, message):
    with pytest.raises(AssignmentError, match=message):
        changed("lab.toml", old, new)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("return np.mean((y", "np.mean((y", "on probe 1, its reference returns None"),
        ("np.mean((y", "np.men((y", "stops at `return np.men.*AttributeError"),
        ("return np.mean((y - tx @ w) ** 2) / 2", "return object()", "cannot be compared"),
        ("probe(*line) for", "line for", "must be written as probe"),
        ("probe(*line) for", "probe(*line[:2]) for", "missing 1 required positional"),
        ("size=m).round", "sise=m).round", r"own.py, line \d+: TypeError.*sise"),
        ("    uses=[compute_loss],\n", "", r"give it uses=\[compute_loss\]"),
        ("    use=fit_and_predict,\n", "", "Line needs methods, and use="),
        ("*one.args, np.size", "*one.args, lambda x: len(x)", "Pass that to the answer in use="),
        ("max() < 0.7", "max() < 0", "fails its own test"),
    ],
)
def test_a_faulty_exercise_is_told_why(changed, old, new, message):
    with pytest.raises(AssignmentError, match=message):
        changed("own.py", old, new)


def test_a_mistake_that_no_probe_catches_is_warned_of(lab, changed):
    [warning] = changed("own.py", "tx[:, 1:] @ self.weights[1:]", "tx @ self.weights").warnings
    assert "whoever makes it passes" in warning and not lab.warnings


def test_an_answer_left_in_a_module_of_ours_waits(changed, course, tmp_path, rows):
    lab = changed(
        "helpers.py", "def draw_batch", "def compute_mae(*a):\n    pass\n\n\ndef draw_batch"
    )
    notebook = with_answer(
        handout(lab, True, "a"), "compute_mae", "from helpers import compute_mae"
    )
    (tmp_path / "in").mkdir()
    nbformat.write(notebook, tmp_path / "in" / "a.ipynb")
    course("grade", lab.path, tmp_path / "in", "--out", tmp_path / "out", "--unconfined")
    assert "`helpers.py`, which was not handed in" in rows(tmp_path / "out" / "grades.csv")[1][-1]


def test_an_instructor_can_try_a_class_with_check(lab):
    line = lab.exercises["Line"]
    assert cu.check(line, line.reference).passed
    assert cu.check(line, line.mistakes[0].function).mistake == "intercept dropped"
