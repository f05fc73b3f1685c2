"""The lessons as a grader needs them: their titles and sections, and which code is ours."""

import ast
import functools
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from .. import shipped
from ..exercises import bank
from ..practice.authoring.source import names_in
from .sandbox.problems import MAX_PARSED


class _Statement(NamedTuple):
    text: str
    reads: set[str]
    sets: set[str]


def ids() -> list[str]:
    return [path.stem[:2] for path in shipped.lessons()]


class Lesson:
    def __init__(self, id: str) -> None:
        # Here, since nbformat takes seconds to import, and nbgrader's kernels have no need of it.
        from .. import notebook_files

        self.id, self.path = id, shipped.lessons()[ids().index(id)]
        self.exercises = [exercise.id for exercise in bank.set_in(id)]
        notebook = notebook_files.read(self.path)
        assert notebook
        self.title = notebook.cells[0].source.partition("\n")[0].partition("·")[2].strip()
        self.code = notebook_files.code_cells(notebook)
        self.headings: list[str] = []
        self.sections: dict[str, str] = {}  # by exercise
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                self.headings += re.findall(r"(?m)^## (.*)", cell.source)
            checked = (id for id in self.exercises if f'check("{id}"' in cell.source)
            self.sections |= dict.fromkeys(checked, "".join(self.headings[-1:]))

    @functools.cached_property
    def _ours(self) -> dict[str, list[_Statement]]:
        modules = set(
            re.findall(r"\w+", " ".join(re.findall(r"(?m)\bimport .*", "\n".join(self.code))))
        )

        def statements(cell: str) -> Iterator[_Statement]:
            for node in ast.parse(cell).body:
                reads, sets = names_in(text := ast.get_source_segment(cell, node) or "")
                # `plt.plot()` changes nothing that an answer could be made from.
                yield _Statement(
                    text, reads, sets - modules if isinstance(node, ast.Expr) else sets
                )

        return {cell: list(statements(cell)) for cell in self.code}

    def trimmed(self, cells: list[str]) -> list[str]:
        """All the student's cells, and of ours only what they need: no figure, and no training."""
        ours = [statement for cell in cells for statement in self._ours.get(cell, [])]
        theirs = (_reads(cell) for cell in cells if cell not in self._ours)
        wanted, before = set(self.exercises).union(*theirs), None
        while wanted != before:
            before = wanted
            wanted = wanted.union(*(one.reads for one in ours if one.sets & wanted))
        return [
            "\n".join(one.text for one in self._ours[cell] if one.sets & wanted)
            if cell in self._ours
            else cell
            for cell in cells
        ]


def _reads(cell: str) -> set[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            if len(cell) <= MAX_PARSED:
                return names_in(cell)[0]
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # it may hold a magic
        pass
    return set(re.findall(r"\w+", cell))


lesson = functools.cache(Lesson)
