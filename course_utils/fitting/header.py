"""Which row of a sample holds the names, and where the data begins."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence

from .cells import Row, TableError, column_key
from .numerals import is_gap, is_word, numeral

COMMENT = re.compile(r"#(?! of )([\s#-]|$)")
SETTLE = "Give --header-row with the header's row number, or 0 if there is no header."


def is_number(cell: str) -> bool:
    return (number := numeral(cell)) is not None and not is_word(number.unit)


def _cell(row: Row, j: int) -> str:
    return row.cells[j] if j < len(row.cells) else ""


class Body:
    """What rows of data look like, judged from those in the sample that are clear of the titles."""

    def __init__(self, rows: list[Row], separator: str) -> None:
        self.separator = separator
        below = list(itertools.dropwhile(lambda row: COMMENT.match(row.cells[0]), rows)) or rows
        self.sample = ([row for row in below if any(map(numeral, row.cells))] or below)[-200:]
        self.width = Counter(len(row.cells) for row in reversed(self.sample)).most_common(1)[0][0]
        columns = [[_cell(row, j) for row in self.sample] for j in range(self.width)]
        self.used = [j for j, cells in enumerate(columns) if any(cells)]
        self.numeric = [
            j
            for j in self.used
            if sum(1 if numeral(cell) else -1 for cell in columns[j] if not is_gap(cell)) >= 0
        ]
        others = set(self.used) - set(self.numeric)
        self.texts = {j: Counter(_cell(row, j).casefold() for row in rows) for j in others}

    def words(self, row: Row) -> int:
        """How many of its cells are words where numbers belong."""
        cells = [_cell(row, j) for j in self.numeric]
        return sum(not is_gap(cell) and not numeral(cell) for cell in cells)

    def likeness(self, row: Row) -> int:
        """How many of its cells look like data: a number, or a category that occurs again."""
        again = sum(
            bool(_cell(row, j)) and seen[_cell(row, j).casefold()] > 2
            for j, seen in self.texts.items()
        )
        return sum(bool(numeral(_cell(row, j))) for j in self.numeric) + again

    def is_data(self, row: Row) -> bool:
        enough = row.filled > 1 and 2 * self.likeness(row) >= len(self.numeric)
        return enough and not self.words(row)

    def is_comment(self, row: Row) -> bool:
        """It starts with # and lacks the table's shape. `# 4,55,111` is a row like any other."""
        fits = len(row.cells) >= self.width and not any(row.cells[self.width :])
        is_name = row.cells[0] == "#" and row.filled > 1 and self.separator != " "
        is_row = fits and (
            is_name or (self.likeness(row) and self.words(row) <= (0 in self.numeric))
        )
        return bool(COMMENT.match(row.cells[0])) and not is_row

    def is_remark(self, row: Row) -> bool:
        """A title, a footnote or a comment. It fills few of the columns, and starts with words."""
        first = next(cell for cell in row.cells if cell)
        sparse = row.filled == 1 < len(self.used) or 2 * row.filled < len(self.used)
        wordy = not is_number(first) and not is_gap(first)
        return (
            sparse and wordy and (row.filled == 1 or not self.likeness(row))
        ) or self.is_comment(row)

    def could_be_header(self, row: Row) -> bool:
        words = self.words(row)
        enough = words > self.likeness(row) and 2 * words >= len(self.numeric)
        return enough and not self.is_remark(row)

    def counts_columns(self, row: Row) -> bool:
        """Whether its numbers run 0, 1, 2 or 2019, 2020, as names of columns do."""

        def runs(row: Row) -> bool:
            cells = [_cell(row, j) for j in self.numeric if _cell(row, j)]
            start = int(cells[0]) if cells and re.fullmatch("[0-9]{1,4}", cells[0]) else -1
            long_enough = len(cells) > 2 if start == 0 else len(cells) > 1 and 1900 < start < 2100
            return long_enough and cells == [str(start + k) for k in range(len(cells))]

        return runs(row) and not any(runs(other) for other in self.sample if other is not row)


def _is_units(row: Row) -> bool:
    """A row such as (kg), [m] under the header, or a rule of dashes."""
    return all(re.fullmatch(r"[(\[](?!\$?\d).*[)\]]|[-=: ]*", cell) for cell in row.cells)


def _uncommented(row: Row, body: Body) -> Row:
    """NumPy saves its header as a comment."""
    if not body.is_comment(row):
        return row
    first = row.cells[0].lstrip("# ")
    return Row(row.number, [first] * (bool(first) or body.separator != " ") + row.cells[1:])


def _guess(rows: list[Row], body: Body) -> tuple[Row | None, int]:
    top = next((i for i, row in enumerate(rows) if not body.is_remark(row)), 0)
    if not body.numeric:
        if body.likeness(rows[top]):
            return None, top
        if not any(map(body.likeness, rows[top + 1 : top + 20])) and len(rows) > 2:
            raise TableError(
                f"No column holds numbers, so row {rows[top].number} may or may not be a header. "
                f"{SETTLE}"
            )
        return rows[top], top + 1
    above = itertools.takewhile(lambda i: not body.is_data(rows[i]), range(top, len(rows)))
    if not (named := [i for i in above if body.could_be_header(rows[i])]):
        if body.words(rows[top]) or body.counts_columns(rows[top]):
            raise TableError(f"Row {rows[top].number} could be column names or data. {SETTLE}")
        for row in rows[:top][-1:]:
            names = _uncommented(row, body)
            if body.is_comment(row) and names.filled == body.width and not body.likeness(names):
                return names, top
        return None, top
    named = [i for i in named if rows[i].filled <= body.width + 1] or named  # not lines of prose
    fullest = max(rows[i].filled for i in named)
    first, *rivals = [i for i in named if rows[i].filled == fullest]
    for i in rivals:
        if rows[i].cells != rows[first].cells and not _is_units(rows[i]):
            raise TableError(
                f"Rows {rows[first].number} and {rows[i].number} could each be the header. {SETTLE}"
            )
    return rows[first], first + 1


def row_naming(names: Sequence[str], rows: list[Row]) -> Row | None:
    wanted = set(map(column_key, names))
    return next((r for r in rows if wanted and wanted <= set(map(column_key, r.cells))), None)


def find_header(rows: list[Row], body: Body, header_row: int | None) -> tuple[Row | None, int]:
    """The header, if there is one, and the position in `rows` of the first row of data."""
    if header_row is None:
        header, start = _guess(rows, body)
    else:
        header = next((_uncommented(r, body) for r in rows if r.number == header_row), None)
        if header_row and not header:
            raise TableError(f"Row {header_row} is empty or too far down. {SETTLE}")
        start = sum(row.number <= header_row for row in rows)
    if header and start < len(rows) and _is_units(rows[start]):
        start += 1
    while start < len(rows) and body.is_comment(rows[start]):
        start += 1
    if start == len(rows):
        raise TableError("The file has no rows of data.")
    return header, start
