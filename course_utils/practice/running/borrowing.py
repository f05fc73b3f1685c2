"""Whether a library computes an answer's result. A step, or a comparison with it, is fair."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from .functions import plain_function
from .spies import COURSE, Loan, Terms, Watch, arrays
from .values import Value

# Done by the course's own function; by a library; or so nearly by one that a person must decide.
Borrowed = Literal["", "course", "library", "nearly"]
DEGREES: tuple[Borrowed, ...] = ("", "nearly", "library", "course")
LAST_STEPS: list[Callable[[np.ndarray], np.ndarray]] = [
    np.sqrt, np.negative, lambda r: r / 2, lambda r: r * 2, lambda r: 1 - r,
]  # fmt: skip
Rerun = Callable[[Callable[..., Any]], "Value | None"]  # makes a call again, of this function


def _parts(value: Value) -> list[np.ndarray]:
    if isinstance(value, tuple):
        return [part for item in value for part in _parts(item)]
    return [np.asarray(value).ravel()]


def _alike(a: np.ndarray, b: np.ndarray) -> bool:
    return a.shape == b.shape and bool(np.allclose(a, b, 1e-5, 1e-6, equal_nan=True))


def _supplies(loans: list[Loan], part: np.ndarray) -> bool:
    """As it stands, or in pieces, such as an intercept and the other weights."""
    if any(_alike(loan.numbers, part) for loan in loans):
        return True
    pool = np.concatenate([[], *(loan.numbers for loan in loans)])
    return bool((part % 1 > 0).any() and np.isin(part, pool).all())


def _nudged(value: Any) -> Any:
    """Too little for a comparison with np.isclose to notice."""
    return np.multiply(value, 1 + 1e-9)


def _spoiled(value: Any) -> Any:
    """Enough to outlast any rounding."""
    return np.add(value, 1) if np.asarray(value).dtype != bool else np.logical_not(value)


class _Call:
    """One call of an answer that gave `result`, made again with the libraries watched."""

    def __init__(
        self, answer: Any, terms: Terms, args: Sequence[Any], result: Value, rerun: Rerun
    ) -> None:
        self.answer, self.terms, self.rerun, self.parts = answer, terms, rerun, _parts(result)
        self.raw = arrays(args)
        # From a file, text or a DataFrame, so that we cannot tell its data from its own work.
        self.reads_data = len(self.raw) < len(args) or any(hasattr(arg, "iloc") for arg in args)
        self._run(watch := Watch(terms))
        self.ours = [loan for loan in watch.loans if loan.routine.startswith(COURSE)]
        self.theirs = list(filter(self._counts, watch.loans))

    def _run(self, watch: Watch) -> "Value | None":
        def watched(*args: Any) -> Any:
            inner = plain_function(self.answer)
            if watch.barred(self.answer) or not inner:
                return watch.stand_in(self.answer)(*args)
            with watch.over(inner):
                return self.answer(*args)

        return self.rerun(watched)

    def _has_raw(self, loan: Loan) -> bool:
        return self.reads_data or any(_alike(a, b) for a in loan.given for b in self.raw)

    def _counts(self, loan: Loan) -> bool:
        """Not where it hands back its input, or does NumPy's job on what the answer has built."""
        if loan.routine.startswith(COURSE) or any(_alike(loan.numbers, a) for a in loan.given):
            return False
        like_numpy = "linalg" in loan.routine or hasattr(np, loan.routine.rpartition(".")[2])
        return not like_numpy or (self._has_raw(loan) and not self.reads_data)

    def rests_on(self, loans: list[Loan]) -> bool:
        """Whether the result changes with them. An answer that only compares stays, or raises."""
        routines = {loan.routine for loan in loans}

        def alter(change: Callable[[Any], Any], loan: Loan, value: Any) -> Any:
            return change(value) if loan.routine in routines else value

        before = list(map(bytes, self.parts))
        for change in (_nudged, _spoiled):
            result = self._run(Watch(self.terms, functools.partial(alter, change)))
            if result is not None and list(map(bytes, _parts(result))) != before:
                return True
        return False

    def degree(self) -> Borrowed:
        supplied = [_supplies(self.theirs, part) for part in self.parts]
        with np.errstate(all="ignore"):
            finished = [
                loan._replace(numbers=step(loan.numbers))
                for loan in self.theirs
                if loan.numbers.size in map(len, self.parts)
                for step in LAST_STEPS
            ]
        nearly = any(supplied) or any(_supplies(finished, part) for part in self.parts)
        if not nearly or not self.rests_on(self.theirs):
            return ""
        return "library" if all(supplied) and any(map(self._has_raw, self.theirs)) else "nearly"


def borrowed(
    answer: Any,
    terms: Terms,
    calls: Sequence[tuple[Sequence[Any], Value, Rerun]],
    called_ours: bool,
) -> Borrowed:
    """`calls` are those that gave a value, and `called_ours` says if any reached `terms.course`."""
    if not calls or not (called_ours or terms.libraries is not True):
        return ""
    wrapped = getattr(answer, "pyfunc", None) or getattr(answer, "func", None)
    if wrapped and not called_ours and Watch(terms).barred(wrapped):  # by vectorize or partial
        return "library"
    first = _Call(answer, terms, *calls[0])
    if called_ours and (not first.ours or first.rests_on(first.ours)):
        return "course"
    if not first.theirs:
        return ""
    # On one small input a result can match by chance, so the middle verdict of three counts.
    tried = [first, *(_Call(answer, terms, *call) for call in calls[1:3])]
    return sorted((call.degree() for call in tried), key=DEGREES.index)[(len(tried) - 1) // 2]
