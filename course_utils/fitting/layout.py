"""A file as named columns of cells, without the rows that are no data."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .cells import Row, TableError, listed, read_bytes, tidy
from .columns import Cells, relabel
from .delimited import SAMPLE_ROWS, Delimited
from .header import Body, find_header, is_number, row_naming
from .numerals import is_gap
from .workbook import as_rows, as_text, is_workbook, read_workbook


class Grid(NamedTuple):
    cells: dict[str, Cells]
    rows: np.ndarray  # their numbers in the file
    notes: list[str]
    has_header: bool
    separator: str
    mark: str  # the decimal mark of the columns that are numbers already, if one has a fraction
    gap_words: set[str]  # such as NA, seen among the numbers
    written: Callable[[], pd.DataFrame]  # every cell untouched, by row number, under the header

    def without(self, skipped: dict[str, np.ndarray]) -> "Grid":
        """`skipped` says why, and marks the rows."""
        keep, notes = np.ones(len(self.rows), dtype=bool), list(self.notes)
        for why, rows in skipped.items():
            if why and (rows & keep).any():
                notes.append(f"Skipped {listed(self.rows[rows & keep].tolist())} {why}.")
            keep &= ~rows
        if not keep.any():
            raise TableError("The file has no rows of data.")
        if keep.all():
            return self
        cells = {name: column[keep] for name, column in self.cells.items()}
        return self._replace(cells=cells, rows=self.rows[keep], notes=notes)


def where(cells: Cells, test: Callable[[str], Any]) -> np.ndarray:
    """For each row, whether it holds a text that passes the test."""
    if isinstance(cells, np.ndarray):
        return np.zeros(len(cells), dtype=bool)
    passes = [isinstance(text, str) and bool(test(text)) for text in cells.categories.tolist()]
    return np.array([*passes, False])[cells.codes]


def as_cells(column: pd.Series, gap: str = "") -> Cells:
    if column.dtype.kind in "iuf":
        return column.to_numpy(float, na_value=np.nan)
    return relabel(
        column, lambda cell: cell if type(cell) is float else tidy(str(cell) * (cell != gap))
    )


def unique(names: Sequence[str]) -> list[str]:
    seen: dict[str, None] = {}
    for name in names:
        choices = (f"{name} ({k})" if k > 1 else name for k in range(1, len(names) + 2))
        seen[next(choice for choice in choices if choice not in seen)] = None
    return list(seen)


def read_grid(
    path: Path,
    header_row: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    expected: Sequence[str] = (),
) -> Grid:
    """A row that holds all the `expected` names is the header."""
    data, text = read_bytes(path), None
    if is_workbook(data):
        stored = read_workbook(data, sheet)
        sample, separator = as_rows(dict(list(stored.items())[:SAMPLE_ROWS])), ";"
    else:
        text = Delimited(path, data, separator, encoding)
        if not separator and len(expected) == 1:  # in a file of one column, 0,5 is one cell
            single = Delimited(path, data, ";", encoding)
            text = single if row_naming(expected, single.sample) else text
        sample, separator = text.sample, text.separator
    del data
    if not (sample := [row for row in sample if row.filled]):
        raise TableError("The file is empty.")
    if header_row is None and (named := row_naming(expected, sample)):
        header_row = named.number
    body = Body(sample, separator)
    header, start = find_header(sample, body, header_row)
    first = sample[start].number
    if text:
        frame, widths, mark = text.body(first, decimal)
    else:
        frame = pd.DataFrame.from_dict(stored, "index", dtype=object).loc[first:]
        widths, mark = None, ""
    columns = {str(j): as_cells(frame[j], text.gap_word if text else "") for j in frame}
    above = [row.number for row in sample[:start] if not header or row.number != header.number]
    notes = [f"Skipped {listed(above)} above the table."] if above else []
    seen = {row.cells[j] for row in sample[start:] for j in body.numeric if j < len(row.cells)}
    gaps, rows = set(filter(is_gap, seen)), frame.index.to_numpy()
    grid = Grid(columns, rows, notes, bool(header), separator, mark, gaps, pd.DataFrame)
    grid = grid.without(_not_data(grid, header, body, widths))
    grid, headings = _named(grid, header, body, widths)

    def written() -> pd.DataFrame:
        whole = text.written(first, len(columns)) if text else frame.map(as_text)
        return whole.reindex(columns=list(headings), fill_value="").set_axis(
            list(headings.values()), axis=1
        )

    return grid._replace(written=written)


def _not_data(
    grid: Grid, header: Row | None, body: Body, widths: pd.Series | None
) -> dict[str, np.ndarray]:
    columns = list(grid.cells.values())

    def row(i: int) -> Row:
        return Row(grid.rows[i], ["" if pd.isna(c[i]) else as_text(c[i]) for c in columns])

    empty = np.ones(len(grid.rows), dtype=bool)
    for column in columns:
        empty &= pd.isna(column)
    if widths is not None:  # the parser has made a blank of NA
        empty &= widths.reindex(grid.rows, fill_value=0).to_numpy() == 0
    again = np.full(len(empty), bool(header))
    for name, column in zip(header.cells if header else [], columns, strict=False):
        if name and not is_number(name) and again.any():
            again &= where(column, name.__eq__)
    again &= bool(header and not all(is_number(name) for name in header.cells if name))
    comments = where(columns[0], lambda cell: cell[0] == "#")
    if 2 * comments.sum() < len(comments) or len(comments) < SAMPLE_ROWS:
        comments[comments] = [body.is_remark(row(i)) for i in np.flatnonzero(comments).tolist()]
    else:
        comments[:] = False
    end = len(empty)
    while end > 1 and (empty[end - 1] or ((last := row(end - 1)).filled and body.is_remark(last))):
        end -= 1
    below = np.arange(len(empty)) >= end
    return {
        "": empty & below, "as empty": empty, "below the table": below,
        "as the header again": again, "as comments": comments,
    }  # fmt: skip


def _named(
    grid: Grid, header: Row | None, body: Body, widths: pd.Series | None
) -> tuple[Grid, dict[int, str]]:
    """Name the columns that hold anything, or say which row does not fit them."""
    columns, names = list(grid.cells.values()), list(header.cells) if header else []
    is_one_short = header and len(names) == body.width - 1
    has_more = is_one_short and (
        grid.separator == " " or pd.notna(columns[len(names)]).mean() > 0.5
    )
    if has_more and _are_row_names(columns[0]):
        names.insert(0, "")  # R leaves the column of row names out of the header
    width = len(names) or body.width
    sizes = (
        np.full(len(grid.rows), len(columns))
        if widths is None
        else widths.reindex(grid.rows).to_numpy()
    )
    short = sizes < (max(j for j, name in enumerate(names) if name) + 1 if names else width)
    misfit = short & (grid.separator == " ")
    for column in columns[width:]:
        misfit = misfit | ~pd.isna(column)
    if misfit.any():
        raise TableError(
            f"Row {grid.rows[misfit][0]} has {sizes[misfit][0]} cells where the table has {width}. "
            f"Put quotes round any cell that holds {grid.separator!r}, write ? for a gap, or give "
            "--separator."
        )
    notes = list(grid.notes)
    if short.any():
        notes.append(
            f"Too few cells in {listed(grid.rows[short].tolist())}: the last ones count as gaps."
        )
    columns += [np.full(len(grid.rows), np.nan)] * (width - len(columns))
    kept = [j for j in range(width) if (names and names[j]) or not pd.isna(columns[j]).all()]
    headings = {j: names[j] if names else str(k) for k, j in enumerate(kept)}
    cells = dict(zip(unique(list(headings.values())), (columns[j] for j in kept), strict=True))
    return grid._replace(cells=cells, notes=notes), headings


def _are_row_names(cells: Cells) -> bool:
    """Words or whole numbers, which a row with one separator too many would not always give."""
    if len(pd.unique(cells)) < len(cells):
        return False
    if isinstance(cells, np.ndarray):
        return bool((cells % 1 == 0).all() and cells.min() >= 0)
    return not where(cells, lambda cell: is_number(cell) and not re.fullmatch(r"\d+", cell)).any()
