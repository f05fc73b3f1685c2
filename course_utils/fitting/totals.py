"""Rows that sum up the others, and so are no data."""

import re

import numpy as np
import pandas as pd

from ..maths.inputs import Vector
from .columns import Numerals, counts
from .layout import Grid, where

LABEL = re.compile(r"(?i)(grand |sub-?)?(totals?|sum|summe|gesamt|average|mean)\W*")
MOST_SUBTOTALS = 200


def find_totals(grid: Grid, numerals: dict[str, Numerals | None]) -> np.ndarray:
    """A closing row needs such a label or the sums. A row further up needs both."""
    size = len(grid.rows)
    totals, labelled = np.zeros(size, dtype=bool), np.zeros(size, dtype=bool)
    columns = [[cells] for cells in grid.cells.values() if isinstance(cells, np.ndarray)]
    columns += [[found.values(mark) for mark in ".,"] for found in numerals.values() if found]
    for cells in grid.cells.values():
        labelled |= where(cells, lambda text: "total" in text.lower())
    for i in range(max(size - 5, 0), size):
        name, cells = next(
            (item for item in grid.cells.items() if pd.notna(item[1][i])), ("", None)
        )
        if isinstance(cells, pd.Categorical) and LABEL.fullmatch(label := str(cells[i]).lower()):
            rows = counts(cells)  # among poor and good, "average" is one more category
            is_grade = label == "average" and rows.max() > 1 and not numerals[name]
            totals[i] = rows[cells.codes[i]] == 1 and not is_grade

    def adds_up(readings: list[Vector], start: int, i: int) -> bool:
        parts = ~totals[start:i]
        return i > start + 1 and any(
            abs(np.nansum(v[start:i][parts]) - v[i]) < 1e-6 * abs(v[i]) for v in readings
        )

    start = 0
    for i in [*np.flatnonzero(labelled[:-1])[:MOST_SUBTOTALS].tolist(), size - 1]:
        filled = [readings for readings in columns if not np.isnan(readings[0][i])]
        if filled and labelled[i]:  # a column of prices or years is not added up
            sums = sum(adds_up(c, start, i) or adds_up(c, 0, i) for c in filled)
            totals[i] |= 2 * sums >= len(filled)
        elif filled and size > 6:
            totals[i] |= all(adds_up(readings, 0, i) for readings in filled)
        start = i + 1
    return totals
