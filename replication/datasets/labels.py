"""A file's target: the rows that have a label, and whether the labels are classes."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from replication.datasets.cells import ERRORS, MISSING_NUMBER, NEVER_VALUES, parse
from replication.datasets.columns import FEW_VALUES, Column, Marks
from replication.datasets.identifiers import MANY_ROWS
from replication.wording import counted, listed

MAX_NUMBERED_CLASSES = 20
WHOLE = re.compile(r"[-+]?(0|[1-9]\d{0,14})([.,]0{0,2})?")  # but not a code, such as 01


def labelled_rows(
    table: pd.DataFrame, target: str, missing: Collection[str], notes: list[str]
) -> tuple[pd.DataFrame, Column]:
    """Those rows of the table, and their labels."""
    column = Column(table[target], missing)
    labels = column.as_written()
    labels = {t: t for t in labels if not (column.is_numeric and MISSING_NUMBER.fullmatch(t))}
    if not labels:
        raise ValueError(f"The target {target!r} is empty. Name another with target=.")
    kept = column.spread(dict.fromkeys(labels, True), bool)
    if not kept.all():
        lines = listed(table.index[~kept].tolist())
        notes.append(f"Left out {counted((~kept).sum(), 'row')} with no label: line {lines}.")
        if words := sorted(set(column.counts) - set(labels) - NEVER_VALUES - ERRORS):
            notes[-1] += f" If {words[0]!r} is a class, name {target!r} in nominal= to keep it."
        table = table[kept]
    # A footnote stands alone in the first column, which may be the target's.
    while target == table.columns[0] and _ends_in_a_lone_text(table):
        notes.append(f"Left out line {table.index[-1]}, which has only a label of its own.")
        table = table[:-1]
    return table, column if len(table) == len(kept) else Column(table[target], missing)


def read_labels(
    column: Column, as_written: bool, declared: bool, notes: list[str]
) -> pd.Categorical:
    """`as_written` is the user's word that these are classes, and `declared` the file's."""
    name, cure = column.name, "Name the column of classes with target="
    if as_written or declared:
        names: dict = column.as_written()
    else:
        names = _numbered(column, cure) if column.is_numeric else column.spellings(notes)
    classes, n_rows = set(names.values()), len(column.cells)
    if len(classes) < 2:
        lost = [note for note in notes if "no label" in note]
        problem = f"The target {name!r} has a single class, {classes.pop()!r}. {cure}."
        raise ValueError(" ".join([problem, *lost]))
    if not as_written and len(classes) > max(FEW_VALUES, n_rows / 2):
        raise ValueError(f"The target {name!r} has another value in most rows. {cure}.")
    y = column.categories(names)
    if n_rows > MANY_ROWS and (lone := (np.bincount(y.codes) == 1)[y.codes]).any():
        notes.append(
            f"Classes of one row: {listed(y[lone].tolist())}, from line "
            f"{column.cells.index[lone][0]} on. Is that a slip, or no data (header=, footer=)?"
        )
    return y


def _ends_in_a_lone_text(table: pd.DataFrame) -> bool:
    label, *others = table.iloc[-1].fillna("")
    return len(table) > 1 and not any(map(str, others)) and table.iloc[:, 0].eq(label).sum() == 1


def _numbered(column: Column, cure: str) -> dict:
    """Whole numbers are the same with or without decimals. 250.1 and 250.10 are two codes."""
    values = column.numbers(Marks("."), [])  # any mark tells the classes apart
    values, n_rows = np.unique(values), len(values)
    count, whole = len(values), np.all(values % 1 == 0)
    if count > (MAX_NUMBERED_CLASSES if whole else min(FEW_VALUES, n_rows / 2)):
        raise ValueError(
            f"The target {column.name!r} looks continuous: it has {count:,} different numbers. "
            f"{cure}, or cut this one into classes. If they are classes, name it in nominal=."
        )
    names = column.as_written()
    if all(map(WHOLE.fullmatch, names)):
        return {text: int(parse(text.replace(",", "."), ".") or 0) for text in names}
    return names
