"""From submissions to final grades: the scores, the class list and the instructor's own marks."""

import copy
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import files
from .assignment import Assignment, Item
from .marks_file import Entry, read_marks
from .platforms.common import Owners, Person, number, plain_name
from .results_folder import STATE
from .roster import match
from .score_notebook import Result
from .submissions import Submission
from .verdict import Mark

Entries = dict[tuple[str, str], Entry]
Score = Callable[[Sequence[tuple[Submission, list[str]]]], list[Result]]  # given their logins


@dataclass(eq=False)
class Grade:
    student: str
    person: Person | None = None
    submission: Submission | None = None
    result: Result = field(default_factory=Result)
    notes: list[str] = field(default_factory=list)
    group: "Grade | None" = None  # without what concerns one member alone
    total: float | None = None
    late: float = 0  # the share of the penalty that is taken
    comment: str = ""
    unlisted: list[str] = field(default_factory=list)  # items to mark that marks.csv has no row for
    names: list[str] = field(default_factory=list)  # that marks.csv may use, their own first


def _name(students: list[Grade], groups: list[Grade]) -> None:
    """A name that two students share is neither's, unless it is that of their group's work."""
    grades = [*students, *groups]
    taken = Counter(plain_name(grade.student) for grade in grades)
    for grade in grades:
        if taken[plain_name(grade.student)] > 1 and grade.person and not grade.submission:
            grade.student += f" ({grade.person.login})"
    own = [{g.student, g.person.label if g.person else g.student} for g in grades]
    users = Counter(name for names in own for name in set(map(plain_name, names)))
    for grade, names in zip(grades, own, strict=True):
        unshared = [name for name in names if users[plain_name(name)] == 1]
        work = grade.submission
        group = [work.sender.name] if work and (grade.group or grade in groups) else []
        grade.names = [grade.student, *unshared, *(work.names if work else []), *group]


def _grades(
    submissions: Sequence[Submission], owners: Sequence[Owners], people: Sequence[Person]
) -> Iterator[Grade]:
    for submission, owner in zip(submissions, owners, strict=True):
        note = owner.note or ("Not on the class list." if people and not owner.people else "")
        grade = Grade(submission.sender.student, None, submission, notes=[note] * bool(note))
        if owner.group:
            for member in owner.people:
                yield Grade(member.label, member, submission, notes=[note], group=grade)
        else:
            yield replace(grade, person=next(iter(owner.people), None))
    if all(owner.of_the_rest and not owner.people for owner in owners):
        return  # any of the class may have handed these in
    handed_in = {person for owner in owners for person in owner.people}
    doubts = list(dict.fromkeys(owner.of_the_rest for owner in owners if owner.of_the_rest))
    for person in dict.fromkeys(people):
        if person not in handed_in:
            notes = ["No file bears their number.", *doubts] if doubts else [person.absent]
            yield Grade(person.label, person, notes=notes)


def final_grades(
    assignment: Assignment,
    submissions: Sequence[Submission],
    people: Sequence[Person],
    out: Path,
    score: Score,
) -> tuple[list[Grade], list[str]]:
    """Every student's grade, and warnings about the download and the marks file."""
    owners = match([submission.sender for submission in submissions], people)
    grades = list(_grades(submissions, owners, people))
    groups = list(dict.fromkeys(grade.group for grade in grades if grade.group))
    _name(grades, groups)
    names = [name for grade in grades for name in grade.names]
    entries, warnings = read_marks(out / "marks.csv", assignment, names)

    def logins(submission: Submission, owner: Owners) -> list[str]:
        by_file_name = not people and not submission.sender.platform
        return [submission.sender.student] if by_file_name else [p.login for p in owner.people]

    work = [(s, logins(s, owner)) for s, owner in zip(submissions, owners, strict=True)]
    results = dict(zip(submissions, score(work), strict=True))
    for grade in [*grades, *groups]:
        if grade.submission:
            result = results[grade.submission]
            grade.result = copy.deepcopy(result) if grade.group else result
    _date_undated(entries, grades, out / STATE / "marked.json")
    handed_in = Counter(person for owner in owners for person in owner.people)
    for grade in grades:
        _settle(grade, assignment, entries, grade.person.late if grade.person else False)
        if grade.person and handed_in[grade.person] > 1:
            grade.total = None
            grade.notes.append("Another submission belongs to the same student. Remove one.")
        withheld = grade.submission and grade.total is None
        if withheld and grade.person and number(grade.person.grade) is not None:
            grade.notes.append(f"The gradebook has {grade.person.grade}, and keeps it.")
    for group in groups:
        members = [grade for grade in grades if grade.group is group]
        _settle(group, assignment, entries, all(member.late for member in members))
    warnings += dict.fromkeys(owner.of_the_rest for owner in owners if owner.of_the_rest)
    return sorted(grades, key=lambda g: g.student.casefold()), warnings


