"""The undersampling step of FCM-ELM: keep the rows nearest to the centres of fuzzy clusters.

Fuzzy c-means (Bezdek 1981) minimises Σ_i Σ_j u_ij^m |x_j - c_i|², with Σ_i u_ij = 1.
"""

from typing import Any

import numpy as np
import pandas as pd
from imblearn.under_sampling.base import BaseUnderSampler
from imblearn.utils import check_target_type
from scipy.sparse import issparse
from scipy.spatial.distance import cdist
from sklearn.utils import Tags, check_random_state

from replication.core.memory import check_cells
from replication.core.scaler import fit_scaler
from replication.core.seeds import Seed
from replication.core.settings import check_above, check_choice, check_count
from replication.core.validation import check_labels, check_training_rows
from replication.frames import as_pandas, take_rows
from replication.storage import Stamped

TINY = np.finfo(float).tiny
RELATIVE_TOL = 1e-5


class FCMUnderSampler(Stamped, BaseUnderSampler):
    """An undersampler that keeps the rows nearest to the centres of fuzzy clusters.

    It clusters each class that it cuts, with fuzzy c-means (FCM). FCM-ELM is this sampler followed
    by an `ELMClassifier`. Join the two with imbalanced-learn's pipeline, which resamples only in
    `fit`, and so never changes the test rows.

    Parameters
    ----------
    n_clusters : int
        The number of clusters in each class that is cut. A class gets no more than it has rows.
    sampling_strategy : str, float, dict or callable
        Which classes to cut, and to how many rows, as in imbalanced-learn. "auto" cuts every
        class to the size of the smallest.
    allocation : {"proportional", "equal"}
        How many of the kept rows each cluster gives: a number in proportion to its size, or the
        same number for all. The paper's formula is lost, and these are its two readings.
    fuzzifier : float
        The exponent m of fuzzy c-means, above 1. Near 1, the clustering becomes k-means.
    max_iter : int
        The largest number of clustering steps.
    tol : float or None
        The clustering stops when its objective changes by no more than this. `None` means 1e-5
        times the objective per row. A fixed number, such as MATLAB's 1e-5, can stop the
        clustering at its random start if the rows of a class lie close together.
    scaling : {"robust", "minmax"} or None
        As in `ELMClassifier`. It is used only to measure distances.
    random_state : int, RandomState or None
        The seed of the memberships from which the clustering starts.

    Attributes
    ----------
    sample_indices_ : array
        The positions of the kept rows, in ascending order.
    sampling_strategy_ : dict
        The number of rows to keep, for each class that is cut.
    cluster_centers_ : dict
        The centres of each class that was cut, in the units of `X`.
    labels_ : array
        Each row's cluster within its class, or -1 if the class was not cut.

    Notes
    -----
    The number of kept rows is exact. The clusters' shares are rounded by largest remainder. If a
    cluster is too small for its share, the other clusters supply the rest.

    With `fuzzifier=2`, the centres merge if a class has no clear groups, even with only eight
    columns. With dozens of columns they may all merge, and most kept rows then lie near the
    middle of the class. A `fuzzifier` nearer to 1 keeps the centres apart.

    The sampler needs memory for a few copies of `X`, and for a few arrays with a number for each
    row and cluster. A sparse `X` is clustered as a dense copy. It refuses the work if that copy,
    or one such array, would have over 250 million numbers.

    References
    ----------
    An extreme learning machine algorithm based on clustering undersampling (in Chinese). Our copy
    names no authors or year.

    Examples
    --------
    >>> X, y = [[1], [2], [3], [11], [12], [13], [6], [7]], ["well"] * 6 + ["ill"] * 2
    >>> FCMUnderSampler(2, random_state=0).fit_resample(X, y)
    ([[2], [12], [6], [7]], ['well', 'well', 'ill', 'ill'])
    """

    def __init__(
        self,
        n_clusters: int = 5,
        *,
        sampling_strategy: Any = "auto",
        allocation: str = "proportional",
        fuzzifier: float = 2.0,
        max_iter: int = 100,
        tol: float | None = None,
        scaling: str | None = "robust",
        random_state: Seed = None,
    ) -> None:
        super().__init__(sampling_strategy=sampling_strategy)
        self.n_clusters = n_clusters
        self.allocation = allocation
        self.fuzzifier = fuzzifier
        self.max_iter = max_iter
        self.tol = tol
        self.scaling = scaling
        self.random_state = random_state

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Return the rows that are kept, and their labels.

        Parameters
        ----------
        X, y
            As in `ELMClassifier.fit`.

        Returns
        -------
        tuple
            The kept parts of `X` and `y`, unscaled and in their original order. Each comes back in
            the kind of container that it came in. A DataFrame keeps its index and dtypes, and a
            sparse matrix stays sparse.
        """
        check_labels(y)  # the base class would fail to sort them, and not say why
        # The base class takes every library's frames and series for pandas'.
        table, labels = as_pandas(X), as_pandas(y)
        kept = super().fit_resample(table, labels)
        return (
            kept[0] if table is X else take_rows(X, self.sample_indices_),
            kept[1] if labels is y else take_rows(y, self.sample_indices_),
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.sampler_tags.sample_indices = True
        return tags

    def _check_X_y(self, X: Any, y: Any) -> tuple[Any, np.ndarray, bool]:
        check_count("n_clusters", self.n_clusters)
        check_choice("allocation", self.allocation, ["proportional", "equal"])
        check_above("fuzzifier", self.fuzzifier, 1)
        check_count("max_iter", self.max_iter)
        if self.tol is not None:
            check_above("tol", self.tol, 0)
        check_labels(y)
        y, one_hot = check_target_type(y, indicate_one_vs_all=True)
        check_training_rows(self, _dense(X), y, None)
        if issparse(X):
            return X.tocsr(), y, one_hot
        return X if isinstance(X, pd.DataFrame) else np.asarray(X), y, one_hot

    def _fit_resample(self, X: Any, y: np.ndarray) -> tuple[Any, np.ndarray]:
        rows = np.asarray(_dense(X), dtype=float)
        scaler = fit_scaler(rows, np.ones(len(rows)), self.scaling)
        rng = check_random_state(self.random_state)
        kept, clusters, centres = np.ones(len(y), dtype=bool), np.full(len(y), -1), {}
        for label in np.unique(y).tolist():
            members = y == label
            n_kept = self.sampling_strategy_.get(label, members.sum())
            check_count(f"sampling_strategy for class {label!r}", n_kept, minimum=0)
            if n_kept < members.sum():
                found, clusters[members], kept[members] = self._cut(
                    scaler(rows[members]), n_kept, rng
                )
                centres[label] = scaler.invert(found)
        self.cluster_centers_, self.labels_ = centres, clusters
        self.sample_indices_ = np.flatnonzero(kept)
        return (X.iloc if isinstance(X, pd.DataFrame) else X)[self.sample_indices_], y[kept]

    def _cut(
        self, X: np.ndarray, n_kept: int, rng: np.random.RandomState
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Steps 1 to 3 on one class: the centres, each row's cluster, and whether it is kept."""
        n_clusters = min(self.n_clusters, len(X))
        check_cells("The memberships", (len(X), n_clusters), "Lower n_clusters.")
        start = rng.random_sample((n_clusters, len(X)))
        start /= start.sum(axis=0)
        centres, squares = fuzzy_cmeans(X, start, self.fuzzifier, self.max_iter, self.tol)
        cluster = squares.argmin(axis=0)  # the nearest centre has the highest membership
        sizes = np.bincount(cluster, minlength=n_clusters)
        shares = sizes if self.allocation == "proportional" else np.ones_like(sizes)
        rank = pd.Series(squares.min(axis=0)).groupby(cluster).rank(method="first").to_numpy()
        return centres, cluster, rank <= apportion(n_kept, shares, sizes)[cluster]


