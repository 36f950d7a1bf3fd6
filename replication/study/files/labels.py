"""A file's target: the rows that have a label, and whether the labels are classes."""

import re

import numpy as np
import pandas as pd

from replication.study.files.columns import FEW_VALUES, Column, Marks
from replication.study.files.numbers import MISSING_NUMBER
from replication.study.wording import counted, listed

MAX_NUMBERED_CLASSES = 20
MANY_ROWS = 20  # among which a class of one row is suspect
WHOLE = re.compile(r"[-+]?(0|[1-9]\d{0,14})([.,]0{0,2})?")  # but not a code, such as 01


def labelled_rows(table: pd.DataFrame, target: Column, notes: list[str]) -> pd.DataFrame:
    labels = [c for c in target.counts if not (target.is_numeric and MISSING_NUMBER.fullmatch(c))]
    if not labels:
        raise ValueError(f"The target {target.name!r} is empty. Name another with target=.")
    unlabelled = ~target.cells.isin(labels).to_numpy()
    # A footnote stands alone in the first column, which may be the target's.
    alone = ((table.to_numpy() != "").sum(axis=1) == 1) & (table.columns[0] == target.name)
    footnote = alone & ~unlabelled & ~target.cells.duplicated(keep=False).to_numpy()
    for rows, lack in ((unlabelled, f"no label in {target.name!r}"), (footnote, "a lone text")):
        if rows.any():
            lines = listed(table.index[rows].tolist())
            notes.append(f"Left out {counted(rows.sum(), 'row')} with {lack}: line {lines}.")
    return table[~(unlabelled | footnote)]


def read_labels(column: Column, kind: str | None, notes: list[str]) -> pd.Series:
    name, cure = column.name, "Name the column of classes with target="
    if kind in ("nominal", "declared"):
        labels = column.as_written()
    else:
        labels = _numbered(column, cure) if column.is_numeric else column.as_words(notes)
    classes = pd.unique(labels).tolist()
    if len(classes) < 2:
        raise ValueError(f"The target {name!r} has a single class, {classes[0]!r}. {cure}.")
    if kind != "nominal" and len(classes) > max(FEW_VALUES, len(labels) / 2):
        raise ValueError(f"The target {name!r} has another value in most rows. {cure}.")
    y = pd.Series(labels.tolist(), name=name)
    if len(y) > MANY_ROWS and (lone := ~y.duplicated(keep=False).to_numpy()).any():
        notes.append(
            f"Classes of one row: {listed(y[lone].tolist())}, from line "
            f"{column.cells.index[lone][0]} on. Is that a slip, or a header (see header=)?"
        )
    return y


def _numbered(column: Column, cure: str) -> np.ndarray:
    values = column.as_numbers(Marks("."), [])  # any mark tells the classes apart
    count, whole = len(np.unique(values)), not (values % 1).any()
    if count > (MAX_NUMBERED_CLASSES if whole else min(FEW_VALUES, len(values) / 2)):
        raise ValueError(
            f"The target {column.name!r} looks continuous: it has {count:,} different numbers. "
            f"{cure}, or cut this one into classes. If they are classes, name it in nominal=."
        )
    if whole:
        return (
            values.astype(int) if all(map(WHOLE.fullmatch, column.counts)) else column.as_written()
        )
    return column.cells.groupby(values).transform("first").to_numpy()  # 0.5 and 0.50 are one
