"""Words for a cell that failed. They hold nothing but the student's own text and Python's."""

import builtins
import re
import textwrap
import warnings
from typing import Any

from ...practice.diagnosis.finding import quoted
from ...practice.diagnosis.raised import explain
from ...practice.running.observe import Outcome
from .wire import OwnText

NOT_PYTHON = ("SyntaxError", "IndentationError", "TabError")
A_FILE = "a file"  # among the modules that an answer lacks
MAX_PARSED = 100_000  # characters of one cell


def module(name: Any, own: OwnText) -> str:
    if name == A_FILE:
        return A_FILE
    top = own.name(str(name).partition(".")[0])
    return f"`{top}`" if top and top != "None" else "a module"


def _syntax(source: str) -> str:
    """The cell is parsed again here, since the submission's process could have said anything."""
    python = re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", textwrap.dedent(source[:MAX_PARSED]))
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(python, "cell", "exec", dont_inherit=True)
    except SyntaxError as error:
        lines = source.split("\n")
        if error.lineno and error.lineno <= len(lines) and len(source) <= MAX_PARSED:
            return f" at its line {error.lineno}, {quoted(lines[error.lineno - 1])} ({error.msg})"
    except (ValueError, RecursionError, MemoryError):
        pass
    return ""


def reason(event: dict[str, Any], own: OwnText) -> str:
    """The error's text only chooses among our words."""
    text, line = str(event.get("text"))[:300], own.line(event.get("line"))
    finding = explain(Outcome("error", error=event["error"], text=text, line=line))
    return finding.message if finding and event["error"] not in NOT_PYTHON else ""


def of_cell(event: dict[str, Any], source: str, own: OwnText) -> str:
    """Follows the words "Code cell 3"."""
    error = event["error"]
    if error == "ModuleNotFoundError":
        return f"needs {module(event.get('module'), own)}, which is not installed here"
    raised = f"raised {error if error.isalpha() and hasattr(builtins, error) else 'an error'}"
    if error in NOT_PYTHON:
        return raised + _syntax(source)
    line, name = own.line(event.get("line")), own.name(event.get("name"))
    unknown = f", where `{name}` is not defined" if error == "NameError" and name else ""
    return f"{raised} at {quoted(line)}{unknown}" if line else raised
