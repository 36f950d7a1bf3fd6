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
    """An ELM that answers with a set of labels, which misses the true one at a rate you choose.

    That rate is called the significance, and one fit serves every significance. `predict` gives
    the ELM's own label. It does not use the p-values, so its label is not always in the prediction
    set. There is no `predict_proba`.

    Parameters
    ----------
    n_hidden, activation, scaling, random_state
        As in `ELMClassifier`.
    C : float
        The inverse strength of the ridge penalty. It can be at most 1e10, because above that the
        scores are lost in rounding errors.
    method : {"jackknife", "full"}
        How a new row is compared with the training rows.

        - "jackknife" is the paper's method. It ranks the new row's score among the leave-one-out
          scores of the training rows. Its error rate is approximate.
        - "full" first adds the new row to the fit, by a formula that needs no refit. Its error
          rate is proved for exchangeable rows and a fixed feature map. Scaling and encoding that
          are learned from the training rows are not covered by the proof.
    class_conditional : bool
        If true, a label is ranked among the training rows of its own class, so the error rate
        holds in each class. `False` is the paper's form. It ranks the label among all training
        rows, so the error rate holds only over all rows.

    Attributes
    ----------
    classes_ : array
        The labels, sorted. The columns of every output are in this order.
    class_count_ : array
        The number of training rows in each class.
    output_weights_ : array
        The output weights β, with a column for each class. The targets are 0 and 1.
    calibration_scores_ : array
        Each training row's output for its own class, from the fit without that row and its group
        or copies.

    Notes
    -----
    Suppose that there are N training rows, L hidden units and K classes. With "jackknife", the
    model keeps one score for each training row, and a new row takes about L K operations. With
    "full", it also keeps the N L outputs of the hidden units, and refuses more than 250 million.
    A new row then takes about N L operations, and N K more if `class_conditional` is false. Both
    methods take the new rows in blocks.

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
        """Fit the ELM, and score each training row by a fit that leaves it out.

        These are steps 1 and 2 of the paper's Algorithm 2. They need no refit.

        Parameters
        ----------
        X, y
            As in `ELMClassifier.fit`.
        groups : array-like of shape (n_rows,) or None
            The group of each row, such as its patient. A row is left out with its whole group.
            With `None`, it is left out with its copies. `range(len(y))` leaves each row out
            alone, which is the paper's method.

        Notes
        -----
        **With groups,** all groups have the same weight in the p-values. A group whose rows all
        score alike counts as one row. The more its rows differ, the more it counts for, up to its
        number of rows.

        **Without groups,** training rows are copies if all their features are exactly equal.
        Copies count as one row. The model keeps a 64-bit fingerprint of each distinct row, to
        recognise a new row that repeats a training row. Such a row shows that rows repeat
        naturally, so it is ranked among plain leave-one-out scores.

        - A new row is a repeat if it agrees with a training row to about a millionth of each
          column's largest value. So a conversion to float32 seldom matters. If that tolerance
          would confuse two training rows, the match must be exact.
        - A class may have been oversampled to the exact size of another, as `RandomOverSampler`
          does. The model recognises this, and then treats no new row as a repeat.
        - Repeats and other new rows each get at least the promised coverage. So where rows repeat,
          the prediction sets miss a little less often than you asked. They hold a few percent
          more labels than with plain leave-one-out.

        The proof for `method="full"` needs independent rows, so it does not cover groups or
        artificial copies. Wherever rows were left out together, that method gives the larger of
        its own p-value and the jackknife's.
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
        """Return the ELM's output for each row of `X` and each class.

        A large output means that the row is typical of the class.
        """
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
