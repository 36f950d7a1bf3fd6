"""How often prediction sets hold the true class, class by class."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import binomtest

from replication.report.style import add_legend, drawable


def coverage_by_class(
    results: pd.DataFrame, names: Sequence[object], repeats: float, worth: np.ndarray | None = None
) -> pd.DataFrame:
    """`class_rows` pooled over a cross-validation, in percent, with Wilson's 95% interval.

    A row that is tested `repeats` times counts once in the interval. `worth` is the part of an
    independent row that each class's rows count for.
    """
    rows = []
    for code, frame in results.groupby("class"):
        error, size, sure = np.average(frame[["error", "size", "sure"]], 0, frame["rows"])
        n = round(frame["rows"].sum() / repeats)
        units = max(round(n * (1 if worth is None else worth[int(code)])), 1)
        low, high = binomtest(round(units * (1 - error)), units).proportion_ci(method="wilson")
        shares = {"coverage": 1 - error, "low": low, "high": high, "alone in its set": sure}
        percent = {name: 100 * share for name, share in shares.items()}
        rows.append({"class": names[int(code)], "rows": n, **percent, "mean set size": size})
    return pd.DataFrame(rows)


def plot_coverage(coverage: pd.DataFrame, significance: float) -> Figure:
    figure, ax = plt.subplots(figsize=(8, 1.4 + 0.35 * len(coverage)))
    y = np.arange(len(coverage))
    alone, covered = "holds only the true class", "holds the true class (95% interval)"
    ax.barh(y, coverage["alone in its set"], 0.5, color="C2", label=alone)
    ax.hlines(y, coverage["low"], coverage["high"], color="C0")
    ax.plot(coverage["coverage"], y, "o", color="C0", label=covered)
    ax.axvline(100 * (1 - significance), color="C1", linestyle="--", label="asked for")
    ax.set_yticks(y, drawable(coverage["class"]))
    ax.set(
        xlim=(0, 101),
        ylim=(len(y) - 0.5, -0.5),
        title="What the prediction set holds",
        xlabel="percent of the class's test rows",
    )
    add_legend(figure)
    return figure
