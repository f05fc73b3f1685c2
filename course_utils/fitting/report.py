"""What a fit shows: how each column was read, what was decided, the weights and the score."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..maths.fit import readable
from ..maths.problem import FitError
from .columns import Column, is_whole
from .held_out import FOLDS
from .new_rows import Predictions

if TYPE_CHECKING:
    from .analysis import Analysis

LEFT_OUT, WHOLE = "left out: ", "whole numbers"


def describe(column: Column) -> str:
    if column.levels:
        shown = ", ".join(repr(level[:20]) for level in column.levels[1:5])
        more = ", ..." * (len(column.levels) > 5)
        return f"{len(column.levels)} categories: {column.levels[0][:20]!r} against {shown}{more}"
    low, high = (readable(end(column.values)) for end in (np.nanmin, np.nanmax))
    kind = WHOLE if is_whole(column.values[~np.isnan(column.values)]) else "numbers"
    return f"{kind} from {low} to {high}" + f", in {column.unit}" * bool(column.unit)


def describe_target(column: Column) -> str:
    if not column.levels:
        return f"the target: {describe(column)}"
    (zero, one), ones = column.levels, int(column.values.sum())
    zeros = len(column.values) - ones
    return f"the target: {one!r} as 1 ({ones:,} rows) and {zero!r} as 0 ({zeros:,})"


def as_text(analysis: "Analysis") -> str:
    width = min(max(map(len, [*analysis.columns, "Column"])), 30) + 2
    lines = [f"Target: {analysis.target!r}", "", f"{'Column':{width}}Read as"]
    lines += [f"{name + '  ':{width}}{how}" for name, how in analysis.columns.items()]
    if any(how.startswith(WHOLE) for how in analysis.columns.values()):
        lines.append("Numbers count as amounts. For codes or postcodes, give --categories a,b.")
    lines += ["", *(f"- {note}" for note in analysis.notes), ""][not analysis.notes :]
    lines.append(analysis.fit.summary(theta=np.array(list(analysis.coefficients.values()))))
    if analysis.scores:
        guess = "the mean" if analysis.model == "linear" else "the commoner class"
        lines += ["", f"Held out ({FOLDS}-fold), beside always guessing {guess}"]
    for name, score in analysis.scores.items():
        model, baseline = readable(score["model"]), readable(score["baseline"])
        lines.append(f"{name:10}{model:>14}   baseline {baseline}")
    return "\n".join(lines + [f"\nCaution: {caution}" for caution in analysis.cautions])


def first_predictions(predictions: Predictions) -> str:
    rows = predictions.table.grid.rows
    frame = pd.DataFrame({name: values[:10] for name, values in predictions.columns.items()})
    frame.insert(0, "row", rows[:10])
    made = np.isfinite(next(iter(predictions.columns.values()))).sum()
    return f"Predicted {made:,} of {len(rows):,} rows.\n{frame.fillna('').to_string(index=False)}"


def as_data(analysis: "Analysis") -> dict[str, Any]:
    try:
        intervals = dict(zip(analysis.fit.names, analysis.fit.intervals().tolist(), strict=True))
    except FitError:
        intervals = {}
    return {
        "model": analysis.model,
        "rows": analysis.rows,
        "coefficients": analysis.coefficients,
        "intervals": intervals,
        "target": analysis.target,
        **({"positive": analysis.classes[1]} if analysis.classes else {}),
        "held_out": analysis.scores,
        "columns": analysis.columns,
        "decisions": analysis.decisions + analysis.fit.cautions,
    }
