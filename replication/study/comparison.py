"""Many classifiers on the same folds: their scores, their ranks, and what they cost."""

from time import process_time
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.metrics import average_precision_score

from replication.study.metrics import auc, label_scores
from replication.study.split import Row, Split, by_split
from replication.study.style import MARKERS, method_color
from replication.study.summaries import mark_best
from replication.study.tables import Table
from replication.wording import counted

QUALITY = {"gmean": "G-mean", "auc": "ROC AUC", "ap": "average precision"}


def comparison_scores(method: str, model: Any, split: Split) -> Row:
    """Fit a classifier: its test scores, and the CPU time to fit and to label the test rows."""
    with split.trying(method):
        start = process_time()
        predicted = model.fit(split.X_train, split.y_train).predict(split.X_test)
        seconds = process_time() - start
        found = _quality(model, split.X_test, split.y_test, predicted)
    return {"method": method, **found, "seconds": seconds}


def mean_quality(model: Any, X: np.ndarray, y: np.ndarray) -> float:
    """A scorer for a grid search: the mean of the three scores that the comparison reports."""
    found = _quality(model, X, y, model.predict(X))
    return float(np.nanmean([0, *(found[metric] for metric in QUALITY)]))


def _quality(model: Any, X: np.ndarray, y: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    return quality(y, predicted, ranking_outputs(model, X))


def ranking_outputs(model: Any, X: np.ndarray) -> np.ndarray:
    """A column for each of the model's classes, by which to order the rows."""
    distinct, places = np.unique(X, axis=0, return_inverse=True)  # or rounding would break ties
    # Log-odds keep an order that probabilities round away, but several classes' do not compare.
    if hasattr(model, "predict_proba") and (
        len(model.classes_) > 2 or not hasattr(model, "decision_function")
    ):
        outputs = model.predict_proba(distinct)
    else:
        outputs = model.decision_function(distinct)
    return (np.c_[-outputs, outputs] if outputs.ndim == 1 else outputs)[places.ravel()]


def quality(y: np.ndarray, predicted: np.ndarray, outputs: np.ndarray) -> dict[str, float]:
    """With three classes or more, AUC and precision are means of each class against the rest."""
    n_classes = outputs.shape[1]
    pairs = [(y == k, outputs[:, k]) for k in range(int(n_classes == 2), n_classes)]
    labels = label_scores(y, predicted, n_classes)
    return {
        "gmean": float(labels["gmean"]),
        "auc": float(np.mean([auc(*pair) for pair in pairs])),
        "ap": float(
            np.mean([average_precision_score(t, s) if t.any() else np.nan for t, s in pairs])
        ),
        "recall": float(labels["recall"]),
        "accuracy": float(labels["accuracy"]),
    }


def set_means(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """A row a set, and a column for each method that ran on them all."""
    means = by_split(results, metric).groupby("dataset", sort=False).mean()
    return means.dropna(how="all").dropna(axis=1)


def leaderboard(caption: str, results: pd.DataFrame, metrics: dict[str, str] = QUALITY) -> Table:
    """Each method's mean over the sets in percent, in the order of the first three scores' mean."""
    means = pd.DataFrame({name: 100 * set_means(results, m).mean() for m, name in metrics.items()})
    means = means.loc[(-means.iloc[:, :3].mean(axis=1)).sort_values(kind="stable").index]
    cells = pd.DataFrame(
        {name: mark_best(column, "max") for name, column in means.items()}, dtype=object
    )
    return Table(caption, cells.reset_index(names="method"), means.reset_index(names="method"))


def plot_ranks(results: pd.DataFrame, families: pd.Series) -> Figure:
    """Demšar's (2006) critical-difference diagrams. Each source of sets counts once."""
    import scikit_posthocs  # which loads seaborn, and takes a second

    figure, axes = plt.subplots(len(QUALITY), figsize=(8.5, 2.6 * len(QUALITY)))
    for ax, (metric, name) in zip(axes, QUALITY.items(), strict=True):
        means = set_means(results, metric).groupby(families).mean().round(9)
        parts = scikit_posthocs.critical_difference_diagram(
            means.rank(axis=1, ascending=False).mean(),
            scikit_posthocs.posthoc_nemenyi_friedman(means),
            ax=ax,
            color_palette={method: method_color(method) for method in means},
            label_fmt_left="{label} ({rank:.1f}) ",
            label_fmt_right=" ({rank:.1f}) {label}",
            crossbar_props={"color": "#999999"},
        )
        ax.spines["top"].set_visible(True)
        plt.setp(parts["labels"], color="black")
        ax.set_title(
            f"Mean rank by {name}, over {counted(len(means), 'source')} (1 is best)", pad=8
        )
    return figure


def plot_quality_against_time(
    results: pd.DataFrame, families: pd.Series | None = None, metrics: dict[str, str] = QUALITY
) -> Figure:
    """A bar is the standard error of a method's lead over the mean of all methods.

    It is between the sources in `families`, which then count once each, or else between the folds.
    """
    figure, axes = plt.subplots(1, len(metrics), figsize=(11, 4.2), sharex=True)
    milliseconds = 1000 * set_means(results, "seconds").mean()
    for ax, (metric, name) in zip(axes, metrics.items(), strict=True):
        if families is None or families.nunique() == 1:
            table = 100 * by_split(results, metric)[milliseconds.index]
        else:
            table = 100 * set_means(results, metric).groupby(families).mean()
        errors = table.sub(table.mean(axis=1), axis=0).sem()
        for i, (method, mean) in enumerate(table.mean().items()):
            style = {"marker": MARKERS[i % len(MARKERS)], "color": method_color(method), "ms": 7}
            ax.errorbar(milliseconds[method], mean, errors[method], label=method, ls="", **style)
        ax.set(xscale="log", xlabel="CPU time a fold, in ms", ylabel=f"{name}, in percent")
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_formatter("")
        ax.grid(True)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=6)
    return figure
