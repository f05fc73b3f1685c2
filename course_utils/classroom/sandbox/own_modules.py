"""The modules beside a notebook, as its process sees them."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from ...practice.authoring.source import functions_of
from ...practice.running import functions

_folder: list[str] = []


def admit(scratch: Path) -> None:
    """Only once it is confined, since importing one runs it."""
    _folder[:] = [str(scratch)]
    sys.path.insert(0, str(scratch))
    sys.dont_write_bytecode = True


def _is_own(names: Mapping[str, Any]) -> bool:
    return str(names.get("__file__")).startswith(tuple(_folder))


def _functions(thing: Any) -> Iterator[FunctionType]:
    if type(thing) is ModuleType and _is_own(vars(thing)):
        yield from (
            f
            for part in vars(thing).values()
            if type(part) is not ModuleType
            for f in _functions(part)
        )
    elif type(thing) is FunctionType or issubclass(type(thing), type):
        yield from (f for f in functions_of(thing) if _is_own(f.__globals__))


def home(answer: Any) -> str:
    """The module that defines it, by its path from the notebook, if one does."""
    file = next((f.__globals__["__file__"] for f in _functions(answer)), None)
    return Path(file).relative_to(_folder[0]).as_posix() if file else ""


def names_used(thing: Any) -> set[str]:
    """All that a module, or a function or class from one, may call. Nothing for anything else."""
    found, names = list(_functions(thing)), set()
    for function in found:
        names |= {function.__name__, *functions.names_used(function)}
        called = (f for one in functions.globals_read(function).values() for f in _functions(one))
        found += set(called).difference(found)
    return names


def replace(definitions: Mapping[str, Any]) -> None:
    """In every module that has such a name."""
    for module in list(sys.modules.values()) if definitions else ():
        if type(module) is ModuleType and _is_own(names := vars(module)):
            names.update({name: new for name, new in definitions.items() if name in names})
