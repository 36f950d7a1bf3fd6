"""One classifier at many values of C, with leave-one-out outputs, for the price of a few fits."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from replication.core.elm import BaseELM, leading_labels
from replication.core.hidden import Activations, HiddenLayer
from replication.core.memory import check_memory
from replication.core.products import multiply
from replication.core.ridge import ridge_path
from replication.core.validation import check_new_rows


@dataclass(frozen=True)
class PenaltyPath:
    """What `penalty_path` returns. Each array has one entry for each C along its first axis."""

    Cs: np.ndarray
    _model: BaseELM
    _layer: HiddenLayer
    _coefs: np.ndarray
    _leave_one_out: np.ndarray

    @property
    def loo_outputs(self) -> np.ndarray:
        """Each training row's output from the fit without it."""
        return self._by_penalty(self._leave_one_out)

    @property
    def loo_predictions(self) -> np.ndarray:
        """Each training row's label from the fit without it."""
        return leading_labels(self._model.classes_, self.loo_outputs)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        rows = check_new_rows(self._model, X)
        return self._by_penalty(multiply(Activations(self._layer, rows), self._coefs))

    def predict(self, X: ArrayLike) -> np.ndarray:
        return leading_labels(self._model.classes_, self.decision_function(X))

    @staticmethod
    def _by_penalty(outputs: np.ndarray) -> np.ndarray:
        return outputs[:, :, 0].T if outputs.shape[2] == 1 else outputs.swapaxes(0, 1)


def penalty_path(
    model: BaseELM,
    X: ArrayLike,
    y: ArrayLike,
    Cs: ArrayLike,
    sample_weight: ArrayLike | None = None,
) -> PenaltyPath:
    """Fit a copy of `model` at every C in `Cs`, from one decomposition.

    Leaving a row out holds the scaling and the other rows' weights fixed.
    """
    if not isinstance(model, BaseELM):
        raise TypeError(
            "penalty_path takes an ELMClassifier, CSDELMClassifier or OSELMClassifier; "
            f"got a {type(model).__name__}."
        )
    penalties = np.asarray(Cs, dtype=float)
    if penalties.ndim != 1 or not penalties.size or not all(0 < C < np.inf for C in penalties):
        raise ValueError(f"Cs must be a list of finite numbers above 0; got {Cs!r}.")
    model = clone(model)
    H, targets, weights = model._pose(X, y, sample_weight)
    if sample_weight is not None and not np.all(sample_weight):
        raise ValueError("A row of weight 0 has no leave-one-out output. Drop those rows.")
    cells = (H.shape[0] + H.shape[1]) * len(penalties) * targets.shape[1]
    check_memory(f"A path over {len(penalties):,} values of C", cells, "Take fewer at a time.")
    coefs, leave_one_out = ridge_path(H, targets, weights, penalties)
    return PenaltyPath(penalties, model, H.layer, coefs, leave_one_out)
