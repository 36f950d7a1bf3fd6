"""The tables of notebook 01."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from replication.methods.csd import CSDELMClassifier
from replication.papers.csd_elm.claims import ALL_KEEL, STABLE
from replication.papers.csd_elm.tuning import (
    IN_TRAINING,
    METRICS,
    PROTOCOLS,
    dataset_means,
    deviations,
    points,
    with_csd_elm,
)
from replication.report.summaries import mean_table
from replication.report.tables import Table
from replication.study.reproduction import lead_of


def factor_table(model: CSDELMClassifier, X: Sequence[Sequence[float]], y: Sequence[str]) -> Table:
    """The weights that a fitted model gave to its training rows, which have one feature."""
    factors = pd.DataFrame(model.weight_factors_)
    cells = pd.DataFrame({"x": [x for (x,) in X], "class": y}).join(factors.add_suffix(" factor"))
    cells["weight"] = factors.prod(axis=1)
    return Table("Each row's weight is the product of its three factors.", cells, decimals=2)


def confusion_table(counts: pd.DataFrame) -> Table:
    """From the rows of `confusion` on one data set."""
    groups = counts.groupby(["method", "truth"], sort=False)
    totals = groups[["called rare", "called common"]].sum().reset_index()
    cells = totals.replace({"truth": {"rare": "minority", "common": "majority"}})
    headers = ["method", "true class", "predicted as minority", "predicted as majority"]
    caption = f"Table 1. Confusion matrices on {counts['dataset'].iloc[0]}."
    return Table(caption, cells.set_axis(headers, axis=1), totals)


def grid_table(n_hidden: Sequence[int], log2_C: Sequence[int]) -> Table:
    costs = {"ELM": ["C"], "WELM": ["C"], "CCR-ELM": ["C+", "C-"], "CSD-ELM": ["C"]}
    rows = [
        {
            "method": method,
            "costs": " and ".join(names),
            "log2 of each cost": f"{len(log2_C)} values, {min(log2_C)} to {max(log2_C)}",
            "L": ", ".join(map(str, n_hidden)),
            "settings": len(n_hidden) * len(log2_C) ** len(names),
        }
        for method, names in costs.items()
    ]
    return Table("Table 3. The values that each grid search tries.", pd.DataFrame(rows))


def score_table(results: pd.DataFrame, metric: str) -> Table:
    """One part of Table 4."""
    part = "abc"[list(METRICS).index(metric)]
    caption = f"Table 4{part}. Test {METRICS[metric]} in percent. The best of each row is in bold."
    return mean_table(caption, results[results["tuned_for"] == metric], metric, by="protocol")


def stability_table(results: pd.DataFrame) -> Table:
    by_protocol = {protocol: deviations(results, protocol) for protocol in PROTOCOLS}
    spreads = pd.concat(by_protocol, names=["protocol", "data set"]).swaplevel()
    spreads = spreads.loc[list(results["dataset"].unique())]
    for other in STABLE:
        spreads[f"CCR-ELM / {other}"] = spreads["CCR-ELM"] / spreads[other].where(lambda s: s > 0)
    caption = (
        "The standard deviation of G-mean between the folds, in points. "
        "The last two columns are ratios of these standard deviations."
    )
    return Table(caption, spreads.reset_index(), decimals=2)


def time_table(timing: pd.DataFrame, n_hidden: int) -> Table:
    caption = f"Table 5. Training time in milliseconds, with {n_hidden} hidden units."
    return mean_table(caption, timing, "seconds", scale=1000, best="min")


def wins_table(results: pd.DataFrame, bundle: pd.DataFrame | None) -> Table:
    """Claim 4 counts a tie as a win. This table counts the two apart."""

    def wins(scores: pd.DataFrame) -> dict[str, int]:
        lead = lead_of("CSD-ELM")(dataset_means(scores).round(6))
        alone, tied = (lead > 0).sum(), (lead == 0).sum()
        return {"sets": len(lead), "best alone": alone, "tied for best": tied}

    scopes = {"": results} | ({} if bundle is None else {f"{ALL_KEEL}, ": bundle})
    counts = pd.DataFrame(
        {"reading": scope + protocol, "metric": METRICS[m], **wins(points(frame, protocol, m))}
        for scope, frame in scopes.items()
        for protocol in PROTOCOLS
        for m in ["gmean", "f1"]
    )
    caption = "The number of data sets on which CSD-ELM is the best of the four methods."
    return Table(caption, counts.rename(columns={"sets": "data sets"}), counts)


def ablation_table(ablation: pd.DataFrame, results: pd.DataFrame, n_clusters: int) -> Table:
    together = with_csd_elm(ablation, results)
    means = {
        name: dataset_means(points(together, IN_TRAINING, metric)).mean()
        for metric, name in METRICS.items()
    }
    caption = (
        f"Mean test scores of CSD-ELM and its variants, in percent, {IN_TRAINING}. "
        f"The number of clusters in each class is {n_clusters}, unless a row names another."
    )
    return Table(caption, pd.DataFrame(means).rename_axis("weights").reset_index())


def save_bundle_tables(bundle: pd.DataFrame, folder: Path) -> None:
    """The scores on every KEEL data set, which are too many to show in the notebook."""
    for metric, name in METRICS.items():
        caption = f"Test {name} in percent on every KEEL data set, {IN_TRAINING}."
        rows = bundle[(bundle["tuned_for"] == metric) & (bundle["protocol"] == IN_TRAINING)]
        mean_table(caption, rows, metric).save(folder / f"bundle_{metric}")
