"""What each student is told: a page, or the same in a notebook where the platform needs one."""

import functools
import hashlib
import html
import json
import re
import unicodedata
from pathlib import Path
from typing import Any

from .. import notebook_files
from ..pages import render
from .assignment import Assignment
from .cohort import Grade
from .results_folder import STATE
from .rubric import lines_in, points_for
from .showing import markup
from .showing.answers import Answers

FORMULA = re.compile(r"(?s)<math( display=\"block\")?>.*?<annotation>(.*?)</annotation>.*?</math>")


class Pages:
    """Renders any page that shows this assignment's questions and answers."""

    def __init__(self, assignment: Assignment, out: Path) -> None:
        self.assignment, self.answers = assignment, Answers(out / STATE / "answers")

    def render(self, template: str, **values: Any) -> str:
        return render(
            template,
            assignment=self.assignment,
            prose=functools.partial(markup.prose, folder=self.assignment.path.parent),
            # A comment or a rubric line may quote a student, so it finds no picture of ours.
            remark=markup.prose,
            line=markup.line,
            code=markup.code,
            written=self.answers.get,
            lines_in=lines_in,
            points_for=points_for,
            **values,
        )


def page_names(grades: list[Grade]) -> dict[str, str]:
    """A file name for each student that is safe, and its own, on any system."""
    names, taken = {}, set()
    for grade in grades:
        letters = unicodedata.normalize("NFKD", grade.student).encode("ascii", "ignore").decode()
        name = re.sub(r"[^\w@.-]+", "_", letters).strip(".")[:60]
        if not name or name.casefold() in taken:
            name += "-" + hashlib.sha256(ascii(grade.student).encode()).hexdigest()[:8]
        taken.add(name.casefold())
        names[grade.student] = f"feedback/{name}.html"
    return names


def _one_line(page: str) -> str:
    """So that Markdown takes it all as HTML, and a student's text stays text."""
    kept = re.sub(r"(?s)<pre.*?</pre>", lambda pre: pre[0].replace("\n", "<br>"), page)
    return re.sub(r"[\r\n]+", " ", kept).replace("$", "&#36;").replace("\\", "&#92;")


def _as_notebook(page: str) -> str:
    """JupyterLab drops MathML, so each formula that we could draw goes back to being LaTeX."""
    first, *rest = FORMULA.split(page)
    source = _one_line(first)
    for block, tex, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        safe = " ".join(re.sub(r"(?<!\\)%.*|\\?\$", "", html.unescape(tex)).split())
        safe, dollars = safe.replace("<", r"\lt ").replace(">", r"\gt "), "$" * (1 + bool(block))
        source += f'<span class="mathjax_process tex2jax_process">{dollars}{safe}{dollars}</span>'
        source += _one_line(after)
    source = f'<div class="tex2jax_ignore mathjax_ignore">{source}</div>'
    cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}, "source": source}
    about = {"nbformat": 4, "nbformat_minor": 5, "metadata": notebook_files.KERNEL}
    return json.dumps({"cells": [cell], **about})


def feedback(
    grades: list[Grade], pages: Pages, paths: dict[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Each student's page by its path, and what the platform hands back by its name there."""
    texts, replies = {}, {}
    for grade in grades:
        if not grade.submission:
            continue
        sent, path = grade.submission.sender, paths[grade.student]
        texts[path] = pages.render("student", grade=grade)
        name = sent.reply_as if sent.platform else Path(path).name
        if name.lower().endswith(".ipynb"):
            replies[name] = _as_notebook(pages.render("student_marks", grade=grade))
        elif name and name not in replies:
            replies[name] = (
                pages.render("student", grade=grade.group) if grade.group else texts[path]
            )
    return texts, replies
