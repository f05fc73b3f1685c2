"""Call an answer on inputs and record, as plain data, what happened. Nothing is judged here."""

import contextlib
import copy
import functools
import inspect
import linecache
import re
import sys
import tempfile
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import current_thread, main_thread
from types import FrameType
from typing import Any

import numpy as np

from ...maths import inputs as checks
from ..authoring.exercise import File, Function
from . import functions
from .borrowing import Borrowed, borrowed
from .chance import seeded
from .data import Data, as_data, has_labels, is_numbers, is_whole, numbers_in
from .guard import Flooded, Stack, Stopped, guarded
from .spies import COURSE, Terms
from .values import MAX_SIZE, NotNumbers, Value, close, plain

SECONDS = 2.0  # of processor time for one call; a reference needs a few milliseconds
STOPPED = ("slow", "crash", "flood")


@dataclass
class Outcome:
    """One call. `kind` is value, error, slow, crash, flood, or what NotNumbers says."""

    kind: str
    value: Value = ()
    changed: list[int] = field(default_factory=list)  # the positions of arguments that it altered
    warned: bool = False
    error: str = ""
    text: str = ""
    line: str = ""
    inside: str = ""  # the learner's function that holds the line
    shapes: str = ""  # of the arrays that the line names
    refused: bool = False  # whether the error came from the input checks of one of our functions
    looping: bool | None = None  # whether a slow call was inside a loop of its own, if we saw
    huge: str = ""  # a variable of a slow call that held a huge array
    data: "Data | None" = None  # the whole result, if it holds more than numbers

    @property
    def has_result(self) -> bool:
        return self.kind == "value" or self.data is not None

    @property
    def whole(self) -> Data:
        return self.value if self.data is None else self.data

    @property
    def numbers(self) -> "Value | None":
        """All that its result holds, if it has any."""
        if self.kind == "value":
            return self.value
        return tuple(numbers_in(self.whole)) or None

    @property
    def is_blank(self) -> bool:
        return self.kind == "blank" or self.error == "NotImplementedError"


@dataclass
class Record:
    """All calls of one answer. `again` repeats the first, after the others and with other luck."""

    outcomes: list[Outcome]
    again: Outcome | None = None
    is_function: bool = False
    borrowed: Borrowed = ""
    parameters: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    loops: int = 0
    seconds: float = SECONDS  # the limit on a call
    hidden: Outcome | None = None  # an error that it caught, on the way to returning None
    took: float = 0  # seconds, for all the calls


@contextlib.contextmanager
def fresh(args: Sequence[Any]) -> Iterator[list[Any]]:
    """Copies of the arguments, with each File written out and replaced by its path."""
    copies = list(copy.deepcopy(args))
    with contextlib.ExitStack() as stack:
        for position, arg in enumerate(args):
            if isinstance(arg, File):
                folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
                path = Path(stack.enter_context(folder), "table.csv")
                path.write_text(arg.text, encoding="utf-8")
                copies[position] = str(path)
        yield copies


def _unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return before.shape == after.shape and before.tobytes() == after.tobytes()
    if hasattr(before, "equals"):
        return bool(before.equals(after))
    return not isinstance(before, list) or repr(before) == repr(after)


def alike(a: Outcome, b: Outcome) -> bool:
    return (a.kind, a.error) == (b.kind, b.error) and close(a.value, b.value, 1e-6)


def _own(stack: Stack, answer: Any) -> Stack:
    names = getattr(functions.plain_function(answer), "__globals__", None)
    return [(frame, number) for frame, number in stack if frame.f_globals is names]


def _placed(outcome: Outcome, own: Stack) -> Outcome:
    for frame, number in own[-1:]:
        outcome.line = linecache.getline(frame.f_code.co_filename, number).strip()
        outcome.inside = frame.f_code.co_name
        unset = dict.fromkeys(frame.f_code.co_varnames)  # a local hides a global before it is set
        known = {**frame.f_globals, **unset, **frame.f_locals}
        outcome.shapes = ", ".join(
            f"`{name}` is {known[name].shape}"
            for name in dict.fromkeys(re.findall(r"(?<![\w.])\w+", outcome.line))
            if isinstance(known.get(name), np.ndarray)
        )
    return outcome


def _failure(error: BaseException, answer: Any) -> Outcome:
    outcome = Outcome("error", error=type(error).__name__, text=str(error)[:300])
    stack = list(traceback.walk_tb(error.__traceback__))
    outcome.refused = stack[-1][0].f_globals is vars(checks)
    return _placed(outcome, _own(stack, answer))


