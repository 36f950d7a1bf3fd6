"""Conformal p-values, and the methods of every classifier that gives prediction sets."""

import warnings
from dataclasses import dataclass
from itertools import compress
from numbers import Real
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from replication.core.groups import Grouping
from replication.core.rows import Rows
from replication.core.validation import check_new_rows
from replication.frames import IndexedRows
from replication.wording import listed


def p_values(calibration: ArrayLike, scores: ArrayLike, ties: ArrayLike = 1.0) -> np.ndarray:
    """Turn conformity scores into conformal p-values.

    A conformity score is large if a row is typical of its label. To get a score's p-value, add
    the score to the n calibration scores. The p-value is the share of these n + 1 scores that are
    no larger than it.

    Parameters
    ----------
    calibration : array-like
        The calibration scores. This is either one list for all of `scores`, or an array with the
        shape of `scores` and one more axis, which holds a separate list for each score.
    scores : array-like
        The scores of the new rows, in any shape.
    ties : float or array-like
        What each tie counts for, from 0 to 1. A score also ties with itself. Uniform random
        numbers in the shape of `scores` give smoothed p-values.

    Returns
    -------
    array
        The p-values, in the shape of `scores`.

    Examples
    --------
    >>> p_values([1, 2, 3, 4], [0.5, 2.5, 9]).tolist()
    [0.2, 0.6, 1.0]
    """
    calibration, scores = np.asarray(calibration, dtype=float), np.asarray(scores, dtype=float)
    weight = np.asarray(ties, dtype=float)
    if calibration.ndim == 0 or calibration.shape[:-1] not in ((), scores.shape):
        raise ValueError(
            "calibration must be one list, or one for each score; "
            f"got shape {calibration.shape} for scores of shape {scores.shape}."
        )
    _refuse_nan(calibration)
    _refuse_nan(scores)
    if not np.all((weight >= 0) & (weight <= 1)):
        raise ValueError("ties must lie between 0 and 1.")
    if calibration.ndim > 1:
        below = np.count_nonzero(calibration < scores[..., None], axis=-1)
        up_to = np.count_nonzero(calibration <= scores[..., None], axis=-1)
    else:
        ranking = Ranking.of(calibration)
        below, up_to = ranking.count(scores, "left"), ranking.count(scores, "right")
    return (below + weight * (up_to - below + 1)) / (calibration.shape[-1] + 1)


@dataclass(frozen=True)
class Ranking:
    """Calibration scores, sorted once, among which new scores are placed."""

    ordered: np.ndarray
    counts: np.ndarray | None  # what the first 0, 1, 2... count for, unless each counts as one
    total: float

    @classmethod
    def of(cls, scores: np.ndarray, shares: np.ndarray | None = None) -> Ranking:
        if shares is None:
            return cls(np.sort(scores), None, len(scores))
        counts = np.r_[0, np.cumsum(shares[scores.argsort()])].round(6)  # thirds must add up
        return cls(np.sort(scores), counts, counts[-1])

    def count(self, scores: np.ndarray, side: Literal["left", "right"]) -> np.ndarray:
        """The calibration scores below each score or, on the right, up to it."""
        places = self.ordered.searchsorted(scores, side)
        return places if self.counts is None else self.counts[places]


def rows_needed(significance: float) -> int:
    """The fewest calibration rows whose smallest p-value, 1 / (n + 1), excludes a label."""
    nearest = round(1 / significance)  # rounding up would turn 1 / (1 / 49) into 50
    return nearest - 1 if 1 / nearest <= significance else nearest


@dataclass(frozen=True)
class Calibration:
    """For each class, the left-out scores among which it is ranked."""

    rankings: list[Ranking]
    per_class: bool

    @classmethod
    def of(
        cls, scores: np.ndarray, codes: np.ndarray, groups: np.ndarray | None, per_class: bool
    ) -> Calibration:
        _refuse_nan(scores)

        def ranking(rows: np.ndarray | slice) -> Ranking:
            shares = None if groups is None else _worth(scores[rows], groups[rows])
            return Ranking.of(scores[rows], shares)

        n_classes = codes.max() + 1
        if per_class:
            return cls([ranking(codes == j) for j in range(n_classes)], per_class)
        return cls([ranking(slice(None))] * n_classes, per_class)

    @property
    def grouped(self) -> bool:
        return self.rankings[0].counts is not None

    @property
    def counts(self) -> list[int]:
        """The independent rows behind each class's p-values."""
        return [int(ranking.total) for ranking in self.rankings]

    def p_values(self, scores: np.ndarray) -> np.ndarray:
        """`p_values` of each class's column, with no sorting."""
        _refuse_nan(scores)
        pairs = zip(self.rankings, scores.T, strict=True)
        counts = np.array([ranking.count(own, "right") for ranking, own in pairs]).T
        return (counts + 1) / [ranking.total + 1 for ranking in self.rankings]


def _refuse_nan(scores: np.ndarray) -> None:
    if np.isnan(scores).any():
        raise ValueError("A conformity score is NaN, so it has no rank.")


