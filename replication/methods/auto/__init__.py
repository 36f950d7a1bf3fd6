"""An ELM with nothing to tune: it finds the columns that matter, and stacks five kinds of fit."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from replication.core.groups import Grouping
from replication.core.memory import check_memory
from replication.core.seeds import Seed
from replication.methods.auto.base import CalibratedBase
from replication.methods.auto.ensemble import Ensemble
from replication.methods.auto.members import CS


class AutoELMClassifier(CalibratedBase):
    """An ensemble of ELMs that tunes itself, for balanced and for imbalanced classes.

    A first, quick fit learns which columns matter. The model then combines five kinds of ELM, which
    are called its members. It makes its choices from their leave-one-out outputs. It gives labels,
    calibrated probabilities and prediction sets. Each class is missed by its prediction sets at
    about the rate that you ask for.

    Parameters
    ----------
    costs : "balanced", "equal" or dict
        The cost of missing a row of each class. It changes only the labels and
        `decision_function`, so you can change it after the fit.

        - "balanced": the cost is 1 divided by the class's share of the training rows. A minority
          class then matters as much as the majority class, and the label is often not the most
          probable class.
        - "equal": the label is the most probable class. This gives the best accuracy.
        - A dict, such as `{"ill": 10}`, gives the costs. A class that it leaves out costs 1.
    random_state : int, RandomState or None
        The seed of the hidden units, and of the random divisions of the rows.

    Attributes
    ----------
    classes_ : array
        The labels, sorted. The columns of every output are in this order.
    class_count_ : array
        The number of training rows in each class.
    loo_proba_ : array
        Each training row's probabilities, from the ridge fits without that row and its group or
        copies.

    Notes
    -----
    - The error rate of the prediction sets has no proof. The scores that calibrate them were also
      used to choose the ridge penalties and the members' weights. On a table of pure noise, the
      prediction sets are larger than they need to be.
    - A class with only one row, or one group, cannot be left out. The model cannot test itself on
      such a class, so do not trust its probability.
    - Only the linear member sees more than 256 columns. The others see the 256 that do best in a
      test of each column alone. So in a very wide table, the model can miss columns that matter
      only together. With over 1,000 rows and over 1,000 columns, the linear member sees the best
      1,000 columns.
    - Two members are kernel ELMs, so the model holds its training rows in a transformed form.
    - Time and memory grow in proportion to the number of rows, and a fit uses all cores. Memory
      also grows with the number of classes.

    References
    ----------
    The method is this project's own. The notebook `06_head_to_head` describes and tests it.

    Examples
    --------
    >>> random = np.random.default_rng(0)
    >>> y = np.repeat(["well", "ill"], [950, 50])
    >>> X = random.normal(2.0 * (y == "ill"))[:, None]
    >>> model = AutoELMClassifier(random_state=0).fit(X, y)
    >>> model.predict_proba(X).mean(axis=0).round(2).tolist()
    [0.05, 0.95]
    >>> model.predict([[1.7]]).item(), model.set_params(costs="equal").predict([[1.7]]).item()
    ('ill', 'well')
    """

    def __init__(
        self, *, costs: Mapping[Any, float] | str = "balanced", random_state: Seed = None
    ) -> None:
        self.costs = costs
        self.random_state = random_state

    @property
    def feature_importances_(self) -> np.ndarray:
        """The importance of each column in the model's first, quick fit, as shares that sum to 1.

        Columns of noise can get a share too, and similar columns split one share between them.
        Columns that matter only together can get a low share, so a low share is no reason to drop
        a column. After `make_encoder`, the indicator of each category has its own share.
        """
        check_is_fitted(self)
        return self._ensemble.importances

    def _fit_outputs(
        self, X: np.ndarray, codes: np.ndarray, grouping: Grouping, shares: list[np.ndarray]
    ) -> np.ndarray:
        _check_memory(X, len(self.classes_), len(shares))
        random = check_random_state(self.random_state)
        self._ensemble, logits = Ensemble.fit(X, codes, grouping, random)
        return logits

    def _outputs(self, rows: np.ndarray, way: int) -> np.ndarray:
        return self._ensemble(rows, way)


def _check_memory(X: np.ndarray, n_classes: int, n_ways: int) -> None:
    n_rows, n_features = X.shape
    paths = 6 * n_ways * (n_rows + n_features) * len(CS) * (n_classes if n_classes > 2 else 1)
    check_memory(
        f"A fit to {n_rows:,} rows of {n_features:,} columns and {n_classes:,} classes",
        5 * X.size + paths,
        "Take a sample of the rows." if n_classes < 1000 else "Is y an identifier?",
    )
