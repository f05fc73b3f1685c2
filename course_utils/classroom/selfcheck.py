"""What a student can check in an assignment without seeing anything private."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..practice.diagnosis import raised
from ..practice.diagnosis.conduct import NOT_A_TABLE, borrowing, no_result
from ..practice.diagnosis.finding import Finding
from ..practice.feedback import Feedback
from ..practice.judge import named
from ..practice.running.data import kind_of
from ..practice.running.driving import driven
from ..practice.running.observe import SECONDS, observe
from ..practice.running.spies import Terms
from ..practice.running.values import as_array, columns_of, form

RIGHT_FORM = "It has the right form. Only the grader can say if it is right."
BLANK = "Write your answer and run the cell."


def check_form(
    id: str,
    answer: Any,
    shape: Any,
    sample: Sequence[Any] = (),
    *,
    table: bool = False,
    names: Sequence[str] = (),
    use: Callable[..., Any] | None = None,
    libraries: bool | Sequence[str] = True,
    seconds: float = SECONDS,
) -> Feedback:
    """Whether an answer runs on a sample, is the student's own and has the right form. No more.

    `shape` is in words for a result that holds more than numbers, which must have these `names`.
    """
    record = observe(driven(use, answer), [sample], Terms([id], libraries), seconds)
    outcome = record.outcomes[0]
    if outcome.is_blank:
        return Feedback(id, "blank", BLANK)
    if record.is_function != bool(sample):
        return Feedback(id, "wrong", f"`{id}` must be a {'function' if sample else 'value'}.")
    as_data = isinstance(shape, str) and outcome.has_result
    lacking = None if as_data else no_result(record, outcome)
    if finding := borrowing(record) or lacking or raised.explain(outcome):
        return named(id, finding)
    if outcome.kind == "error":
        return Feedback(id, "wrong", raised.location(outcome))
    if as_data:
        return _data_form(id, outcome.whole, shape, names)
    if table and not columns_of(outcome.value):
        return Feedback(id, "wrong", NOT_A_TABLE.message)
    forms = [form(outcome.value)]
    if (array := as_array(outcome.value)) is not None:
        forms += [form(array), [form(part) for part in array] if array.ndim else None]
    if shape not in forms:
        return Feedback(id, "wrong", f"Your result has shape {forms[0]}, and should have {shape}.")
    return Feedback(id, "unchecked", RIGHT_FORM)


def _data_form(id: str, got: Any, kind: str, names: Sequence[str]) -> Feedback:
    if kind_of(got) != kind and (kind != "a set" or isinstance(got, str | dict)):
        return Feedback(id, "wrong", f"Your result must be {kind}, and it is {kind_of(got)}.")
    if lacking := [f"`{name}`" for name in names if name not in (columns_of(got) or got)]:
        return Feedback(id, "wrong", f"Your result lacks {', '.join(lacking)}.")
    return Feedback(id, "unchecked", RIGHT_FORM)


def check_choice(id: str, answer: Any, options: int, several: bool = False) -> Feedback:
    """Whether an answer is the letter of an option."""
    from .choice import letters_in

    if answer is ... or (letters := letters_in(answer, options)) == "":
        return Feedback(id, "blank", BLANK)
    if letters is None or (len(letters) > 1 and not several):
        asked = 'letters, such as "a, b"' if several else 'one letter, such as "a"'
        return Feedback(id, "wrong", f"Set `{id}` to {asked}. There are {options} options.")
    return Feedback(id, "unchecked", RIGHT_FORM)


def check_model(
    id: str,
    answer: Any,
    file: str,
    target: str,
    measure: str,
    positive: Any = 1,
    seconds: float = SECONDS,
) -> Feedback:
    """Try a model as the grader will, with every fifth row of the file standing in for new rows."""
    from .model import MEASURES, Trial, figure, with_target

    rows = with_target(Path(file), target)
    train, test = (rows[(rows.index % 5 == 4) == k].reset_index(drop=True) for k in (False, True))
    trial = Trial(train, test, target, MEASURES[measure], positive)
    record = observe(answer, trial.inputs, seconds=seconds)
    if record.outcomes[0].is_blank:
        return Feedback(id, "blank", BLANK)
    if isinstance(score := trial.score(record), Finding):
        return named(id, score)
    return Feedback(
        id,
        "unchecked",
        f"Given four fifths of the rows as `train`, its {trial.measure.name} on the others is "
        f"{figure(score)}. The grader's rows will give another figure, and a worse one if your "
        "function has learnt from anything but `train`.",
    )


def check_file(path: str | os.PathLike[str]) -> Feedback:
    """Run a saved assignment in a fresh process and a new folder, as the grader will."""
    # Here, because nbformat takes over a second to import and lessons have no need of it.
    from .. import notebook_files
    from .sandbox.confine import NO_WALLS
    from .sandbox.runner import Limits, Request, Runner
    from .submissions import Submission, Unreadable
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
    folder, cells = Path(path).absolute().parent, notebook_files.code_cells(notebook)
    given = {name: folder / name for name in stamp.get("files", []) if (folder / name).is_file()}
    try:
        around = Submission.in_folder("", folder, ["[!.]*", "[!.]*/*.py"])
        own = around.beside(Path(path).name, "\n".join(cells), given)
    except Unreadable as reason:
        return Feedback("", "wrong", str(reason))
    with Runner(Limits(**stamp.get("limits", {})), NO_WALLS) as runner:
        run = runner.run(
            cells,
            list(starters.values()),
            dict.fromkeys(starters, Request()),
            files=given | own,
        )
    problems = run.notes + [f"`{id}` is never defined." for id in starters if id not in run.records]
    for id, parts in Layout(stamp.get("given", [])).read(notebook).answers.items():
        if not parts:
            problems.append(
                f"No answer to `{id}` stands between its question and the next heading."
            )
    if not run.finished:
        problems.append("It does not reach its end in time.")
    if problems:
        return Feedback("", "wrong", " ".join(problems))
    said = "The saved file runs from top to bottom, and defines every name."
    if own:
        said += f" If you wrote or changed {', '.join(f'`{n}`' for n in own)}, hand that in too."
    return Feedback("", "passed", said)
