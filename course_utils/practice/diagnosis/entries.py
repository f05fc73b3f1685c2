"""The rule for a result that holds more than numbers: which of its entries is wrong, and how."""

import copy
from dataclasses import replace
from typing import Any

from ..running.data import Difference, Frame, Labelled, folded, is_numbers, kind_of
from ..running.observe import Outcome
from . import forms, results
from .attempt import Attempt, Findings
from .finding import FAULT, SYMPTOM, Finding

ON_NUMBERS = [results.transformed, results.scaled, results.rounded, forms.wrong_shape]


def _place(attempt: Attempt, found: Difference) -> str:
    """A key may be part of the answer, so it is named only if the student was given it."""
    if not found.path:
        return "Your result"
    word = "column" if isinstance(attempt.key.wanted[0], Frame) else "entry"
    if isinstance(step := found.path[0], int):
        return f"The entry at position {step}" if attempt.reveal else "One entry of your result"
    named = attempt.reveal or attempt.exercise.mentions(step)
    return f"The {word} `{step}`" if named else f"One {word} of your result"


def _alone(attempt: Attempt, path: tuple[str | int, ...]) -> Attempt | None:
    """The attempt as it would be if this entry were the whole result."""

    def entry(data: Any) -> Any:
        for step in path:
            data = data[step]
        return data

    key = copy.copy(attempt.key)
    try:
        key.expected, got = list(map(entry, key.wanted)), [entry(o.whole) for o in attempt.outcomes]
    except (LookupError, TypeError):
        return None
    if not all(map(is_numbers, [*key.expected, *got])):
        return None
    key.holds_data, key.probes = False, [probe._replace(accept=None) for probe in key.probes]
    record = replace(attempt.record, outcomes=[Outcome("value", value) for value in got])
    return Attempt(key, record, reveal=attempt.reveal)


def _names(attempt: Attempt, place: str, got: Any, want: Any) -> Finding:
    word = (
        "columns" if isinstance(want, Frame) else "labels" if isinstance(want, Labelled) else "keys"
    )
    lacking = [f"`{name}`" for name in want if name not in got and attempt.exercise.mentions(name)]
    said = f"It lacks {', '.join(lacking[:5])}." if lacking else "None may be missing or left over."
    message = f"{place} does not have the {word} that are asked for. {said} Check their spelling."
    if all(name in got for name in want):
        message = f"{place} has more {word} than are asked for. Leave the others out."
    return Finding(f"wrong {word}", message, FAULT, is_form=True)


def wrong_entry(attempt: Attempt) -> Findings:
    for i in attempt.ordinary_failures:
        outcome = attempt.outcomes[i]
        if not outcome.has_result or not (found := attempt.key.difference(i, outcome)):
            continue
        what, path, got, want = found
        place = _place(attempt, found)
        if what == "kind" and len(path) < 2:
            message = f"{place} must be {kind_of(want)}, and it is {kind_of(got)}."
            yield Finding("wrong kind of result", message, FAULT, is_form=True)
        elif what == "names":
            yield _names(attempt, place, got, want)
        elif what == "order":
            yield Finding("wrong order", f"{place} has the right values, in another order.", FAULT)
        elif what == "length":
            amount = "many" if len(got) > len(want) else "few"
            yield Finding("wrong length", f"{place} has too {amount} values.", SYMPTOM)
        elif what == "text" and folded(str(got)) == folded(str(want)):
            message = f"{place} has the right words, but not the right capitals or spaces."
            yield Finding("capitals or spaces", message, FAULT)
        elif what == "text":
            yield Finding("wrong text", f"{place} does not hold the right text.", SYMPTOM)
        elif what == "numbers" and (alone := _alone(attempt, path)):
            for finding in (finding for rule in ON_NUMBERS for finding in rule(alone)):
                yield finding._replace(message=f"{place} is wrong. {finding.message}")
        yield Finding("wrong entry", f"{place} does not hold the right values.", SYMPTOM)
