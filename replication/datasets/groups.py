"""Which of a file's rows belong together, as one patient's visits do, and so share a fold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from replication.datasets.cells import folded
from replication.datasets.columns import Column
from replication.datasets.identifiers import (
    could_be_groups,
    fixes_label,
    neighbours,
    numbers_groups,
)
from replication.datasets.names import find_column
from replication.datasets.reader import Dataset
from replication.wording import listed

NEAR = 0.2  # near-copies differ by less than this share of what other rows do
COMPARED = 20  # columns that show whether rows are near-copies


def with_groups(found: Dataset, named: Sequence[str] = (), time: str | None = None) -> Dataset:
    """The data set with its groups, and with notes that say which they are.

    They are the `named` columns; or else the identifiers whose values repeat; or else a feature
    whose value tells a row's label, or its other cells.
    """
    aside, notes = found.aside, list(found.notes)
    if named:
        cells = aside[[find_column(name, aside) for name in named]]
    else:
        cells = aside.drop(columns=[find_column(time, aside)] if time else [])
    codes = {name: _numbered(c) for name, c in cells.items() if named or not _is_prose(c)}
    if not named:  # only those whose values repeat
        codes = {name: own for name, own in codes.items() if own.max() + 1 < len(own)}
    labels = pd.factorize(found.y)[0]
    features = {name: _values(found.X[name]) for name in found.undeclared}
    fixing = [name for name, values in features.items() if _fixes(values, labels)]
    if not codes and (name := _hidden_identifier(found.X, features, fixing, labels)):
        codes = {name: _numbered(found.X[name])}
        notes.append(f"Rows that share a value of {name!r} are much alike, as one patient's are.")
    elif leaks := [n for n in fixing if not any(_within(features[n], g) for g in codes.values())]:
        notes.append(
            f"The label follows from {listed(leaks)}. If such a column is filled in after the "
            "label is known, name it in ignore=."
        )
    if not codes:
        return replace(found, notes=notes)
    groups = _joined(list(codes.values()))
    if not named and np.bincount(groups).max() > len(groups) / 2:
        raise ValueError(
            f"The identifiers {listed([*codes])} link most of the rows to one another. Name the "
            "one whose values will be new with groups=, or the others in ignore=."
        )
    notes.append(
        f"The groups are {listed([*codes])}: the rows of each of the {groups.max() + 1:,} groups "
        "stay in one fold, so the scores are for new groups."
    )
    return replace(found, notes=notes, groups=groups)


def _hidden_identifier(
    X: pd.DataFrame, features: dict[str, np.ndarray], fixing: list[str], labels: np.ndarray
) -> str | None:
    """Rows that share its value are far more alike than rows of the next value."""
    measures = [values for values in features.values() if (values % 1 > 0).any()][:COMPARED]
    for name, values in features.items():
        known = ~np.isnan(values)
        if not could_be_groups(values[known]):
            continue
        first, second = (np.flatnonzero(known)[rows] for rows in neighbours(values[known]))
        same = values[first] == values[second]
        gaps = [np.nan_to_num(abs(x[first] - x[second])) for x in measures if x is not values]
        near = [gap[same].mean() < NEAR * gap[~same].mean() for gap in gaps if same.any()]
        if sum(near) > max(0.8 * len(near), 1):
            return name
        if name not in fixing:
            continue
        is_text = X[name].dtype == "category"
        if is_text or (not (values % 1 > 0).any() and numbers_groups(values[known])):
            option = "nominal" if is_text else "numeric"
            raise ValueError(
                f"Each value of {name!r} has one label. If it names patients or the like, name it "
                f"with groups=. If it is a feature, name it in {option}=."
            )
        if np.count_nonzero((labels[first] != labels[second])[~same]) > 2 * labels.max() + 2:
            return name
    return None


def _values(cells: pd.Series) -> np.ndarray:
    """Categories get numbers in no order."""
    if cells.dtype != "category":
        return cells.to_numpy(float)
    numbers = np.random.default_rng(0).permutation(len(cells.cat.categories))
    return np.append(numbers, np.nan)[cells.cat.codes]


def _fixes(values: np.ndarray, labels: np.ndarray) -> bool:
    return fixes_label(values[known := ~np.isnan(values)], labels[known])


def _within(values: np.ndarray, groups: np.ndarray) -> bool:
    """Whether the groups explain it: the pairs of a value and a group mostly repeat no value."""
    pairs = pd.DataFrame({"value": values, "group": groups}).dropna().drop_duplicates()
    return not could_be_groups(pairs["value"].to_numpy())


def _is_prose(cells: pd.Series) -> bool:
    return cells[:200].astype(str).str.count(" ").mean() > 3


def _numbered(cells: pd.Series) -> np.ndarray:
    """A row with no identifier is a group of its own."""
    column = Column(cells.astype(object))
    codes = column.categories({text: folded(text) for text in column.as_written()}).codes
    return pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]


def _joined(codes: list[np.ndarray]) -> np.ndarray:
    """Rows are together if any identifier links them."""
    rows = np.tile(np.arange(n := len(codes[0])), len(codes))
    firsts = np.concatenate([np.unique(own, return_index=True)[1][own] for own in codes])
    return connected_components(coo_array((np.ones(len(rows)), (rows, firsts)), (n, n)))[1]
