"""Personal questions: a student's login, and the rows of a data set that it draws."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ..datasets import load
from ..errors import InputError
from ..fitting.reading import read_table


def plain_login(login: str) -> str:
    """JDoe and jdoe@example.edu are one login."""
    return str(login).strip().casefold().partition("@")[0]


def personal_rows(
    login: str, question: str, name: str, rows: int, columns: Sequence[str] = ()
) -> pd.DataFrame:
    """One student's own complete rows of a bundled data set or a file, for one question.

    They are drawn by hashing and not by a random generator, whose stream a library may change.
    """
    if not plain_login(login):
        raise InputError("Type your login in the cell that sets LOGIN, and run it first.")
    table = read_table(name) if Path(name).suffix else load(name)
    table = (table[list(columns)] if columns else table).dropna()
    if table.empty:
        raise InputError(
            f"Every row of {name} has a gap, and only complete rows are drawn. List the columns "
            f'that you need, as in personal=("{name}", {rows}, ["area", "price"]).'
        )
    texts = (f"{plain_login(login)}/{question}/{row}".encode() for row in table.index)
    ranks = pd.Series([hashlib.sha256(text).hexdigest() for text in texts], table.index)
    return table.loc[ranks.sort_values().index[:rows]].reset_index(drop=True)
