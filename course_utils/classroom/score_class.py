"""Score every submission of a class, on all cores, keeping each result so that a run can resume."""

import contextlib
import dataclasses
import hashlib
import json
import logging
import os
import pickle
import queue
import site
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from nbformat import NotebookNode

from .. import files, notebook_files, shipped
from .assignment import Assignment
from .given_files import plain_path
from .handout import handout
from .mark import Mark
from .sandbox.confine import Walls
from .sandbox.runner import Runner
from .sandbox.trial import try_confinement
from .score_notebook import Result, Scorer
from .showing.answers import Answers, attached, blocks, is_in
from .showing.macros import definitions
from .submissions import Submission, Unreadable
from .which_notebook import Missing, Work, sort_out
from .written import Layout


def _fingerprint(assignment: Assignment, scorers: Mapping[str, Scorer], walls: Walls) -> str:
    """A digest of all that decides a result, apart from the submission and its login."""
    folders = map(Path, [*site.getsitepackages(), site.getusersitepackages()])
    installed = sorted(path.name for folder in folders for path in folder.glob("[!_]*"))
    known = {id: key for scorer in scorers.values() for id, key in scorer.keys.items()}
    keys = (known.get(id) or assignment.key(id, "anyone") for id in assignment.exercises)
    calls = [(key.inputs, key.wanted) for key in keys]  # which may come from any file
    worth = [
        (i.id, i.points, i.partial, i.task and i.task.terms)
        for i in assignment.items
        if i.automatic
    ]
    terms = [walls, installed, worth, assignment.name, assignment.limits, list(assignment.files)]
    digest = hashlib.sha256(repr(terms).encode() + pickle.dumps(calls))
    code = sorted([*shipped.PACKAGE.rglob("*.py"), *shipped.DATA.glob("*.csv")])
    taken = [scorer.lesson.path for scorer in scorers.values() if scorer.lesson]
    for path in [*assignment.private[1:], *assignment.files.values(), *code, *taken]:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _version(notebooks: list[NotebookNode], beside: list[bytes]) -> str:
    """Of the cells' text, and then of any pasted pictures and files that go with it."""
    texts = list(map(notebook_files.digest, notebooks))
    text = texts[0][:8] if len(texts) == 1 else notebook_files.fingerprint(" ".join(texts))
    pasted = [
        cell["attachments"] for one in notebooks for cell in one.cells if cell.get("attachments")
    ]
    more = hashlib.sha256(b"".join([json.dumps(pasted, sort_keys=True).encode(), *beside]))
    # The letter keeps a spreadsheet from seeing a number.
    return f"v{text}{more.hexdigest()[:4]}"


