"""Writing the results: grades.csv, the upload, a page for each student, and the class report."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import files
from .assignment import Assignment
from .changes import list_changes
from .class_report import class_report
from .cohort import Cohort, Grade
from .final_grades import dated, final_grades
from .gradebook import Gradebook
from .marks_book import Book
from .marks_file import Entry, marks_text
from .results_folder import STATE, is_among, locked, replace_files
from .student_pages import Pages, feedback, page_names

TO_ADD = "marks (to add).csv"
DOWNLOAD = Path(STATE, "gradebook.csv")  # a copy, so that marking needs only the results folder


def _number(points: float | None) -> float | None:
    if points is None:
        return None
    return int(points) if points == int(points) else round(points, 4)


def _table(assignment: Assignment, grades: list[Grade]) -> Iterator[list[Any]]:
    ids = [item.id for item in assignment.items]
    who = [f"student {word}" if word in map(str.lower, ids) else word for word in ("name", "login")]
    yield ["student", "total", *ids, *who, "note"]
    for grade in grades:
        marks = map(grade.result.marks.get, ids)
        points = [_number(mark.points) if mark else None for mark in marks]
        about = [grade.name, grade.login, " ".join(grade.notes)]
        yield [grade.student, _number(grade.total), *points, *about]


def _zipped(replies: dict[str, str]) -> bytes:
    """Canvas hands a reply back under the name of the upload, so a zip is answered by a zip."""
    with zipfile.ZipFile(
        data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for name, text in replies.items():
            is_zip = name.lower().endswith(".zip")
            archive.writestr(
                name, _zipped({"feedback.html": text}) if is_zip else text.encode(errors="replace")
            )
    return data.getvalue()


def _write(assignment: Assignment, cohort: Cohort, grades: list[Grade], out: Path) -> list[str]:
    """All but over the inputs, and over files that someone has edited. Returns what to say."""
    pages, inputs = Pages(assignment, out), list(filter(Path.exists, map(Path, cohort.inputs)))
    paths = page_names([grade for grade in grades if grade.submission])
    texts, replies = feedback(grades, pages, paths)
    texts["report.html"] = class_report(grades, pages, paths)
    contents = {name: text.encode(errors="replace") for name, text in texts.items()}
    contents["grades.csv"] = files.as_csv(_table(assignment, grades))
    contents["feedback.zip"] = _zipped(replies)
    remarks = list_changes(assignment, grades, out)
    if cohort.gradebook:
        name = "gradebook.csv"
        if is_among(out / name, inputs):
            name = "gradebook (to upload).csv"
            remarks.append(f"Your download is left as it is. Upload {out / name}")
        totals = {g.person.platform_id: g.total for g in grades if g.person and g.total is not None}
        contents[name] = Gradebook(out / DOWNLOAD, assignment, *cohort.gradebook).upload(totals)
    rows = (
        Entry((g.group or g).student, id, version=g.result.version_of(id))
        for g in grades
        for id in g.unlisted
    )
    unlisted = sorted(dict.fromkeys(rows), key=lambda entry: entry.item)
    with locked(out, "marks"):
        if not (out / "marks.csv").exists():
            files.replace(out / "marks.csv", marks_text(unlisted))
        elif unlisted:
            contents[TO_ADD] = marks_text(unlisted)
            remarks.append(
                f"marks.csv lacks {len(unlisted)} row(s). Mark them with `course mark`, or copy "
                f"them in from {TO_ADD}."
            )
    for kept in replace_files(out, contents, inputs):
        remarks.append(f"Your edited file is kept as {kept}. Your own marks go in marks.csv.")
    return remarks


def write_results(
    assignment: Assignment, out: Path, cohort: Cohort | None = None, gradebook: Path | None = None
) -> tuple[list[Grade], list[str]]:
    """For a class that has just been graded, or else the last one. Returns also what to say."""
    with locked(out, "results"):
        if cohort is None:
            cohort = Cohort.load(assignment, out)
        else:
            if gradebook:
                files.replace(out / DOWNLOAD, gradebook.read_bytes())
            cohort.save(assignment, out)
            results = [grade.result for grade in cohort.grades]
            names = {m.written for r in results for m in r.marks.values()}
            Pages(assignment, out).answers.keep_only(
                names | {n for r in results for n in (r.elsewhere, r.attached)}
            )
        marks = Book(out, assignment, cohort.names).read()
        grades = final_grades(assignment, cohort, dated(marks.entries, assignment, cohort, out))
        return grades, [*marks.warnings, *cohort.warnings, *_write(assignment, cohort, grades, out)]
