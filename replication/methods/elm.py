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
    """An extreme learning machine (ELM): ridge regression on a layer of random hidden units.

    The target is +1 for a row's own class and -1 for the others. Only the output weights are
    learned. With a `class_weight`, this is the weighted ELM (WELM or CCR-ELM).

    Parameters
    ----------
    n_hidden : int
        The number of hidden units.
    C : float
        The inverse strength of the ridge penalty. `np.inf` means no penalty. The default was
        chosen for sigmoid units. The outputs of "tanh", "relu" and "sine" units vary more, so
        these usually do best with a `C` that is 10 to 100 times smaller.
    activation : {"sigmoid", "tanh", "relu", "sine", "rbf"}
        The kind of hidden unit. Each unit draws a bias b and weights w, uniformly from [-1, 1].
        With the d scaled inputs z, its output is:

        - "sigmoid": `1 / (1 + exp(-w·z - b))`, as in the five papers.
        - "tanh": `tanh(w·z + b)`.
        - "relu": `max(0, w·z + b)`.
        - "sine": `sin(w·z + b)`. With over 10 inputs, w is multiplied by `√(10 / d)`, because
          the sine of a large sum is noise.
        - "rbf": `exp(-q ‖z - w‖²)`, with `q = 2 (1 + b) / d`. This is a bump around w.
    class_weight : None, "balanced" or dict
        A factor on the weight of each class's rows. "balanced" gives all classes the same total
        weight, and keeps the sum of the weights. A dict maps classes to numbers above 0. A class
        that it leaves out gets 1.
    scaling : {"robust", "minmax"} or None
        How each column is mapped to about [-1, 1]. Both ways ignore a column that is constant in
        training. `None` leaves the columns as they are.

        - "minmax" uses the range of the training rows, as the papers do. One extreme value then
          squeezes the rest of its column into a narrow band.
        - "robust" is not misled by a few extreme values. The notes below define it.
    random_state : int, RandomState or None
        The seed of the hidden layer. With the same seed, size and activation, every estimator
        gets the same hidden layer.

    Attributes
    ----------
    classes_ : array
        The labels, sorted.
    output_weights_ : array
        The output weights β. There is a row for each hidden unit and a column for each class. Two
        classes share one column.

    Notes
    -----
    Robust scaling starts from the range between a column's 5% and 95% quantiles. It widens this
    range by its own width on each side, but not past the values seen. Outside the range, a scaled
    value z becomes `±(1 + ln |z|)`. So far values keep their order, but have little influence.
    There are three special cases:

    - The middle half of a column may be one value, as in a column of mostly zeros. The range then
      also covers the other values, up to three times their median distance from that value.
    - With 5 to 20 rows, the second smallest and second largest values replace the quantiles.
    - With over 10,000 rows, the quantiles come from a fixed sample of 10,000, drawn by weight
      along the table. Reordering or repeating rows can then move the range a little. The smallest
      and largest values always come from all rows.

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
        """Learn the scaling and the output weights.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_rows, n_columns)
            The training rows. They must be numbers, with no missing cells.
        y : array-like of shape (n_rows,)
            The labels, of two or more classes.
        sample_weight : array-like of shape (n_rows,) or None
            The weight of each row. A row of weight 2 counts as two rows, also for the scaling and
            for `class_weight="balanced"`. A row of weight 0 is ignored.
        """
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
    """An extreme learning machine that predicts one numeric target or several.

    The intercept has no penalty, so the targets need no scaling. The model equals scikit-learn's
    `Ridge(alpha=1 / C)` on `hidden_activations(X)`.

    Parameters
    ----------
    C : float
        The inverse strength of the ridge penalty. A small, noisy or wide table needs 0.1 or less,
        and a clean curve needs thousands. `penalty_path` helps to choose it.
    n_hidden, activation, scaling, random_state
        As in `ELMClassifier`.

    Attributes
    ----------
    output_weights_ : array
        The output weights β, with a row for each hidden unit and a column for each target.
    intercept_ : array
        A number for each target. The prediction is `h(x) β` plus this number.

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
        """Learn the scaling, the output weights and the intercept.

        Parameters
        ----------
        X, sample_weight
            As in `ELMClassifier.fit`.
        y : array-like of shape (n_rows,) or (n_rows, n_targets)
            The numbers to predict.
        """
        centred = self._fit(X, y, sample_weight).hidden_layer_
        self.hidden_layer_ = centred.inner
        self.intercept_ = self.intercept_ - centred.mean @ self.output_weights_
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return a number for each row of `X`, or a column for each target if `y` had columns."""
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
