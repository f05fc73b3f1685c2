"""A function as the text that a learner sees: no decorators and no annotations."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

STEP = re.compile(r" {4}# \d+\. ")


def _parse(function: Callable[..., Any]) -> tuple[ast.FunctionDef, list[str]]:
    text = textwrap.dedent(inspect.getsource(function))
    definition = ast.parse(text).body[0]
    assert isinstance(definition, ast.FunctionDef)
    for node in ast.walk(definition.args):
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
    body = _from(definition.body[0].lineno, lines)
    return "\n".join([f"def {name}({ast.unparse(definition.args)}):", *body])


def as_blank(function: Callable[..., Any], outline: bool = False) -> str:
    """The header and the docstring, and with `outline` the body's numbered comments."""
    definition, lines = _parse(function)
    first = definition.body[0]
    docstring = lines[first.lineno - 1 : first.end_lineno] if ast.get_docstring(definition) else []
    header = f"def {definition.name}({ast.unparse(definition.args)}):"
    steps = [f"{line}\n" for line in lines if outline and STEP.match(line)]
    return "\n".join([header, *docstring, *steps, "    raise NotImplementedError"])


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
