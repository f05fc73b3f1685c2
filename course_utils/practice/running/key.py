"""The private half of an exercise for one draw of its probes: what right and wrong answers do."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from types import FunctionType

import numpy as np

from ..authoring.exercise import Exercise, File, Function, Mistake
from ..authoring.source import functions_of
from .chance import seeded
from .data import Difference, Labelled, difference, unlabelled
from .driving import driven
from .functions import packages_used, plain_function, rebound
from .observe import STOPPED, Outcome, Record, call
from .spies import Terms
from .values import MAX_SIZE, Value, arranged, as_array, close, form

HANDS_OFF = re.compile(
    r"(not|never|without|n't)\b.{0,40}(chang|modif|alter|mutat|touch|overwrit|in.place)"
    r"|unchanged|unmodified|untouched|intact|as it was|as they were|\bcopy\b",
    re.IGNORECASE,
)

ORDERED = re.compile(r"\b(sort|order|descending|ascending|first)", re.IGNORECASE)
GAVE = {
    "none": "returns None. Is its `return` missing?",
    "blank": "returns `...`",
    "huge": f"returns over {MAX_SIZE:,} numbers. Make its probes smaller",
}
UNCOMPARABLE = (
    "returns something that cannot be compared. It may return numbers, text, and lists, "
    "dictionaries and tables of them. To try an object through its methods, give use="
)


class BrokenExercise(Exception):
    """The exercise's own code failed."""


def _fault(outcome: Outcome) -> str:
    """Follows "its reference"."""
    if not outcome.error:
        return GAVE.get(outcome.kind, UNCOMPARABLE)
    place = f" at `{outcome.line}`" if outcome.line else ""
    return f"stops{place} with {outcome.error}: {outcome.text}"


