"""The data sets of notebook 04."""

from collections.abc import Mapping
from functools import cache

import pandas as pd

from replication.datasets.catalog import load_published
from replication.datasets.reader import Dataset


@cache
def paper_sets() -> pd.DataFrame:
    """The paper's Table 1, indexed by our name for each data set."""
    return load_published("04_rotation_elm_sets").set_index("name")


def describe(data: Mapping[str, Dataset]) -> pd.DataFrame:
    """All that the tables say of the data sets, so that redrawing needs no download."""
    rows = [
        (name, *X.shape, y.nunique(), 100 * y.value_counts(normalize=True).max())
        for name, (X, y) in data.items()
    ]
    return pd.DataFrame(rows, columns=["dataset", "rows", "features", "classes", "largest class"])
