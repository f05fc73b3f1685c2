"""The lines that each item offers. They come with `FULL`, whose worth is what they start from."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from ... import files
from ..items import Item
from ..marks_file import Entry
from ..rubric import FULL, GRADERS, Lines, lines_in, tidy_line, with_start


class Rubrics:
    def __init__(self, path: Path) -> None:
        self.path = path

    def _stored(self) -> dict[str, dict[str, float]]:
        return json.loads(self.path.read_bytes()) if self.path.exists() else {}

    def of(self, item: Item, entries: Iterable[Entry]) -> dict[str, float]:
        """Those that are listed, and any others in use. What marks.csv says of a worth holds."""
        listed = {tidy_line(text): worth for text, worth in item.rubric.items()}
        start = item.points if sum(listed.values()) < 0 else 0
        lines = {FULL: start} | self._stored().get(item.id, listed)
        cells = Counter(e.rubric for e in entries if e.item == item.id and e.points is not None)
        for cell, _ in reversed(cells.most_common()):
            lines |= with_start(lines_in(cell))
        lines.pop(GRADERS, None)
        return lines

    def keep(self, item: Item, lines: Lines) -> None:
        files.replace(self.path, json.dumps(self._stored() | {item.id: lines}))


def with_line(lines: Lines, old: str | None, new: Lines) -> dict[str, float]:
    """With `new` in the place of `old`, so that every line keeps its key."""
    parts = (new if text == old else {text: worth} for text, worth in lines.items())
    return {text: worth for part in parts for text, worth in part.items()}
