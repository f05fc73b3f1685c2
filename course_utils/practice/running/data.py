"""Results that hold more than numbers: text, dictionaries, and tables with columns of text."""

import contextlib
import datetime
import itertools
import numbers
from collections.abc import Callable, Iterator, KeysView, Mapping, Set, ValuesView
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .values import MAX_SIZE, NotNumbers, Value, columns_of, plain

Data: TypeAlias = "Value | str | list[Data] | dict[str, Data]"

MAX_TEXT = 10_000  # characters of one text


class Frame(dict[str, Any]):
    """A DataFrame, by column."""


class Labelled(dict[str, Any]):
    """A Series whose index holds names."""


class Bag(list[Any]):
    """A set, whose order says nothing."""


def is_numbers(data: Data) -> bool:
    return isinstance(data, np.ndarray | tuple)


def is_whole(value: Value) -> bool:
    """Whether `plain` has left nothing out."""
    return not isinstance(value, tuple) or all(np.size(p) for p in numbers_in(value))


def has_labels(value: Any) -> bool:
    """Whether it is a Series whose index says what each value is, and not just where it was."""
    if not hasattr(value, "to_frame") or not hasattr(value, "iloc"):
        return False
    return value.index.is_unique and any(isinstance(k, str | tuple) for k in value.index[:1])


def _together(parts: list[Data]) -> Data:
    return plain(tuple(parts)) if parts and all(map(is_numbers, parts)) else parts


def unlabelled(data: Data) -> Data:
    if not isinstance(data, Labelled):
        return data
    values = list(data.values())
    return np.array(values) if all(np.shape(v) == () and is_numbers(v) for v in values) else values


def numbers_in(data: Data) -> Iterator[np.ndarray]:
    if isinstance(data, np.ndarray):
        yield data
    elif not isinstance(data, str):
        for part in data.values() if isinstance(data, dict) else data:
            yield from numbers_in(part)


def _key(key: Any) -> str:
    """1, 1.0 and np.int64(1) are one key, as they are to Python."""
    if isinstance(key, tuple):
        return f"({', '.join(map(_key, key))})"
    return f"{float(key):.12g}" if isinstance(key, numbers.Real | np.bool_) else str(key)


def as_data(result: Any) -> Data:
    """Every kind of gap becomes NaN, and a date its text. Raises NotNumbers for other objects."""
    count = itertools.count()

    def read(value: Any, depth: int = 0) -> Data:
        if next(count) > MAX_SIZE or depth > 20 or (type(value) is str and len(value) > MAX_TEXT):
            raise NotNumbers("huge")
        if isinstance(value, str):
            return str(value)
        if value is None or type(value).__name__ in ("NAType", "NaTType"):
            return np.array(np.nan)
        if isinstance(value, np.datetime64):
            return read(value.astype("datetime64[us]").item())
        if isinstance(value, datetime.date):
            return value.isoformat().removesuffix("T00:00:00")
        if type(value).__name__ in ("Interval", "Period"):
            return str(value)
        if isinstance(value, Mapping):
            kind = type(value) if isinstance(value, Frame | Labelled) else dict
            return kind({_key(name): read(part, depth + 1) for name, part in value.items()})
        if has_labels(value):
            return Labelled({_key(name): read(part, depth + 1) for name, part in value.items()})
        with contextlib.suppress(NotNumbers):
            if is_whole(found := plain(value)):
                return found
        if hasattr(value, "columns") and hasattr(value, "isna"):
            return Frame({_key(k): unlabelled(read(part, depth + 1)) for k, part in value.items()})
        if isinstance(value, Set) and not isinstance(value, KeysView):
            return Bag(sorted((read(part, depth + 1) for part in value), key=str))
        if isinstance(value, list | tuple | KeysView | ValuesView) or np.ndim(value):
            return _together([read(part, depth + 1) for part in value])
        raise NotNumbers("blank" if value is ... else "other")

    return read(result)


def kind_of(data: Data) -> str:
    """In words that follow "must be"."""
    if isinstance(data, Frame) or columns_of(data):
        return "a DataFrame"
    if isinstance(data, Labelled):
        return "a Series with names in its index"
    kinds: dict[type, str] = {
        str: "text",
        dict: "a dictionary",
        Bag: "a set",
        list: "a list or a tuple",
    }
    return kinds.get(type(data), "a number, or an array of them")


class Difference(NamedTuple):
    what: str  # kind, names, length, order, text or numbers
    path: tuple[str | int, ...]
    got: Data
    want: Data


def folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _by_column(data: Data) -> Data:
    """A table of nothing but numbers is one array."""
    names = columns_of(data)
    return Frame(zip(names, np.asarray(data).T, strict=True)) if names else data


def difference(
    got: Data,
    want: Data,
    close: Callable[[Value, Value], bool],
    fold: bool = False,
    path: tuple[str | int, ...] = (),
) -> Difference | None:
    """The first place where they differ. With `fold`, letter case and spacing do not count."""

    def here(what: str) -> Difference:
        return Difference(what, path, got, want)

    def among(steps: Any, theirs: Any, ours: Any) -> Difference | None:
        found = (difference(theirs[k], ours[k], close, fold, (*path, k)) for k in steps)
        return next(filter(None, found), None)

    if not isinstance(want, dict):
        got = unlabelled(got)
    if Frame in (type(got), type(want)):
        got, want = _by_column(got), _by_column(want)
    if isinstance(want, np.ndarray | tuple):
        if isinstance(got, np.ndarray | tuple):
            return None if close(got, want) else here("numbers")
        return here("kind")
    if isinstance(want, Bag) and (isinstance(got, list) or bool(getattr(got, "shape", ()))):
        got = Bag(sorted((p if isinstance(p, str | list) else np.array(p) for p in got), key=str))
    if type(got) is not type(want):
        return here("kind")
    if isinstance(want, str):
        return None if got == want or (fold and folded(str(got)) == folded(want)) else here("text")
    if isinstance(want, dict):
        return among(want, got, want) if set(got) == set(want) else here("names")
    return among(range(len(want)), got, want) if len(got) == len(want) else here("length")
