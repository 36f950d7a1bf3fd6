"""The data sets of notebook 04."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from replication.datasets.reader import Dataset


def describe(data: Mapping[str, Dataset]) -> pd.DataFrame:
    """All that the tables say of the sets, so that a redrawing needs no download."""
    rows = [
        (name, *X.shape, y.nunique(), 100 * y.value_counts(normalize=True).max())
        for name, (X, y) in data.items()
    ]
    return pd.DataFrame(rows, columns=["dataset", "rows", "features", "classes", "largest class"])


def cut(found: Dataset, max_rows: int | None, seed: int) -> Dataset:
    """The same share of each class, but at least the two rows that a stratified split needs."""
    X, y = found
    if not max_rows or len(y) <= max_rows:
        return found
    classes = y.sample(frac=1, random_state=seed).groupby(y)
    quota = (classes.transform("size") * max_rows / len(y)).round().clip(lower=2)
    kept = (classes.cumcount() < quota).sort_index()
    groups = None if found.groups is None else found.groups[kept]
    return replace(found, X=X[kept], y=y[kept], groups=groups)
