"""Which columns a fitted model relies on, by Breiman's (2001) permutation test on held-out rows."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from replication.study.scoring import curve_areas
from replication.study.splits import Split

ROWS = 1000  # that are scored for each column
MOST_COLUMNS = 100  # of a wider table, or the time would grow with the square of its width


def permutation_importance(
    proba: Callable[[np.ndarray], np.ndarray], split: Split, counted: np.ndarray
) -> pd.Series:
    """By each column's place: the AUC that is lost when its cells come from other test rows."""
    X, random = split.X_test, np.random.default_rng(split.seed)
    classes, sources = np.intersect1d(counted, split.y_test), np.asarray(split.sources)
    if len(classes) < 2:
        return pd.Series(dtype=float)
    # The AUC does not depend on the classes' shares. A small class's rows are used several times.
    each = max(ROWS // len(classes), 20)
    own = [random.permutation(np.flatnonzero(split.y_test == code)) for code in classes]
    rows = np.concatenate([np.resize(places, each) for places in own])

    def score(table: np.ndarray) -> float:
        found = proba(table)
        return float(
            np.mean([curve_areas(split.y_test[rows] == k, found[:, k])[0] for k in classes])
        )

    whole, lost = score(X[rows]), {}
    for source in _promising(split, sources):
        shuffled, encoded = X[rows], sources == source
        shuffled[:, encoded] = X[:, encoded][random.integers(len(X), size=len(rows))]
        lost[source] = whole - score(shuffled)
    return pd.Series(lost, dtype=float)


def _promising(split: Split, sources: np.ndarray) -> pd.Index:
    """The columns whose class means differ most in the training rows."""
    table = pd.DataFrame(split.X_train, copy=False)
    spread = table.groupby(split.y_train).mean().std() / table.std()
    return spread.fillna(0).groupby(sources).max().nlargest(MOST_COLUMNS).index
