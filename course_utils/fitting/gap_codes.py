"""Numbers such as -999 that stand for a gap. Each column is judged by its own values."""

import re
import shlex

import numpy as np

from ..maths.inputs import Vector
from .cells import TableError
from .columns import Column

NINES = re.compile(r"-?(9+[5-9]|(\d)\2{2,})(\.9+)?|-9(\.9+)?|-\d00+|-?1e\+[2-9]\d|-3276[78]")
MOST_CODES = 4  # at one end of a column, as in 97, 98 and 99


def option(name: str, code: str) -> str:
    return f"--missing {shlex.quote(f'{name}={code}')}"


def _spell(value: float) -> str:
    return f"{value:.15g}"


def _looks_like_code(value: float) -> bool:
    return bool(NINES.fullmatch(_spell(value))) or value in range(-9, 0) or value == -0.99


def _ask(name: str, code: str, why: str) -> TableError:
    return TableError(
        f"In column {name!r}, {code} {why}, and may stand for a gap. If it does, give "
        f"{option(name, code)}. If it is a true value, give {option(name, '')}."
    )


def _judge(name: str, values: Vector, rows: Vector) -> tuple[list[str], str]:
    """The codes at one end of a column, and any doubt. `values` run in from that end."""
    code, doubt = _spell(values[0]), ""
    for k in range(min(MOST_CODES, len(values) - 2), 0, -1):
        rest, rest_rows = values[k:], rows[k:]
        is_zero = k == 1 and values[0] == 0
        if not (is_zero or all(map(_looks_like_code, values[:k]))):
            continue
        jump, steps = abs(values[k] - values[k - 1]), np.abs(np.diff(rest))
        spread = np.sqrt(np.cov(rest, fweights=rest_rows))
        only_negative = values[k - 1] < 0 <= rest.min()
        far = jump > max(spread, 2 * steps.max()) and (only_negative or abs(values[k - 1]) > 9)
        apart = len(rest) > 5 and jump > 3 * np.median(steps[:10])
        if is_zero:  # a true 0 often stands apart too, as the area of no garage does
            doubt = "stands apart" * bool(
                apart and rest[0] > max(spread, 0) and 1 < rows[0] < rest_rows.sum()
            )
        elif rows[:k].sum() == 1:
            if abs(values[0]) > 900 and jump > 5 * np.ptp(rest):
                raise _ask(name, code, "is far from every other value")
            doubt = "stands apart" * bool(far or (only_negative and apart))
        elif (far and not (rest[:10] % 100 == 99).sum() > 1) or (
            only_negative and apart and jump > np.ptp(rest[:4])
        ):
            return [_spell(value) for value in values[:k]], ""
        elif only_negative and k == 1 and len(rest) > 10:
            usual = rest_rows[rest > 0][:5].mean()
            if rows[0] > usual + 4 * np.sqrt(usual):
                raise _ask(name, code, "is the only negative value, is common")
            doubt = "is the only negative value"
    return [], doubt


def without_gap_codes(column: Column) -> Column:
    """`--missing COL=` with no value says that the column has no code."""
    known = column.values[~np.isnan(column.values)]
    if "" in column.gaps or not len(known):
        return column
    low, high = known.min(), known.max()
    ends = [1] * bool(low == 0 or _looks_like_code(low)) + [-1] * bool(
        NINES.fullmatch(_spell(high))
    )
    for direction in ends:
        values, rows = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
        values, rows, name = values[::direction], rows[::direction], column.name
        codes, doubt = _judge(name, values, rows)
        if codes:
            column = column.without(codes)
            column.notes.append(
                f"In {name!r}, took {' and '.join(codes)} for a gap ({rows[: len(codes)].sum():,} "
                f"rows), being far from its other values. To keep it, give {option(name, '')}."
            )
        elif doubt:
            code = _spell(values[0])
            column.notes.append(
                f"In {name!r}, {code} {doubt} ({rows[0]:,} row{'s' * int(rows[0] > 1)}), and is "
                f"used as a number. If it marks a gap, give {option(name, code)}."
            )
    return column
