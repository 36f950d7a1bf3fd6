"""CSD-ELM: class- and sample-dependent costs (Wang, Xie and Dong 2019)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.cluster import MiniBatchKMeans

from replication.core.elm import BaseELM
from replication.core.hidden import Activations, Seed
from replication.core.settings import check_count, check_flag
from replication.core.threads import LIMIT_LOCK


class CSDELMClassifier(BaseELM):
    """An ELM that weights rare classes up, and within a class the rows that are typical of it.

    Parameters
    ----------
    n_hidden, C, scaling
        As in `ELMClassifier`.
    n_clusters : int
        Clusters in each class; fewer in a class with fewer distinct rows.
    rescale : bool
        Bring exp(-distance) to mean 1 in each cluster, then the within-class weights to mean 1
        in each class. False is the paper's literal form, whose weights vanish when there are
        many features.
    random_state : int, RandomState or None
        Seed of the hidden layer and of the clustering.

    Attributes
    ----------
    classes_, output_weights_ : as in `ELMClassifier`.
    weight_factors_ : dict of three arrays, "class", "cluster" and "distance", whose product is
        the weight of each training row.
    """

    def __init__(
        self,
        n_hidden: int = 200,
        *,
        C: float = 1.0,
        n_clusters: int = 3,
        rescale: bool = True,
        scaling: str | None = "robust",
        random_state: Seed = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.C = C
        self.n_clusters = n_clusters
        self.rescale = rescale
        self.scaling = scaling
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Weight the rows, then fit the output weights (Algorithm 2)."""
        return self._fit(X, y, None)

    def _cost(self, H: Activations, codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        check_count("n_clusters", self.n_clusters)
        check_flag("rescale", self.rescale)
        rarity = len(codes) / np.bincount(codes)[codes]  # eq. 1
        share, closeness = np.empty((2, len(codes)))
        for code in range(len(self.classes_)):
            members = codes == code
            scaled = H.layer.scaler(H.X[members])
            share[members], closeness[members] = self._within_class(scaled)
        self.weight_factors_ = {"class": rarity, "cluster": share, "distance": closeness}
        return rarity * share * closeness

    def _within_class(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Algorithm 1, on the rows of one class."""
        n_clusters = _count_distinct(X, at_most=self.n_clusters)
        with LIMIT_LOCK:  # k-means sets BLAS's limit too, and puts back the one that it found
            kmeans = MiniBatchKMeans(n_clusters, random_state=self.random_state).fit(X)  # step 1
        cluster = kmeans.labels_
        share = np.bincount(cluster)[cluster] / len(X)  # step 2
        distance = np.linalg.norm(X - kmeans.cluster_centers_[cluster], axis=1)
        if not self.rescale:
            return share, np.exp(-distance)  # step 3
        # Cluster by cluster: with many features, a row alone in its cluster (distance 0) would
        # otherwise take all the weight of its class.
        closeness = np.empty(len(X))
        for members in (cluster == number for number in np.unique(cluster)):
            closeness[members] = softmax(-distance[members]) * members.sum()
        return share, closeness / share.mean()


def _count_distinct(X: np.ndarray, at_most: int) -> int:
    seen = set()
    for row in X:
        seen.add(tuple(row))
        if len(seen) == at_most:
            break
    return len(seen)
