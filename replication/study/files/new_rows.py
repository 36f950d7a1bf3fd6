"""The first step of a saved pipeline: it reads new rows as the training file was read."""

import warnings
from collections import defaultdict
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.utils.validation import check_is_fitted

from replication.frames import GivesPandas, as_pandas
from replication.storage import Stamped
from replication.study.files.columns import Column, Marks, column_key, folded
from replication.study.files.dataset import Conventions
from replication.study.files.features import EMPTY
from replication.study.files.layout import tidy
from replication.study.files.numbers import MISSING, parse, unambiguous
from replication.study.wording import listed


class MatchColumns(Stamped, OneToOneFeatureMixin, GivesPandas, BaseEstimator):
    """Takes the training table's columns from a DataFrame by name, and ignores any others.

    Cells may be text, as `read_rows` gives them. `conventions` are the training file's.
    """

    def __init__(self, conventions: Conventions | None = None) -> None:
        self.conventions = conventions

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        X = _frame(X)
        self.feature_names_in_ = X.columns.to_numpy(dtype=object)
        self.n_features_in_ = X.shape[1]
        self.categories_ = {
            name: _as_text(cells.dropna().drop_duplicates()).tolist()
            for name, cells in X.items()
            if not is_numeric_dtype(cells) or cells.dtype.kind == "b"
        }
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        check_is_fitted(self)
        X = _frame(X)
        found = _matches(self.feature_names_in_, X.columns, column_key)
        if absent := [name for name in self.feature_names_in_ if name not in found]:
            raise ValueError(f"The new rows lack {listed(absent)}; they have {listed([*X], 20)}.")
        typed = {name: X[found[name]] for name in self.feature_names_in_}
        written = {
            name: Column(_as_text(cells))
            for name, cells in typed.items()
            if name not in self.categories_ and cells.dtype.kind not in "fiu"
        }
        conventions = self.conventions or Conventions()
        marks = replace(conventions.marks, points_only=False)
        if any(column.mark not in (None, marks.settled) for column in written.values()):
            marks = Marks(None).with_evidence(written.values())  # this file is written otherwise
        for name, column in written.items():
            _check_unit(column, conventions.units.get(name, ""))
            typed[name] = column.as_numbers(marks, [], name in conventions.lenient)
        for name, known in self.categories_.items():
            typed[name] = _categories(name, _as_text(typed[name]), known)
        return pd.DataFrame(
            {name: pd.Series(cells).array for name, cells in typed.items()}, X.index
        )


def _check_unit(column: Column, unit: str) -> None:
    # 71 among kilograms is 71 kg, but 0.55 among percentages is anyone's guess.
    if column.unit != unit and (column.unit or (unit == "%" and not column.is_empty())):
        raise ValueError(
            f"Column {column.name!r} is in {column.unit or 'no unit'}, but in the training rows in "
            f"{unit or 'no unit'}."
        )


def _categories(name: str, cells: pd.Series, categories: list[str]) -> pd.Categorical:
    known = _matches(cells.unique(), categories, _category_key)
    known = dict.fromkeys(MISSING) | {"": EMPTY if EMPTY in categories else None} | known
    if new := [cell for cell in cells.unique() if cell not in known]:
        warnings.warn(
            f"Column {name!r} has {listed(new)}, which the training rows lack. Such a cell counts "
            "as none of the known values.",
            stacklevel=2,
        )
    return pd.Categorical([known.get(cell, cell) for cell in cells])


def _frame(X: Any) -> pd.DataFrame:
    if not isinstance(X := as_pandas(X), pd.DataFrame):
        raise TypeError(f"Expected a DataFrame, as read_rows(path) gives; got {type(X).__name__}.")
    return X


def _matches(wanted: Any, present: Any, key: Any) -> dict[Any, Any]:
    """Each wanted item's equal among those present, or else the only one with its key."""
    exact, by_key = set(present), defaultdict(list)
    for item in exact:
        by_key[key(item)].append(item)
    options = {item: [item] if item in exact else by_key.get(key(item), []) for item in wanted}
    return {item: found[0] for item, found in options.items() if len(found) == 1}


def _category_key(cell: str) -> object:
    """pandas reads the code 01 as 1."""
    number = parse(cell, ".")
    return folded(cell) if number is None else number


def _as_text(cells: pd.Series) -> pd.Series:
    def text(cell: Any) -> str:
        if pd.isna(cell):
            return ""
        return (
            unambiguous(float(cell)) if isinstance(cell, float | np.floating) else tidy(str(cell))
        )

    return pd.Series([*map(text, cells.tolist())], cells.index, object, cells.name)
