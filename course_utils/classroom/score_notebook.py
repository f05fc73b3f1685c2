"""The automatic points of one notebook. Expected values and all judging stay in this process."""

import difflib
import functools
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from nbformat import NotebookNode

from ..notebook_files import code_cells
from ..practice.diagnosis.finding import look_at
from ..practice.running.key import Key
from .assignment import Assignment
from .choice import Choice
from .items import Item
from .lessons import lesson
from .mark import Mark, blank
from .own_code import code_of, gives
from .personal import plain_login
from .sandbox.runner import NO_FILES, Files, Request, Run, Runner, modules_in
from .verdict import NO_ATTEMPT, judging, mark_of, mark_of_task


@dataclass
class Result:
    marks: dict[str, Mark] = field(default_factory=dict)  # empty if there is no notebook to read
    notes: list[str] = field(default_factory=list)
    version: str = ""  # changes when the submission does
    elsewhere: str = ""  # the name in the store of their text that is under no written question
    attached: str = ""  # and of the pictures and documents that no answer refers to

    def version_of(self, id: str) -> str:
        """A written answer has its own, so that its mark outlasts a change to anything else."""
        return self.marks.get(id, Mark()).version or self.version or "none"

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Result":
        return replace(cls(**data), marks={id: Mark(**one) for id, one in data["marks"].items()})


