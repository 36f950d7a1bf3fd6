"""AdaBoost over ELMs (Cai 2017), in its SAMME form for two or more classes."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, is_classifier
from sklearn.utils.validation import has_fit_parameter

from replication.core.ridge import EPSILON
from replication.core.seeds import Seed, seeded_copies
from replication.core.settings import check_count, check_flag
from replication.core.validation import (
    all_or_nothing,
    check_classes,
    check_new_rows,
    check_training_rows,
)
from replication.methods.online import OSELMClassifier
from replication.storage import Stamped

TIE = 1e-12  # a member that repeats the last one's mistakes is at chance, but for rounding


class BoostedELMClassifier(Stamped, ClassifierMixin, BaseEstimator):
    """AdaBoost that keeps the rows' total weight, and so the strength of each member's penalty.

    A member that is no better than chance is dropped, and the next round draws a new one. If all
    are dropped, the first is kept alone. A member with no training error ends the boosting.

    Parameters
    ----------
    estimator : classifier or None
        Each member is a copy of it. None is `OSELMClassifier()`.
    n_estimators : int
        Number of rounds.
    train_weighted : bool
        Members train on the boosted weights. False is the paper's other reading, in which those
        weights enter the members' errors only.
    random_state : int, RandomState or None
        Seed of the first member, unless `estimator` has its own, and source of the others' seeds.

    Attributes
    ----------
    classes_ : the labels, sorted.
    estimators_ : the members that were kept.
    estimator_errors_ : their weighted training errors, e_t.
    estimator_weights_ : their votes, as scikit-learn counts them: twice the paper's a_t.

    References
    ----------
    Cai (2017). An ensemble algorithm of online sequential extreme learning machines based on
    AdaBoost. Software Guide, no. 4, 49-50.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> weak = OSELMClassifier(10, random_state=0)
    >>> model = BoostedELMClassifier(weak, n_estimators=20, random_state=0)
    >>> round(weak.fit(X, y).score(X, y), 1), round(model.fit(X, y).score(X, y), 1)
    (0.6, 0.9)
    """

    def __init__(
        self,
        estimator: BaseEstimator | None = None,
        n_estimators: int = 5,
        *,
        train_weighted: bool = True,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.train_weighted = train_weighted
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train the members in turn. `sample_weight` gives the first round's weights."""
        check_count("n_estimators", self.n_estimators)
        check_flag("train_weighted", self.train_weighted)
        members = self._members()
        with all_or_nothing(self):
            rows, labels, weights = check_training_rows(self, X, y, sample_weight)
            self.classes_, _ = check_classes(labels)
            kept, errors, votes = zip(*self._boost(members, rows, labels, weights), strict=True)
            self.estimators_ = list(kept)
            self.estimator_errors_, self.estimator_weights_ = np.array(errors), np.array(votes)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Each class's votes, scaled as in `AdaBoostClassifier`; for two, the second's lead."""
        shares = self._vote_shares(X)
        n_classes = len(self.classes_)
        outputs = (n_classes * shares - 1) / (n_classes - 1)
        return outputs[:, 1] - outputs[:, 0] if n_classes == 2 else outputs

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the most votes."""
        codes = self._vote_shares(X).argmax(axis=1)
        return self.classes_[codes]

    def _members(self) -> list[BaseEstimator]:
        """A seeded copy of the estimator for each round."""
        base = OSELMClassifier() if self.estimator is None else self.estimator
        if not (
            isinstance(base, BaseEstimator)
            and is_classifier(base)
            and has_fit_parameter(base, "sample_weight")
        ):
            raise ValueError(
                f"estimator must be a classifier whose fit takes sample_weight; got {base!r}."
            )
        return seeded_copies(base, self.n_estimators, self.random_state)

    def _boost(
        self, members: list[BaseEstimator], X: np.ndarray, y: np.ndarray, given: np.ndarray
    ) -> list[tuple[Any, float, float]]:
        """The members that are kept, each with its error and its vote."""
        n_classes, total, weights = len(self.classes_), given.sum(), given
        kept: list[tuple[Any, float, float]] = []
        for member in members:
            member.fit(X, y, sample_weight=weights if self.train_weighted else given)
            wrong = member.predict(X) != y
            error = weights[wrong].sum() / total  # e_t
            if error == 0:  # its vote would be infinite; scikit-learn gives it 1
                return [*kept, (member, error, 1.0)]
            if error < 1 - 1 / n_classes - TIE:
                odds = (n_classes - 1) * (1 - error) / error
                kept.append((member, error, np.log(odds)))
                weights = np.where(wrong, weights * odds, weights)
                # The floor keeps a class that is always right from dropping out of the fit.
                weights = total * np.maximum(weights / weights.sum(), EPSILON)
        return kept or [(members[0], 1 - members[0].score(X, y, given), 1.0)]

    def _vote_shares(self, X: ArrayLike) -> np.ndarray:
        rows = check_new_rows(self, X)
        votes = np.zeros((len(rows), len(self.classes_)))
        for member, vote in zip(self.estimators_, self.estimator_weights_, strict=True):
            votes += vote * (member.predict(rows)[:, None] == self.classes_)
        return votes / self.estimator_weights_.sum()
