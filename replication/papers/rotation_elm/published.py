"""A paper's printed numbers, and ours beside them."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from replication.datasets.catalog import load_published
from replication.papers.rotation_elm.sets import paper_sets
from replication.report.style import MARKERS, add_legend, method_color
from replication.report.tables import Bold, Table
from replication.study.ranks import TIE
from replication.study.splits import by_split

KEYS = ["dataset", "members", "method"]


def printed_numbers() -> pd.DataFrame:
    """The paper's Tables 2 to 4, with a row for each number and our names for the data sets."""
    printed = load_published("04_rotation_elm")
    our_names = pd.Series(paper_sets().index, paper_sets()["dataset"])
    return printed.assign(dataset=printed["dataset"].map(our_names))


def printed_at(table: int, members: int) -> pd.DataFrame:
    """The paper's numbers for one size, with a row a data set and a column a method."""
    printed = printed_numbers()
    rows = printed[(printed["table"] == table) & (printed["members"] == members)]
    return rows.pivot(index="dataset", columns="method", values="value").loc[paper_sets().index]


def published_lead() -> float:
    """R-ELM-C minus ELM in the paper's Tables 2 and 3, as a mean over 20, 40 and 80 members."""
    printed = printed_numbers().query("table in [2, 3]")
    means = printed.pivot_table("value", "members", "method")
    return float((means["R-ELM-C"] - means["ELM"]).mean())


def shared_means(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Each method's mean on each data set, over the splits on which all its methods ran."""
    scores = by_split(results, metric)
    ran = scores.notna()
    shared = (ran == ran.groupby("dataset").transform("any")).all(axis=1)
    return scores[shared].groupby("dataset", sort=False).mean()


def published_table(
    caption: str,
    results: pd.DataFrame,
    metric: str,
    printed: pd.DataFrame,
    absent: Mapping[str, str],
    best: str = "max",
) -> Table:
    """Our mean, a slash and the paper's `value`, for each data set, number of members and method.

    A cell with fewer runs than its row says so, and bold marks our best on the runs that all share.
    A row that lacks a method has no best. `absent` says why a data set was not run.
    """
    results = results[results["members"].isin(printed["members"])]
    ours = results.groupby(KEYS, sort=False)[metric].agg(mean="mean", sd="std", runs="count")
    theirs = printed.set_index(KEYS)["value"].rename("published")
    numbers = pd.concat([theirs, ours], axis=1).fillna({"runs": 0}).astype({"runs": int})
    rows = []
    for name, sizes in numbers.groupby("dataset", sort=False):
        for size, cells in sizes.groupby("members"):
            runs, leaders = cells["runs"].max(), pd.Index([])
            if cells["runs"].all():
                own = results[(results["dataset"] == name) & (results["members"] == size)]
                means = shared_means(own, metric).iloc[0].round(TIE)
                leaders = means.index[means == means.agg(best)]
            why = absent.get(name, "this run has fewer members")
            row = {"data set": name, "members": size}
            for (_, _, method), cell in cells.iterrows():
                text = _beside(cell, runs)
                row[method] = Bold(text) if method in leaders else text
            rows.append(row | {"runs": runs or f"not run: {why}"})
    return Table(caption, pd.DataFrame(rows, dtype=object), numbers.reset_index())


def compared(*tables: Table) -> pd.DataFrame:
    """The numbers of some `published_table`s, where both we and the paper have one."""
    return pd.concat([table.numbers for table in tables]).dropna(subset=["mean", "published"])


def plot_published(numbers: pd.DataFrame, label: str) -> Figure:
    """A `published_table`'s numbers, ours against the paper's, in a panel for each method."""
    numbers = numbers.dropna(subset=["mean", "published"])
    ends = numbers[["mean", "published"]].stack().agg(["min", "max"])
    figure, axes = plt.subplots(2, 3, figsize=(9, 6.8), sharex=True, sharey=True)
    names = list(numbers["dataset"].unique())
    for ax, (method, rows) in zip(axes.flat, numbers.groupby("method", sort=False), strict=False):
        ax.plot(ends, ends, ":", color="black", linewidth=1, label="same as published")
        for name, cells in rows.groupby("dataset", sort=False):
            style = {"fmt": MARKERS[names.index(name)], "color": method_color(method)}
            ax.errorbar(cells["published"], cells["mean"], cells["sd"], linewidth=0.8, **style)
        ax.set_title(method)
    for name, marker in zip(names, MARKERS, strict=False):
        axes[0, 0].plot([], [], marker, color="black", label=name)
    figure.supxlabel(f"published {label}", fontsize="medium")
    figure.supylabel(f"our {label} (± standard deviation over the runs)", fontsize="medium")
    add_legend(figure)
    return figure


def _beside(cell: pd.Series, row_runs: int) -> str:
    runs = int(cell["runs"])
    if not runs:
        ours = "capped" if row_runs else "not run"
    else:
        ours = f"{cell['mean']:.{3 if cell['mean'] < 1 else 2}f}"
        ours += f" ({runs} of {row_runs} runs)" if runs < row_runs else ""
    return ours if pd.isna(cell["published"]) else f"{ours} / {cell['published']:.2f}"
