"""From an attempt to feedback: whether it passes, and how a finding is put to the learner."""

from dataclasses import replace

from .authoring.exercise import File
from .diagnosis.attempt import Attempt
from .diagnosis.conduct import CHANGED_IN_PLACE
from .diagnosis.finding import CAUSE, CLUE, FAULT, SYMPTOM, Finding
from .diagnosis.rules import diagnose
from .feedback import MAX_MESSAGE, Feedback
from .running.functions import count_loops, outline, plain_function
from .running.observe import Outcome
from .running.values import shape_of, shown


def judge(attempt: Attempt) -> Feedback:
    reveal = attempt.reveal
    id, first = attempt.exercise.id, attempt.outcomes[0]
    if first.is_blank:
        if reveal and first.inside not in ("", id):
            return Feedback(id, "blank", f"This needs `{first.inside}`, which is still blank.")
        blank = "`raise NotImplementedError`" if first.error else "`...`"
        return Feedback(id, "blank", f"Replace {blank} with your answer, and check again.")
    if attempt.key.accepts(attempt.record):
        return Feedback(id, "passed", _tip(attempt))
    if _as_given(attempt):
        given = plain_function(attempt.exercise.given)
        if given and attempt.live and outline(given) != outline(attempt.live.answer):
            same = "You have changed the program, but it behaves as before, so the fault is still"
            return Feedback(id, "wrong", f"{same} there.")
        same = "It still behaves as the program that you were given. Find the fault and mend it."
        return Feedback(id, "blank", same)
    return _wrong(attempt, diagnose(attempt))


def _wrong(attempt: Attempt, findings: list[Finding]) -> Feedback:
    id, reveal, first = attempt.exercise.id, attempt.reveal, next(iter(findings), None)
    if not first or first.strength == CLUE:
        return _not_named(attempt, findings)
    feedback, rest = named(id, first, reveal), _worth_adding(findings, reveal)
    explained = any(finding.strength >= FAULT for finding in findings)
    if reveal and explained and first.strength == SYMPTOM and not feedback.more:  # a wrong form
        feedback = feedback.adding(_joined(*_words(rest.pop(0), reveal)))
    stops = attempt.outcomes[attempt.scene.probe].error
    worked = _worked_case(attempt) if reveal and not (explained or first.is_form or stops) else []
    return replace(
        feedback,
        more=(*feedback.more, *(_in_full(finding, reveal) for finding in rest)),
        detail="\n".join([feedback.detail, *worked]).strip(),
        alone=first.strength == CAUSE or not explained,
    )


def _worth_adding(findings: list[Finding], reveal: bool) -> list[Finding]:
    """One layer at a time for a learner, who can check again. A student has only the one page."""
    first, *rest = findings
    faults = [finding for finding in findings if finding.strength >= FAULT]
    # Neither of these says anything of the numbers.
    telling = [f for f in faults if reveal or not (f.is_form or f.id == CHANGED_IN_PLACE)]
    if any(finding.own or finding.strength == CAUSE for finding in telling):
        rest = [f for f in rest if f.message and f.strength > CLUE]  # so no place is guessed at
    if first.strength == CAUSE:
        rest = [finding for finding in rest if finding.own or finding.strength > SYMPTOM]
    return rest[: 1 if reveal else None]


def _as_given(attempt: Attempt) -> bool:
    """Whether a program that is to be repaired still does what it did."""
    key, record = attempt.key, attempt.record
    if not key.given or record.borrowed or not record.is_function:
        return False
    same_failures = key.failures(key.given) == attempt.failures
    return same_failures and key.behaves_like(record.outcomes, key.given)


def _tip(attempt: Attempt) -> str:
    exercise, record = attempt.exercise, attempt.record
    got, want = record.outcomes[0].value, attempt.key.expected[0]
    tips = [tip for name, tip in exercise.tips.items() if name in record.names]
    if any(outcome.warned for outcome in record.outcomes):
        tips.append(
            "on a hard input NumPy warns of an overflow or a division by 0 in your code or in a "
            "function that it calls. The result is still right."
        )
    if record.loops > sum(map(count_loops, attempt.key.references)):
        tips.append("NumPy can do the work of your loop on whole arrays, and much faster.")
    if not isinstance(got, tuple) and not isinstance(want, tuple) and got.ndim > want.ndim:
        tips.append("your result has a spare dimension, which invites broadcasting. Flatten it.")
    return f"Tip: {tips[0]}" if tips else f"`{exercise.id}` is right."


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _words(finding: Finding, reveal: bool) -> list[str]:
    return [part for part in (finding.message, finding.own, finding.where * reveal) if part]


def _in_full(finding: Finding, reveal: bool) -> str:
    name = (
        f"Also, {finding.id}:" if finding.id and finding.message and finding.strength > CLUE else ""
    )
    return _joined(name, *_words(finding, reveal))


def named(id: str, finding: Finding, reveal: bool = True) -> Feedback:
    """What does not fit in the message follows it. A grader's message has our words alone."""
    parts = _words(finding, reveal)
    if not (reveal or finding.message):
        parts.insert(0, "We can say where it first goes wrong, though not why.")
    fitting = (n for n in (3, 2) if reveal and len(_joined(*parts[:n])) <= MAX_MESSAGE)
    count = next(fitting, 1)
    more = tuple(filter(None, [_joined(*parts[count:])]))
    return Feedback(id, "wrong", _joined(*parts[:count]), finding.id, finding.detail * reveal, more)


def _not_named(attempt: Attempt, clues: list[Finding]) -> Feedback:
    id, reveal = attempt.exercise.id, attempt.reveal
    more = tuple(_in_full(clue, reveal) for clue in clues[:2])
    if not reveal or attempt.exercise.kind == "value":
        message = "That is not the right result, and it matches no mistake that we know."
        return Feedback(id, "wrong", f"{message} Work it through one step at a time.", more=more)
    message = "We cannot name the cause. Here is the smallest input that fails."
    return Feedback(id, "wrong", message, None, "\n".join(_worked_case(attempt)), more)


def _worked_case(attempt: Attempt) -> list[str]:
    key, exercise, i = attempt.key, attempt.exercise, attempt.scene.probe
    if exercise.kind == "value":
        return []
    lines = ["Input:"] * bool(key.inputs[i])
    for name, arg in zip(exercise.parameters, key.inputs[i], strict=False):
        given = f"a file that holds\n{arg.text}" if isinstance(arg, File) else shown(arg)
        lines.append(f"  {name} = {given}")
    # In a repair, the right steps would give away the fault that is to be found.
    steps = [] if exercise.given or exercise.use else attempt.workings(i)
    lines += ["Worked by hand:", *(f"  {name} = {shown(value)}" for name, value in steps)]
    return [*lines, f"  result = {shown(key.wanted[i])}", _returned(attempt.outcomes[i])]


def _returned(outcome: Outcome) -> str:
    if not outcome.has_result:
        return "Yours gives no result."
    text = shown(outcome.whole)
    return f"Yours is {text if len(text) < 600 else shape_of(outcome.value)}."
