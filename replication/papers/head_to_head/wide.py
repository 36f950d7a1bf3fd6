"""Generated tables with many features, of which five or all carry the signal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from replication.papers.head_to_head.tables import PAPERS_ELMS
from replication.report.summaries import sweep_table
from replication.report.tables import Table
from replication.study.ranks import set_means

FEW, MANY = "five features matter", "all matter a little"
DISTANCE = 3  # between the classes' centres, in standard deviations of the noise

type Generated = dict[str, tuple[np.ndarray, np.ndarray]]


def wide_tables(widths: Sequence[int], n_rows: int, seed: int) -> Iterator[tuple[int, Generated]]:
    """Each table's number of features, and the table under the name of its kind."""
    y = (np.arange(n_rows) < n_rows // 5).astype(int)
    for kind in (FEW, MANY):
        for width in widths:
            n_informative = 5 if kind == FEW else width
            X = np.random.default_rng([seed, width, n_informative]).normal(size=(n_rows, width))
            X[:, :n_informative] += DISTANCE * y[:, None] / np.sqrt(n_informative)
            yield width, {kind: (X, y)}


def wide_scores_table(wide: pd.DataFrame) -> Table:
    caption = (
        "ROC AUC in percent on the generated tables: mean ± standard deviation over the folds."
    )
    table = sweep_table(caption, wide, "auc", "features", "features")
    return replace(table, cells=table.cells[table.cells["data set"] != "mean"])


def wide_sentence(wide: pd.DataFrame) -> str:
    width = wide["features"].max()
    auc = 100 * set_means(wide[wide["features"] == width], "auc")
    best_elm = auc[PAPERS_ELMS].max(axis=1)
    return (
        f"With {width:,} features of which five matter, the ROC AUC is "
        f"{auc['AutoELM'][FEW]:.0f}% for AutoELM, {auc['Gradient boosting'][FEW]:.0f}% for "
        f"gradient boosting, and {best_elm[FEW]:.0f}% for the best of the papers' ELMs. When all "
        f"features matter a little, it is {auc['AutoELM'][MANY]:.0f}% for AutoELM, "
        f"{auc['Logistic regression'][MANY]:.0f}% for logistic regression, and "
        f"{best_elm[MANY]:.0f}% for the best of the papers' ELMs."
    )
