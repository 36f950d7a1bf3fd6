"""One estimator at many values of C, with leave-one-out outputs, for the price of a few fits."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone, is_classifier

from replication.core.base import BaseELM, leading_labels
from replication.core.features import FeatureMap, Features
from replication.core.groups import number_groups
from replication.core.leave_out import ridge_path
from replication.core.memory import check_memory
from replication.core.products import multiply
from replication.core.sets import SetsMixin
from replication.core.validation import check_new_rows


@dataclass(frozen=True)
class PenaltyPath:
    """The result of `penalty_path`, which describes it."""

    Cs: np.ndarray
    _model: BaseELM
    _map: FeatureMap
    _coefs: np.ndarray
    _left_out: np.ndarray

    @property
    def loo_outputs(self) -> np.ndarray:
        """Each training row's output from the fit without it, or without its group."""
        return self._by_penalty(self._left_out)

    @property
    def loo_predictions(self) -> np.ndarray:
        """The labels that those outputs give. A regressor's outputs are its predictions."""
        return self._predictions(self.loo_outputs)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        rows = check_new_rows(self._model, X)
        return self._by_penalty(multiply(Features(self._map, rows), self._coefs))

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self._predictions(self.decision_function(X))

    def _by_penalty(self, outputs: np.ndarray) -> np.ndarray:
        return self._model._shaped(outputs.swapaxes(0, 1))

    def _predictions(self, outputs: np.ndarray) -> np.ndarray:
        model = self._model
        return leading_labels(model.classes_, outputs) if is_classifier(model) else outputs


def penalty_path(
    model: BaseELM,
    X: ArrayLike,
    y: ArrayLike,
    Cs: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    groups: ArrayLike | None = None,
) -> PenaltyPath:
    """Fit a model at many values of `C` at once, with leave-one-out outputs for each value.

    All the fits come from one matrix decomposition, and no row needs a refit. When a row is left
    out, the scaling and the weights of the other rows stay as they are.

    Parameters
    ----------
    model : estimator
        An `ELMClassifier`, `ELMRegressor`, `KernelELMClassifier`, `CSDELMClassifier` or
        `OSELMClassifier`. A copy of it is fitted, and its own `C` is ignored.
    X, y
        As in the model's `fit`.
    Cs : list of float
        The values of `C`. They must be finite and above 0.
    sample_weight : array-like of shape (n_rows,) or None
        The weight of each row, above 0.
    groups : array-like of shape (n_rows,) or None
        The group of each row. A row is then left out with its whole group. Pass this if rows are
        copies of each other, or come from the same patient. With `None`, each row is left out
        alone.

    Returns
    -------
    PenaltyPath
        An object with these members. The first axis of each array runs over the values of `C`.

        - `Cs` holds those values.
        - `loo_outputs` holds each training row's outputs from the fit without that row.
        - `loo_predictions` holds the labels that those outputs give, or a regressor's numbers.
        - `decision_function(X)` and `predict(X)` give the outputs and predictions for new rows.

    Examples
    --------
    >>> from replication import ELMClassifier
    >>> X, y = [[1], [2], [3], [4], [7], [8]], [0, 0, 0, 0, 1, 1]
    >>> penalty_path(ELMClassifier(random_state=0), X, y, [0.001, 10]).loo_predictions.tolist()
    [[0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 1, 1]]
    """
    if not isinstance(model, BaseELM) or isinstance(model, SetsMixin):
        raise TypeError(
            "penalty_path takes an ELMClassifier, ELMRegressor, KernelELMClassifier, "
            f"CSDELMClassifier or OSELMClassifier; got a {type(model).__name__}. In place of a "
            "pipeline, pass its last step and the rows that its other steps give."
        )
    penalties = np.asarray(Cs, dtype=float)
    if penalties.ndim != 1 or not penalties.size or not all(0 < C < np.inf for C in penalties):
        raise ValueError(f"Cs must be a list of finite numbers above 0; got {Cs!r}.")
    model = clone(model)
    H, targets, weights = model._pose(X, y, sample_weight)
    if sample_weight is not None and not np.all(sample_weight):
        raise ValueError("A row of weight 0 has no leave-one-out output. Drop those rows.")
    numbers = None if groups is None else number_groups(groups, len(weights))
    cells = (H.shape[0] + H.shape[1]) * len(penalties) * (targets.shape[1] + 1)
    check_memory(f"A path over {len(penalties):,} values of C", cells, "Take fewer at a time.")
    path = ridge_path(H, targets, weights, penalties)
    return PenaltyPath(penalties, model, H.map, path.coefs, path.left_out(numbers))
