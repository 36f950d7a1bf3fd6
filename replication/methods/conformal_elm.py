"""The fast conformal classifier (Wang, Wang and Shi 2019), per class and in transductive form."""

import warnings
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from replication.core.elm import RandomLayerClassifier, leading_labels
from replication.core.hidden import Seed
from replication.core.leave_one_out import LeaveOneOut, leave_one_out
from replication.core.memory import check_cells
from replication.core.products import multiply
from replication.core.rows import row_blocks
from replication.core.settings import check_above, check_flag
from replication.core.validation import all_or_nothing
from replication.methods.p_values import check_significance, p_values, sets_frame

MAX_C = 1e10  # past this, rounding can decide which of two scores is larger
TIE = 1e-8  # scores with a smaller relative gap are equal, but for rounding
TIE_BREAK = 1e-13  # too small to reorder p-values that differ, up to a million rows a class
FEW_ROWS = 9  # the p-value of a smaller class is always above 0.1
PAIRS = 2**20  # of a new row and a training row, in one block of the full method: 8 MB an array


class ConformalELMClassifier(RandomLayerClassifier):
    """An ELM that gives p-values, and sets of labels that miss the true one at a chosen rate.

    Parameters
    ----------
    n_hidden, scaling, random_state
        As in `ELMClassifier`.
    C : float
        Inverse strength of the ridge penalty, up to 1e10.
    method : "jackknife" or "full"
        "jackknife" is the paper's: it ranks a new row among the leave-one-out scores of the
        training rows, and its error rate is approximate. "full" first adds the row to the fit,
        in closed form. Its error rate is guaranteed for exchangeable rows and a fixed feature
        map; scaling learned from the training rows is not part of that guarantee.
    class_conditional : bool
        Rank a label among the rows of its own class, so that the error rate holds in each class.
        False is the paper's form, in which it holds only over all rows.

    Attributes
    ----------
    classes_ : the labels, sorted: the order of every array's columns.
    class_count_ : the training rows of each class.
    output_weights_ : β, with a column a class, for targets 0 and 1.
    calibration_scores_ : each training row's leave-one-out output at its own class.
    """

    def __init__(
        self,
        n_hidden: int = 200,
        *,
        C: float = 1.0,
        method: str = "jackknife",
        class_conditional: bool = True,
        scaling: str | None = "robust",
        random_state: Seed = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.C = C
        self.method = method
        self.class_conditional = class_conditional
        self.scaling = scaling
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the ELM and score every training row (Algorithm 2, steps 1 and 2)."""
        with all_or_nothing(self):
            self._check_parameters()
            H, self._codes, _ = self._draw(X, y, None)
            one_hot = 1.0 * (self._codes[:, None] == np.arange(len(self.classes_)))
            if self.method == "full":
                check_cells("H, which method='full' keeps,", H.shape, "Use method='jackknife'.")
                kept = H[:]
                fit = leave_one_out(kept, one_hot, self.C)
                self._training: tuple[np.ndarray, LeaveOneOut] | None = kept, fit
            else:
                fit, self._training = leave_one_out(H, one_hot, self.C), None
            self.hidden_layer_, self.output_weights_ = H.layer, fit.coefs
            self.class_count_ = np.bincount(self._codes)
            self.calibration_scores_ = 1 - self._at_own_class(fit.residuals) / fit.slack  # eq. 2
        return self

    def conformity_scores(self, X: ArrayLike) -> np.ndarray:
        """The outputs f_j(x): how typical each row would be with each label."""
        return multiply(self._activations(X), self.output_weights_)

    def predict_pvalues(self, X: ArrayLike) -> np.ndarray:
        """A p-value for each row and class. They are no probabilities, and do not sum to 1."""
        return self._evaluate(X)[1]

    def predict_set(self, X: ArrayLike, *, significance: float = 0.05) -> np.ndarray:
        """Whether each class is in each row's set: its p-value is above `significance`."""
        check_is_fitted(self)
        check_significance(significance, self.classes_, self.class_count_, self.class_conditional)
        return self.predict_pvalues(X) > significance

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The label with the largest p-value, which is in every set that is not empty."""
        labels, fewest = super().predict(X), self.class_count_.min()
        if self.class_conditional and fewest < min(FEW_ROWS, self.class_count_.max() / 5):
            name = self.classes_.tolist()[self.class_count_.argmin()]
            warnings.warn(
                f"Class {name!r} has so few training rows ({fewest}) that its p-value is never "
                f"under 1/{fewest + 1}, and predict names it for many rows of other classes. Drop "
                "or merge it, or pass class_conditional=False.",
                stacklevel=2,
            )
        return labels

    def predict_frame(self, X: ArrayLike, *, significance: float = 0.05) -> pd.DataFrame:
        """Each row's predicted label, its set and its p-values, under the classes' own names."""
        check_is_fitted(self)
        check_significance(significance, self.classes_, self.class_count_, self.class_conditional)
        outputs, p = self._evaluate(X)
        labels = leading_labels(self.classes_, _decision(outputs, p))
        return sets_frame(X, self.classes_, labels, p > significance, "p", p)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The p-values, with ties broken by the outputs; of two, the second less the first."""
        return _decision(*self._evaluate(X))

    def _evaluate(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The outputs and the p-values."""
        G = self._activations(X)
        outputs = multiply(G, self.output_weights_)
        if self._training is None:
            scores = self.calibration_scores_
            p = [p_values(scores[self._peers(j)], own) for j, own in enumerate(outputs.T)]
            return outputs, np.column_stack(p)
        H, fit = self._training
        blocks = row_blocks(G, max(PAIRS // max(H.shape), 1))
        return outputs, np.vstack([self._join(H, fit, G[rows], outputs[rows]) for rows in blocks])

    def _join(
        self, H: np.ndarray, fit: LeaveOneOut, G: np.ndarray, outputs: np.ndarray
    ) -> np.ndarray:
        """Full conformal p-values: each new row joins the training rows, with each label j."""
        couplings, s = fit.couplings(H, G)
        residuals, p = self._at_own_class(fit.residuals), np.empty_like(outputs)
        for j, own in enumerate(outputs.T):
            peers = self._peers(j)
            u, codes = couplings[:, peers], self._codes[peers]
            e = (codes == j) - outputs[:, codes]
            pull = u / (1 + s)
            scores = 1 - (residuals[peers] - pull * e) / (fit.slack[peers] + pull * u)
            # A copy of a training row ties with it, and the guarantee needs that tie counted.
            p[:, j] = p_values(scores, own + TIE * np.abs(own))
        return p

    def _peers(self, code: int) -> np.ndarray | slice:
        """The training rows among which a label is ranked."""
        return self._codes == code if self.class_conditional else slice(None)

    def _at_own_class(self, columns: np.ndarray) -> np.ndarray:
        return columns[np.arange(len(columns)), self._codes]

    def _check_parameters(self) -> None:
        if isinstance(self.C, Real) and float(self.C) > MAX_C:
            raise ValueError(
                f"C can be at most {MAX_C:g}; got {self.C:g}. With a weaker penalty, the "
                "leave-one-out scores are lost in rounding."
            )
        check_above("C", self.C, 0)
        if self.method not in ("jackknife", "full"):
            raise ValueError(f"method must be 'jackknife' or 'full'; got {self.method!r}.")
        check_flag("class_conditional", self.class_conditional)


def _decision(outputs: np.ndarray, p: np.ndarray) -> np.ndarray:
    ranks = p + TIE_BREAK * np.tanh(outputs)
    return ranks[:, 1] - ranks[:, 0] if p.shape[1] == 2 else ranks
