"""Rules on how an answer behaves as Python, whatever its mathematics."""

import re

from ..running.flow import RESULT
from ..running.observe import Outcome, Record
from ..running.values import columns_of
from .attempt import Attempt, Findings
from .finding import CAUSE, FAULT, Finding, look_at, quoted
from .operands import last_test

NOT_NUMBERS = {
    "none": Finding(
        "no return",
        "Your answer is `None`. A function gives that back when it reaches no `return` with a "
        "value. `print` only shows a value, and does not hand it back.",
    ),
    "text": Finding(
        "text for a number",
        "Your answer is text, or holds some. Give numbers, with no quotes or units.",
    ),
    "other": Finding(
        "not numbers",
        "Your answer is not a real number, or an array or list of them. A dictionary, a generator "
        "or a model will not do: return the numbers themselves.",
    ),
    "huge": Finding(
        "huge array", "Your result is a huge array, though the inputs are tiny. Check its shape."
    ),
    "slow": Finding(
        "does not finish",
        "Your function was still running after {seconds:g} s on a small input, so we stopped it.",
    ),
    "crash": Finding(
        "crashed or out of memory",
        "Your function crashed Python, or filled the memory or the disk.",
    ),
    "flood": Finding(
        "prints without end",
        "Your function printed millions of characters, so we stopped it. Look for a loop that "
        "never ends.",
    ),
}
WHERE_STOPPED = {
    True: "It was inside a loop. Check that the loop can end, and how many turns it takes.",
    False: "It was in no loop of yours. Check the sizes and the counts on the line that it was at.",
    None: "Look for a loop that never ends, or for an array that is far too large.",
}
CHANGED_IN_PLACE = "argument changed in place"
HIDDEN = (
    "Your answer is `None`, because it meets an error and an `except` hides that. Take out the "
    "`try`, or the decorator that holds it, and check again."
)
TURNED_AWAY = (
    "Your answer is `None`. After a test of your own, it leaves by a way that returns no result."
)
NOT_A_TABLE = Finding("not a table", "The result must be a DataFrame with named columns.")


def no_result(record: Record, outcome: Outcome) -> Finding | None:
    if outcome.kind == "none" and record.hidden:
        own, where = look_at("", record.hidden.line), f"It is `{record.hidden.error}`."
        return Finding("error hidden", HIDDEN, own=own, where=where)
    if outcome.kind != "slow":
        return NOT_NUMBERS.get(outcome.kind)
    finding, own = NOT_NUMBERS["slow"], look_at("", outcome.line)
    stopped = finding.message.format(seconds=record.seconds)
    if outcome.huge:
        held = f"By then `{outcome.huge}` was a huge array. Check where its shape comes from."
        return Finding("huge array", stopped, own=f"{held} {own}")
    id = "one step too slow" if outcome.looping is False else finding.id
    return Finding(id, f"{stopped} {WHERE_STOPPED[outcome.looping]}", own=own)


def borrowing(record: Record) -> Finding | None:
    did = {
        "course": "Your answer has the course's own function for this job do the work.",
        "library": "A library other than NumPy computes your result.",
        "nearly": "A library other than NumPy does so much of the work that, in an assignment, "
        "your instructor would have to decide on the mark.",
    }
    if not record.borrowed:
        return None
    advice = "The exercise is to build it, so write the steps yourself with NumPy."
    return Finding("calls the library", f"{did[record.borrowed]} {advice}")


def wrong_kind(attempt: Attempt) -> Findings:
    wants_value, is_function = attempt.exercise.kind == "value", attempt.record.is_function
    if wants_value and is_function:
        yield Finding("function for a value", "This exercise asks for a value, and got a function.")
    if not wants_value and not is_function:
        yield Finding(
            "not a function",
            f"`{attempt.exercise.id}` must be a function. Pass `check` its name with no brackets "
            "after it, and make sure that no variable has taken that name.",
        )


def calls_the_library(attempt: Attempt) -> Findings:
    """A library that nearly does the work is named only in an answer that is otherwise right."""
    if attempt.record.borrowed != "nearly" or not attempt.failures:
        yield from filter(None, [borrowing(attempt.record)])


def keeps_state(attempt: Attempt) -> Findings:
    if not attempt.key.unsteady(attempt.record) or attempt.key.admits_chance:
        return
    differ = "Called twice with the same input, your function gives two results."
    scene = attempt.scene
    if 0 in attempt.trace.runs:  # which repeats the first call's luck, and gave its result again
        drawn = (k for k in scene.held if "rand" in scene.pieces[k].code)
        message = f"{differ} It draws random numbers, where all that it needs is in its arguments."
        yield Finding("random numbers", message, own=scene.look_at(next(drawn, RESULT)))
    yield Finding(
        "state kept between calls",
        f"{differ} It keeps something from call to call, in a global variable or a default "
        "argument, or it draws random numbers. Start afresh inside the function.",
    )


def other_signature(attempt: Attempt) -> Findings:
    wanted, theirs = attempt.exercise.parameters, attempt.record.parameters
    header = re.findall(r"(?m)^(?:def|class) .*(?=:)|\Z", attempt.exercise.starter)[0]
    if attempt.failures and theirs != wanted and sorted(theirs) == sorted(wanted):
        message = f"Your parameters are in another order than we call them in. Keep `{header}`."
        yield Finding("parameters in another order", message)
    for outcome in attempt.outcomes:
        if outcome.error == "TypeError" and not outcome.inside and "positional" in outcome.text:
            message = f"Your function does not take the arguments that we pass. Keep `{header}`."
            yield Finding("wrong parameters", message)


def changes_an_argument(attempt: Attempt) -> Findings:
    meddling = filter(attempt.key.meddles, attempt.outcomes)
    for i in (i for outcome in meddling for i in outcome.changed):
        name, writer = attempt.exercise.parameters[i], attempt.scene.writer_of(i)
        yield Finding(
            CHANGED_IN_PLACE,
            f"Your function changes the caller's `{name}`. `-=`, `+=` and `a[i] = ` write into the "
            "array itself, and `b = a` is a second name for it, not a copy. Work on a `.copy()`, "
            "or build a new array.",
            FAULT if attempt.failures else CAUSE,
            own=look_at("", writer.line),
        )


def not_numbers(attempt: Attempt) -> Findings:
    for i in attempt.ordinary_failures or attempt.failures:
        if finding := no_result(attempt.record, attempt.outcomes[i]):
            scene = attempt.scene_of([i])
            if finding.id == "no return" and (test := last_test(scene)):
                yield finding._replace(message=TURNED_AWAY, own=test)
            last = [scene.pieces[k].line for k in scene.held if scene.pieces[k].in_answer][-1:]
            yield finding._replace(own=finding.own or look_at("", "".join(last)))


def other_columns(attempt: Attempt) -> Findings:
    for i in (i for i in attempt.ordinary_failures if attempt.outcomes[i].kind == "value"):
        results = attempt.outcomes[i].value, attempt.key.expected[i]
        several = all(isinstance(result, tuple) for result in results)
        for got, want in zip(*results, strict=False) if several else [results]:
            theirs, wanted = columns_of(got), columns_of(want)
            if wanted and not theirs:
                yield NOT_A_TABLE
            elif wanted and sorted(theirs) != sorted(wanted):
                yield Finding(
                    "wrong columns",
                    "Your table does not have the columns that are asked for. Check their names, "
                    "and that none is missing or left over. Their order does not matter.",
                    where=f"Yours are {quoted(', '.join(theirs))}.",
                )
