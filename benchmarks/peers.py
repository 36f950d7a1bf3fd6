"""The rivals of `speed.py`, each in every set-up that might be its fastest."""

import contextlib
import io
import warnings
from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from joblib import parallel_config
from mapie.classification import CrossConformalClassifier
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV, LeaveOneOut
from threadpoolctl import ThreadpoolController
from timing import Job, fastest

with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
    import hpelm

BATCHES = [250, 1000, 4000]  # rows that hpelm takes at a time; 1000 is its default

_pools = ThreadpoolController()


def hpelm_fit(X: np.ndarray, y: np.ndarray, n_hidden: int, C: float, batch: int = 1000) -> Job:
    """It returns a trained model. hpelm works in X's precision, and gets its targets ready-made."""
    one_hot = np.eye(y.max() + 1, dtype=X.dtype)[y]

    def fit() -> Any:
        np.random.seed(0)  # noqa: NPY002, hpelm has no seed of its own
        shape = X.shape[1], one_hot.shape[1]
        model = hpelm.ELM(*shape, precision=X.dtype.type, batch=batch, norm=1 / C)
        model.add_neurons(n_hidden, "sigm")
        with contextlib.redirect_stdout(io.StringIO()):
            model.train(X, one_hot, "c")
        return model

    return fit


def hpelm_predict(model: Any, X: np.ndarray, batch: int = 1000) -> Job:
    own = copy(model)
    own.batch = batch
    return lambda: own.predict(X).argmax(axis=1)


def best_hpelm(job_for: Callable[[int], Job]) -> tuple[str, Job]:
    """The name and the job of the fastest set-up: first of the threads, and then of the batch."""
    threads = fastest(with_each_limit(job_for(1000)))
    jobs = {f"hpelm ({threads}, batch {n})": with_each_limit(job_for(n))[threads] for n in BATCHES}
    name = fastest(jobs)
    return name, jobs[name]


def with_each_limit(job: Job) -> dict[str, Job]:
    """NumPy and SciPy each bring a BLAS, whose threads can get in each other's way."""
    pools = _pools.select(user_api="blas").info()
    if max(pool["num_threads"] for pool in pools) == 1:
        return {"one thread": job}
    jobs = {"default threads": job, "one thread": _pools.wrap(limits=1)(job)}
    for path in (pool["filepath"] for pool in pools):
        owner = Path(path).parent.name
        jobs[f"one thread in {owner}"] = _pools.select(filepath=path).wrap(limits=1)(job)
    return jobs


def mapie_sets(
    X: np.ndarray, y: np.ndarray, X_test: np.ndarray, n_hidden: int, C: float, cores: int
) -> dict[str, Job]:
    """Each returns the test rows' 95% sets, from a refit without each training row."""

    def sets(n_jobs: int | None = None) -> np.ndarray:
        elm = PlainELM(n_hidden, C)
        model = CrossConformalClassifier(elm, 0.95, cv=LeaveOneOut(), n_jobs=n_jobs)
        return model.fit_conformalize(X, y).predict_set(X_test)[1][:, :, 0]

    @_pools.wrap(limits=1)
    def threaded() -> np.ndarray:
        with parallel_config("threading"):  # to processes, MAPIE sends every model with each task
            return sets(cores)

    return {"MAPIE": sets} | ({"MAPIE (a thread a core)": threaded} if cores > 1 else {})


def kernel_ridge_search(
    X: np.ndarray, y: np.ndarray, gamma: float, Cs: np.ndarray, cores: int
) -> Job:
    """A 5-fold search on scaled rows. A process for each core is faster than BLAS's threads."""
    ridge = KernelRidge(kernel="rbf", gamma=gamma)
    return partial(GridSearchCV(ridge, {"alpha": 1 / Cs}, cv=5, n_jobs=cores).fit, X, 2 * y - 1)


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
