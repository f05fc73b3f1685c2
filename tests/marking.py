"""A class of written answers, graded and ready to mark. conftest.py loads the fixture."""

import base64
import contextlib
import io
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image

from course_utils.classroom.assignment import load_assignment
from course_utils.classroom.handout import handout
from course_utils.classroom.written import PLACEHOLDER

ASSIGNMENT = r"""
format = 1
name = "hw"
title = "Squares"
late_penalty_per_day = 0.1

[[question]]
id = "why"
points = 2
text = 'Why does $J(\theta)$ square the errors?'
answer = 'So that $e_1 + e_2$ cannot cancel.'
rubric = { "Errors cancel" = 1.5, "Large misses count more" = 0.5, "A slip" = -0.5 }
lesson = "03"
section = "A loss for each row"

[[choice]]
id = "convex"
points = 1
text = "Which is convex?"
options = ["This", "That"]
answer = "b"
"""


def png(size=(40, 20), colour="navy"):
    Image.new("RGB", size, colour).save(data := io.BytesIO(), "PNG")
    return base64.b64encode(data.getvalue()).decode()


def hostile(address):
    """Cells that would each run a script, or fetch from this address, if they were trusted."""
    run = f"window.ran=1;fetch('{address}/js')"
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="{run}">'
        f'<script>{run}</script><image href="{address}/svg"/>'
        f'<rect width="9" height="9" style="fill:url({address}/fill)"/></svg>'
    )
    html = (
        f'<script>{run}</script><img src=x onerror="{run}"><img src="{address}/img">'
        f'<img srcset="{address}/set"><link rel=stylesheet href="{address}/css">'
        f'<style>@import "{address}/import"; body {{ display: none }}</style>'
        f'<p style="background:url({address}/bg);position:fixed" id="saved">seen</p>'
        f'<iframe src="{address}/frame"></iframe><video poster="{address}/video"></video>'
        f'<meta http-equiv=refresh content="0;url={address}/go"><base href="{address}/">'
        f'<a href="javascript:{run}">a</a><table background="{address}/t"><tr><td>1</table>'
        f'<form action="{address}"><button data-key="f">x</button><input autofocus></form>{svg}'
        f'<math><mi href="{address}">x</mi><annotation><img src="{address}/m"></annotation></math>'
    )
    text = (
        f"{html}\n\n![]({address}/md) [b]({address}/link) ![](attachment:a.svg)\n\n"
        f"$\\text{{<img src={address}/tex onerror=alert(1)>}}$ $\\href{{{address}}}{{x}}$ "
        f'<img alt="$x$" src="$y$" title="$\\text{{" onerror="{run}}}$">'
    )
    outputs = [
        new_output("display_data", {form: data, "text/plain": "plain"})
        for form, data in {
            "text/html": html,
            "image/svg+xml": svg,
            "text/markdown": text,
            "application/javascript": run,
        }.items()
    ]
    return [
        new_markdown_cell(text, attachments={"a.svg": {"image/svg+xml": svg}}),
        new_code_cell(f"# {html}", outputs=[*outputs, new_output("stream", text=html)]),
    ]


@contextlib.contextmanager
def served(file, out):
    command = [sys.executable, "-m", "course_utils", "mark", file, out, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, server.stdout.readline().split()[-1]
        finally:
            server.kill()


@pytest.fixture
def hand_in(tmp_path, course):
    """Writes these students' answers, each a text or cells, and grades all that has come in."""
    (file := tmp_path / "hw.toml").write_text(ASSIGNMENT, encoding="utf-8")
    given = nbformat.writes(handout(load_assignment(file)))

    def grade(answers, choice='"b"', options=()):
        for name, answer in answers.items():
            notebook = nbformat.reads(given.replace("convex = ...", "convex = CHOSEN"), 4)
            for cell in notebook.cells:
                text = answer if isinstance(answer, str) else ""
                cell.source = cell.source.replace(PLACEHOLDER, text).replace("CHOSEN", choice)
            notebook.cells[4:4] = [] if isinstance(answer, str) else answer
            (path := tmp_path / "in" / f"{name}.ipynb").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")
        out = ["--out", tmp_path / "out", "--unconfined", *options]
        said, code = course("grade", file, tmp_path / "in", *out)
        assert code == 0, said
        return file, tmp_path / "out"

    return grade
