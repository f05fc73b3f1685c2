"""The grader's side of running a submission. All that comes back is treated as untrusted."""

import contextlib
import json
import os
import re
import shutil
import site
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from ... import shipped
from ...errors import InputError
from ...practice.running.observe import Record
from ...practice.running.spies import Terms
from ...practice.running.tracing import Trace
from . import problems, wire
from .confine import FULL, LEAST_SIZE, Walls

KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
SET_VARIABLES = {
    "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1", "MPLBACKEND": "Agg", "MPL_IGNORE_SYSTEM_FONTS": "1",
    "PYTHONUTF8": "1", "PYTHONHASHSEED": "0", "JOBLIB_MULTIPROCESSING": "0",
}  # fmt: skip
# Slow to import. From the first notebook that names one, its parts are loaded once for all.
HEAVY = {
    "scipy": "special linalg optimize stats",
    "sklearn": "metrics linear_model preprocessing model_selection pipeline ensemble",
    "statsmodels": "api formula.api",
}


class NotConfined(InputError):
    """Submissions cannot be confined here."""


class Limits(NamedTuple):
    cell_seconds: float = 10
    total_seconds: float = 120
    memory_mb: float = 1024


class Request(NamedTuple):
    """How to call an answer. By default it is a value, which is only read."""

    inputs: list[tuple[Any, ...]] = [()]
    terms: Terms = Terms()
    followed: int = 0  # how many of the first calls are also to be traced
    use: str = ""  # code that ends by defining the function through which it is tried


@dataclass
class Run:
    records: dict[str, Record] = field(default_factory=dict)  # of each answer as it is at the end
    earlier: dict[str, dict[int, Record]] = field(default_factory=dict)  # if asked; 1 is the newest
    traces: dict[tuple[str, int], Trace] = field(default_factory=dict)  # by id and version, from 0
    changed: set[str] = field(default_factory=set)  # the answers that have earlier versions
    needs: dict[str, list[str]] = field(default_factory=dict)
    lacks: dict[str, list[str]] = field(default_factory=dict)  # modules, as they are to be shown
    homes: dict[str, str] = field(default_factory=dict)  # the modules that define answers
    problems: dict[int, str] = field(default_factory=dict)  # by code cell, counted from 1
    reasons: dict[int, str] = field(default_factory=dict)  # for those problems, where we know one
    unread: set[int] = field(default_factory=set)  # the cells that are not Python
    skip: list[tuple[Any, str]] = field(default_factory=list)  # where it was stopped, and why
    mended: list[str] = field(default_factory=list)  # the names that were in fact replaced
    login: str = ""
    finished: bool = False

    def is_blank(self, id: str) -> bool:
        """Whether a value is still `...`, and no statement has tried to make it anything else."""
        record = self.records.get(id)
        untouched = self.needs.get(id) == [id] and id not in self.changed
        return bool(record and record.outcomes[0].is_blank and untouched)

    @property
    def notes(self) -> list[str]:
        return [
            f"Code cell {number} {problem}." for number, problem in sorted(self.problems.items())
        ]


Files = Mapping[str, Path | bytes]  # by their paths from the notebook
NO_FILES: Files = {}


def modules_in(files: Files) -> list[str]:
    """The text of those that are the student's."""
    theirs = (data for name, data in files.items() if name.endswith(".py"))
    return [data.decode(errors="replace") for data in theirs if isinstance(data, bytes)]


