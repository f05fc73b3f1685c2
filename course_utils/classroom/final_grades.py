"""From a class's automatic marks to its final grades: the instructor's own marks, and lateness."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from .. import files
from .assignment import Assignment
from .cohort import Cohort, Grade
from .items import Item
from .mark import Mark
from .marks_file import Entry, Key
from .platforms.common import number
from .results_folder import STATE

Entries = Mapping[Key, Entry]


def dated(entries: Entries, assignment: Assignment, cohort: Cohort, out: Path) -> Entries:
    """A mark typed with no version is for the submission that the grader first saw it with.

    A `late` row is for any submission, unless it gives the days of one that had come in.
    """
    store = out / STATE / "marked.json"
    seen, now = json.loads(store.read_bytes()) if store.exists() else None, {}
    results = {name: g.result for g in cohort.grades for name in g.names}
    found = dict(entries)
    for key, entry in entries.items():
        if not entry.version and entry.points is not None:
            name = json.dumps(entry[:3])
            now[name] = (seen or {}).get(name, results[entry.student].version_of(entry.item))
            found[key] = entry._replace(version=now[name])
        if entry.item == "late" and (not assignment.by_day or found[key].version == "none"):
            found[key] = entry._replace(version=results[entry.student].version_of("late"))
    if now != seen:
        files.replace(store, json.dumps(now))
    return found


def entry_for(grade: Grade, id: str, entries: Entries) -> Entry | None:
    """The row that counts, of those under any of their names."""
    rows = [entries[name, id] for name in grade.names if (name, id) in entries]
    return next((row for row in rows if row.points is not None), next(iter(rows), None))


def is_stale(entry: Entry, grade: Grade) -> bool:
    """That of the whole submission will do for any item, as will its first nine characters."""
    whole = grade.result.version
    versions = grade.result.version_of(entry.item), whole, whole[:9]
    return entry.points is not None and entry.version not in filter(None, versions)


def _by_hand(item: Item, mark: Mark, entry: Entry) -> Mark:
    """What the grader said stands only while it still explains points that were lost."""
    mark = replace(mark, comment=entry.comment)
    if entry.points is None:
        return mark
    mark.rubric = entry.rubric
    if entry.points == mark.points:
        return mark
    if not (mark.mistake and entry.points < item.points):
        mark = replace(mark, message="", mistake=None, more=[], put_right=[])
    return replace(mark, points=entry.points, by_hand=True)


def lateness(grade: Grade, assignment: Assignment) -> float | str:
    """As `Assignment.penalty` takes it, or else why a person must say."""
    person = grade.person
    if not grade.submission:
        return 0
    late = grade.submission.sender.late or (person.late if person else False)
    if late is None and assignment.late_penalty:
        return "Its status in Moodle does not tell us if it is late. Add a `late` row."
    if late and assignment.by_day:
        unknown = "It is late, and the download does not say by how many days. Add a `late` row."
        return (person.days if person else 0) or unknown
    return float(bool(late))


def _settled(draft: Grade, assignment: Assignment, entries: Entries, late: float | str) -> Grade:
    marks, items = dict(draft.result.marks), {item.id: item for item in assignment.items}
    grade = replace(draft, result=replace(draft.result, marks=marks), waits={}, by_hand=[])
    grade.notes = list(draft.notes)
    own: dict[str, float] = {}
    listed, stale = set(), False
    for id in [*items, "late", "total"]:
        if not (entry := entry_for(grade, id, entries)):
            continue
        listed.add(id)
        grade.by_hand += [id] * (entry.points is not None)
        if is_stale(entry, grade):
            if draft.result.marks or id == "total":  # or there is nothing to look at
                grade.notes.append(
                    f"The submission changed after {id} was marked. Look again, then set its "
                    f"version to {grade.result.version_of(id)}."
                )
            stale = True
            continue
        if entry.points is not None:
            own[id] = entry.points
        if id not in items:
            grade.comment = f"{grade.comment} {entry.comment}".strip()
        elif id in own or entry.comment:
            marks[id] = _by_hand(items[id], marks.get(id, Mark()), entry)
    grade.late = own.get("late", 0 if isinstance(late, str) else late)
    if "total" in own:
        grade.total, grade.late = own["total"], 0
        return grade
    if grade.late:
        grade.notes.append(assignment.late_note(grade.late))
    elif late and "late" in own:
        grade.notes.append("Lateness is excused.")
    if grade.submission and grade.person and grade.person.held:
        grade.waits["total"] = grade.person.held
    if isinstance(late, str) and "late" not in own:
        grade.waits["late"] = late
    grade.notes += grade.waits.values()
    if waiting := [id for id in items if id in marks and marks[id].points is None]:
        grade.notes.append(f"To mark: {', '.join(waiting)}.")
        reasons: dict[str, list[str]] = {}
        for id in (id for id in waiting if marks[id].message):
            reasons.setdefault(marks[id].message, []).append(id)
        grade.notes += [f"{', '.join(ids)}: {reason}" for reason, ids in reasons.items()]
    elif marks.keys() == items.keys() and not stale and not grade.waits:
        grade.total = assignment.total([mark.points or 0 for mark in marks.values()], grade.late)
    if grade.submission and not draft.result.marks and grade.total is None:
        grade.waits.setdefault("total", " ".join(draft.result.notes))
    grade.unlisted = [id for id in [*waiting, *{"late"} & {*grade.waits}] if id not in listed]
    return grade


def final_grades(assignment: Assignment, cohort: Cohort, entries: Entries) -> list[Grade]:
    """In the cohort's order. The cohort is left as it is."""
    grades = [_settled(g, assignment, entries, lateness(g, assignment)) for g in cohort.grades]
    members: dict[Grade, list[Grade]] = {}
    for grade in grades:
        grade.notes += grade.result.notes  # last, as they ask nothing of the instructor
        if grade.twice:
            grade.total = None
            grade.notes.append("Another submission belongs to the same student. Remove one.")
        withheld = grade.submission and grade.total is None
        if withheld and grade.person and number(grade.person.grade) is not None:
            grade.notes.append(f"The gradebook has {grade.person.grade}, and keeps it.")
        if grade.group:
            members.setdefault(grade.group, []).append(grade)
    for draft, those in members.items():
        group = _settled(draft, assignment, entries, min(member.late for member in those))
        for member in those:
            member.group = group
    return grades
