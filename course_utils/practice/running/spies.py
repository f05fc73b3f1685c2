"""See what libraries hand to an answer, by standing in for them while it runs.

A trace function would miss a ufunc such as `expit`, and could not alter what a call returns.
"""

import builtins
import contextlib
import numbers
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from .values import NotNumbers, plain

COURSE = "course_utils"


class Terms(NamedTuple):
    """What may not do an exercise's work."""

    course: Sequence[str] = ()  # these functions of the course
    libraries: bool | Sequence[str] = True  # and any package but NumPy and these; True allows all


class Loan(NamedTuple):
    """Numbers that came out of a library."""

    routine: str  # with its module
    given: list[np.ndarray]
    numbers: np.ndarray


def package(thing: Any) -> str:
    """The installed package that a module, function or object is from, if any."""
    if isinstance(thing, np.ufunc):  # which does not say, and only SciPy adds to NumPy's
        special = sys.modules.get("scipy.special")
        return "scipy" if getattr(special, thing.__name__, None) is thing else "numpy"
    module = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
    top = str(module).partition(".")[0]
    installed = "-packages" in str(getattr(sys.modules.get(top), "__file__", ""))
    return top if installed or top == COURSE else ""


def _is_data(thing: Any) -> bool:
    kind = type(thing)
    in_pandas = kind.__name__ in ("DataFrame", "Series")
    return in_pandas or issubclass(kind, np.ndarray | np.generic | numbers.Number | list)


def arrays(things: Sequence[Any]) -> list[np.ndarray]:
    """Those that are numbers, each as a flat array."""
    found = []
    for thing in filter(_is_data, things):
        with contextlib.suppress(NotNumbers):
            if isinstance(value := plain(thing), np.ndarray):
                found.append(np.asarray(value).ravel())
    return found


class Watch:
    """Lists the loans. `alter` may change one before the answer gets it."""

    def __init__(self, terms: Terms, alter: Callable[[Loan, Any], Any] | None = None) -> None:
        self.terms, self.alter = terms, alter
        self.loans: list[Loan] = []

    def barred(self, thing: Any) -> bool:
        if _is_data(thing) or (name := package(thing)) in ("", "numpy"):
            return False
        if name == COURSE:
            return (
                isinstance(thing, ModuleType) or getattr(thing, "__name__", "") in self.terms.course
            )
        if name == "pandas" and isinstance(thing, type):  # it only holds what it is given
            return False
        allowed = self.terms.libraries
        return allowed is not True and name not in (allowed or ())

    def stand_in(self, thing: Any) -> Any:
        return _Spy(self, thing, "", []) if self.barred(thing) else thing

    def handed(self, value: Any, routine: str, given: list[np.ndarray]) -> Any:
        """What the answer gets in place of a value that a library hands it."""
        if type(value) is tuple:
            return tuple(self.handed(part, routine, given) for part in value)
        if not _is_data(value):
            held = value is None or isinstance(value, str)
            return value if held else _Spy(self, value, routine, given)
        for flat in arrays([value]):
            self.loans.append(loan := Loan(routine, given, flat))
            value = self.alter(loan, value) if self.alter else value
        return value

    @contextlib.contextmanager
    def over(self, function: FunctionType) -> Iterator[None]:
        """Watch the libraries that it holds or imports, and those that its notebook names."""
        spaces, real_import = _namespaces(function), builtins.__import__

        def importing(name: str, where: Any = None, *args: Any, **named: Any) -> Any:
            module = real_import(name, where, *args, **named)
            return self.stand_in(module) if any(where is names for names in spaces) else module

        def swap(change: Callable[[Any], Any]) -> None:
            for held in (*spaces, function.__kwdefaults__ or {}):
                held.update({name: change(value) for name, value in held.items()})
            function.__defaults__ = tuple(map(change, function.__defaults__ or ())) or None
            for cell in function.__closure__ or ():
                with contextlib.suppress(ValueError):  # it is empty
                    cell.cell_contents = change(cell.cell_contents)

        try:
            builtins.__import__ = importing  # type: ignore[assignment]
            swap(self.stand_in)
            yield
        finally:
            builtins.__import__ = real_import
            swap(_real)


def _namespaces(function: FunctionType) -> list[dict[str, Any]]:
    """Its own globals, and those of the modules beside the notebook that these lead to."""
    found, here = [function.__globals__], f"{Path.cwd()}{os.sep}"
    for names in found:
        for thing in names.values():
            if type(thing) in (ModuleType, FunctionType):
                inner = vars(thing) if type(thing) is ModuleType else thing.__globals__
                top = str(inner.get("__name__")).partition(".")[0]
                beside = str(inner.get("__file__")).startswith(here + top) and not package(thing)
                if beside and not any(inner is known for known in found):
                    found.append(inner)
    return found


def _real(thing: Any) -> Any:
    return thing._thing if type(thing) is _Spy else thing


class _Spy:
    """A library's module, function or object. `_routine` and `_given` say how it was made."""

    def __init__(self, watch: Watch, thing: Any, routine: str, given: list[np.ndarray]) -> None:
        self._watch, self._thing, self._routine, self._given = watch, thing, routine, given

    def _hand(self, value: Any) -> Any:
        return self._watch.handed(value, self._routine, self._given)

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._thing, name)
        if name.startswith("__"):
            return value
        is_module = isinstance(self._thing, ModuleType)
        return self._watch.stand_in(value) if is_module else self._hand(value)

    def __call__(self, *args: Any, **named: Any) -> Any:
        thing, args = self._thing, tuple(map(_real, args))
        named = {name: _real(value) for name, value in named.items()}
        given = arrays([*args, *named.values()])
        home = getattr(thing, "__module__", None) or package(thing)
        self._routine = self._routine or f"{home}.{getattr(thing, '__name__', '')}"
        value = thing(*args, **named)
        if value is getattr(thing, "__self__", self):  # as from `fit`: the object has learnt them
            self._given += given
        return self._watch.handed(value, self._routine, [*self._given, *given])

    def __getitem__(self, index: Any) -> Any:
        return self._hand(self._thing[index])

    def __iter__(self) -> Iterator[Any]:
        return map(self._hand, self._thing)

    def __instancecheck__(self, instance: Any) -> bool:
        return isinstance(_real(instance), self._thing)