class _Batch:
    def __init__(self, assignment: Assignment, cache: Path, walls: Walls, rerun: bool) -> None:
        self.assignment, self.cache, self.rerun = assignment, cache, rerun
        self.scorers = {id: Scorer(assignment, id) for id in assignment.notebooks}
        self.fingerprint = _fingerprint(assignment, self.scorers, walls)
        self.layout = Layout([cell.source for cell in handout(assignment).cells])
        self.answers = Answers(cache / "answers")
        self.idle = queue.SimpleQueue[Runner]()

    def _scored(
        self, id: str, work: Work, beside: dict[str, bytes], student: str, logins: list[str]
    ) -> Result:
        cells = notebook_files.code_cells(work.notebook)
        theirs = {name: hashlib.sha256(data).hexdigest() for name, data in beside.items()}
        name = hashlib.sha256(ascii([self.fingerprint, id, cells, theirs, logins]).encode())
        saved = self.cache / f"{name.hexdigest()}.json"
        if not self.rerun:
            with contextlib.suppress(OSError, ValueError):
                return Result.from_dict(json.loads(saved.read_bytes()))
        runner = self.idle.get()
        try:
            result = self.scorers[id].score(runner, work.notebook, logins, beside)
        except OSError:
            raise
        except Exception as error:  # their written answers can still be marked
            logging.getLogger(__name__).exception("Grading %a failed.", student)
            reason = f"the grader or an exercise failed on it ({type(error).__name__})."
            result = self.scorers[id].not_graded(reason)
        finally:
            self.idle.put(runner)
        if any(mark.message for mark in result.marks.values()):
            files.replace(saved, json.dumps(dataclasses.asdict(result)))
        else:
            saved.unlink(missing_ok=True)
        return result

    def _add_written(self, result: Result, submission: Submission, work: Work) -> None:
        around = submission.around(work.name)

        def beside(name: str) -> bytes | None:
            with contextlib.suppress(KeyError, Unreadable):
                return submission.read(around[plain_path(name)])
            return None

        found, cells = self.layout.read(work.notebook), work.notebook.cells
        text = "\n".join(cell.source for cell in cells)
        macros = definitions(text) if "\\" in text else {}
        loose = [n for n in around if n not in self.assignment.files and not is_in(n, text)]
        result.attached = self.answers.put(attached(loose, beside))
        result.elsewhere = self.answers.put(blocks(found.elsewhere, beside, macros))
        for id, parts in found.answers.items():
            written, doubt = (
                self.answers.put(blocks(parts, beside, macros)),
                found.doubts.get(id, ""),
            )
            if result.attached and not (written or doubt):
                doubt = "Nothing is under the question, but other files were handed in."
            seen = [name.partition("-")[0] for name in (written, result.elsewhere, result.attached)]
            version = f"v{hashlib.sha256(ascii(seen).encode()).hexdigest()[:12]}"
            result.marks[id] = Mark(message=doubt, written=written, version=version)

    def result(self, submission: Submission, logins: list[str]) -> Result:
        result, notebooks, used = Result(), [], list[bytes]()
        if any(self.assignment.notebooks) or not submission.has_notebook:
            submission = submission.unzipped()
        for id, work in sort_out(submission, self.assignment).items():
            if isinstance(work, Missing):
                for item in self.assignment.notebooks[id]:
                    result.marks[item.id] = Mark(message=work.reason, absent=work.for_certain)
                continue
            code = "\n".join(notebook_files.code_cells(work.notebook))
            beside = submission.beside(work.name, code, self.assignment.files)
            one = self._scored(id, work, beside, submission.sender.student, logins)
            result.marks |= one.marks
            result.notes += [f"Lesson {id}: {note}" if id else note for note in one.notes]
            if not id and self.layout.questions:
                self._add_written(result, submission, work)
            notebooks.append(work.notebook)
            used += beside.values()
        result.version = _version(notebooks, used)
        return result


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
    count, cache = min(cores, len(work)), cache.absolute()
    secrets = [*assignment.private, *map(Path.absolute, private), cache]
    cache.mkdir(parents=True, exist_ok=True)

    def one(submission: Submission, logins: list[str]) -> Result:
        try:
            return batch.result(submission, logins)
        except Unreadable as reason:
            return Result(notes=[str(reason)])
        except OSError:
            raise
        except Exception as error:  # one submission never stops the batch
            logging.getLogger(__name__).exception("Grading %a failed.", submission.sender.student)
            return Result(notes=[f"Not graded: the grader failed on it ({type(error).__name__})."])
        finally:
            advance()

    with contextlib.ExitStack() as stack:
        runners = [stack.enter_context(Runner(assignment.limits, walls)) for _ in range(count)]
        stack.enter_context(assignment.at_home())
        batch = _Batch(assignment, cache, walls, rerun)
        if walls:
            try_confinement(runners[0], secrets, walls)
        for runner in runners:
            batch.idle.put(runner)
        pool = stack.enter_context(ThreadPoolExecutor(count))
        return list(pool.map(one, *zip(*work, strict=True)))  # if interrupted, it cancels the rest
