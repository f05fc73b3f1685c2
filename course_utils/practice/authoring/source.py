"""A function or a class as the text that a learner sees: no decorators and no annotations."""

import ast
import builtins
import inspect
import linecache
import re
import symtable
import textwrap
from collections.abc import Callable, Collection, Iterator
from types import FunctionType
from typing import Any

STEP = re.compile(r" {4}# \d+\. ")
GENERATED = (">", "dataclasses.py", "reprlib.py")  # the files of a dataclass's own methods
Definition = ast.FunctionDef | ast.ClassDef


def functions_of(thing: Any) -> list[FunctionType]:
    """The function itself, or the methods that a class's own text defines."""
    members = vars(thing).values() if isinstance(thing, type) else [thing]
    found = (getattr(member, "__func__", member) for member in members)
    written = (f for f in found if isinstance(f, FunctionType))
    return [f for f in written if f is thing or not f.__code__.co_filename.endswith(GENERATED)]


def _file(thing: Any) -> tuple[list[str], int]:
    """The lines of the file that defines it, and the number of one that is its own."""
    code = functions_of(thing)[0].__code__
    linecache.checkcache(code.co_filename)
    return linecache.getlines(code.co_filename), code.co_firstlineno


def _text(thing: Any) -> str:
    if not isinstance(thing, type):
        return inspect.getsource(thing)
    # inspect looks for a class in its module, and a private file is run without being one.
    lines, inside = _file(thing)
    classes = (n for n in ast.walk(ast.parse("".join(lines))) if isinstance(n, ast.ClassDef))
    found = next(n for n in classes if n.lineno <= inside <= (n.end_lineno or 0))
    return "".join(lines[found.lineno - 1 : found.end_lineno])


def _parse(thing: Callable[..., Any]) -> tuple[Definition, list[str]]:
    text = textwrap.dedent(_text(thing))
    definition = ast.parse(text).body[0]
    if not isinstance(definition, Definition):
        raise TypeError("it must be written with def or class, and not as a lambda")
    for node in ast.walk(definition):
        if isinstance(node, ast.arg):
            node.annotation = None
    return definition, text.splitlines()


def _from(line: int, lines: list[str]) -> list[str]:
    """The lines from this one on, with the comments that stand right above it."""
    start = line - 1
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    return lines[start:]


def as_function(function: Callable[..., Any], name: str) -> str:
    definition, lines = _parse(function)
    if isinstance(definition, ast.ClassDef):
        return re.sub(r"\w+(?=[(:])", name, "\n".join(lines), count=1)
    body = _from(definition.body[0].lineno, lines)
    return "\n".join([f"def {name}({ast.unparse(definition.args)}):", *body])


def _blank(definition: Definition, lines: list[str], steps: list[str]) -> Iterator[str]:
    first, indent = definition.body[0], " " * definition.col_offset
    docstring = lines[first.lineno - 1 : first.end_lineno] if ast.get_docstring(definition) else []
    if isinstance(definition, ast.FunctionDef):
        if indent:
            yield from (f"{indent}@{ast.unparse(one)}" for one in definition.decorator_list)
        yield f"{indent}def {definition.name}({ast.unparse(definition.args)}):"
        yield from [*docstring, *steps, f"{indent}    raise NotImplementedError"]
        return
    bases = f"({', '.join(map(ast.unparse, definition.bases))})" * bool(definition.bases)
    yield from [f"class {definition.name}{bases}:", *docstring]
    for method in definition.body:
        if isinstance(method, ast.FunctionDef) and not re.match("_[^_]", method.name):
            yield from ["", *_blank(method, lines, [])]


def as_blank(function: Callable[..., Any], outline: bool = False) -> str:
    """Headers and docstrings, and with `outline` the body's numbered comments."""
    definition, lines = _parse(function)
    steps = [f"{line}\n" for line in lines if outline and STEP.match(line)]
    return "\n".join(_blank(definition, lines, steps))


def skeleton(function: Callable[..., Any]) -> str:
    """What its body does, without comments, docstring or layout, and alike in every Python."""
    definition, _ = _parse(function)
    body = definition.body[1 if ast.get_docstring(definition) else 0 :]

    def word(node: ast.AST) -> str:
        if isinstance(node, ast.Constant):
            return repr(node.value)
        return getattr(node, "id", None) or getattr(node, "attr", None) or type(node).__name__

    return " ".join(word(node) for statement in body for node in ast.walk(statement))


def as_assignment(function: Callable[..., Any]) -> str:
    """The body as plain statements, the last of which gives the function's name its value."""
    definition, lines = _parse(function)
    last = definition.body[-1].lineno - 1
    lines[last] = lines[last].replace("return ", f"{definition.name} = ", 1)
    first = definition.body[1 if ast.get_docstring(definition) else 0]
    return textwrap.dedent("\n".join(_from(first.lineno, lines)))


def names_in(text: str) -> tuple[set[str], set[str]]:
    """The names at the top level that this code reads, and those that it sets."""
    top = symtable.symtable(text, "", "exec")
    tables, read = [top], set()
    for table in tables:
        tables += table.get_children()
        outer = (symbol for symbol in table.get_symbols() if table is top or symbol.is_global())
        read |= {symbol.get_name() for symbol in outer if symbol.is_referenced()}
    altered = re.findall(r"(?m)^(\w+)[.\[]", text)  # as by `a[0] = 1` or `a.sort()`
    return read, {s.get_name() for s in top.get_symbols() if s.is_local()}.union(altered)


def needed_by(text: str, thing: Any, without: Collection[str]) -> list[str]:
    """The imports, constants and helpers in the file of `thing` on which this text depends."""
    lines, _ = _file(thing)
    statements = []
    for node in ast.parse("".join(lines)).body:
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        code = "".join(lines[start - 1 : node.end_lineno]).rstrip()
        read, sets = names_in(code)
        everything = isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
        statements.append((code, read, sets - {*without}, everything))
    wanted, before = names_in(text)[0], None
    while wanted != before:
        before = wanted
        wanted = wanted.union(*(read for _, read, sets, _ in statements if sets & wanted))
    known = (sets for _, _, sets, _ in statements)
    unknown = wanted.difference(without, dir(builtins), names_in(text)[1], ["__file__"], *known)
    return [code for code, _, sets, star in statements if sets & wanted or (star and unknown)]
