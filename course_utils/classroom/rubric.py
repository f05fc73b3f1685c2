"""Rubric lines. A row of marks.csv holds its own in full, as `[+1] The unit [-0.5] A slip`.

They add up from 0. A mark that starts elsewhere says so in its first line, one of `STARTS`.
"""

import re
from collections.abc import Mapping

WORTH = re.compile(r"\[([+-]\d+(?:\.\d+)?)\] ")
STARTS = FULL, GRADERS = "Full marks to start", "The grader's mark"
Lines = Mapping[str, float]  # each line's text, and its worth


def tidy_line(text: str) -> str:
    """On one line, with nothing that reads as the start of another, or a cell's end."""
    return WORTH.sub(r"(\1) ", " ".join(text.split()) + " ").rstrip(" ,;|")


def as_cell(lines: Lines) -> str:
    kept = ((text, worth) for text, worth in lines.items() if worth or text != FULL)
    return " ".join(f"[{round(worth, 4) + 0:+g}] {text}" for text, worth in kept)


def lines_in(cell: str) -> dict[str, float]:
    _, *parts = WORTH.split(cell)
    return {text.strip(): float(worth) for worth, text in zip(parts[::2], parts[1::2], strict=True)}


def with_start(lines: Lines) -> dict[str, float]:
    """A cell leaves out a start from 0."""
    return {FULL: 0, **lines} if lines and GRADERS not in lines else dict(lines)


def chosen(lines: Lines) -> dict[str, float]:
    """Those that a person puts on an answer."""
    return {text: worth for text, worth in lines.items() if text not in STARTS}


def points_for(lines: Lines, most: float) -> float | None:
    return round(min(most, max(0, sum(lines.values()))), 4) if lines else None


def working(lines: Lines) -> str:
    """The sum, written out, wherever its start matters."""
    start, worths = sum(lines.get(name, 0) for name in STARTS), chosen(lines).values()
    terms = (f"{'−' if worth < 0 else '+'} {abs(worth):g}" for worth in worths)
    return " ".join([f"{round(start, 2):g}", *terms]) * (start > 0 or min(worths, default=0) < 0)
