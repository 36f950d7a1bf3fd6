"""The worked examples: nine rows to check by hand, and one fit on a whole data set."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from replication.datasets.catalog import load_dataset
from replication.datasets.encoding import make_encoder
from replication.methods.conformal import ConformalELMClassifier
from replication.papers.conformal_elm.parameters import Parameters
from replication.report.tables import Table

TOY_X, TOY_Y = np.arange(1.0, 10)[:, None], np.array([0, 0, 0, 1, 0, 1, 1, 1, 1])
TOY_NEW, TOY_LABELS, TOY_C = np.array([[1.5], [3.5], [5.5]]), np.array(["a", "b"]), 10


class WholeFit(NamedTuple):
    """A model that is calibrated per class, and the rows that it was fitted to."""

    model: ConformalELMClassifier
    X: np.ndarray
    in_minority: np.ndarray


def toy_scores_table() -> Table:
    model = _toy_model()
    cells = pd.DataFrame({"x": TOY_X[:, 0].astype(int), "class": TOY_LABELS[TOY_Y]})
    cells["A by eq. 2"] = model.calibration_scores_
    cells["A by refitting"] = _refitted_scores(model.hidden_activations(TOY_X), TOY_Y)
    return Table("The nine training rows and their scores.", cells, decimals=3)


def toy_sets_table() -> Table:
    model = _toy_model()
    outputs = np.c_[TOY_NEW, model.conformity_scores(TOY_NEW)]
    cells = pd.DataFrame(outputs, columns=["x", "f(a)", "f(b)"]).astype({"x": str})
    cells = cells.join(model.predict_frame(TOY_NEW, significance=0.2).drop(columns="label"))
    cells["prediction set"] = cells.pop("set").str.join(", ")
    return Table("Three new rows, with their prediction sets at ε = 0.2.", cells, decimals=3)


def toy_exact_table() -> Table:
    exact, jackknife = _toy_model("full"), _toy_model().predict_pvalues(TOY_NEW)
    rows = []
    for (row, label), p in np.ndenumerate(exact.predict_pvalues(TOY_NEW)):
        H = exact.hidden_activations(np.vstack([TOY_X, TOY_NEW[row]]))
        scores = _refitted_scores(H, np.append(TOY_Y, label))
        refitted = np.mean(scores <= scores[-1])
        rows.append((TOY_NEW[row, 0], TOY_LABELS[label], jackknife[row, label], p, refitted))
    cells = pd.DataFrame(rows, columns=["x", "label", "ELM-JCP", "ELM-TCP", "by refitting"])
    return Table("The p-values of the three new rows.", cells)


def fit_whole_data_set(params: Parameters) -> WholeFit:
    """Fit every row of `rare_dataset`, to show each row's leave-one-out score."""
    table, labels = load_dataset(params.rare_dataset)
    X = make_encoder(missing="impute").fit_transform(table)
    in_minority = (labels == labels.value_counts().index[-1]).to_numpy()
    model = ConformalELMClassifier(
        params.n_hidden, C=params.C, scaling="minmax", random_state=params.seed
    )
    model.fit(X, np.where(in_minority, "minority", "majority"), groups=np.arange(len(X)))
    return WholeFit(model, X, in_minority)


def too_few_rows_text(whole: WholeFit) -> str:
    """What the estimator says to an ε just under the minority class's smallest p-value."""
    with warnings.catch_warnings(record=True, action="always") as told:
        sets = whole.model.predict_set(whole.X, significance=1 / (whole.in_minority.sum() + 2))
    return (
        f"> {told[0].message}\n\n"
        f"The minority label is now in {sets[:, 1].sum()} of the {len(sets)} prediction sets."
    )


def _toy_model(method: str = "jackknife") -> ConformalELMClassifier:
    model = ConformalELMClassifier(
        10, C=TOY_C, method=method, class_conditional=False, random_state=0
    )
    return model.fit(TOY_X, TOY_LABELS[TOY_Y])


def _refitted_scores(H: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each row's output at its own class, from a real fit without that row."""
    ridge = Ridge(1 / TOY_C, fit_intercept=False)
    return cross_val_predict(ridge, H, np.eye(2)[y], cv=LeaveOneOut())[np.arange(len(y)), y]
