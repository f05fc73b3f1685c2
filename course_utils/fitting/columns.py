"""One column as numbers or as labels. A cell is changed only by a rule that holds for them all."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..maths.inputs import Vector
from .cells import TableError
from .numerals import Numeral, is_gap, is_word, numeral

# Plain numbers, or each different cell once. A blank is NaN in both.
Cells: TypeAlias = np.ndarray | pd.Categorical

FEW_VALUES, MAX_CATEGORIES = 12, 60
STRAY_SHARE = 0.05
AS_A_UNIT = re.compile(r"[ °].*|[^A-Z]+|(?i:[kmgt](b|hz|w)|cc|hp|k[gm]|ml|mah)")
NO_NUMBER = Numeral(np.nan, np.nan, "")


def relabel(cells: Cells | pd.Series, change: Callable[[Any], Any]) -> pd.Categorical:
    """Change each different cell once. None or an empty text makes it a gap."""
    codes, old = pd.factorize(cells)
    changed = (None if (new := change(cell)) == "" else new for cell in old.tolist())
    recode, new = pd.factorize(np.array([*changed, None], dtype=object))
    return pd.Categorical.from_codes(recode[codes], pd.Index(new, dtype=object))


def counts(cells: pd.Categorical) -> np.ndarray:
    return np.bincount(cells.codes.astype(np.intp) + 1, minlength=len(cells.categories) + 1)[1:]


def is_whole(values: Vector) -> bool:
    return all((part == np.round(part)).all() for part in (values[:100], values))


def varies(values: Vector) -> bool:
    return bool(np.fmin.reduce(values) < np.fmax.reduce(values))


def unit_key(unit: str) -> str:
    """kg and KG are one unit, and so are year and years."""
    unit = unit.strip().casefold()
    return unit.removesuffix("s") if len(unit) > 2 else unit


@dataclass
class Column:
    """`values` are numbers, or positions in `levels`. A gap is NaN."""

    name: str
    values: Vector
    levels: list[str] | None = None
    unit: str = ""
    mark: str = ""  # the decimal mark, where the file shows it
    notes: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)  # words among the numbers, a row each
    suspects: list[float] = field(default_factory=list)  # values that may be codes for a gap
    gaps: set[str] = field(default_factory=set)  # codes for a gap, besides the usual ones
    had_gaps: bool = False  # before the rows were chosen

    def without(self, codes: Collection[str]) -> "Column":
        """With a gap wherever it has one of these numbers."""
        pairs = [(n.point, n.comma) for n in map(numeral, codes) if n]
        numbers = [b if np.isnan(a) or (self.mark == "," and a * b >= 0) else a for a, b in pairs]
        values = (
            np.where(np.isin(self.values, numbers), np.nan, self.values) if pairs else self.values
        )
        return replace(self, values=values, gaps={*self.gaps, *codes})


class Numerals:
    """The different cells of a column, each tried as a number."""

    def __init__(self, cells: pd.Categorical) -> None:
        self.cells, self.texts, self.rows = cells, cells.categories.to_numpy(), counts(cells)
        found = np.fromiter(
            (numeral(t) or NO_NUMBER for t in self.texts), "f8,f8,O", len(self.texts)
        )
        self.point, self.comma = found["f0"], found["f1"]
        self.readable = ~(np.isnan(self.point) & np.isnan(self.comma)) & (self.rows > 0)
        codes, spellings = pd.factorize(found["f2"])
        self.units = np.array([unit_key(unit) for unit in spellings], dtype=object)[codes]
        used = Counter(
            dict(zip(spellings, np.bincount(codes, self.rows * self.readable), strict=True))
        )
        self.unit = used.most_common(1)[0][0] if used else ""
        self.signs = sorted({unit.strip() for unit in +used if not is_word(unit)} - {""})
        # A word after a number is a unit only if the column has it: 5k among plain numbers is not.
        ours = self.units == unit_key(self.unit)
        if not is_word(self.unit):
            ours = ~np.array([is_word(unit) for unit in spellings], dtype=bool)[codes]
            self.unit = "".join(self.signs[:1])
        self.numbers = self.readable & (ours | ((self.point == 0) & (self.units == "")))
        self.words = ~self.numbers & (self.rows > 0)
        self.words[self.words] = [not is_gap(text) for text in self.texts[self.words]]

    @classmethod
    def of(cls, cells: pd.Categorical) -> "Numerals | None":
        """None for a column of labels, which a sample of its rows often shows at once."""
        sample = [c for c in cells[:: len(cells) // 300 + 1].dropna() if not is_gap(c)]
        if len(sample) > 50 and 4 * sum(bool(numeral(cell)) for cell in sample) < len(sample):
            return None
        return found if (found := cls(cells))._are_amounts() else None

    def _are_amounts(self) -> bool:
        numbers, words = self.rows[self.numbers], self.rows[self.words]
        few = words.sum() <= STRAY_SHARE * numbers.sum()
        if len(numbers) <= FEW_VALUES and is_word(self.unit):  # 1Fam and 2Fam are labels
            return not len(words) and bool(AS_A_UNIT.fullmatch(self.unit))
        has_digits = re.search(r"\d", "".join(map(str, self.texts[self.words][:9])))
        if len(numbers) <= FEW_VALUES and words.sum() > len(words):  # and so are 0, 1, 2 and 3+
            return few and not has_digits
        if has_digits and not few and FEW_VALUES < len(numbers) <= MAX_CATEGORIES - len(words):
            return words.sum() == len(words) <= 5  # <1, 1, 2, ... 20 and >20 are a scale of labels
        return few or (len(words) <= 5 and words.sum() <= numbers.sum())

    @property
    def marks(self) -> set[str]:
        """The decimal marks that its cells prove."""
        proofs = {".": np.isnan(self.comma), ",": np.isnan(self.point)}
        return {mark for mark, proves in proofs.items() if (proves & self.numbers).any()}

    def values(self, mark: str) -> Vector:
        first, second = (self.comma, self.point) if mark == "," else (self.point, self.comma)
        each = np.where(self.numbers, np.where(np.isnan(first), second, first), np.nan)
        return np.append(each, np.nan)[self.cells.codes]

    def require_one_unit(self, name: str) -> None:
        bare = self.numbers & (self.units == "") & (self.point != 0)
        if len(self.signs) > 1 or (self.signs == ["%"] and bare.any()):
            mixed = " and ".join([*self.signs, "plain numbers"][:2])
            raise TableError(f"Column {name!r} mixes {mixed}. Give all its cells one unit.")

    def settle_mark(
        self, name: str, given: str, in_file: Collection[str], separator: str, advice: str
    ) -> tuple[str, list[str]]:
        """How to read 1,234 or 1.234: as its column shows, or as given, or as the file does."""
        doubtful = self.numbers & (np.abs(self.point - self.comma) > 0)
        if len(self.marks) == 1:
            return min(self.marks), []
        if given or not doubtful.any():
            return given, []
        first, bare = (
            doubtful.argmax(),
            self.numbers & (self.point == self.comma) & (self.point > 0),
        )
        example, small = self.texts[first], np.fmin(abs(self.point), abs(self.comma))[doubtful]
        for_thousands = "," if "." in example else "."
        # Nobody who writes 950 as it is pads 2.33 to 2.330.
        looks_large = bare.any() and (
            (np.round(small * 1000) % 10 == 0).any() or np.median(self.point[bare]) > small.max()
        )
        likely = set(in_file)
        if (
            self.unit in ("$", "£")
            or separator == ","
            or (not likely and separator != ";" and "." in example)
        ):
            likely = {"."}
        if self.marks or len(likely) != 1 or (looks_large and for_thousands not in likely):
            raise TableError(
                f"In column {name!r}, {example} could be {self.point[first]:g} or "
                f"{self.comma[first]:g}. {advice}"
            )
        role = "a thousands separator" if for_thousands in likely else "a decimal mark"
        note = f"In {name!r}, took the mark in {example} for {role}; --decimal changes that."
        return min(likely), [note] * ("," in example or "," in in_file or separator in ";\t")
