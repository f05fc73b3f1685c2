"""Labels as categories: when two spellings are one label, and which label comes first."""

import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from .cells import some
from .columns import STRAY_SHARE, Column, counts
from .gap_codes import is_code
from .numerals import is_gap, numeral

# A letter stands for its word only in a column that has nothing but these.
SYNONYMS = [
    {"yes": "yes", "y": "yes", "true": "yes", "no": "no", "n": "no", "false": "no"},
    {"true": "yes", "t": "yes", "yes": "yes", "false": "no", "f": "no", "no": "no"},
    {"male": "male", "m": "male", "female": "female", "f": "female"},
]


def _plain(label: str) -> str:
    if (number := numeral(label)) and number.point == number.point and not number.unit:
        return f"{number.point:.17g}"
    text = unicodedata.normalize("NFKC", label).casefold()
    return text.removesuffix(".") or text


def _synonyms(labels: Sequence[str]) -> dict[str, str]:
    plain = {_plain(label) for label in labels if not is_gap(label)}
    return next((words for words in SYNONYMS if plain <= words.keys()), {})


def _key_for(labels: Sequence[str]) -> Callable[[str], str]:
    synonyms = _synonyms(labels)
    return lambda label: synonyms.get(plain := _plain(label), plain)


def gap_like(labels: Sequence[str]) -> list[str]:
    """Those that elsewhere mean a gap: NA, or -99 among words."""
    numbers = [label for label in labels if numeral(label)]
    codes = numbers if all(map(is_code, numbers)) and len(numbers) < len(labels) else []
    return [label for label in labels if is_gap(label) or label in codes]


def _order(label: str) -> tuple[float, str, str]:
    number = numeral(label)
    value = number.point if number and not number.unit else np.nan
    return np.inf if np.isnan(value) else value, label.casefold(), label


def _is_word(label: str) -> bool:
    """Capitals change the meaning of a code such as Aa or BBB, and not that of a word."""
    letters = re.findall(r"[^\W\d_]", label.casefold())
    return len(letters) > 2 and 2 * len(set(letters)) > min(len(letters), 4)


def categorise(name: str, cells: pd.Categorical, as_written: bool = False) -> Column:
    """Spellings are merged if they differ in words, or in so few rows as to be slips."""
    rows: dict[str, int] = dict(zip(cells.categories, counts(cells), strict=True))
    key, groups = _key_for(list(rows)), dict[str, list[str]]()
    for label in sorted(rows, key=lambda label: (-rows[label], label)):
        groups.setdefault(key(label), []).append(label)
    usual = {label: group[0] for group in groups.values() for label in group[1:]}
    notes = []
    if usual and not as_written:
        slips = sum(rows[label] for label in usual) <= STRAY_SHARE * len(cells)
        are_words = _synonyms(list(rows)) or all(map(_is_word, usual))
        as_written = not are_words and (len(groups) == 1 or not slips)
        pairs = some([f"{odd!r} ({rows[odd]:,}) and {usual[odd]!r}" for odd in usual], 5)
        notes.append(
            f"In {name!r}, these are kept apart, as they may be codes: {pairs}."
            if as_written
            else f"In {name!r}, these are read as one: {pairs}. --categories keeps them apart."
        )
    names = [label if as_written else usual.get(label, label) for label in rows]
    last = set(gap_like(names))
    levels = sorted(set(names), key=lambda label: (label in last, _order(label)))
    position = np.append(pd.Index(levels, dtype=object).get_indexer(names), np.nan)
    return Column(name, position[cells.codes], levels, notes=notes)


def match(labels: Sequence[str], levels: list[str]) -> np.ndarray:
    """Each label's position among the levels, in any spelling that fits only one, or else NaN."""
    key, exact = _key_for(levels), {level: k for k, level in enumerate(levels)}
    loose: dict[str, float] = {}
    for level, k in exact.items():
        loose[key(level)] = np.nan if key(level) in loose else k
    return np.array([exact.get(label, loose.get(key(label), np.nan)) for label in labels], float)
