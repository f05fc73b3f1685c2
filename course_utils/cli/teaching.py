"""The instructor's commands."""

import functools
import shlex
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from .. import shipped
from ..errors import InputError

if TYPE_CHECKING:
    from ..classroom.assignment import Assignment

app = typer.Typer()

File = Annotated[Path, Argument(metavar="HW.toml", help="The assignment file.")]
Out = Annotated[Path, Option(metavar="DIR", help="The folder to write to.")]
Unconfined = Annotated[bool, Option("--unconfined", help="Let students' code do all that you can.")]


def _report_saved(target: Path, kept: Path | None) -> None:
    if kept:
        print(f"The file that was there had been edited, and is now {kept}")
    print(f"Wrote {target}")


def _hand_out(assignment: "Assignment", target: Path, kept: Path | None) -> None:
    """The notebook is written. Its files go beside it."""
    from ..classroom.given_files import hand_out

    _report_saved(target, kept)
    for path, old in hand_out(assignment.files, target.parent):
        _report_saved(path, old)
    for line in assignment.warnings:
        print(line)


@app.command()
def unit(folder: Annotated[Path, Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Copy the four-week unit: schedule, assignments and rubric."""
    shutil.copytree(shipped.UNIT, folder, ignore=shutil.ignore_patterns("__pycache__"))
    print(f"Start with {folder / 'README.md'}")


@app.command()
def assign(
    file: File,
    out: Out,
    nbgrader: Annotated[
        bool, Option("--nbgrader", help="Write a source notebook for nbgrader.")
    ] = False,
) -> None:
    """Build the notebook to hand out."""
    from ..classroom.assignment import load_assignment
    from ..classroom.handout import handout, save
    from ..classroom.platforms.nbgrader import source_notebook

    assignment = load_assignment(file)
    folder = out / "source" / assignment.name if nbgrader else out
    target = folder / f"{assignment.name}.ipynb"
    _hand_out(
        assignment, target, save((source_notebook if nbgrader else handout)(assignment), target)
    )


@app.command()
def key(
    file: File,
    out: Out,
    login: Annotated[str, Option(help="Whose personal questions to answer.")] = "example",
) -> None:
    """Build the answer key, with every solution filled in."""
    from ..classroom.assignment import load_assignment
    from ..classroom.handout import handout, save

    assignment = load_assignment(file)
    target = out / f"{assignment.name}-key.ipynb"
    _hand_out(assignment, target, save(handout(assignment, solved=True, login=login), target))


@app.command()
def grade(
    file: File,
    submissions: Annotated[Path, Argument(help="A zip from Canvas or Moodle, or a folder.")],
    out: Out,
    gradebook: Annotated[
        Path | None, Option(help="The CSV downloaded from Canvas or Moodle.")
    ] = None,
    roster: Annotated[
        Path | None, Option(help="A table of logins, if no gradebook has them.")
    ] = None,
    column: Annotated[
        str | None,
        Option(help="The gradebook's column to fill.", show_default="the assignment's title"),
    ] = None,
    rescale: Annotated[
        bool, Option("--rescale", help="Scale totals to the gradebook's maximum.")
    ] = False,
    rerun: Annotated[
        bool, Option("--rerun", help="Run every submission again, changed or not.")
    ] = False,
    unconfined: Unconfined = False,
) -> None:
    """Grade a class: grades.csv, feedback pages and report.html."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from ..classroom.assignment import load_assignment
    from ..classroom.cohort import gather
    from ..classroom.gradebook import Gradebook
    from ..classroom.report import write_results
    from ..classroom.results_folder import STATE, held
    from ..classroom.roster import read_roster, with_logins
    from ..classroom.sandbox.confine import FULL, NO_WALLS
    from ..classroom.score_class import score_class
    from ..classroom.submissions import collect

    assignment = load_assignment(file)
    if out.resolve().is_relative_to(submissions.resolve()):
        raise InputError("--out must not be inside the folder of submissions.")
    book = Gradebook(gradebook, assignment, column, rescale) if gradebook else None
    listed = read_roster(roster) if roster else []
    people = with_logins(book.people, listed) if book else listed
    found = collect(submissions)
    inputs = [path for path in (file, submissions, gradebook, roster) if path]
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with held(out):
        with Progress(*columns, console=Console(stderr=True)) as bar:
            advance = functools.partial(bar.advance, bar.add_task("Grading", total=len(found)))
            walls = NO_WALLS if unconfined else FULL
            score = functools.partial(
                score_class, assignment, out / STATE, inputs, walls, advance=advance, rerun=rerun
            )
            cohort = gather(assignment, found, people, out, score)
        cohort.inputs = [str(path.absolute()) for path in inputs]
        cohort.gradebook = (column, rescale) if gradebook else None
        grades, remarks = write_results(assignment, out, cohort, gradebook)
    for line in assignment.warnings + remarks:
        print(line)
    waiting = sum(entry.total is None for entry in grades)
    print(
        f"{len(grades) - waiting} of {len(grades)} students have a total."
        + " The notes in grades.csv say why the others have none." * bool(waiting)
    )
    print(f"Open {out / 'report.html'}")
    if any(entry.total is None and entry.submission for entry in grades):
        print(f"To mark what waits for you: course mark {shlex.join([str(file), str(out)])}")


@app.command()
def mark(
    file: File,
    results: Annotated[Path, Argument(metavar="RESULTS", help="The --out of `course grade`.")],
    port: Annotated[
        int, Option(min=0, max=65535, help="Listen on this port.", show_default="a free one")
    ] = 0,
    browser: Annotated[bool, Option(help="Open the page in your browser.")] = True,
) -> None:
    """Mark the written answers, and all else that waits for you, in one screen."""
    import asyncio
    import threading
    import webbrowser

    from ..classroom.marking.desk import Desk
    from ..classroom.marking.server import serve

    say = functools.partial(print, flush=True)

    def ready(address: str) -> None:
        say(f"Mark at {address}\nEach mark is saved as you give it. Press Ctrl+C here to finish.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    desk = Desk(file, results.absolute())
    asyncio.run(serve(desk, port, ready, say))
    desk.refresh()
    done = sum(grade.total is not None for grade in desk.grades)
    say(f"{done} of {len(desk.grades)} students have a total. All in {results} is up to date.")


@app.command()
def gradescope(
    file: File,
    out: Out,
    unconfined: Annotated[
        bool, Option("--unconfined", help="Let students' code use the network and start programs.")
    ] = False,
) -> None:
    """Build an autograder to upload to Gradescope."""
    from ..classroom.platforms.gradescope_zip import build

    print(f"Wrote {build(file, out, not unconfined)}")


@app.command(hidden=True)
def gradescope_run(file: File, root: Path, unconfined: Unconfined = False) -> None:
    """What the autograder runs for one submission."""
    from ..classroom.platforms.gradescope import run

    run(file, root, not unconfined)
