"""What happens in a submission's own process: run its cells, then observe its answers."""

import ast
import contextlib
import json
import linecache
import os
import re
import tempfile
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ...practice.running.chance import seeded
from ...practice.running.driving import driven
from ...practice.running.functions import plain_function
from ...practice.running.guard import input_refused
from ...practice.running.observe import Outcome, call, observe
from ...practice.running.plots import quiet
from ...practice.running.spies import Terms
from ...practice.running.tracing import Trace, fill_in
from . import confine, own_modules, wire
from .history import History, defines

# The grader does the checking, and an answer may not fetch a solution.
STOOD_IN_FOR = ("check_choice", "check_file", "check_form", "check_model")
PREAMBLE = f"""
import numpy as np
import course_utils as cu
cu.check = cu.hint = cu.quiz = cu.solution = cu.mine.save = lambda *_, **__: None
vars(cu).update(dict.fromkeys({STOOD_IN_FOR}, cu.check))
from course_utils import check, hint, mine
"""
HEADROOM = 100_000_000  # bytes
AROUND_A_CELL = re.compile(r"\A\s*%%(time|timeit|capture)\b.*")  # the cell runs as well without


class Shell(InteractiveShell):
    """Understands a notebook's magics, and passes over those that set up a screen or install."""

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in ("time", "timeit"):
            return super().run_line_magic("time", line, _stack_depth + 1)
        return None

    def system(self, cmd: str) -> None:
        return None


def shell() -> InteractiveShell:
    return Shell.instance(config=Config(HistoryManager={"enabled": False}))


def _apart(statement: ast.stmt) -> list[ast.stmt]:
    """One import that fails must not take the others on its line with it."""
    match statement:
        case ast.Import(names):
            parts: list[ast.stmt] = [ast.Import([alias]) for alias in names]
        case ast.ImportFrom(module, names, level):
            parts = [ast.ImportFrom(module, [alias], level) for alias in names]
        case _:
            return [statement]
    return [ast.copy_location(part, statement) for part in parts]


def _failure(error: BaseException) -> dict[str, str]:
    kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    module = error.name if isinstance(error, ModuleNotFoundError) else ""
    own = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
    lines = [linecache.getline(*place).strip() for place in own if place[0].startswith("cell ")]
    name = error.name if isinstance(error, NameError) else ""
    return {
        "error": kind.__name__,
        "module": str(module),
        "name": str(name),
        "text": str(error)[:300],
        "line": "".join(lines[-1:]),
    }


def _made(text: str) -> dict[str, Any]:
    exec(text, names := {"np": np})
    return names


