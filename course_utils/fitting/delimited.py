"""A text file. A sample of it settles the separator, and pandas parses the body."""

import contextlib
import csv
import io
import itertools
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from .cells import Row, TableError, decode, require_size, tidy
from .numerals import ALWAYS_GAPS, GAP_WORDS, is_gap, numeral

SAMPLE_ROWS, SAMPLE_CELLS = 1_000, 20_000
GAP_SPELLINGS = [*ALWAYS_GAPS, *GAP_WORDS, *map(str.upper, GAP_WORDS)]
# R quotes every name and label, so its bare NA is a gap. It may write a " in a label as \".
FROM_R = re.compile(rb'("[^"\r\n]*"[,;\t ]?)+\r?\n[^\n]*"')
UNSPLIT = re.compile(r"[,;|\t]|\" | \"|^[-+\d.?]+\s+[-+\d.?\s]+$")
UNCLOSED = "cannot be read: a quotation mark is never closed. Mend that row."


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _find_separator(lines: Iterable[str]) -> str:
    """Of those that give most rows one width, the one that leaves the fewest cells unsplit."""
    sample, size = list[str](), 0
    for line in itertools.islice(lines, SAMPLE_ROWS):
        if line.strip(' \t,;|"\r\n') and (size < SAMPLE_CELLS or len(sample) < 5):
            sample, size = [*sample, line], size + len(line)
    sample, scores = [line for line in sample if line[0] != "#"] or sample, {}
    for separator in "\t;|, ":
        with contextlib.suppress(csv.Error):
            rows = list(_split(sample, separator))
            rows = rows[:1] + rows[1:][-60:]  # the likely header, and rows clear of any titles
            for width, agree in Counter(map(len, reversed(rows))).most_common(1):
                cells = [cell.strip() for row in rows if len(row) == width for cell in row[:50]]
                unsplit = sum(bool(UNSPLIT.search(cell)) and not numeral(cell) for cell in cells)
                if width > 1 and 2 * agree >= len(rows):
                    scores[separator] = unsplit / agree - 2 * agree / len(rows)
    return min(scores, key=scores.__getitem__, default=",")


