"""`course fit`."""

import json
import os
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from .. import files
from ..errors import InputError

app = typer.Typer()


@app.command()
def fit(
    file: Annotated[Path, typer.Argument(help="A CSV, TSV, space-aligned or xlsx file.")],
    target: Annotated[
        str | None, Option(help="The column to predict.", show_default="the last")
    ] = None,
    model: Annotated[
        Literal["linear", "logistic"] | None, Option(show_default="logistic for two values")
    ] = None,
    features: Annotated[
        list[str] | None, Option(help="Columns to use: a,b,c or the option repeated.")
    ] = None,
    leave_out: Annotated[list[str] | None, Option(help="Columns not to use: a,b.")] = None,
    categories: Annotated[
        list[str] | None, Option(help="Columns of codes or postcodes, to read as labels: a,b.")
    ] = None,
    missing: Annotated[
        list[str] | None, Option(help="A code for a gap: COL=VALUE, or VALUE for every column.")
    ] = None,
    positive: Annotated[str | None, Option(help="The target's value that counts as 1.")] = None,
    lam: Annotated[float, Option(help="A ridge penalty on the standardised features.")] = 0,
    predict: Annotated[Path | None, Option(help="A file of new rows to predict.")] = None,
    out: Annotated[
        Path | None,
        Option(help="A new CSV file for the predictions.", show_default="beside the new rows"),
    ] = None,
    plot: Annotated[
        Path | None, Option(help="A new PNG file for the fit and its diagnostics.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON in place of the report.")] = False,
    header_row: Annotated[int | None, Option(help="The header's row, or 0 for none.")] = None,
    separator: Annotated[str | None, Option(help="One character, tab or space.")] = None,
    decimal: Annotated[str | None, Option(help='"." or ",".')] = None,
    encoding: Annotated[str | None, Option(help="Such as cp1251.")] = None,
    sheet: Annotated[str | None, Option(help="The workbook's sheet.")] = None,
) -> None:
    """Fit a linear or logistic model to your own file.

    The options from --header-row on are needed only if the file is ambiguous.
    """
    if out and not predict:
        raise InputError("--out names the file for predictions, so it needs --predict.")
    _require_new("--out", out, ".csv")
    _require_new("--plot", plot, ".png")

    from ..fitting import export
    from ..fitting.fit_table import fit_table

    analysis = fit_table(
        file, target, model=model, features=features or None, leave_out=leave_out or (),
        positive=positive, lam=lam, categories=categories or (), missing=missing or (),
        header_row=header_row, separator=separator, decimal=decimal, encoding=encoding, sheet=sheet,
    )  # fmt: skip
    new = analysis.predictions(predict, encoding=encoding) if predict else None
    lines = []
    if predict and new:
        out = out or files.beside(predict.with_suffix(".csv"), "predictions")
        files.replace(out, export.as_csv(new))
        lines += ["", *new.notes, export.first_predictions(new), f"They are all in {out}"]
    if plot:
        files.replace(plot, analysis.plot().png)
        lines.append(f"The plot is in {plot}")
    if as_json:
        print(json.dumps(export.as_data(analysis, new), indent=2))
    else:
        print(analysis, *lines, sep="\n")


def _require_new(option: str, path: Path | None, suffix: str) -> None:
    if path and path.suffix.lower() != suffix:
        raise InputError(f"{option} needs a name that ends in {suffix}.")
    if path and os.path.lexists(path):
        raise InputError(f"{path} exists already. Give {option} a new name.")
    if path and not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} for {option}.")
