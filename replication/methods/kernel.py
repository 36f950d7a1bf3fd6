"""The kernel ELM: a kernel takes the place of the random hidden layer."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.utils.extmath import row_norms

from replication.core.kernel import KERNELS, Kernel
from replication.core.memory import check_kernel_memory
from replication.core.rows import Rows
from replication.core.scaler import Scaler, fit_scaler
from replication.core.settings import check_above, check_choice
from replication.methods.elm import ELMClassifier


class KernelELMClassifier(ELMClassifier):
    """An ELM that has a kernel in place of the random hidden layer.

    This is kernel ridge regression of ±1 targets, with no intercept. Nothing in it is random.

    Parameters
    ----------
    C, class_weight, scaling
        As in `ELMClassifier`.
    kernel : {"rbf", "linear", "poly"}
        The kernel between two scaled rows u and v. "rbf" is `exp(-γ ‖u - v‖²)`, "linear" is
        `u·v`, and "poly" is `(γ u·v + 1)³`.
    gamma : float, "scale" or None
        The γ of the kernel. "scale" is 1 divided by the sum of the scaled columns' variances.
        `None` is 1 divided by the number of columns.

    Attributes
    ----------
    classes_ : array
        The labels, sorted.
    output_weights_ : array
        A row for each training row, and a column for each class. Two classes share one column.

    Notes
    -----
    The model keeps its training rows. A fit to N rows holds N² numbers, which is 3.2 GB for
    20,000 rows, and its time grows with N³. `penalty_path` needs five times that memory. A table
    that needs more than the free memory is refused at once. Use `ELMClassifier` for it, or take a
    sample of its rows.

    References
    ----------
    Huang, Zhou, Ding and Zhang (2012). Extreme learning machine for regression and multiclass
    classification. IEEE Transactions on Systems, Man, and Cybernetics B 42(2), 513-529.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["even", "odd", "odd", "even"]
    >>> KernelELMClassifier().fit(X, y).predict([[0.1, 0.9], [0.9, 0.8]]).tolist()
    ['odd', 'even']
    """

    def __init__(
        self,
        *,
        C: float = 10.0,
        kernel: str = "rbf",
        gamma: float | str | None = "scale",
        class_weight: Mapping[Any, float] | str | None = None,
        scaling: str | None = "robust",
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.class_weight = class_weight
        self.scaling = scaling

    def _feature_map(self, X: Rows, weights: np.ndarray, n_outputs: int) -> Kernel:
        check_choice("kernel", self.kernel, KERNELS)
        check_kernel_memory(X.shape[0], matrices=1)
        scaler = fit_scaler(X, weights, self.scaling)
        if self.scaling is None and self.kernel == "rbf":
            # A shift changes no distance, and a large offset would cancel in the products.
            centre = np.rint(weights @ X / weights.sum())
            scaler = Scaler(centre - 1, centre + 1)
        rows = scaler(X)
        return Kernel(scaler, rows, self.kernel, self._gamma(rows, weights / weights.sum()))

    def _gamma(self, rows: Rows, shares: np.ndarray) -> float:
        if self.gamma is None:
            return 1 / rows.shape[1]
        if isinstance(self.gamma, str):
            if self.gamma != "scale":
                raise ValueError(f"gamma must be a number, 'scale' or None; got {self.gamma!r}.")
            variance = shares @ row_norms(rows, squared=True) - np.sum((shares @ rows) ** 2)
            return 1 / variance if variance > 0 else 1.0
        check_above("gamma", self.gamma, 0)
        return float(self.gamma)
