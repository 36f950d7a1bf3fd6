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
    """A majority vote of classifiers, each of which sees the features rotated in its own way.

    The features are scaled once. For each member, they are cut into random subsets, and principal
    component analysis (PCA) rotates each subset. With ELMs as members this is R-ELM-C. With
    decision trees it is a rotation forest, and with boosted trees it is RotBoost.

    Parameters
    ----------
    estimator : classifier or None
        Each member is a copy of this classifier. `None` means `ELMClassifier(scaling=None)`. Give
        an ELM `scaling=None` for the paper's method, or it scales the rotated axes again. Pass a
        classifier if you want to search over its parameters, such as `estimator__C`.
    n_estimators : int
        The number of members.
    subset_size : int
        The number of features that are rotated together. The last subset takes those that are
        left. A size of 1 gives a vote with no rotation.
    n_subsets : int or None
        If given, the features are cut into this many subsets of about equal size, and
        `subset_size` is ignored.
    sample_fraction : float
        The share of the rows that each subset's PCA uses, drawn without replacement. The members
        are trained on all rows.
    scaling : {"robust", "minmax"} or None
        As in `ELMClassifier`.
    n_jobs : int or None
        The number of threads that train members, each on one core. -1 means all cores. With
        `None`, the default ELMs use all the cores that BLAS may use, and other members are
        trained in turn. The model is the same for any value.
    random_state : int, RandomState or None
        The seed of the rotations and of the members. If `estimator` has a seed of its own, the
        first member keeps it.

    Attributes
    ----------
    classes_ : array
        The labels, sorted.
    estimators_ : list
        The members.

    Notes
    -----
    A tied vote goes to the class with the higher sum of the members' `decision_function`, or of
    their `predict_proba` if they have none. That sum can tie too, as it does for fully grown
    trees. The first of the tied classes in `classes_` then wins. If all columns are constant,
    ELMs and trees predict the largest class.

    With the default members, training holds two scaled copies of `X`, and each thread holds a
    sample of one subset. `X` is never rotated, because the rotation is multiplied into the hidden
    layer's weights. With other members, training holds one scaled copy, and a rotated copy for
    each thread. A nearest-neighbour member keeps its rotated copy.

    The model stores only the blocks of each rotation matrix. It refuses to store more than 250
    million numbers for them.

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
        """Draw the rotations and train the members.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_columns)
            The training rows. They must be dense numbers, with no missing cells.
        y : array-like of shape (n_rows,)
            The labels, of two or more classes.
        """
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
        """The members' rotation matrices, in an array of shape (members, features, features).

        Each matrix R is orthogonal, and its member sees `scaler_(X) @ R`. There is one exception.
        On some axes the training rows differ by under a millionth of the features' range, as when
        one column is in Celsius and another in Fahrenheit. Such an axis holds only rounding noise,
        so the member sees 0 there.

        The array is built on each use. It is refused if it would have over 250 million numbers.
        """
        width = self.n_features_in_
        cure = "The model itself holds them in blocks, and predicts without this array."
        check_cells("rotations_", (len(self._rotations) * width, width), cure)
        return np.array([rotation.axes.T.toarray() for rotation in self._rotations])

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return each class's share of the votes, for each row of `X`.

        To break ties, the members' mean score adds a term that is worth under half a vote. With two
        classes there is one number for each row: the lead of the second class.
        """
        return deque(self.staged_decision_function(X), maxlen=1).pop()

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the class with the most votes, for each row of `X` (the paper's equation 6)."""
        outputs = self.decision_function(X)
        return leading_labels(self.classes_, outputs)

    def staged_decision_function(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """Yield `decision_function(X)` for the first member, then the first two, and so on.

        Each stage equals a separate fit with that many members and the same seed.
        """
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
        """Yield `predict(X)` for the first member, then the first two, and so on."""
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
    """Whether its units sum the rotated features as they are."""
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