def fuzzy_cmeans(
    X: np.ndarray, start: np.ndarray, fuzzifier: float, max_iter: int, tol: float | None
) -> tuple[np.ndarray, np.ndarray]:
    """The centres, and the squared distances to them (clusters x rows).

    `start` holds the first memberships (clusters x rows). It stops when the objective moves by
    no more than `tol`, as MATLAB does. A fixed `tol` can stop a tight cloud of rows, or a large
    fuzzifier, at the random start; None makes it a small share of the objective per row.
    """
    centres = np.tile(X.mean(axis=0), (len(start), 1))
    squares = np.empty(start.shape)
    weights, previous = start**fuzzifier, np.inf
    for _ in range(max_iter):
        totals = weights.sum(axis=1, keepdims=True)
        np.divide(weights @ X, totals, out=centres, where=totals > TINY)  # an empty one stays put
        cdist(centres, X, "sqeuclidean", out=squares)
        objective = np.vdot(weights, squares)
        if abs(previous - objective) <= (RELATIVE_TOL * objective / len(X) if tol is None else tol):
            break
        weights, previous = memberships(squares, fuzzifier), objective
        weights **= fuzzifier
    return centres, squares


def memberships(squares: np.ndarray, fuzzifier: float) -> np.ndarray:
    """u_ij = 1 / Σ_k (d_ij / d_kj)^(2/(m-1)). A row on a centre belongs to it alone."""
    # Ratios to the nearest centre lie in [0, 1], so no power of them can overflow.
    nearest = squares.min(axis=0)
    ratios = np.divide(nearest, squares, out=np.ones_like(squares), where=squares > 0)
    ratios **= 1 / (fuzzifier - 1)
    ratios /= ratios.sum(axis=0)
    return ratios


def apportion(total: int, shares: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Whole numbers in the ratio of `shares` that sum to `total`, none above its size.

    A cluster that is short of its share gives all it has, and the others divide the rest.
    Rounding is by largest remainder, and a tie goes to the larger cluster.
    """
    short = np.zeros(len(sizes), dtype=bool)
    while True:
        claims = np.where(short, 0, shares)
        counts, remainders = np.divmod((total - sizes[short].sum()) * claims, claims.sum())
        if not (over := counts + (remainders > 0) > sizes).any():
            break
        short |= over
    counts[short] = sizes[short]
    counts[np.lexsort((-sizes, -remainders))[: total - counts.sum()]] += 1
    return counts


def _dense(X: Any) -> Any:
    if issparse(X):
        check_cells("A dense copy of X", X.shape, "Reduce its columns, as by TruncatedSVD.")
        return X.toarray()
    if isinstance(X, pd.DataFrame) and hasattr(X, "sparse"):
        return X.sparse.to_dense()
    return X
