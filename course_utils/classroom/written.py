"""Written answers: all that a student put between a question and whatever comes next."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from nbformat import NotebookNode

RULES = "Keep the names of the functions and variables"  # in the opening cell
CLOSING = "## Before you hand in"
PLACEHOLDER = "Double-click this cell and write your answer here, below its first line."
HEADING = re.compile(r"\s*#+\s*(\d+)\.\s*(.*?)(\([\d.]+ points?\))?\s*")
MARKER = re.compile(
    r"[\s*#_>]*(your |my )?answer to `?([a-z]\w*)`?[\s*]*(:|$)?[\s*]*", re.IGNORECASE
)
# A student's own, such as "**Q5 (why):**" or "### Question 5".
LABEL = re.compile(
    r"[\s*#_>]*(?:(?:q|question|answer)\.? ?(\d+)\b[^:]{0,40}|\W?(\w+)\W?)[\s*]*(:|$)", re.I
)
PROSE = re.compile(r"\s*(print\(\s*f?)?[\"']|(\s*#.*\n)*\s*#.*\s*\Z")  # in a code cell


def marker(id: str) -> str:
    """The words by which a written answer is found, wherever its cell has gone."""
    return f"**Your answer to {id}:**"


def code_marker(id: str) -> str:
    return f"# Your answer to {id}:"


class Part(NamedTuple):
    """What a student put in one cell."""

    text: str
    cell: NotebookNode


class Written(NamedTuple):
    answers: dict[str, list[Part]]
    doubts: dict[str, str]  # for a question, why its text may not be the answer, or not all of it
    elsewhere: list[Part]


class _Heading(NamedTuple):
    number: str
    title: str
    lines: list[str]  # of its cell, as that was handed out
    question: str = ""


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _is_prose(line: str, in_code: bool) -> bool:
    """A name in code is no label, though it may be a question's id too."""
    return not in_code or line.lstrip().startswith(("#", "*"))


def _part(lines: list[str], cell: NotebookNode) -> list[Part]:
    text = "\n".join(lines).replace(PLACEHOLDER, "").strip("\n").rstrip()
    return [Part(text, cell)] if text or cell.get("outputs") else []


class Layout:
    """Where the questions stand in a handout, from the text of its cells."""

    def __init__(self, given: Sequence[str]) -> None:
        self.given = {text.strip() for text in given}
        self.headings: list[_Heading] = []
        for text, following in zip(given, [*given[1:], ""], strict=False):
            lines = _lines(text) or [""]
            if (found := HEADING.fullmatch(lines[0])) and found[3]:
                asks = MARKER.match(following)
                title = found[2].strip().casefold()
                self.headings.append(_Heading(found[1], title, lines, asks[2] if asks else ""))
            elif lines[0] == CLOSING:
                self.headings.append(_Heading("", CLOSING, lines))
        self.questions = {h.question.casefold(): h.question for h in self.headings if h.question}

    def _heading(self, line: str, cell: NotebookNode) -> _Heading | None:
        """Ours, even if it was retyped or the assignment has changed since. Not a student's own."""
        if line.strip() == CLOSING:
            return next((h for h in self.headings if h.title == CLOSING), _Heading("", CLOSING, []))
        if len(line) > 300 or not (found := HEADING.fullmatch(line)):
            return None
        same = [h for h in self.headings if h.title == found[2].strip().casefold()]
        if not same or cell.cell_type == "code":
            return _Heading(found[1], "", []) if found[3] and line.startswith("## ") else None
        here = set(_lines(cell.source))
        return max(same, key=lambda h: (len(here.intersection(h.lines[1:])), h.number == found[1]))

    def _marker(self, line: str, opens_cell: bool) -> tuple[str, str]:
        """The question that this line names, and the rest of it."""
        if (found := MARKER.match(line)) and (id := self.questions.get(found[2].casefold())):
            if found[3] is not None or (opens_cell and (found[1] or "").lower() != "my "):
                return id, line[found.end() :]
        elif found := LABEL.match(line[:100]):
            numbered = (h.question for h in self.headings if h.number == found[1])
            named = self.questions.get(found[2].casefold(), "") if found[2] and found[3] else ""
            return next(numbered, named) if found[1] else named, line
        return "", line

    def read(self, notebook: NotebookNode) -> Written:
        parts: dict[str, list[Part]] = {id: [] for id in [*self.questions.values(), ""]}
        seen, crossed = set(), set()
        under = labelled = ""  # the question by its heading, and by a marker since then
        for cell in notebook.cells:
            code = cell.cell_type == "code"
            kept: dict[str, list[str]] = {}
            ours: Counter[str] = Counter()
            # The opening and an exercise's statement are ours, however they are worded now.
            statement = RULES in cell.source
            # A question's own code may be left as it is, and what it draws is still the student's.
            drew = (
                code and cell.get("outputs") and MARKER.match(cell.source[:100].partition("\n")[0])
            )
            theirs = drew or cell.source.strip() not in self.given
            for number, line in enumerate(cell.source.strip().splitlines()):
                if heading := self._heading(line, cell):
                    under, labelled, ours = heading.question, "", Counter(heading.lines)
                    statement = not under and heading.title != CLOSING
                    seen.add(under)
                    continue
                id, line = self._marker(line, number == 0) if _is_prose(line, code) else ("", line)
                labelled, statement = id or labelled, statement and not id
                seen.add(labelled)
                ours[line.strip()] -= 1
                if theirs and not statement and ours[line.strip()] < 0:
                    for question in {under, labelled} - {""} or {""}:
                        kept.setdefault(question, []).append(line)
                    if under and labelled not in ("", under) and line.strip():
                        crossed |= {under, labelled}
            for question, lines in kept.items():
                if question or not code or PROSE.match(cell.source[:20_000]):
                    parts[question] += _part(lines, cell)
        elsewhere, doubts = parts.pop(""), {}
        spilt = any(sum(p.cell.cell_type != "code" for p in found) > 1 for found in parts.values())
        for id, text in parts.items():
            if id in crossed:
                doubts[id] = "Some text is under one question and labelled for another."
            elif id not in seen:
                doubts[id] = "The question is not in the notebook, so its answer may be anywhere."
            elif not text and (elsewhere or spilt):
                doubts[id] = "Nothing is under the question, but there is text elsewhere."
        return Written(parts, doubts, elsewhere)