class Delimited:
    def __init__(
        self, path: Path, data: bytes, separator: str | None, encoding: str | None
    ) -> None:
        is_ascii = data.isascii() and b"\0" not in data and not encoding
        utf8 = data if is_ascii else decode(data, encoding).removeprefix("\ufeff").encode()
        is_from_r = bool(FROM_R.match(utf8))
        if is_from_r and re.search(rb'\\"\w', utf8):
            utf8 = utf8.replace(b'\\"', b'""')
        self.gap_word = "NA" if is_from_r and b'"NA"' not in utf8 else ""
        self._source: Path | bytes = utf8
        self._size, self._is_quoted = len(utf8), b'"' in utf8
        if declared := re.match(rb'(?i)"?sep=([ -~\t])"?[\r\n]', utf8):  # Excel's own hint
            separator = separator or declared[1].decode()
        separator = separator or _find_separator(self._lines())
        self.separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator, separator)
        if len(self.separator.encode()) != 1 or self.separator in '"\r\n':
            raise TableError("--separator takes one character, or the word tab or space.")
        self._starts = [0]  # of the sample's rows, in bytes
        self.sample = list(self._sample())
        if utf8 == data and path.is_file():  # pandas reads a path on every core, with no copy
            self._source = path

    def _open(self, row: int = 1) -> BinaryIO:
        source = self._source
        stream = source.open("rb") if isinstance(source, Path) else io.BytesIO(source)
        stream.seek(row > 1 and self._starts[row - 1])
        return stream

    def _lines(self, row: int = 1) -> Iterator[str]:
        with io.TextIOWrapper(self._open(row), "utf-8", newline="") as lines:
            yield from lines

    def _records(self, lines: Iterator[str], number: int = 1) -> Iterator[Row]:
        width = 2
        try:
            for cells in _split(lines, self.separator):
                if self._holds_rows("".join(cells), width):
                    raise csv.Error
                yield Row(number, cells)
                number, width = number + 1, max(width, len(cells))
        except csv.Error:
            raise TableError(f"Row {number} {UNCLOSED}") from None

    def _holds_rows(self, text: str, width: int) -> bool:
        """A quoted cell may hold line breaks, but not whole rows."""
        rows = text.split("\n")[1:] if "\n" in text else []
        return sum(row.count(self.separator) == width - 1 for row in rows) > 1

    def _sample(self) -> Iterator[Row]:
        position = cells_seen = rows_seen = 0

        def lines() -> Iterator[str]:
            nonlocal position
            for line in self._lines():
                position += len(line.encode())
                yield line.replace('"', "") if line[0] == "#" and line.count('"') % 2 else line

        for number, cells in self._records(lines()):
            self._starts.append(position)
            require_size(1, len(cells))
            if (row := Row(number, [tidy(cell) for cell in cells])).filled:
                yield row
                rows_seen, cells_seen = rows_seen + 1, cells_seen + len(cells)
            if rows_seen >= SAMPLE_ROWS or cells_seen >= SAMPLE_CELLS:
                return

    def _parse(self, first: int, width: int, **options: Any) -> pd.DataFrame:
        by_path = (
            isinstance(self._source, Path) and first <= 2 and self.sample[0].cells[0][:1] != "#"
        )
        with (
            self._open(first) as stream,
            warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning),
        ):
            grid = pd.read_csv(
                self._source if by_path else stream, skiprows=(first - 1) * by_path,
                sep=r"\s+" if self.separator == " " else self.separator, header=None,
                names=range(width), skip_blank_lines=False, keep_default_na=False,
                compression=None, **{"skipinitialspace": True} | options,
            )  # fmt: skip
        grid.index = pd.RangeIndex(first, first + len(grid))
        return grid

    def written(self, first: int, width: int) -> pd.DataFrame:
        padded = self._is_quoted and self._count(f'{self.separator} "', first) > 0
        return self._parse(first, width, dtype=object, na_filter=False, skipinitialspace=padded)

    def _count(self, text: str, first: int) -> int:
        with self._open(first) as stream:
            return sum(part.count(text.encode()) for part in iter(lambda: stream.read(2**20), b""))

    def body(self, first: int, decimal: str | None) -> tuple[pd.DataFrame, pd.Series | None, str]:
        """The rows from `first` on, and how many cells each has, unless all are plainly whole.

        A column that is surely plain numbers comes as numbers, and any other as text.
        """
        rows = [row.cells for row in self.sample if row.number >= first]
        columns = [set(cells) for cells in itertools.zip_longest(*rows, fillvalue="")]
        require_size(self._size * len(rows) // (2 * self._starts[-1]), len(columns))
        proofs = [{_proven(cell) for cell in cells if not is_gap(cell)} for cells in columns]
        commas = sum("," in found for found in proofs) > sum("." in found for found in proofs)
        mark = "." if self.separator == "," else decimal or ("," if commas else ".")
        plain = {
            j
            for j, found in enumerate(proofs)
            if found == {""} or {mark} <= found <= {mark, "", f"?{mark}"}
        }
        # Not "category", with which pandas would read 007 and 2.330 as numbers.
        types = {j: object for j in range(len(columns)) if j not in plain}
        options = {
            "dtype": types,
            "decimal": mark,
            "na_values": dict.fromkeys(plain, GAP_SPELLINGS),
        }
        widths = None
        try:
            grid = self._parse(first, len(columns), **options)
        except pd.errors.ParserError:
            widths = self._widths(first)
            require_size(len(widths), widths.max())
            try:
                grid = self._parse(first, widths.max(), **options)
            except pd.errors.ParserError:
                raise TableError(f"Row {widths.index[-1]} {UNCLOSED}") from None
        require_size(*grid.shape)
        # Past the sample there may be a word, or a 1.061 below a long run of whole numbers.
        again = [
            j
            for j in grid
            if j not in types and not _is_sure(grid[j], j in plain and mark in proofs[j])
        ]
        if again:
            grid[again] = self._parse(first, grid.shape[1], dtype=object, na_filter=False)[again]
        if widths is None and self._may_be_ragged(grid, first):
            widths = self._widths(first)
        return grid, widths, mark * any(mark in proofs[j] for j in plain)

    def _may_be_ragged(self, grid: pd.DataFrame, first: int) -> bool:
        """pandas pads a short row, and lets a stray quotation mark swallow the rows below it."""
        last = grid.iloc[:, -1]
        if not (last.isna().any() or (last.dtype.kind == "O" and (last == "").any())):
            return self._is_quoted and self._count("\n", first) > len(grid)
        is_square = self._count(self.separator, first) == len(grid) * (grid.shape[1] - 1)
        return not is_square or (grid.isna() | (grid == self.gap_word)).all(axis=1).any()

    def _widths(self, first: int) -> pd.Series:
        rows = self._records(self._lines(first), first)
        widths = [len(cells) * any(cells) for _, cells in rows]
        return pd.Series(widths, range(first, first + len(widths)))


def _proven(cell: str) -> str:
    """For a plain number, the decimal mark that it shows, after a ? if it may be for thousands."""
    match = re.fullmatch(r"[-+]?(?:0|[1-9]\d{0,14}|(?=[.,]))(?:([.,])\d*)?([eE][-+]?\d+)?", cell)
    if not (match and (number := numeral(cell))):
        return "text"
    return "?" * bool(abs(number.point - number.comma) > 0) + (match[1] or "")


def _is_sure(column: pd.Series, mark_is_proven: bool) -> bool:
    values = column.to_numpy()
    if values.dtype.kind != "f":
        return values.dtype.kind == "i"
    return not np.isinf(values).any() and (mark_is_proven or not (values % 1 > 0).any())
