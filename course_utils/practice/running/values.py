"""Results as plain data: an array of floats, or a tuple of such results."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

Value: TypeAlias = "np.ndarray | tuple[Value, ...]"

MAX_SIZE = 100_000  # numbers in one result; a probe's result has a few dozen


class NotNumbers(Exception):
    """The result is not numbers. The argument says what it is: none, blank, huge, text or other."""


class Table(np.ndarray):
    """The numbers of a DataFrame, with its columns' names. What is computed from it has none."""

    columns: tuple[str, ...] = ()


def table(array: np.ndarray, columns: Sequence[Any]) -> np.ndarray:
    """Columns that are only numbered have no names to keep."""
    if array.shape[1:] != (len(columns),) or not any(isinstance(name, str) for name in columns):
        return array
    named = array.view(Table)
    named.columns = tuple(map(str, columns))
    return named


def columns_of(value: Any) -> tuple[str, ...]:
    return value.columns if isinstance(value, Table) else ()


def arranged(got: Value, want: Value) -> np.ndarray | None:
    """One array to compare with `want`. For a table, it needs the same columns, in any order."""
    theirs, wanted = columns_of(got), columns_of(want)
    if not wanted or theirs == wanted:
        return as_array(got)
    if sorted(theirs) != sorted(wanted):
        return None
    return np.asarray(got)[:, [theirs.index(name) for name in wanted]]


def _size(value: Any, room: int = MAX_SIZE) -> int:
    """How many numbers this holds, counted only until past `room` and with no copy."""
    if not isinstance(value, list | tuple | range):
        shape = getattr(value, "shape", ())
        return math.prod(shape) if isinstance(shape, tuple) else 1
    total = 1
    for part in value:
        total += _size(part, room - total)
        if total > room:
            break
    return total


def is_huge(value: Any) -> bool:
    """A list that holds itself is."""
    try:
        return not isinstance(value, float | int) and _size(value) > MAX_SIZE
    except RecursionError:
        return True


def plain(value: Any) -> Value:
    for kind, found in {"none": value is None, "blank": value is ...}.items():
        if found:
            raise NotNumbers(kind)
    if isinstance(value, str | bytes):
        raise NotNumbers("text")
    if is_huge(value):
        raise NotNumbers("huge")
    if isinstance(value, tuple):
        return _parts(value)
    if hasattr(value, "columns") and hasattr(value, "isna"):
        cells = value.astype(object).mask(value.isna(), np.nan)  # pandas has several kinds of gap
        return table(np.asarray(plain(cells.to_numpy())), list(value.columns))
    try:
        array = np.asarray(value)
    except ValueError:  # parts of different lengths
        return _parts(value)
    objects = set(map(type, array.flat)) if array.dtype.kind == "O" else set()
    if array.dtype.kind in "SU" or objects & {str, bytes, np.str_}:  # even "12"
        raise NotNumbers("text")
    if array.dtype.kind not in "biufO" or type(None) in objects:
        raise NotNumbers("other")
    try:
        return table(array.astype(float), columns_of(value))
    except (TypeError, ValueError, OverflowError):
        raise NotNumbers("other") from None


def _parts(results: Any) -> Value:
    """Beside one that is numbers, a result that is not stands as an empty array."""
    parts: list[Value] = []
    reasons = []
    for result in results:
        try:
            parts.append(plain(result))
        except NotNumbers as reason:
            parts.append(np.empty(0))
            reasons.append(reason)
    if reasons and (len(reasons) == len(parts) or str(reasons[0]) == "blank"):
        raise reasons[0]
    return tuple(parts)


def as_array(value: Value) -> np.ndarray | None:
    """One array, unless the value has parts of different shapes."""
    try:
        return np.asarray(value, dtype=float)
    except ValueError:
        return None


def close(got: Value, want: Value, tolerance: float, exact_shape: bool = False) -> bool:
    """Whether two results agree. A column counts as a flat array, and a 1 x 1 as a number."""
    if isinstance(want, tuple):
        same_count = (isinstance(got, tuple) or got.ndim > 0) and len(got) == len(want)
        return same_count and all(
            close(a, b, tolerance, exact_shape) for a, b in zip(got, want, strict=True)
        )
    a, b = arranged(got, want), np.asarray(want)
    if a is not None and not exact_shape:
        a, b = a.squeeze(), b.squeeze()
    if a is None or a.shape != b.shape:
        return False
    # NaN and infinity count as one: which of them an overflow leaves depends on the spelling.
    finite = np.isfinite(b)
    if (np.isfinite(a) != finite).any():
        return False
    a, b = a[finite], b[finite]
    scale = np.abs(b).max(initial=0)
    scale = scale if scale > 1e-11 else 1e-2  # a true 0 comes out as rounding noise
    with np.errstate(over="ignore"):
        return bool((np.abs(a - b) <= tolerance * (np.abs(b) + 0.02 * scale)).all())


def shape_of(value: Value) -> str:
    if isinstance(value, tuple):
        return f"{len(value)} separate results"
    return f"an array of shape {value.shape}" if value.ndim else "a single number"


def shown(value: Any) -> str:
    """A value in a short line."""
    if isinstance(value, tuple):
        return "(" + ", ".join(map(shown, value)) + ")"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name!r}: {shown(part)}" for name, part in value.items()) + "}"
    if isinstance(value, list) and any(isinstance(part, str | dict) for part in value):
        return "[" + ", ".join(map(shown, value)) + "]"
    if not isinstance(value, np.ndarray | np.number | float | list):
        return str(value)
    style: Any = {"float_kind": "{:.6g}".format}
    text = np.array2string(np.asarray(value), separator=", ", formatter=style, threshold=60)
    return " ".join(text.split())


def form(value: Value) -> Any:
    """A result's shape without its spare dimensions, or a list of them for several results."""
    return [form(part) for part in value] if isinstance(value, tuple) else value.squeeze().shape
