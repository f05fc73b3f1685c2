"""What the hidden test of an nbgrader notebook calls, in the student's kernel."""

from collections.abc import Mapping
from typing import Any

from ..exercises import bank
from ..practice.diagnosis.attempt import Attempt
from ..practice.judge import judge
from ..practice.running.functions import plain_function, rebound
from ..practice.running.key import Key
from ..practice.running.observe import SECONDS, observe
from ..practice.running.tracing import traced
from .items import Item


def score(
    id: str,
    names: dict[str, Any],
    points: float,
    partial: bool | Mapping[str, float],
    seed: int,
    earlier: list[str],
    seconds: float = SECONDS,
) -> float:
    """The points for one answer. Stored source notebooks call this: keep its signature."""
    key = Key(bank.exercises()[id], seed)
    answers = [names.get(id, ...)]
    if function := plain_function(answers[0]):
        answers.append(
            rebound(function, {name: bank.exercises()[name].reference for name in earlier})
        )
    results = []
    for answer in answers:
        record = observe(answer, key.inputs, key.terms, seconds)
        feedback = judge(Attempt(key, record, trace=traced(answer, key, record), reveal=False))
        earned = Item(id, points, partial=partial).earned(key, record, feedback)
        results.append((earned, " ".join([feedback.message, *feedback.more])))
    best, message = max(results)
    if points and not best:
        raise AssertionError(message)
    return float(best)
