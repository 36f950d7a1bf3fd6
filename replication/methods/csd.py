"""CSD-ELM: class- and sample-dependent costs (Wang, Xie and Dong 2019)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix, issparse
from scipy.special import softmax
from sklearn.cluster import MiniBatchKMeans
from sklearn.metrics import euclidean_distances
from sklearn.utils.extmath import row_norms

from replication.core.base import BaseELMClassifier
from replication.core.features import Features
from replication.core.groups import count_distinct
from replication.core.rows import Rows
from replication.core.seeds import Seed
from replication.core.settings import check_count, check_flag
from replication.core.threads import borrowed_cores

BATCH = 1024  # rows in a step of k-means, which is scikit-learn's default
WIDE = 256  # with more columns, a quarter of those rows, since the steps would outlast the fit


class CSDELMClassifier(BaseELMClassifier):
    """An ELM that gives more weight to minority classes, and to the typical rows of each class.

    CSD stands for class- and sample-dependent. Each class is clustered by k-means. A row's weight
    is then the product of three factors:

    - "class": the number of all rows, divided by the number of rows in its class.
    - "cluster": the share of its class that lies in its cluster.
    - "distance": `exp(-d)`, where d is its distance from the centre of its cluster.

    Parameters
    ----------
    n_hidden, C, activation, scaling
        As in `ELMClassifier`.
    n_clusters : int
        The number of clusters in each class. A class gets no more than it has distinct rows.
    rescale : bool
        If true, the distance factor is rescaled to a mean of 1 in each cluster. The product of
        the last two factors is then rescaled to a mean of 1 in each class. `False` gives the
        paper's literal weights. With hundreds of columns those vanish, and the model can become
        no better than chance.
    random_state : int, RandomState or None
        The seed of the hidden layer and of the clustering.

    Attributes
    ----------
    classes_ : array
        The labels, sorted.
    output_weights_ : array
        As in `ELMClassifier`.
    weight_factors_ : dict
        The three factors by name. Each is an array with a number for each training row.

    Notes
    -----
    It would not be enough to rescale each class. A row that is alone in its cluster has distance
    0, so it would take all the weight of its class.

    The clusters come from scikit-learn's `MiniBatchKMeans`. A batch has 1,024 rows, or 256 rows
    if the table has over 256 columns.

    References
    ----------
    Wang, Xie and Dong (2019), in Computer Engineering 45(11), 54-61.

    Examples
    --------
    >>> X, y = [[1], [2], [3], [4], [5], [6], [8], [9]], ["well"] * 6 + ["ill"] * 2
    >>> model = CSDELMClassifier(n_clusters=1, random_state=0).fit(X, y)
    >>> model.weight_factors_["class"].round(1).tolist()
    [1.3, 1.3, 1.3, 1.3, 1.3, 1.3, 4.0, 4.0]
    >>> model.predict([[7.5]]).tolist()
    ['ill']
    """

    def __init__(
        self,
        n_hidden: int = 200,
        *,
        C: float = 1.0,
        activation: str = "sigmoid",
        n_clusters: int = 3,
        rescale: bool = True,
        scaling: str | None = "robust",
        random_state: Seed = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.C = C
        self.activation = activation
        self.n_clusters = n_clusters
        self.rescale = rescale
        self.scaling = scaling
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Weight the training rows, and then learn the output weights (the paper's Algorithm 2).

        Parameters
        ----------
        X, y
            As in `ELMClassifier.fit`.
        """
        return self._fit(X, y, None)

    def _row_weights(self, H: Features, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        check_count("n_clusters", self.n_clusters)
        check_flag("rescale", self.rescale)
        rarity = len(y) / np.bincount(y)[y]  # eq. 1
        share, closeness = np.empty((2, len(y)))
        for code in range(len(self.classes_)):
            members = y == code
            scaled = H.map.scaler(H.X[members])
            share[members], closeness[members] = self._within_class(scaled)
        self.weight_factors_ = {"class": rarity, "cluster": share, "distance": closeness}
        return rarity * share * closeness

    def _within_class(self, X: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Algorithm 1, on the rows of one class."""
        if issparse(X):  # k-means needs 32-bit indices, which this class picks where it can
            X = csr_matrix((X.data, X.indices, X.indptr), X.shape)
        n_clusters = self.n_clusters
        if count_distinct(X[:n_clusters]) < n_clusters:  # the first rows usually settle it
            n_clusters = min(n_clusters, count_distinct(X))
        batch = BATCH if X.shape[1] <= WIDE else BATCH // 4
        kmeans = MiniBatchKMeans(n_clusters, batch_size=batch, random_state=self.random_state)
        with borrowed_cores():  # or k-means would set BLAS's limit itself, which threads can foul
            kmeans.fit(X)  # step 1
        cluster = kmeans.labels_
        share = np.bincount(cluster)[cluster] / len(cluster)  # step 2
        if issparse(X):
            distance = euclidean_distances(X, kmeans.cluster_centers_).min(axis=1)
        else:
            distance = row_norms(X - kmeans.cluster_centers_[cluster])
        if not self.rescale:
            return share, np.exp(-distance)  # step 3
        # Cluster by cluster: with many features, a row alone in its cluster (distance 0) would
        # otherwise take all the weight of its class.
        closeness = np.empty(len(cluster))
        for members in (cluster == number for number in np.unique(cluster)):
            closeness[members] = softmax(-distance[members]) * members.sum()
        return share, closeness / share.mean()