def _slow(own: Stack) -> Outcome:
    looping = any(functions.in_a_loop(frame) for frame, _ in own) if own else None
    variables = [pair for frame, _ in own for pair in list(frame.f_locals.items())]
    huge = (name for name, v in variables if isinstance(v, np.ndarray) and v.size > MAX_SIZE)
    return _placed(Outcome("slow", looping=looping, huge=next(huge, "")), own)


def _returned(result: Any) -> Outcome:
    try:
        outcome = Outcome("value", plain(result))
    except NotNumbers as reason:
        outcome = Outcome(str(reason))
    is_plain = outcome.kind == "value" and is_whole(outcome.value) and not has_labels(result)
    if result is not None and not is_plain:
        with contextlib.suppress(NotNumbers):
            outcome.data = None if is_numbers(data := as_data(result)) else data
    return outcome


def call(function: Function, args: Sequence[Any], strict: bool = False) -> Outcome:
    """With `strict`, the first overflow or NaN is an error."""
    with fresh(args) as copies, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            with np.errstate(all="raise" if strict else "warn", under="ignore"):
                outcome = _returned(function(*copies))
        except Flooded:
            outcome = Outcome("flood")
        except BaseException as error:  # sys.exit() too
            by_hand = isinstance(error, KeyboardInterrupt) and current_thread() is main_thread()
            if by_hand or isinstance(error, Stopped):
                raise
            outcome = _failure(error, function)
        outcome.changed = [i for i, arg in enumerate(args) if not _unchanged(arg, copies[i])]
    outcome.warned = any(issubclass(warning.category, RuntimeWarning) for warning in caught)
    return outcome


def _catching(function: Function, caught: list[Outcome]) -> Function:
    """The same function, but each error that passes through its code is noted."""
    own = getattr(functions.plain_function(function), "__globals__", None)

    def note(frame: FrameType, event: str, arg: Any) -> Any:
        if event == "exception" and not isinstance(arg[1], StopIteration | GeneratorExit):
            caught.append(
                _placed(Outcome("error", error=arg[0].__name__), [(frame, frame.f_lineno)])
            )
        return note if frame.f_globals is own else None

    def noting(*args: Any) -> Any:
        before = sys.gettrace()
        sys.settrace(note)
        try:
            return function(*args)
        finally:
            sys.settrace(before)

    return noting


ANYTHING = Terms()


def observe(
    answer: Any,
    inputs: Sequence[Sequence[Any]],
    terms: Terms = ANYTHING,
    seconds: float = SECONDS,
    timed_call: Callable[[Function, Sequence[Any]], Outcome] | None = None,
) -> Record:
    """Call `answer` on each input. With a `timed_call`, stopping it is left to that."""
    record = Record([], is_function=callable(answer), seconds=seconds)
    function = answer if record.is_function and any(inputs) else lambda *_: answer
    made, called_ours, began = 0, False, time.process_time()

    def watch(frame: FrameType, event: str, arg: Any) -> None:
        nonlocal called_ours
        if frame.f_code.co_name in terms.course:
            called_ours |= frame.f_globals.get("__name__", "").startswith(f"{COURSE}.")

    def one(number: int, function: Function) -> Outcome:
        nonlocal made
        made += 1
        with seeded(number):
            return (timed_call or call)(function, inputs[number % len(inputs)])

    def rerun(number: int, function: Function) -> "Value | None":
        return one(number, function).numbers

    def work() -> None:
        before = sys.gettrace()
        sys.settrace(watch)  # in this thread alone, and only at calls
        try:
            for number in range(len(inputs)):
                record.outcomes.append(one(number, function))
                if record.outcomes[-1].kind == "flood":
                    return
        finally:
            sys.settrace(before)
        record.again = one(len(inputs), function)
        if record.outcomes[0].kind == "none" and function is answer:
            caught: list[Outcome] = []
            one(0, _catching(function, caught))
            record.hidden = next(iter(caught), None)
        calls = [
            (inputs[number], numbers, functools.partial(rerun, number))
            for number, outcome in enumerate(record.outcomes)
            if (numbers := outcome.numbers) is not None and function is answer
        ]
        record.borrowed = "course" if called_ours else ""  # in case the time runs out
        record.borrowed = borrowed(answer, terms, calls, called_ours)

    slow = [Outcome("slow")]
    if timed_call:
        work()
    else:
        guarded(work, seconds, lambda: made, lambda stack: slow.append(_slow(_own(stack, answer))))
    record.took = time.process_time() - began
    record.outcomes = record.outcomes + slow[-1:] * (len(inputs) - len(record.outcomes))
    if record.is_function and (inner := functions.plain_function(answer)):
        record.parameters = list(inspect.signature(inner).parameters)
        record.names, record.loops = functions.names_used(inner), functions.count_loops(inner)
    return record
