"""What an exercise is: a statement, a reference, probes to call it on, and known mistakes."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from . import source
from .arguments import Arguments, Change
from .views import View

Function = Callable[..., Any]
Personal = tuple[str, int] | tuple[str, int, Sequence[str]]


class Edge(NamedTuple):
    """A hard case, and what to tell an answer that is right everywhere else."""

    name: str
    message: str
    if_finite: tuple[str, str] | None = None  # in their place, where nothing is seen to overflow


@dataclass(frozen=True)
class File:
    """A probe argument that reaches the answer as the path of a file holding this text."""

    text: str


class Probe(NamedTuple):
    args: tuple[Any, ...]
    edge: Edge | None = None
    accept: Callable[[Any, Any], bool] | None = None


def probe(
    *args: Any, edge: Edge | None = None, accept: Callable[[Any, Any], bool] | None = None
) -> Probe:
    """One call: numbers, text, lists, arrays, DataFrames or Files.

    `accept(returned, expected)` replaces the test of closeness where several results are right.
    """
    return Probe(args, edge, accept)


class Situation(NamedTuple):
    """How to make a hard case from an ordinary call. `situations.py` has the usual ones."""

    edge: Edge
    change: Change


class Mistake(NamedTuple):
    name: str
    message: str
    function: Function


@dataclass(eq=False)
class Exercise:
    """Made by the `exercise` decorator. Calling it calls the reference."""

    reference: Function
    title: str
    statement: str
    hints: Sequence[str]
    probes: Callable[[np.random.Generator], Iterable[Probe]]
    uses: Sequence["Exercise"]
    tolerance: float
    exact_shape: bool
    tips: Mapping[str, str]
    shortcuts: Sequence[str]
    personal: Personal | None = None
    lesson: str = ""
    outline: bool = False
    libraries: bool | Sequence[str] = ()
    in_place: bool | None = None
    view: View | None = None
    use: Function | None = None
    section: str = ""
    given: Function | None = None
    mistakes: list[Mistake] = field(default_factory=list)
    routes: list[Function] = field(default_factory=list)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.reference(*args, **kwargs)

    def __repr__(self) -> str:
        return f"Exercise({self.id!r})"

    @property
    def id(self) -> str:
        return self.reference.__name__

    @property
    def parameters(self) -> list[str]:
        """The names of a probe's arguments."""
        if self.use:
            return list(inspect.signature(self.use).parameters)[1:]
        return list(inspect.signature(self.reference).parameters)

    @property
    def kind(self) -> str:
        if self.personal:
            return "personal"
        return "repair" if self.given else "function" if self.parameters else "value"

    def mentions(self, name: str) -> bool:
        """Whether a student is told of this word, so that it is no secret."""
        told = f"{self.statement} {self.reference.__doc__ or ''}"
        return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", told))

    def mistake(self, name: str) -> Callable[[Function], Function]:
        """Decorate a wrong implementation. Its docstring is the message."""

        def record(function: Function) -> Function:
            self.mistakes.append(Mistake(name, " ".join(str(function.__doc__).split()), function))
            return function

        return record

    def route(self, function: Function) -> Function:
        """Decorate another way to the result, so that its steps too are known to be right."""
        self.routes.append(function)
        return function

    def broken(self, function: Function) -> Function:
        """Decorate the faulty program that the learner is given to repair."""
        self.given = function
        return function

    @property
    def starter(self) -> str:
        """The code that the learner starts from."""
        if self.given:
            return source.as_function(self.given, self.id)
        if self.kind == "function":
            blank = source.as_blank(self.reference, self.outline)
            needs = _needs(blank, self.reference)  # for a base class or a default argument
            if any(re.search(r"(?m)^(def|class) |lambda", text) for text in needs):  # private
                return re.sub(r"^(class \w+)\(.*\):", r"\1:", blank)
            return "\n\n\n".join([*needs, blank])
        return f"{self.id} = ..."

    def on(self, table: Any) -> "Exercise":
        """A personal question as the plain request for a value that it is to one student."""

        def bound(function: Function) -> Function:
            def value() -> Any:
                return function(table.copy())

            value.__name__ = self.id
            return value

        mistakes = [mistake._replace(function=bound(mistake.function)) for mistake in self.mistakes]
        return replace(
            self, reference=bound(self.reference), mistakes=mistakes, uses=(), personal=None
        )

    @property
    def steps(self) -> list["Exercise"]:
        """Every exercise that the reference builds on, each after those that it needs."""
        return list(dict.fromkeys(step for used in self.uses for step in [*used.steps, used]))

    def solution(self, defined: Iterable["Exercise"] = ()) -> str:
        """The reference as text that runs when pasted where `np` and `defined` exist."""
        if self.kind == "value":
            own = source.as_assignment(self.reference)
        else:
            own = source.as_function(self.reference, self.id)
        known = set(defined)
        needed = [step.solution(step.steps) for step in self.steps if step not in known]
        return "\n\n\n".join([*needed, *_needs(own, self.reference), own])

    @property
    def use_text(self) -> str:
        """`use` as text that runs where `np` exists. It is the last thing that the text defines."""
        if not self.use:
            return ""
        own = source.as_function(self.use, self.use.__name__)
        return "\n\n\n".join([*_needs(own, self.use), own])


