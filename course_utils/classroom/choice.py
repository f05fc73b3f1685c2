"""A choice: the student sets a variable to the letter of an option, or of several."""

import re
import string
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..practice.running.data import folded
from ..practice.running.observe import Record
from .mark import Mark, blank
from .sections import Section, with_latex

KEYS = ("options", "answer", "feedback", "partial")


def letters_in(answer: Any, count: int) -> str | None:
    """In order and once each, from "B", "(b)", "a, c" or ["c", "a"]. None for anything else."""
    parts = [answer] if isinstance(answer, str) else answer
    if not isinstance(parts, list | tuple | set) or not all(isinstance(p, str) for p in parts):
        return None
    found = set(re.sub(r"\b(and|options?)\b|[\s,;.&()\[\]]", "", " ".join(parts).casefold()))
    return "".join(sorted(found)) if found <= set(string.ascii_lowercase[:count]) else None


@dataclass(frozen=True)
class Choice:
    id: str
    options: Mapping[str, str]  # by letter
    right: str
    several: bool
    feedback: Mapping[str, str]  # for choosing a wrong option
    partial: Mapping[str, float]

    title = "Choose"

    @classmethod
    def read(cls, section: Section, id: str, points: float) -> "Choice":
        texts = list(map(with_latex, section.texts("options")))
        if not 2 <= len(texts) <= 26:
            section.fail("options", "a choice needs from 2 to 26 options.")
        options = dict(zip(string.ascii_lowercase, texts, strict=False))

        def letters(key: str, given: Any) -> str:
            if not (found := letters_in(given, len(options))):
                section.fail(key, f"{given!r} must be among the letters {', '.join(options)}.")
            return found

        right = letters("answer", section.texts("answer"))
        said = section.get("feedback", (dict,), {})
        earned = section.points_by_name("partial", 0, points)
        return cls(
            id,
            options,
            right,
            len(right) > 1 or isinstance(section.values["answer"], list),
            {letters("feedback", name): with_latex(str(text)) for name, text in said.items()},
            {letters("partial", name): given for name, given in earned.items()},
        )

    @property
    def terms(self) -> Any:
        """All that decides a mark."""
        return self

    @property
    def inputs(self) -> list[tuple[Any, ...]]:
        return [()]

    @property
    def statement(self) -> str:
        listed = "\n".join(f"- **{letter}.** {text}" for letter, text in self.options.items())
        asked = "the letters of all the right options" if self.several else "one letter"
        return f"{listed}\n\nSet `{self.id}` to {asked}, in quotes."

    @property
    def starter(self) -> str:
        return f"{self.id} = ..."

    @property
    def solution(self) -> str:
        return f'{self.id} = "{", ".join(self.right)}"'

    def check_line(self, seconds: float) -> str:
        several = ", several=True" * self.several
        return f'cu.check_choice("{self.id}", {self.id}, options={len(self.options)}{several})'

    def _chosen(self, answer: Any) -> str | None:
        """An option may be copied out, with or without its letter."""
        if (letters := letters_in(answer, len(self.options))) is not None:
            return letters
        for letter, text in self.options.items() if isinstance(answer, str) else ():
            if re.fullmatch(rf"(\(?{letter}[.):] ?)?{re.escape(folded(text))}", folded(answer)):
                return letter
        return None

    def mark(self, record: Record, points: float) -> Mark:
        outcome = record.outcomes[0]
        chosen = self._chosen(outcome.data)
        if outcome.is_blank or chosen == "":
            return blank()
        if chosen is None:
            return Mark(None, f"`{self.id}` is not the letter of an option.")
        if chosen == self.right:
            return Mark(points, "Right.")
        told = [chosen, *(letter for letter in chosen if letter not in self.right)]
        said = " ".join(
            self.feedback[name] for name in dict.fromkeys(told) if name in self.feedback
        )
        partly = self.several and set(chosen) & set(self.right)
        message = said or (
            "That is only partly right." if partly else "That is not the right choice."
        )
        return Mark(self.partial.get(chosen, 0), message, f"chose {', '.join(chosen)}")
