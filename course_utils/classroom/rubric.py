"""Rubric lines. A row of marks.csv holds its own in full, as `[+1] The unit [-0.5] A slip`."""

import re
from collections.abc import Mapping

WORTH = re.compile(r"\[([+-]\d+(?:\.\d+)?)\] ")
Lines = Mapping[str, float]  # each line's text, and its worth


def tidy_line(text: str) -> str:
    """On one line, with nothing that reads as the start of another, or a cell's end."""
    return WORTH.sub(r"(\1) ", " ".join(text.split()) + " ").rstrip(" ,;|")


def as_cell(lines: Lines) -> str:
    return " ".join(f"[{round(worth, 4) + 0:+g}] {text}" for text, worth in lines.items())


def lines_in(cell: str) -> dict[str, float]:
    _, *parts = WORTH.split(cell)
    return {text.strip(): float(worth) for worth, text in zip(parts[::2], parts[1::2], strict=True)}


def _start(lines: Lines, most: float) -> float:
    """Lines add up from 0. Deductions alone come off full marks."""
    return most if all(worth < 0 for worth in lines.values()) else 0


def points_for(lines: Lines, most: float) -> float | None:
    total = _start(lines, most) + sum(lines.values())
    return round(min(most, max(0, total)), 4) if lines else None


def working(lines: Lines, most: float) -> str:
    """The sum, written out, wherever a deduction makes its start matter."""
    terms = (f"{'−' if worth < 0 else '+'} {abs(worth):g}" for worth in lines.values())
    has_deduction = any(worth < 0 for worth in lines.values())
    return " ".join([f"{round(_start(lines, most), 2):g}", *terms]) * has_deduction
