"""marks.csv, format 1: the instructor's own marks. The grader makes it once, then only reads."""

import difflib
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .. import files
from ..errors import InputError
from .assignment import Assignment
from .platforms.common import number, plain_name, words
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
    cells = cells + [""] * (len(header) - len(cells))
    while len(cells) > len(header) and not cells[-1].strip():
        cells = cells[:-1]
    if header[2:] in (COLUMNS[2:], COLUMNS[2:4]):
        dated = header == COLUMNS and VERSION.fullmatch(cells[-1].strip())
        comment, version = (cells[3:-1], cells[-1:]) if dated else (cells[3:], [])
        if sheet.separator == "," and cells[2].strip().isdigit() and comment[0].isdigit():
            both = f"{cells[2].strip()},{comment[0]}"
            advice = f"Write {both.replace(',', '.')}, or start the comment with a word."
            raise _BadRow(f"{both} may be one number, or points and a comment. {advice}")
        if any(re.fullmatch(r"v[0-9a-f]{8}", part.strip()) for part in comment[:-1]):
            raise _BadRow("it goes on after the version. The points belong in the third column.")
        text = sheet.separator.join(comment).strip(sheet.separator)
        cells = [*cells[:3], re.sub(r'^ +"(.*)" *$', r"\1", text), *version]
    if len(cells) > len(header):
        raise _BadRow("it has more cells than the header. Put quotation marks round the comment.")
    return dict.fromkeys(COLUMNS, "") | dict(zip(header, map(str.strip, cells), strict=False))


def _finder(names: Sequence[str]) -> Callable[[str], str | None]:
    """Finds a name as it is, or with other accents and punctuation if only one name fits then."""
    exact = {plain_name(name): name for name in reversed(names)}
    loose: dict[str, list[str]] = {}
    for name in exact.values():
        loose.setdefault(" ".join(words(name)), []).append(name)

    def find(typed: str) -> str | None:
        fits = [] if typed.startswith("#") else loose.get(" ".join(words(typed)) or "#", [])
        return exact.get(plain_name(typed)) or (fits[0] if len(fits) == 1 else None)

    return find


def read_marks(
    path: Path, assignment: Assignment, students: Sequence[str]
) -> tuple[dict[tuple[str, str], Entry], list[str]]:
    """The entries by student and item, and a warning for each that matches no student or item."""
    if not path.exists():
        return {}, []
    sheet = read_sheet(path, lambda row, _: set(COLUMNS[:3]) <= set(lowered(row)))
    if sheet is None:
        raise InputError(f"{path.name} needs a header row: {', '.join(COLUMNS)}.")
    worth = {item.id: item.points for item in assignment.items}
    worth |= {"total": assignment.points, "late": 1}
    student_called, item_called = _finder(students), _finder(list(worth))
    entries: dict[tuple[str, str], Entry] = {}
    warnings = []

    def is_row(line: str) -> bool:
        student, item, *_ = *line.split(sheet.separator), ""
        return bool(student_called(student) and item_called(item))

    def add(student: str, item: str, row: dict[str, str]) -> None:
        most = worth[item]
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

    # Sorting the file in a spreadsheet leaves the header anywhere among the rows.
    for position, cells in [*sheet.above, *sheet.rows]:
        if (first := list(filter(None, lowered(cells))))[0] == "marks format":
            if first[1:2] != [str(FORMAT)]:
                raise InputError(
                    f"{path.name} is not in marks format {FORMAT}, which this version reads."
                )
            continue
        if student_called(name := sheet.separator.join(cells[:2])) and "," in name:  # Doe, Jane_3
            cells = [name, *cells[2:]]
        try:
            row = _fields(sheet, cells)
            student, item = student_called(row["student"]), item_called(row["item"])
            is_title = sheet.above and position <= sheet.above[-1].number and not row["points"]
            if student and item:
                add(student, item, row)
            elif student and (near := difflib.get_close_matches(row["item"], worth, 1, 0.8)):
                raise _BadRow(f"there is no item {row['item']!r}. Is it {near[0]!r}?")
            elif row["points"] or row["comment"] or not (student or item or is_title):
                what = "item" if student else "student"
                warnings.append(
                    f"{path.name}, row {position} was not used: there is no {what} {row[what]!r}."
                )
        except _BadRow as problem:
            sheet.problems.append((position, str(problem)))
    sheet.refuse_problems()
    return entries, warnings
