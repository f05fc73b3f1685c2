"""The column to predict: numbers for a linear model, or two classes for a logistic one."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from .cells import TableError
from .columns import STRAY_SHARE, Column, varies
from .gap_codes import option, without_gap_codes
from .labels import categorise, gap_like, match
from .reading import Table
from .workbook import as_text


def _has_two_values(values: np.ndarray) -> bool:
    return all(len(pd.unique(v[~np.isnan(v)])) <= 2 for v in (values[:100], values))


def _numbers(table: Table, name: str) -> Column:
    column = without_gap_codes(table.numbers(name))
    bounds = [cell for cell in column.strays if re.match(r"[<>≤≥]|.*\d ?\+$", cell)]
    if len(bounds) > 1:
        raise TableError(
            f"The target {name!r} has {len(bounds):,} cells such as {bounds[0]!r}. Leaving out the "
            f"highest or the lowest would bias the fit. Write numbers there, or give "
            f"{option(name, bounds[0])} to leave them out all the same."
        )
    return column


def _classes(table: Table, name: str) -> Column:
    cells = table.labels(name)
    words = gap_like(cells.categories.tolist())
    rest = categorise(name, cells.remove_categories(words), name in table.as_written)
    levels = rest.levels or []
    is_yes_or_no = not np.isnan(match(["yes", "no"], levels)).any()
    if len(levels) == 2 and (is_yes_or_no or cells.isin(words).mean() <= STRAY_SHARE):
        rest.notes += [f"In {name!r}, took {word!r} for a gap." for word in words]
        return rest
    return categorise(name, cells, name in table.as_written)


def read_target(table: Table, name: str, model: str | None, positive: str | None) -> Column:
    """For a logistic model it has two levels, which stand for 0 and for 1."""
    if table.is_numeric(name):
        column = _numbers(table, name)
        is_two = positive is not None or model == "logistic" or _has_two_values(column.values)
        if varies(column.values) and (model == "linear" or not is_two):
            return column
        codes, values = pd.factorize(column.values, sort=True)
        column = replace(
            column, values=np.where(codes < 0, np.nan, codes), levels=list(map(as_text, values))
        )
    else:
        column = _classes(table, name)
    levels = column.levels or []
    if len(levels) != 2 or model == "linear":
        raise TableError(_why_unfit(table, name, levels, model))
    one = 0 if re.match(r"(?i)(no|not|non)\b", levels[1]) or levels == ["+", "-"] else 1
    if positive is not None and np.isnan(one := match([str(positive)], levels)[0]):
        raise TableError(f"--positive must be {levels[0]!r} or {levels[1]!r}.")
    return column if one else replace(column, values=1 - column.values, levels=levels[::-1])


def _why_unfit(table: Table, name: str, levels: list[str], model: str | None) -> str:
    needs = {"linear": "numbers that vary", "logistic": "exactly two"}
    examples = ", ".join(repr(label[:20]) for label in levels[:4])
    advice = "Choose another column with --target"
    binary = (
        n
        for n in table.names
        if n != name and len(pd.Series(table.grid.cells[n]).dropna().unique()) == 2
    )
    if (other := next(binary, None)) is not None:
        advice += f": {other!r} has two values"
    if gaps := gap_like(levels):
        advice += f". If {gaps[0]!r} marks a gap, give {option(name, gaps[0])}"
    return (
        f"The target {name!r} has {len(levels):,} different value(s) ({examples}), and a fit needs "
        f"{needs.get(str(model), 'numbers or exactly two values')}. {advice}."
    )
