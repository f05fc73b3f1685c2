"""Run what each page shows: its Python blocks in order, and its `uv run course` lines."""

import re
import shlex
import shutil
import zipfile

import pytest

import course_utils as cu
from tools.site.packages import ROOT

BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?```(\w+)\n(.*?)```", re.S)
PAGES = [
    ROOT / "docs" / f"{name}.md"
    for name in ("learning", "fitting", "teaching", "assignments", "writing", "api")
]
GRADEBOOK = (
    'Student,ID,SIS Login ID,Section,Homework 1: gradient descent (8)\n"Doe, Jane",11,jdoe,A,\n'
)


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "teaching" / "README.md"], ids=lambda page: page.stem
)
def test_a_pages_examples_run(page, tmp_path, monkeypatch, course, answered):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    if page.parent.name == "teaching":
        shutil.copytree(page.parent, tmp_path, dirs_exist_ok=True)
    shutil.copy(cu.data_path("houses_train"), "houses.csv")
    shutil.copy(cu.data_path("houses_test"), "new.csv")
    (tmp_path / "gradebook.csv").write_text(GRADEBOOK)
    with zipfile.ZipFile("submissions.zip", "w") as archive:
        archive.writestr("doejane_11_5_hw1.ipynb", answered("jdoe"))
    names, ran = {}, 0
    for file, language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            with (tmp_path / file).open("a", encoding="utf-8") as target:
                target.write(text)
        if language == "python":
            (script := tmp_path / f"block{ran}.py").write_text(text, encoding="utf-8")
            exec(compile(text, script, "exec"), names)
            ran += 1
        if language == "console":  # a server, which has tests of its own
            continue
        for line in re.findall(r"^(?:uv run )?course (.*)", text, re.M):
            said, code = course(*shlex.split(line, comments=True))
            assert code == 0, (line, said)
            ran += 1
    assert ran
