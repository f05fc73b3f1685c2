"""What a notebook's names have held, and what each was made from, followed as it runs."""

import ast
import builtins
import contextlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from types import CodeType, ModuleType
from typing import Any

from ...practice.running.data import as_data, difference
from ...practice.running.values import close
from . import own_modules
from .problems import A_FILE

MAX_VERSIONS = 50  # of one answer
MAX_SETTINGS = 5  # of one function: the states of the helpers and constants that it reads
_ABSENT = object()


def defines(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    found = set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
                found.add(name)
            case ast.alias(name, given):
                found.add(given or name.partition(".")[0])
    return found


def _alters(statement: ast.stmt) -> Iterator[str]:
    """The names in `a[i] = ...`, `a.b = ...` and `a.append(...)`."""
    for node in (
        [] if isinstance(statement, ast.FunctionDef | ast.ClassDef) else ast.walk(statement)
    ):
        match node:
            case (
                ast.Subscript(ast.Name(name), _, ast.Store())
                | ast.Attribute(ast.Name(name), _, ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            ):
                yield name


def _outer_names(code: CodeType) -> set[str]:
    """Attributes too, but no parameter or local variable."""
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*map(_outer_names, inner))


def _data(value: Any) -> Any:
    """A copy, as the value itself may be changed in place."""
    with contextlib.suppress(Exception):  # which any object may raise on becoming an array
        return None if value is None else as_data(value)
    return None


class History:
    def __init__(
        self, names: dict[str, Any], functions: Collection[str], values: Collection[str]
    ) -> None:
        self.names, self.functions, self.values = names, functions, values
        self.starters: list[Any] = []  # functions that are not the student's own
        # For each answer, oldest first: the names to put back so as to have it as it was.
        self.earlier: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._needs: dict[str, set[str]] = defaultdict(set)
        self._imports: dict[str, str] = {}  # a name, and the absent module that was to give it
        self._spoilt: dict[str, str] = {}  # a name whose statement stopped for want of a module
        self._unread: set[str] = set()  # and for want of a file

    def reach(self, name: str) -> set[str]:
        """The name, and all that it has ever been made from."""
        found = [name]
        for known in found:
            needs = self._needs.get(known, set()) | own_modules.names_used(self.names.get(known))
            found += needs.difference(found)
        return set(found)

    def _sets(self, statement: ast.stmt) -> set[str]:
        altered = (n for n in _alters(statement) if not isinstance(self.names.get(n), ModuleType))
        return defines(statement).union(altered)

    @contextlib.contextmanager
    def running(self, statement: ast.stmt, code: CodeType) -> Iterator[None]:
        read = {n.id for n in ast.walk(statement) if isinstance(n, ast.Name)} & _outer_names(code)
        for name in self._sets(statement):
            self._needs[name] |= read
        before = dict(self.names)
        values = {id: _data(before.get(id)) for id in self.values if id in read}
        try:
            yield
        except ImportError as error:
            is_import = isinstance(statement, ast.Import | ast.ImportFrom)
            lost = dict.fromkeys(self._sets(statement), str(error.name))
            (self._imports if is_import else self._spoilt).update(lost)
            raise
        except OSError as error:  # a path of the student's own may be here, and out of reach
            if isinstance(error, FileNotFoundError) or error.filename:
                self._unread |= self._sets(statement)
            raise
        finally:
            self._keep_values(values)
            self._keep_functions(before)

    def _keep_values(self, before: dict[str, Any]) -> None:
        for id, old in before.items():
            new = _data(self.names.get(id))
            if old is not None and (
                new is None or difference(new, old, lambda a, b: close(a, b, 0))
            ):
                self.earlier[id] = [*self.earlier[id][1 - MAX_VERSIONS :], {id: old}]

    def _keep_functions(self, before: dict[str, Any]) -> None:
        changed = [name for name, old in before.items() if self.names.get(name, _ABSENT) is not old]
        for id in self.functions if changed else ():
            function, kept = before.get(id), self.earlier[id]
            if not callable(function) or any(function is starter for starter in self.starters):
                continue
            settings, reach = sum(old[id] is function for old in kept), self.reach(id)
            if reach.intersection(changed) and settings < MAX_SETTINGS and len(kept) < MAX_VERSIONS:
                kept.append({name: before[name] for name in reach if name in before})

    def lacks(self, id: str) -> list[str]:
        """The modules that this answer is made from, and that could not be imported."""
        reach = self.reach(id)
        unknown = {name for name in reach if name not in self.names and not hasattr(builtins, name)}
        wanted = unknown | {"*"} if unknown else unknown
        modules = {module for name, module in self._imports.items() if name in wanted}
        modules |= {A_FILE} if id in self.values and reach & self._unread else set()
        return sorted(modules | {module for name, module in self._spoilt.items() if name in reach})
