"""A rotation forest of any classifier: with ELMs for members, R-ELM-C (Du 2018)."""

from collections import deque
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, is_classifier
from sklearn.utils import check_random_state

from replication.class_pairs import scores_pairs
from replication.core.base import BaseELMClassifier, leading_labels
from replication.core.features import Features
from replication.core.memory import check_cells
from replication.core.ridge import solve_ridge
from replication.core.scaler import fit_scaler
from replication.core.seeds import SEEDS, Seed, seeded_copies
from replication.core.settings import check_count, check_penalty
from replication.core.threads import borrowed_cores, gather
from replication.core.validation import (
    all_or_nothing,
    check_classes,
    check_new_rows,
    check_training_rows,
)
from replication.methods.elm import ELMClassifier
from replication.methods.rotation.axes import Rotation, fit_rotation
from replication.storage import Stamped


class RotationEnsembleClassifier(Stamped, ClassifierMixin, BaseEstimator):
    """A majority vote of classifiers, each trained on its own rotation of the scaled features.

    ELMs for members give R-ELM-C, decision trees rotation forest, and boosted trees RotBoost.
    A tie goes to the class with the higher summed score.

    Parameters
    ----------
    estimator : classifier or None
        Each member is a copy of it. None is `ELMClassifier(scaling=None)`.
    n_estimators : int
        Number of members.
    subset_size : int
        Features that are rotated together; the last subset takes what is left. 1 rotates nothing.
    n_subsets : int or None
        If given, the features are cut into this many subsets instead, of about equal size.
    sample_fraction : float
        Share of the rows on which each subset's PCA is run. A member trains on all the rows.
    scaling : "robust", "minmax" or None
        How each column is brought to about [-1, 1], once, before the rotations.
    n_jobs : int or None
        Threads that train members; -1 for all cores. With None, ELMs use the cores that BLAS may
        use, and other members train in turn. The model does not depend on it.
    random_state : int, RandomState or None
        Seed of the rotations and of the members. The first keeps `estimator`'s own, if it has one.

    Attributes
    ----------
    classes_ : the labels, sorted.
    estimators_ : the members.
    rotations_ : their orthogonal matrices R, as members x features x features.

    References
    ----------
    Du (2018), in Science Technology and Engineering 18(18), 231-235.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = RotationEnsembleClassifier(n_estimators=5, random_state=0).fit(X, y)
    >>> model.rotations_.shape, model.predict(X[[0, 50, 100]]).tolist()
    ((5, 4, 4), [0, 1, 2])
    """

    def __init__(
        self,
        estimator: BaseEstimator | None = None,
        n_estimators: int = 20,
        *,
        subset_size: int = 3,
        n_subsets: int | None = None,
        sample_fraction: float = 0.7,
        scaling: str | None = "robust",
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.subset_size = subset_size
        self.n_subsets = n_subsets
        self.sample_fraction = sample_fraction
        self.scaling = scaling
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train the members. A smaller ensemble with the same seed is the start of a larger one."""
        base = ELMClassifier(scaling=None) if self.estimator is None else self.estimator
        self._check_parameters(base)
        entropy = check_random_state(self.random_state).randint(SEEDS)
        members = seeded_copies(base, self.n_estimators, self.random_state)
        with all_or_nothing(self):
            rows, labels, weights = check_training_rows(self, X, y, None)
            self.classes_, _ = check_classes(labels)
            cuts = self._cuts(rows.shape[1])
            self.scaler_ = fit_scaler(rows, weights, self.scaling)
            # One BLAS thread a worker: sums round alike for any n_jobs, and no core is overbooked.
            with borrowed_cores():
                self._train(members, rows, labels, cuts, entropy)
        return self

    @property
    def rotations_(self) -> np.ndarray:
        """Built on each call, since the model keeps only the blocks."""
        width = self.n_features_in_
        cure = "The model itself holds them in blocks, and predicts without this array."
        check_cells("rotations_", (len(self._rotations) * width, width), cure)
        return np.array([rotation.axes.T.toarray() for rotation in self._rotations])

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Each class's share of the votes; for two classes, the second's lead.

        The members' mean score adds less than half a vote, which breaks ties.
        """
        return deque(self.staged_decision_function(X), maxlen=1).pop()

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the most votes (eq. 6)."""
        outputs = self.decision_function(X)
        return leading_labels(self.classes_, outputs)

    def staged_decision_function(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """`decision_function` of the first member, of the first two, and so on."""
        rows = check_new_rows(self, X)
        columns = np.ascontiguousarray(self.scaler_(rows).T)
        votes, scores = np.zeros((2, columns.shape[1], len(self.classes_)))
        for count, member in enumerate(self.estimators_, start=1):
            labels, own_scores = _ballot(member, self._rotations[count - 1](columns))
            votes += labels[:, None] == self.classes_
            scores += own_scores
            shares = (votes + np.arctan(scores / count) / 4) / count
            yield shares[:, 1] - shares[:, 0] if len(self.classes_) == 2 else shares

    def staged_predict(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """`predict` of the first member, of the first two, and so on."""
        for outputs in self.staged_decision_function(X):
            yield leading_labels(self.classes_, outputs)

    def _check_parameters(self, base: Any) -> None:
        if not (isinstance(base, BaseEstimator) and is_classifier(base)):
            raise ValueError(f"estimator must be a classifier; got {base!r}.")
        check_count("n_estimators", self.n_estimators)
        check_count("subset_size", self.subset_size)
        if self.n_subsets is not None:
            check_count("n_subsets", self.n_subsets)
        share, workers = self.sample_fraction, self.n_jobs
        if not isinstance(share, Real) or not 0 < float(share) <= 1:
            raise ValueError(f"sample_fraction must be above 0 and at most 1; got {share!r}.")
        if workers is not None and (not isinstance(workers, Integral) or workers == 0):
            raise ValueError(f"n_jobs must be a number of threads, -1 or None; got {workers!r}.")

    def _cuts(self, width: int) -> np.ndarray:
        """Where one subset of the shuffled features ends and the next begins."""
        if self.n_subsets is None:
            cuts = np.arange(self.subset_size, width, self.subset_size)
        else:
            count = min(self.n_subsets, width)
            cuts = np.arange(1, count) * width // count
        largest = np.diff([0, *cuts, width]).max()
        check_cells("The rotations", (self.n_estimators * width, largest), "Use smaller subsets.")
        return cuts

    def _train(
        self, members: list[Any], X: np.ndarray, y: np.ndarray, cuts: np.ndarray, entropy: int
    ) -> None:
        scaled, folding = self.scaler_(X), _can_fold(members[0])
        columns = np.ascontiguousarray(scaled.T)
        ranges, sample_size = np.ptp(columns, axis=1), max(2, round(self.sample_fraction * len(y)))
        if not folding:
            scaled = columns.T  # which frees the first copy

        def train(number: int) -> tuple[BaseEstimator, Rotation]:
            member, rng = members[number], np.random.default_rng([entropy, number])
            rotation = fit_rotation(columns, ranges, cuts, sample_size, rng)
            if folding:
                return _fit_folded(member, rotation, scaled, y), rotation
            return member.fit(rotation(columns), y), rotation  # a rotated copy for each worker

        numbers = range(len(members))
        if folding and self.n_jobs is None:
            trained = gather(train, numbers)
        else:
            trained = Parallel(self.n_jobs, require="sharedmem")(map(delayed(train), numbers))
        self.estimators_, self._rotations = map(list, zip(*trained, strict=True))


def _can_fold(member: BaseEstimator) -> bool:
    """Whether its nodes sum the rotated features as they are."""
    return type(member) is ELMClassifier and member.scaling is None and member.activation != "rbf"


def _fit_folded(
    member: ELMClassifier, rotation: Rotation, X: np.ndarray, y: np.ndarray
) -> ELMClassifier:
    """`member.fit(X R, y)`, with no rotated copy of X."""
    check_penalty(member.C)
    H, targets, weights = member._pose(X, y, None)
    folded = Features(rotation.folded_into(H.map), H.X)
    member.hidden_layer_ = H.map
    member.output_weights_ = solve_ridge(folded, targets, weights, member.C)
    return member


def _ballot(member: Any, X: np.ndarray) -> tuple[np.ndarray, np.ndarray | float]:
    """A member's labels, and its score for each class: 0, if it offers none."""
    if not hasattr(member, "decision_function"):
        scores = member.predict_proba(X) if hasattr(member, "predict_proba") else 0
        return member.predict(X), scores
    outputs = member.decision_function(X)
    # An ELM's labels follow from its outputs, so H is not computed twice.
    is_elm = isinstance(member, BaseELMClassifier)
    labels = leading_labels(member.classes_, outputs) if is_elm else member.predict(X)
    if outputs.ndim == 1:
        return labels, np.c_[-outputs, outputs]
    return labels, 0 if scores_pairs(member) else outputs
