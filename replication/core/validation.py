"""Checks of parameters and input, with errors that name the cause and the cure."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_numeric_dtype, is_string_dtype
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

CURE = "Put replication.make_encoder() first in a pipeline: it encodes text and fills in gaps."
MAX_CELLS = 250_000_000  # in one working array: 2 GB
ARRAY_RULES = {"dtype": [np.float64, np.float32], "ensure_all_finite": False}


def check_count(name: str, value: Any, minimum: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number, {minimum} or more; got {value!r}.")


def check_above(name: str, value: Any, bound: float) -> None:
    if not isinstance(value, Real) or not bound < float(value) < np.inf:
        raise ValueError(f"{name} must be a finite number above {bound}; got {value!r}.")


def check_cells(name: str, shape: tuple[int, int], cure: str) -> None:
    n_rows, n_columns = map(int, shape)
    if (cells := n_rows * n_columns) > MAX_CELLS:
        raise ValueError(
            f"{name} would take {n_rows:,} x {n_columns:,} numbers ({8 * cells / 1e9:,.1f} GB), "
            f"and the limit is {MAX_CELLS:,}. {cure}"
        )


def check_labels(y: ArrayLike) -> None:
    # In a list of words, NumPy would turn NaN into the word "nan".
    labels = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    if y is not None and np.any(pd.isna(labels)):
        raise ValueError("y has missing labels (NaN or None). Drop those rows.")
    if labels.dtype == object and len({isinstance(label, str) for label in labels.flat}) > 1:
        raise ValueError("y mixes words and numbers. Make all the labels one or the other.")


def check_penalty(C: Any) -> None:
    if isinstance(C, bool) or not isinstance(C, Real) or not float(C) > 0:
        raise ValueError(f"C must be a number above 0, or np.inf for no penalty; got {C!r}.")


def check_training_rows(
    model: BaseEstimator, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """X, y and the row weights as arrays, less the rows of weight 0. Records X's columns."""
    _refuse_non_numbers(X)
    check_labels(y)
    rows, labels = validate_data(model, X, y, **ARRAY_RULES)
    _refuse_gaps(model, rows)
    check_classification_targets(labels)
    weights = _check_weights(sample_weight, len(rows))
    if weights.all():
        return rows, labels, weights
    kept = weights > 0
    return rows[kept], labels[kept], weights[kept]


def check_new_rows(model: BaseEstimator, X: ArrayLike) -> np.ndarray:
    """X as an array, with the columns that the model was fitted on."""
    check_is_fitted(model)
    _refuse_non_numbers(X)
    rows = validate_data(model, X, reset=False, **ARRAY_RULES)
    _refuse_gaps(model, rows)
    return rows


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
    if not weights.any():
        raise ValueError("sample_weight is zero for every row.")
    return weights


def _refuse_non_numbers(X: Any) -> None:
    if not isinstance(X, pd.DataFrame):
        X = np.asarray(X)
        if X.ndim != 2 or X.dtype.kind not in "OSU":
            return
    table = pd.DataFrame(X)
    if text := [name for name, column in table.items() if _is_text(column)]:
        raise ValueError(f"X has text, categories or dates in {_columns(text)}. {CURE}")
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
    if np.isfinite(X.min()) and np.isfinite(X.max()):
        return
    names = getattr(model, "feature_names_in_", np.arange(X.shape[1]))
    _refuse_missing(names[np.isnan(X).any(axis=0)].tolist())
    infinite = names[np.isinf(X).any(axis=0)].tolist()
    raise ValueError(f"X has infinite values in {_columns(infinite)}. Replace or drop them.")


def _refuse_missing(columns: list[Any]) -> None:
    if columns:
        raise ValueError(f"X has missing cells (NaN) in {_columns(columns)}. {CURE}")


def _columns(names: list[Any]) -> str:
    shown = ", ".join(map(repr, names[:5]))
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return f"column{'s' if len(names) > 1 else ''} {shown}{more}"
