"""The fast conformal classifier (Wang, Wang and Shi 2019), per class and in transductive form."""

from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from replication.core.base import BaseELMClassifier, leading_labels
from replication.core.features import Features
from replication.core.groups import Grouping
from replication.core.leave_out import ridge_path
from replication.core.memory import check_cells
from replication.core.products import multiply
from replication.core.rows import Rows
from replication.core.seeds import Seed
from replication.core.sets import Answers, SetsMixin
from replication.core.settings import check_above, check_choice, check_flag
from replication.core.validation import all_or_nothing
from replication.methods.conformal.full import Transductive

MAX_C = 1e10  # past this, rounding can decide which of two scores is larger


class ConformalELMClassifier(SetsMixin, BaseELMClassifier):
    """An ELM that gives p-values, and sets of labels that miss the true one at a chosen rate.

    `predict` gives the ELM's own label, which need not be in the set.

    Parameters
    ----------
    n_hidden, activation, scaling, random_state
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
    calibration_scores_ : each training row's output at its own class, from the fit without it and
        its group or copies.

    References
    ----------
    Wang, Wang and Shi (2019). A fast conformal classifier based on multi-output extreme learning
    machine. Control and Decision 34(3), 555-560.

    Examples
    --------
    >>> X = np.r_[np.linspace(0, 6, 60), np.linspace(4, 10, 60)][:, None]
    >>> model = ConformalELMClassifier(random_state=0).fit(X, ["low"] * 60 + ["high"] * 60)
    >>> model.predict_frame([[1], [5], [9]], significance=0.1)["set"].tolist()
    [('low',), ('high', 'low'), ('high',)]
    """

    def __init__(
        self,
        n_hidden: int = 200,
        *,
        C: float = 1.0,
        activation: str = "sigmoid",
        method: str = "jackknife",
        class_conditional: bool = True,
        scaling: str | None = "robust",
        random_state: Seed = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.C = C
        self.activation = activation
        self.method = method
        self.class_conditional = class_conditional
        self.scaling = scaling
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit the ELM and score every training row (Algorithm 2, steps 1 and 2).

        A row is left out with its whole group, such as a patient's other visits. Without `groups`,
        it is left out with its copies. The paper's method gives each row a group of its own.
        """
        with all_or_nothing(self):
            self._check_parameters()
            H, one_hot, ones = self._pose(X, y, None)
            self.hidden_layer_, codes, C = H.map, one_hot.argmax(axis=1), np.array([self.C])
            grouping = Grouping.of(H.X, codes, groups)
            if self.method == "full":
                check_cells("H, which method='full' keeps,", H.shape, "Use method='jackknife'.")
                H = Features.of(H[:])
            fit, left_out = grouping.leave_out(H, one_hot, ones, C)  # eq. 2
            scores = [outputs[np.arange(len(codes)), 0, codes] for outputs in left_out]
            self._calibrate(scores, codes, grouping, self.class_conditional)
            self.output_weights_, self.calibration_scores_ = fit.coefs[:, 0], scores[0]
            self.class_count_, self._transductive = np.bincount(codes), None
            if self.method == "full":
                unmerged = fit if fit.H is H else ridge_path(H, one_hot, ones, C)
                self._transductive = Transductive.of(unmerged, self.class_conditional)
        return self

    def conformity_scores(self, X: ArrayLike) -> np.ndarray:
        """The outputs f_j(x): how typical each row would be with each label."""
        return multiply(self._features(X), self.output_weights_)

    def _answers(self, rows: Rows, ways: np.ndarray) -> Answers:
        outputs, p = self._evaluate(rows, ways)
        return Answers(leading_labels(self.classes_, self._shaped(outputs)), p)

    def _evaluate(self, rows: Rows, ways: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The outputs and the p-values."""
        G = Features(self.hidden_layer_, rows)
        outputs = multiply(G, self.output_weights_)
        p = self._p_values(outputs, ways)
        if self._transductive is not None:
            # The proof is for independent rows. Where they may not be, the jackknife has a say too.
            grouped = np.array([way.grouped for way in self._calibrations])[ways]
            p = np.maximum(self._transductive.p_values(G), p * grouped[:, None])
        return outputs, p

    def _targets(self, codes: np.ndarray) -> np.ndarray:
        return 1.0 * (codes[:, None] == np.arange(len(self.classes_)))

    def _shaped(self, outputs: np.ndarray) -> np.ndarray:
        return outputs[:, 1] - outputs[:, 0] if len(self.classes_) == 2 else outputs

    def _check_parameters(self) -> None:
        if isinstance(self.C, Real) and float(self.C) > MAX_C:
            raise ValueError(
                f"C can be at most {MAX_C:g}; got {self.C:g}. With a weaker penalty, the "
                "leave-one-out scores are lost in rounding."
            )
        check_above("C", self.C, 0)
        check_choice("method", self.method, ["jackknife", "full"])
        check_flag("class_conditional", self.class_conditional)
