"""Cluster the majority class of a whole data set, to see whether the centres stay apart."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform
from sklearn.preprocessing import minmax_scale

from replication.datasets.encoding import make_encoder
from replication.datasets.reader import Dataset
from replication.methods.fcm import FCMUnderSampler
from replication.papers.fcm_elm.parameters import Parameters

SAME_CENTRE = 0.01  # centres this near, as a share of the class's radius, count as one


def undersample(
    dataset: Dataset, c: int, params: Parameters, **options: Any
) -> tuple[np.ndarray, np.ndarray, FCMUnderSampler]:
    """The scaled rows, their classes (1 is the minority), and a sampler fitted on them."""
    table, labels = dataset
    X = minmax_scale(make_encoder(missing="impute").fit_transform(table), (-1, 1))
    y = (labels == labels.value_counts().idxmin()).to_numpy(int)
    sampler = params.sampler(c, random_state=params.seed, **options)
    sampler.fit_resample(X, y)
    return X, y, sampler


def count_centres(data: Mapping[str, Dataset], params: Parameters) -> pd.DataFrame:
    """A row for each data set, with its number of distinct centres for each c."""
    rows = []
    for name, dataset in data.items():
        row: dict[str, Any] = {"data set": name}
        for c in params.n_clusters:
            X, y, sampler = undersample(dataset, c, params)
            radius = np.sqrt(X[y == 0].var(axis=0).sum())
            near = squareform(pdist(sampler.cluster_centers_[0]) < SAME_CENTRE * radius)
            row[f"c={c}"] = (~np.tril(near).any(axis=1)).sum()
        kept = (y[sampler.sample_indices_] == 0).sum()
        rows.append(row | {"columns": X.shape[1], "rare rows": y.sum(), "common rows kept": kept})
    return pd.DataFrame(rows)


def centres_by_c(counts: pd.DataFrame) -> pd.DataFrame:
    """From `count_centres`, only the numbers of centres: a row a data set, a column for each c."""
    return counts.set_index("data set").filter(like="c=")
