"""report.html: where the class lost its points, and who lost them."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from markupsafe import Markup

from .assignment import Assignment
from .cohort import Grade
from .items import Item
from .mark import Mark
from .rubric import chosen, lines_in
from .student_pages import Pages

WAITS, BY_HAND = "waits for you", "marked by you"
DOCSTRING = re.compile(r'(?s)(?<=:\n) +""".*?""" *\n')


class Row(NamedTuple):
    name: str
    students: list[str]
    message: str = ""
    example: str = ""


def _by(marks: Mapping[str, Mark], names: Callable[[Mark], Iterable[Any]]) -> dict[Any, list[str]]:
    """The students under each name that their marks have, the commonest first."""
    found = defaultdict(list)
    for student, mark in marks.items():
        for name in names(mark):
            found[name].append(student)
    return dict(sorted(found.items(), key=lambda pair: -len(pair[1])))


def _losses(item: Item, marks: Mapping[str, Mark]) -> list[Row]:
    """Each student without full marks is in one row."""
    short = {student: mark for student, mark in marks.items() if mark.points != item.points}
    causes = _by(short, lambda m: [WAITS if m.points is None else m.mistake or BY_HAND])
    rows = []
    for name, students in causes.items():
        those = [marks[student] for student in students]
        example = min(those, key=lambda mark: (not mark.code, len(mark.code)))
        lead = "For example: " * any(mark.message != example.message for mark in those)
        code = "" if name == "not attempted" else DOCSTRING.sub("", example.code)
        rows.append(Row(name, students, lead + example.message, code))
    return rows


def _summary(item: Item, results: Mapping[str, Grade], pages: Pages) -> dict[str, Any]:
    marks = {s: g.result.marks[item.id] for s, g in results.items() if item.id in g.result.marks}
    spread = _by(marks, lambda mark: [mark.points])

    def text_of(name: str) -> Markup:
        """Three hundred students' scans would be too much for one page."""
        return Markup(re.sub("<img [^>]*>", "<em>[a picture]</em>", pages.answers.get(name)))

    written = {} if item.automatic else _by(marks, lambda mark: [(mark.written, mark.message)])
    return {
        "item": item,
        "count": len(marks),
        "marked": len(marks) - len(spread.get(None, [])),
        "full": len(spread.get(item.points, [])),
        "losses": _losses(item, marks) if item.automatic else [],
        "spread": sorted(spread.items(), key=lambda pair: (pair[0] is None, -(pair[0] or 0))),
        "lines": _by(marks, lambda mark: chosen(lines_in(mark.rubric)).items()),
        "answers": [(text_of(name), doubt, who) for (name, doubt), who in written.items()],
    }


def _adjustments(assignment: Assignment, grades: list[Grade]) -> dict[str, list[str]]:
    """What was lost on the whole, and on no one item."""
    found = defaultdict(list)
    for grade in grades:
        points = (mark.points or 0 for mark in grade.result.marks.values())
        if grade.total not in (None, assignment.total(points, grade.late)):
            found["You set the total."].append(grade.student)
        elif assignment.penalty(grade.late):
            found[assignment.late_note(grade.late)].append(grade.student)
    return found


def class_report(grades: list[Grade], pages: Pages, links: Mapping[str, str]) -> str:
    assignment = pages.assignment
    totals = [grade.total for grade in grades if grade.total is not None]
    bands = Counter(min(4, int(5 * total / (assignment.points or 1))) for total in totals)
    # A group's work counts once, but for a member whose marks are their own.
    alike = (g.group if g.group and g.group.result == g.result else g for g in grades)
    results = {grade.student: grade for grade in alike}
    namesakes = Counter(grade.name for grade in grades)
    summaries = [_summary(item, results, pages) for item in assignment.items]
    exercises = [summary for summary in summaries if summary["item"].automatic]
    return pages.render(
        "report",
        grades=grades,
        links=links,
        called={g.student: g.name for g in grades if namesakes[g.name] == 1},
        totals=totals,
        median=statistics.median(totals) if totals else None,
        bands=[
            (f"{20 * k}% to {'100%' if k == 4 else f'under {20 * k + 20}%'}", bands[k])
            for k in range(5)
        ],
        exercises=sorted(exercises, key=lambda summary: summary["full"] / (summary["marked"] or 1)),
        questions=[summary for summary in summaries if not summary["item"].automatic],
        adjustments=_adjustments(assignment, grades),
    )
