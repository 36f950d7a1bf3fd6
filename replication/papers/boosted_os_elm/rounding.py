"""The trials that search for the cause of the gap between OS-ELM and the batch fit."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from replication.core.ridge import solve_ridge
from replication.methods.elm import ELMClassifier
from replication.papers.boosted_os_elm.parameters import Parameters
from replication.study.splits import Row, Split

PRECISIONS = {"single precision": "single precision", "OS-ELM": "double precision"}
FAR = 0.1  # a fit at a larger distance from the batch fit has broken down
SQUARING_LIMIT = np.finfo(float).eps ** 0.5  # a smaller singular value is lost when squared


def fragility(elm: Any, split: Split, params: Parameters, dtype: str = "f8") -> float:
    """The condition number of H₀ᵀH₀ times the rounding error of one number."""
    H0 = elm.hidden_activations(split.X_train[: elm.n_hidden + params.extra_rows])
    squares = np.linalg.svd(H0, compute_uv=False) ** 2
    smallest = squares[-1] if len(H0) >= elm.n_hidden else 0
    return squares[0] / max(smallest, 1e-32 * squares[0]) * np.finfo(dtype).eps


def most_fragile(single: pd.DataFrame) -> str:
    """The data set with the highest median fragility at the largest L."""
    rows = single[(single["method"] == "OS-ELM") & (single["n_hidden"] == single["n_hidden"].max())]
    return rows.groupby("dataset")["fragility"].median().idxmax()


@dataclass(frozen=True)
class RoundingTrials:
    """Trials of a single learner. `learners` and `standard_update` are the notebook's own."""

    params: Parameters
    learners: Callable[..., dict[str, Any]]
    standard_update: Callable[..., Iterator[tuple[int, np.ndarray, np.ndarray]]]

    def compare_variants(self, split: Split) -> Iterator[Row]:
        """How far each variant of the update ends from the batch fit, and what that costs."""
        for L in self.params.n_hidden:
            for name, beta, elm, rows in self._variants(split, L):
                exact = elm.output_weights_[:, 0]
                beta = np.nan_to_num(beta.astype(float), nan=1e30).clip(-1e30, 1e30)
                right = (elm.hidden_activations(rows.X_test) @ beta > 0) == rows.y_test
                dtype = "f4" if name == "single precision" else "f8"
                yield {
                    "n_hidden": L,
                    "method": name,
                    "accuracy": right.mean(),
                    "loss": elm.score(rows.X_test, rows.y_test) - right.mean(),
                    "distance": np.linalg.norm(beta - exact) / np.linalg.norm(exact),
                    "fragility": fragility(elm, rows, self.params, dtype),
                }

    def follow_chunks(self, split: Split) -> Iterator[Row]:
        """The state of the standard update at the largest L, at up to 40 points of the stream."""
        L = self.params.largest
        elm = self.learners(L, split.seed)["ELM"].fit(split.X_train, split.y_train)
        H, H_test = elm.hidden_activations(split.X_train), elm.hidden_activations(split.X_test)
        t, n_first = 2.0 * split.y_train - 1, L + self.params.extra_rows
        steps = list(self.standard_update(H, t, n_first, self.params.chunk_size))
        for n, P, beta in steps[:: 1 + len(steps) // 40]:
            batch = solve_ridge(H[:n], t[:n, None], np.ones(n), np.inf)[:, 0]
            yield {
                "rows": n,
                "OS-ELM": 100 * np.mean((H_test @ beta > 0) == split.y_test),
                "ELM": 100 * np.mean((H_test @ batch > 0) == split.y_test),
                "negative": np.sum(np.linalg.eigvalsh(P + P.T) < 0),
                "distance": np.linalg.norm(beta - batch) / np.linalg.norm(batch),
            }

    def singular_values(self, split: Split) -> Iterator[Row]:
        """Those of the initial block at the largest L, under each scaling of the features."""
        L = self.params.largest
        scalings = [("minmax", split, "minmax"), ("robust", _robustly_scaled(split), None)]
        for name, rows, scaling in scalings:
            elm = self.learners(L, split.seed, scaling=scaling)["ELM"]
            elm.fit(rows.X_train, rows.y_train)
            H0 = elm.hidden_activations(rows.X_train[: L + self.params.extra_rows])
            values = np.linalg.svd(H0, compute_uv=False)
            for rank, value in enumerate(values / values[0], start=1):
                yield {"scaling": name, "rank": rank, "value": value}

    def _variants(self, split: Split, L: int) -> Iterator[tuple[str, np.ndarray, Any, Split]]:
        """Each variant's name, its β, the fitted batch ELM that it should equal, and their rows."""
        X, y, n_first = split.X_train, split.y_train, L + self.params.extra_rows
        elm, standard, qr = (model.fit(X, y) for model in self.learners(L, split.seed).values())
        H, t, last = elm.hidden_activations(X), 2.0 * y - 1, self._last_beta
        yield "OS-ELM", standard.output_weights_[:, 0], elm, split
        yield "OS-ELM, QR", qr.output_weights_[:, 0], elm, split
        yield "single precision", last(H.astype("f4"), t.astype("f4"), n_first), elm, split
        if L != self.params.largest:
            return
        yield "accurate start", last(H, t, n_first, start=_by_svd), elm, split
        yield "pseudo-inverse start", last(H, t, n_first, start=_by_pseudo_inverse), elm, split
        yield "gain form", last(H, t, n_first, gain_form=True), elm, split
        yield "half the rows first", last(H, t, max(n_first, len(H) // 2)), elm, split
        other_models: list[tuple[str, Split, dict[str, Any]]] = [
            ("ridge", split, {"C": self.params.ridge_C}),
            ("robust scaling", _robustly_scaled(split), {"scaling": None}),
        ]
        for name, rows, change in other_models:
            elm, standard, _ = self.learners(L, split.seed, **change).values()
            beta = standard.fit(rows.X_train, y).output_weights_[:, 0]
            yield name, beta, elm.fit(rows.X_train, y), rows

    def _last_beta(self, H: np.ndarray, t: np.ndarray, n_first: int, **change: Any) -> np.ndarray:
        steps = self.standard_update(H, t, n_first, self.params.chunk_size, **change)
        with np.errstate(all="ignore"):  # an update that has broken down may overflow
            try:
                return deque(steps, maxlen=1)[0][2]
            except np.linalg.LinAlgError:
                return np.full(H.shape[1], np.nan)


def _by_svd(H0: np.ndarray, t0: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """P and β from H₀ itself, each right to as many digits as it can hold."""
    root = np.linalg.pinv(H0, rcond=0)
    return root @ root.T, root @ t0


def _by_pseudo_inverse(H0: np.ndarray, t0: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """P without the directions that are lost in rounding, with MATLAB's threshold."""
    eps = np.finfo(H0.dtype).eps
    P, inverse = (np.linalg.pinv(A, rtol=max(A.shape) * eps) for A in (H0.T @ H0, H0))
    return P, inverse @ t0


def _robustly_scaled(split: Split) -> Split:
    """The rows under the package's robust range, with the values beyond it clipped."""
    scale = ELMClassifier(1).fit(split.X_train, split.y_train).hidden_layer_.scaler
    X_train, X_test = (scale(X).clip(-1, 1) for X in (split.X_train, split.X_test))
    return replace(split, X_train=X_train, X_test=X_test)
