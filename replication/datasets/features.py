"""Which of a file's columns a model gets, and as what."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from replication.datasets.columns import EMPTY, Column, Marks
from replication.datasets.identifiers import is_named_id, is_numeric_identifier, is_text_identifier
from replication.datasets.sheet import Sheet
from replication.wording import listed

DATES = "dates or times. To use one, turn it into numbers in the file"
IDENTIFIERS = "identifiers or free text. To keep one, name it in nominal="
NUMBERINGS = "identifiers or running numbers. To keep one, name it in numeric= or nominal="


def read_features(
    columns: Mapping[str, Column],
    asked: Mapping[str, str],
    sheet: Sheet,
    marks: Marks,
    labels: np.ndarray,
) -> tuple[pd.DataFrame, Collection[str]]:
    """The features, and the names of the identifiers. `asked` holds the user's word on a column."""
    features = {}
    left_out: dict[str, list[str]] = defaultdict(list)
    for name, column in columns.items():
        declared = sheet.declared.get(name)
        if asked.get(name) == "numeric":
            found = column.numbers(marks, sheet.notes, lenient=True)
            if np.isnan(found).all():
                raise ValueError(f"Column {name!r} is in numeric=, but holds no number.")
        elif asked.get(name) == "nominal":
            found = _categories(column, column.as_written(), sheet.notes)
        else:
            found = _unasked(column, declared, marks, labels, sheet.notes)
        if isinstance(found, str):
            left_out[found].append(name)
        else:
            features[name] = found
    reasons = [f"Left out {listed(names, 20)}: {reason}." for reason, names in left_out.items()]
    sheet.notes += reasons
    if not features:
        raise ValueError(" ".join(["It has no feature beside its target.", *reasons]))
    return pd.DataFrame(features, copy=False), left_out[IDENTIFIERS] + left_out[NUMBERINGS]


def _unasked(
    column: Column, declared: str | None, marks: Marks, labels: np.ndarray, notes: list[str]
) -> Any:
    """The column's values, or the reason why it cannot generalise."""
    if column.is_empty:
        return "no values"
    if declared == "date" or (column.is_dates and not declared):
        return DATES
    is_ticks = column.n_values == 1 and "" in column.counts
    is_codes = column.words and is_named_id(column.name)
    if declared == "number" or (column.is_numeric and not (declared or is_ticks or is_codes)):
        numbers = column.numbers(marks, notes)
        return NUMBERINGS if is_numeric_identifier(column, numbers, labels, notes) else numbers
    if is_text_identifier(column, labels, notes):
        return IDENTIFIERS
    if declared:
        return column.categories(column.as_written())
    return _categories(column, column.spellings(notes), notes)


def _categories(column: Column, names: dict[str, str], notes: list[str]) -> pd.Categorical:
    if len(names) == 1 and "" in column.counts:
        notes.append(f"Column {column.name!r} has one value, so an empty cell counts as another.")
        names = names | {"": EMPTY}
    return column.categories(names)
