"""Every estimator's jobs, on four kinds of table and through each interface."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from peers import best_hpelm, hpelm_fit, hpelm_predict
from scipy.sparse import csr_array
from sklearn.base import clone, is_regressor
from sklearn.datasets import make_classification
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags
from timing import Job, race, seconds

import replication as rp

TABLES = {  # rows, columns and classes
    "small": (900, 11, 2),
    "tall": (80_000, 32, 2),
    "wide": (2200, 1500, 3),
    "many classes": (5000, 70, 60),
}
ESTIMATORS: dict[str, Callable[[], Any]] = {
    "ELM": rp.ELMClassifier,
    "regressor": rp.ELMRegressor,
    "CSD-ELM": rp.CSDELMClassifier,
    "OS-ELM": rp.OSELMClassifier,
    "5 boosted": rp.BoostedELMClassifier,
    "20 rotated": rp.RotationEnsembleClassifier,
    "conformal": rp.ConformalELMClassifier,
    "full conformal": partial(rp.ConformalELMClassifier, method="full"),
    "kernel ELM": rp.KernelELMClassifier,
    "FCM sampler": rp.FCMUnderSampler,
}
BY_PAIRS = ["full conformal", "kernel ELM"]  # their time grows with the rows squared: no tall table
NEW_ROWS = 1000
FILLED = 0.1  # share of the cells that a sparse matrix keeps
TURN = 0.03


def survey() -> pd.DataFrame:
    """The seconds of each job, with hpelm's among them."""
    columns = ["table", "estimator", "interface", "job", "seconds"]
    rows = [(table, *row) for table, shape in TABLES.items() for row in _times(table, *shape)]
    return pd.DataFrame(rows, columns=columns)


def _times(table: str, n_rows: int, width: int, n_classes: int) -> Iterator[tuple]:
    shares = np.linspace(3, 1, n_classes) / (2 * n_classes)  # unequal, so that a sampler has work
    X, y = make_classification(
        n_rows + NEW_ROWS,
        width,
        n_informative=8,
        n_classes=n_classes,
        weights=shares,
        random_state=1,
    )
    X = np.ascontiguousarray(X)
    for job, work in _hpelm_jobs(X[:n_rows], y[:n_rows], X[n_rows:]).items():
        yield "hpelm", "array", job, race({job: work}, rounds=3)[job]
    frame, words = pd.DataFrame(X).add_prefix("x"), pd.Series(y).map("class {}".format)
    thinned = csr_array(X * (np.random.default_rng(0).random(X.shape) < FILLED))
    for name, make in ESTIMATORS.items():
        if table == "tall" and name in BY_PAIRS:
            continue
        model = make()
        if "random_state" in model.get_params():
            model.set_params(random_state=0)
        labels = y if is_regressor(model) else words
        forms = {"array": (X, y), "DataFrame": (frame, labels)}
        if get_tags(model).input_tags.sparse:
            forms["sparse"] = thinned, y
        for interface, (rows, own) in forms.items():
            for job, work in _jobs(clone(model), rows[:n_rows], own[:n_rows], rows[n_rows:]):
                yield name, interface, job, _timed(work)
        if hasattr(model, "predict"):
            given = frame[:n_rows], labels[:n_rows], frame[n_rows:]
            for interface, job, work in _pipeline_jobs(model, *given):
                yield name, interface, job, _timed(work)


def _hpelm_jobs(X: np.ndarray, y: np.ndarray, new: np.ndarray) -> dict[str, Job]:
    _, fit = best_hpelm(partial(hpelm_fit, X, y, 200, 10))
    model = fit()
    _, predict = best_hpelm(partial(hpelm_predict, model, new))
    return {"fit": fit, "predict": predict, "one row": hpelm_predict(model, new[:1])}


def _jobs(model: Any, X: Any, y: np.ndarray, new: Any) -> Iterator[tuple[str, Job]]:
    if hasattr(model, "fit_resample"):
        yield "fit", partial(model.fit_resample, X, y)
        return
    yield "fit", partial(model.fit, X, y)
    yield "predict", partial(model.predict, new)
    yield "one row", partial(model.predict, new[:1])
    if hasattr(model, "predict_set"):
        yield "sets", partial(model.predict_set, new)


def _pipeline_jobs(model: Any, X: Any, y: Any, new: Any) -> Iterator[tuple[str, str, Job]]:
    """The steps that `replicate fit` saves, on a DataFrame and on the text of a file's rows."""
    pipeline = make_pipeline(rp.MatchColumns(), rp.make_encoder(), model)
    yield "pipeline", "fit", partial(pipeline.fit, X, y)
    with tempfile.TemporaryDirectory() as folder:
        saved = joblib.load(joblib.dump(pipeline, Path(folder, "pipeline.joblib"))[0])
    texts = new.to_numpy().round(4).astype(str)
    forms = {"pipeline": new, "pipeline, text": pd.DataFrame(texts, None, new.columns, object)}
    for interface, rows in forms.items():
        yield interface, "predict", partial(saved.predict, rows)
        yield interface, "one row", partial(saved.predict, rows[:1])
        if hasattr(model, "predict_set"):
            yield interface, "sets", partial(rp.label_rows, saved, rows)


def _timed(job: Job) -> float:
    """The fastest of three turns, since a first call fills caches. A long job gets one."""
    first = seconds(job, TURN)
    return min(first, seconds(job, TURN), seconds(job, TURN)) if first < 0.2 else first
