import nbformat
import numpy as np
import pandas as pd
import pytest

import course_utils as cu
from course_utils import shipped
from course_utils.classroom.assignment import load_assignment
from course_utils.classroom.handout import handout
from course_utils.classroom.literals import literal
from course_utils.classroom.sandbox.runner import Runner
from course_utils.classroom.score_notebook import Scorer
from course_utils.classroom.sections import AssignmentError
from course_utils.exercises import bank
from course_utils.practice.running.key import Key

SMALLEST = (
    'format = 1\nname = "hw1"\ntitle = "One"\n\n[[exercise]]\nid = "linear_cost"\npoints = 2\n'
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SMALLEST + '[[exercise]]\nid = "sigmod"\npoints = 1', "line 9: .*nearest: sigmoid"),
        (SMALLEST + '[[exercise]]\nid = "linear_cost"\npoints = 1', "line 9: .*already in use"),
        (SMALLEST + '[[question]]\nid = "why"\npoints = 1', "line 8: text is missing"),
        (SMALLEST + '[[question]]\nid = "total"\npoints = 1\ntext = "?"', "line 9: .*in use"),
        (SMALLEST.replace("points", "pionts"), "line 7: .*nearest: points"),
        (SMALLEST.replace("= 2", '= "2"'), "line 7: points must be a number"),
        (SMALLEST.replace("= 2", "= -2"), "line 7: .*0 or more"),
        (SMALLEST.replace("= 2", "= nan"), "line 7: .*0 or more"),
        (SMALLEST.replace('"hw1"', '"../hw1"'), "line 2: name becomes a file name"),
        (SMALLEST.replace('"One"', "One"), "line 3"),
        (SMALLEST.replace("format = 1", "format = 2"), "line 1: .*Upgrade"),
        (SMALLEST + 'partial = { "factor of 2" = 1 }', "line 8: .*nearest: factor of two"),
        ('own = "absent.py"\n' + SMALLEST, "line 1: there is no file"),
    ],
)
def test_a_fault_gets_its_line(tmp_path, text, message):
    (tmp_path / "hw.toml").write_text(text)
    with pytest.raises(AssignmentError, match=message):
        load_assignment(tmp_path / "hw.toml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("secret_sizes.max()", "secret_sizes.maximum()", "cannot be set: .*maximum"),
        ('houses["price"].mean()', "7", "two logins get the same answer"),
        ("import numpy as np", "import nump", r"own-1.py, line 3: ModuleNotFoundError"),
    ],
)
def test_a_faulty_own_exercise_is_found_before_it_is_handed_out(
    tmp_path, formats, old, new, message
):
    for name in ("assignment-1.toml", "own-1.py"):
        (tmp_path / name).write_text((formats / name).read_text().replace(old, new))
    with pytest.raises(AssignmentError, match=message):
        load_assignment(tmp_path / "assignment-1.toml")


def test_the_handout_holds_nothing_private(assignment):
    notebook = handout(assignment)
    nbformat.validate(notebook)
    text, key = nbformat.writes(notebook), assignment.key("worst_miss")
    private = [
        "secret",
        "overshoot",
        "Otherwise they cancel",
        *(str(item.seed) for item in assignment.items),
        str(key.inputs[0][1].tolist()),
    ]
    assert not [word for word in private if word in text]
    assert repr(key.inputs[0]) != repr(Key(key.exercise).inputs[0])


def test_personal_rows_never_change_between_releases():
    rows = cu.personal_rows(" JDoe@example.edu", "hw/q", "ames", 3)
    assert rows.equals(cu.personal_rows("jdoe", "hw/q", "ames", 3))
    assert rows["price"].tolist() == [213490, 217500, 275500]


def test_check_form_sees_the_form_and_not_the_value():
    assert "right form" in cu.check_form("f", lambda x: [0, 0], (2,), [3]).message
    assert "should have (2,)" in cu.check_form("f", lambda x: 0, (2,), [3]).message
    assert cu.check_form("f", lambda x: None, (2,), [3]).mistake == "no return"
    assert cu.check_form("v", ..., ()).status == "blank"
    assert "DataFrame" in cu.check_form("f", lambda x: [0, 0], (2,), [3], table=True).message


def test_check_form_says_what_the_grader_will_of_a_library():
    from scipy.special import expit

    call = ("squash", expit, (2,), [np.array([0.3, 2])])
    assert cu.check_form(*call, libraries=[]).mistake == "calls the library"
    assert "right form" in cu.check_form(*call, libraries=["scipy"]).message


