"""Checks of rows, labels and weights, with errors that name the cause and the cure."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import infer_dtype, is_numeric_dtype, is_string_dtype
from scipy.sparse import csr_array, issparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_array, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from replication.core.rows import Rows
from replication.frames import IndexedRows, as_pandas

CURE = "Put replication.make_encoder() first in a pipeline: it encodes text and fills in gaps."


@contextmanager
def all_or_nothing(model: BaseEstimator) -> Iterator[None]:
    """Put the model's attributes back if the block fails. It must replace them, not alter them."""
    before = vars(model).copy()
    try:
        yield
    except BaseException:
        model.__dict__ = before
        raise


def as_array(values: ArrayLike | None) -> np.ndarray:
    """With its gaps kept: in a list of words, NumPy would turn NaN into the word "nan"."""
    return np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)


def check_labels(y: ArrayLike, holder: str = "y") -> None:
    labels = as_array(y)
    if y is not None and np.any(pd.isna(labels)):
        raise ValueError(f"{holder} has missing labels (NaN or None). Drop those rows.")
    if labels.dtype == object and len({isinstance(label, str) for label in labels.flat}) > 1:
        raise ValueError(f"{holder} mixes words and numbers. Make all the labels one or the other.")


def check_classes(labels: np.ndarray, holder: str = "y") -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each label's place among them."""
    # pandas finds the distinct ones much faster than NumPy, which then has few to sort.
    seen, distinct = pd.factorize(labels) if labels.dtype.kind in "Obiu" else (slice(None), labels)
    classes = np.unique(distinct)
    if len(classes) < 2:
        found = f"only one class, {classes.tolist()[0]!r}" if len(classes) else "no class"
        raise ValueError(f"{holder} holds {found}; a classifier needs two or more.")
    return classes, classes.searchsorted(distinct)[seen]


def check_training_rows(
    model: BaseEstimator, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Rows, np.ndarray, np.ndarray]:
    """X, y and the row weights as arrays, less the rows of weight 0. Records X's columns."""
    rows, y, weights = check_chunk(model, X, y, sample_weight, first=True)
    if not len(y):
        raise ValueError("sample_weight is zero for every row.")
    if isinstance(model, RegressorMixin):
        return rows, _check_targets(y), weights
    # The check sorts all the labels. Whole numbers pass it, and so do words that repeat.
    if y.dtype.kind not in "biu" and (_ready_labels(y) is None or 2 * len(pd.unique(y)) > len(y)):
        check_classification_targets(y)
    return rows, y, weights


def check_chunk(
    model: BaseEstimator, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, first: bool
) -> tuple[Rows, np.ndarray, np.ndarray]:
    """The same for a part of a stream, of which no row may be left. The first sets the columns."""
    rows, labels = _ready_rows(model, X := as_pandas(X)), _ready_labels(y)
    if rows is not None and labels is not None and rows.shape[0] == len(labels):
        _check_columns(model, X, first)
    else:
        _refuse_non_numbers(X)
        check_labels(y)
        rules = _array_rules(model) | {"multi_output": isinstance(model, RegressorMixin)}
        rows, labels = validate_data(model, X, y, reset=first, **rules)
    rows, weights = _refuse_gaps(model, rows), np.ones(len(labels))
    if sample_weight is not None:
        weights = check_weights("sample_weight", sample_weight, len(labels))
    if weights.all():
        return rows, labels, weights
    kept = weights > 0
    return rows[kept], labels[kept], weights[kept]


def check_new_rows(model: BaseEstimator, X: ArrayLike) -> Rows:
    """X as an array, with the columns that the model was fitted on."""
    check_is_fitted(model)
    if (rows := _ready_rows(model, X := as_pandas(X))) is not None:
        _check_columns(model, X, first=False)
    else:
        _refuse_non_numbers(X)
        rows = validate_data(model, X, reset=False, **_array_rules(model))
    return _refuse_gaps(model, rows)


def column_names(model: BaseEstimator) -> np.ndarray:
    """The names of the model's columns, or else their numbers."""
    return getattr(model, "feature_names_in_", np.arange(model.n_features_in_))


def list_columns(names: list[Any]) -> str:
    """For a message, as "columns 'a', 'b'"."""
    shown = ", ".join(map(repr, names[:5]))
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return f"column{'s' if len(names) > 1 else ''} {shown}{more}"