def _lay_out(files: Files, scratch: Path) -> int:
    """Copies, which a submission may change. Returns what they count for against its room."""
    scratch.mkdir()
    for name, content in files.items():
        (target := scratch / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copyfile(content, target)
        else:
            target.write_bytes(content)
    return sum(max(path.stat().st_size, LEAST_SIZE) for path in scratch.rglob("*"))


class Runner:
    """Runs one submission at a time, each in a process of its own."""

    def __init__(self, limits: Limits, walls: Walls = FULL) -> None:
        self.limits, self.walls = limits, walls
        self._home = Path(tempfile.mkdtemp(prefix="course-")).resolve()
        environment = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
        environment["PYTHONUSERBASE"] = site.getuserbase()  # for an install with pip --user
        if str(shipped.PACKAGE.parent) not in site.getsitepackages():
            environment["PYTHONPATH"] = str(shipped.PACKAGE.parent)  # this very copy of the course
        homes = dict.fromkeys(
            ["HOME", "USERPROFILE", "MPLCONFIGDIR", "IPYTHONDIR"], str(self._home)
        )
        self._server = subprocess.Popen(
            [sys.executable, "-m", f"{__package__}.server"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=self._home,
            env=environment | SET_VARIABLES | homes, start_new_session=True,
        )  # fmt: skip
        self._ready = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.communicate()
        with contextlib.suppress(RecursionError):  # from folders nested a thousand deep
            shutil.rmtree(self._home, ignore_errors=True)

    def _ask(self, *message: object) -> str:
        assert self._server.stdin and self._server.stdout
        self._ready = self._ready or bool(self._server.stdout.readline())
        print(json.dumps(message), file=self._server.stdin, flush=True)
        if not (reply := self._server.stdout.readline().strip()):
            raise OSError("The process that runs submissions has stopped. Run the command again.")
        return reply

    def _once(
        self, job: dict[str, Any], files: Files, seconds: float
    ) -> tuple[list[dict[str, Any]], str]:
        code = "".join([*(source for _, source in job["cells"]), *modules_in(files)])
        modules = [f"{top}.{part}" for top in HEAVY if top in code for part in HEAVY[top].split()]
        with tempfile.TemporaryDirectory(dir=self._home, ignore_cleanup_errors=True) as name:
            folder = Path(name)
            job["given"] = _lay_out(files, folder / "scratch")
            for empty in ("events", "pulse"):
                (folder / empty).touch()
            (folder / "job.json").write_text(json.dumps(job), encoding="ascii")
            end = self._ask(name, modules, job["given"], self.limits.cell_seconds, seconds)
            events = list(_events(folder / "events"))
        if not events or "started" not in events[0]:
            raise NotConfined(events[0]["unconfined"] if events else "the process did not start")
        return events, end

    def run(
        self,
        cells: list[str],
        starters: list[str],
        requests: Mapping[str, Request],
        mended: Mapping[str, str] = {},
        earlier: bool = False,
        skip: Collection[tuple[Any, str]] = (),
        files: Files = NO_FILES,
    ) -> Run:
        """Run the cells and observe the answers. After a hang or a crash, run again without it.

        `mended` maps names to code whose definitions replace the submission's own. `earlier` asks
        for every version of an answer, and `skip` is what another run has had to leave out.
        """
        run, spent = Run(skip=list(skip)), 0.0
        job = {
            "cells": list(enumerate(cells, 1)), "starters": starters, "mended": dict(mended),
            "observe": {id: [wire.pack_inputs(r.inputs), *r[1:]] for id, r in requests.items()},
            "limits": self.limits._asdict(), "walls": self.walls.value, "skip": run.skip,
            "earlier": earlier,
        }  # fmt: skip
        stops = {
            "slow": f"ran for over {self.limits.cell_seconds:g} s",
            "overfull": "wrote too many or too large files",
            "ended": "crashed Python",
        }
        own = wire.OwnText([*cells, *modules_in(files)])
        while not run.finished and len(run.skip) < 50:
            began = time.monotonic()
            events, end = self._once(job, files, self.limits.total_seconds - spent)
            spent += time.monotonic() - began
            place = _digest(events, run, requests, cells, own, self.limits.cell_seconds)
            stuck = place is None or place in (known for known, _ in run.skip)
            if run.finished or stuck or spent >= self.limits.total_seconds:
                break
            run.skip.append((place, end))
            if isinstance(place[0], int):
                run.problems.setdefault(place[0], stops[end])
        return run


def _events(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as file:
        for line in file:
            try:
                event = json.loads(line)
            except (ValueError, RecursionError):
                continue
            if isinstance(event, dict):
                yield event


def _digest(
    events: list[dict[str, Any]],
    run: Run,
    requests: Mapping[str, Request],
    cells: list[str],
    own: wire.OwnText,
    seconds: float,
) -> Any:
    """Fill in the run, and return the last place that it reached."""
    place: Any = None
    for event in events:
        match event:
            case {"at": [str(id), int(), int()]} if id in requests:
                place = event["at"]
            case {"at": [int(cell), int()]} if 0 < cell <= len(cells):
                place = event["at"]
            case {"cell": int(cell), "error": str(error)} if 0 < cell <= len(cells):
                if cell not in run.problems:
                    run.problems[cell] = problems.of_cell(event, cells[cell - 1], own)
                    run.reasons[cell] = problems.reason(event, own)
                    run.unread |= {cell} if error in problems.NOT_PYTHON else set()
            case {"mended": list(names)}:
                run.mended = list(map(str, names))
            case {"login": str(login)}:
                run.login = login[:200]
            case {"id": str(id), "needs": list(needs), "lacks": list(lacks)} if id in requests:
                run.needs[id] = [str(name) for name in needs]
                run.lacks[id] = [problems.module(module, own) for module in lacks[:5]]
                run.homes[id] = str(event.get("home"))
                run.changed |= {id} if event.get("earlier") else set()
            case {"id": str(id), "version": int(version), "record": data} if id in requests:
                record = wire.read_record(data, requests[id].inputs, seconds, own)
                if version:
                    run.earlier.setdefault(id, {})[version] = record
                else:
                    run.records[id] = record
                for outcome in record.outcomes:
                    if outcome.error in ("ModuleNotFoundError", "ImportError"):
                        module = [None, *re.findall(r"'([\w.]+)'", outcome.text)][-1]
                        run.lacks.setdefault(id, []).append(problems.module(module, own))
            case {"id": str(id), "version": int(version), "trace": data} if id in requests:
                run.traces[id, version] = wire.read_trace(data, requests[id].followed, own)
            case {"crashed": str(trace)}:
                shown = "\n".join(ascii(line)[1:-1] for line in trace[-3000:].splitlines())
                raise RuntimeError(f"The submission's process says that our code failed:\n{shown}")
            case {"done": True}:
                run.finished = True
    return place
