"""Which columns can be features, and the true reason for each that cannot."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from .cells import TableError
from .columns import MAX_CATEGORIES, Column, counts, is_whole, varies
from .gap_codes import without_gap_codes
from .labels import categorise
from .numerals import is_gap, numeral
from .reading import Names, Table

ID = re.compile(r"(?i)|unnamed.*|#|row.?names?|(.*[\W_])?id|id[\W_].*|(?-i:.*[a-z]I[dD]|[A-Z]ID)")
COUNTER = re.compile(
    r"(?i)n[or°º]?\.?|(.*[\W_])?(idx|index|no\.?|nr)|"
    r"(row|order|serial|record|case|sample|obs|observation)([\W_]*(no\.?|num|number|names?))?"
)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"(?i)\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|\d\d?:\d\d|(19|20)\d\d-\d\d$|\d\d?[- ]{MONTH}[- ]\d|"
    rf"{MONTH} \d\d?,? \d"
)


def choose_features(
    table: Table, target: str, usable: np.ndarray, features: Names | None, leave_out: Names
) -> tuple[list[Column], dict[str, str]]:
    """The columns to use, and for each of the others why not."""
    asked, unwanted = None if features is None else table.find(features), table.find(leave_out)
    if target in (asked or []):
        raise TableError(f"{target!r} is the target, so it cannot be a feature too.")
    found: dict[str, Column | str] = {}
    for name in table.names:
        if name in unwanted or (asked is not None and name not in asked):
            found[name] = "as you asked"
        elif name != target:
            found[name] = _read(table, name, usable, asked is not None)
    columns = [column for column in found.values() if isinstance(column, Column)]
    left_out = {name: why for name, why in found.items() if isinstance(why, str) and name != target}
    if not columns:
        reasons = [
            f"Left out {n!r}: {why}." for n, why in left_out.items() if n in (asked or left_out)
        ]
        raise TableError(" ".join(["No column is left to predict from.", *reasons[:3]]))
    if any(column.name == "intercept" for column in columns):
        raise TableError("A column is called 'intercept', as the fit's own constant is. Rename it.")
    return columns, left_out


def _read(table: Table, name: str, usable: np.ndarray, asked_for: bool) -> Column | str:
    """The column, or why it is left out. One that was asked for gets more trust."""
    trusted = asked_for or name in table.as_written
    if table.is_numeric(name) and not _is_zero_padded(table, name):
        column = table.numbers(name)
        known = column.values[~np.isnan(column.values)]
        if len(known) and not trusted and (reason := _why_no_amount(table, name, known)):
            return reason
        column = without_gap_codes(column)
    else:
        cells = table.labels(name)
        if name not in table.as_written and (reason := _why_no_category(cells, asked_for)):
            return reason
        column = categorise(name, cells, name in table.as_written)
    values = column.values if usable.all() else column.values[usable]
    gaps, where = np.isnan(values).sum(), "" if usable.all() else " in the rows with a target"
    if gaps == len(values):
        return f"it is empty{where}"
    if not varies(values):
        return f"it is constant{where}" + ", apart from its gaps" * bool(gaps)
    if 2 * gaps > len(values) and not trusted and len(table.names) > 2:
        codes = " and ".join(sorted(column.gaps - table.gaps[name]))
        counting = f", counting {codes} as a gap" * bool(codes)
        return f"it is missing in {gaps:,} of {len(values):,} rows{counting}"
    return column


def _is_zero_padded(table: Table, name: str) -> bool:
    """As postcodes are, and amounts are not."""
    cells = table.grid.cells[name]
    if isinstance(cells, np.ndarray) or len(cells.categories) > MAX_CATEGORIES:
        return False
    texts = [str(text) for text in cells.categories if not is_gap(text)]
    return all(re.fullmatch(r"\d{5,}", t) for t in texts) and any(t[0] == "0" for t in texts)


def _why_no_category(cells: pd.Categorical, asked_for: bool) -> str | None:
    sample = cells.dropna()[:200].tolist()
    if 2 * sum(bool(DATE.match(label)) for label in sample) > len(sample):
        return "it holds dates or times"
    different, rows = len(cells.categories), counts(cells).sum()
    if different <= 4 * MAX_CATEGORIES:
        different = len(categorise("", cells).levels or [])
    if different <= MAX_CATEGORIES and (asked_for or different <= max(2, rows / 2)):
        return None
    units = {label: number.unit for label in sample if (number := numeral(label))}
    for usual, count in Counter(units.values()).most_common(1):
        odd = [label for label in sample if units.get(label) != usual and not is_gap(label)]
        if odd and 3 * count > len(set(sample)):
            like = next(label for label in units if units[label] == usual)
            return f"it mixes numbers such as {like!r} with text such as {odd[0][:30]!r}"
    if 2 * different > rows:
        return f"it is free text ({different:,} different values)"
    return f"it has {different:,} categories, and over {MAX_CATEGORIES} need --categories"


def _why_no_amount(table: Table, name: str, values: np.ndarray) -> str | None:
    """A name alone never decides: an air quality index is no index of the rows."""
    if re.fullmatch(r"(?i)date|time ?stamp", name) and values.min() > 10_000:
        return "it holds dates or times"
    if not is_whole(values):
        return None
    if all(re.fullmatch(r"(19|20)\d\d(0\d|1[0-2])[0-3]\d", f"{v:.0f}") for v in values[:200]):
        return "it holds dates or times"
    is_first = name == "0" and not table.grid.has_header and len(table.names) > 2
    may_count = COUNTER.fullmatch(name) or (is_first and len(values) >= 10 and values[0] in (0, 1))
    if not (may_count or ID.fullmatch(name)):
        return None
    different = len(pd.unique(values))
    if different == len(values) == np.ptp(values) + 1:
        return "it numbers the rows"
    if ID.fullmatch(name) and different > 0.9 * len(values):
        is_rising = (np.diff(values) > 0).all()
        return (
            "it numbers the rows" if is_rising else f"it is an ID ({different:,} different values)"
        )
    return None
