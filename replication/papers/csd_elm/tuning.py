"""Grid search over a penalty path, scored inside the training fold or on the test folds."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from replication.study.scoring import label_scores
from replication.study.splits import SPLIT_COLUMNS, Row, Split, by_split

IN_TRAINING = "tuned in training"
ON_TEST = "best on test folds"
PROTOCOLS = [IN_TRAINING, ON_TEST]
METRICS = {"gmean": "G-mean", "f1": "F1", "accuracy": "accuracy"}


def path_scores(path: Any, split: Split, metrics: Sequence[str]) -> Iterator[Row]:
    """A row for each C of a `penalty_path`: test scores, and leave-one-out ones as `loo_*`."""
    test = label_scores(split.y_test, path.predict(split.X_test), split.n_classes)
    loo = label_scores(split.y_train, path.loo_predictions, split.n_classes)
    for i, C in enumerate(path.Cs):
        yield (
            {"C": C}
            | {metric: test[metric][i] for metric in metrics}
            | {f"loo_{metric}": loo[metric][i] for metric in metrics}
        )


def tune(grid: pd.DataFrame, metrics: Sequence[str], settings: Sequence[str]) -> pd.DataFrame:
    """Keep the winning rows of a grid of `path_scores`, for each metric and in two protocols.

    "tuned in training" takes, on each split, the setting with the best leave-one-out score.
    "best on test folds" takes the setting with the best mean test score, and so is optimistic.
    Ties go to the smaller value of the first of `settings`, then of the next.
    """
    grid = grid.reset_index(drop=True)
    ranked = grid.sort_values(list(settings), kind="stable")
    same_setting = ranked.groupby(["dataset", "method", *settings], dropna=False)
    winners = []
    for metric in metrics:
        criteria = {
            IN_TRAINING: ranked[f"loo_{metric}"],
            ON_TEST: same_setting[metric].transform("mean"),
        }
        for protocol, criterion in criteria.items():
            # Equal scores can differ in the last bit; rounding makes them tie.
            contest = ranked.assign(criterion=criterion.round(12).fillna(-1))
            best = contest.groupby(["dataset", "split", "method"])["criterion"].idxmax()
            winners.append(grid.loc[sorted(best)].assign(protocol=protocol, tuned_for=metric))
    columns = [*SPLIT_COLUMNS, "method", "protocol", "tuned_for", *settings, *metrics]
    return pd.concat(winners, ignore_index=True)[columns]


def points(results: pd.DataFrame, protocol: str, metric: str) -> pd.DataFrame:
    """A metric in percent, with a row a fold and a column a method, each tuned for that metric."""
    rows = results[(results["protocol"] == protocol) & (results["tuned_for"] == metric)]
    return 100 * by_split(rows, metric)


def dataset_means(scores: pd.DataFrame) -> pd.DataFrame:
    """The mean over each data set's folds."""
    return scores.groupby("dataset", sort=False).mean()


def deviations(results: pd.DataFrame, protocol: str) -> pd.DataFrame:
    """The standard deviation of G-mean between each data set's folds, in points."""
    return points(results, protocol, "gmean").groupby("dataset", sort=False).std()


def optimism(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """The points that each method gains in each fold when it is tuned on the test folds."""
    return points(results, ON_TEST, metric) - points(results, IN_TRAINING, metric)


def with_csd_elm(ablation: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """The rows of CSD-ELM itself, and then those of its variants."""
    return pd.concat([results[results["method"] == "CSD-ELM"], ablation])
