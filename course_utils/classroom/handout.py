"""An assignment as a notebook: the one that students get, or the answer key."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from .. import files, notebook_files
from ..practice.authoring import source
from ..practice.authoring.exercise import Exercise, File
from ..practice.running.key import Key
from ..practice.running.values import columns_of, form
from .assignment import Assignment, Item
from .written import CLOSING, PLACEHOLDER, RULES, marker

SET_UP = """import numpy as np
import pandas as pd

import course_utils as cu
from course_utils import check, hint, mine"""
# What running a notebook, or looking at it, leaves in a cell's metadata.
TRACES = {"collapsed", "scrolled", "trusted", "execution", "ExecuteTime", "jupyter", "editable"}


def heading(number: int, item: Item) -> NotebookNode:
    points = f"{item.points:g} point{'s' * (item.points != 1)}"
    parts = [
        f"## {number}. {item.title} ({points})",
        item.text.strip(),
        item.exercise.statement if item.exercise else "",
    ]
    return new_markdown_cell("\n\n".join(filter(None, parts)))


def opening(assignment: Assignment) -> list[NotebookNode]:
    rules = (
        f"There are {assignment.points:g} points. {RULES}, "
        "since the grader finds your answers by name. It tries them on other inputs than the "
        "checks here do. Build each function yourself: unless its exercise says otherwise, one "
        "whose result comes from a library other than NumPy, or from the course's function of the "
        "same name, earns nothing. One that `check` tries must leave its arguments as they were."
    )
    text = "\n\n".join(filter(None, [f"# {assignment.title}", assignment.intro.strip(), rules]))
    return [new_markdown_cell(text), new_code_cell(SET_UP)]


def _literal(value: Any) -> str:
    """Code that makes this value."""
    match value:
        case pd.DataFrame():
            return f"pd.DataFrame({_literal(value.to_dict('list'))}{_index(value)})"
        case pd.Series():
            return f"pd.Series({_literal(value.tolist())}{_index(value)})"
        case np.ndarray():
            return f"np.array({_literal(value.tolist())})"
        case np.generic():
            return _literal(value.item())
        case File():
            return f"cu.practice.File({value.text!r})"
        case dict():
            return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
        case list():
            return f"[{', '.join(map(_literal, value))}]"
        case tuple():
            return f"({''.join(f'{_literal(part)}, ' for part in value).rstrip()})"
        case float() if not np.isfinite(value):
            return repr(value).replace("nan", "np.nan").replace("inf", "np.inf")
    if value is pd.NA:
        return "pd.NA"
    return f"pd.{value!r}" if type(value).__module__.startswith("pandas") else repr(value)


def _index(table: pd.DataFrame | pd.Series) -> str:
    labels = table.index.tolist()
    return "" if labels == list(range(len(table))) else f", index={_literal(labels)}"


def _form_check(assignment: Assignment, exercise: Exercise) -> str:
    """A call that holds a sample input and the form of a right result, and no result."""
    key = assignment.key(exercise.id, "anyone") if exercise.personal else Key(exercise)
    lines = [f'"{exercise.id}"', exercise.id, f"shape={form(key.expected[0])!r}"]
    lines += ["table=True"] if columns_of(key.expected[0]) else []
    if key.inputs[0]:
        lines.append(f"sample={_literal(list(key.inputs[0]))}")
        lines += [
            f"libraries={key.terms.libraries!r}",
            f"seconds={assignment.limits.cell_seconds:g}",
        ]
        return "cu.check_form(\n" + "".join(f"    {line},\n" for line in lines) + ")"
    return f"cu.check_form({', '.join(lines)})"


def _solution(assignment: Assignment, exercise: Exercise) -> str:
    earlier = list(assignment.exercises.values())
    earlier = earlier[: earlier.index(exercise)]
    if not exercise.personal:
        return exercise.solution(defined=earlier)
    steps = [step.solution(step.steps) for step in exercise.steps if step not in earlier]
    function = source.as_function(exercise.reference, f"work_out_{exercise.id}")
    return "\n\n\n".join(
        [
            *steps,
            function,
            f"{exercise.id} = work_out_{exercise.id}({exercise.id}_data)\nprint({exercise.id})",
        ]
    )


def _cells(assignment: Assignment, item: Item, solved: bool) -> Iterator[NotebookNode]:
    exercise = item.exercise
    if exercise is None:
        yield new_markdown_cell(
            f"{marker(item.id)}\n\n{item.answer.strip() if solved else PLACEHOLDER}"
        )
        return
    if exercise.personal:
        name, rows = exercise.personal
        draw = f'cu.personal_rows(LOGIN, "{assignment.name}/{item.id}", "{name}", {rows})'
        yield new_code_cell(f"{item.id}_data = {draw}\n{item.id}_data.head()")
    code = _solution(assignment, exercise) if solved else exercise.starter
    check = _form_check(assignment, exercise) if item.private else f'check("{item.id}", {item.id})'
    yield new_code_cell(f"{code}\n\n\n{check}")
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
    if any(exercise.personal for exercise in assignment.exercises.values()):
        ask = (
            "Some of your data is drawn from your login. Type the one that you use for this "
            "course's website, and run the cell."
        )
        cells += [
            new_markdown_cell(ask),
            new_code_cell(f"LOGIN = {login!r}" if login else 'LOGIN = ""'),
        ]
    for number, item in enumerate(assignment.items, 1):
        cells += [heading(number, item), *_cells(assignment, item, solved)]
    if not solved:
        last = (
            f"{CLOSING}\n\nSave this notebook, then run the next cell. It runs the "
            "saved file from the top, as the grader will."
        )
        cells += [
            new_markdown_cell(last),
            new_code_cell(f'cu.check_file("{assignment.name}.ipynb")'),
        ]
    starters = {id: exercise.starter for id, exercise in assignment.exercises.items()}
    stamp: dict[str, Any] = {"starters": starters, "limits": assignment.limits._asdict()}
    if len(starters) < len(assignment.items) and not solved:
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
