"""A sample input as code, for a handout in which `np`, `pd` and `cu` exist."""

import ast
import builtins
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..practice.authoring.exercise import File

WIDTH, INDENT = 80, " " * 12


def _listed(parts: Iterable[str]) -> str:
    lines = [""]
    for part in parts:
        if lines[-1] and len(lines[-1]) + len(part) > WIDTH:
            lines.append("")
        lines[-1] += f"{part}, "
    return f"\n{INDENT}".join(map(str.rstrip, lines)).removesuffix(",")


def _index(table: pd.DataFrame | pd.Series) -> str:
    labels = table.index.tolist()
    return "" if labels == list(range(len(table))) else f", index={literal(labels)}"


def literal(value: Any) -> str:
    match value:
        case pd.DataFrame():
            return f"pd.DataFrame({literal(value.to_dict('list'))}{_index(value)})"
        case pd.Series():
            return f"pd.Series({literal(value.tolist())}{_index(value)})"
        case np.ndarray():
            return f"np.array({literal(value.tolist())})"
        case np.generic():
            return literal(value.item())
        case File():
            return f"cu.practice.File({value.text!r})"
        case dict():
            return "{" + _listed(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
        case list():
            return f"[{_listed(map(literal, value))}]"
        case tuple():
            return f"({_listed(map(literal, value))}{',' * (len(value) == 1)})"
        case float() if not np.isfinite(value):
            return repr(value).replace("nan", "np.nan").replace("inf", "np.inf")
    if callable(value) and (name := getattr(value, "__name__", "")):
        homes = {"np.": np, "np.linalg.": np.linalg, "": builtins}
        return next((h + name for h in homes if getattr(homes[h], name, None) is value), "<?>")
    if value is pd.NA:
        return "pd.NA"
    return f"pd.{value!r}" if type(value).__module__.startswith("pandas") else repr(value)


def can_be_written(value: Any) -> bool:
    try:
        names = ast.walk(ast.parse(literal(value)))
    except SyntaxError:
        return False
    known = {"np", "pd", "cu", *dir(builtins)}
    return all(node.id in known for node in names if isinstance(node, ast.Name))
