"""An instructor's private file of exercises: running it, and saying what is wrong with it."""

import contextlib
import importlib
import pickle
import runpy
import sys
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..exercises import bank
from ..practice.authoring.exercise import Exercise
from ..practice.authoring.source import names_in
from ..practice.running.chance import seeded
from ..practice.running.data import difference
from ..practice.running.key import BrokenExercise, Key
from .literals import can_be_written
from .personal import personal_rows
from .sections import AssignmentError


@contextlib.contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """So that it finds its data and its modules, from wherever the command is run."""
    before, path, caching = set(sys.modules), sys.path[:], sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        with contextlib.chdir(folder):
            yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, caching
        for name in sys.modules.keys() - before:  # another assignment may have its own `helpers`
            file, top = getattr(sys.modules[name], "__file__", ""), name.partition(".")[0]
            if top != "course_utils" and str(file).startswith(str(folder / top)):
                del sys.modules[name]


def _told(error: Exception, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    said = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return f"{path.name}, line {line}: {said}" if line else said


def own_exercises(path: Path) -> dict[str, Exercise]:
    try:
        with seeded(0):
            names = runpy.run_path(str(path))
    except Exception as error:
        raise AssignmentError(_told(error, path)) from None
    public = bank.exercises().values()
    return {e.id: e for e in names.values() if isinstance(e, Exercise) and e not in public}


def personal_key(exercise: Exercise, login: str, question: str, seed: int = 0) -> Key:
    assert exercise.personal
    return Key(exercise.on(personal_rows(login, question, *exercise.personal)), seed)


def _drawn_twice(exercise: Exercise) -> list[Key]:
    if exercise.personal:
        return [personal_key(exercise, login, "") for login in "ab"]
    return [Key(exercise), Key(exercise, 1)]


def _fault(exercise: Exercise, keys: list[Key], others: Mapping[str, Exercise]) -> str:
    a, b = keys
    if exercise.personal:
        differ = difference(a.wanted[0], b.wanted[0], a.close)
        numbers = not a.holds_data  # two students' text may well be the same
        return "two logins get the same answer" if numbers and not differ else ""
    if exercise.kind != "value" and repr(a.inputs[0]) == repr(b.inputs[0]):
        return "its first probe is the students' sample, so it must be drawn from rng"
    if a.failures(a.run(exercise.reference)):
        return (
            "its reference fails its own test. Look at accept=, and at what it keeps between calls"
        )
    reads, sets = names_in(text := exercise.solution())
    if unlisted := sorted((reads - sets) & {*others, *bank.exercises()}):
        needed = ", ".join([*(step.id for step in exercise.uses), *unlisted])
        return f"its reference calls {' and '.join(unlisted)}, so give it uses=[{needed}]"
    try:
        pickle.dumps(a.inputs)
    except (pickle.PicklingError, AttributeError, TypeError):
        return "a probe holds a function or an object of your own. Pass that to the answer in use="
    names: dict[str, Any] = {"np": np}
    with seeded(0):
        exec(f"{text}\n{exercise.use_text}", names)
    if exercise.kind != "value" and not a.right(0, outcome := a.run(names[exercise.id])[0]):
        return f"its reference does not work when it is copied into a notebook ({outcome.text})"
    return ""


def _doubts(exercise: Exercise, keys: list[Key]) -> Iterator[str]:
    """A faulty mistake costs nobody a mark, unless `partial` names it. It is only never found."""
    if not can_be_written(keys[0].inputs[0]):
        yield f"The sample for {exercise.id} cannot be written as code, so students get no check."
    for k, (name, message, _) in enumerate(exercise.mistakes):
        runs = [(key, key.run(key.exercise.mistakes[k].function)) for key in keys]
        first, about = runs[0][1][0], f"Your mistake {name!r} in {exercise.id}"
        if first.error in ("NameError", "ModuleNotFoundError") or "positional arg" in first.text:
            yield f"{about} stops with {first.error}: {first.text}."
        elif not any(key.failures(run) or any(o.changed for o in run) for key, run in runs):
            yield f"{about} gives the right result on every probe, so whoever makes it passes."
        elif message == "None":
            yield f"{about} has no docstring, which is what a student would be told."


def vet(exercise: Exercise, path: Path, others: Mapping[str, Exercise]) -> tuple[str, list[str]]:
    """Why it cannot be set, if it cannot, and warnings. Both are found before it is handed out."""
    try:
        keys = _drawn_twice(exercise)
        return _fault(exercise, keys, others), list(_doubts(exercise, keys))
    except BrokenExercise as error:
        return str(error), []
    except Exception as error:
        return _told(error, path), []
