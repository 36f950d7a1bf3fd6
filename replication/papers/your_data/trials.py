"""One method on one split: its scores and, for the method to be saved, all its answers."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline, make_pipeline

from replication.datasets.encoding import make_encoder
from replication.datasets.new_rows import MatchColumns
from replication.datasets.reader import Dataset
from replication.methods.auto import AutoELMClassifier
from replication.methods.calibrated import CalibratedClassifier
from replication.methods.contenders import contenders
from replication.papers.your_data.importance import permutation_importance
from replication.papers.your_data.problem import Problem
from replication.study.scoring import groups_for, quality, scores
from replication.study.splits import SPLIT_COLUMNS, Row, Split, TrialError


@dataclass(frozen=True)
class Answers:
    """On a split's test rows. A class that the training rows lack has probability 0."""

    rows: pd.DataFrame  # row, truth, label under the user's costs, and each class's proba and p
    importance: pd.DataFrame


def method_scores(
    method: str, split: Split, problem: Problem, as_saved: bool = False, seed: int = 0
) -> Row:
    """`as_saved` tests the model as it would be saved, and adds its `answers` to the row."""
    # The split's own seed depends on the file's name, and a renamed file must score alike.
    split = replace(split, seed=(seed + split.number) % 2**32)
    model = _saved_form(method, split.seed) if as_saved else contenders(split.seed)[method]
    try:
        row = scores(method, model, split, partial(counted_scores, counted=problem.counted))
    except TrialError as error:
        if as_saved or not isinstance(error.__cause__, ValueError):
            raise
        return {"method": method}  # some baselines refuse a class of one row
    with split.trying(method):
        return {**row, "answers": _answers(model, split, problem)} if as_saved else row


def counted_scores(
    truth: np.ndarray, labels: np.ndarray, outputs: np.ndarray, counted: np.ndarray
) -> dict[str, float]:
    """Accuracy is of all rows. The other scores leave out the rows of the classes not counted."""
    classes, accuracy = np.intersect1d(counted, truth), {"accuracy": np.mean(truth == labels)}
    if len(classes) < 2:
        return accuracy
    rows, index = np.isin(truth, classes), pd.Index(classes)
    truth, labels = index.get_indexer(truth[rows]), index.get_indexer(labels[rows])
    recalls = np.bincount(truth, truth == labels) / np.bincount(truth)
    found = quality(truth, labels, outputs[rows][:, classes])
    return {"balanced_accuracy": recalls.mean()} | found | accuracy


def fitted_pipeline(
    method: str, found: Dataset, problem: Problem, significance: float, seed: int
) -> Pipeline:
    """Fitted on all rows, under the classes' own names."""
    costs, model = problem.costs, _saved_form(method, seed)
    if isinstance(costs, dict):
        costs = dict(zip(problem.names, costs.values(), strict=True))
    pipeline = make_pipeline(MatchColumns(found.conventions), make_encoder(), model)
    encoded = pipeline[:-1].fit_transform(found.X)
    model.set_params(costs=costs).fit(encoded, found.y, **groups_for(model, found.groups))
    pipeline.significance_ = significance  # which `label_rows` takes by default
    return pipeline


def _saved_form(method: str, seed: int) -> Any:
    model = contenders(seed)[method]
    if isinstance(model, AutoELMClassifier):
        return model
    return CalibratedClassifier(model, random_state=seed)


def _for_all_classes(model: Any, outputs: np.ndarray, split: Split) -> np.ndarray:
    wide = np.zeros((len(outputs), split.n_classes))
    wide[:, model.classes_] = outputs
    return wide


def _answers(model: Any, split: Split, problem: Problem) -> Answers:
    def proba(X: np.ndarray) -> np.ndarray:
        return _for_all_classes(model, model.predict_proba(X), split)

    X, labels = split.X_test, model.set_params(costs=problem.costs).predict(split.X_test)
    p = _for_all_classes(model, model.predict_pvalues(X), split)
    rows = {"row": split.test_rows, "truth": split.y_test, "label": labels}
    shares = pd.DataFrame(proba(X)).add_prefix("proba "), pd.DataFrame(p).add_prefix("p ")
    importance = permutation_importance(proba, split, problem.counted)
    return Answers(
        pd.concat([pd.DataFrame(rows), *shares], axis=1),
        importance.rename_axis("column").reset_index(name="lost"),
    )


def answer_rows(tested: pd.DataFrame, part: str) -> pd.DataFrame:
    """One part of each split's `answers`, "rows" or "importance", as one frame."""
    places = tested[[*SPLIT_COLUMNS, "method"]].to_dict("records")
    frames = [getattr(answers, part) for answers in tested["answers"]]
    return pd.concat(rows.assign(**place) for rows, place in zip(frames, places, strict=True))
