"""Writing a results folder: one grader at a time, over nobody's work, and safe to kill."""

import contextlib
import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from .. import files
from ..errors import InputError

STATE = ".grader"  # the folder for what the grader remembers between runs


@contextlib.contextmanager
def held(out: Path) -> Iterator[None]:
    (out / STATE).mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / STATE / "lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another grader is at work on {out}. Wait for it to finish.") from None
    with lock:
        yield


def locked(out: Path, what: str) -> FileLock:
    """The grader and the marking screen take turns at the `marks`, and at the other `results`."""
    (out / STATE).mkdir(parents=True, exist_ok=True)
    return FileLock(out / STATE / f"{what}.lock")


def is_among(path: Path, inputs: Sequence[Path]) -> bool:
    return path.exists() and any(path.samefile(other) for other in inputs)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def replace_files(out: Path, contents: Mapping[str, bytes], inputs: Sequence[Path]) -> list[Path]:
    """Replace the last run's files. Returns the new names of any that had been edited."""
    if clashes := [name for name in contents if is_among(out / name, inputs)]:
        raise InputError(f"The results would replace your {out / clashes[0]}. Give another --out.")
    store = out / STATE / "written.json"  # for each file, the digests by which it is ours
    before = json.loads(store.read_bytes()) if store.exists() else {}
    after = {name: _digest(content) for name, content in contents.items()}
    ours = {name: f"{before.get(name, '')} {after.get(name, '')}" for name in before | after}
    files.replace(store, json.dumps(ours))  # first, so that a kill leaves no file unexplained
    kept = []
    for name, digests in ours.items():
        path = out / name
        if path.exists() and not is_among(path, inputs):
            if (found := _digest(path.read_bytes())) not in digests:
                kept.append(path.rename(files.beside(path, "edited")))
            elif name not in contents:
                path.unlink()
            elif found == after[name]:
                continue
        if name in contents:
            path.parent.mkdir(exist_ok=True)
            files.replace(path, contents[name])
    files.replace(store, json.dumps(after))
    with locked(out, "marks"):  # whose draft would be taken for one that a kill left
        for folder in {(out / name).parent for name in contents}:
            files.clear_drafts(folder)
    return kept
