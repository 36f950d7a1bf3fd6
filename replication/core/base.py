"""The base of every estimator with one hidden layer: a weighted ridge regression on it."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags

from replication.core.features import FeatureMap, Features
from replication.core.layer import ACTIVATIONS, HiddenLayer
from replication.core.margins import leading_codes, predict_codes
from replication.core.memory import check_fit_memory, check_memory
from replication.core.products import multiply
from replication.core.ridge import solve_ridge
from replication.core.rows import Rows
from replication.core.scaler import fit_scaler
from replication.core.seeds import Seed
from replication.core.settings import check_choice, check_count, check_penalty
from replication.core.threads import cores_for
from replication.core.validation import (
    all_or_nothing,
    check_classes,
    check_new_rows,
    check_training_rows,
    check_weights,
)
from replication.storage import Stamped

Problem = tuple[Features, np.ndarray, np.ndarray]  # H, the targets T and the row weights


class BaseELM(Stamped, BaseEstimator):
    """A variant replaces one or both hooks: `_feature_map` and `_row_weights`."""

    n_hidden: int
    C: float
    activation: str
    scaling: str | None
    random_state: Seed
    hidden_layer_: Any
    output_weights_: np.ndarray

    def _feature_map(self, X: Rows, weights: np.ndarray, n_outputs: int) -> FeatureMap:
        """The hidden layer for these training rows."""
        check_count("n_hidden", self.n_hidden)
        check_choice("activation", self.activation, ACTIVATIONS)
        check_fit_memory(X.shape, self.n_hidden, n_outputs)
        scaler = fit_scaler(X, weights, self.scaling)
        return HiddenLayer.draw(scaler, self.n_hidden, self.activation, self.random_state)

    def _row_weights(self, H: Features, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each training row's weight in the fit, given its `sample_weight`.

        `H.X` holds the rows, and `H.map.scaler` scales them. A classifier's `y` indexes `classes_`.
        """
        return weights

    def hidden_activations(self, X: ArrayLike) -> np.ndarray:
        """Return the matrix H of the hidden units' outputs, with a row for each row of `X`.

        H has a column for each hidden unit, and each cell takes 8 bytes. For the kernel ELM, the
        columns are the kernel's values with each training row.
        """
        H = self._features(X)
        check_memory("H", H.shape[0] * H.shape[1], "Take the rows in parts.")
        with cores_for(H.shape[1]):
            return H[:]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Self:
        with all_or_nothing(self):
            check_penalty(self.C)
            H, targets, weights = self._pose(X, y, sample_weight)
            self.hidden_layer_ = H.map
            self.output_weights_ = solve_ridge(H, targets, weights, self.C)
        return self

    def _features(self, X: ArrayLike) -> Features:
        rows = check_new_rows(self, X)
        return Features(self.hidden_layer_, rows)

    def _pose(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Problem:
        """All of a fit but the solve."""
        raise NotImplementedError

    def _shaped(self, outputs: np.ndarray) -> np.ndarray:
        """What a user is shown of H β, whose last axis has the columns of T."""
        raise NotImplementedError


class BaseELMClassifier(ClassifierMixin, BaseELM):
    """The targets are +1 at a row's class, and -1 at the others."""

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return the ELM's outputs for each row of `X`, with a column for each class.

        With two classes there is one number for each row. It is above 0 if the second class of
        `classes_` leads. The outputs are not probabilities. They are always computed in float64.
        """
        return self._shaped(multiply(self._features(X), self.output_weights_))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the class with the largest output, for each row of `X`.

        The labels always agree with `decision_function`. For 800 dense rows or more, a model with
        a hidden layer saves time by working in float32, with a bound on each row's rounding error.
        If the two best classes are closer than that bound, the row is computed again in float64.
        If many rows are so close, as with over 2,000 columns, float32 is not used at all.
        """
        if type(self).decision_function is not BaseELMClassifier.decision_function:
            outputs = self.decision_function(X)
            return leading_labels(self.classes_, outputs)
        codes = predict_codes(self._features(X), self.output_weights_)
        return self.classes_[codes]

    def _pose(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Problem:
        rows, labels, weights = check_training_rows(self, X, y, sample_weight)
        self.classes_, codes = check_classes(labels)
        H = Features(self._feature_map(rows, weights, len(self.classes_)), rows)
        weights = check_weights("_row_weights", self._row_weights(H, codes, weights), len(codes))
        return H, self._targets(codes), weights

    def _targets(self, codes: np.ndarray) -> np.ndarray:
        return signed_targets(codes, len(self.classes_))

    def _shaped(self, outputs: np.ndarray) -> np.ndarray:
        return outputs[..., 0] if len(self.classes_) == 2 else outputs


def signed_targets(codes: np.ndarray, n_classes: int) -> np.ndarray:
    """T: +1 at a row's class and -1 at the others. Two classes get the second's column alone."""
    columns = [1] if n_classes == 2 else np.arange(n_classes)
    return np.where(codes[:, None] == columns, 1.0, -1.0)


def leading_labels(classes: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """The class that a `decision_function`'s outputs put first."""
    return classes[leading_codes(outputs[..., None] if len(classes) == 2 else outputs)]
