"""What crosses into and out of a submission's process. What comes out is JSON, never a pickle."""

import base64
import pickle
import re
from dataclasses import fields
from functools import cached_property
from typing import Any

import numpy as np

from ...practice.running.borrowing import DEGREES
from ...practice.running.data import MAX_TEXT, Bag, Data, Frame, Labelled
from ...practice.running.flow import RESULT, Piece
from ...practice.running.observe import Outcome, Record
from ...practice.running.tracing import KINDS, MAX_KEPT, MAX_TRACED, Form, Held, Run, Trace
from ...practice.running.values import MAX_SIZE, Value, columns_of, table

NAMED = {kind.__name__: kind for kind in (dict, Frame, Labelled)}
MAX_PIECES = 1_000  # of an answer that is followed; a long one has a hundred


class OwnText:
    """Only text that stands in the student's notebook is passed on, so none can be smuggled out."""

    def __init__(self, cells: list[str]) -> None:
        self.cells = cells

    @cached_property
    def _lines(self) -> set[str]:
        return {line.strip() for cell in self.cells for line in cell.splitlines()}

    @cached_property
    def _words(self) -> set[str]:
        return {word for line in self._lines for word in re.findall(r"[^\W\d]\w*", line)}

    def line(self, text: Any) -> str:
        return str(text) if str(text) in self._lines else ""

    def name(self, text: Any) -> str:
        return str(text)[:50] if str(text) in self._words else ""


def pack_inputs(inputs: list[tuple[Any, ...]]) -> str:
    """Whole, so that an answer gets what the reference got: a table's index and types too."""
    return base64.b64encode(pickle.dumps(inputs)).decode()


def unpack_inputs(text: str) -> list[tuple[Any, ...]]:
    """This reads only what the grader wrote."""
    return pickle.loads(base64.b64decode(text))


def pack(value: Any) -> Any:
    """A record, or a part of one, as JSON data."""
    match value:
        case np.ndarray():
            numbers = value.ravel().tolist()
            return {"array": numbers, "shape": value.shape, "columns": columns_of(value)}
        case Record() | Outcome():
            return {field.name: pack(getattr(value, field.name)) for field in fields(value)}
        case tuple():
            return {"tuple": [pack(part) for part in value]}
        case dict():
            return {"named": pack([*map(list, value.items())]), "as": type(value).__name__}
        case Bag():
            return {"bag": pack(list(value))}
        case list():
            return [pack(part) for part in value]
    return value


def _value(data: Any) -> Value:
    if "tuple" in data:
        return tuple(map(_value, data["tuple"][:MAX_SIZE]))
    array = np.array(data["array"][:MAX_SIZE], dtype=float).reshape(data["shape"])
    return table(array, data["columns"])


def _data(data: Any) -> Data:
    """Its text may be anything, so it is compared and never shown."""
    match data:
        case str():
            return data[:MAX_TEXT]
        case list():
            return list(map(_data, data))
        case {"bag": parts}:
            return Bag(map(_data, parts))
        case {"named": pairs, "as": kind}:
            return NAMED[kind]({str(name): _data(part) for name, part in pairs})
    return _value(data)


def _outcome(data: Any, arguments: int, own: OwnText) -> Outcome:
    texts: Any = {name: str(data[name])[:300] for name in ("error", "text", "inside")}
    kinds = ("value", "error", "slow", "crash", "none", "blank", "huge", "text")
    return Outcome(
        data["kind"] if data["kind"] in kinds else "other",
        _value(data["value"]),
        changed=[i for i in range(arguments) if i in data["changed"]],
        line=own.line(data["line"]),
        refused=bool(data["refused"]),
        data=None if data["data"] is None else _data(data["data"]),
        **texts,
    )


def read_record(data: Any, inputs: list[tuple[Any, ...]], seconds: float, own: OwnText) -> Record:
    """A record that a submission sent, rebuilt field by field. Anything else raises."""
    return Record(
        [_outcome(o, len(args), own) for o, args in zip(data["outcomes"], inputs, strict=True)],
        _outcome(data["again"], 0, own) if data["again"] else None,
        bool(data["is_function"]),
        DEGREES[DEGREES.index(data["borrowed"])],
        [own.name(name) for name in data["parameters"][:20]],
        seconds=seconds,
        hidden=_outcome(data["hidden"], 0, own) if data["hidden"] else None,
    )


def pack_trace(trace: Trace) -> Any:
    runs = [[i, list(run.held.items()), run.failed] for i, run in trace.runs.items()]
    return [list(trace.pieces.items()), runs, trace.leftovers]


def _piece(number: int, data: Any, known: set[int], own: OwnText) -> Piece:
    """What it `does` is never shown. Its operands follow it, so that they make no circle."""
    code, line, does, name, operands, sources, *flags = data
    line = own.line(line)
    return Piece(
        str(code) if str(code) in line else "", line, str(does), own.name(name),
        tuple(k for k in map(int, operands) if k in known and k > number),
        tuple(k for k in map(int, sources) if k in known), *map(bool, flags),
    )  # fmt: skip


def _held(data: Any) -> Held:
    *forms, numbers, peak = data
    first, last = (
        Form(KINDS[KINDS.index(kind)], tuple(abs(int(size)) for size in shape[:8]))
        for kind, shape in forms
    )
    return Held(first, last, [float(number) for number in numbers[:MAX_KEPT]], float(peak))


def read_trace(data: Any, followed: int, own: OwnText) -> Trace:
    """A trace that a submission sent, of its first `followed` calls. Anything else raises."""
    pieces, runs, leftovers = data
    trace, known = Trace(), {int(number) for number, _ in pieces}
    if len(known) <= MAX_PIECES:
        trace.pieces |= {int(k): _piece(int(k), piece, known, own) for k, piece in pieces}
        for i, held, failed in (run for run in runs if run[0] in range(min(followed, MAX_TRACED))):
            kept = {int(k): _held(one) for k, one in held if k in known}
            trace.runs[int(i)] = Run(kept, int(failed) if failed in known else RESULT)
    for name in filter(own.name, leftovers):
        trace.leftovers[own.name(name)] = (
            None if leftovers[name] is None else float(leftovers[name])
        )
    return trace
