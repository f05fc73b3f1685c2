"""The files that are handed out with a notebook, and lie beside each submission when it runs."""

import filecmp
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from .. import files
from .sections import Section

MAX_FILES = 2_000
MAX_BYTES = 1_000_000_000


def plain_path(name: str) -> str:
    return Path(os.path.normpath(name.replace("\\", "/"))).as_posix()


def read_files(top: Section, private: Sequence[Path]) -> dict[str, Path]:
    """By their names in a student's folder. A folder stands for all that is in it."""
    folder, found, size = top.path.parent.absolute(), {}, 0
    for name in map(plain_path, top.texts("files", [])):
        if Path(name).anchor or ".." in Path(name).parts:
            top.fail("files", f"{name} must be named by its path from the folder of this file.")
        if not (path := folder / name).exists():
            top.fail("files", f"there is no file {path}.")
        for file in filter(Path.is_file, path.rglob("*") if path.is_dir() else [path]):
            if any(part.startswith((".", "__pycache__")) for part in file.relative_to(path).parts):
                continue
            given = file.relative_to(folder).as_posix()
            for secret in (one for one in private if filecmp.cmp(file, one, shallow=False)):
                copy = f"is a copy of {secret.name}, which " * (not file.samefile(secret))
                why = "This file, your `own` file and each model's `test` are never handed out."
                top.fail("files", f"{given} {copy}is private. {why}")
            found[given], size = file, size + file.stat().st_size
            if len(found) > MAX_FILES or size > MAX_BYTES:
                top.fail("files", f"the limit is {MAX_FILES:,} files and {MAX_BYTES // 10**9} GB.")
    return dict(sorted(found.items()))


def hand_out(given: Mapping[str, Path], folder: Path) -> Iterator[tuple[Path, Path | None]]:
    """Copy them. Yields each, and the new name of any other file that was in its place."""
    for name, path in given.items():
        target, kept = folder / name, None
        if not (target.is_file() and filecmp.cmp(path, target, shallow=False)):
            kept = target.rename(files.beside(target, "old")) if target.exists() else None
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
        yield target, kept
