"""A user's file as features and labels, with an account of all that was left out."""

import csv
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from gzip import BadGzipFile
from pathlib import Path
from typing import Any

import pandas as pd

from replication.study.files.columns import Column, Marks, feature_column, find_column
from replication.study.files.features import read_features
from replication.study.files.formats import read_source
from replication.study.files.labels import labelled_rows, read_labels
from replication.study.files.layout import find_table
from replication.study.files.source import Source

LITERAL = "nominal", "declared"  # by the user, and by the file

Names = str | Sequence[str]


@dataclass(frozen=True)
class Conventions:
    """How a file writes its numbers, so that new rows can be read alike."""

    marks: Marks = field(default_factory=lambda: Marks(None, "."))
    units: Mapping[str, str] = field(default_factory=dict)
    lenient: Sequence[str] = ()  # the columns whose words count as missing


@dataclass(frozen=True)
class Dataset:
    """Features, labels, and a sentence for each thing that was skipped or assumed."""

    X: pd.DataFrame
    y: pd.Series
    notes: Sequence[str] = ()
    conventions: Conventions | None = None

    def __iter__(self) -> Iterator[Any]:
        """So that `X, y = dataset`."""
        return iter((self.X, self.y))


def read_rows(path: str | Path, **options: Any) -> pd.DataFrame:
    """A file's table as text, indexed by line number: new rows for a pipeline to label.

    It takes `load_dataset`'s options encoding, sheet, separator and header.
    """
    with _naming(path):
        return find_table(_source(path, **options))


def read_file(
    path: str | Path,
    target: str | None = None,
    *,
    decimal: str | None = None,
    numeric: Names = (),
    nominal: Names = (),
    ignore: Names = (),
    **options: Any,
) -> Dataset:
    """The options are those of `load_dataset`."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}.")
    with _naming(path):
        source = _source(path, **options)
        table, notes = find_table(source), source.notes
        if table.shape[1] < 2:
            raise ValueError("It has one column. If it should have more, pass their separator=.")
        kinds = dict.fromkeys(source.nominal, "declared")
        kinds |= _asked(table, numeric=numeric, nominal=nominal, ignore=ignore)
        if target is None:
            others = [name for name in table if kinds.get(name) != "ignore"]
            target = source.target or (others or table.columns)[-1]
        target = find_column(target, table)
        table = labelled_rows(table, Column(table[target], kinds.get(target) in LITERAL), notes)
        columns = {
            name: Column(cells, kinds.get(name) in LITERAL)
            if name in kinds or name == target
            else feature_column(cells)
            for name, cells in table.items()
        }

        y = read_labels(columns.pop(target), kinds.get(target), notes)
        marks = Marks(decimal, source.decimal)
        if decimal is None:
            marks = marks.with_evidence(c for name, c in columns.items() if name not in kinds)
        X = read_features(columns, kinds, source, marks)
        units = {name: columns[name].unit for name in X if columns[name].unit}
        lenient = [name for name, kind in kinds.items() if kind == "numeric"]
        return Dataset(X, y, notes, Conventions(marks, units, lenient))


def _source(
    path: str | Path,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    header: int | None = None,
) -> Source:
    source = read_source(Path(path).expanduser(), encoding, sheet, separator)
    return replace(source, header=source.header or header)


@contextmanager
def _naming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, csv.Error, BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{Path(path).name}: {error}") from None


def _asked(table: pd.DataFrame, **names: Names) -> dict[str, str]:
    kinds: dict[str, str] = {}
    for kind, given in names.items():
        for name in given if isinstance(given, list | tuple) else [given]:
            if kinds.setdefault(find_column(name, table), kind) != kind:
                raise ValueError(f"{name!r} is in more than one of {', '.join(names)}.")
    return kinds