class Key:
    """Seed 0 is what `check` uses. A grader draws with a seed of its own."""

    def __init__(self, exercise: Exercise, seed: int = 0) -> None:
        self.exercise = exercise
        with seeded(seed):
            self.probes = list(exercise.probes(np.random.default_rng(seed)))
        self.inputs = [probe.args for probe in self.probes]
        self.ordinary = [i for i, probe in enumerate(self.probes) if not probe.edge]
        self._outcome = cache(lambda f, i: call(driven(exercise.use, f), self.inputs[i]))
        if not self.ordinary:
            raise BrokenExercise("it has no ordinary probes")
        outcomes = self.run(exercise.reference)
        for number, outcome in enumerate(outcomes, 1):
            if outcome.error == "ModuleNotFoundError":
                raise ModuleNotFoundError(outcome.text)
            if not outcome.has_result:
                which = f"on probe {number}, " * bool(self.inputs[0])
                raise BrokenExercise(f"{which}its reference {_fault(outcome)}")
        self.expected = [outcome.value for outcome in outcomes]
        self.wanted = [outcome.whole for outcome in outcomes]
        self.holds_data = any(outcome.data is not None for outcome in outcomes)

    def run(self, function: Function) -> list[Outcome]:
        with seeded(0):
            return [call(driven(self.exercise.use, function), args) for args in self.inputs]

    @cached_property
    def references(self) -> list[FunctionType]:
        """The exercise's own, and those of the steps that it builds on."""
        exercises = [self.exercise, *self.exercise.steps]
        return [function for e in exercises for function in functions_of(e.reference)]

    @cached_property
    def terms(self) -> Terms:
        """An answer may use the libraries that the reference does, and pandas on a table."""
        exercise, allowed = self.exercise, self.exercise.libraries
        course = [exercise.id, *exercise.shortcuts]
        if allowed is True:
            return Terms(course)
        used = {name for reference in self.references for name in packages_used(reference)}
        if any(isinstance(arg, File) or hasattr(arg, "iloc") for arg in self.inputs[0]):
            used.add("pandas")
        return Terms(
            course, sorted(used.union(allowed or ()) - {"builtins", "numpy", "course_utils"})
        )

    @cached_property
    def in_place(self) -> bool | None:
        """Whether an answer may change its arguments. None where the statement may forbid it."""
        exercise = self.exercise
        if exercise.in_place is not None:
            return exercise.in_place
        for outcomes in (self.run(mistake.function) for mistake in exercise.mistakes):
            if not self.failures(outcomes) and any(outcome.changed for outcome in outcomes):
                return False
        words = "|".join([*exercise.parameters, "inputs?|arguments?|original|caller|passed|given"])
        text = " ".join(f"{exercise.statement}. {exercise.reference.__doc__}".split())
        about = [line for line in text.split(". ") if re.search(rf"\b({words})\b", line)]
        return None if any(map(HANDS_OFF.search, about)) else True

    @property
    def takes_only_files(self) -> bool:
        """So any rate or number of steps is the answer's own choice."""
        return all(isinstance(arg, File) for arg in self.inputs[0])

    def meddles(self, outcome: Outcome) -> bool:
        return bool(outcome.changed) and not self.in_place

    def close(self, got: Value, want: Value) -> bool:
        return close(got, want, self.exercise.tolerance, self.exercise.exact_shape)

    def difference(self, i: int, outcome: Outcome) -> Difference | None:
        """Text that is typed in may have any capitals. A function's must be exact."""
        got, want = outcome.whole, self.wanted[i]
        found = difference(got, want, self.close, not self.inputs[i])
        in_order = isinstance(want, Labelled) and ORDERED.search(self.exercise.statement)
        if not found and in_order and difference(unlabelled(got), unlabelled(want), self.close):
            return Difference("order", (), got, want)
        return found

    def right(self, i: int, outcome: Outcome) -> bool:
        """Whether this is the right result for probe i."""
        if not (outcome.has_result if self.holds_data else outcome.kind == "value"):
            return False
        if accept := self.probes[i].accept:
            return self._admits(accept, outcome, i)
        if self.holds_data:
            return not self.difference(i, outcome)
        return self.close(outcome.value, self.expected[i])

    def _admits(self, accept: Function, outcome: Outcome, i: int) -> bool:
        """`accept` is asked only about a result of the right form."""
        is_data = self.holds_data and not isinstance(self.expected[i], np.ndarray)
        if is_data or (want := as_array(self.expected[i])) is None:
            found = difference(outcome.whole, self.wanted[i], lambda a, b: form(a) == form(b))
            fits = not found or found.what in ("text", "length")
            return fits and bool(accept(outcome.whole, self.wanted[i]))
        got = arranged(outcome.value, self.expected[i])
        if got is None or got.squeeze().shape != want.squeeze().shape:
            return False
        return bool(accept(got.squeeze(), want.squeeze()))

    def failures(self, outcomes: Sequence[Outcome]) -> list[int]:
        return [i for i, outcome in enumerate(outcomes) if not self.right(i, outcome)]

    def varies(self, record: Record, tolerance: float = 0) -> bool:
        """Whether the first call, made again, gave another result."""
        first, again = record.outcomes[0], record.again
        if again is None or again.kind in STOPPED:
            return False
        if self.holds_data and first.has_result:
            return bool(difference(again.whole, first.whole, partial(close, tolerance=tolerance)))
        if first.kind != "value":
            return False
        return again.kind != "value" or not close(again.value, first.value, tolerance)

    def unsteady(self, record: Record) -> bool:
        """Two results for one call are no fault where both are right."""
        differ = self.varies(record, self.exercise.tolerance)
        return differ and not (record.again and self.right(0, record.again))

    @property
    def admits_chance(self) -> bool:
        return any(self.probes[i].accept for i in self.ordinary)

    def accepts(self, record: Record) -> bool:
        """What it takes to pass."""
        fair = record.is_function == (self.exercise.kind != "value") and not record.borrowed
        tidy = not any(map(self.meddles, record.outcomes))
        return fair and tidy and not self.failures(record.outcomes) and not self.unsteady(record)

    def behaves_like(self, outcomes: Sequence[Outcome], model: Sequence[Outcome]) -> bool:
        """Whether an answer does what a known wrong program does.

        They must agree on every ordinary probe. How a formula that is already wrong overflows says
        nothing more, so hard cases count only for a program that goes wrong nowhere else.
        """
        wrong = self.failures(model)
        hard = [] if set(wrong) & set(self.ordinary) else wrong
        if not wrong and [o.changed for o in outcomes] != [o.changed for o in model]:
            return False
        return all(self._same(outcomes[i], model[i]) for i in [*self.ordinary, *hard])

    def _same(self, a: Outcome, b: Outcome) -> bool:
        if (a.kind, a.error, a.text) != (b.kind, b.error, b.text):
            return False
        if self.holds_data:
            return not difference(a.whole, b.whole, self.close, not self.inputs[0])
        ours, theirs = as_array(b.value), as_array(a.value)
        # With no finite number to go by, NaN for infinity would match far too much.
        if ours is not None and theirs is not None and ours.size > 1 > np.isfinite(ours).sum():
            return np.array_equal(ours.squeeze(), theirs.squeeze(), equal_nan=True)
        return self.close(a.value, b.value)

    @cached_property
    def given(self) -> list[Outcome] | None:
        return self.run(self.exercise.given) if self.exercise.given else None

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """The exercise's own mistakes, then its steps' mistakes as they show through it."""
        return [*self.exercise.mistakes, *_inherited(self.exercise)]

    def mistake_like(self, outcomes: Sequence[Outcome]) -> Mistake | None:
        """The first known mistake that behaves so. Most are ruled out by one call.

        A step's mistake is not told by errors alone: many slips in a step end in the same error.
        """
        only_errors = all(outcomes[i].error for i in self.ordinary)
        for mistake in self.exercise.mistakes if only_errors else self.mistakes:
            if self._same(outcomes[0], self._outcome(mistake.function, 0)):
                model = [self._outcome(mistake.function, i) for i in range(len(self.inputs))]
                shows = self.failures(model) or any(outcome.changed for outcome in model)
                if shows and self.behaves_like(outcomes, model):
                    return mistake
        return None


key_of = cache(Key)


def _inherited(exercise: Exercise) -> Iterator[Mistake]:
    reference = plain_function(exercise.reference)
    if not reference:  # a class
        return
    for step in exercise.uses:
        lead = f"In the `{step.id}` step: "
        own = [mistake._replace(message=lead + mistake.message) for mistake in step.mistakes]
        for name, message, function in [*own, *_inherited(step)]:
            yield Mistake(name, message, rebound(reference, {step.id: function}))
