"""What crosses into and out of a submission's process. What comes out is JSON, never a pickle."""

import base64
import pickle
from dataclasses import fields
from typing import Any

import numpy as np

from ...practice.running.borrowing import DEGREES
from ...practice.running.observe import Outcome, Record
from ...practice.running.values import MAX_SIZE, Value, columns_of, table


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
        case list():
            return [pack(part) for part in value]
    return value


def _value(data: Any) -> Value:
    if "tuple" in data:
        return tuple(map(_value, data["tuple"][:MAX_SIZE]))
    array = np.array(data["array"][:MAX_SIZE], dtype=float).reshape(data["shape"])
    return table(array, data["columns"])


def _outcome(data: Any, arguments: int) -> Outcome:
    texts: Any = {name: str(data[name])[:300] for name in ("error", "text", "line", "inside")}
    kinds = ("value", "error", "slow", "crash", "none", "blank", "huge", "text")
    return Outcome(
        data["kind"] if data["kind"] in kinds else "other",
        _value(data["value"]),
        changed=[i for i in range(arguments) if i in data["changed"]],
        uncalled=bool(data["uncalled"]),
        **texts,
    )


def read_record(data: Any, inputs: list[tuple[Any, ...]], seconds: float) -> Record:
    """A record that a submission sent, rebuilt field by field. Anything else raises."""
    return Record(
        [_outcome(o, len(args)) for o, args in zip(data["outcomes"], inputs, strict=True)],
        _outcome(data["again"], 0) if data["again"] else None,
        bool(data["is_function"]),
        DEGREES[DEGREES.index(data["borrowed"])],
        [str(name) for name in data["parameters"][:20]],
        seconds=seconds,
    )