def _date_undated(entries: Entries, grades: list[Grade], store: Path) -> None:
    """A mark typed with no version is for the submission that the grader first saw it with."""
    seen, now = json.loads(store.read_bytes()) if store.exists() else {}, {}
    versions = {name: g.result.version for g in grades for name in g.names}
    for key, entry in entries.items():
        if not entry.version and entry.points is not None:
            name = json.dumps(entry[:3])
            now[name] = seen.get(name, versions[entry.student] or "none")
            entries[key] = entry._replace(version=now[name])
    files.replace(store, json.dumps(now))


def _by_hand(item: Item, mark: Mark, points: float) -> Mark:
    """What the grader said stands only while it still explains points that were lost."""
    if points == mark.points:
        return mark
    if mark.mistake and points < item.points:
        return replace(mark, points=points, by_hand=True)
    return Mark(points, written=mark.written, by_hand=True)


def _settle(grade: Grade, assignment: Assignment, entries: Entries, late: bool | None) -> None:
    marks, version = grade.result.marks, grade.result.version or "none"
    items = {item.id: item for item in assignment.items}
    grade.notes += grade.result.notes
    own: dict[str, float] = {}
    listed, stale = set(), False
    for id in [*items, "late", "total"]:
        if not (rows := [entries[name, id] for name in grade.names if (name, id) in entries]):
            continue
        listed.add(id)
        entry = next((row for row in rows if row.points is not None), rows[0])
        if entry.points is not None and id != "late" and entry.version != version:
            grade.notes.append(
                f"The submission changed after {id} was marked. Look again, then set its version "
                f"to {version}."
            )
            stale = True
            continue
        if entry.points is not None:
            own[id] = entry.points
        if id not in items:
            grade.comment = f"{grade.comment} {entry.comment}".strip()
        elif id in own or entry.comment:
            mark = marks.get(id, Mark())
            marks[id] = _by_hand(items[id], mark, own[id]) if id in own else mark
            marks[id].comment = entry.comment
    grade.late = own.get("late", bool(grade.submission and (grade.submission.sender.late or late)))
    if grade.late:
        grade.notes.append(assignment.late_note(grade.late))
    if "total" in own:
        grade.total = own["total"]
        return
    holds = [grade.person.held] if grade.submission and grade.person and grade.person.held else []
    if late is None and grade.submission and assignment.late_penalty and "late" not in own:
        holds.append("Its status in Moodle does not tell us if it is late. Add a `late` row.")
    grade.notes += holds
    if waiting := [id for id in items if id in marks and marks[id].points is None]:
        grade.notes.append(f"To mark: {', '.join(waiting)}.")
        grade.notes += [f"{id}: {marks[id].message}" for id in waiting if marks[id].message]
        grade.unlisted = [id for id in waiting if id not in listed]
    elif marks.keys() == items.keys() and not stale and not holds:
        grade.total = assignment.total([mark.points or 0 for mark in marks.values()], grade.late)
