"""A user's file as features and labels, with an account of all that was left out."""

import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from gzip import BadGzipFile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from replication.datasets.cells import MISSING, NEVER_VALUES
from replication.datasets.columns import Column, Conventions, Marks, StrayWordError
from replication.datasets.features import read_features
from replication.datasets.formats import read_sheet
from replication.datasets.labels import labelled_rows, read_labels
from replication.datasets.layout import TAIL_ROWS, Layout, doubt_about_totals
from replication.datasets.names import find_column
from replication.datasets.plain import plain_columns
from replication.datasets.sheet import Sheet
from replication.wording import listed

Names = str | Sequence[str]


@dataclass(frozen=True)
class Dataset:
    """Features and labels. `X, y = dataset` gives those two."""

    X: pd.DataFrame
    y: pd.Series
    notes: Sequence[str] = ()  # a sentence for each thing that was skipped or assumed
    conventions: Conventions | None = None
    aside: pd.DataFrame = field(default_factory=pd.DataFrame)  # identifiers and times, by line
    undeclared: Sequence[str] = ()  # the features that the user said nothing of
    groups: np.ndarray | None = None  # each row's, numbered from 0

    def __iter__(self) -> Iterator[Any]:
        return iter((self.X, self.y))


def read_rows(
    path: str | Path,
    *,
    header: int | None = None,
    footer: int | None = None,
    decimal: str | None = None,
    numeric: Names = (),
    **options: Any,
) -> pd.DataFrame:
    """Read a file's table as text, for a pipeline to label.

    A warning says what was skipped. The rules for rows are those of `load_dataset`, with two
    changes. A last row that may be a total is kept, with a warning. A last line with too few
    cells, but more than one, is an error, because it may be a row to label.

    Parameters
    ----------
    path : str or Path
        A file in any format that `load_dataset` reads.
    header : int, optional
        The number of the line that holds the column names, or 0 if there is none.
    footer : int, optional
        The number of last rows that are not data.
    decimal : str, optional
        The decimal mark, "." or ",", if the numbers do not show it.
    numeric : str or list of str, optional
        Columns in which the pipeline reads any word as a missing cell.
    **options
        `encoding`, `sheet` and `separator`, as in `load_dataset`.

    Returns
    -------
    DataFrame
        All columns as text, including identifiers. The index is the number of the file's line.
    """
    with naming(path):
        sheet = read_sheet(Path(path).expanduser(), **options)
        layout = Layout(sheet, header, footnote_cells=1)  # a longer line may be a row to label
        table = layout.table(footer)
        stripped = np.frompyfunc(str.strip, 1, 1)(table.to_numpy(object))  # all columns at once
        table = pd.DataFrame(stripped, table.index, table.columns, dtype=object)
        asked = [*_asked(table, numeric=numeric)]
    proof = plain_columns(layout, (), None)[1]
    # For the pipeline, which alone knows the columns that must be numbers.
    table.attrs = {"decimal": _checked(decimal), "proof": proof, "numeric": asked}
    if footer is None and (doubt := doubt_about_totals(table, table.index)):
        sheet.notes.append(doubt)
    if sheet.notes:
        warnings.warn(f"{Path(path).name}: {' '.join(sheet.notes)}", stacklevel=2)
    return table


