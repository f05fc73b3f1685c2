"""Submissions from a Canvas or Moodle zip, or from a folder. An archive is read, never unpacked."""

import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from nbformat import NotebookNode

from .. import notebook_files
from ..errors import InputError
from .platforms import canvas, moodle
from .platforms.common import Sender

MAX_FILES = 50_000
MAX_UNPACKED = 10_000_000_000
MAX_NOTEBOOK = 30_000_000


class Unreadable(Exception):
    """Why a student's work cannot be graded as it is."""


@dataclass(eq=False)
class Submission:
    sender: Sender
    files: dict[str, Callable[[], IO[bytes]]] = field(default_factory=dict)

    @classmethod
    def in_folder(cls, student: str, folder: Path) -> "Submission":
        return cls(Sender(student), _in_folder(folder))

    @property
    def names(self) -> list[str]:
        """Its sender's, and those of its files or folder as the download shows them."""
        return [self.sender.student, *map(_filed_as, self.files)]

    def notebook(self) -> NotebookNode:
        names = [name for name in self.files if name.lower().endswith(".ipynb")]
        if not names:
            raise Unreadable(f"No notebook among the files: {_listed(list(self.files))}.")
        found = {}
        for name in names:
            notebook = self._read(name)
            found[notebook_files.digest(notebook) if notebook else name] = notebook
            if len(found) > 1:
                raise Unreadable(
                    f"Several different notebooks: {_listed(names)}. Remove all but one."
                )
        if notebook is None:
            raise Unreadable(f"{_listed(names)} cannot be read as a notebook.")
        return notebook

    def _read(self, name: str) -> NotebookNode | None:
        try:
            with self.files[name]() as file:
                data = file.read(MAX_NOTEBOOK + 1)
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
            return None
        if len(data) > MAX_NOTEBOOK:
            raise Unreadable(f"{_listed([name])} is over the limit of {MAX_NOTEBOOK // 10**6} MB.")
        return notebook_files.parse(data)


def _listed(names: list[str]) -> str:
    return ", ".join(PurePosixPath(name).name for name in names[:5])


def _is_clutter(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return any(
        part.startswith(".") or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in parts
    )


def _in_zip(path: Path) -> dict[str, Callable[[], IO[bytes]]]:
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise InputError(f"{path.name} is neither a folder nor a readable zip file.") from None
    members = [member for member in archive.infolist() if not member.is_dir()]
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_UNPACKED:
        raise InputError(
            f"{path.name} is past the limit of {MAX_FILES:,} files or {MAX_UNPACKED // 10**9} GB "
            "unpacked."
        )
    files: dict[str, Callable[[], IO[bytes]]] = {}
    for member in members:
        name = member.filename.replace("\\", "/")
        if re.search(r"^/|^\w:/|(^|/)\.\.(/|$)", name):
            raise InputError(f"{path.name} is refused: {name!r} points outside the archive.")
        if name in files:
            raise InputError(f"{path.name} is refused: it holds {name!r} twice.")
        if not _is_clutter(name):
            files[name] = lambda member=member: archive.open(member)  # type: ignore[misc]
    top = {name.partition("/")[0] for name in files}
    if len(top) == 1 and len(files) > 1 and not any(map(moodle.sender, files)):
        return {name.partition("/")[2]: file for name, file in files.items()}  # a zipped folder
    return files


def _in_folder(folder: Path) -> dict[str, Callable[[], IO[bytes]]]:
    def opener(path: Path) -> Callable[[], IO[bytes]]:
        def open_inside() -> IO[bytes]:
            if path.is_symlink() or not path.is_file():
                raise OSError  # a link could point at the answer key, or at another student's work
            return path.open("rb")

        return open_inside

    paths = (
        p
        for p in folder.rglob("*")
        if not p.is_dir() or (p.parent == folder and not any(p.iterdir()))
    )
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: opener(path) for name, path in named.items() if not _is_clutter(name)}


def _filed_as(name: str) -> str:
    path = PurePosixPath(name)
    return path.parts[0] if len(path.parts) > 1 else path.stem


def collect(path: Path) -> list[Submission]:
    found: dict[str, Submission] = {}
    for name, file in sorted((_in_folder if path.is_dir() else _in_zip)(path).items()):
        # Moodle's names can fit both patterns.
        sent = moodle.sender(name) or canvas.sender(name) or Sender(_filed_as(name))
        key = sent.student if sent.platform else sent.student.casefold()
        submission = found.setdefault(key, Submission(sent))
        submission.files[name] = file
        known = submission.sender
        submission.sender = known._replace(
            late=known.late or sent.late, reply_as=known.reply_as or sent.reply_as
        )
    if not found:
        raise InputError(f"{path} holds no submissions.")
    return list(found.values())
