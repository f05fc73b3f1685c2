"""Canvas's file names and gradebook, as its source code writes them. Not tried on a live site."""

import re
from collections.abc import Sequence

from ...errors import InputError
from ..sheets import Sheet, lowered
from .common import GradeColumn, Owners, Person, Sender, plain_id, words

REST = r"_(?:\d+_(?P<upload>[^/]+)|text\.html|link\.html)"  # an upload has its own number and name
ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{{5}}){REST}")
FILE = re.compile(rf"(?P<name>[^/]*?)(?P<late>_LATE|_late)?_(?P<id>\d+){REST}")
ASSIGNMENT = re.compile(r"(.*) \(\d+\)")  # the heading of its column: title (id)
GRADEBOOK = "a Canvas gradebook, which starts Student,ID"
EXCUSED = "Excused in Canvas."
HIDDEN = (
    "Canvas hides whose this is, as grading is anonymous. Enter its total in SpeedGrader, or turn "
    "anonymous grading off and download again."
)
GROUP = (
    "The download has work that seems to be a group's, and does not show who else is in the "
    "group. Canvas gives them its grade, unless the assignment grades each student apart."
)


def sender(file: str) -> Sender | None:
    if not (match := ANONYMOUS.fullmatch(file) or FILE.fullmatch(file)):
        return None
    # Canvas names a returned file as the upload that it answers, so the reply must be of its kind.
    reply = file if file.lower().endswith((".ipynb", ".zip")) else ""
    if match.re is ANONYMOUS:
        return Sender(f"anon_{match['id']}", "canvas", "", "", bool(match["late"]), reply)
    name, id = match["name"], match["id"]
    return Sender(f"{name}_{id}", "canvas", name, id, bool(match["late"]), reply)


def uploaded_as(file: str) -> str:
    """Canvas puts -1, -2, ... after a name that the student has used before."""
    match = ANONYMOUS.fullmatch(file) or FILE.fullmatch(file)
    return re.sub(r"-\d+(?=\.py$)", "", match["upload"] or file) if match else file


def owners(sent: Sender, numbered: Person | None, people: Sequence[Person]) -> Owners:
    """A group's file has the group's name, and the number of one member."""
    if not sent.platform_id:
        return Owners((), HIDDEN, of_the_rest=HIDDEN)
    if numbered is None:
        return Owners()
    theirs, filed = (sorted("".join(words(name))) for name in (numbered.name, sent.name))
    is_group = theirs != filed and numbered.name != numbered.login
    # The group team_2 with member 3 reads just as the group team with member 2.
    other = re.search(rf"_{sent.platform_id}_(?:LATE_)?(\d+)_\d+_", sent.reply_as)
    if is_group and other and any(person.platform_id == other[1] for person in people):
        return Owners((), f"Its name fits the IDs {sent.platform_id} and {other[1]}. Rename it.")
    return Owners([numbered], of_the_rest=GROUP if is_group else "")


def is_header(row: list[str]) -> bool:
    names = lowered(row)
    return names[1:2] == ["id"] or names[:3] == ["lastname", "firstname", "id"]


def grade_column(sheet: Sheet, asked: str | None, titles: list[str]) -> GradeColumn:
    """The column that was asked for, or else the one that has one of the assignment's titles."""
    header = lowered(sheet.header)
    wanted = set(lowered([asked] if asked else titles))
    assignments = {j: m[1] for j, cell in enumerate(header) if (m := ASSIGNMENT.fullmatch(cell))}
    found = [j for j, title in assignments.items() if {title, header[j]} & wanted]
    if len(found) != 1:
        raise InputError(
            f"{sheet.name}: no single column is called {asked or titles[0]!r}. "
            f"Give --column one of: {', '.join(repr(sheet.header[j]) for j in assignments)}."
        )
    id, column = header.index("id"), found[0]
    people, kept, most = {}, [], ""
    for number, cells in sheet.rows:
        cells[id] = plain_id(cells[id])
        row = [cell.strip() for cell in cells]
        excused = row[column].upper() == "EX"
        if row[id].isdigit():
            login = dict(zip(header, row, strict=False)).get("sis login id", "")
            person = Person(", ".join(filter(None, row[:id])), login, row[id], grade=row[column])
            people[number] = person._replace(held=EXCUSED, absent=EXCUSED) if excused else person
        elif row[0].casefold() == "points possible":
            most = row[column]
        elif row[0] and any(row[1:]):
            sheet.problems.append((number, f"{row[id]!r} is not a student's ID."))
        if excused or row[0].casefold() == "points possible":
            kept.append(number)
    # Canvas takes every cell that differs from its own as a change, so no other grade goes back.
    identity = header.index("section") + 1 if "section" in header else min(assignments)
    return GradeColumn(people, column, most, [*range(identity), column], kept)
