"""Which of a student's notebooks is which, told from their contents and never from their names."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from nbformat import NotebookNode

from .. import notebook_files
from . import lessons
from .assignment import Assignment
from .submissions import Submission, Unreadable, listed
from .written import RULES

Notebooks = dict[str, NotebookNode | None]  # by file name; None where it cannot be read
NAMED = re.compile(r"""(?m)^(?:def +(\w+)|(\w+) *=|(?:cu\.)?check\(\s*["'](\w+))""")


class Work(NamedTuple):
    name: str
    notebook: NotebookNode


class Missing(NamedTuple):
    reason: str
    for_certain: bool = False  # since all that they handed in is accounted for


def _is_handout(notebook: NotebookNode | None) -> bool:
    return notebook is not None and any(RULES in cell.source for cell in notebook.cells)


def _only(found: Notebooks) -> Work:
    different = {notebook_files.digest(one) if one else name for name, one in found.items()}
    if len(different) > 1:
        raise Unreadable(f"Several different notebooks: {listed(found)}. Remove all but one.")
    name, notebook = next(iter(found.items()))
    if notebook is None:
        raise Unreadable(f"{listed(found)} cannot be read as a notebook.")
    return Work(name, notebook)


def _holds(notebook: NotebookNode | None) -> list[str]:
    """The lessons of whose exercises it has half or more, or "" if it is a handout."""
    if notebook is None:
        return []
    if _is_handout(notebook):
        return [""]
    code = "\n".join(notebook_files.code_cells(notebook))
    names = {name for found in NAMED.findall(code) for name in found}
    exercises = {id: set(lessons.lesson(id).exercises) for id in lessons.ids()}
    return [id for id, own in exercises.items() if 2 * len(own & names) >= len(own)]


def _worked_in(found: Notebooks, starters: Sequence[str] = ()) -> Notebooks:
    """Without the untouched copies of a handout, or of the lesson that has these `starters`."""

    def is_untouched(notebook: NotebookNode | None) -> bool:
        if not starters:
            return notebook_files.is_unedited(notebook)
        cells = notebook_files.code_cells(notebook) if notebook else []
        return all(any(cell.startswith(s) for cell in cells) for s in starters)

    if len(found) == 1 or not (starters or all(map(_is_handout, found.values()))):
        return found
    return {name: one for name, one in found.items() if not is_untouched(one)} or found


def _topmost(found: Notebooks) -> Notebooks:
    """Not a copy that a work folder keeps further down."""
    top = min(len(PurePosixPath(name).parts) for name in found)
    return {name: one for name, one in found.items() if len(PurePosixPath(name).parts) == top}


def sort_out(submission: Submission, assignment: Assignment) -> dict[str, Work | Missing]:
    """The notebook for each of `assignment.notebooks`."""
    found = submission.notebooks()
    if list(assignment.notebooks) == [""]:
        return {"": _only(_worked_in(found))}
    holds = {name: _holds(notebook) for name, notebook in found.items()}
    unknown = {name: found[name] for name in found if not holds[name]}
    works: dict[str, Work | Missing] = {}
    for id, items in assignment.notebooks.items():
        what = f"Lesson {id}" if id else "The handout"
        fitting = {name: found[name] for name in found if id in holds[name]}
        if not (fitting := fitting or ({} if id else unknown)):
            others = f" We cannot tell what {listed(unknown)} is." * bool(unknown)
            works[id] = Missing(f"{what} was not handed in.{others}", not unknown)
            continue
        starters = [item.starter for item in items] if id else []
        try:
            works[id] = _only(_topmost(_worked_in(fitting, starters)))
        except Unreadable as reason:
            works[id] = Missing(f"{what}: {reason}")
    return works
