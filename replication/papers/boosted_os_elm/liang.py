"""A check of our OS-ELM against the accuracies that Liang et al. (2006) published."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from replication.datasets.catalog import load_dataset
from replication.papers.boosted_os_elm.parameters import Parameters
from replication.report.tables import Table
from replication.study.notebook import Study
from replication.study.scoring import scores
from replication.study.splits import Row, Split, by_split

SETTINGS = {"segment": (1500, 180), "satimage": (4435, 400)}  # training rows, and L
PUBLISHED = pd.DataFrame(
    {"ELM": [95.07, 88.97], "OS-ELM": [94.88, 88.93]}, index=["segment", "satimage"]
)


def run_liang(
    study: Study, params: Parameters, learners: Callable[..., dict[str, Any]]
) -> pd.DataFrame:
    """The scores of each of the notebook's `learners`, without boosting, in their set-up."""

    def trial(split: Split) -> Iterator[Row]:
        _, L = SETTINGS[split.dataset]
        for name, model in learners(L, split.seed).items():
            found = scores(name, model, split)
            yield {"n_hidden": L} | {key: found[key] for key in found if key not in ("auc", "ap")}

    runs = (study.trials(trial, _splits(name, params), [name]) for name in SETTINGS)
    return study.keep("Liang", lambda: pd.concat(runs))


def _splits(name: str, params: Parameters) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """segment is split anew in each run. satimage keeps its official split."""
    rng, (n_train, _) = np.random.default_rng(params.seed), SETTINGS[name]
    rows = np.arange(len(load_dataset(name)[1]))
    for _ in range(params.liang_runs):
        order = rng.permutation(rows) if name == "segment" else rows
        yield rng.permutation(order[:n_train]), order[n_train:]


def liang_table(results: pd.DataFrame) -> Table:
    ours = (100 * by_split(results, "accuracy")).groupby("dataset", sort=False)
    cells = ours.mean().map("{:.2f}".format) + ours.std().map(" ± {:.2f}".format)
    cells = cells.join(PUBLISHED.add_prefix("published "))
    runs = results["split"].nunique()
    caption = f"Test accuracy in percent: mean ± standard deviation over {runs} runs."
    return Table(caption, cells.reset_index(names="data set"), decimals=2)


def describe_liang(results: pd.DataFrame) -> str:
    ours = 100 * by_split(results, "accuracy").groupby("dataset").mean()
    largest = (ours[PUBLISHED.columns] - PUBLISHED).abs().max(axis=None)
    return f"Our means differ from the published ones by at most {largest:.2f} points."
