"""ROC curves of two classes: one for each split, averaged at fixed false positive rates."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from replication.papers.fcm_elm.results import at_one_c
from replication.report.plots import draw_band, set_panels
from replication.report.style import MARKERS, add_legend, method_color
from replication.study.splits import SPLIT_COLUMNS, Row, Split
from replication.study.verdicts import resampled_interval

COUNTS = ["TN", "FP", "FN", "TP"]
FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)


def roc_points(model: Any, split: Split) -> Row:
    """A fitted model's test curve as `roc`, and the counts TP, FN, FP and TN of its labels."""
    cells = np.bincount(2 * split.y_test + model.predict(split.X_test), minlength=4)
    curve = np.full_like(FALSE_POSITIVE_RATES, np.nan)
    if 0 < split.y_test.sum() < len(split.y_test):
        false, true, _ = roc_curve(split.y_test, model.decision_function(split.X_test))
        curve = np.interp(FALSE_POSITIVE_RATES, false, true)
    return dict(zip(COUNTS, cells, strict=True)) | {"roc": curve}


def mean_curves(results: pd.DataFrame) -> pd.DataFrame:
    """For each data set, C and method: the mean curve, its interval, and the summed counts."""
    parts = []
    for (name, C, method), folds in results.dropna(subset="roc").groupby(
        ["dataset", "C", "method"], sort=False
    ):
        index = pd.MultiIndex.from_frame(folds[SPLIT_COLUMNS])
        mean, low, high = resampled_interval(pd.DataFrame(100 * np.stack(folds["roc"]), index))
        curve = {"rate": 100 * FALSE_POSITIVE_RATES, "mean": mean, "low": low, "high": high}
        parts.append(
            pd.DataFrame(
                {"dataset": name, "C": C, "method": method, **curve, **folds[COUNTS].sum()}
            )
        )
    return pd.concat(parts)


def curves_at(curves: pd.DataFrame, C: float, c: int) -> pd.DataFrame:
    """The `mean_curves` of one C, with FCM-ELM at c clusters."""
    return at_one_c(curves[np.isclose(curves["C"], C)], c)


def plot_roc(curves: pd.DataFrame) -> Figure:
    """A panel for each data set, from the curves of one C. A marker shows the threshold zero."""
    labels = "false positive rate (%)", "true positive rate (%)"
    figure, panels = set_panels(curves, *labels, columns=4, width=2.4)
    for ax, frame in panels:
        ax.plot([0, 100], [0, 100], ":", color="#999999", linewidth=1)
        for slot, (method, rows) in enumerate(frame.groupby("method", sort=False)):
            draw_band(ax, rows["rate"], rows[["mean", "low", "high"]].to_numpy().T, method, slot)
            TN, FP, FN, TP = rows[COUNTS].iloc[0]
            point = 100 * FP / (FP + TN), 100 * TP / (TP + FN)
            marker, color = MARKERS[slot % len(MARKERS)], method_color(method)
            ax.plot(*point, marker, color=color, mfc="none", mew=1.5, ms=7, zorder=3)
        ax.set(xlim=(-4, 104), ylim=(-4, 104), aspect="equal")
    add_legend(figure)
    return figure
