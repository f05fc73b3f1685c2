"""A user's file as columns of numbers and of labels, with a note of all that was decided."""

import difflib
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .cells import TableError, column_key, listed, some
from .columns import STRAY_SHARE, Column, Numerals, counts, is_whole, relabel
from .layout import Grid, as_cells, read_grid, unique
from .numerals import ALWAYS_GAPS, is_gap
from .totals import find_totals
from .workbook import as_text

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Names: TypeAlias = str | int | Sequence[str | int]


class TableWarning(UserWarning):
    """A cell in a column of numbers is not a number, and was read as missing."""


def find_column(name: object, among: Iterable[str]) -> str:
    """The column of this name, whatever its capitals and spaces."""
    wanted, among = str(name), list(among)
    if wanted in among:
        return wanted
    if len(found := [column for column in among if column_key(column) == column_key(wanted)]) == 1:
        return found[0]
    nearest = ", ".join(map(repr, difflib.get_close_matches(wanted, among, 5, cutoff=0)))
    raise TableError(f"There is no column {wanted!r}. The nearest are {nearest}.")


def _frame_grid(frame: pd.DataFrame) -> Grid:
    if frame.empty:
        raise TableError("The table has no rows of data.")
    rows = np.arange(1, len(frame) + 1)
    cells = [as_cells(column.replace([np.inf, -np.inf], np.nan)) for _, column in frame.items()]
    named = dict(zip(unique(list(map(str, frame))), cells, strict=True))
    return Grid(named, rows, [], True, ",", "", set(), lambda: frame.set_axis(rows))


