"""marks.csv, format 1: the instructor's own marks. The grader makes it once, then only reads."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .. import files
from ..errors import InputError
from .assignment import Assignment
from .platforms.common import number, plain_name
from .sheets import Sheet, lowered, read_sheet

FORMAT = 1
COLUMNS = ["student", "item", "points", "comment", "version"]
VERSION = re.compile(r"v[0-9a-f]+|none|", re.IGNORECASE)


class Entry(NamedTuple):
    """`item` is an id, `total`, or `late`, whose points are the share of the penalty to take."""

    student: str
    item: str
    points: float | None = None
    comment: str = ""
    version: str = ""  # of the submission that was marked


class _BadRow(Exception):
    pass


def marks_text(entries: Iterable[Entry]) -> bytes:
    return files.as_csv([["marks format", FORMAT, "", "", ""], COLUMNS, *entries])


def _fields(sheet: Sheet, cells: list[str]) -> dict[str, str]:
    """A comment typed in a text editor may hold the separator, with no quotation marks."""
    header = lowered(sheet.header)
    while header and not header[-1]:
        header.pop()
    while len(cells) > len(header) and not cells[-1].strip():
        cells = cells[:-1]
    if header[2:] in (COLUMNS[2:], COLUMNS[2:4]):
        dated = header == COLUMNS and VERSION.fullmatch(cells[-1].strip())
        words, version = (cells[3:-1], cells[-1:]) if dated else (cells[3:], [])
        if sheet.separator == "," and cells[2].strip().isdigit() and words[0].isdigit():
            both = f"{cells[2].strip()},{words[0]}"
            advice = f"Write {both.replace(',', '.')}, or start the comment with a word."
            raise _BadRow(f"{both} may be one number, or points and a comment. {advice}")
        cells = [*cells[:3], sheet.separator.join(words).strip(sheet.separator), *version]
    if len(cells) > len(header):
        raise _BadRow("it has more cells than the header. Put quotation marks round the comment.")
    return dict.fromkeys(COLUMNS, "") | dict(zip(header, map(str.strip, cells), strict=False))


def read_marks(
    path: Path, assignment: Assignment, students: Sequence[str]
) -> tuple[dict[tuple[str, str], Entry], list[str]]:
    """The entries by student and item, and a warning for each that matches no student or item."""
    if not path.exists():
        return {}, []
    sheet = read_sheet(path, lambda row, _: set(COLUMNS[:3]) <= set(lowered(row)))
    if sheet is None:
        raise InputError(f"{path.name} needs a header row: {', '.join(COLUMNS)}.")
    for cells in (list(filter(None, lowered(row.cells))) for row in sheet.above):
        if cells[0] == "marks format" and cells[1:2] != [str(FORMAT)]:
            raise InputError(
                f"{path.name} is not in marks format {FORMAT}, which this version reads."
            )
    ids = {item.id.casefold(): (item.id, item.points) for item in assignment.items}
    ids |= {"total": ("total", assignment.points), "late": ("late", 1)}
    names = {plain_name(student): student for student in reversed(students)}
    entries: dict[tuple[str, str], Entry] = {}
    warnings = []

    def is_row(line: str) -> bool:
        student, item, *_ = *line.split(sheet.separator), ""
        return plain_name(student) in names and item.strip().casefold() in ids

    def add(row: dict[str, str]) -> None:
        student, (item, most) = names[plain_name(row["student"])], ids[row["item"].casefold()]
        points = number(row["points"])
        if row["points"] and (points is None or not 0 <= points <= most):
            raise _BadRow(f"{row['points']!r} is not a number from 0 to {most:g}.")
        if any(map(is_row, row["comment"].splitlines()[1:])):
            raise _BadRow("its comment runs on into the next rows. Close its quotation mark.")
        earlier = entries.get((student, item), Entry(student, item))
        if earlier.points is not None and points not in (None, earlier.points):
            raise _BadRow(f"it gives {student} a second, different mark for {item}.")
        comment = "\n".join(filter(None, dict.fromkeys([earlier.comment, row["comment"]])))
        new = Entry(student, item, points, version=row["version"].lower())
        entries[student, item] = (earlier if points is None else new)._replace(comment=comment)

    for position, cells in sheet.rows:
        try:
            row = _fields(sheet, cells)
            known = {
                "student": plain_name(row["student"]) in names,
                "item": row["item"].casefold() in ids,
            }
            if all(known.values()):
                add(row)
            elif row["points"] or row["comment"]:
                what = "item" if known["student"] else "student"
                warnings.append(
                    f"{path.name}, row {position} was not used: there is no {what} {row[what]!r}."
                )
        except _BadRow as problem:
            sheet.problems.append((position, str(problem)))
    sheet.refuse_problems()
    return entries, warnings
