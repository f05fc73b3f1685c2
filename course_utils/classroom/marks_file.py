"""marks.csv, format 1: the instructor's own marks. Whatever else a person has put in it is kept."""

import difflib
import functools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from .. import files
from ..errors import InputError
from .assignment import Assignment
from .platforms.common import number, plain_name, words
from .rubric import WORTH
from .sheets import Sheet, lowered, parse_sheet

FORMAT = 1
COLUMNS = ["student", "item", "points", "comment", "version"]
VERSION = re.compile(r"v[0-9a-f]+|none|", re.IGNORECASE)
MAX_DAYS = 1_000
Key = tuple[str, str]  # a student and an item


class Entry(NamedTuple):
    """`item` is an id, `total`, or `late`, whose points are days or a share of the penalty."""

    student: str
    item: str
    points: float | None = None
    comment: str = ""
    version: str = ""  # of the submission that was marked
    rubric: str = ""

    @property
    def key(self) -> Key:
        return self.student, self.item


@dataclass
class Marks:
    sheet: Sheet
    entries: dict[Key, Entry]
    rows: dict[Key, dict[int, list[str]]]  # the cells of each entry's rows, by their numbers
    warnings: list[str]  # of rows that match no student or no item
    save: int = 0  # the last of the marking screen's saves that it holds

    def get(self, key: Key) -> Entry:
        return self.entries.get(key, Entry(*key))

    def emptied(self) -> "Marks":
        """One with the same columns and separator."""
        return Marks(replace(self.sheet, above=[], rows=[]), {}, {}, [])


class _BadRow(Exception):
    pass


def marks_text(entries: Iterable[Entry]) -> bytes:
    return files.as_csv(
        [["marks format", FORMAT, "", "", ""], COLUMNS, *(entry[:5] for entry in entries)]
    )


def _header(sheet: Sheet) -> list[str]:
    header = list(sheet.header)
    while header and not header[-1].strip():
        header.pop()
    return header


def _fields(sheet: Sheet, cells: list[str]) -> dict[str, str]:
    """A comment typed in a text editor may hold the separator, with no quotation marks."""
    header, rubric = lowered(_header(sheet)), ""
    if header == [*COLUMNS, "rubric"]:
        header, cells = COLUMNS, list(cells)
        starts = (k for k in range(4, len(cells)) if WORTH.match(cells[k].strip()))
        if start := next(starts, None):
            cells, rubric = (
                cells[:start],
                sheet.separator.join(cells[start:]).strip(f"{sheet.separator} "),
            )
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
        if any(re.fullmatch(r"v[0-9a-f]{8,12}", part.strip()) for part in comment[:-1]):
            raise _BadRow("it goes on after the version. The points belong in the third column.")
        text = sheet.separator.join(comment).strip(sheet.separator)
        cells = [*cells[:3], re.sub(r'^ +"(.*)" *$', r"\1", text), *version]
    if len(cells) > len(header):
        raise _BadRow("it has more cells than the header. Put quotation marks round the comment.")
    found = dict(zip(header, map(str.strip, cells), strict=False))
    found["comment"] = re.sub(r"^'(?=[-=+@]|\d+$)", "", found.get("comment", ""))  # as we wrote it
    return dict.fromkeys(COLUMNS, "") | {"rubric": rubric} | found


@functools.lru_cache(maxsize=4)
def _finder(*names: str) -> Callable[[str], str | None]:
    """Finds a name as it is, or with other accents and punctuation if only one name fits then."""
    exact = {plain_name(name): name for name in reversed(names)}
    loose: dict[str, list[str]] = {}
    for name in exact.values():
        loose.setdefault(" ".join(words(name)), []).append(name)

    def find(typed: str) -> str | None:
        if found := exact.get(plain_name(typed)):
            return found
        fits = [] if typed.startswith("#") else loose.get(" ".join(words(typed)) or "#", [])
        return fits[0] if len(fits) == 1 else None

    return functools.cache(find)


def most_points(assignment: Assignment) -> dict[str, float]:
    whole = {"total": assignment.points, "late": MAX_DAYS if assignment.by_day else 1}
    return {item.id: item.points for item in assignment.items} | whole


def _is_title(cells: list[str]) -> bool:
    return lowered([next(filter(str.strip, cells))]) == ["marks format"]


