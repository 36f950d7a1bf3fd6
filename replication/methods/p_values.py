"""Conformal p-values and sets. It knows no model, and every method uses it."""

import warnings
from itertools import compress
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def p_values(calibration: ArrayLike, scores: ArrayLike, ties: ArrayLike = 1.0) -> np.ndarray:
    """The share of the n calibration scores, and of the score itself, that are no larger.

    A large score is a typical one. `calibration` is one list for all the scores, or has a list
    for each along its last axis. Each tie, the score's own included, counts as `ties`: uniform
    random numbers in the shape of `scores` give smoothed p-values.
    """
    calibration, scores = np.asarray(calibration, dtype=float), np.asarray(scores, dtype=float)
    weight = np.asarray(ties, dtype=float)
    if calibration.ndim == 0 or calibration.shape[:-1] not in ((), scores.shape):
        raise ValueError(
            "calibration must be one list, or one for each score; "
            f"got shape {calibration.shape} for scores of shape {scores.shape}."
        )
    if np.isnan(calibration).any() or np.isnan(scores).any():
        raise ValueError("A conformity score is NaN, so it has no rank.")
    if not np.all((weight >= 0) & (weight <= 1)):
        raise ValueError("ties must lie between 0 and 1.")
    if calibration.ndim == 1:
        ordered = np.sort(calibration)
        below, up_to = ordered.searchsorted(scores), ordered.searchsorted(scores, side="right")
    else:
        below = np.count_nonzero(calibration < scores[..., None], axis=-1)
        up_to = np.count_nonzero(calibration <= scores[..., None], axis=-1)
    return (below + weight * (up_to - below + 1)) / (calibration.shape[-1] + 1)


def rows_needed(significance: float) -> int:
    """The fewest calibration rows whose smallest p-value, 1 / (n + 1), excludes a label."""
    nearest = round(1 / significance)  # rounding up would turn 1 / (1 / 49) into 50
    return nearest - 1 if 1 / nearest <= significance else nearest


def check_significance(
    significance: float, classes: np.ndarray, counts: np.ndarray, per_class: bool = True
) -> None:
    """Refuse a senseless one, and warn of labels that it can never rule out."""
    if not isinstance(significance, Real) or not 0 < float(significance) < 1:
        raise ValueError(
            "significance is the error rate, between 0 and 1, such as 0.05 for 95% sets; "
            f"got {significance!r}."
        )
    needed, total = rows_needed(float(significance)), counts.sum()
    if per_class:
        sizes = zip(classes.tolist(), counts, strict=True)
        short = ", ".join(f"class {name!r} has {n}" for name, n in sizes if n < needed)
        problem = short and f"rows of its class, but {short}. Such a class is in every set"
    else:
        problem = f"rows, but there are {total}. Every set is full" if total < needed else ""
    if problem:
        warnings.warn(
            f"To rule out a label at significance {significance:g} takes {needed} training "
            f"{problem}. Add rows, or raise the significance.",
            stacklevel=3,
        )


def sets_frame(
    X: ArrayLike,
    classes: np.ndarray,
    labels: np.ndarray,
    sets: np.ndarray,
    score: str,
    scores: np.ndarray,
) -> pd.DataFrame:
    """The answers for X's rows, under the classes' own names."""
    names = classes.tolist()
    columns = {
        "label": labels,
        "set": [tuple(compress(names, kept)) for kept in sets],
        **{f"{score}({name})": column for name, column in zip(names, scores.T, strict=True)},
    }
    return pd.DataFrame(columns, index=X.index if isinstance(X, pd.DataFrame) else None)
