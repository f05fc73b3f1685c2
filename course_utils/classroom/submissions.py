"""Submissions from a Canvas or Moodle zip, or from a folder. An archive is read, never unpacked."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable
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
MAX_NOTEBOOK = 30_000_000  # bytes, and of any other file
MAX_ZIPS = 5  # of one student's own, that are opened
MAX_NOTEBOOKS = 200, 200_000_000  # files and bytes
MAX_BESIDE = 200, 100_000_000
EVERYTHING = ("**/*",)
UPLOADED_AS: dict[str, Callable[[str], str]] = {
    "canvas": canvas.uploaded_as,
    "moodle": moodle.uploaded_as,
}


class Unreadable(Exception):
    """Why a student's work cannot be graded as it is."""


@dataclass(eq=False)
class Submission:
    sender: Sender
    files: dict[str, Callable[[], IO[bytes]]] = field(default_factory=dict)

    @classmethod
    def in_folder(
        cls, student: str, folder: Path, patterns: Iterable[str] = EVERYTHING
    ) -> "Submission":
        return cls(Sender(student), _in_folder(folder, patterns))

    @property
    def names(self) -> list[str]:
        """Its sender's, and those of its files or folder as the download shows them."""
        return [self.sender.student, *map(_filed_as, self.files)]

    @property
    def has_notebook(self) -> bool:
        return any(name.lower().endswith(".ipynb") for name in self.files)

    def unzipped(self) -> "Submission":
        """With the contents of the student's own zips, each as a folder."""
        files = dict(self.files)
        for name in [name for name in files if name.lower().endswith(".zip")][:MAX_ZIPS]:
            try:
                inside = _members(io.BytesIO(self.read(name, MAX_BESIDE[1])), listed([name]))
            except InputError as error:
                if not self.has_notebook:
                    raise Unreadable(str(error)) from None
            else:
                files |= {f"{name}/{path}": file for path, file in inside.items()}
        return Submission(self.sender, files)

    def notebooks(self) -> dict[str, NotebookNode | None]:
        """By file name, with None for one that cannot be read."""
        names = [name for name in self.files if name.lower().endswith(".ipynb")]
        if not names:
            raise Unreadable(f"No notebook among the files: {listed(self.files)}.")
        if len(names) > MAX_NOTEBOOKS[0]:
            raise Unreadable(f"There are more than {MAX_NOTEBOOKS[0]} notebooks.")
        found, room = {}, MAX_NOTEBOOKS[1]
        for name in names:
            found[name] = notebook_files.parse(data := self.read(name))
            if (room := room - len(data)) < 0:
                raise Unreadable(
                    f"The notebooks are over the limit of {MAX_NOTEBOOKS[1] // 10**6} MB."
                )
        return found

    def read(self, name: str, most: int = 0) -> bytes:
        """Nothing, if the file is damaged."""
        most = most or MAX_NOTEBOOK
        try:
            with self.files[name]() as file:
                data = file.read(most + 1)
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
            return b""
        if len(data) > most:
            raise Unreadable(f"{listed([name])} is over the limit of {most // 10**6} MB.")
        return data

    def around(self, notebook: str) -> dict[str, str]:
        """The other files in a notebook's folder and below, by the paths that the student gave."""
        undo = UPLOADED_AS.get(self.sender.platform, str)
        folder = PurePosixPath(undo(notebook)).parent
        paths = {name: PurePosixPath(undo(name)) for name in self.files}
        return {
            str(path.relative_to(folder)): name
            for name, path in paths.items()
            if folder in path.parents and path.suffix.lower() != ".ipynb"
        }

    def beside(self, notebook: str, code: str, given: Collection[str]) -> dict[str, bytes]:
        """The modules and data that the code names, or that those name in turn.

        A module of theirs replaces one that was `given`, but their copy of the data does not.
        """
        left, found = self.around(notebook), {}
        usable = [path for path in left if path.endswith(".py") or path not in given]
        while named := [path for path in usable if path not in found and _is_named(path, code)]:
            for path in named:
                found[path] = self.read(left[path])
                code += found[path].decode(errors="replace") if path.endswith(".py") else ""
                if len(found) > MAX_BESIDE[0] or sum(map(len, found.values())) > MAX_BESIDE[1]:
                    limit = f"{MAX_BESIDE[0]} files or {MAX_BESIDE[1] // 10**6} MB"
                    raise Unreadable(f"What the notebook uses is past the limit of {limit}.")
        return found


