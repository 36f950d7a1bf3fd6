"""The ELM classifier, and the bases of the methods that differ from it."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from replication.core.hidden import Activations, HiddenLayer, Seed
from replication.core.memory import check_fit_memory, check_memory
from replication.core.products import multiply
from replication.core.ridge import solve_ridge
from replication.core.scaling import fit_scaler
from replication.core.settings import check_above, check_count, check_penalty
from replication.core.threads import cores_for
from replication.core.validation import (
    all_or_nothing,
    check_classes,
    check_new_rows,
    check_training_rows,
)


def signed_targets(codes: np.ndarray, n_classes: int) -> np.ndarray:
    """T: +1 at a row's class and -1 at the others. Two classes get the second's column alone."""
    columns = [1] if n_classes == 2 else np.arange(n_classes)
    return np.where(codes[:, None] == columns, 1.0, -1.0)


def leading_labels(classes: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """The class that a `decision_function`'s outputs put first."""
    return classes[(outputs > 0).astype(int) if len(classes) == 2 else outputs.argmax(axis=-1)]


class RandomLayerClassifier(ClassifierMixin, BaseEstimator):
    """A classifier on one random hidden layer. A subclass fits it and gives the decision."""

    n_hidden: int
    scaling: str | None
    random_state: Seed
    hidden_layer_: HiddenLayer

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class that `decision_function` puts first."""
        outputs = self.decision_function(X)
        return leading_labels(self.classes_, outputs)

    def hidden_activations(self, X: ArrayLike) -> np.ndarray:
        """The matrix H: a row for each row of X, a column for each hidden node."""
        H = self._activations(X)
        check_memory("H", H.shape[0] * H.shape[1], "Take the rows in parts.")
        with cores_for(H.shape[1]):
            return H[:]

    def _activations(self, X: ArrayLike) -> Activations:
        rows = check_new_rows(self, X)
        return Activations(self.hidden_layer_, rows)

    def _draw(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Activations, np.ndarray, np.ndarray]:
        """H on a new layer, each row's place in `classes_`, and its weight."""
        check_count("n_hidden", self.n_hidden)
        rows, labels, weights = check_training_rows(self, X, y, sample_weight)
        self.classes_, codes = check_classes(labels)
        check_fit_memory(len(rows), rows.shape[1], self.n_hidden, len(self.classes_))
        scaler = fit_scaler(rows, weights, self.scaling)
        layer = HiddenLayer.draw(scaler, self.n_hidden, self.random_state)
        return Activations(layer, rows), codes, weights


class BaseELM(RandomLayerClassifier):
    """Weighted ridge regression of ±1 targets on a random layer. A subclass gives the weights."""

    C: float

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The outputs h(x)β: a column a class or, for two classes, the output of `classes_[1]`."""
        outputs = multiply(self._activations(X), self.output_weights_)
        return outputs[:, 0] if len(self.classes_) == 2 else outputs

    def _fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Self:
        with all_or_nothing(self):
            check_penalty(self.C)
            H, targets, weights = self._pose(X, y, sample_weight)
            self.hidden_layer_ = H.layer
            self.output_weights_ = solve_ridge(H, targets, weights, self.C)
        return self

    def _pose(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Activations, np.ndarray, np.ndarray]:
        """All of a fit but the solve: H, the targets T and the row weights."""
        H, codes, weights = self._draw(X, y, sample_weight)
        return H, self._targets(codes), weights * self._cost(H, codes, weights)

    def _targets(self, codes: np.ndarray) -> np.ndarray:
        return signed_targets(codes, len(self.classes_))

    def _cost(self, H: Activations, codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The method's factor on each row's weight. `codes` index `classes_`."""
        raise NotImplementedError


class ELMClassifier(BaseELM):
    """Extreme learning machine: ridge regression on a layer of random sigmoid nodes.

    Parameters
    ----------
    n_hidden : int
        Number of hidden nodes.
    C : float
        Inverse strength of the ridge penalty; `np.inf` for none.
    class_weight : None, "balanced" or dict
        Factor on the weight of each class's rows. "balanced" gives every class the same total
        and keeps the sum. A class that a dict leaves out gets 1.
    scaling : "robust", "minmax" or None
        How each column is brought to [-1, 1]. "robust" is not misled by a few wild cells.
    random_state : int, RandomState or None
        Seed of the hidden layer.

    Attributes
    ----------
    classes_ : the labels, sorted.
    output_weights_ : β, with a column a class, or one column for two classes.
    """

    def __init__(
        self,
        n_hidden: int = 200,
        *,
        C: float = 10.0,
        class_weight: Mapping[Any, float] | str | None = None,
        scaling: str | None = "robust",
        random_state: Seed = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.C = C
        self.class_weight = class_weight
        self.scaling = scaling
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the output weights. A row of weight 2 counts as two rows, one of weight 0 as none."""
        return self._fit(X, y, sample_weight)

    def _cost(self, H: Activations, codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self._class_factors(codes, weights)

    def _class_factors(self, codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        if self.class_weight is None:
            return np.ones(len(codes))
        if isinstance(self.class_weight, Mapping):
            return _named_weights(self.class_weight, self.classes_.tolist())[codes]
        if isinstance(self.class_weight, str) and self.class_weight == "balanced":
            totals = np.bincount(codes, weights)
            return (totals.mean() / totals)[codes]
        raise ValueError(
            f"class_weight must be None, 'balanced' or a dict; got {self.class_weight!r}."
        )


def _named_weights(class_weight: Mapping[Any, float], classes: list[Any]) -> np.ndarray:
    unknown = [label for label in class_weight if label not in classes]
    # An extra name is harmless when every class has its weight: a fold may lack a rare class.
    if unknown and any(label not in class_weight for label in classes):
        raise ValueError(f"class_weight names {unknown}, but the classes are {classes}.")
    for label, weight in class_weight.items():
        check_above(f"class_weight of class {label!r}", weight, 0)
    return np.array([class_weight.get(label, 1) for label in classes], dtype=float)
