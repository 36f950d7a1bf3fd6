"""Many classifiers on the same folds. One that lacks a set is named, and is not ranked."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from replication.report.style import drawable, method_color
from replication.report.summaries import mark_best
from replication.report.tables import Table
from replication.study.ranks import critical_difference, mean_ranks, set_means, source_means
from replication.study.scoring import QUALITY
from replication.wording import counted


def leaderboard(caption: str, results: pd.DataFrame, metrics: Mapping[str, str] = QUALITY) -> Table:
    """Make a table of each method's mean scores over the data sets, in percent.

    The methods are sorted by the mean of the first three scores, best first. A method that lacks
    a score on some data set gets no mean.

    Parameters
    ----------
    caption : str
        The table's caption.
    results : DataFrame
        Rows from `run`, with one for each split and method.
    metrics : dict of str to str, optional
        The columns of scores, each with its heading. The default is G-mean, ROC AUC and average
        precision.

    Returns
    -------
    Table
    """
    sets = {name: 100 * set_means(results, metric) for metric, name in metrics.items()}
    means = pd.DataFrame({name: table.mean(skipna=False) for name, table in sets.items()})
    means = means.loc[
        (-means.iloc[:, :3].mean(axis=1, skipna=False)).sort_values(kind="stable").index
    ]
    cells = pd.DataFrame({name: mark_best(means[name], "max") for name in means}, dtype=object)
    for name, table in sets.items():
        for method, count in table.count()[table.count() < len(table)].items():
            cells.loc[method, name] = f"has {count} of {counted(len(table), 'set')}"
    return Table(caption, cells.reset_index(names="method"), means.reset_index(names="method"))


def plot_ranks(
    results: pd.DataFrame, families: pd.Series | None = None, metrics: Mapping[str, str] = QUALITY
) -> Figure:
    """Draw the methods' mean ranks as the critical-difference diagrams of Demšar (2006).

    A grey bar joins methods that Nemenyi's test cannot tell apart at the 5% level. Their mean
    ranks differ by less than the critical difference, CD. A method that lacks a score on some data
    set is named, but not ranked.

    Parameters
    ----------
    results : DataFrame
        Rows from `run`, with one for each split and method.
    families : Series, optional
        The source of each data set, such as `catalog()["family"]`. The data sets of one source
        are then averaged, and count once.
    metrics : dict of str to str, optional
        The columns of scores, each with its name in the title. The default is G-mean, ROC AUC and
        average precision.

    Returns
    -------
    Figure
        It has a diagram for each score.
    """
    import scikit_posthocs  # which loads seaborn, and takes a second

    size = 6.5, (1.1 + 0.11 * results["method"].nunique()) * len(metrics)
    figure, axes = plt.subplots(len(metrics), figsize=size, squeeze=False)
    for ax, (metric, name) in zip(axes.flat, metrics.items(), strict=True):
        means = source_means(sets := set_means(results, metric), families)
        colors = dict(zip(drawable(means), map(method_color, means), strict=True))
        means = means.set_axis(list(colors), axis=1)
        title = f"Mean rank by {name} over {counted(len(means), 'source')} (1 is best)"
        ax.set_title(title)
        ax.set_xlabel(left_out(sets))
        if means.shape[1] > 1 and len(means):
            parts = scikit_posthocs.critical_difference_diagram(
                mean_ranks(means),
                scikit_posthocs.posthoc_nemenyi_friedman(means),
                ax=ax,
                color_palette=colors,
                label_fmt_left="{label} ({rank:.1f}) ",
                label_fmt_right=" ({rank:.1f}) {label}",
                crossbar_props={"color": "#999999"},
            )
            ax.set_title(f"{title}, CD = {critical_difference(means):.2f}", pad=8)
            ax.spines["top"].set_visible(True)
            plt.setp(parts["labels"], color="black")
    return figure


def left_out(means: pd.DataFrame) -> str:
    """A figure's note on the methods that it cannot show."""
    lacking = drawable(means.columns[means.isna().any()])
    return f"Left out, for lack of scores: {', '.join(lacking)}" if lacking else ""