def _needs(text: str, function: Function) -> list[str]:
    """What a function of an instructor's takes from the rest of their file. Ours take nothing."""
    if str(function.__module__).startswith("course_utils."):  # it is None after a bare `exec`
        return []
    names = source.functions_of(function)[0].__globals__
    exercises = [name for name, value in names.items() if isinstance(value, Exercise)]
    found = source.needed_by(text, function, ["np", function.__name__, *exercises])
    # A notebook has no file, and what lay beside theirs lies beside it.
    return ['__file__ = "./own.py"'] * any("__file__" in part for part in [text, *found]) + found


def exercise(
    *,
    title: str,
    statement: str,
    hints: Sequence[str] = (),
    probes: Callable[[np.random.Generator], Iterable[Probe]] | None = None,
    also: Sequence[Situation] = (),
    uses: Sequence[Exercise] = (),
    tolerance: float = 1e-5,
    exact_shape: bool = False,
    tips: Mapping[str, str] | None = None,
    shortcuts: Sequence[str] = (),
    personal: Personal | None = None,
    lesson: str = "",
    outline: bool = False,
    libraries: bool | Sequence[str] = (),
    in_place: bool | None = None,
    view: View | None = None,
    use: Function | None = None,
    section: str = "",
) -> Callable[[Function], Exercise]:
    """Turn a reference into an exercise of the same name. One with no parameters asks for a value.

    statement: Markdown that stands alone, since a lesson and a handout both show it
    probes: draws the calls from a random generator, the smallest first
    also: the `situations`, such as repeated rows, that the statement makes fair
    uses: the exercises that the reference calls, whose mistakes it then inherits
    tolerance: the relative error that still passes
    exact_shape: whether (m, 1) in place of (m,) fails
    tips: a name in a passing answer's code -> a line on a better way
    shortcuts: the course's functions, besides the one of the same name, that do the whole job
    personal: a data set or file, a number of rows, and maybe columns, to draw for each student
    lesson: the lesson to revisit, such as "04"; the bank takes it from the file's name
    outline: whether the starter shows the reference's one-line comments of the form `# 1. Read it.`
    libraries: packages that may compute the result, besides those that the reference uses; or True
    in_place: whether an answer may change its arguments; by default, unless the statement says not
    view: one of the `views`, by which a wrong answer is drawn beside the right one
    use: how to try a class or a generator: a function of the answer and a probe's arguments
    section: the heading, in that lesson, of the section to revisit
    """

    def all_probes(rng: np.random.Generator) -> list[Probe]:
        drawn = list(probes(rng) or ()) if probes else [probe()]
        if not all(isinstance(call, Probe) for call in drawn):
            raise TypeError("each call must be written as probe(first_argument, ...)")
        ordinary = [call for call in drawn if not call.edge]
        # Ahead of the other hard cases, which often hold a zero or a repeat by the way.
        made = [Probe(change(Arguments(ordinary[:3][-1].args)), edge) for edge, change in also]
        return [*ordinary, *made, *(call for call in drawn if call.edge)]

    def build(reference: Function) -> Exercise:
        if isinstance(reference, type) and not (use and source.functions_of(reference)):
            raise TypeError(f"The class {reference.__name__} needs methods, and use= to try them.")
        if probes is None and not personal and (use or inspect.signature(reference).parameters):
            raise TypeError(f"The exercise {reference.__name__} takes arguments, so needs probes.")
        return Exercise(
            inspect.unwrap(reference), title, inspect.cleandoc(statement), hints,
            all_probes, uses, tolerance, exact_shape, tips or {}, shortcuts,
            personal, lesson, outline, [libraries] if isinstance(libraries, str) else libraries,
            in_place, view, use, section,
        )  # fmt: skip

    return build
