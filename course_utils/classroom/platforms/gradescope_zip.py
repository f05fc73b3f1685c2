"""A Gradescope autograder: the zip to upload. `gradescope.py` is what it runs."""

import importlib.util
import os
import re
import shutil
import sys
import tempfile
import zipfile
from importlib.metadata import requires
from pathlib import Path
from typing import Any

from ... import shipped
from ...errors import InputError
from ..assignment import Assignment, load_assignment
from ..sandbox.confine import readable

ASSIGNMENT = "assignment.toml"
SET_UP = """#!/usr/bin/env bash
set -euo pipefail
cd /autograder/source
apt-get update && apt-get install -y python3-pip libseccomp2
python3 -m pip install --target /opt/uv uv
# Not in root's home, since submissions may run as another user.
export UV_PYTHON_INSTALL_DIR=/opt/python
/opt/uv/bin/uv venv --python 3.12 venv
/opt/uv/bin/uv pip install --python venv -r requirements.txt
cp -r course_utils "$(venv/bin/python -c 'import site; print(site.getsitepackages()[0])')"
chmod -R a+rX venv
chmod a+x . ..
"""
RUN = """#!/usr/bin/env bash
cd "$(dirname "$0")"
source/venv/bin/python -m course_utils gradescope-run source/private/{assignment} .{flag}
"""


def _load(path: Path) -> tuple[Assignment, dict[str, Path]]:
    """The assignment, and the instructor's files that it reads, by the names that it gives them."""
    opened: list[str] = []
    folder = path.parent
    listening = True

    def listen(event: str, args: tuple[Any, ...]) -> None:
        if listening and event == "open" and not isinstance(args[0], int):
            opened.append(os.fsdecode(args[0]))

    sys.addaudithook(listen)  # which can never be removed
    try:
        assignment = load_assignment(path)
        with assignment.at_home():
            for id in assignment.exercises:
                key = assignment.key(id, "anyone")
                for mistake in key.exercise.mistakes:
                    key.run(mistake.function)
        opened += assignment.files
    finally:
        listening = False
    system = [*readable(), *map(Path, ["/proc", "/sys", "/etc", "/usr"])]
    names = (importlib.util.source_from_cache(n) if n.endswith(".pyc") else n for n in opened)
    found = {name: folder / name for name in names if (folder / name).is_file()}
    return assignment, {
        name: file
        for name, file in found.items()
        if not file.samefile(path) and not any(map(file.resolve().is_relative_to, system))
    }


def _gather(path: Path, private: Path) -> Assignment:
    """Copy the assignment and all that it reads, and see that the copy needs nothing else."""
    assignment, read = _load(path)
    shutil.copy(path, private / ASSIGNMENT)
    for name, file in read.items():
        # The autograder runs in this folder, so a relative name stays as it is.
        place = os.path.relpath(file, path.parent) if Path(name).is_absolute() else name
        if (target := (private / place).resolve()).is_relative_to(private):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, target)
    advice = f"Keep it in the folder of {path.name}, and name it by its path from there."
    try:
        _, needed = _load(private / ASSIGNMENT)
    except InputError as error:
        raise InputError(f"A file cannot be taken to Gradescope. {advice} {error}") from None
    if outside := [file for file in needed.values() if not file.resolve().is_relative_to(private)]:
        raise InputError(f"{outside[0]} cannot be taken to Gradescope. {advice}")
    return assignment


def build(path: Path, out: Path, confined: bool) -> Path:
    """The zip holds this very version of the course, so the marks are those of `course grade`."""
    package, flag = shipped.PACKAGE, "" if confined else " --unconfined"
    needed = [r for r in requires("lines-to-logits") or [] if not re.search("^jupyterlab", r)]
    scripts = {"setup.sh": SET_UP, "run_autograder": RUN.format(assignment=ASSIGNMENT, flag=flag)}
    with tempfile.TemporaryDirectory() as folder:
        private = Path(folder).resolve()
        target = out / f"{_gather(path.absolute(), private).name}-autograder.zip"
        out.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in scripts.items():
                script = zipfile.ZipInfo(name)
                script.external_attr = 0o100755 << 16
                archive.writestr(script, text)
            archive.writestr("requirements.txt", "\n".join(needed) + "\n")
            for file in filter(Path.is_file, private.rglob("*")):
                archive.write(file, "private" / file.relative_to(private))
            for file in [*package.rglob("*.py"), *package.glob("templates/*")]:
                if not file.is_relative_to(shipped.UNIT):
                    archive.write(file, file.relative_to(package.parent))
            for file in [*filter(Path.is_file, shipped.DATA.iterdir()), *shipped.lessons()]:
                archive.write(file, f"course_utils/{file.parent.name}/{file.name}")
    return target
