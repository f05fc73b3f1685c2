"""A class with its automatic marks, before any of the instructor's. Marking starts from this."""

import dataclasses
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .. import files
from ..errors import InputError
from .assignment import Assignment
from .marks_book import Book
from .platforms.common import Owners, Person, Sender, plain_name
from .results_folder import STATE
from .roster import match
from .score_notebook import Result
from .submissions import Submission

FORMAT = 1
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
    twice: bool = False  # whether another submission is theirs too
    login: str = ""
    late: float = 0  # in days, or else the share of the penalty that is taken
    comment: str = ""
    unlisted: list[str] = field(default_factory=list)  # items to mark that marks.csv has no row for
    names: list[str] = field(default_factory=list)  # that marks.csv may use, their own first
    waits: dict[str, str] = field(default_factory=dict)  # why `late` or `total` needs a person
    by_hand: list[str] = field(default_factory=list)  # all that marks.csv gives points for

    @property
    def name(self) -> str:
        """Theirs, or their group's, where the class list or the platform gives one."""
        if self.person:
            return self.person.name if self.person.name != self.person.login else ""
        sent = self.submission.sender if self.submission else Sender("")
        return sent.name if sent.platform == "moodle" else ""  # Canvas runs the words together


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


def _terms(assignment: Assignment) -> list[Any]:
    """What may not change between grading and marking."""
    return [[item.id, item.automatic and [item.points, item.partial]] for item in assignment.items]


@dataclass
class Cohort:
    grades: list[Grade]
    warnings: list[str]  # about the download
    inputs: list[str] = field(default_factory=list)  # the paths that no result may replace
    gradebook: tuple[str | None, bool] | None = None  # its column, and whether to rescale

    @property
    def names(self) -> list[str]:
        return [name for grade in self.grades for name in grade.names]

    def save(self, assignment: Assignment, out: Path) -> None:
        def plain(grade: Grade) -> dict[str, Any]:
            return vars(grade) | {
                "submission": grade.submission and grade.submission.sender,
                "result": dataclasses.asdict(grade.result),
                "group": grade.group and plain(grade.group),
            }

        about = {"format": FORMAT, "terms": _terms(assignment)}
        data = vars(self) | {"grades": list(map(plain, self.grades))}
        files.replace(out / STATE / "class.json", json.dumps(about | data))

    @classmethod
    def load(cls, assignment: Assignment, out: Path) -> "Cohort":
        path = out / STATE / "class.json"
        data = json.loads(path.read_bytes()) if path.is_file() else {}
        if data.pop("format", None) != FORMAT:
            raise InputError(f"{out} holds no class to mark. Run `course grade` with this --out.")
        if data.pop("terms") != _terms(assignment):
            raise InputError(
                f"{out} was graded with other items or points than {assignment.path.name} has now. "
                "Run `course grade` again."
            )
        groups: dict[str, Grade] = {}

        def grade(saved: dict[str, Any]) -> Grade:
            one = replace(Grade(**saved), result=Result.from_dict(saved["result"]))
            if person := saved["person"] and Person(*saved["person"]):
                one.person = person._replace(known_as=tuple(person.known_as))
            one.submission = saved["submission"] and Submission(Sender(*saved["submission"]))
            if saved["group"]:
                one.group = groups.setdefault(saved["group"]["student"], grade(saved["group"]))
            return one

        return cls(**data | {"grades": list(map(grade, data["grades"]))})


def gather(
    assignment: Assignment,
    submissions: Sequence[Submission],
    people: Sequence[Person],
    out: Path,
    score: Score,
) -> Cohort:
    owners = match([submission.sender for submission in submissions], people)
    grades = list(_grades(submissions, owners, people))
    groups = list(dict.fromkeys(grade.group for grade in grades if grade.group))
    _name(grades, groups)
    cohort = Cohort(grades, list(dict.fromkeys(o.of_the_rest for o in owners if o.of_the_rest)))
    Book(out, assignment, cohort.names).read()  # a bad row is told before the wait, and not after

    def logins(submission: Submission, owner: Owners) -> list[str]:
        by_file_name = not people and not submission.sender.platform
        return [submission.sender.student] if by_file_name else [p.login for p in owner.people]

    work = {s: logins(s, owner) for s, owner in zip(submissions, owners, strict=True)}
    results = dict(zip(submissions, score(list(work.items())), strict=True))
    handed_in = Counter(person for owner in owners for person in owner.people)
    for grade in [*grades, *groups]:
        if grade.person:
            grade.login, grade.twice = grade.person.login, handed_in[grade.person] > 1
        elif grade.submission and grade not in groups:
            grade.login = "".join(work[grade.submission])
        if grade.submission:
            grade.result = results[grade.submission]
    grades.sort(key=lambda grade: grade.student.casefold())
    return cohort
