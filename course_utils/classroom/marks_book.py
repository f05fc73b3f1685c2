"""marks.csv, shared between the marking screen and a person who may have it open in a spreadsheet.

Each save goes to a journal first, and then to the file with its number. So a file that comes back
with an earlier number was saved from an earlier copy, and the later saves are merged into it.
"""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from .. import files
from ..errors import InputError
from .assignment import Assignment
from .marks_file import Entry, Key, Marks, edited, marks_text, parse_marks
from .results_folder import STATE, locked
from .sheets import read_bytes

FORMAT = 1
GROUPS = [("points", "rubric", "version"), ("comment",)]  # the fields that change together


def _merged(base: Entry, ours: Entry, theirs: Entry) -> Entry:
    """Where a person has changed the file, that stands."""
    for fields in GROUPS:
        if getattr(theirs, fields[0]) == getattr(base, fields[0]):
            theirs = theirs._replace(**{name: getattr(ours, name) for name in fields})
    return theirs


class Book:
    def __init__(self, out: Path, assignment: Assignment, students: Sequence[str]) -> None:
        self.out, self.assignment, self.students = out, assignment, students
        self.path, self.journal = out / "marks.csv", out / STATE / "saves.jsonl"
        self.trouble = ""  # why the file is behind the journal, if it is
        self._parsed: tuple[bytes, Marks] | None = None

    def _on_disk(self) -> bytes:
        return read_bytes(self.path) if self.path.exists() else marks_text([])

    def _parse(self, data: bytes) -> Marks:
        if not self._parsed or self._parsed[0] != data:
            self._parsed = data, parse_marks(data, self.assignment, self.students)
        return self._parsed[1]

    def _saves_after(self, number: int) -> list[tuple[int, list[list[Entry]]]]:
        found = []
        for line in reversed(
            self.journal.read_bytes().splitlines() if self.journal.exists() else []
        ):
            with contextlib.suppress(ValueError):  # a line that a crash cut short
                save = json.loads(line)
                if save["save"] <= number:
                    break
                found.append((save["save"], [[Entry(*e) for e in pair] for pair in save["rows"]]))
        return found[::-1]

    def _caught_up(self) -> Marks:
        """The file, with every save that it lacks."""
        while True:
            marks, self.trouble = self._parse(data := self._on_disk()), ""
            if not (saves := self._saves_after(marks.save)):
                return marks
            base: dict[Key, Entry] = {}
            ours: dict[Key, Entry] = {}
            for before, after in (pair for _, rows in saves for pair in rows):
                base.setdefault(before.key, before)
                ours[after.key] = after
            merged = (_merged(base[key], ours[key], marks.get(key)) for key in ours)
            new = edited(marks, [row for row in merged if row != marks.get(row.key)], saves[-1][0])
            marks = self._parse(new)
            try:
                if self._on_disk() != data:  # a person saved it while we worked
                    continue
                files.replace(self.path, new)
            except OSError as error:
                self.trouble = (
                    f"marks.csv cannot be written ({error.strerror}). Close your spreadsheet. "
                    "Your marks are kept, and will go into the file then."
                )
            return marks

    def read(self) -> Marks:
        with locked(self.out, "marks"):
            return self._caught_up()

    @contextlib.contextmanager
    def changing(self) -> Iterator[tuple[Marks, dict[Key, Entry]]]:
        """Yields the marks, and a place to put new rows. Those are on the disk when it ends."""
        with locked(self.out, "marks"):
            marks = self._caught_up()
            changes: dict[Key, Entry] = {}
            yield marks, changes
            if rows := {key: row for key, row in changes.items() if row != marks.get(key)}:
                self._save(marks, rows)

    def _save(self, marks: Marks, rows: Mapping[Key, Entry]) -> None:
        try:
            after = parse_marks(
                edited(marks.emptied(), rows.values(), 0), self.assignment, self.students
            )
        except InputError as error:
            raise InputError(
                f"That would spoil marks.csv: {str(error).partition(': ')[2]}"
            ) from None
        pairs = [[marks.get(key), after.get(key)] for key in rows]
        line = json.dumps({"format": FORMAT, "save": marks.save + 1, "rows": pairs})
        with self.journal.open("a", encoding="ascii") as journal:
            journal.write(f"\n{line}")
            journal.flush()
            os.fsync(journal.fileno())
        self._caught_up()
