"""From a table with text and gaps to a matrix of numbers."""

from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_string_dtype
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.impute import SimpleImputer
from sklearn.pipeline import FeatureUnion, make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.validation import check_is_fitted, validate_data

from replication.frames import GivesPandas, as_pandas
from replication.storage import Stamped

MANY_VALUES = 50  # text with more distinct values, in most of its rows, is no set of categories


def make_encoder() -> FeatureUnion:
    """A transformer that one-hot encodes nominal columns and fills in missing cells.

    A missing number becomes the training rows' median, a missing category their commonest. A
    category that they lack gets no column, and encodes as all zeros. Dates, identifiers and
    numbers mixed with words are refused; the dtype `category` declares any column nominal.
    """
    numbers = SimpleImputer(strategy="median", keep_empty_features=True)
    categories = make_pipeline(
        SimpleImputer(strategy="most_frequent", keep_empty_features=True),
        OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    columns = ColumnTransformer(
        [
            ("numbers", numbers, make_column_selector(dtype_include="number")),
            ("categories", categories, make_column_selector(dtype_exclude="number")),
        ],
        verbose_feature_names_out=False,
    ).set_output(transform="default")  # whatever scikit-learn's global setting
    # A union of one, because imbalanced-learn's pipeline refuses a Pipeline as a step.
    steps = make_pipeline(ColumnKinds(), columns)
    return FeatureUnion([("encoder", steps)], verbose_feature_names_out=False)


class ColumnKinds(Stamped, OneToOneFeatureMixin, GivesPandas, BaseEstimator):
    """Learns which columns are nominal; gives those as plain strings and the rest as floats."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.nominal_ = [_is_nominal(column) for _, column in self._table(X, reset=True).items()]
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        columns = zip(self._table(X, reset=False).items(), self.nominal_, strict=True)
        typed = [(_as_words if nominal else _as_numbers)(cells) for (_, cells), nominal in columns]
        return pd.concat(typed, axis=1).set_axis(self.get_feature_names_out(), axis=1)

    def _table(self, X: Any, reset: bool) -> pd.DataFrame:
        if issparse(X):
            raise TypeError("X is sparse, and a dense table is needed: pass X.toarray().")
        X = as_pandas(X)
        validate_data(self, X, reset=reset, skip_check_array=True)  # the columns' names and order
        return pd.DataFrame(X)


def _is_nominal(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return True
    if not is_string_dtype(column.dtype):
        return False
    cells = column.dropna()
    if pd.to_numeric(cells, errors="coerce").count() >= len(cells) / 2:
        return False
    if (distinct := cells.nunique()) > max(MANY_VALUES, len(cells) / 2):
        raise ValueError(
            f"Column {column.name!r} has {distinct} different texts in {len(cells)} rows, such as "
            f"{cells.iloc[0]!r}: identifiers, dates or misread numbers? Drop it, turn it into "
            "numbers, or declare it nominal with astype('category')."
        )
    return True


def _as_numbers(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "mM":
        raise ValueError(
            f"Column {column.name!r} holds dates or durations. Turn them into numbers first."
        )
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    if (stray := numbers.isna() & column.notna()).any():
        raise ValueError(
            f"Column {column.name!r} holds numbers, but also {column[stray].iloc[0]!r}. Make such "
            "cells NaN, or declare the column nominal with astype('category')."
        )
    return numbers


def _as_words(column: pd.Series) -> pd.Series:
    def word(cell: Any) -> str:
        # One missing cell turns a column's 1 into 1.0; both are the same category.
        return str(cell).removesuffix(".0") if isinstance(cell, Real) else str(cell)

    words = column.astype(object).map(word).astype(object)
    return words.where(column.notna(), np.nan)
