"""Numbers such as -999 that stand for a gap. Each column is judged by its own values."""

import re
import shlex
from collections.abc import Sequence
from typing import Literal

import numpy as np

from ..maths.inputs import Vector
from .cells import TableError
from .columns import Column

Verdict = Literal["gap", "ask", "suspect", "note", "true"]

NINES = re.compile(r"-?(9+[5-9]|(\d)\2{2,})(\.9+)?|-9(\.9+)?|-\d00+|-?1e\+[2-9]\d|-3276[78]")
MOST_CODES = 4  # at one end of a column, as in 97, 98 and 99
LARGEST = 1e100


def spell(value: float) -> str:
    """As a user would type it after --missing."""
    return f"{value:.15g}"


def option(name: str, code: str) -> str:
    return f"--missing {shlex.quote(f'{name}={code}')}"


def question(name: str, codes: Sequence[float], why: str) -> TableError:
    texts = list(map(spell, codes))
    return TableError(
        f"In column {name!r}, {' and '.join(texts)} may stand for a gap: {why}. If so, give "
        f"{' '.join(option(name, text) for text in texts)}. If not, give {option(name, '')}."
    )


def used_as_number(column: Column, code: float) -> str:
    rows = np.sum(column.values == code)
    return (
        f"In {column.name!r}, {spell(code)} ({rows:,} row{'s' * int(rows > 1)}) is used as a "
        f"number. If it marks a gap, give {option(column.name, spell(code))}."
    )


def is_code(text: str) -> bool:
    return bool(NINES.fullmatch(text))


def looks_like_code(value: float) -> bool:
    return is_code(spell(value)) or value in (*range(-9, 0), -0.99, 7, 8, 9, 77, 88)


def _judge(codes: Vector, rows: Vector, rest: Vector, rest_rows: Vector) -> Verdict:
    """The different values at one end of a column and the rest, running inwards, with counts."""
    jump, steps = abs(rest[0] - codes[-1]), np.abs(np.diff(rest))
    spread, span = np.sqrt(np.cov(rest, fweights=rest_rows)), np.ptp(rest)
    apart = len(rest) > 5 and jump > 3 * np.median(steps[:10])
    if codes[0] == 0:  # a true 0 often stands apart too, as the area of no garage does
        return "note" if apart and jump > spread / 2 and 1 < rows[0] < rest_rows.sum() else "true"
    only_negative = codes[-1] < 0 <= rest.min()
    if not only_negative and abs(codes[-1]) < 10:  # a survey's 7, 8 and 9 beyond its scale
        is_beyond = codes[-1] > 0 and jump > 2 and rows.sum() > 1 and (steps == 1).all()
        if is_beyond and len(rest) == 2:
            return "ask"
        return "suspect" if is_beyond and rest[-1] == 1 else "true"
    if not only_negative and (np.mean(rest % 10 == 9) > 0.6 or np.sum(rest[:5] % 100 == 99) > 1):
        return "true"  # a price of 99 beside 29 and 49
    far = jump > max(spread, 2 * steps.max())
    if rows.max() == 1:
        is_extreme = abs(codes[0]) > 900 and jump > 5 * span
        return "ask" if is_extreme else "note" if far and only_negative else "true"
    if far:
        return "gap" if codes[0] < 0 or jump > span else "ask"
    if only_negative and apart and jump > np.ptp(rest[:6]):
        return "gap"
    usual = rest_rows[rest != 0][:2].max()
    if len(codes) > 1 or len(rest) < 3 or (0 < codes[0] < 100 and not apart):
        return "true"
    is_spike = len(rest) > 10 and rows[0] > usual + 4 * np.sqrt(usual)
    return "ask" if only_negative and is_spike else "suspect"


def _settle_end(column: Column, direction: int) -> Column:
    values, rows = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    values, rows, name = values[::direction], rows[::direction], column.name
    for k in range(min(MOST_CODES, len(values) - 2), 0, -1):
        if not (all(map(looks_like_code, values[:k])) or (k == 1 and values[0] == 0)):
            continue
        verdict = _judge(values[:k], rows[:k], values[k:], rows[k:])
        codes = list(map(spell, values[:k]))
        count = f"{rows[:k].sum():,} row{'s' * int(rows[:k].sum() > 1)}"
        if verdict == "ask":
            raise question(name, values[:k].tolist(), f"{count} unlike the rest")
        if verdict == "gap":
            column = column.without(codes)
            column.notes.append(
                f"In {name!r}, took {' and '.join(codes)} for a gap ({count}), being far from its "
                f"other values. To keep it, give {option(name, '')}."
            )
        if verdict == "suspect":
            column.suspects += values[:k].tolist()
        if verdict == "note" or (verdict == "suspect" and values[0] < 10):
            column.notes += [used_as_number(column, value) for value in values[:k]]
        if verdict != "true":
            break
    return column


def without_gap_codes(column: Column) -> Column:
    """`--missing COL=` with no value says that the column has no code."""
    low, high = np.fmin.reduce(column.values), np.fmax.reduce(column.values)
    if max(-low, high) > LARGEST:
        raise TableError(
            f"Column {column.name!r} holds numbers too large to square. Use larger units."
        )
    if "" not in column.gaps and (low == 0 or looks_like_code(low)):
        column = _settle_end(column, 1)
    if "" not in column.gaps and high > 0 and looks_like_code(high):
        column = _settle_end(column, -1)
    return column
