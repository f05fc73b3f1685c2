"""An assignment as a notebook: the one that students get, or the answer key."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from .. import files, notebook_files
from ..practice.authoring.exercise import Exercise
from ..practice.running.data import kind_of
from ..practice.running.key import Key
from ..practice.running.values import columns_of, form
from .assignment import Assignment, SetUp
from .items import Item
from .lessons import lesson
from .literals import can_be_written, literal
from .written import CLOSING, PLACEHOLDER, RULES, code_marker, marker

SET_UP = """import numpy as np
import pandas as pd

import course_utils as cu
from course_utils import check, hint, mine"""
# What running a notebook, or looking at it, leaves in a cell's metadata.
TRACES = {"collapsed", "scrolled", "trusted", "execution", "ExecuteTime", "jupyter", "editable"}


def _points(points: float) -> str:
    return f"{round(points, 2):g} point{'s' * (round(points, 2) != 1)}"


def heading(assignment: Assignment, item: Item) -> NotebookNode:
    return new_markdown_cell(
        f"## {assignment.heading(item)} ({_points(item.points)})\n\n{item.statement}".strip()
    )


def set_up(part: SetUp) -> list[NotebookNode]:
    cells = [new_markdown_cell(part.text), new_code_cell(part.code.strip("\n"))]
    return [cell for cell in cells if cell.source]


def _also_needed(assignment: Assignment) -> Iterator[str]:
    if assignment.files:
        names = dict.fromkeys(name.partition("/")[0] for name in assignment.files)
        yield f"Keep {', '.join(f'`{name}`' for name in names)} in this notebook's folder."
    if listed := [
        f"- `{lesson(id).path.name}` ({_points(sum(item.points for item in items))})"
        for id, items in assignment.notebooks.items()
        if id
    ]:
        yield "Do the exercises of these lessons, and hand in their notebooks all at once:"
        yield "\n".join(listed)


def opening(assignment: Assignment) -> list[NotebookNode]:
    rules = (
        f"There are {assignment.points:g} points. {RULES}, "
        "since the grader finds your answers by name. It tries them on other inputs than the "
        "checks here do. Build each function yourself: unless its exercise says otherwise, one "
        "whose result comes from a library other than NumPy, or from the course's function of the "
        "same name, earns nothing. One that `check` tries must leave its arguments as they were."
    )
    parts = [f"# {assignment.title}", assignment.intro, rules, *_also_needed(assignment)]
    cells = [new_markdown_cell("\n\n".join(filter(None, parts))), new_code_cell(SET_UP)]
    return cells if "" in assignment.notebooks else cells[:1]


def _form_check(assignment: Assignment, exercise: Exercise) -> str:
    """A call that holds a sample input and the form of a right result, and no result."""
    key = assignment.key(exercise.id, "anyone") if exercise.personal else Key(exercise)
    if not can_be_written(key.inputs[0]):
        return ""
    want = key.wanted[0]
    shape = kind_of(want) if key.holds_data else form(key.expected[0])
    lines = [f'"{exercise.id}"', exercise.id, f"shape={shape!r}"]
    if isinstance(want, dict) and (told := list(filter(exercise.mentions, want))):
        lines.append(f"names={told!r}")
    lines += [f"use={exercise.use.__name__}"] if exercise.use else []
    lines += ["table=True"] if columns_of(key.expected[0]) else []
    if key.inputs[0]:
        sample = "".join(f"        {literal(arg)},\n" for arg in key.inputs[0])
        lines.append(f"sample=[\n{sample}    ]")
        lines += [
            f"libraries={key.terms.libraries!r}",
            f"seconds={assignment.limits.cell_seconds:g}",
        ]
        return "cu.check_form(\n" + "".join(f"    {line},\n" for line in lines) + ")"
    return f"cu.check_form({', '.join(lines)})"


def solution(assignment: Assignment, exercise: Exercise) -> str:
    earlier = [item.exercise for item in assignment.notebooks.get("", []) if item.exercise]
    earlier = earlier[: earlier.index(exercise)] if exercise in earlier else []
    if not exercise.personal:
        return exercise.solution(defined=earlier)
    named = exercise.solution(defined=earlier).replace(f"def {exercise.id}(", "def work_out(")
    return f"{named}\n\n\n{exercise.id} = work_out({exercise.id}_data)\nprint({exercise.id})"


def _cells(assignment: Assignment, item: Item, solved: bool) -> Iterator[NotebookNode]:
    exercise = item.exercise
    if item.task:
        check = item.task.check_line(assignment.limits.cell_seconds)
        yield new_code_cell(f"{item.task.solution if solved else item.starter}\n\n\n{check}")
        return
    if exercise is None:
        if item.code is not None:
            code = item.answer_code if solved else item.code
            yield new_code_cell(f"{code_marker(item.id)}\n{code}")
        lines = "".join(f"\n- {worth:+g}: {text}" for text, worth in item.rubric.items())
        words = f"{item.answer}\n{lines}".strip() if solved else PLACEHOLDER
        yield new_markdown_cell(f"{marker(item.id)}\n\n{words}")
        return
    if exercise.use:
        yield new_code_cell(f"# This is how {item.id} will be tried.\n{exercise.use_text}")
    if exercise.personal:
        name, rows, *columns = exercise.personal
        about = ", ".join([f'"{name}"', str(rows), *map(literal, columns)])
        draw = f'cu.personal_rows(LOGIN, "{assignment.name}/{item.id}", {about})'
        yield new_code_cell(f"{item.id}_data = {draw}\n{item.id}_data.head()")
    code = solution(assignment, exercise) if solved else exercise.starter
    check = _form_check(assignment, exercise) if item.private else f'check("{item.id}", {item.id})'
    together = [f"{code}\n\n\n{check}".rstrip()]
    yield from map(new_code_cell, [code, check] if check.count("\n") > 20 else together)
    if not item.private:
        yield new_code_cell(f'hint("{item.id}")')
    elif exercise.hints:
        folded = (
            f"<details><summary>Hint {k}</summary>\n\n{text}\n\n</details>"
            for k, text in enumerate(exercise.hints, 1)
        )
        yield new_markdown_cell("\n\n".join(folded))


def handout(assignment: Assignment, solved: bool = False, login: str = "") -> NotebookNode:
    cells = opening(assignment)
    if solved and "" not in assignment.notebooks:
        cells.append(new_code_cell(SET_UP))
    if any(exercise.personal for exercise in assignment.exercises.values()):
        ask = (
            "Some of your data is drawn from your login. Type the one that you use for this "
            "course's website, and run the cell."
        )
        cells += [
            new_markdown_cell(ask),
            new_code_cell(f"LOGIN = {login!r}" if login else 'LOGIN = ""'),
        ]
    with assignment.at_home():
        for part in assignment.parts:
            if isinstance(part, SetUp):
                cells += set_up(part)
            elif solved or not part.notebook:
                cells += [heading(assignment, part), *_cells(assignment, part, solved)]
    own = assignment.notebooks.get("", [])
    if own and not solved:
        last = (
            f"{CLOSING}\n\nSave this notebook, then run the next cell. It runs the "
            "saved file from the top, as the grader will."
        )
        cells += [
            new_markdown_cell(last),
            new_code_cell(f'cu.check_file("{assignment.name}.ipynb")'),
        ]
    starters = {item.id: item.starter for item in own if item.automatic}
    stamp: dict[str, Any] = {"starters": starters, "limits": assignment.limits._asdict()}
    if assignment.files:
        stamp["files"] = list(assignment.files)
    if len(starters) < len(own) and not solved:
        # By these, `check_file` finds the questions.
        stamp["given"] = [cell.source for cell in cells]
    return as_notebook(cells, stamp)


def as_notebook(cells: list[NotebookNode], stamp: dict[str, Any]) -> NotebookNode:
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return new_notebook(
        cells=cells, metadata={**notebook_files.KERNEL, notebook_files.STAMP: stamp}
    )


def _extras(notebook: NotebookNode) -> Iterator[str]:
    """What a person can give a cell besides its text: tags, attachments, slide types, points."""
    for number, cell in enumerate(notebook.cells):
        extras = {**cell.metadata, "attachments": cell.get("attachments")}
        for name, value in extras.items():
            filled = any(value.values()) if isinstance(value, dict) else value or value is False
            if filled and name not in TRACES:
                yield json.dumps([number, name, value], sort_keys=True)


def save(notebook: NotebookNode, target: Path) -> Path | None:
    """Write it. A file there that someone has edited is kept, and its new name is returned."""
    target.parent.mkdir(parents=True, exist_ok=True)
    old = notebook_files.read(target)
    as_given = (
        old and notebook_files.is_unedited(old) and set(_extras(old)) <= set(_extras(notebook))
    )
    edited = target.exists() and not as_given
    kept = target.rename(files.beside(target, "old")) if edited else None
    notebook_files.write(notebook, target)
    return kept