def _is_named(path: str, code: str) -> bool:
    file = PurePosixPath(path)
    if file.suffix != ".py":
        return file.name in code
    return (file.parent.name if file.stem == "__init__" else file.stem) in code


def listed(names: Iterable[str]) -> str:
    return ", ".join(PurePosixPath(name).name for name in list(names)[:5])


def _is_clutter(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return any(
        part.startswith(".") or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in parts
    )


def _members(path: Path | IO[bytes], called: str) -> dict[str, Callable[[], IO[bytes]]]:
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise InputError(f"{called} is neither a folder nor a readable zip file.") from None
    members = [member for member in archive.infolist() if not member.is_dir()]
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_UNPACKED:
        raise InputError(
            f"{called} is past the limit of {MAX_FILES:,} files or {MAX_UNPACKED // 10**9} GB "
            "unpacked."
        )
    files: dict[str, Callable[[], IO[bytes]]] = {}
    for member in members:
        name = member.filename.replace("\\", "/")
        if re.search(r"^/|^\w:/|(^|/)\.\.(/|$)", name):
            raise InputError(f"{called} is refused: {name!r} points outside the archive.")
        if name in files:
            raise InputError(f"{called} is refused: it holds {name!r} twice.")
        if not _is_clutter(name):
            files[name] = lambda member=member: archive.open(member)  # type: ignore[misc]
    return files


def _in_zip(path: Path) -> dict[str, Callable[[], IO[bytes]]]:
    files = _members(path, path.name)
    top = {name.partition("/")[0] for name in files}
    if len(top) == 1 and len(files) > 1 and not any(map(moodle.sender, files)):
        return {name.partition("/")[2]: file for name, file in files.items()}  # a zipped folder
    return files


def _in_folder(
    folder: Path, patterns: Iterable[str] = EVERYTHING
) -> dict[str, Callable[[], IO[bytes]]]:
    def opener(path: Path) -> Callable[[], IO[bytes]]:
        def open_inside() -> IO[bytes]:
            if path.is_symlink() or not path.is_file():
                raise OSError  # a link could point at the answer key, or at another student's work
            return path.open("rb")

        return open_inside

    paths = (
        p
        for pattern in patterns
        for p in folder.glob(pattern)
        if not p.is_dir() or (p.parent == folder and not any(p.iterdir()))
    )
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: opener(path.absolute()) for name, path in named.items() if not _is_clutter(name)}


def _filed_as(name: str) -> str:
    path = PurePosixPath(name)
    return path.parts[0] if len(path.parts) > 1 else path.stem


def collect(path: Path) -> list[Submission]:
    found: dict[str, Submission] = {}
    for name, file in sorted((_in_folder(path) if path.is_dir() else _in_zip(path)).items()):
        # Moodle's names can fit both patterns.
        sent = moodle.sender(name) or canvas.sender(name) or Sender(_filed_as(name))
        key = sent.student if sent.platform else sent.student.casefold()
        submission = found.setdefault(key, Submission(sent))
        submission.files[name] = file
        known = submission.sender
        submission.sender = known._replace(
            late=known.late or sent.late,
            reply_as=min(known.reply_as, sent.reply_as, key=lambda n: (not n, n.endswith(".zip"))),
        )
    if not found:
        raise InputError(f"{path} holds no submissions.")
    return list(found.values())
