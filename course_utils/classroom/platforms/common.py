"""What a platform's file names and gradebook come to, whichever platform it is."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from ...fitting.cells import tidy


class Sender(NamedTuple):
    """Who handed a file in, as far as its name tells."""

    student: str
    platform: str = ""
    name: str = ""  # of a person or a group; none where the platform hides it
    platform_id: str = ""
    late: bool = False
    reply_as: str = ""  # the name under which the platform hands a file back to them


class Person(NamedTuple):
    """One of the class, from a gradebook or a roster."""

    name: str
    login: str = ""
    platform_id: str = ""
    late: bool | None = False  # None where the gradebook leaves it in doubt
    held: str = ""  # why they get no total unless the instructor types one
    absent: str = "No submission."  # what to say if no file is theirs
    grade: str = ""  # that the gradebook has now
    known_as: tuple[str, ...] = ()  # what else their work may be filed under, such as a group
    days: int = 0  # by which they are late, where the gradebook says

    @property
    def label(self) -> str:
        return "_".join(filter(None, [self.name, self.platform_id]))


class Owners(NamedTuple):
    people: Sequence[Person] = ()
    note: str = ""
    group: bool = False
    of_the_rest: str = ""  # what this shows about those who seem to have handed nothing in


class GradeColumn(NamedTuple):
    people: dict[int, Person]  # by row number
    position: int
    maximum: str  # as it is written, or empty
    columns: Sequence[int]  # those to upload
    kept: Sequence[int] = ()  # rows to upload as they are, where they have no total


def number(cell: str) -> float | None:
    """Points are never in the thousands, so a comma is a decimal mark."""
    text = cell.strip().replace(",", ".")
    return float(text) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text) else None


def plain_id(cell: str) -> str:
    """pandas saves a column of whole numbers as 12.0 if it has a gap."""
    return cell.strip().removesuffix(".0")


def plain_name(student: str) -> str:
    """macOS spells accents apart, and a spreadsheet may keep the apostrophe that marks text."""
    return tidy(student).lstrip("'").casefold()


def words(name: str) -> list[str]:
    """What is left of a name in any platform's file names: no accents, case or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