def _ready_rows(model: BaseEstimator, X: Any) -> Rows | None:
    """Plain numbers as floats, or else None. `validate_data` takes longer than a small job."""
    if isinstance(X, pd.DataFrame):
        types = set(X.dtypes.to_numpy())
    elif type(X) in (np.ndarray, IndexedRows) or (
        type(X) is csr_array and get_tags(model).input_tags.sparse
    ):
        types = {X.dtype}
    else:
        return None
    if X.ndim != 2 or 0 in X.shape or not all(map(_is_plain, types)):
        return None
    dtype = np.float32 if np.result_type(*types) == np.float32 else float
    if isinstance(X, pd.DataFrame):
        return X.to_numpy(dtype)  # `np.asarray` would make objects of flags among numbers
    return X.astype(dtype, copy=False) if type(X) is csr_array else np.asarray(X, dtype)


def _ready_labels(y: Any) -> np.ndarray | None:
    """The same for whole numbers or words, with no gap."""
    if type(y) not in (np.ndarray, pd.Series) or y.ndim != 1:
        return None
    labels = np.asarray(y)
    plain = labels.dtype.kind in "iubU" or infer_dtype(labels, skipna=False) == "string"
    return labels if plain else None


def _is_plain(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "fiub"


def _check_columns(model: BaseEstimator, X: Any, first: bool) -> None:
    """Record or compare the columns' number and names. scikit-learn words any complaint."""
    known = getattr(model, "feature_names_in_", None)
    if isinstance(X, pd.DataFrame):
        same = not first and known is not None and X.columns.equals(pd.Index(known, object))
    else:
        if first:
            model.n_features_in_ = X.shape[1]
        same = known is None and X.shape[1] == model.n_features_in_
    if not same:
        validate_data(model, X, reset=first, skip_check_array=True)


def _array_rules(model: BaseEstimator) -> dict[str, Any]:
    sparse = get_tags(model).input_tags.sparse and "csr"
    return {"dtype": [np.float64, np.float32], "ensure_all_finite": False, "accept_sparse": sparse}


def _check_targets(y: np.ndarray) -> np.ndarray:
    if y.dtype.kind in "mM" or _is_text(pd.Series(y.ravel())):
        raise ValueError("y holds text or dates, and a regressor needs numbers. Is it a class?")
    return check_array(y, dtype=float, ensure_2d=False, input_name="y")


def check_weights(name: str, given: ArrayLike, n_rows: int) -> np.ndarray:
    weights = np.asarray(given, dtype=float)
    if weights.shape != (n_rows,):
        raise ValueError(
            f"{name} needs one number for each of {n_rows} rows; got shape {weights.shape}."
        )
    if (bad := ~np.isfinite(weights) | (weights < 0)).any():
        row = bad.argmax()
        raise ValueError(f"{name} must be finite and not negative; row {row} has {weights[row]}.")
    return weights


def _refuse_non_numbers(X: Any) -> None:
    if not isinstance(X, pd.DataFrame):
        cells = np.asarray(X)
        if cells.ndim != 2 or cells.dtype.kind not in "OSUmM":
            return
        X = pd.DataFrame(cells)
    table = X.loc[:, [not is_numeric_dtype(dtype) for dtype in X.dtypes]]
    if text := [name for name, column in table.items() if _is_text(column)]:
        raise ValueError(
            f"X has text, categories or dates in {list_columns(text)}. {CURE} Turn dates into "
            "numbers yourself."
        )
    # pd.NA among objects cannot even become a float, so it would not reach _refuse_gaps.
    _refuse_missing(
        [name for name, cells in table.items() if cells.dtype == object and cells.hasnans]
    )


def _is_text(column: pd.Series) -> bool:
    if not is_string_dtype(column.dtype):  # object columns count as string columns
        return not is_numeric_dtype(column.dtype)
    if infer_dtype(column) in ("floating", "integer", "boolean"):
        return False
    words = column[[isinstance(cell, str | date | time | timedelta) for cell in column]]
    return bool(pd.to_numeric(words.astype(str), errors="coerce").isna().any())


def _refuse_gaps(model: BaseEstimator, X: Rows) -> Rows:
    """X again; if sparse, with each cell stored once."""
    if issparse(X) and not (X := csr_array(X)).has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    cells = X.data[None] if issparse(X) else X
    # A sum is the quickest look, but it can overflow.
    if np.isfinite(np.einsum("ij->", cells)) or np.isfinite([cells.min(), cells.max()]).all():
        return X

    def names_where(found: np.ndarray) -> list[Any]:
        columns = np.unique(X.indices[found[0]]) if issparse(X) else found.any(axis=0)
        return column_names(model)[columns].tolist()

    _refuse_missing(names_where(np.isnan(cells)))
    infinite = list_columns(names_where(np.isinf(cells)))
    raise ValueError(f"X has infinite values in {infinite}. Replace or drop them.")


def _refuse_missing(columns: list[Any]) -> None:
    if columns:
        raise ValueError(f"X has missing cells (NaN) in {list_columns(columns)}. {CURE}")
