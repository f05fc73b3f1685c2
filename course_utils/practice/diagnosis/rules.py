"""Every rule, in order. A new one is a function from an attempt to findings, and a line here.

Each rule's first finding counts. The strongest wins, and among equals the earliest.
"""

import logging
import time
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from ..running.functions import harmless
from ..running.guard import guarded
from . import conduct, experiments, known, other_calls, patterns, raised, results, search
from .attempt import Attempt, Findings, Live
from .finding import CAUSE, SYMPTOM, Finding, Strength

LEAST_SECONDS = 0.15  # that a rule gets, however little is left
GRACE = 0.025  # for a rule that watches the deadline itself to finish what it has found


class Calls(Enum):
    """Whether a rule calls the answer again. A grader has only the record, so runs no such rule."""

    NEVER = auto()
    ONCE = auto()  # on the same probes, through `observe`
    OFTEN = auto()  # edited or on other inputs: only code that cannot reach a file, and for a time


class Rule(NamedTuple):
    find: Callable[[Attempt], Findings]
    calls: Calls = Calls.NEVER
    until: Strength = CAUSE  # once a finding is this strong, the rule is passed over


RULES = [
    Rule(conduct.wrong_kind),
    Rule(conduct.calls_the_library),
    Rule(known.earlier_exercise, Calls.ONCE),
    Rule(known.earlier_exercise_not_here, Calls.ONCE),
    Rule(conduct.keeps_state),
    Rule(conduct.other_signature),
    Rule(known.listed_mistake),
    Rule(conduct.changes_an_argument),
    Rule(conduct.not_numbers),
    Rule(conduct.other_columns),
    Rule(known.hard_case_alone),
    Rule(raised.error_with_one_cause),
    Rule(results.transformed),
    Rule(results.scaled),
    Rule(results.rounded),
    Rule(results.unfinished),
    Rule(other_calls.argument_misused),
    Rule(other_calls.arguments_confused),
    Rule(other_calls.rows_left_out),
    Rule(patterns.other_form),
    Rule(patterns.partly_right, until=SYMPTOM),
    Rule(search.faulty_line, Calls.OFTEN),
    Rule(experiments.response_to_changes, Calls.OFTEN, until=SYMPTOM),
    Rule(patterns.one_size_only),
    Rule(raised.error_with_many_causes),
]


def diagnose(attempt: Attempt) -> Finding | None:
    best = None
    for rule in RULES:
        if best and best.strength >= rule.until:
            continue
        found = _first_finding(rule, attempt)
        if found and (not best or found.strength > best.strength):
            best = found
    return best


def _first_finding(rule: Rule, attempt: Attempt) -> Finding | None:
    live = attempt.live
    if rule.calls is Calls.NEVER or (rule.calls is Calls.ONCE and live):
        return next(rule.find(attempt), None)
    return _within_time(rule, attempt, live) if live and harmless(live.answer) else None


def _within_time(rule: Rule, attempt: Attempt, live: Live) -> Finding | None:
    found: list[Finding | None] = []
    live.deadline = max(live.deadline, time.process_time() + LEAST_SECONDS)
    try:
        guarded(lambda: found.append(next(rule.find(attempt), None)), live.seconds_left + GRACE)
    except Exception:  # the answer is wrong all the same, and another rule may know why
        logging.getLogger(__name__).exception("A fault in the course's code. Please report it.")
    return found[0] if found else None
