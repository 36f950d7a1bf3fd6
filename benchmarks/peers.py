"""The rivals of `speed.py`, each in every set-up that might be its fastest."""

import contextlib
import io
import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from joblib import parallel_config
from mapie.classification import CrossConformalClassifier
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import LeaveOneOut
from threadpoolctl import ThreadpoolController

with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
    import hpelm

_pools = ThreadpoolController()


def hpelm_fits(X: np.ndarray, y: np.ndarray, n_hidden: int, C: float) -> dict[str, Callable]:
    """Each returns a trained model. It works in X's precision, and gets its targets ready-made."""
    one_hot = np.eye(2, dtype=X.dtype)[y]

    def fit() -> Any:
        np.random.seed(0)  # noqa: NPY002, hpelm has no seed of its own
        model = hpelm.ELM(X.shape[1], 2, precision=X.dtype.type, batch=1000, norm=1 / C)
        model.add_neurons(n_hidden, "sigm")
        with contextlib.redirect_stdout(io.StringIO()):
            model.train(X, one_hot, "c")
        return model

    return {"default threads": fit, "one thread": _on_one_thread(fit)}


def mapie_sets(
    X: np.ndarray, y: np.ndarray, X_test: np.ndarray, n_hidden: int, C: float
) -> dict[str, Callable]:
    """Each returns the test rows' 95% sets, from a refit without each training row."""

    def sets(n_jobs: int | None = None) -> np.ndarray:
        elm = PlainELM(n_hidden, C)
        model = CrossConformalClassifier(elm, 0.95, cv=LeaveOneOut(), n_jobs=n_jobs)
        return model.fit_conformalize(X, y).predict_set(X_test)[1][:, :, 0]

    def threaded() -> np.ndarray:
        with parallel_config("threading"):  # to processes, MAPIE sends every model with each task
            return sets(n_jobs=-1)

    return {
        "default threads": sets,
        "one thread": _on_one_thread(sets),
        "a thread a core": _on_one_thread(threaded),
    }


class PlainELM(ClassifierMixin, BaseEstimator):
    """A textbook ELM of two classes, with no checks. MAPIE asks for its outputs as shares."""

    def __init__(self, n_hidden: int, C: float) -> None:
        self.n_hidden = n_hidden
        self.C = C

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_, self.n_features_in_ = np.arange(2), X.shape[1]
        self.low_, self.range_ = X.min(axis=0), np.ptp(X, axis=0)
        self.nodes_ = np.random.default_rng(0).uniform(-1, 1, (1 + X.shape[1], self.n_hidden))
        H = self._activations(X)
        self.coefs_ = np.linalg.solve(H.T @ H + np.eye(self.n_hidden) / self.C, H.T @ y)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        second = np.clip(self._activations(X) @ self.coefs_, 0, 1)
        return np.c_[1 - second, second]

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)

    def _activations(self, X: np.ndarray) -> np.ndarray:
        scaled = 2 * (X - self.low_) / self.range_ - 1
        return 1 / (1 + np.exp(-(scaled @ self.nodes_[1:] + self.nodes_[0])))


def _on_one_thread(work: Callable[[], Any]) -> Callable[[], Any]:
    return _pools.wrap(limits=1)(work)