def test_check_file_finds_a_name_that_only_the_live_kernel_had(tmp_path, answered):
    path = tmp_path / "hw.ipynb"
    path.write_text(answered("me", my_mean_price="my_mean_price = deleted_cell"), encoding="utf-8")
    feedback = cu.check_file(path)
    assert not feedback.passed and "NameError" in feedback.message
    assert feedback.message.count("never defined") == 1


def test_check_file_says_when_a_written_answer_would_not_be_found(tmp_path, answered):
    path = tmp_path / "hw.ipynb"
    path.write_text(answered("me"), encoding="utf-8")
    assert cu.check_file(path).passed
    path.write_text(answered("me", written=""), encoding="utf-8")
    assert "No answer to `why`" in cu.check_file(path).message


@pytest.mark.parametrize(
    "value",
    [
        pd.DataFrame({"tenant": ["nan info", None], "rent": [np.nan, np.inf]}, index=[4, 9]),
        pd.DataFrame({"day": pd.to_datetime(["2026-03-02", None])}),
        pd.Series([1.5, -np.inf], ["banana", "infant"]),
        np.array(["tenant", "financed"]),
        [np.nan, (np.array([[1.0, np.nan]]),), {"nan": np.float64(2)}],
    ],
)
def test_a_sample_is_handed_out_as_it_is(value):
    assert repr(eval(literal(value))) == repr(value).replace("np.float64(2.0)", "2.0")


@pytest.mark.parametrize(
    "added", [{"metadata": {"tags": ["hide"]}}, {"attachments": {"a.png": {"image/png": "AA=="}}}]
)
def test_a_key_that_was_given_tags_or_attachments_is_kept(course, tmp_path, added):
    (tmp_path / "hw.toml").write_text(SMALLEST)

    def remake_after(change):
        notebook = nbformat.read(tmp_path / "hw1-key.ipynb", 4)
        notebook.cells[0].update(change)
        nbformat.write(notebook, tmp_path / "hw1-key.ipynb")
        course("key", tmp_path / "hw.toml", "--out", tmp_path)
        return [nbformat.read(path, 4).cells[0] for path in tmp_path.glob("*(old)*")]

    course("key", tmp_path / "hw.toml", "--out", tmp_path)
    assert remake_after({"metadata": {"tags": [], "slideshow": {"slide_type": ""}}}) == []
    [kept] = remake_after(added)
    assert kept.items() >= added.items()


def test_only_a_private_reference_moves_its_probes(tmp_path, formats):
    def probes(*changes):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        for name in ("assignment-1.toml", "own-1.py"):
            text = (formats / name).read_text()
            for old, new in changes:
                text = text.replace(old, new)
            (folder / name).write_text(text)
        assignment = load_assignment(folder / "assignment-1.toml")
        return [repr(assignment.key(id).inputs) for id in ("linear_cost", "worst_miss")]

    bank_one, private_one = probes()
    reworded = [('descent"\nintro', 'descent."\nintro'), ("points = 3", "points = 4")]
    reworded += [("largest error", "greatest error"), (".max()\n", ".max()  # of all\n")]
    assert probes(*reworded) == [bank_one, private_one]
    same, other = probes(("secret_sizes", "sizes"))
    assert same == bank_one and other != private_one


def test_assign_keeps_a_notebook_that_was_edited(course, tmp_path):
    (tmp_path / "hw.toml").write_text(SMALLEST)
    target = tmp_path / "hw1.ipynb"
    for _ in range(2):
        assert course("assign", tmp_path / "hw.toml", "--out", tmp_path)[1] == 0
    target.write_text(
        target.read_text(encoding="utf-8").replace("# One", "# Mine"), encoding="utf-8"
    )
    course("assign", tmp_path / "hw.toml", "--out", tmp_path)
    [kept] = tmp_path.glob("hw1 *")
    assert "# Mine" in kept.read_text(encoding="utf-8")


def test_the_units_keys_earn_every_point_and_its_handouts_none(walls):
    unit = [load_assignment(path) for path in sorted(shipped.UNIT.glob("*.toml"))]
    assert len(unit) >= 4
    with Runner(unit[0].limits, walls) as runner:
        for assignment in unit:
            scorer = Scorer(assignment)
            solved, blank = (
                scorer.score(runner, handout(assignment, s, "me"), ["me"]) for s in (True, False)
            )
            assert solved.notes == blank.notes == []
            for item in (item for item in assignment.items if item.exercise):
                assert (solved.marks[item.id].points, blank.marks[item.id].points) == (
                    item.points,
                    0,
                )
                assert item.private or item.exercise not in bank.set_in(item.exercise.lesson)


def test_the_seeds_never_change_between_releases_or_pythons(assignment):
    seeds = {item.id: item.seed for item in assignment.items}
    assert (
        seeds.items()
        >= {"linear_cost": 996556062645587488, "worst_miss": 98491994009585848}.items()
    )