class Table:
    """Each option settles one thing that is otherwise worked out from the file.

    header_row: the header's row number, or 0 for none
    separator: one character, "tab" or "space"
    decimal: "." or ","
    missing: codes for a gap: "-999" in every column, "age=-1" or {"age": -1} in one
    categories: columns to keep as labels, exactly as they are written
    encoding: for text that is not UTF-8, UTF-16 or Windows-1252
    sheet: which of a workbook's sheets to read
    """

    def __init__(
        self,
        source: Source,
        *,
        missing: str | float | Sequence[str | float] | Mapping[Any, Any] = (),
        categories: Names = (),
        decimal: str | None = None,
        **layout: Any,
    ) -> None:
        if decimal not in (None, ".", ","):
            raise TableError('--decimal takes "." or ",".')
        self.decimal, self.is_file = decimal or "", not isinstance(source, pd.DataFrame)
        if isinstance(source, pd.DataFrame):
            self.grid = _frame_grid(source)
        else:
            try:
                self.grid = read_grid(Path(source).expanduser(), decimal=decimal, **layout)
            except TableError as error:
                raise TableError(f"{Path(source).name}: {error}") from None
        self.names = list(self.grid.cells)
        self.as_written = self.find(categories)
        self.gaps = self._gap_codes(missing)
        self._numerals = self._find_numerals()
        if self.is_file and (totals := find_totals(self.grid, self._numerals)).any():
            self.grid = self.grid.without({"as totals": totals})
            self._numerals = self._find_numerals()
        found = [numerals for numerals in self._numerals.values() if numerals]
        self.marks = {self.grid.mark}.union(*(numerals.marks for numerals in found)) - {""}

    def find(self, names: Names) -> list[str]:
        """Each entry is a name, or several with commas between."""
        given = [str(names)] if isinstance(names, str | int) else list(map(str, names))
        parts = [[name] if name in self.names else filter(None, name.split(",")) for name in given]
        return [find_column(name, self.names) for part in parts for name in part]

    def _gap_codes(self, missing: Any) -> dict[str, set[str]]:
        if isinstance(missing, Mapping):
            pairs = [(name, code) for name in missing for code in np.ravel(missing[name]).tolist()]
        else:
            texts = map(str, np.ravel(np.array(missing, dtype=object)))
            pairs = [
                (a, b) if equals else (None, b)
                for a, equals, b in (t.rpartition("=") for t in texts)
            ]
        gaps: dict[str, set[str]] = {name: set() for name in self.names}
        for name, code in pairs:
            for column in self.names if name is None else [find_column(name, self.names)]:
                gaps[column].add(str(code).strip())
        return gaps

    def _text(self, name: str) -> pd.Categorical:
        cells = self.grid.cells[name]
        return (
            relabel(cells, lambda c: None if c in self.gaps[name] else c)
            if self.gaps[name]
            else cells
        )

    def _find_numerals(self) -> dict[str, Numerals | None]:
        """For each column that is text so far. A DataFrame's text stays text."""
        return {
            name: Numerals.of(self._text(name)) if self.is_file else None
            for name, cells in self.grid.cells.items()
            if isinstance(cells, pd.Categorical)
        }

    def is_numeric(self, name: str) -> bool:
        return name not in self.as_written and self._numerals.get(name, True) is not None

    def numbers(self, name: str, like: Column | None = None) -> Column:
        """`like` is the same column in the training file, which settles how this one is read."""
        cells, separator, marks = self.grid.cells[name], self.grid.separator, self.marks
        usual = self.decimal or (min(marks) if len(marks) == 1 else "." * (separator == ","))
        gaps = self.gaps[name] | (like.gaps if like else set())
        if isinstance(cells, np.ndarray):
            return Column(name, cells, mark=self.grid.mark or usual).without(gaps)
        found = self._numerals[name] or Numerals(self._text(name))
        found.require_one_unit(name)
        advice = 'Give --decimal "." or --decimal ",".'
        if like and like.mark:
            marks, separator = marks | {like.mark}, ";"
            advice = f"Write it as the training file would, with {like.mark!r} as the decimal mark."
        mark, notes = found.settle_mark(name, self.decimal, marks, separator, advice)
        stray = np.append(found.words, False)[found.cells.codes]
        if strays := list(map(as_text, found.cells[stray])):
            words = [repr(word[:40]) for word in dict.fromkeys(strays)]
            are_not = "are not" if words[1:] else "is not one"
            notes.append(
                f"Column {name!r} holds numbers, but {some(words, 3)} {are_not}: "
                f"{listed(self.grid.rows[stray].tolist())} read as missing."
            )
        unit, mark = found.unit.strip(), mark or usual
        return Column(name, found.values(mark), None, unit, mark, notes, strays).without(gaps)

    def written_labels(self, name: str) -> pd.Categorical:
        """As codes, 1.1 and 1.10 differ, so such a column is read again."""
        cells = self.grid.cells[name]
        if self.is_file and isinstance(cells, np.ndarray) and (cells % 1 > 0).any():
            texts = self.grid.written().iloc[:, self.names.index(name)]
            cells = as_cells(texts[self.grid.rows].mask(np.isnan(cells)))
        return relabel(cells, as_text)

    def labels(self, name: str) -> pd.Categorical:
        """As written. NA or - is a label, unless it is rare and the file's numbers have it too."""
        cells, gaps = self.grid.cells[name], self.gaps[name] | ALWAYS_GAPS
        if name in self.as_written:
            cells, gaps = self.written_labels(name), self.gaps[name]
        elif isinstance(cells, pd.Categorical) and self.grid.gap_words:
            rare = cells.categories[counts(cells) <= STRAY_SHARE * len(cells)]
            gaps |= self.grid.gap_words.intersection(rare)
        return relabel(cells, lambda cell: None if (text := as_text(cell)) in gaps else text)


def plainly(values: np.ndarray) -> np.ndarray:
    """Whole numbers as integers."""
    return values.astype(int) if is_whole(values) and np.abs(values).max() < 2**53 else values


def read_table(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """A CSV, TSV, space-aligned or xlsx file, as it was saved. `Table` lists the options.

    A file with no header gets the columns 0, 1, 2, ... `.attrs["notes"]` says what was skipped.
    """
    table, columns = Table(path, **options), {}
    notes = list(table.grid.notes)
    for name in table.names:
        if table.is_numeric(name):
            column = table.numbers(name)
            columns[name], notes = plainly(column.values), notes + column.notes
            if column.strays:
                warnings.warn(column.notes[-1], TableWarning, stacklevel=2)
        else:
            columns[name] = np.asarray(labels := table.labels(name), dtype=object)
            notes += [
                f"In {name!r}, {w!r} is kept as text." for w in filter(is_gap, labels.categories)
            ]
    frame = pd.DataFrame(columns)
    if not table.grid.has_header:
        frame.columns = pd.RangeIndex(len(columns))
    frame.attrs["notes"] = notes
    return frame
