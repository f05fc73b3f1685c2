"""Writing a user's files: never over their work, and never text that a spreadsheet would run."""

import csv
import io
import itertools
import os
import uuid
from collections.abc import Iterable
from pathlib import Path


def beside(path: Path, label: str) -> Path:
    """The first of `name (label).ext`, `name (label 2).ext`, ... that is free."""
    labels = itertools.chain([label], (f"{label} {number}" for number in itertools.count(2)))
    names = (path.with_stem(f"{path.stem} ({label})") for label in labels)
    return next(name for name in names if not name.exists() and not name.is_symlink())


def replace(path: Path, content: str | bytes, when: float | None = None) -> None:
    """Write all of it or none of it. `when` is the time of change that the file is to show."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        if when is not None:
            os.utime(draft, (when, when))
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)  # the draft's name would mean nothing to the user
        raise
    finally:
        draft.unlink(missing_ok=True)


def clear_drafts(folder: Path) -> None:
    """Those that a kill left. Only for a folder in which nothing else is being written."""
    for draft in folder.glob(f".{'[0-9a-f]' * 32}.draft"):
        draft.unlink()


def as_text(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from reading text as a formula."""
    runs = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs else cell


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """For cells that are safe already. Any others need `as_csv`."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark to show accents


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    return csv_bytes(map(as_text, row) for row in rows)
