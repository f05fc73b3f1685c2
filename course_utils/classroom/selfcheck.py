"""What a student can check in an assignment without seeing anything private."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..practice.diagnosis import raised
from ..practice.diagnosis.conduct import NOT_A_TABLE, borrowing, no_result
from ..practice.feedback import Feedback
from ..practice.judge import named
from ..practice.running.observe import SECONDS, observe
from ..practice.running.spies import Terms
from ..practice.running.values import as_array, columns_of, form


def check_form(
    id: str,
    answer: Any,
    shape: Any,
    sample: Sequence[Any] = (),
    *,
    table: bool = False,
    libraries: bool | Sequence[str] = True,
    seconds: float = SECONDS,
) -> Feedback:
    """Whether an answer runs on a sample, is the student's own and has the right form. No more."""
    record = observe(answer, [sample], Terms([id], libraries), seconds)
    outcome = record.outcomes[0]
    if outcome.is_blank:
        return Feedback(id, "blank", "Write your answer and run the cell.")
    if record.is_function != bool(sample):
        return Feedback(id, "wrong", f"`{id}` must be a {'function' if sample else 'value'}.")
    if finding := borrowing(record) or no_result(record, outcome) or raised.explain(outcome):
        return named(id, finding)
    if outcome.kind == "error":
        return Feedback(id, "wrong", raised.location(outcome))
    if table and not columns_of(outcome.value):
        return Feedback(id, "wrong", NOT_A_TABLE.message)
    forms = [form(outcome.value)]
    if (array := as_array(outcome.value)) is not None:
        forms += [form(array), [form(part) for part in array] if array.ndim else None]
    if shape not in forms:
        return Feedback(id, "wrong", f"Your result has shape {forms[0]}, and should have {shape}.")
    return Feedback(
        id, "unchecked", "It has the right form. Only the grader can say if it is right."
    )


def check_file(path: str | os.PathLike[str]) -> Feedback:
    """Run a saved assignment in a fresh process and an empty folder, as the grader will."""
    # Here, because nbformat takes over a second to import and lessons have no need of it.
    from .. import notebook_files
    from .sandbox.confine import NO_WALLS
    from .sandbox.runner import Limits, Request, Runner
    from .written import Layout

    notebook = notebook_files.read(Path(path))
    if notebook is None:
        return Feedback(
            "",
            "unchecked",
            f"There is no notebook `{path}` here. Save it, and give the name that it has now.",
        )
    stamp = notebook_files.stamp(notebook)
    starters = stamp.get("starters", {})
    with Runner(Limits(**stamp.get("limits", {})), NO_WALLS) as runner:
        run = runner.run(
            notebook_files.code_cells(notebook),
            list(starters.values()),
            dict.fromkeys(starters, Request()),
        )
    problems = run.notes + [f"`{id}` is never defined." for id in starters if id not in run.records]
    for id, text in Layout(stamp.get("given", [])).read(notebook).answers.items():
        if not text:
            problems.append(
                f"No answer to `{id}` stands between its question and the next heading."
            )
    if not run.finished:
        problems.append("It does not reach its end in time.")
    if problems:
        return Feedback("", "wrong", " ".join(problems))
    return Feedback("", "passed", "The saved file runs from top to bottom, and defines every name.")
