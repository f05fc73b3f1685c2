"""The assignment file, format 1. docs/assignments.md describes every key."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..practice.authoring.exercise import Exercise
from ..practice.running.key import Key
from . import items
from .choice import Choice
from .given_files import plain_path, read_files
from .items import Item
from .model import Model
from .own_file import own_exercises, personal_key, vet, working_in
from .sandbox.runner import Limits
from .sections import NUMBER, Section

FORMAT = 1
RESERVED = {"student", "total", "note", "late"}  # columns of grades.csv and items of marks.csv
SECTIONS = ("exercise", "question", "choice", "model", "lesson", "setup")
PENALTIES = ("late_penalty", "late_penalty_per_day")


class SetUp(NamedTuple):
    """Cells of the instructor's, which earn nothing."""

    text: str
    code: str


@dataclass(frozen=True)
class Assignment:
    path: Path
    name: str
    title: str
    intro: str
    parts: list[Item | SetUp]
    late_penalty: float
    by_day: bool  # whether that is for each day
    limits: Limits
    files: Mapping[str, Path]
    private: list[Path]  # this file, the file of exercises, and the rows that models are scored on
    warnings: list[str]

    @cached_property
    def items(self) -> list[Item]:
        return [part for part in self.parts if isinstance(part, Item)]

    @property
    def points(self) -> float:
        return round(sum(item.points for item in self.items), 9)

    @property
    def exercises(self) -> dict[str, Exercise]:
        return {item.id: item.exercise for item in self.items if item.exercise}

    @cached_property
    def notebooks(self) -> dict[str, list[Item]]:
        """The items that each lesson holds, and under "" those of the handout."""
        held = dict.fromkeys(item.notebook for item in self.items)
        return {id: [item for item in self.items if item.notebook == id] for id in held}

    def heading(self, item: Item) -> str:
        if item.notebook:
            return f"Lesson {item.notebook}: {item.title}"
        return f"{[one.id for one in self.notebooks['']].index(item.id) + 1}. {item.title}"

    def at_home(self) -> AbstractContextManager[None]:
        """For all that runs the instructor's code. It changes the folder of the whole process."""
        return working_in(self.path.parent)

    def key(self, id: str, login: str = "") -> Key:
        exercise, seed = self.exercises[id], next(i.seed for i in self.items if i.id == id)
        if exercise.personal:
            return personal_key(exercise, login, f"{self.name}/{id}", seed)
        return Key(exercise, seed)

    def penalty(self, late: float) -> float:
        """The share taken off. `late` is in days, or else is the share of the penalty to take."""
        return min(1, self.late_penalty * late)

    def total(self, points: Iterable[float], late: float) -> float:
        return round(sum(points) * (1 - self.penalty(late)), 2)

    def late_note(self, late: float) -> str:
        days = f" by {late:g} day{'s' * (late != 1)}" * self.by_day
        return f"Late{days}: {self.penalty(late) * 100:g}% off." if self.late_penalty else "Late."


def _penalty(top: Section) -> tuple[float, bool]:
    flat, daily = (top.get(key, NUMBER, 0) for key in PENALTIES)
    if flat and daily:
        top.fail(PENALTIES[1], f"give {' or '.join(PENALTIES)}, and not both.")
    if flat + daily > 1:
        top.fail(key := PENALTIES[bool(daily)], f"{key} is the share taken off, from 0 to 1.")
    return flat or daily, bool(daily)


def _limits(top: Section) -> Limits:
    limits = Section(top.path, top.lines, 0, top.get("limits", (dict,), {}))
    limits.allow(*Limits._fields)
    for key in limits.values:
        if not limits.get(key, NUMBER):
            limits.fail(key, f"{key} must be more than 0.")
    return Limits(**limits.values)


def _parts(top: Section, own: Mapping[str, Exercise]) -> Iterator[tuple[Section, Item | SetUp]]:
    found = [(section, kind) for kind in SECTIONS for section in top.sections(kind)]
    for section, kind in sorted(found, key=lambda pair: pair[0].start):
        match kind:
            case "exercise":
                yield section, items.read_exercise(section, own)
            case "question":
                yield section, items.read_question(section)
            case "choice" | "model":
                yield section, items.read_task(section, Choice if kind == "choice" else Model)
            case "lesson":
                yield from ((section, item) for item in items.read_lesson(section))
            case _:
                section.allow(*SetUp._fields)
                yield section, SetUp(section.prose("text", ""), section.get("code", (str,), ""))


def _data_file(item: Item) -> str:
    """The one that a student needs for this item, if any."""
    if isinstance(item.task, Model):
        return item.task.given
    name = item.exercise.personal[0] if item.exercise and item.exercise.personal else ""
    return name if Path(name).suffix else ""


def _read(top: Section) -> Assignment:
    path = top.path
    if top.get("format", (int,)) != FORMAT:
        top.fail("format", f"this version of the course reads format {FORMAT}. Upgrade the course.")
    top.allow("format", "name", "title", "intro", "own", "files", "limits", *PENALTIES, *SECTIONS)
    if not re.fullmatch(r"\w[\w.-]*", name := top.get("name", (str,))):
        top.fail("name", "name becomes a file name, so use only letters, digits, _ and -.")
    own = [path.parent / top.values["own"]] if top.get("own", (str,), "") else []
    if own and not own[0].is_file():
        top.fail("own", f"there is no file {own[0]}.")
    exercises = own_exercises(own[0]) if own else {}
    parts = list(_parts(top, exercises))
    found = [(section, part) for section, part in parts if isinstance(part, Item)]
    if not found:
        top.fail("", "there is nothing to earn points for, such as an [[exercise]].")
    private = [path, *own, *(i.task.secret for _, i in found if isinstance(i.task, Model))]
    files, taken, warnings = read_files(top, private), set(RESERVED), []
    for section, item in found:
        if item.id.lower() in taken:
            held = next((i.notebook for _, i in found if i.id == item.id and i.notebook), "")
            why = f" Lesson {held} has that exercise, and none may count twice." * bool(held)
            section.fail("id", f"the id {item.id!r} is already in use.{why}")
        taken.add(item.id.lower())
        if (needed := _data_file(item)) and plain_path(needed) not in files:
            section.fail("id", f"students need {needed} for this, so list it in files.")
        if item.exercise and item.private:
            problem, doubts = vet(item.exercise, own[0], exercises)
            warnings += doubts
            if problem:
                section.fail(
                    "id", f"your exercise {item.id!r} cannot be set: {problem.rstrip('.')}."
                )
    return Assignment(
        path, name, top.prose("title", name), top.prose("intro", ""), [part for _, part in parts],
        *_penalty(top), _limits(top), files, private, warnings,
    )  # fmt: skip


def load_assignment(path: Path) -> Assignment:
    top = Section.of_file(path.absolute())
    with working_in(top.path.parent):
        return _read(top)
