"""Every rule, in order. A new one is a function from an attempt to findings, and a line here.

Each rule's first finding counts. The strongest is the one that is named, and among equals the
earliest. A wrong form comes ahead of all but a cause.
"""

import logging
import time
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from ..running.functions import harmless
from ..running.guard import guarded
from . import (
    conduct,
    entries,
    experiments,
    forms,
    frontier,
    known,
    other_calls,
    patterns,
    raised,
    results,
    scaling,
    search,
    traced,
)
from .attempt import Attempt, Findings, Live
from .finding import CAUSE, FAULT, SYMPTOM, Finding, Strength

LEAST_SECONDS = 0.1  # that a rule gets, however little is left
GRACE = 0.08  # for a rule that watches the deadline itself to finish what it has found


class Calls(Enum):
    """Whether a rule calls the answer again. A grader has only the record, so runs no such rule."""

    NEVER = auto()
    ONCE = auto()  # on the same probes, through `observe`
    OFTEN = auto()  # edited or on other inputs: only code that cannot reach a file, and for a time


class Rule(NamedTuple):
    find: Callable[[Attempt], Findings]
    calls: Calls = Calls.NEVER
    until: Strength | None = CAUSE  # once a finding is this strong, the rule is passed over


RULES = [
    Rule(conduct.wrong_kind),
    Rule(conduct.calls_the_library),
    Rule(known.earlier_exercise, Calls.ONCE),
    Rule(known.earlier_exercise_not_here, Calls.ONCE),
    Rule(conduct.keeps_state),
    Rule(conduct.other_signature),
    Rule(traced.header_as_data),
    Rule(scaling.raw_features),
    Rule(known.listed_mistake),
    Rule(conduct.not_numbers),
    Rule(conduct.other_columns),
    Rule(known.hard_case_alone),
    Rule(results.transformed),
    Rule(results.scaled),
    Rule(results.rounded),
    Rule(results.unfinished),
    Rule(other_calls.argument_misused),
    Rule(other_calls.arguments_confused),
    Rule(other_calls.rows_left_out),
    Rule(patterns.other_form),
    Rule(forms.several_for_one),
    Rule(forms.wrong_count),
    Rule(forms.wrong_shape),
    Rule(traced.ones_added_twice, until=None),
    Rule(traced.silent_broadcast, until=None),
    Rule(traced.leftover_variable, until=None),
    Rule(raised.error_with_one_cause),
    Rule(conduct.changes_an_argument, until=None),
    Rule(scaling.new_rows_in_the_statistics, until=None),
    Rule(traced.other_labels),
    Rule(traced.positions_written_out),
    SEARCH := Rule(search.faulty_line, Calls.OFTEN, until=FAULT),
    Rule(traced.argument_never_read),
    Rule(raised.error_with_many_causes),
    Rule(traced.not_finite, until=FAULT),
    Rule(patterns.other_kind_of_number),
    Rule(patterns.partly_right, until=FAULT),
    Rule(results.fixed_factor),
    Rule(experiments.response_to_changes, Calls.OFTEN, until=SYMPTOM),
    Rule(patterns.one_size_only),
    Rule(frontier.where_it_goes_wrong),
]
# The others take the result for numbers.
RULES_FOR_DATA = [
    Rule(conduct.wrong_kind),
    Rule(conduct.calls_the_library),
    Rule(conduct.keeps_state),
    Rule(conduct.other_signature),
    Rule(known.listed_mistake),
    Rule(entries.wrong_entry),
    Rule(known.hard_case_alone),
    Rule(conduct.not_numbers, until=SYMPTOM),
    Rule(raised.error_with_one_cause),
    Rule(conduct.changes_an_argument, until=None),
    Rule(raised.error_with_many_causes),
]


def diagnose(attempt: Attempt) -> list[Finding]:
    """All that is found, with what is to be mended first at the front."""
    findings: list[Finding] = []
    for rule in RULES_FOR_DATA if attempt.key.holds_data else RULES:
        if not rule.until or all(finding.strength < rule.until for finding in findings):
            findings += filter(None, [_first_finding(rule, attempt)])
    findings.sort(key=lambda f: (f.strength == CAUSE, f.is_form, f.strength), reverse=True)
    if attempt.key.holds_data:
        return findings
    if findings and findings[0].strength < CAUSE and (under := forms.beneath(attempt)):
        findings[1:] = [] if under.key.accepts(under.record) else diagnose(under)
    merged: dict[str | None, Finding] = {}
    for finding in findings:  # a listed mistake has no line, and a rule of the same name may
        first = merged.get(finding.id, finding)
        merged[finding.id] = first._replace(own=first.own or finding.own)
    return [_with_its_line(attempt, finding) for finding in merged.values()]


def _with_its_line(attempt: Attempt, finding: Finding) -> Finding:
    """A cause that is told from the results has no place, and an edit that mends it has."""
    if finding.strength < CAUSE or finding.own or not attempt.ordinary_failures:
        return finding
    if not attempt.live:
        return finding._replace(own=frontier.line_to_start_from(attempt.scene))
    if len({piece.line for piece in attempt.trace.pieces.values() if piece.line}) < 2:
        return finding
    attempt.live.deadline = 0  # the cause is known, so this is worth only the least time
    found = _first_finding(SEARCH, attempt)
    return finding._replace(own=found.own) if found else finding


def _first_finding(rule: Rule, attempt: Attempt) -> Finding | None:
    live = attempt.live
    try:
        if rule.calls is Calls.NEVER or (rule.calls is Calls.ONCE and live):
            return next(rule.find(attempt), None)
        return _within_time(rule, attempt, live) if live and harmless(live.answer) else None
    except Exception:  # the answer is wrong all the same, and another rule may know why
        logging.getLogger(__name__).exception("A fault in the course's code. Please report it.")
        return None


def _within_time(rule: Rule, attempt: Attempt, live: Live) -> Finding | None:
    found: list[Finding | None] = []
    live.deadline = max(live.deadline, time.process_time() + LEAST_SECONDS)
    guarded(lambda: found.append(next(rule.find(attempt), None)), live.seconds_left + GRACE)
    return found[0] if found else None
