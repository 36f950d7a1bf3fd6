"""Checks of rows, labels and weights, with errors that name the cause and the cure."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_numeric_dtype, is_string_dtype
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

CURE = "Put replication.make_encoder() first in a pipeline: it encodes text and fills in gaps."
ARRAY_RULES = {"dtype": [np.float64, np.float32], "ensure_all_finite": False}


@contextmanager
def all_or_nothing(model: BaseEstimator) -> Iterator[None]:
    """Put the model's attributes back if the block fails. It must replace them, not alter them."""
    before = vars(model).copy()
    try:
        yield
    except BaseException:
        model.__dict__ = before
        raise


def check_labels(y: ArrayLike, holder: str = "y") -> None:
    # In a list of words, NumPy would turn NaN into the word "nan".
    labels = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    if y is not None and np.any(pd.isna(labels)):
        raise ValueError(f"{holder} has missing labels (NaN or None). Drop those rows.")
    if labels.dtype == object and len({isinstance(label, str) for label in labels.flat}) > 1:
        raise ValueError(f"{holder} mixes words and numbers. Make all the labels one or the other.")


def check_classes(labels: np.ndarray, holder: str = "y") -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each label's place among them."""
    # Sorting Python objects is slow, so only the distinct ones are sorted.
    classes = np.unique(pd.unique(labels) if labels.dtype == object else labels)
    if len(classes) < 2:
        found = f"only one class, {classes.tolist()[0]!r}" if len(classes) else "no class"
        raise ValueError(f"{holder} holds {found}; a classifier needs two or more.")
    return classes, classes.searchsorted(labels)


def check_training_rows(
    model: BaseEstimator, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """X, y and the row weights as arrays, less the rows of weight 0. Records X's columns."""
    rows, labels, weights = check_chunk(model, X, y, sample_weight, first=True)
    if not len(rows):
        raise ValueError("sample_weight is zero for every row.")
    if labels.dtype.kind not in "biu":  # whole numbers always pass, and the check is slow
        check_classification_targets(labels)
    return rows, labels, weights


def check_chunk(
    model: BaseEstimator, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, first: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The same for a part of a stream, of which no row may be left. The first sets the columns."""
    _refuse_non_numbers(X)
    check_labels(y)
    rows, labels = _validate(model, X, y, first)
    _refuse_gaps(model, rows)
    weights = _check_weights(sample_weight, len(rows))
    if weights.all():
        return rows, labels, weights
    kept = weights > 0
    return rows[kept], labels[kept], weights[kept]


def check_new_rows(model: BaseEstimator, X: ArrayLike) -> np.ndarray:
    """X as an array, with the columns that the model was fitted on."""
    check_is_fitted(model)
    _refuse_non_numbers(X)
    ready = _is_ready(X, 2, "df") and _has_the_columns(model, X)
    rows: Any = X if ready else validate_data(model, X, reset=False, **ARRAY_RULES)
    _refuse_gaps(model, rows)
    return rows


def column_names(model: BaseEstimator) -> np.ndarray:
    """The names of the model's columns, or else their numbers."""
    return getattr(model, "feature_names_in_", np.arange(model.n_features_in_))


def list_columns(names: list[Any]) -> str:
    """For a message, as "columns 'a', 'b'"."""
    shown = ", ".join(map(repr, names[:5]))
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return f"column{'s' if len(names) > 1 else ''} {shown}{more}"


def _validate(model: BaseEstimator, X: Any, y: Any, first: bool) -> tuple[np.ndarray, np.ndarray]:
    """`validate_data`, which takes a fifth of a small fit to find that arrays need nothing."""
    if _is_ready(X, 2, "df") and _is_ready(y, 1, "?bhilqU") and len(X) == len(y):
        if first:
            model.n_features_in_ = X.shape[1]
        if _has_the_columns(model, X):
            return X, y
    return validate_data(model, X, y, reset=first, **ARRAY_RULES)


def _has_the_columns(model: BaseEstimator, X: Any) -> bool:
    return X.shape[1] == model.n_features_in_ and not hasattr(model, "feature_names_in_")


def _is_ready(array: Any, ndim: int, types: str) -> bool:
    plain = type(array) is np.ndarray and array.dtype.isnative
    return plain and array.ndim == ndim and array.size > 0 and array.dtype.char in types


def _check_weights(sample_weight: ArrayLike | None, n_rows: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape != (n_rows,):
        raise ValueError(
            f"sample_weight needs one number for each of {n_rows} rows; got shape {weights.shape}."
        )
    if (bad := ~np.isfinite(weights) | (weights < 0)).any():
        row = bad.argmax()
        raise ValueError(
            f"sample_weight must be finite and not negative; row {row} has {weights[row]}."
        )
    return weights


def _refuse_non_numbers(X: Any) -> None:
    if not isinstance(X, pd.DataFrame):
        X = np.asarray(X)
        if X.ndim != 2 or X.dtype.kind not in "OSU":
            return
    table = pd.DataFrame(X)
    if text := [name for name, column in table.items() if _is_text(column)]:
        raise ValueError(f"X has text, categories or dates in {list_columns(text)}. {CURE}")
    # pd.NA among objects cannot even become a float, so it would not reach _refuse_gaps.
    _refuse_missing(
        [name for name, cells in table.items() if cells.dtype == object and cells.hasnans]
    )


def _is_text(column: pd.Series) -> bool:
    if not is_string_dtype(column.dtype):  # object columns count as string columns
        return not is_numeric_dtype(column.dtype)
    words = column[[isinstance(cell, str) for cell in column]]
    return bool(pd.to_numeric(words, errors="coerce").isna().any())


def _refuse_gaps(model: BaseEstimator, X: np.ndarray) -> None:
    # A sum is the quickest look, but it can overflow.
    if np.isfinite(np.einsum("ij->", X)) or np.isfinite([X.min(), X.max()]).all():
        return
    names = column_names(model)
    _refuse_missing(names[np.isnan(X).any(axis=0)].tolist())
    infinite = names[np.isinf(X).any(axis=0)].tolist()
    raise ValueError(f"X has infinite values in {list_columns(infinite)}. Replace or drop them.")


def _refuse_missing(columns: list[Any]) -> None:
    if columns:
        raise ValueError(f"X has missing cells (NaN) in {list_columns(columns)}. {CURE}")