class _Run:
    def __init__(self, job: dict[str, Any], events: IO[str], pulse: IO[bytes]) -> None:
        self.job, self.events, self.pulse, self.scratch = job, events, pulse, Path.cwd()
        self.names = shell().user_ns
        self.skip = {tuple(place): end for place, end in job["skip"]}
        self.inputs = {id: wire.unpack_inputs(asked[0]) for id, asked in job["observe"].items()}
        functions = [id for id, inputs in self.inputs.items() if any(inputs)]
        self.history = History(self.names, functions, self.inputs.keys() - functions)
        self.starters = {ast.dump(ast.parse(text).body[-1]) for text in job["starters"]}
        self.mended: dict[str, Any] = {}
        exec(PREAMBLE, self.names)

    def tell(self, **event: Any) -> None:
        if confine.overfull(
            self.scratch, self.job["given"]
        ):  # before the blame can pass to what comes next
            os._exit(1)
        print(json.dumps(event), file=self.events, flush=True)

    def begin(self, *place: Any) -> None:
        self.tell(at=place)
        self.pulse.write(b".")  # restarts the clock

    def statements(self, number: int, source: str) -> Iterator[tuple[tuple[int, int], ast.stmt]]:
        self.begin(number, -1)
        if (number, -1) in self.skip:
            return
        try:
            text = shell().transform_cell(AROUND_A_CELL.sub("", source))
            body = [part for statement in ast.parse(text).body for part in _apart(statement)]
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            self.tell(cell=number, **_failure(error))
            return
        linecache.cache[f"cell {number}"] = (len(text), None, text.splitlines(True), "")
        yield from (((number, k), statement) for k, statement in enumerate(body))

    def execute(self, place: tuple[int, int], statement: ast.stmt) -> dict[str, str]:
        """Run one statement, so that a failure costs only that. Returns what failed."""
        defined = defines(statement)
        is_starter = bool(defined) and ast.dump(statement) in self.starters
        if (is_starter and defined <= self.names.keys()) or place in self.skip:
            return {}
        self.names.update(self.mended)
        own_modules.replace(self.mended)
        self.tell(at=place)
        try:
            code = compile(ast.Module([statement], []), f"cell {place[0]}", "exec")
            with self.history.running(statement, code):
                exec(code, self.names)
        except MemoryError as error:
            # What it has filled would starve the rest, so have the notebook run again without it.
            self.names.clear()
            self.tell(cell=place[0], **_failure(error))
            os._exit(1)
        except BaseException as error:
            return _failure(error)
        if is_starter:
            self.history.starters += [self.names[name] for name in defined if name in self.names]
        return {}

    def mend(self) -> None:
        """A reference may import or read what lies beside the notebook, so it is confined too."""
        for name, text in self.job["mended"].items():
            with contextlib.suppress(Exception):  # it needs a file that is private
                self.mended[name] = _made(text)[name]
        self.tell(mended=list(self.mended))

    def cells(self) -> None:
        failed = [
            (place, statement, failure)
            for number, source in self.job["cells"]
            for place, statement in self.statements(number, source)
            if (failure := self.execute(place, statement))
        ]
        for place, statement, failure in failed:
            unset = [name for name in defines(statement) if self.names.get(name, ...) is ...]
            if failure["error"] == "NameError" and unset:  # a cell moved above what it needs
                self.pulse.write(b".")
                if not self.execute(place, statement):
                    continue
            self.tell(cell=place[0], **failure)

    def answer(self, id: str, version: int) -> None:
        """Each call has the time of a cell. From one that was stopped before, none is made."""
        made, stopped = 0, ""

        def timed_call(function: Any, args: Sequence[Any]) -> Outcome:
            nonlocal made, stopped
            made += 1
            if stopped := stopped or self.skip.get((id, version, made), ""):
                return Outcome("slow" if stopped == "slow" else "crash")
            self.begin(id, version, made)
            with input_refused():
                outcome = call(function, args)
            if outcome.error.endswith("MemoryError"):
                # One refused array costs nothing. If memory is full, this raises and we stop.
                bytearray(HEADROOM)
            return outcome

        _, terms, followed, use = self.job["observe"][id]
        answer = driven(
            _made(use)[re.findall(r"(?m)^def (\w+)", use)[-1]] if use else None, self.names[id]
        )
        record = observe(answer, self.inputs[id], Terms(*terms), timed_call=timed_call)
        self.tell(id=id, version=version, record=wire.pack(record))
        quick = record.took < self.job["limits"]["cell_seconds"] / 4
        function = plain_function(answer)
        if followed and function and quick and (id, version, 0) not in self.skip:
            self.begin(id, version, 0)
            with input_refused():
                fill_in(trace := Trace(), quiet(function), self.inputs[id][:followed], record)
            self.tell(id=id, version=version, trace=wire.pack_trace(trace))

    def answers(self) -> None:
        self.tell(login=str(self.names.get("LOGIN", "")))
        last = dict(self.names)
        own_modules.replace(self.mended)
        for id in self.inputs:
            earlier = self.history.earlier[id][::-1]
            needs, lacks = sorted(self.history.reach(id)), self.history.lacks(id)
            self.tell(
                id=id,
                needs=needs,
                lacks=lacks,
                earlier=len(earlier),
                home=own_modules.home(last.get(id)),
            )
            for version, names in enumerate([{}, *earlier] if self.job["earlier"] else [{}]):
                self.names.update(last | names | self.mended)
                if id in last or version:
                    self.answer(id, version)
        self.tell(done=True)

    def run(self) -> None:
        try:
            own_modules.admit(self.scratch)
            with seeded(0):
                self.mend()
            with seeded(0):
                self.cells()
            self.answers()
        except MemoryError:  # the submission has filled it, and is run again without that part
            pass
        except Exception:  # ours, since what the submission raises is caught where it is run
            self.tell(crashed=traceback.format_exc())


def run(folder: Path) -> None:
    """The folder holds job.json. Only its scratch/ is within the submission's reach."""
    job = json.loads((folder / "job.json").read_bytes())
    with Path(os.devnull).open("r+b") as nothing:
        for stream in (0, 1, 2):
            os.dup2(nothing.fileno(), stream)
    scratch = folder / "scratch"
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    with (
        (folder / "events").open("w", encoding="ascii") as events,
        (folder / "pulse").open("wb", 0) as pulse,
    ):
        submission = _Run(job, events, pulse)
        try:
            confine.limit(job["limits"]["memory_mb"], job["limits"]["total_seconds"])
            confine.confine(scratch, confine.Walls(job["walls"]))
        except Exception as error:
            submission.tell(unconfined=f"{type(error).__name__}: {error}")
        else:
            submission.tell(started=True)
            with contextlib.suppress(BaseException):
                submission.run()
    os._exit(0)  # without waiting for threads that the submission left running
