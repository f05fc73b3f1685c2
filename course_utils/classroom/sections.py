"""The tables of an assignment file, read so that each fault can be given its line."""

import difflib
import math
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any, NoReturn

from ..errors import InputError

NUMBER = (int, float)
WORDS = {
    str: "text in quotes",
    int: "a number",
    list: "a list",
    dict: "a table",
    bool: "true, or a table of mistakes and points",
}
# Between double quotes, TOML reads the start of \beta, \frac, \theta, \rho or \nabla as one control
# character. No text means that.
SWALLOWED = re.compile(
    r"[\b\f](?=[a-z])|\t(?=(heta|imes|ext[a-z]*|op|ilde|au|frac)(?![a-z]))"
    r"|\r(?=[A-Za-z])|\n(?=abla(?![a-z]))"
)
LETTERS = dict(zip("\b\f\t\r\n", "bftrn", strict=True))


class AssignmentError(InputError):
    """A fault in an assignment file, with its line."""


def nearest(word: str, among: Collection[str]) -> str:
    return f"The nearest: {', '.join(difflib.get_close_matches(word, among, cutoff=0))}."


def with_latex(text: str) -> str:
    return SWALLOWED.sub(lambda found: f"\\{LETTERS[found[0]]}", text).strip()


class Section:
    def __init__(self, path: Path, lines: list[str], start: int, values: Any) -> None:
        self.path, self.lines, self.start, self.values = path, lines, start, values

    @classmethod
    def of_file(cls, path: Path) -> "Section":
        try:
            text = path.read_text(encoding="utf-8-sig")
            return cls(path, text.splitlines(), 0, tomllib.loads(text))
        except UnicodeError:
            raise AssignmentError(f"{path.name} must be saved as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            advice = " Put text that holds LaTeX or a Windows path between '''single quotes'''."
            advice *= bool(re.search(r"\\|hex value", str(error)))
            raise AssignmentError(f"{path.name} is not valid TOML: {error}.{advice}") from None

    def fail(self, key: str, problem: str) -> NoReturn:
        after = enumerate(self.lines[self.start :], self.start)
        pattern = re.compile(rf"\s*\[*\"?{re.escape(key)}\"?\s*[=\]]")
        line = next((i for i, text in after if key and pattern.match(text)), self.start)
        raise AssignmentError(f"{self.path.name}, line {line + 1}: {problem}")

    def allow(self, *keys: str) -> None:
        if not isinstance(self.values, dict):
            self.fail("", "each item needs a [[section]] of its own.")
        for key in self.values:
            if key not in keys:
                self.fail(key, f"{key!r} is not a key here. {nearest(key, keys)}")

    def get(self, key: str, kinds: tuple[type, ...], default: Any = None) -> Any:
        if key not in self.values and default is None:
            self.fail("", f"{key} is missing.")
        value = self.values.get(key, default)
        if type(value) not in kinds:
            self.fail(key, f"{key} must be {WORDS[kinds[0]]}.")
        if type(value) in NUMBER and not 0 <= value < math.inf:
            self.fail(key, f"{key} must be 0 or more.")
        return value

    def prose(self, key: str, default: str | None = None) -> str:
        return with_latex(self.get(key, (str,), default))

    def texts(self, key: str, default: list[str] | None = None) -> list[str]:
        """One text stands for a list of one."""
        found = self.get(key, (list, str), default)
        if not all(isinstance(text, str) for text in found):
            self.fail(key, f"each of {key} must be text in quotes.")
        return [found] if isinstance(found, str) else found

    def points_by_name(self, key: str, least: float, most: float) -> dict[str, float]:
        for name, points in (found := self.get(key, (dict,), {})).items():
            if type(points) not in NUMBER or not least <= points <= most:
                self.fail(key, f"{name!r} must earn from {least:g} to {most:g} points.")
        return found

    def sections(self, key: str) -> list["Section"]:
        starts = [
            i for i, text in enumerate(self.lines) if re.match(rf"\s*\[\[\s*{key}\s*\]\]", text)
        ]
        if not isinstance(found := self.values.get(key, []), list):
            self.fail(key, f"each {key} needs a section of its own, headed [[{key}]].")
        return [
            Section(self.path, self.lines, [*starts[k:], 0][0], values)
            for k, values in enumerate(found)
        ]
