"""A user's file as features and labels, with an account of all that was left out."""

import csv
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from gzip import BadGzipFile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from replication.study.files.columns import FEW_VALUES, Column, Marks, counted, find_column, listed
from replication.study.files.formats import read_source
from replication.study.files.identifiers import is_counter, is_named_id, is_text_id
from replication.study.files.layout import find_table
from replication.study.files.numbers import MISSING
from replication.study.files.source import Source

MAX_NUMBERED_CLASSES = 20
IDENTIFIERS = "identifiers or free text, it seems. To keep one, name it in numeric= or nominal="

Names = str | Sequence[str]


@dataclass(frozen=True)
class Dataset:
    """Features, labels, and a sentence for each thing that was skipped or assumed."""

    X: pd.DataFrame
    y: pd.Series
    notes: Sequence[str] = ()
    decimal: str | None = "."  # the file's mark, if it has one

    def __iter__(self) -> Iterator[Any]:
        """So that `X, y = dataset`."""
        return iter((self.X, self.y))


def read_rows(
    path: str | Path, *, encoding: str | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """A file's table as text, indexed by line number: new rows for a pipeline to label."""
    with _naming(path):
        return find_table(read_source(Path(path).expanduser(), encoding, sheet))


def read_file(
    path: str | Path,
    target: str | None = None,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    numeric: Names = (),
    nominal: Names = (),
    ignore: Names = (),
) -> Dataset:
    """The options are those of `load_dataset`."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}.")
    with _naming(path):
        source = read_source(Path(path).expanduser(), encoding, sheet)
        table, notes = find_table(source), source.notes
        kinds = _declared(table, numeric=numeric, nominal=nominal, ignore=ignore)
        if target is None:
            others = [name for name in table if kinds.get(name) != "ignore"]
            target = source.target or (others or table.columns)[-1]
        target = find_column(target, table)
        columns = {name: Column(cells) for name, cells in _labelled(table, target, notes).items()}

        marks = Marks.of(columns.values(), decimal, source.decimal)
        y = _labels(columns.pop(target), kinds.get(target), target in source.nominal, notes)
        X = _features(columns, kinds, source, marks)
        return Dataset(X, y, notes, marks.settled or marks.implied)


@contextmanager
def _naming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, csv.Error, BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{Path(path).name}: {error}") from None


def _declared(table: pd.DataFrame, **names: Names) -> dict[str, str]:
    kinds: dict[str, str] = {}
    for kind, given in names.items():
        for name in given if isinstance(given, list | tuple) else [given]:
            if kinds.setdefault(find_column(name, table), kind) != kind:
                raise ValueError(f"{name!r} is in more than one of {', '.join(names)}.")
    return kinds


def _labelled(table: pd.DataFrame, target: str, notes: list[str]) -> pd.DataFrame:
    unlabelled = table[target].isin(MISSING).to_numpy()
    if unlabelled.all():
        raise ValueError(f"The target {target!r} is empty. Name another with target=.")
    # A footnote stands alone in the first column, which may be the target's.
    bare = ~unlabelled & ((table.to_numpy() != "").sum(axis=1) == 1) & (table.columns[0] == target)
    for rows, lack in ((unlabelled, f"no label in {target!r}"), (bare, "nothing but a label")):
        if rows.any():
            lines = listed(table.index[rows].tolist())
            notes.append(f"Left out {counted(rows.sum(), 'row')} with {lack}: line {lines}.")
    return table[~(unlabelled | bare)]


def _labels(column: Column, kind: str | None, declared: bool, notes: list[str]) -> pd.Series:
    name, cure = column.name, "Name the column of classes with target="
    if kind == "nominal":
        labels = column.as_written()
    elif column.is_numeric and not declared:
        values = column.as_numbers(Marks("."))  # any mark tells the classes apart
        count, whole = len(set(values.tolist())), not (values % 1).any()
        if count > (MAX_NUMBERED_CLASSES if whole else min(FEW_VALUES, len(values) / 2)):
            raise ValueError(
                f"The target {name!r} looks continuous: it has {count:,} different numbers. "
                f"{cure}, or cut this one into classes. "
                "If they are classes, name it in nominal=."
            )
        plain = all(
            re.fullmatch(r"[-+]?(0|[1-9]\d{0,14})([.,]0*)?", cell) for cell in column.counts
        )
        labels = values.astype(int) if plain and whole else column.as_written()
    else:
        labels = column.as_words(notes)
    classes = pd.unique(labels).tolist()
    if len(classes) < 2:
        raise ValueError(f"The target {name!r} has a single class, {classes[0]!r}. {cure}.")
    if kind != "nominal" and len(classes) > max(FEW_VALUES, len(labels) / 2):
        raise ValueError(f"The target {name!r} has another text in most rows. {cure}.")
    return pd.Series(labels.tolist(), name=name)


def _features(
    columns: dict[str, Column], kinds: dict[str, str], source: Source, marks: Marks
) -> pd.DataFrame:
    features, left_out = {}, defaultdict(list)
    for name, column in columns.items():
        if kinds.get(name) == "ignore":
            left_out["as asked"].append(name)
        elif kinds.get(name) == "numeric":
            features[name] = column.as_numbers(marks, source.notes)
        elif kinds.get(name) == "nominal":
            features[name] = column.as_written()
        elif reason := _unusable(column, source):
            left_out[reason].append(name)
        else:
            numeric = column.is_numeric and name not in source.nominal
            values = column.as_numbers(marks) if numeric else column.as_words(source.notes)
            if numeric and is_counter(name, values[~np.isnan(values)]):
                left_out[IDENTIFIERS].append(name)
            else:
                features[name] = values
    notes = [f"Left out {listed(names, 20)}: {reason}." for reason, names in left_out.items()]
    source.notes += notes
    if not features:
        raise ValueError(" ".join(["It has no feature beside its target.", *notes]))
    return pd.DataFrame(
        {
            name: v if v.dtype == float else pd.Categorical(v.tolist())
            for name, v in features.items()
        }
    )


def _unusable(column: Column, source: Source) -> str | None:
    if column.name in source.unused:
        return "not among the file's @inputs"
    if column.is_empty():
        return "no values"
    if column.is_dates() and column.name not in source.nominal:
        return "dates, which a model takes only as numbers"
    is_text = not column.is_numeric or column.name in source.nominal
    if is_named_id(column.name, column.counts) or (is_text and is_text_id(column.counts)):
        return IDENTIFIERS
    return None
