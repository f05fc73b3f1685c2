"""Moodle's file names and worksheet, as its source code writes them. Not tried on a live site."""

import math
import re
from collections.abc import Sequence

from ...errors import InputError
from ...fitting.cells import tidy
from ..sheets import Sheet, lowered
from .common import GradeColumn, Owners, Person, Sender, number, words

# The number is a participant's or a group's. The default group has none.
FILE = re.compile(
    r"(?P<name>[^/]*?)(_(?P<id>\d+))?_assignsubmission_(file|onlinetext)[_/]+(?P<upload>.*)"
)
PARTICIPANT = re.compile(r"(\D+)(\d+)\s*")
TIME = re.compile(r" - .*\d")  # in a status: how late it is, or the end of an extension
LATE = re.compile(r"\d.* late\b")
SECONDS = {"year": 365 * 86_400, "day": 86_400, "hour": 3_600, "min": 60, "sec": 1}
SPAN = re.compile(rf"(\d+) ({'|'.join(SECONDS)})(?=s?(?: \d+ [a-z]+)? late)")
DRAFT = re.compile(r"Draft \(not submitted\)|Reopened( - |$)")
MISSING = "Moodle has a submission, but the download has no file of theirs."
GRADEBOOK = "a Moodle worksheet, which starts with Participant numbers"


def sender(file: str) -> Sender | None:
    if not (match := FILE.fullmatch(file)):
        return None
    student = "_".join(filter(None, [match["name"], match["id"]]))
    reply = f"{student}_assignsubmission_file_/feedback.html"
    return Sender(student, "moodle", match["name"], match["id"] or "", False, reply)


def uploaded_as(file: str) -> str:
    match = FILE.fullmatch(file)
    return match["upload"] if match and ".." not in match["upload"].split("/") else file


def days_late(status: str) -> int:
    """The days begun, or 0 if it does not say. Moodle gives two units at most."""
    seconds = sum(int(count) * SECONDS[unit] for count, unit in SPAN.findall(status))
    return math.ceil(seconds / SECONDS["day"])


def _spelling(name: str) -> set[str]:
    """Its words that survive any zip's encoding."""
    return {word for word in words(name) if word.isascii() and len(word) > 1}


def _as_filed(name: str) -> str:
    """A name as Moodle cleans it for a folder. Group 1.1 and Group 11 stay apart."""
    return tidy(re.sub(r"&?(amp|lt|gt);|[&<>\"`|':\\/]", "", name).replace("_", " "))


def owners(sent: Sender, numbered: Person | None, people: Sequence[Person]) -> Owners:
    """A group's number may equal a participant's, so the name has to agree too."""
    filed = _as_filed(sent.name)
    if numbered and _as_filed(numbered.name) == filed:
        return Owners([numbered])
    if members := [person for person in people if filed in person.known_as[1:]]:
        return Owners(members, f"Handed in by {sent.name}.", group=True)
    if numbered is None:
        return Owners()
    theirs, named = _spelling(numbered.name), _spelling(sent.name)
    unknown = not theirs or not named or numbered.name == numbered.login
    if unknown or theirs & named or filed in numbered.known_as[:1]:
        return Owners([numbered])
    return Owners(
        (), f"Its number is that of {numbered.name}, but its name is not. Is it a group's?"
    )


def is_header(row: list[str], below: list[str]) -> bool:
    return len(row) > 3 and len(below) > 3 and bool(PARTICIPANT.fullmatch(below[0]))


def grade_column(sheet: Sheet, asked: str | None) -> GradeColumn:
    """A worksheet is for one assignment. Its headers are translated, so we go by the cells."""
    header, rows = lowered(sheet.header), {}
    for position, cells in sheet.rows:
        if PARTICIPANT.fullmatch(cells[0]):
            rows[position] = list(map(tidy, cells))
        elif any(map(str.strip, cells[1:])):
            sheet.problems.append((position, f"{cells[0]!r} is not a participant's number."))
    columns = list(zip(*rows.values(), strict=False))
    # The maximum holds one number throughout, and follows the grades, which are numbers or empty.
    fixed = [
        j
        for j, cells in enumerate(columns[1:], 1)
        if len(set(cells)) == 1 and number(cells[0])
        if all(cell in ("", "-") or number(cell) is not None for cell in columns[j - 1])
        if set(columns[j - 1]) != {"-"} or header[j] == "maximum grade"
    ]
    most = max(fixed, default=0)
    if most <= 2 or (asked and asked not in sheet.header):
        raise InputError(f"{sheet.name}: cannot find the columns for a grade and its maximum.")
    grade = sheet.header.index(asked) if asked else most - 1
    email = next((j for j in range(most) if any("@" in cell for cell in columns[j])), None)
    blind = header[1] == "status" or all(" - " in cell for cell in columns[1])
    others = [j for j in range(1 if blind else 2, most - 1) if j != email]
    people = {}
    for position, row in rows.items():
        word, id = PARTICIPANT.findall(row[0])[0]
        status = (
            row[header.index("status")] if "status" in header else " ".join(row[j] for j in others)
        )
        late: bool | None = bool(LATE.search(status))
        unread = header[0] != "identifier" and TIME.search(status)
        if (unread or status.startswith("No submission")) and not late:
            late = None
        held = "Moodle has this as a draft, which was not submitted." if DRAFT.match(status) else ""
        # The word stands for a hidden name. Among the other cells is the group, if there is one.
        known_as = tuple(map(_as_filed, [word, *(row[j] for j in others if row[j])]))
        absent = MISSING if status.startswith("Submitted") else "No submission."
        name, login = word.strip() if blind else row[1], "" if email is None else row[email]
        people[position] = Person(
            name, login, id, late, held, absent, row[grade], known_as, days_late(status)
        )
    return GradeColumn(people, grade, columns[most][0], range(len(header)))
