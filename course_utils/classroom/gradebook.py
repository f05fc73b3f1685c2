"""A gradebook downloaded from a platform: who is in it, and the totals in a form to upload."""

from collections.abc import Mapping
from pathlib import Path

from ..errors import InputError
from .assignment import Assignment
from .platforms import canvas, moodle
from .platforms.common import number
from .sheets import read_sheet


class Gradebook:
    def __init__(
        self, path: Path, assignment: Assignment, column: str | None, rescale: bool
    ) -> None:
        sheet = read_sheet(path, lambda row, _: canvas.is_header(row))
        if sheet:
            self._found = canvas.grade_column(sheet, column, [assignment.title, assignment.name])
        elif sheet := read_sheet(path, moodle.is_header):
            self._found = moodle.grade_column(sheet, column)
        if not sheet or not (self._found.people or sheet.problems):
            raise InputError(
                f"{path.name} is not {canvas.GRADEBOOK}, or {moodle.GRADEBOOK}. Download it again."
            )
        sheet.check_widths()
        sheet.refuse_problems()
        self._sheet, self.people = sheet, list(self._found.people.values())
        out_of = number(self._found.maximum) or assignment.points
        if abs(out_of - assignment.points) > 1e-9 and not rescale:
            raise InputError(
                f"{path.name} has this assignment out of {out_of:g}, and {assignment.path.name} "
                f"out of {assignment.points:g}. Change one of them, or pass --rescale."
            )
        self._scale = out_of / assignment.points if assignment.points else 1

    def upload(self, totals: Mapping[str, float]) -> bytes:
        """`totals` go by id. Others are left out, as even an old grade could undo a newer one."""
        found, rows = self._found, [self._sheet.header]
        for position, cells in self._sheet.rows:
            if (person := found.people.get(position)) and person.platform_id in totals:
                grade = f"{totals[person.platform_id] * self._scale:.2f}"
                grade = grade.replace(".", ",") if "," in found.maximum else grade
                rows.append([*cells[: found.position], grade, *cells[found.position + 1 :]])
            elif position in found.kept:
                rows.append(cells)
        return self._sheet.copy_of([row[j] for j in found.columns] for row in rows)
