"""Score every notebook of a class, on all cores, keeping each result so that a run can resume."""

import contextlib
import dataclasses
import hashlib
import json
import logging
import os
import pickle
import queue
import site
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from nbformat import NotebookNode

from .. import files, notebook_files, shipped
from .assignment import Assignment
from .sandbox.confine import Walls
from .sandbox.runner import Runner
from .sandbox.trial import try_confinement
from .score_notebook import Result, Scorer
from .submissions import Submission, Unreadable
from .verdict import Mark


def _fingerprint(scorer: Scorer, walls: Walls) -> str:
    """A digest of all that decides a result, apart from the submission and its login."""
    assignment = scorer.assignment
    folders = map(Path, [*site.getsitepackages(), site.getusersitepackages()])
    installed = sorted(path.name for folder in folders for path in folder.glob("[!_]*"))
    keys = (scorer.keys.get(id) or assignment.key(id, "anyone") for id in assignment.exercises)
    calls = [(key.inputs, key.expected) for key in keys]  # which may come from any file
    worth = [(item.id, item.points, item.partial) for item in scorer.items]
    terms = [walls, installed, worth, assignment.name, assignment.limits]
    digest = hashlib.sha256(repr(terms).encode() + pickle.dumps(calls))
    code = sorted([*shipped.PACKAGE.rglob("*.py"), *shipped.DATA.glob("*.csv")])
    for path in [*filter(None, [assignment.own]), *code]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def score_class(
    assignment: Assignment,
    cache: Path,
    private: Sequence[Path],
    walls: Walls,
    work: Sequence[tuple[Submission, list[str]]],
    advance: Callable[[], None] = lambda: None,
    rerun: bool = False,
) -> list[Result]:
    """A result for each (submission, logins). No submission may be able to read `private`."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    count, idle = min(cores, len(work)), queue.SimpleQueue[Runner]()

    def scored(submission: Submission, notebook: NotebookNode, logins: list[str]) -> Result:
        cells = notebook_files.code_cells(notebook)
        name = hashlib.sha256(ascii([fingerprint, cells, logins]).encode())
        saved = cache / f"{name.hexdigest()}.json"
        if not rerun:
            with contextlib.suppress(OSError, ValueError):
                data = json.loads(saved.read_bytes())
                return Result(
                    {id: Mark(**mark) for id, mark in data["marks"].items()}, data["notes"]
                )
        runner = idle.get()
        try:
            result = scorer.score(runner, notebook, logins)
        except OSError:
            raise
        except Exception as error:  # one submission never stops the batch
            logging.getLogger(__name__).exception("Grading %a failed.", submission.sender.student)
            result = scorer.not_graded(
                f"the grader or an exercise failed on it ({type(error).__name__})."
            )
        finally:
            idle.put(runner)
        if any(mark.message for mark in result.marks.values()):
            files.replace(saved, json.dumps(dataclasses.asdict(result)))
        else:
            saved.unlink(missing_ok=True)
        return result

    def one(submission: Submission, logins: list[str]) -> Result:
        try:
            notebook = submission.notebook()
            result = scored(submission, notebook, logins)
        except Unreadable as reason:
            return Result(notes=[str(reason)])
        finally:
            advance()
        scorer.add_written(result, notebook)
        # The letter keeps a spreadsheet from seeing a number.
        result.version = f"v{notebook_files.digest(notebook)[:8]}"
        return result

    with contextlib.ExitStack() as stack:
        runners = [stack.enter_context(Runner(assignment.limits, walls)) for _ in range(count)]
        scorer = Scorer(assignment)
        fingerprint = _fingerprint(scorer, walls)
        cache.mkdir(parents=True, exist_ok=True)
        if walls:
            secrets = [assignment.path, *filter(None, [assignment.own]), *private, cache]
            try_confinement(runners[0], secrets, walls)
        for runner in runners:
            idle.put(runner)
        pool = stack.enter_context(ThreadPoolExecutor(count))
        return list(pool.map(one, *zip(*work, strict=True)))  # if interrupted, it cancels the rest
