"""An assignment as an nbgrader source notebook."""

from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from ..assignment import Assignment, AssignmentError, Item
from ..handout import as_notebook, heading, opening


def _marked(
    cell: NotebookNode, id: str, solution: bool = False, points: float | None = None
) -> NotebookNode:
    cell.metadata["nbgrader"] = {
        "schema_version": 3, "grade_id": id, "solution": solution, "locked": not solution,
        "grade": points is not None, "task": False,
        **({} if points is None else {"points": points}),
    }  # fmt: skip
    return cell


def _cells(assignment: Assignment, item: Item, earlier: list[str]) -> Iterator[NotebookNode]:
    exercise = item.exercise
    if exercise is None:
        yield _marked(
            new_markdown_cell(item.answer or "An answer in words."), item.id, True, item.points
        )
        return
    # nbgrader puts a raise in place of the solution, so the starter stays above it to be filled in.
    solution = exercise.solution(defined=[assignment.exercises[id] for id in earlier])
    code = (
        f"{exercise.starter}\n\n\n# Complete the code above, then delete the two lines below.\n"
        f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    )
    yield _marked(new_code_cell(code), f"{item.id}-answer", solution=True)
    yield new_code_cell(f'check("{item.id}", {item.id})')
    test = (
        "# The grader's tests go here.\n### BEGIN HIDDEN TESTS\n"
        "from course_utils.classroom.hidden_test import score\n"
        f"score({item.id!r}, globals(), {item.points!r}, {item.partial!r}, {item.seed}, "
        f"{earlier!r}, {assignment.limits.cell_seconds!r})\n"
        "### END HIDDEN TESTS"
    )
    yield _marked(new_code_cell(test), item.id, points=item.points)


def source_notebook(assignment: Assignment) -> NotebookNode:
    if private := [item.id for item in assignment.items if item.private]:
        raise AssignmentError(
            "nbgrader runs its tests beside the student's code, so it cannot keep "
            f"{', '.join(private)} "
            "private. Leave those out, or use `course grade`."
        )
    cells = opening(assignment)
    earlier: list[str] = []
    for number, item in enumerate(assignment.items, 1):
        cells += [heading(number, item), *_cells(assignment, item, earlier)]
        earlier += [item.id] if item.exercise else []
    return as_notebook(cells, {})
