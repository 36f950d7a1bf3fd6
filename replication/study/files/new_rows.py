"""The first step of a saved pipeline: it reads new rows as the training file was read."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from replication.study.files.columns import Column, Marks, column_key, folded, listed
from replication.study.files.layout import tidy
from replication.study.files.numbers import parse, unambiguous


class MatchColumns(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Takes the training table's columns from a DataFrame by name, and ignores any others.

    Cells may be text, as `read_rows` gives them. `decimal` is the training file's mark.
    """

    def __init__(self, decimal: str | None = ".") -> None:
        self.decimal = decimal

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.feature_names_in_ = _frame(X).columns.to_numpy(dtype=object)
        self.n_features_in_ = X.shape[1]
        self.categories_ = {
            name: _as_text(cells.dropna().drop_duplicates()).tolist()
            for name, cells in X.items()
            if not is_numeric_dtype(cells) or cells.dtype == bool
        }
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        check_is_fitted(self)
        X = _frame(X)
        found = _matches(self.feature_names_in_, X.columns, column_key)
        if absent := [name for name in self.feature_names_in_ if name not in found]:
            raise ValueError(f"The new rows lack {listed(absent)}; they have {listed([*X], 20)}.")
        columns = {
            name: Column(_as_text(X[found[name]]))
            for name in found
            if name in self.categories_ or X[found[name]].dtype.kind not in "fiu"
        }
        marks = Marks.of(columns.values(), None, self.decimal)
        typed: dict[str, Any] = {}
        for name in self.feature_names_in_:
            if name in self.categories_:
                typed[name] = self._categories(name, columns[name])
            else:
                typed[name] = (
                    columns[name].as_numbers(marks) if name in columns else X[found[name]].array
                )
        return pd.DataFrame(typed, X.index)

    def _categories(self, name: str, column: Column) -> pd.Categorical:
        known = _matches(column.counts, self.categories_[name], _category_key)
        if new := [cell for cell in column.counts if cell not in known]:
            warnings.warn(
                f"Column {name!r} has {listed(new)}, which the training rows lack. Such a cell "
                "counts as none of the known values.",
                stacklevel=2,
            )
        return pd.Categorical([known.get(cell, cell) for cell in column.as_written()])


def _frame(X: Any) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        raise TypeError(f"Expected a DataFrame, as read_rows(path) gives; got {type(X).__name__}.")
    return X


def _matches(wanted: Any, present: Any, key: Any) -> dict[Any, Any]:
    """Each wanted item's equal among those present, or else the only one with its key."""
    exact, by_key = set(present), {}  # type: ignore[var-annotated]
    for item in exact:
        by_key.setdefault(key(item), []).append(item)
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
