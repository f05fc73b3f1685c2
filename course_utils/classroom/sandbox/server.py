"""A process that has the libraries loaded, and starts and times one child for each job.

A forked child keeps all that its parent ever held. So this is a fresh process with a bare
environment, which is told a folder's name and which libraries to load. It never reads a
submission, a key or a result.
"""

import contextlib
import gc
import importlib
import json
import multiprocessing
import multiprocessing.connection
import os
import sys
import time
from pathlib import Path

from . import confine, inside


def _queued(pid: int) -> float:
    """The seconds for which a process has waited for a free core, which count against no cell."""
    with contextlib.suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9
    return 0


def supervise(folder: Path, given: int, cell_seconds: float, total_seconds: float) -> str:
    """Run a job to its end, and say how it came: `ended` by itself, too `slow`, or `overfull`."""
    method = "fork" if sys.platform == "linux" else "spawn"
    child = multiprocessing.get_context(method).Process(target=inside.run, args=(folder,))  # type: ignore[attr-defined]
    grader, pulses, queued = os.getppid(), 0, 0.0
    began = last_pulse = time.monotonic()
    child.start()
    try:
        while child.is_alive():
            if multiprocessing.connection.wait([child.sentinel], 0.05):
                time.sleep(0.001)  # it is on its way out
            now, queued = time.monotonic(), max(queued, _queued(child.pid))
            if (count := (folder / "pulse").stat().st_size) != pulses:
                pulses, last_pulse = count, now - queued
            stuck = pulses and now - queued - last_pulse > cell_seconds
            if stuck or now - began > total_seconds or os.getppid() != grader:
                return "slow"
            if confine.overfull(folder / "scratch", given):
                break
        return "overfull" if confine.overfull(folder / "scratch", given) else "ended"
    finally:
        child.kill()
        child.join()


def _load(modules: list[str]) -> None:
    for name in (name for name in modules if name not in sys.modules):
        with contextlib.suppress(Exception):  # the child meets the same fault, and reports it
            importlib.import_module(name)
        gc.freeze()


def main() -> None:
    importlib.import_module("matplotlib.pyplot")
    # Or every child would load these for itself. `progress` needs nbformat, which is slow.
    course = importlib.import_module("course_utils")
    for name in {*course.__all__, "mine"} - {*inside.STOOD_IN_FOR, "progress"}:
        getattr(course, name)
    inside.shell()
    with contextlib.suppress(Exception):  # the child meets the same fault, and reports it
        confine.prepare()
    gc.freeze()  # or a child's first collection copies every page
    print("ready", flush=True)
    for line in sys.stdin:
        folder, modules, *limits = json.loads(line)
        _load(modules)
        print(supervise(Path(folder), *limits), flush=True)


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError):  # the grader was killed
        main()
    os._exit(0)