def read_file(
    path: str | Path,
    target: str | None = None,
    *,
    header: int | None = None,
    footer: int | None = None,
    decimal: str | None = None,
    numeric: Names = (),
    nominal: Names = (),
    ignore: Names = (),
    aside: Sequence[str] = (),
    **options: Any,
) -> Dataset:
    """The options are `load_dataset`'s. `aside` names the columns of groups and of time."""
    with naming(path):
        sheet = read_sheet(Path(path).expanduser(), **options)
        layout = Layout(sheet, header)
        target = None if target is None else str(target)
        targets = [target] if target else _last_names(layout, 1 + len([*_as_list(ignore), *aside]))
        verbatim = [*targets, *aside, *_as_list(nominal), *_as_list(numeric)]
        plain, proof = plain_columns(layout, verbatim, _checked(decimal))
        table = layout.table(footer, plain, decimal or proof or sheet.decimal or ".")
        asked = _asked(table, numeric=numeric, nominal=nominal, ignore=ignore)
        aside = [find_column(name, table) for name in aside]
        target, used = _target_and_features(table, sheet, target, asked, aside)

        missing = {name: NEVER_VALUES for name in asked if asked[name] == "nominal"}
        missing |= {name: {""} for name, kind in sheet.declared.items() if kind == "text"}
        lines = table.index
        table, labels = labelled_rows(table, target, missing.get(target, MISSING), sheet.notes)
        if footer is None and (doubt := doubt_about_totals(table, lines)):
            raise ValueError(doubt)
        columns = {name: Column(table[name], missing.get(name, MISSING)) for name in used}
        proofs = [proof, *(column.mark for name, column in columns.items() if name not in asked)]
        marks = Marks(decimal, sheet.decimal) if decimal else Marks.of(proofs, sheet.decimal)
        try:
            y = read_labels(labels, asked.get(target) == "nominal", target in missing, sheet.notes)
            X, identifiers = read_features(columns, asked, sheet, marks, y.codes)
        except StrayWordError as error:
            raise ValueError(f"{error} {_advice(table.index[error.place], lines)}") from None
    numbers = {name: columns[name] for name in X if columns[name].is_numeric}
    conventions = Conventions.of(numbers, marks, [n for n in asked if asked[n] == "numeric"])
    classes = pd.Series(y.categories.take(y.codes), name=target)
    set_aside, undeclared = table[sorted({*aside, *identifiers})], [n for n in X if n not in asked]
    return Dataset(X, classes, sheet.notes, conventions, set_aside, undeclared)


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{Path(path).name}: {error}") from None


def _last_names(layout: Layout, count: int) -> list[str]:
    """Of the columns among which the target is, where the user names none."""
    columns = zip(layout.names, layout.head.T, strict=False)
    return [name for name, cells in columns if name and any(cells)][-count:]


def _target_and_features(
    table: pd.DataFrame, sheet: Sheet, target: str | None, asked: dict[str, str], aside: list[str]
) -> tuple[str, list[str]]:
    if table.shape[1] < 2:
        raise ValueError("It has one column. If it should have more, pass their separator=.")
    unused = {name: why for name, why in sheet.unused.items() if name not in asked}
    unused |= {name: "as asked" for name, kind in asked.items() if kind == "ignore"}
    used = [name for name in table if name not in unused and (name in asked or name not in aside)]
    target = find_column(target or sheet.target or (used or table.columns)[-1], table)
    if target in aside:
        raise ValueError(f"The target {target!r} cannot be the groups or the time as well.")
    for why in dict.fromkeys(unused.values()):
        if names := [name for name in unused if unused[name] == why and name != target]:
            sheet.notes.append(f"Left out {listed(names, 20)}: {why}.")
    return target, [name for name in used if name != target]


def _advice(line: int, lines: pd.Index) -> str:
    advice = (
        "Correct the file, or name the column in numeric= (such cells count as missing), "
        "nominal= or ignore=."
    )
    if line in lines[:3]:
        return f"{advice} If that line holds the names, pass header={line}."
    if (below := sum(lines >= line)) <= TAIL_ROWS:
        return f"{advice} If the data end above that line, skip the last rows: footer={below}."
    return advice


def _asked(table: pd.DataFrame, **names: Names) -> dict[str, str]:
    kinds: dict[str, str] = {}
    for kind, given in names.items():
        for name in _as_list(given):
            if kinds.setdefault(find_column(name, table), kind) != kind:
                raise ValueError(f"{name!r} is in more than one of {', '.join(names)}.")
    return kinds


def _as_list(names: Names) -> list[str]:
    return [*names] if isinstance(names, list | tuple) else [str(names)]


def _checked(decimal: str | None) -> str | None:
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}.")
    return decimal
