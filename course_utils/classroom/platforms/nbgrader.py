"""An assignment as an nbgrader source notebook."""

from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from ..assignment import Assignment, SetUp
from ..choice import Choice
from ..handout import as_notebook, heading, opening, set_up
from ..items import Item
from ..model import Model
from ..sections import AssignmentError


def _marked(
    cell: NotebookNode, id: str, solution: bool = False, points: float | None = None
) -> NotebookNode:
    cell.metadata["nbgrader"] = {
        "schema_version": 3, "grade_id": id, "solution": solution, "locked": not solution,
        "grade": points is not None, "task": False,
        **({} if points is None else {"points": points}),
    }  # fmt: skip
    return cell


def _to_fill_in(starter: str, solution: str) -> str:
    """nbgrader puts a raise in place of the solution, so the starter stays above it."""
    return (
        f"{starter}\n\n\n# Complete the code above, then delete the two lines below.\n"
        f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    )


def _hidden(test: str) -> str:
    return f"# The grader's tests go here.\n### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"


def _cells(assignment: Assignment, item: Item, earlier: list[str]) -> Iterator[NotebookNode]:
    exercise = item.exercise
    if isinstance(choice := item.task, Choice):
        yield _marked(
            new_code_cell(_to_fill_in(choice.starter, choice.solution)), f"{item.id}-answer", True
        )
        test = f"assert letters_in({item.id}, {len(choice.options)}) == {choice.right!r}"
        test = _hidden(f"from course_utils.classroom.choice import letters_in\n{test}")
        yield _marked(new_code_cell(test), item.id, points=item.points)
        return
    if exercise is None:
        words = new_markdown_cell(item.answer or "An answer in words.")
        if item.code is not None:
            code = new_code_cell(_to_fill_in(item.code, item.answer_code))
            yield _marked(code, f"{item.id}-code", solution=True)
        yield _marked(words, item.id, True, item.points)
        return
    solution = exercise.solution(defined=[assignment.exercises[id] for id in earlier])
    code = _to_fill_in(exercise.starter, solution)
    yield _marked(new_code_cell(code), f"{item.id}-answer", solution=True)
    yield new_code_cell(f'check("{item.id}", {item.id})')
    test = _hidden(
        "from course_utils.classroom.hidden_test import score\n"
        f"score({item.id!r}, globals(), {item.points!r}, {item.partial!r}, {item.seed}, "
        f"{earlier!r}, {assignment.limits.cell_seconds!r})"
    )
    yield _marked(new_code_cell(test), item.id, points=item.points)


def source_notebook(assignment: Assignment) -> NotebookNode:
    if private := [
        item.id for item in assignment.items if item.private or isinstance(item.task, Model)
    ]:
        raise AssignmentError(
            "nbgrader runs its tests beside the student's code, so it cannot keep "
            f"{', '.join(private)} "
            "private. Leave those out, or use `course grade`."
        )
    if any(assignment.notebooks):
        raise AssignmentError("nbgrader cannot take a [[lesson]]. Use `course grade`.")
    cells = opening(assignment)
    earlier: list[str] = []
    for item in assignment.parts:
        if isinstance(item, SetUp):
            cells += set_up(item)
            continue
        cells += [heading(assignment, item), *_cells(assignment, item, earlier)]
        earlier += [item.id] if item.exercise else []
    return as_notebook(cells, {})
