"""An instructor's table, read by its known form. Unlike a file to fit, no row is guessed at."""

import codecs
import csv
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..fitting import workbook
from ..fitting.cells import Row, decode

MAX_BYTES = 50_000_000
MAX_SHOWN = 50  # bad rows in one message
IsHeader = Callable[[list[str], list[str]], bool]


@dataclass
class Sheet:
    """`rows` are those below the header that are not empty, and none is shorter than it."""

    name: str
    above: list[Row]
    header: list[str]
    rows: list[Row]
    separator: str
    newline: str
    encoding: str  # for writing a copy
    problems: list[tuple[int, str]]

    def check_widths(self) -> None:
        for number, cells in self.rows:
            if any(map(str.strip, cells[len(self.header) :])):
                advice = f"Put quotation marks round a cell that holds {self.separator!r}."
                self.problems.append((number, f"it has more cells than the header. {advice}"))

    def refuse_problems(self) -> None:
        lines = [f"{self.name}, row {number}: {text}" for number, text in sorted(self.problems)]
        if len(lines) > MAX_SHOWN:
            lines[MAX_SHOWN:] = [f"and {len(lines) - MAX_SHOWN} more."]
        if lines:
            raise InputError("\n".join(lines))

    def copy_of(self, rows: Iterable[list[str]]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.newline).writerows(rows)
        return text.getvalue().encode(self.encoding, "replace")


def lowered(cells: list[str]) -> list[str]:
    return [" ".join(cell.casefold().split()) for cell in cells]


def _split(text: str, separator: str, problems: list[tuple[int, str]]) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    reader, number = csv.reader(lines, delimiter=separator, strict=True), 0
    while True:
        number += 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            advice = "A cell that starts with one must end with one, and double any inside it."
            problems.append((number, f"a quotation mark is out of place. {advice}"))
        else:
            if any(map(str.strip, cells)):
                yield Row(number, cells)


def _rows(text: str, separator: str, problems: list[tuple[int, str]]) -> list[Row]:
    usual = csv.field_size_limit(MAX_BYTES)  # a worksheet holds each student's whole online text
    try:
        return list(_split(text, separator, problems))
    finally:
        csv.field_size_limit(usual)


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
    return path.read_bytes()


def read_sheet(path: Path, is_header: IsHeader) -> Sheet | None:
    return parse_sheet(path.name, read_bytes(path), is_header)


def parse_sheet(name: str, data: bytes, is_header: IsHeader) -> Sheet | None:
    """`is_header` is given a row and the next one. The separator is the one that makes it so."""
    is_workbook = workbook.is_workbook(data)
    try:
        text = "" if is_workbook else decode(data)
    except InputError:
        raise InputError(f"{name} is not text that we can read. Save it as CSV UTF-8.") from None
    found = []
    for separator in "," if is_workbook else [one for one in ",;\t|" if one in text] or ",":
        problems: list[tuple[int, str]] = []
        rows = (
            workbook.as_rows(workbook.read_workbook(data))
            if is_workbook
            else _rows(text, separator, problems)
        )
        pairs = enumerate(zip(rows, [*rows[1:], Row(0, [""])], strict=False))
        top = next((i for i, (row, below) in pairs if is_header(row.cells, below.cells)), None)
        if top is not None:
            header = rows[top].cells
            body = [
                Row(n, cells + [""] * (len(header) - len(cells))) for n, cells in rows[top + 1 :]
            ]
            newline = "\r\n" if "\r\n" in text else "\n"
            encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
            found.append(
                Sheet(name, rows[:top], header, body, separator, newline, encoding, problems)
            )
    return max(found, key=lambda sheet: len(sheet.header), default=None)
