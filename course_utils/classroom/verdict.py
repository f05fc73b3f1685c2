"""The mark for one answer. A zero needs evidence: without it, the mark waits for a person."""

import difflib
import threading
from dataclasses import replace

from ..practice.diagnosis.attempt import Attempt
from ..practice.judge import judge
from ..practice.running.chance import seeded
from ..practice.running.data import Labelled, folded
from ..practice.running.key import Key
from ..practice.running.observe import Record
from ..practice.running.tracing import Trace
from .items import Item
from .mark import Mark, blank
from .sandbox.problems import A_FILE
from .sandbox.runner import Run

FOR_WANT_OF_A_MODULE = ("ModuleNotFoundError", "ImportError", "NameError")
NO_ATTEMPT = ("not defined", "not attempted", "not a function", "calls the library")
judging = threading.Lock()  # it sets warning filters and random seeds, which all threads share


def _missing(modules: list[str]) -> str:
    if modules == [A_FILE]:
        return "It is made from a file that is not where the notebook looks for it."
    names = " and ".join(dict.fromkeys(name for name in modules if name != A_FILE))
    return f"It needs {names}, which could not be imported on the grader's machine."


def _is_reworded(key: Key, record: Record) -> bool:
    """Whether typed text is so near the right text that it may mean the same."""
    found = key.holds_data and not key.inputs[0] and key.difference(0, record.outcomes[0])
    if not found or found.what != "text" or key.mistake_like(record.outcomes):
        return False
    got, want = folded(str(found.got)), folded(str(found.want))
    return f" {want}" in f" {got}" or difflib.SequenceMatcher(None, got, want).ratio() >= 0.8


def _is_relabelled(key: Key, record: Record) -> bool:
    """Whether it has a Series' numbers in their order, under other labels or none."""
    if not isinstance(key.wanted[0], Labelled) or record.borrowed:
        return False
    pairs = list(enumerate(record.outcomes))
    found = {one.what for i, outcome in pairs if (one := key.difference(i, outcome))}
    numbers = all(o.kind == "value" and key.close(o.value, key.expected[i]) for i, o in pairs)
    return numbers and bool(found) and found <= {"kind", "names"}


def _doubt(key: Key, record: Record, lacks: list[str]) -> str:
    """Why an answer that does not pass may still be right."""
    failed = [record.outcomes[i] for i in key.failures(record.outcomes)]
    stopped = all(outcome.error in FOR_WANT_OF_A_MODULE for outcome in failed)
    if lacks and failed and (stopped or not any(key.inputs) or not record.is_function):
        return _missing(lacks)
    if _is_relabelled(key, record):
        return "Its numbers are right, but it lacks the labels of the model answer."
    if _is_reworded(key, record):
        return "Its text is nearly that of the model answer."
    if record.borrowed == "nearly" and key.accepts(replace(record, borrowed="")):
        return "It is right, but a library other than NumPy does much of the work."
    untouched = [replace(outcome, changed=[]) for outcome in record.outcomes]
    if key.accepts(replace(record, outcomes=untouched)) and key.in_place is None:
        return "It is right, but it changes an argument, which the statement may forbid."
    near = 2 * len(failed) <= len(record.outcomes) and all(o.has_result for o in failed)
    fair = not record.borrowed and not any(map(key.meddles, record.outcomes))
    if key.varies(record) and (failed or key.admits_chance) and near and fair:
        return "It draws random numbers, and is right on most calls but not on all."
    return ""


def _of_record(item: Item, key: Key, record: Record, trace: Trace | None, lacks: list[str]) -> Mark:
    feedback = judge(Attempt(key, record, trace=trace, reveal=False))
    if feedback.passed:
        return Mark(item.points, "Right.")
    if doubt := _doubt(key, record, lacks):
        return Mark(None, doubt)
    if feedback.status == "blank":
        return blank()
    points = item.earned(key, record, feedback)
    return Mark(
        points, feedback.message, feedback.mistake or "cause not known", list(feedback.more)
    )


def _absent(id: str, lacks: list[str]) -> Mark:
    if lacks:
        return Mark(None, _missing(lacks))
    return Mark(0, f"Nothing is called `{id}` once your cells have run.", "not defined")


def mark_of_task(item: Item, run: Run) -> Mark:
    """A choice or a model counts as it stands at the end, or one could hand in several."""
    assert item.task
    lacks = run.lacks.get(item.id, [])
    if item.id not in run.records:
        return _absent(item.id, lacks)
    record = run.records[item.id]
    if lacks and record.outcomes[0].error in FOR_WANT_OF_A_MODULE:
        return Mark(None, _missing(lacks))
    with judging:
        return item.task.mark(record, item.points)


def mark_of(item: Item, key: Key, run: Run) -> Mark:
    """A function's best version counts, wherever it stands. A value is its last value."""
    if not run.finished:
        return Mark(None, "The notebook did not reach its end within the limits.")
    lacks = run.lacks.get(item.id, [])
    with judging, seeded(0):
        if item.id in run.records:
            last = _of_record(item, key, run.records[item.id], run.traces.get((item.id, 0)), lacks)
        else:
            last = _absent(item.id, lacks)
        records = [] if last.passed else run.earlier.get(item.id, {}).items()
        earlier = [
            _of_record(item, key, record, run.traces.get((item.id, version)), lacks)
            for version, record in records
        ]
    if any(key.inputs):
        # Among equals, the newest that is the student's own attempt has most to teach.
        return max([last, *earlier], key=lambda mark: (mark.rank, mark.mistake not in NO_ATTEMPT))
    if any(mark.passed for mark in earlier):
        return Mark(None, f"`{item.id}` had the right value, and was then given another.")
    return last
