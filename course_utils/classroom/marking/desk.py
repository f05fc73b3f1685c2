"""What the marking screen shows, and what each of its actions does to marks.csv."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError
from ..assignment import Assignment, load_assignment
from ..cohort import Cohort, Grade
from ..final_grades import dated, entry_for, final_grades, is_stale, lateness
from ..handout import solution
from ..items import Item
from ..mark import Mark
from ..marks_book import Book
from ..marks_file import Entry, Marks, most_points
from ..results_folder import STATE
from ..rubric import (
    FULL,
    GRADERS,
    STARTS,
    Lines,
    as_cell,
    chosen,
    lines_in,
    points_for,
    tidy_line,
    with_start,
    working,
)
from ..showing.markup import line
from ..student_pages import Pages
from .rubrics import Rubrics, with_line

MAX_TEXT = 5_000  # characters of a comment or a line
WHOLE = ("late", "total")  # the rows of marks.csv that are about no one item


class Given(NamedTuple):
    """A mark as a person gives it. `typed` points stand in place of those of its lines."""

    lines: list[str] = []
    typed: float | None = None
    comment: str = ""


def _whole(assignment: Assignment) -> list[Item]:
    """The two things besides its items that a person may have to decide about a submission."""
    late = (
        "Give the **days** late, or 0 to excuse it."
        if assignment.by_day
        else "Give the **share of the penalty** to take: 1 for all of it, or 0 to excuse it."
    )
    total = "Give a **final total**, which replaces all other marks and any penalty."
    most = most_points(assignment)
    return [
        *[Item("late", most["late"], late, title="Lateness")] * bool(assignment.late_penalty),
        Item("total", most["total"], total, title="Whole submissions"),
    ]


def _lines_of(entry: Entry) -> dict[str, float]:
    """Points that were cleared in the file take their lines with them."""
    return {} if entry.points is None else with_start(lines_in(entry.rubric))


class Desk:
    """Others may change the files at any time, so each request starts with `refresh`."""

    def __init__(self, file: Path, out: Path) -> None:
        self.file, self.out = file.absolute(), out
        self.rubrics = Rubrics(out / STATE / "rubric.json")
        self._graded: Any = ()
        self._marks: Marks | None = None
        self.changes = 0  # how often the class or its marks have been seen to change
        self.refresh()

    def _load(self) -> None:
        assignment = load_assignment(self.file)
        self.cohort, self.assignment = Cohort.load(assignment, self.out), assignment
        self.book = Book(self.out, assignment, self.cohort.names)
        self.pages = Pages(assignment, self.out)
        self.items = {item.id: item for item in [*assignment.items, *_whole(assignment)]}
        self.drafts = {g.student: g for one in self.cohort.grades for g in (one.group, one) if g}

    def refresh(self) -> None:
        path = self.out / STATE / "class.json"
        if (graded := path.exists() and path.stat().st_mtime_ns) != self._graded:
            self._load()
            self._graded = graded
        self._settle(self.book.read())

    def _settle(self, marks: Marks) -> None:
        if marks is not self._marks:
            self._marks, self.changes = marks, self.changes + 1
            self.entries = dated(marks.entries, self.assignment, self.cohort, self.out)
            self.grades = final_grades(self.assignment, self.cohort, self.entries)

    def item(self, id: str) -> Item:
        if id not in self.items:
            raise InputError(f"The assignment has no item {id!r} now. Reload this page.")
        return self.items[id]

    def _units(self, item: Item) -> list[Grade]:
        """A group's work is marked once, but each member has a total and a due date."""
        if item.id in WHOLE:
            return [grade for grade in self.grades if grade.submission or item.id == "total"]
        units = dict.fromkeys(grade.group or grade for grade in self.grades)
        return [unit for unit in units if item.id in unit.result.marks]

    def lines(self, item: Item) -> dict[str, float]:
        return self.rubrics.of(item, self.entries.values())

    def _entry(self, unit: Grade, item: Item) -> Entry:
        return entry_for(unit, item.id, self.entries) or Entry(unit.student, item.id)

    def _given(self, entry: Entry, item: Item) -> Given:
        lines = _lines_of(entry)
        follows = entry.points is None or math.isclose(
            entry.points, points_for(lines, item.points) or 0, abs_tol=1e-4
        )
        return Given(
            sorted(chosen(lines)), None if follows and lines else entry.points, entry.comment
        )

    def _mark(self, unit: Grade, item: Item) -> Mark:
        """The grader's own."""
        draft = self.drafts[unit.student]
        if item.id == "late":
            if isinstance(late := lateness(unit, self.assignment), str):
                return Mark(None, late.partition(" Add a")[0])
            return Mark(late, self.assignment.late_note(late) if late else "Not late.")
        if item.id == "total":
            return Mark(None if "total" in unit.waits else unit.total or 0, " ".join(unit.notes))
        mark = draft.result.marks[item.id]
        if item.automatic and not mark.message:  # the whole notebook could not be graded
            return Mark(None, " ".join(draft.result.notes), code=mark.code)
        return mark

    def _needs(self, unit: Grade, item: Item) -> tuple[bool, bool]:
        """Whether this mark is a person's to give, and whether they have given it."""
        entry = self._entry(unit, item)
        marks = self.drafts[unit.student].result.marks
        waits = item.id in unit.waits or (item.id in marks and marks[item.id].points is None)
        has_row = entry.points is not None
        return waits or has_row, has_row and not is_stale(entry, unit)

    def _row(self, unit: Grade, item: Item) -> dict[str, Any]:
        entry, mark = self._entry(unit, item), self._mark(unit, item)
        needs, done = self._needs(unit, item)
        is_whole = item.id in WHOLE
        in_doubt = not (item.automatic or mark.absent) and mark.message
        seen = [mark.written, mark.code, mark.message, mark.points, mark.more]
        own = [unit.student] if is_whole or in_doubt else []
        own += [] if item.automatic else [unit.result.attached]
        points = (one.points or 0 for one in unit.result.marks.values())
        return {
            "student": unit.student,
            "name": unit.name or unit.student,
            "login": unit.login,
            "version": unit.result.version_of(item.id),
            "answer": hashlib.sha256(json.dumps([*seen, *own]).encode()).hexdigest()[:16],
            "blank": mark.absent or not (item.automatic or is_whole or mark.written or in_doubt),
            "needs": needs,
            "listed": needs or (item.id == "late" and bool(unit.late)),
            "done": done,
            "working": working(_lines_of(entry)),
            "stale": entry.version if is_stale(entry, unit) else "",  # the work that it was for
            "auto": None if item.id == "total" else mark.points,
            "points": entry.points,
            "given": self._given(entry, item)._asdict(),
            "total": unit.total,
            "sum": round(sum(points), 2),
        }

    def state(self, id: str) -> dict[str, Any]:
        """With the rows of one item, or of the first that has any left to mark."""
        items: list[dict[str, Any]] = []
        for item in self.items.values():
            counts = [self._needs(unit, item) for unit in self._units(item)]
            needs, done = (sum(pair[k] for pair in counts) for k in (0, 1))
            whole = item.id in WHOLE
            title = item.title if whole else self.assignment.heading(item)
            about = {"id": item.id, "title": title, "points": item.points, "whole": whole}
            about["in_days"] = item.id == "late" and self.assignment.by_day
            items.append(about | {"needs": needs, "done": done})
        first = max(items, key=lambda one: (one["needs"] > one["done"], bool(one["needs"])))
        item = self.items.get(id) or self.items[first["id"]]
        lines = self.lines(item)
        assert self._marks
        return {
            "item": item.id,
            "items": items,
            "rows": [self._row(unit, item) for unit in self._units(item)],
            "lines": [[text, worth, line(text)] for text, worth in chosen(lines).items()],
            "start": [FULL, lines[FULL]],
            "totals": [sum(grade.total is not None for grade in self.grades), len(self.grades)],
            "points": self.assignment.points,
            "warnings": list(filter(None, [self.book.trouble, *self._marks.warnings[:3]])),
        }

    def question(self, id: str) -> str:
        item = self.item(id)
        model = item.task.solution if item.task else item.answer_code
        model = solution(self.assignment, item.exercise) if item.exercise else model
        return self.pages.render("marking_question", item=item, model=model)

    def _unit(self, item: Item, student: str) -> Grade:
        if not (found := next((u for u in self._units(item) if u.student == student), None)):
            raise InputError("The class has been graded again, and that work is not in it.")
        return found

    def answer(self, id: str, student: str) -> str:
        unit = self._unit(item := self.item(id), student)
        return self.pages.render(
            "marking_answer", item=item, unit=unit, mark=self._mark(unit, item)
        )

    def _points(self, item: Item, points: Any, least: float = 0) -> float:
        if type(points) not in (int, float) or not least <= points <= item.points + 0.005:
            raise InputError(
                f"Give a number from {round(least, 2):g} to {round(item.points, 2):g}."
            )
        return min(points, item.points)

    def give(self, id: str, rows: Sequence[Mapping[str, Any]]) -> None:
        """A row has a `student`, the `version` and mark that `was` shown, and the one `given`.

        If any has changed since the screen showed it, nothing is saved. An undo may `restore` the
        version of the earlier work that a mark was for.
        """
        item = self.item(id)
        with self.book.changing() as (marks, changes):
            self._settle(marks)
            known = self.lines(item)
            afters = (self._after(item, known, row) for row in rows)
            changes |= {after.key: after for after in afters}

    def _after(self, item: Item, known: Lines, row: Mapping[str, Any]) -> Entry:
        unit = self._unit(item, row["student"])
        was, new = Given(**row["was"]), Given(**row["given"])
        entry, version = self._entry(unit, item), unit.result.version_of(item.id)
        if row["version"] != version:
            raise InputError("That student has handed in new work. Look at it again.")
        if not known.keys() >= set(new.lines) or len(new.comment) > MAX_TEXT:
            raise InputError("A rubric line has changed, or the comment is too long.")
        version = row.get("restore") or version
        if is_stale(entry, unit) and new.comment != was.comment:
            version = entry.version  # a comment confirms no mark
        now, seen = self._given(entry, item), was._replace(lines=sorted(was.lines))
        lines = _lines_of(entry)
        if sorted(new.lines) != now.lines:
            graded = self._mark(unit, item).points
            start = {FULL: known[FULL]} if graded is None else {GRADERS: graded}
            lines = {text: worth for text, worth in known.items() if text in new.lines}
            lines = start | lines if lines else {}
        summed = points_for(lines, item.points)
        points = summed if new.typed is None else self._points(item, new.typed)
        after = Entry(*entry.key, points, new.comment.strip(), version, as_cell(lines))
        if was.lines and was.typed == entry.points:  # typed, and just what its lines give
            seen = seen._replace(typed=now.typed)
        # A request that is sent again after a crash finds its own mark there.
        if now not in (seen, self._given(after, item)):
            raise InputError(
                "That mark has been changed in another tab or in marks.csv, so yours was not "
                "saved. The other is shown."
            )
        return after

    def set_line(self, id: str, old: str | None, text: str, worth: Any) -> None:
        """Add a line, or change `old` in every mark that has it. With no text, take it away."""
        item, text = self.item(id), tidy_line(text)[:MAX_TEXT]
        with self.book.changing() as (marks, changes):
            self._settle(marks)
            lines = self.lines(item)
            if old not in (None, *lines) or (text != old and text in (*lines, *STARTS)):
                raise InputError("There is such a line already, or this one was changed elsewhere.")
            new = {text: round(self._points(item, worth, -item.points), 4)} if text else {}
            if not chosen(lines) and sum(new.values()) < 0:  # the first line is a deduction
                lines[FULL] = item.points
            for entry in (e for e in self.entries.values() if e.item == id):
                if old in (before := _lines_of(entry)):
                    if not text:
                        raise InputError("That line is in use. Take it off those answers first.")
                    after = with_line(before, old, new)
                    follows = self._given(entry, item).typed is None
                    points = points_for(after, item.points) if follows else entry.points
                    changes[entry.key] = entry._replace(points=points, rubric=as_cell(after))
            self.rubrics.keep(item, with_line(lines, old, new) | new)
