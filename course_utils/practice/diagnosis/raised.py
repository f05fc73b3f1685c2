"""Python's errors, in the course's terms. `operands.py` says what the failing piece was given."""

import difflib
import re
from dataclasses import replace
from typing import Any

from ..running.observe import Outcome
from .attempt import Attempt, Findings
from .explanations import EXPLANATIONS, FROM_UPSTREAM, IMPORTS, MATRIX, NOT_CALLED, REFUSED, REFUSES
from .finding import FAULT, SYMPTOM, Finding, look_at, quoted
from .frontier import first_wrong, is_settled
from .operands import account, holds_function, holds_matrix, last_test

UNSET = Finding(
    "attribute never set",
    "Your code reads something from `self` that nothing has stored there by then. Check its "
    "spelling, and that `__init__` or an earlier method sets it.",
)


def _is_unset(outcome: Outcome) -> bool:
    found = re.search(r"object has no attribute '(\w+)'$", outcome.text)
    return bool(found and re.search(rf"\bself\.{found[1]}\b", outcome.line))


def _said(outcome: Outcome) -> str:
    return quoted(f"{outcome.error}: {outcome.text}".removesuffix("."), 150) + "."


def _is_about_shapes(outcome: Outcome) -> bool:
    about_shapes = re.search("shape|dimension|too many ind|invalid ind|matmul|square", outcome.text)
    return bool(about_shapes) and not outcome.refused  # ours says what to do


def location(outcome: Outcome) -> str:
    line = f"At {quoted(outcome.line)}: " if outcome.line else ""
    shapes = outcome.shapes and _is_about_shapes(outcome)
    return line + (f"{outcome.shapes}." if shapes else _said(outcome))


def placed(outcome: Outcome) -> dict[str, Any]:
    """A finding's `own` and `where`, for an error in an answer that was not followed."""
    shapes = outcome.shapes and _is_about_shapes(outcome)
    where = f"There {outcome.shapes}." if shapes else f"Python says {_said(outcome)}"
    line = "" if outcome.line.startswith("raise") else outcome.line  # the test above it matters
    return {"own": look_at("", line), "where": where}


def explain(outcome: Outcome) -> Finding | None:
    said = f"{outcome.error}: {outcome.text}"
    rows = (row for row in EXPLANATIONS if re.search(row[0], said))
    known = next((Finding(*row[2:]) for row in rows if re.search(row[1], outcome.line)), None)
    finding = REFUSED if outcome.refused and outcome.error == "ValueError" else known
    return finding and finding._replace(**placed(outcome))


def _unknown_name(attempt: Attempt, outcome: Outcome) -> str:
    """Only a name that stands on the learner's line is repeated."""
    for name in re.findall(r"'(\w+)'", outcome.text)[-1:]:
        if name in re.findall(r"\w+", outcome.line):
            if name in IMPORTS:
                return f"It is `{name}`, which comes from `{IMPORTS[name]}`."
            known = {piece.name for piece in attempt.trace.pieces.values()}
            known = known.union(attempt.record.parameters) - {"", name}
            same = [other for other in known if other.lower() == name.lower()]
            near = same or difflib.get_close_matches(name, sorted(known), 1, 0.75)
            return f"It is `{name}`." + "".join(f" Did you mean `{other}`?" for other in near[:1])
    return ""


def at_the_error(attempt: Attempt, probes: list[int], finding: Finding) -> Finding:
    """With the failing piece and what it was given, or with its line if it was not followed."""
    scene = attempt.scene_of(probes)
    outcome = attempt.outcomes[scene.probe]
    finding = finding._replace(**placed(outcome))
    shapes = _is_about_shapes(outcome)
    given = (
        last_test(scene) if finding.id == REFUSES[0] else account(scene, shapes or outcome.refused)
    )
    return finding._replace(own=given, where="" if shapes else finding.where) if given else finding


def _first_error(attempt: Attempt) -> Findings:
    errors = [i for i in attempt.ordinary_failures if attempt.outcomes[i].error]
    if not errors:
        return
    scene = attempt.scene_of(errors)
    outcome = attempt.outcomes[scene.probe]
    if scene.failed and _is_about_shapes(outcome):  # the rest of its line would mislead
        outcome = replace(outcome, line=scene.pieces[scene.failed].code)
    unexplained = Finding(None, "Your function stops with an error.", SYMPTOM)
    finding = NOT_CALLED if holds_function(scene) else explain(outcome) or unexplained
    if holds_matrix(scene) and _is_about_shapes(outcome):
        finding = finding._replace(id="np.matrix", message=MATRIX, strength=FAULT)
    if _is_unset(outcome):
        finding = UNSET._replace(**placed(outcome))
    if outcome.error in ("NameError", "UnboundLocalError") or _is_unset(outcome):
        own = f"{_unknown_name(attempt, outcome)} {finding.own}".strip()
        yield finding._replace(strength=FAULT, own=own, where="" if own else finding.where)
        return
    finding = at_the_error(attempt, errors, finding)
    wrong = first_wrong(scene) if finding.id in FROM_UPSTREAM else scene.failed
    upstream = wrong != scene.failed and is_settled(scene, wrong)
    yield finding._replace(strength=min(finding.strength, SYMPTOM if upstream else FAULT))


def error_with_one_cause(attempt: Attempt) -> Findings:
    return (finding for finding in _first_error(attempt) if finding.strength == FAULT)


def error_with_many_causes(attempt: Attempt) -> Findings:
    return (finding for finding in _first_error(attempt) if finding.strength == SYMPTOM)
