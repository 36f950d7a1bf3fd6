"""Which of a file's columns a model gets, and as what."""

from collections import defaultdict

import numpy as np
import pandas as pd

from replication.study.files.columns import Column, Marks
from replication.study.files.identifiers import is_counter, is_named_id, is_text_id
from replication.study.files.source import Source
from replication.study.wording import listed

TO_KEEP = "To keep one, name it in numeric= or nominal="
IDENTIFIERS = f"identifiers, it seems. {TO_KEEP}"
EMPTY = (
    "(empty)"  # the other value in a column of ticks, which filling its gaps would make constant
)


def read_features(
    columns: dict[str, Column], kinds: dict[str, str], source: Source, marks: Marks
) -> pd.DataFrame:
    """`kinds` holds what the user asked for a column, or "declared" if the file says nominal."""
    features, left_out, notes = {}, defaultdict(list), source.notes
    for name, column in columns.items():
        kind = kinds.get(name)
        if kind == "numeric":
            features[name] = column.as_numbers(marks, notes, lenient=True)
        elif kind != "nominal" and (reason := _unusable(column, kind, source)):
            left_out[reason].append(name)
        elif len(column.counts) == 1 and (column.cells == "").any():
            features[name] = np.where(column.cells == "", EMPTY, column.as_written())
            notes.append(f"Column {name!r} has one value, so an empty cell counts as another.")
        elif kind or not column.is_numeric:
            features[name] = column.as_written() if kind else column.as_words(notes)
        else:
            values = column.as_numbers(marks, notes)
            if not column.unit and is_counter(name, values[~np.isnan(values)]):
                left_out[IDENTIFIERS].append(name)
            else:
                features[name] = values
    reasons = [f"Left out {listed(names, 20)}: {reason}." for reason, names in left_out.items()]
    notes += reasons
    if not features:
        raise ValueError(" ".join(["It has no feature beside its target.", *reasons]))
    return pd.DataFrame(
        {
            name: v if v.dtype == float else pd.Categorical(v.tolist())
            for name, v in features.items()
        }
    )


def _unusable(column: Column, kind: str | None, source: Source) -> str | None:
    if kind == "ignore":
        return "as asked"
    if column.name in source.unused:
        return "not among the file's @inputs"
    if column.is_empty():
        return "no values"
    if not kind and column.is_dates():
        return f"dates or times, it seems. {TO_KEEP}"
    if is_named_id(column.name, column.counts):
        return IDENTIFIERS
    if (kind or not column.is_numeric) and is_text_id(column.counts):
        return f"identifiers, or other text with too many values to be categories. {TO_KEEP}"
    return None
