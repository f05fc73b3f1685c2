"""One thing that an assignment gives points for, and how each kind is written in its file."""

import hashlib
import keyword
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..exercises import bank
from ..practice.authoring import source
from ..practice.authoring.exercise import Exercise
from ..practice.feedback import Feedback
from ..practice.running.key import Key
from ..practice.running.observe import Record
from . import choice, lessons, model
from .choice import Choice
from .model import Model
from .sections import Section, nearest, with_latex

SHARED = ("id", "points", "title", "text", "lesson", "section", "rubric")


@dataclass(frozen=True)
class Item:
    """An exercise, a choice or a model; or with none of them, a question for a person to mark."""

    id: str
    points: float
    text: str = ""
    exercise: Exercise | None = None
    private: bool = False
    partial: bool | Mapping[str, float] = False
    task: Choice | Model | None = None
    title: str = ""
    answer: str = ""  # a question's model answer, which no student is shown
    code: str | None = None  # what a question's code cell starts with, if it has one
    answer_code: str = ""
    rubric: Mapping[str, float] = field(default_factory=dict)  # the lines that marking starts with
    lesson: str = ""  # to revisit
    section: str = ""
    notebook: str = ""  # the lesson whose notebook holds the answer, or none for the handout

    @property
    def starter(self) -> str:
        """Of an answer that the grader runs. A question has none."""
        automatic = self.exercise or self.task
        return automatic.starter if automatic else ""

    @property
    def automatic(self) -> bool:
        return bool(self.exercise or self.task)

    @property
    def statement(self) -> str:
        """All that the student is asked, in Markdown."""
        automatic = self.exercise or self.task
        return "\n\n".join(filter(None, [self.text, automatic.statement if automatic else ""]))

    @property
    def revisit(self) -> str:
        """Follows the word "Revisit"."""
        if self.lesson not in lessons.ids():
            return self.lesson and f"lesson {self.lesson}"
        lesson = lessons.lesson(self.lesson)
        section = self.section or lesson.sections.get(self.id)
        return f"lesson {lesson.id}, “{lesson.title}”" + f", at “{section}”" * bool(section)

    @property
    def seed(self) -> int:
        """Of the grading probes. No rewording moves it, and so none moves a mark.

        To work out a private exercise's, one would have to write its reference, name for name.
        """
        secret = source.skeleton(self.exercise.reference) if self.exercise and self.private else ""
        return int(hashlib.sha256(f"{self.id} {secret}".encode()).hexdigest()[:15], 16)

    def earned(self, key: Key, record: Record, feedback: Feedback) -> float:
        if feedback.passed:
            return self.points
        if not self.partial or feedback.status != "wrong" or record.borrowed:
            return 0
        if self.partial is not True:
            return self.partial.get(feedback.mistake or "", 0) if feedback.alone else 0
        right = [
            key.right(i, outcome) and not key.meddles(outcome)
            for i, outcome in enumerate(record.outcomes)
        ]
        return round(self.points * min(sum(right), len(right) - 1) / len(right), 2)


def _lesson_id(section: Section, key: str) -> str:
    id = str(section.get(key, (str, int))).partition("_")[0].zfill(2)
    if id not in lessons.ids():
        section.fail(key, f'the lessons go from "00" to "{lessons.ids()[-1]}".')
    return id


def _shared(section: Section, title: str, lesson: str = "", heading: str = "") -> dict[str, Any]:
    """What any item may have. The arguments stand in for keys that are left out."""
    points = section.get("points", (int, float))
    if "lesson" in section.values:
        lesson, heading = _lesson_id(section, "lesson"), ""
    if "section" in section.values:
        heading = section.get("section", (str,))
        if lesson not in lessons.ids():
            section.fail("section", 'a section needs its lesson, such as lesson = "03".')
        if heading not in (known := lessons.lesson(lesson).headings):
            section.fail(
                "section", f"lesson {lesson} has no such heading. {nearest(heading, known)}"
            )
    rubric = section.points_by_name("rubric", -points, points)
    return {
        "points": points,
        "title": " ".join(section.prose("title", title).split()),
        "text": section.prose("text", ""),
        "lesson": lesson,
        "section": heading,
        "rubric": {with_latex(text): worth for text, worth in rubric.items()},
    }


def _new_id(section: Section) -> str:
    if not re.fullmatch(r"[A-Za-z]\w*", id := section.get("id", (str,)), re.ASCII):
        section.fail("id", "an id starts with a letter, and holds only letters, digits and _.")
    return id


def read_question(section: Section) -> Item:
    section.allow(*SHARED, "answer", "code", "answer_code")
    section.get("text", (str,))
    code = section.get("code", (str, bool), False)
    answer_code = section.get("answer_code", (str,), "").strip("\n")
    asks_code = code is not False or bool(answer_code)
    return Item(
        _new_id(section),
        **_shared(section, "In your own code" if asks_code else "In your own words"),
        answer=section.prose("answer", ""),
        code=(code.strip("\n") if isinstance(code, str) else "") if asks_code else None,
        answer_code=answer_code,
    )


def read_task(section: Section, kind: type[Choice | Model]) -> Item:
    section.allow(*SHARED, *(choice.KEYS if kind is Choice else model.KEYS))
    id, shared = _new_id(section), _shared(section, kind.title)
    if keyword.iskeyword(id) or id in ("np", "pd", "cu", "check", "hint", "mine", "LOGIN"):
        section.fail("id", f"{id} cannot be the name of a student's variable.")
    return Item(id, task=kind.read(section, id, shared["points"]), **shared)


def read_exercise(section: Section, private: Mapping[str, Exercise]) -> Item:
    section.allow(*SHARED, "partial")
    id, known = section.get("id", (str,)), {**bank.exercises(), **private}
    if id not in known:
        section.fail("id", f"there is no exercise {id!r}. {nearest(id, known)}")
    exercise, partial = known[id], section.get("partial", (bool, dict), False)
    shared = _shared(section, exercise.title, exercise.lesson, exercise.section)
    if isinstance(partial, dict):
        names = {m.name for step in [exercise, *exercise.steps] for m in step.mistakes}
        for name in (name for name in partial if name not in names):
            section.fail("partial", f"{id} lists no mistake {name!r}. {nearest(name, names)}")
        section.points_by_name("partial", 0, shared["points"])
    return Item(id, exercise=exercise, private=id in private, partial=partial, **shared)


def read_lesson(section: Section) -> Iterator[Item]:
    section.allow("id", "points")
    id, points = _lesson_id(section, "id"), section.get("points", (int, float))
    for one in (exercises := bank.set_in(id)):
        share = points / len(exercises)
        yield Item(one.id, share, exercise=one, title=one.title, lesson=id, notebook=id)
