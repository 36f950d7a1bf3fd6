"""The plain extreme learning machine, for classes and for numbers."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils import Tags

from replication.core.base import BaseELM, BaseELMClassifier, Problem
from replication.core.features import Centred, Features
from replication.core.products import column_means, multiply
from replication.core.seeds import Seed
from replication.core.settings import check_by_class
from replication.core.validation import check_training_rows


class ELMClassifier(BaseELMClassifier):
    """Extreme learning machine: ridge regression of ±1 targets on a layer of random nodes.

    Parameters
    ----------
    n_hidden : int
        Number of hidden nodes.
    C : float
        Inverse strength of the ridge penalty; `np.inf` for none.
    activation : "sigmoid", "tanh", "relu", "sine" or "rbf"
        The kind of node. The first four are that function of a random sum of the inputs. "rbf" is
        a Gaussian bump with a random centre and width.
    class_weight : None, "balanced" or dict
        Factor on the weight of each class's rows. "balanced" gives every class the same total
        and keeps the sum. A class that a dict leaves out gets 1.
    scaling : "robust", "minmax" or None
        How each column is brought to about [-1, 1]. "robust" is not misled by a few wild cells.
    random_state : int, RandomState or None
        Seed of the hidden layer.

    Attributes
    ----------
    classes_ : the labels, sorted.
    output_weights_ : β, with a column a class, or one column for two classes.

    References
    ----------
    Huang, Zhu and Siew (2006). Extreme learning machine: theory and applications.
    Neurocomputing 70, 489-501.

    Examples
    --------
    >>> X, y = [[1], [2], [3], [7], [8], [9]], ["low"] * 3 + ["high"] * 3
    >>> ELMClassifier(random_state=0).fit(X, y).predict([[2.5], [7.5]]).tolist()
    ['low', 'high']
    """

    def __init__(
        self,
        n_hidden: int = 200,
        *,
        C: float = 10.0,
        activation: str = "sigmoid",
        class_weight: Mapping[Any, float] | str | None = None,
        scaling: str | None = "robust",
        random_state: Seed = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.C = C
        self.activation = activation
        self.class_weight = class_weight
        self.scaling = scaling
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the output weights. A row of weight 2 counts as two rows, one of weight 0 as none."""
        return self._fit(X, y, sample_weight)

    def _row_weights(self, H: Features, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self._with_class_weights(y, weights)

    def _with_class_weights(self, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        if self.class_weight is None:
            return weights
        if isinstance(self.class_weight, Mapping):
            return weights * check_by_class("class_weight", self.class_weight, self.classes_)[y]
        if isinstance(self.class_weight, str) and self.class_weight == "balanced":
            totals = np.bincount(y, weights)
            return weights * (totals.mean() / totals)[y]
        raise ValueError(
            f"class_weight must be None, 'balanced' or a dict; got {self.class_weight!r}."
        )


class ELMRegressor(RegressorMixin, BaseELM):
    """Extreme learning machine for one numeric target or several, with an unpenalised intercept.

    Parameters
    ----------
    n_hidden, C, activation, scaling, random_state
        As in `ELMClassifier`.

    Attributes
    ----------
    output_weights_ : β, with a column for each target.
    intercept_ : a number for each target. The prediction is h(x)β plus this.

    References
    ----------
    Huang, Zhou, Ding and Zhang (2012). Extreme learning machine for regression and multiclass
    classification. IEEE Transactions on Systems, Man, and Cybernetics B 42(2), 513-529.

    Examples
    --------
    >>> X = np.linspace(0, 4, 50)[:, None]
    >>> model = ELMRegressor(C=1e6, random_state=0).fit(X, 100 + X[:, 0] ** 2)
    >>> model.predict([[1], [3]]).round(1).tolist()
    [101.0, 109.0]
    """

    intercept_: np.ndarray

    def __init__(
        self,
        n_hidden: int = 200,
        *,
        C: float = 10.0,
        activation: str = "sigmoid",
        scaling: str | None = "robust",
        random_state: Seed = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.C = C
        self.activation = activation
        self.scaling = scaling
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the output weights. A row of weight 2 counts as two rows, one of weight 0 as none."""
        centred = self._fit(X, y, sample_weight).hidden_layer_
        self.hidden_layer_ = centred.inner
        self.intercept_ = self.intercept_ - centred.mean @ self.output_weights_
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """A number for each row, or a column for each target if y had columns."""
        return self._shaped(multiply(self._features(X), self.output_weights_))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _pose(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Problem:
        """H and T less their means, in which the intercept is 0."""
        rows, values, weights = check_training_rows(self, X, y, sample_weight)
        self._one_target, T = values.ndim == 1, values.reshape(len(values), -1)
        H = Features(self._feature_map(rows, weights, T.shape[1]), rows)
        weights = self._row_weights(H, values, weights)
        self.intercept_ = np.average(T, axis=0, weights=weights)
        return (
            Features(Centred(H.map, column_means(H, weights)), rows),
            T - self.intercept_,
            weights,
        )

    def _shaped(self, outputs: np.ndarray) -> np.ndarray:
        return (outputs + self.intercept_)[..., 0 if self._one_target else slice(None)]
