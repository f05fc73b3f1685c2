"""One sheet of an xlsx file, as its cells appear on the screen."""

import io
import re
import traceback
import warnings
import zipfile
from typing import Any

from .cells import Row, TableError, require_size, tidy

MAX_UNZIPPED = 100_000_000
MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
Rows = dict[int, list[Any]]  # by number. A cell is text, or a float that the workbook stores


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def as_text(cell: str | float) -> str:
    return cell if isinstance(cell, str) else repr(float(cell)).removesuffix(".0")


def as_rows(rows: Rows) -> list[Row]:
    return [Row(number, [tidy(as_text(cell)) for cell in cells]) for number, cells in rows.items()]


def _value(cell: Any) -> str | float:
    if type(value := cell.value) not in (int, float):
        return "" if value is None else str(value).removesuffix(" 00:00:00")
    is_percentage = "%" in re.sub(r'".*?"|\\.', "", cell.number_format or "")
    return f"{100 * value:.15g}%" if is_percentage else float(value)


def _rows(sheet: Any) -> Rows:
    from openpyxl.utils import range_boundaries

    sheet.reset_dimensions()  # a stored size may count formatted but empty cells
    rows, width = {}, 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if used := [j for j, cell in enumerate(cells) if cell.value is not None]:
            rows[number] = [_value(cell) for cell in cells[: used[-1] + 1]]
            require_size(len(rows), width := max(width, used[-1] + 1))
    rows = {number: cells + [""] * (width - len(cells)) for number, cells in rows.items()}
    with sheet._get_source() as xml:  # in its fast mode, openpyxl does not list merged cells
        merged = [range_boundaries(found.decode()) for found in MERGED.findall(xml.read())]
    for left, top, _, bottom in merged:
        for number in range(top + 1, min(bottom + 1, top + len(rows))):
            if top in rows and number in rows and left <= width:
                rows[number][left - 1] = rows[top][left - 1]
    return rows


def read_workbook(data: bytes, name: str | None = None) -> Rows:
    import openpyxl

    try:
        if sum(p.file_size for p in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNZIPPED:
            raise TableError(
                f"The workbook unpacks to over {MAX_UNZIPPED // 10**6} MB. Save it as CSV."
            )
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {
                sheet.title: _rows(sheet)
                for sheet in book.worksheets
                if sheet.title == name or (name is None and sheet.sheet_state == "visible")
            }
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        ours = traceback.extract_tb(error.__traceback__)[-1].filename == __file__
        if ours or isinstance(error, TableError):
            raise
        raise TableError(
            f"This is not a readable .xlsx workbook ({error}). Save it again as .xlsx or CSV."
        ) from None
    tables = [
        rows
        for rows in sheets.values()
        if sum(len(cells) - cells.count("") > 1 for cells in rows.values()) > 1
    ] or [rows for rows in sheets.values() if rows]
    if len(tables) != 1:
        cause = "Several sheets hold a table" if tables else "No table was found"
        titles = ", ".join(map(repr, book.sheetnames))
        raise TableError(f"{cause}. Choose with --sheet from {titles}.")
    return tables[0]
