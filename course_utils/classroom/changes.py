"""A list of the automatic marks that differ from the last run's, so that none moves unseen."""

import datetime
from collections.abc import Iterator
from pathlib import Path

from .. import files
from .assignment import Assignment
from .cohort import Grade
from .platforms.common import number, plain_name
from .sheets import read_sheet

CHANGES = "changed marks.csv"
HEADER = ["when", "student", "item", "was", "now", "why"]
MAX_SAID = 20


def _changes(assignment: Assignment, grades: list[Grade], last: Path) -> Iterator[list[str]]:
    sheet = last.is_file() and read_sheet(last, lambda row, _: row[:2] == ["student", "total"])
    if not sheet:
        return
    rows = {plain_name(row[0]): dict(zip(sheet.header, row, strict=False)) for _, row in sheet.rows}
    ids = [item.id for item in assignment.items if item.automatic]
    for grade in grades:
        known = (rows[name] for name in map(plain_name, grade.names) if name in rows)
        was = next((row for row in known if any(map(row.get, ids))), {})
        for id in (id for id in ids if id in was and id not in grade.by_hand):
            mark = grade.result.marks.get(id)
            if mark and number(was[id]) != (mark.points and round(mark.points, 4)):
                now = "waits" if mark.points is None else f"{mark.points:g}"
                yield [grade.student, id, was[id] or "waits", now, mark.message]


def list_changes(assignment: Assignment, grades: list[Grade], out: Path) -> list[str]:
    """Add them to the list, before grades.csv is replaced. Returns what to say."""
    if not (found := list(_changes(assignment, grades, out / "grades.csv"))):
        return []
    path, when = out / CHANGES, f"{datetime.datetime.now():%Y-%m-%d %H:%M}"
    sheet = path.is_file() and read_sheet(path, lambda row, _: row[:1] == HEADER[:1])
    if path.exists() and not sheet:
        path.rename(files.beside(path, "edited"))
    earlier = [sheet.header, *(row.cells for row in sheet.rows)] if sheet else [HEADER]
    files.replace(path, files.as_csv([*earlier, *([when, *row] for row in found)]))
    said = ["  {}, {}: was {}, now {}".format(*row) for row in found[:MAX_SAID]]
    return [f"{len(found)} automatic mark(s) changed since the last run. All are in {path}", *said]