def parse_marks(data: bytes, assignment: Assignment, students: Sequence[str]) -> Marks:
    sheet = parse_sheet("marks.csv", data, lambda row, _: set(COLUMNS[:3]) <= set(lowered(row)))
    if sheet is None:
        raise InputError(f"marks.csv needs a header row: {', '.join(COLUMNS)}.")
    worth, marks = most_points(assignment), Marks(sheet, {}, {}, [])
    student_called, item_called = _finder(*students), _finder(*worth)

    def is_row(line: str) -> bool:
        student, item, *_ = *line.split(sheet.separator), ""
        return bool(student_called(student) and item_called(item))

    def add(student: str, item: str, row: dict[str, str]) -> None:
        most = worth[item]
        points = number(row["points"])
        if row["points"] and (
            points is None or not 0 <= points <= max(most, round(most, 2), round(most, 4))
        ):
            raise _BadRow(f"{row['points']!r} is not a number from 0 to {most:g}.")
        if points in (round(most, 2), round(most, 4)):  # a third of a lesson's points, as typed
            points = most
        if any(map(is_row, row["comment"].splitlines()[1:])):
            raise _BadRow("its comment runs on into the next rows. Close its quotation mark.")
        earlier = marks.get((student, item))
        if earlier.points is not None and points not in (None, earlier.points):
            raise _BadRow(f"it gives {student} a second, different mark for {item}.")
        comment = "\n".join(filter(None, dict.fromkeys([earlier.comment, row["comment"]])))
        new = Entry(student, item, points, "", row["version"].lower(), row["rubric"])
        marks.entries[student, item] = (earlier if points is None else new)._replace(
            comment=comment
        )

    # Sorting the file in a spreadsheet leaves the header anywhere among the rows.
    for position, cells in [*sheet.above, *sheet.rows]:
        if _is_title(cells):
            if list(filter(None, lowered(cells)))[1:2] != [str(FORMAT)]:
                raise InputError(
                    f"marks.csv is not in marks format {FORMAT}, which this version reads."
                )
            marks.save = int([0, *re.findall(r"save (\d+)", " ".join(cells))][-1])
            continue
        if (
            "," in (name := sheet.separator.join(cells[:2]))
            and not item_called("".join(cells[1:2]))
            and student_called(name)
        ):  # Doe, Jane_3
            cells = [name, *cells[2:]]
        try:
            row = _fields(sheet, cells)
            student, item = student_called(row["student"]), item_called(row["item"])
            is_title = sheet.above and position <= sheet.above[-1].number and not row["points"]
            if student and item:
                add(student, item, row)
                marks.rows.setdefault((student, item), {})[position] = cells
            elif student and (near := difflib.get_close_matches(row["item"], worth, 1, 0.8)):
                raise _BadRow(f"there is no item {row['item']!r}. Is it {near[0]!r}?")
            elif row["points"] or row["comment"] or not (student or item or is_title):
                what = "item" if student else "student"
                marks.warnings.append(
                    f"marks.csv, row {position} was not used: there is no {what} {row[what]!r}."
                )
        except _BadRow as problem:
            sheet.problems.append((position, str(problem)))
    sheet.refuse_problems()
    return marks


def edited(marks: Marks, changes: Iterable[Entry], save: int) -> bytes:
    """The file with these entries, each in the place of its first row. All other rows stay."""
    sheet, changes = marks.sheet, list(changes)
    header = _header(sheet)
    needed = [*COLUMNS, *["rubric"] * any(entry.rubric for entry in changes)]
    header += [name for name in needed if name not in lowered(header)]
    rows = {number: cells for number, cells in [*sheet.above, *sheet.rows] if not _is_title(cells)}
    added = []
    for entry in changes:
        old = marks.rows.get(entry.key, {})
        points = "" if entry.points is None else f"{round(entry.points, 4):g}"
        # Where cells are parted by semicolons, a spreadsheet takes 1.5 for the first of May.
        new = entry._asdict() | {
            "points": points.replace(".", ",") if sheet.separator == ";" else points
        }
        if entry.comment.isdigit():  # or 1 point and the comment 5 would read as 1,5
            new["comment"] = f"'{entry.comment}"
        cells = [*next(iter(old.values()), []), *[""] * len(header)]
        named = zip(lowered(header), cells, strict=False)
        row = [str(files.as_text(new[name])) if name in new else cell for name, cell in named]
        rows |= dict.fromkeys(old, [])
        if old:
            rows[next(iter(old))] = row
        else:
            added.append(row)
    top = sheet.above[-1].number if sheet.above else 0
    above, below = ([row for n, row in rows.items() if row and (n > top) == k] for k in (0, 1))
    title = ["marks format", str(FORMAT), "", f"save {save}", *[""] * (len(header) - 4)]
    return replace(sheet, encoding="utf-8-sig").copy_of([title, *above, header, *below, *added])
