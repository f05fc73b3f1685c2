"""What the command writes: predictions beside the user's own cells, and the report as data."""

import itertools
import math
import re
from typing import Any

import numpy as np
import pandas as pd

from .. import files
from ..maths.problem import FitError
from .analysis import Analysis
from .layout import unique
from .new_rows import Predictions
from .numerals import numeral


def _as_text(cell: str) -> object:
    """-3 and a lone dash are no formulas, and stay as they are."""
    if not re.match(r"\s*[-=+@]", cell):
        return cell
    is_harmless = re.fullmatch(r"[-+\s]+", cell) or (numeral(cell.strip()) and "=" not in cell)
    return cell if is_harmless else files.as_text(cell)


def as_csv(predictions: Predictions) -> bytes:
    grid = predictions.table.grid
    written, columns = grid.written().loc[grid.rows], []
    for cells, (_, texts) in zip(grid.cells.values(), written.items(), strict=True):
        are_numbers = isinstance(cells, np.ndarray)
        columns.append(texts.tolist() if are_numbers else list(map(_as_text, texts.tolist())))
    for values in predictions.columns.values():
        filled = np.where(pd.isna(values), "", values.astype(object)).tolist()
        columns.append(list(map(_as_text, filled)) if values.dtype == object else filled)
    names = [*written, *unique([*grid.cells, *predictions.columns])[len(grid.cells) :]]
    return files.csv_bytes(itertools.chain([map(_as_text, names)], zip(*columns, strict=True)))


def first_predictions(predictions: Predictions) -> str:
    rows = predictions.table.grid.rows
    frame = pd.DataFrame({name: values[:10] for name, values in predictions.columns.items()})
    frame.insert(0, "row", rows[:10])
    made = np.isfinite(predictions.values).sum()
    return f"Predicted {made:,} of {len(rows):,} rows.\n{frame.to_string(index=False, na_rep='')}"


def as_data(analysis: Analysis, predictions: Predictions | None = None) -> dict[str, Any]:
    try:
        intervals = dict(zip(analysis.fit.names, analysis.fit.intervals().tolist(), strict=True))
    except FitError:
        intervals = {}
    data: dict[str, Any] = {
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
    if predictions:
        data["predictions"] = [None if math.isnan(v) else v for v in predictions.values.tolist()]
        data["decisions"] += predictions.notes
    return data
