"""From a table with text and gaps to a matrix of numbers."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from replication.datasets.tables import apply_types, learn_types
from replication.frames import IndexedRows, as_pandas
from replication.storage import Stamped

MAX_CATEGORIES = 100  # indicators for one column's values
MISSING, OTHER = "(missing)", "(other)"


def make_encoder(missing: str = "indicate") -> Encoder:
    """Make a transformer that turns a table with text and missing cells into numbers.

    Each category gets an indicator, which is a column of 0 and 1. A missing number becomes the
    median of the training rows.

    Parameters
    ----------
    missing : {"indicate", "impute"}, default "indicate"
        With "indicate", a column that has missing cells in training gets an indicator of them, so
        that a model can learn from them. With "impute" it gets none, and a missing category
        becomes the most frequent one.

    Returns
    -------
    transformer
        An unfitted scikit-learn transformer, for use in a pipeline.

    Notes
    -----
    If a column has over 100 categories, the least frequent ones share one indicator. A category
    that the training rows lack gets 0 in all indicators.

    Text columns are read by the rules of `load_dataset`. Dates, identifiers and numbers mixed with
    words are refused. To declare any column nominal, give it the dtype `category`.

    Examples
    --------
    >>> table = pd.DataFrame({"size": [1, None, 3], "site": ["north", "south", "north"]})
    >>> make_encoder().set_output(transform="pandas").fit_transform(table)
       size  size_(missing)  site_north  site_south
    0   1.0             0.0         1.0         0.0
    1   2.0             1.0         0.0         1.0
    2   3.0             0.0         1.0         0.0
    """
    return Encoder(missing)


class Encoder(Stamped, TransformerMixin, BaseEstimator):
    """See `make_encoder`. `sources_` gives, for each output, the place of its input column."""

    def __init__(self, missing: str = "indicate") -> None:
        self.missing = missing

    def fit(self, X: Any, y: Any = None) -> Self:
        if self.missing not in ("indicate", "impute"):
            raise ValueError(f"missing must be 'indicate' or 'impute'; got {self.missing!r}.")
        table = self._table(X, reset=True)
        self._categories, self._conventions = learn_types(table)
        table, numbers = self._typed(table)
        gaps = np.isnan(numbers)
        self._medians, some = _medians(numbers), ~gaps.all(axis=0)
        self._flagged = np.flatnonzero(gaps.any(axis=0) & some & (self.missing == "indicate"))
        self._indicators = {name: self._learn_indicators(table[name]) for name in self._categories}
        self._names = table.columns
        self.sources_ = table.columns.get_indexer([name for name, _ in self._outputs()])
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        table, numbers = self._typed(self._table(X, reset=False))
        gaps = np.isnan(numbers)
        parts = [np.where(gaps, self._medians, numbers)]
        parts += [gaps[:, self._flagged]] if len(self._flagged) else []
        for name, (titles, places) in self._indicators.items():
            cells = table[name].array
            found = np.array([places.get(v, -1) for v in [*cells.categories.tolist(), None]])
            parts.append(found[cells.codes, None] == np.arange(len(titles)))
        encoded = np.hstack(parts)
        return IndexedRows.of(encoded, X.index) if isinstance(X, pd.DataFrame) else encoded

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        given = self._names if input_features is None else input_features
        names = dict(zip(self._names, given, strict=True))
        return np.array([f"{names[name]}{suffix}" for name, suffix in self._outputs()], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def _learn_indicators(self, cells: pd.Series) -> tuple[list[str], dict[str | None, int]]:
        """The indicators' titles, and which one each category sets. None is a missing cell."""
        values = cells.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
        own = sorted(values[: MAX_CATEGORIES - (len(values) > MAX_CATEGORIES)])
        titles = own + [OTHER] * (len(own) < len(values))
        places = dict.fromkeys(values, len(own)) | {value: j for j, value in enumerate(own)}
        if self.missing == "impute" and len(values):
            return titles, places | {None: places[values[0]]}
        if cells.hasnans:
            return [*titles, MISSING], places | {None: len(titles)}
        return titles, places

    def _outputs(self) -> Iterator[tuple[str, str]]:
        numeric = self._names.drop(list(self._categories))
        yield from ((name, "") for name in numeric)
        yield from ((name, f"_{MISSING}") for name in numeric[self._flagged])
        for name, (titles, _) in self._indicators.items():
            yield from ((name, f"_{title}") for title in titles)

    def _typed(self, table: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
        table = apply_types(table, self._categories, self._conventions, {})
        numeric = table.drop(columns=list(self._categories))
        numbers = numeric.to_numpy(float, na_value=np.nan)
        if (infinite := np.isinf(numbers).any(axis=0)).any():
            name = numeric.columns[infinite][0]
            raise ValueError(f"Column {name!r} holds infinity. Make such cells NaN.")
        return table, numbers

    def _table(self, X: Any, reset: bool) -> pd.DataFrame:
        if issparse(X):
            raise TypeError("X is sparse, and a dense table is needed: pass X.toarray().")
        table = pd.DataFrame(X := as_pandas(X))
        if any(isinstance(name, str) for name in table):
            X = table = table.set_axis([*map(str, table)], axis=1)
        if table.columns.has_duplicates:
            raise ValueError(
                f"X has more than one column {table.columns[table.columns.duplicated()][0]!r}."
            )
        if table.empty:
            raise ValueError(f"X has no rows or no columns: its shape is {table.shape}.")
        validate_data(self, X, reset=reset, skip_check_array=True)  # the columns' names and order
        names = getattr(self, "feature_names_in_", [f"x{j}" for j in range(table.shape[1])])
        table = table.set_axis(names, axis=1)
        mixed = table.select_dtypes(exclude=["number", "bool", "category"])
        flags = [name for name in mixed if infer_dtype(table[name]) == "boolean"]
        return table.astype(dict.fromkeys(flags, "boolean")) if flags else table


def _medians(numbers: np.ndarray) -> np.ndarray:
    """Each column's, or 0 for an empty one. `np.nanmedian` takes several times as long."""
    medians = np.zeros(numbers.shape[1])
    for j, column in enumerate(numbers.T):
        if count := len(column) - np.count_nonzero(np.isnan(column)):
            ordered = np.sort(column)  # with NaN last
            medians[j] = ordered[(count - 1) // 2] / 2 + ordered[count // 2] / 2
    return medians
