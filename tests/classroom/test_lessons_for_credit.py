"""[[lesson]]: the notebooks that students already work in."""

import csv

import nbformat
import pytest

from course_utils import notebook_files
from course_utils.classroom import lessons
from course_utils.classroom.assignment import load_assignment
from course_utils.classroom.handout import handout
from course_utils.classroom.items import Item
from course_utils.errors import InputError
from course_utils.exercises import bank
from course_utils.practice.tutor import solution

LESSON = '[[lesson]]\nid = "{}"\npoints = {}\n'
OWN = '[[exercise]]\nid = "sigmoid"\npoints = 1\n'


def worked(id, **changes):
    notebook = notebook_files.read(lessons.lesson(id).path)
    for cell in notebook.cells:
        cell.pop("id")
        for exercise in bank.set_in(id) if cell.cell_type == "code" else ():
            code = changes.get(exercise.id) or solution(exercise.id).text
            cell.source = cell.source.replace(exercise.starter, code)
    return notebook


@pytest.fixture
def grade(tmp_path, course, walls):
    def grade(sections, work):
        (file := tmp_path / "hw.toml").write_text(f'format = 1\nname = "hw"\n{sections}')
        for name, notebook in work(load_assignment(file)).items():
            (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")
        options = ["--out", tmp_path / "out", *["--unconfined"] * (not walls)]
        assert course("grade", file, tmp_path / "in", *options)[1] == 0
        with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig") as table:
            return {row["student"]: (row["total"], row["note"]) for row in csv.DictReader(table)}

    return grade


def test_every_lesson_is_told_apart_and_graded(grade):
    def work(_):
        done = {f"done/{99 - int(id)}.ipynb": worked(id) for id in lessons.ids()}
        paths = (lessons.lesson(id).path for id in lessons.ids())
        return done | {f"idle/{path.name}": notebook_files.read(path) for path in paths}

    found = grade("".join(LESSON.format(id, 1) for id in lessons.ids()), work)
    assert found == {"done": ("17", ""), "idle": ("0", "")}


def test_lessons_beside_a_handout(grade):
    slip = "def linear_cost(t, X, y):\n    return mine.squared_losses(y, X @ t).mean()"
    uses_lesson_data = "cost_by_hand = 1400 / 6 + 0 * y[0] * flat[0]"

    def work(assignment):
        key, blank = (
            handout(assignment, solved=True),
            notebook_files.read(lessons.lesson("03").path),
        )
        usual = {"a.ipynb": worked("02"), "b.ipynb": worked("03"), "c.ipynb": key}
        students = {
            "slip": usual
            | {"b.ipynb": worked("03", linear_cost=slip, cost_by_hand=uses_lesson_data)},
            "extras": usual
            | {
                "03.ipynb": blank,
                "d.ipynb": worked("04"),
                "old/b.ipynb": worked("03", linear_cost=slip),
            },
            "twice": usual | {"d.ipynb": worked("03", linear_cost=slip)},
            "missing": {"a.ipynb": worked("02"), "c.ipynb": key},
        }
        return {f"{who}/{name}": one for who, own in students.items() for name, one in own.items()}

    found = grade(LESSON.format("02", 2) + LESSON.format("3", 2) + OWN, work)
    assert (found["slip"], found["extras"]) == (("4.33", ""), ("5", ""))
    assert found["twice"][0] == "" and "Lesson 03: Several different" in found["twice"][1]
    assert found["missing"][0] == "" and "Lesson 03 was not handed in." in found["missing"][1]


def test_an_untouched_handout_is_passed_over_only_for_another_handout(grade):
    def work(assignment):
        blank, key = handout(assignment), handout(assignment, solved=True)
        for notebook in (blank, key):
            notebook_files.stamped(notebook, blank)
        return {"a/1.ipynb": blank, "a/2.ipynb": key, "b/1.ipynb": blank, "b/2.ipynb": worked("09")}

    found = grade(OWN, work)
    assert found["a"] == ("1", "") and "Several different" in found["b"][1]


def test_an_untouched_handout_does_not_hide_a_worked_one_in_a_deeper_folder(grade):
    def work(assignment):
        blank, key = handout(assignment), handout(assignment, solved=True)
        notebook_files.stamped(blank, blank)
        return {"a/hw.ipynb": blank, "a/mine/hw.ipynb": key, "a/02.ipynb": worked("02")}

    assert grade(LESSON.format("02", 2) + OWN, work) == {"a": ("3", "")}


def test_an_exercise_that_a_lesson_has_too_is_refused(grade):
    with pytest.raises(InputError, match="Lesson 09 has that exercise"):
        grade(LESSON.format("09", 1) + OWN, dict)


def test_every_exercise_has_a_section_to_revisit():
    for id, exercise in bank.exercises().items():
        lesson = lessons.lesson(exercise.lesson)
        heading = exercise.section or lesson.sections[id]
        said = Item(id, 1, lesson=exercise.lesson, section=exercise.section).revisit
        assert heading in lesson.headings and lesson.title in said and heading in said