def _worth(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """What each row counts for. All groups count alike, as one row if their rows score alike.

    The more the ranks vary within the groups rather than between them, the more rows a group is
    worth, up to its size. So a few large sites still give sets that say something.
    """
    _, own, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    ranks, shares = rankdata(scores), 1 / sizes[own]
    means = np.bincount(own, ranks) / sizes
    if np.ptp(means) == 0:  # as with one group: nothing shows how groups differ
        return shares
    within = np.average((ranks - means[own]) ** 2, weights=shares)
    return shares * min(1 + within / means.var(ddof=1), 1 / np.mean(1 / sizes))


class Answers(NamedTuple):
    labels: np.ndarray
    p: np.ndarray
    proba: np.ndarray | None = None


class SetsMixin:
    """Prediction sets. A subclass calls `_calibrate` in its fit, and gives `_answers`."""

    classes_: np.ndarray

    def predict_pvalues(self, X: ArrayLike) -> np.ndarray:
        """Return a p-value for each row of `X` and each class, in the order of `classes_`.

        A small p-value means that the row is not typical of that class. P-values come from ranks.
        They are not probabilities, and they do not sum to 1.
        """
        return self._answers(*self._rows_and_ways(X)).p

    def predict_set(self, X: ArrayLike, significance: float = 0.05) -> np.ndarray:
        """Return each row's prediction set: the classes whose p-value is above `significance`.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_columns)
            The new rows.
        significance : float
            The rate at which a prediction set may miss the true class, between 0 and 1. A warning
            names the classes that have too few training rows to be ruled out at this rate.

        Returns
        -------
        boolean array of shape (n_rows, n_classes)
            Whether each class is in the prediction set, in the order of `classes_`. A prediction
            set can be empty, and it does not always hold the label that `predict` gives.
        """
        return self._checked_answers(X, significance).p > significance

    def predict_frame(self, X: ArrayLike, significance: float = 0.05) -> pd.DataFrame:
        """Return the labels, the prediction sets and a score for each class, in one DataFrame.

        Parameters
        ----------
        X, significance
            As in `predict_set`.

        Returns
        -------
        DataFrame
            It has the index of `X`. The column `label` is the answer of `predict`, and `set` is a
            tuple of classes. Each class then has a column: `proba(name)` if the model gives
            probabilities, or else `p(name)` with the p-values.
        """
        labels, p, proba = self._checked_answers(X, significance)
        names = self.classes_.tolist()
        score, values = ("p", p) if proba is None else ("proba", proba)
        columns = {
            "label": labels,
            "set": [tuple(compress(names, kept)) for kept in p > significance],
            **{f"{score}({name})": column for name, column in zip(names, values.T, strict=True)},
        }
        index = X.index if isinstance(X, pd.DataFrame | IndexedRows) else None
        return pd.DataFrame(columns, index=index)

    def _answers(self, rows: Rows, ways: np.ndarray) -> Answers:
        raise NotImplementedError

    def _calibrate(
        self, scores: list[np.ndarray], codes: np.ndarray, grouping: Grouping, per_class: bool
    ) -> None:
        """`scores` has each training row's score at its own class, for each way to leave it out."""
        self._calibrations = [
            Calibration.of(own, codes, None if way else grouping.groups, per_class)
            for way, own in enumerate(scores)
        ]
        self._known = grouping.known

    def _p_values(self, scores: np.ndarray, ways: np.ndarray) -> np.ndarray:
        p = self._calibrations[0].p_values(scores)
        for way, calibration in enumerate(self._calibrations[1:], start=1):
            p[ways == way] = calibration.p_values(scores[ways == way])
        return p

    def _rows_and_ways(self, X: ArrayLike) -> tuple[Rows, np.ndarray]:
        rows = check_new_rows(self, X)
        repeats = self._known.hold(rows) if self._known else np.zeros(rows.shape[0])
        return rows, repeats.astype(int)

    def _checked_answers(self, X: ArrayLike, significance: float) -> Answers:
        rows, ways = self._rows_and_ways(X)
        if not isinstance(significance, Real) or not 0 < float(significance) < 1:
            raise ValueError(
                "significance is the error rate, between 0 and 1, such as 0.05 for 95% sets; "
                f"got {significance!r}."
            )
        _warn_of_small_classes(float(significance), self.classes_, self._calibrations[ways.max()])
        return self._answers(rows, ways)


def _warn_of_small_classes(
    significance: float, classes: np.ndarray, calibration: Calibration
) -> None:
    needed, counts = rows_needed(significance), calibration.counts
    if min(counts) >= needed:
        return
    if calibration.per_class:
        sizes = zip(classes.tolist(), counts, strict=True)
        short = listed([f"class {name!r} has {n}" for name, n in sizes if n < needed], spell=str)
        problem = f"rows of its class, but {short}. Such a class is in every set"
    else:
        problem = f"rows, but there are {counts[0]}. Every set is full"
    if calibration.grouped:
        problem += ". Copies, and rows of one group that are much alike, count as one row"
    warnings.warn(
        f"To rule out a label at significance {significance:g} takes {needed} training "
        f"{problem}. Add rows, or raise the significance.",
        stacklevel=4,
    )
