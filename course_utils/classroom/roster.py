"""Who is in the class, and whose each submission is."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..fitting.cells import tidy
from .personal import plain_login
from .platforms import canvas, moodle
from .platforms.common import Owners, Person, Sender, plain_id, plain_name
from .sheets import lowered, read_sheet

OWNERS = {"canvas": canvas.owners, "moodle": moodle.owners}


def read_roster(path: Path) -> list[Person]:
    """A table with a `login` column, and maybe `student` (as in file names) or a platform `id`."""
    sheet = read_sheet(path, lambda row, _: "login" in lowered(row))
    if not sheet or not (sheet.rows or sheet.problems):
        raise InputError(f"{path.name} needs a column headed login, and a row for each student.")
    people: list[Person] = []
    first: dict[str, Person] = {}
    for number, cells in sheet.rows:
        row = dict(zip(lowered(sheet.header), map(tidy, cells), strict=False))
        id = plain_id(row.get("id", ""))
        person = Person(row.get("student") or row["login"], row["login"], id)
        if not person.name and not id:
            sheet.problems.append((number, "it has neither a student nor a login."))
        elif id and first.setdefault(id, person) != person:
            sheet.problems.append((number, f"its id is also that of {first[id].name}."))
        people.append(person)
    sheet.check_widths()
    sheet.refuse_problems()
    return people


def with_logins(people: Sequence[Person], roster: Sequence[Person]) -> list[Person]:
    """A gradebook's people, with the logins that the roster gives for their ids or names."""
    senders = [Sender(f"#{p.platform_id}" if p.platform_id else p.name) for p in roster]
    found = zip(match(senders, people), roster, strict=True)
    logins = {person: row.login for owners, row in found for person in owners.people if row.login}
    return [person._replace(login=logins.get(person, person.login)) for person in people]


def match(senders: Sequence[Sender], people: Sequence[Person]) -> list[Owners]:
    """Whose each submission is: by the platform's id, or else by a name that is theirs alone."""
    known: dict[str, set[Person]] = {}
    for person in people:
        names = [f"#{person.platform_id}", person.name, person.login, plain_login(person.login)]
        for name in names:
            known.setdefault(plain_name(name), set()).add(person)
    by_id = any(person.platform_id for person in people)

    def alone(*names: str) -> Person | None:
        found = next((known[n] for n in map(plain_name, names) if n.strip("#") and n in known), ())
        return next(iter(found)) if len(found) == 1 else None

    def find(sent: Sender) -> Owners:
        if sent.platform and (by_id or not sent.name):
            return OWNERS[sent.platform](sent, alone(f"#{sent.platform_id}"), people)
        return Owners(list(filter(None, [alone(sent.student, sent.name)])))

    return [find(sent) for sent in senders]
