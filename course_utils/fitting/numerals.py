"""Numbers as people write them: 1,234.5 and 1.234,5, $12 and (12), 12 % and 12 kg."""

import functools
import re
import unicodedata
from math import inf, nan
from typing import NamedTuple

# Among numbers all of these are gaps. Among labels, the last may be North America or a minus.
ALWAYS_GAPS = {"", "?", "#N/A", "<NA>", "NaN", "nan"}
GAP_WORDS = {"-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "null", "missing"}
CURRENCY = r"(?:R|US|A|C)?[$€£¥₹₩₽₺]|USD|EUR|GBP|CHF|INR|Rs\.?|Rp"
LETTER = r"[^\W\d_]"
WRITTEN = re.compile(
    rf"""['=]?"?(?P<open>\(?)(?P<sign>[-+]?) ?(?P<before>{CURRENCY})? ?(?P<late>[-+(]?)"""
    r"(?P<all>(?P<digits>[.,]?[01](?:[01.,' ]*[01.])?)(?P<exponent>[eE][-+]?[01]+)?)"
    r"(?P<close>[-)]?)"
    rf"(?P<after> ?(?:{CURRENCY}|%|°|°?{LETTER}{{1,4}}(?:/{LETTER}{{1,2}})?1?)| {LETTER}{{5,12}})?"
    r'(?P<shut>\)?)"?'
)
SHAPE = str.maketrans("23456789", "11111111")
PLAIN_SIGNS = str.maketrans("−–’", "--'")
AS_POINT, AS_COMMA = str.maketrans("", "", ", '"), str.maketrans(",", ".", ". '")


class Numeral(NamedTuple):
    """What a cell is worth if the decimal mark is a point, and if it is a comma, or else NaN."""

    point: float
    comma: float
    unit: str  # with the space before it, if it has one


def is_gap(cell: str | float) -> bool:
    return isinstance(cell, str) and (cell in ALWAYS_GAPS or cell.lower() in GAP_WORDS)


def is_word(unit: str) -> bool:
    return not re.fullmatch(f" ?({CURRENCY}|%)?", unit)


def _reads(digits: str, mark: str, group: str) -> bool:
    whole = rf"[01]*|1[01]{{0,2}}([{group} '][01]{{3}})+|1[01]?(,[01]{{2}})+,[01]{{3}}"
    return digits.count(mark) < 2 and bool(re.fullmatch(rf"({whole})([{mark}][01]*)?", digits))


@functools.lru_cache(maxsize=2**16)
def _form(shape: str) -> tuple[slice, int, bool, bool, slice] | None:
    """Where the digits and the unit are, the sign, and which decimal marks make sense.

    A column has many cells but few shapes, in which every digit other than 0 is written as 1.
    """
    if not (match := WRITTEN.fullmatch(shape)):
        return None
    signs = "".join(match.group("open", "sign", "late", "close", "shut"))
    point, comma = _reads(match["digits"], ".", ","), _reads(match["digits"], ",", ".")
    if point and comma and (match["exponent"] or "%" in shape):  # these have no thousands
        point, comma = "," not in shape, "." not in shape
    if signs not in ("", "+", "-", "()") or not (point or comma):
        return None
    unit = slice(*match.span("after" if match["after"] else "before"))
    return slice(*match.span("all")), -1 if signs in ("-", "()") else 1, point, comma, unit


def numeral(cell: str | float) -> Numeral | None:
    """The cell as a number, or None if it is none. A workbook's own numbers come as floats."""
    if not isinstance(cell, str):
        return Numeral(cell, cell, "")
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(PLAIN_SIGNS)
    if len(cell) > 60 or not (form := _form(cell.translate(SHAPE))):
        return None
    digits, sign, reads_point, reads_comma, unit = form
    point = sign * float(cell[digits].translate(AS_POINT)) if reads_point else nan
    comma = sign * float(cell[digits].translate(AS_COMMA)) if reads_comma else nan
    return None if inf in (abs(point), abs(comma)) else Numeral(point, comma, cell[unit])
