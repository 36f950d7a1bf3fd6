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
    """AdaBoost with ELMs as its members, for two or more classes (the SAMME algorithm).

    scikit-learn's `AdaBoostClassifier` gives its members row weights that sum to 1. With N rows,
    that makes an ELM's ridge penalty N times stronger. This class keeps the total weight of the
    rows, so its first member equals the same ELM fitted alone. With deterministic members, such
    as trees with no tied splits, the two classes give the same errors, votes and outputs.

    Parameters
    ----------
    estimator : classifier or None
        Each member is a copy of this classifier. Its `fit` must take `sample_weight`, which that
        of `CSDELMClassifier` does not. `None` means `OSELMClassifier()`. Pass a classifier if you
        want to search over its parameters, such as `estimator__C`.
    n_estimators : int
        The number of rounds. The default is the paper's.
    train_weighted : bool
        If true, each member is trained with the boosted row weights. `False` is the other reading
        of the paper: every member is trained with the first round's weights, and the boosted
        weights are used only to measure its error.
    random_state : int, RandomState or None
        The seed of the first member, unless `estimator` has a seed of its own. The seeds of the
        other members are drawn from it.

    Attributes
    ----------
    classes_ : array
        The labels, sorted.
    estimators_ : list
        The members that were kept.
    estimator_errors_ : array
        Their weighted training errors, which the paper calls `e_t`.
    estimator_weights_ : array
        Their votes, as scikit-learn counts them. They are twice the paper's `a_t`.

    Notes
    -----
    A member with no training error ends the boosting. It gets a vote of 1, as in scikit-learn, so
    earlier members can outvote it.

    With K classes, a member whose error is 1 - 1/K or more is no better than chance, and is
    dropped. scikit-learn stops there. Here the next round draws a new hidden layer for the same
    row weights. If every member is dropped, the first one is kept alone.

    Every round needs all the rows, so there is no `partial_fit`. An `ELMClassifier` as the member
    gives the same model as an `OSELMClassifier`, in less time.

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
        """Train the members one after another.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_columns)
            The training rows. They must be dense numbers, with no missing cells.
        y : array-like of shape (n_rows,)
            The labels, of two or more classes.
        sample_weight : array-like of shape (n_rows,) or None
            The row weights of the first round. To make all classes count equally, pass
            scikit-learn's `compute_sample_weight("balanced", y)`. A member's `class_weight` is not
            enough, because it does not change how the member's error is measured.
        """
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
        """Return the votes for each class and each row of `X`, scaled as in `AdaBoostClassifier`.

        With two classes there is one number for each row: the lead of the second class.
        """
        shares = self._vote_shares(X)
        n_classes = len(self.classes_)
        outputs = (n_classes * shares - 1) / (n_classes - 1)
        return outputs[:, 1] - outputs[:, 0] if n_classes == 2 else outputs

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the class with the most votes, for each row of `X`."""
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