class Scorer:
    """Of the handout, or of one of the lessons that the assignment takes."""

    def __init__(self, assignment: Assignment, notebook: str = "") -> None:
        self.assignment, self.lesson = assignment, lesson(notebook) if notebook else None
        self.items = [item for item in assignment.notebooks[notebook] if item.automatic]
        self.starters = {item.id: item.starter for item in self.items}
        self.choices = {item.id for item in self.items if isinstance(item.task, Choice)}
        self.keys = {
            item.id: assignment.key(item.id)
            for item in self.items
            if item.exercise and not item.exercise.personal
        }
        self.requests = {i.id: Request(i.task.inputs) if i.task else Request() for i in self.items}
        for id, key in self.keys.items():
            self.requests[id] = Request(key.inputs, key.terms, use=key.exercise.use_text)

    def not_graded(self, reason: str, notes: Sequence[str] = ()) -> Result:
        return Result({item.id: Mark() for item in self.items}, [*notes, f"Not graded: {reason}"])

    def score(
        self,
        runner: Runner,
        notebook: NotebookNode,
        logins: Sequence[str],
        beside: Files = NO_FILES,
    ) -> Result:
        """`logins` are those of the student, or of all in their group, and `beside` their files."""
        cells, modules = code_cells(notebook), modules_in(beside)
        if not self.items:
            return Result()
        if not any(id in text for id in self.requests for text in [*cells, *modules]):
            return self.not_graded("it mentions none of the answers. Is it the right notebook?")
        if self.lesson:
            with judging:
                cells = self.lesson.trimmed(cells)
        files = {**self.assignment.files, **beside}
        go = functools.partial(runner.run, cells, list(self.starters.values()), files=files)
        run = go(self.requests)
        result = self._marked(run, go, cells, logins)
        for id, home in run.homes.items():
            if home in files and home not in beside and not result.marks[id].passed:
                result.marks[id] = Mark(None, f"It is in `{home}`, which was not handed in.")
        for id, mark in result.marks.items():
            mark.code = code_of(id, set(run.needs.get(id, [])) - {*self.starters}, cells, modules)
        return result

    def _marked(
        self, run: Run, go: Callable[..., Run], cells: list[str], logins: Sequence[str]
    ) -> Result:
        if not run.finished:
            limit = f"{self.assignment.limits.total_seconds:g} s"
            return self.not_graded(f"it did not reach its end, and has {limit} in all.", run.notes)
        keys = dict(self.keys)
        marks = {item.id: mark_of_task(item, run) for item in self.items if item.task}
        for item in (item for item in self.items if item.exercise and item.id not in self.keys):
            if problem := _login_problem(logins, run.login):
                marks[item.id] = blank() if run.is_blank(item.id) else Mark(message=problem)
            else:
                with judging:
                    keys[item.id] = self.assignment.key(item.id, run.login)
        items = [item for item in self.items if item.id in keys]
        marks |= {item.id: mark_of(item, keys[item.id], run) for item in items}
        failed = [item for item in items if not marks[item.id].passed]

        def retry(items: list[Item], **how: Any) -> tuple[dict[str, Mark], Run]:
            """The marks with every version of each answer traced, and the run that gave them."""
            asked = {item.id: _traced(self.requests[item.id], keys[item.id]) for item in items}
            again = go(asked, earlier=True, **how)
            return {item.id: mark_of(item, keys[item.id], again) for item in items}, again

        if wrong := [
            item
            for item in failed
            if item.id in run.changed
            or (any(keys[item.id].inputs) and marks[item.id].mistake not in (None, *NO_ATTEMPT))
        ]:
            found, again = retry(wrong, skip=run.skip)
            marks |= {id: mark for id, mark in found.items() if again.finished or id in run.changed}
        for position, item in enumerate(failed):
            needed = [
                step.id for step in failed[:position] if step.id in run.needs.get(item.id, [])
            ]
            steps = {id: self.keys[id].exercise.solution() for id in needed if id in self.keys}
            if steps and not marks[item.id].passed:
                # A run of its own decides this mark alone, so the references give nothing away.
                found, again = retry([item], mended=steps)
                if found[item.id].rank >= marks[item.id].rank:
                    put_right = [id for id in steps if id in again.mended]
                    marks[item.id] = replace(found[item.id], put_right=put_right)
        for item in (item for item in self.items if not marks[item.id].passed):
            marks[item.id] = self._with_broken_cells(item.id, marks[item.id], cells, run)
        return Result({item.id: marks[item.id] for item in self.items}, run.notes)

    def _with_broken_cells(self, id: str, mark: Mark, cells: list[str], run: Run) -> Mark:
        """A cell that did not run is shown at each answer that it cost."""
        for number, problem in sorted(run.problems.items()):
            own = cells[number - 1].replace(self.starters[id], "")
            needed = dict.fromkeys([id, *run.needs.get(id, [])])
            name = next((name for name in needed if gives(own, name)), None)
            said = f"Code cell {number}, which was to give `{name}`, {problem}."
            if name == id and mark.mistake in ("not attempted", "not defined"):
                more = list(filter(None, [run.reasons.get(number)]))
                mark = Mark(0, said, "cell does not run", more)
                if id in self.choices:  # `convex = b`, with no quotes, is clear to a person
                    mark = Mark(None, said)
            elif name and number in run.unread and name not in mark.put_right:
                mark = replace(mark, more=[*mark.more, said])
        return replace(mark, more=[*mark.more, *_misspelt(id, mark, cells, self.requests)])


def _traced(request: Request, key: Key) -> Request:
    return request._replace(followed=len(key.ordinary)) if any(key.inputs) else request


def _misspelt(id: str, mark: Mark, cells: list[str], ids: Collection[str]) -> list[str]:
    if mark.mistake not in ("not defined", "not attempted"):
        return []
    found = re.findall(r"(?m)^((?:def +(\w+)|(\w+) *=).*)", "\n".join(cells))
    lines = {name: line for line, *names in found for name in names if name not in ("", *ids)}
    near = difflib.get_close_matches(id, list(lines)[:1000], 1, 0.85)
    return [f"Is `{name}` meant for `{id}`? {look_at('', lines[name])}" for name in near]


def _login_problem(known: Sequence[str], typed: str) -> str | None:
    if not (logins := list(filter(None, map(plain_login, known)))):
        return "No login is known for this student: give a --roster that has it."
    if plain_login(typed) not in logins:
        return f"The notebook's LOGIN is not this student's, {' or '.join(logins)}."
    return None
