"""`course mark` in Chromium, for a class of 300: python -m benchmarks.marking [FOLDER]

Each student has five written answers with mathematics. One in five pastes a photograph of a page
into the first, and all save a plot in the second. Four are marked already when the clock starts.
"""

import base64
import csv
import io
import os
import re
import secrets
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import numpy as np
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_output
from nbgrader.api import Gradebook
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from course_utils.classroom.written import PLACEHOLDER

STUDENTS, QUESTIONS = 300, 5
COURSE, NBGRADER = ([sys.executable, "-m", name] for name in ("course_utils", "nbgrader"))
QUESTION = """
[[question]]
id = "q{}"
points = 2
text = 'Derive the gradient of $J(\\theta)$.'
answer = '$$\\nabla J = \\frac1m X^\\top (X\\theta - y)$$'
rubric = {{ "Uses the chain rule" = 1.5, "Keeps the factor" = 0.5 }}
"""
ANSWER = r"""Let $e = X\theta - y$, so that the cost is **half** the mean of $e_i^2$. Then
\begin{align} J &= \frac{1}{2m} \sum_{i=1}^m e_i^2 \\ \nabla J &= \frac1m X^\top e \end{align}
This is answer number """
# From a key to the frame after the one in which the new answer, with its pictures, is drawn.
NEXT = """async () => {
  const answer = document.getElementById("answer"), before = answer.firstChild;
  const began = performance.now(), frame = () => new Promise(requestAnimationFrame);
  for (const key of ["1", "Enter"])
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  while ([null, before].includes(answer.firstChild)) await frame();
  await Promise.all([...answer.querySelectorAll("img")].map((image) => image.decode()));
  await frame();
  const shown = performance.now() - began;
  while (document.getElementById("saved").textContent !== "Saved") await frame();
  return [shown, performance.now() - began];
}"""


def photograph(seed: int) -> str:
    rng = np.random.default_rng(seed)
    page = Image.fromarray(rng.integers(205, 225, (4000, 3000), np.uint8))
    for row in range(300, 3000, 150):
        ImageDraw.Draw(page).line(
            [(x, row + int(rng.integers(60))) for x in range(200, 2700, 25)], 0, 6
        )
    page.save(data := io.BytesIO(), "JPEG")
    return base64.b64encode(data.getvalue()).decode()


def make_class(root: Path) -> None:
    questions = "".join(map(QUESTION.format, range(QUESTIONS)))
    (root / "hw.toml").write_text(f'format = 1\nname = "hw"\n{questions}', encoding="utf-8")
    subprocess.run([*COURSE, "assign", "hw.toml", "--out", "."], cwd=root, check=True)
    (figure := Figure()).subplots().scatter(*np.random.default_rng(0).normal(size=(2, 300)))
    figure.savefig(data := io.BytesIO(), format="png")
    plot = new_output("display_data", {"image/png": base64.b64encode(data.getvalue()).decode()})
    (root / "in").mkdir()
    for student in range(STUDENTS):
        notebook = nbformat.read(root / "hw.ipynb", 4)
        cells = [cell for cell in notebook.cells if PLACEHOLDER in cell.source]
        for cell in cells:
            cell.source = cell.source.replace(PLACEHOLDER, f"{ANSWER}{student}.")
        if student % 5 == 0:
            cells[0].source += "\n\n![](attachment:page.jpg)"
            cells[0].attachments = {"page.jpg": {"image/jpeg": photograph(student)}}
        drawn = new_code_cell("plt.scatter(x, y)", outputs=[plot])
        notebook.cells.insert(notebook.cells.index(cells[1]), drawn)
        nbformat.write(notebook, root / "in" / f"s{student:03}.ipynb")


def timed(root: Path) -> None:
    for what in ("Grading", "Grading again"):
        began = time.perf_counter()
        subprocess.run(
            [*COURSE, "grade", "hw.toml", "in", "--out", "out"],
            cwd=root,
            capture_output=True,
            check=True,
        )
        print(f"{what}: {time.perf_counter() - began:.1f} s")
    with (path := root / "out" / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    with path.open("w", encoding="utf-8", newline="") as file:
        done = ([*row[:2], "" if row[1] == "q0" else "2", *row[3:]] for row in rows[2:])
        csv.writer(file).writerows([*rows[:2], *done])
    began, command = time.perf_counter(), [*COURSE, "mark", "hw.toml", "out", "--no-browser"]
    with (
        subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        assert server.stdout
        try:
            (page := browser.new_page()).goto(server.stdout.readline().split()[-1])
            page.wait_for_selector("#answer math")
            print(f"From the command to the first answer: {time.perf_counter() - began:.1f} s")
            times = []
            for k in range(STUDENTS - 1):
                page.wait_for_timeout(4_500 * (k % 50 == 49))  # a pause starts a rewrite
                times.append(page.evaluate(NEXT))
        finally:
            began = time.perf_counter()
            server.send_signal(signal.SIGINT)
        server.wait()
        print(f"From Ctrl+C to the finished results: {time.perf_counter() - began:.1f} s")
    for what, own in zip(["Next answer", "Saved"], zip(*times, strict=True), strict=True):
        print(f"{what}: median {statistics.median(own):.0f} ms, worst {max(own):.0f} ms")


def formgrader(root: Path, size: int = 20) -> None:
    """nbgrader's page for marking by hand, on the first students' answers, until it has loaded."""
    for command in (
        [*COURSE, "assign", "hw.toml", "--out", ".", "--nbgrader"],
        [*NBGRADER, "generate_assignment", "hw"],
    ):
        subprocess.run(command, cwd=root, check=True, capture_output=True)
    for path in sorted((root / "in").iterdir())[:size]:
        notebook = nbformat.read(root / "release/hw/hw.ipynb", 4)
        answers = (cell for cell in nbformat.read(path, 4).cells if ANSWER in cell.source)
        places = (cell for cell in notebook.cells if "YOUR ANSWER" in cell.source)
        for place, answer in zip(places, answers, strict=True):
            place.source, place.attachments = answer.source, answer.get("attachments", {})
        (folder := root / "submitted" / path.stem / "hw").mkdir(parents=True)
        nbformat.write(notebook, folder / "hw.ipynb")
    subprocess.run([*NBGRADER, "autograde", "hw"], cwd=root, check=True, capture_output=True)
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        ids = [one.id for one in book.notebook_submissions("hw", "hw")]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    token, home, times = secrets.token_hex(), f"http://127.0.0.1:{port}/formgrader", []
    options = [f"--port={port}", f"--IdentityProvider.token={token}", "--allow-root"]
    command = [sys.executable, "-m", "jupyter_server", *options]
    with (
        subprocess.Popen(command, cwd=root, stderr=subprocess.DEVNULL) as server,
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        try:
            time.sleep(15)
            (page := browser.new_page()).route(re.compile(r"//(?!127\.)"), lambda r: r.abort())
            for id in ids:
                began = time.perf_counter()
                page.goto(f"{home}/submissions/{id}/?token={token}")
                page.wait_for_selector("input.score")
                times.append(1000 * (time.perf_counter() - began))
        finally:
            server.kill()
    print(f"nbgrader: median {statistics.median(times[1:]):.0f} ms, worst {max(times[1:]):.0f} ms")


def main() -> None:
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as name:
        (root := Path(sys.argv[1] if sys.argv[1:] else name)).mkdir(exist_ok=True)
        make_class(root)
        timed(root)
        formgrader(root)


if __name__ == "__main__":
    main()
