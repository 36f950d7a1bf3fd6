"""The paper's claims and our own controls, each judged in the first study and in the second."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from replication.papers.fcm_elm.parameters import Parameters
from replication.papers.fcm_elm.results import (
    ALLOCATIONS,
    BASELINES,
    FCM,
    METRICS,
    gain,
    percentages,
)
from replication.study.generalisation import better, in_range, on_some_set
from replication.study.reproduction import observed, on_most_sets
from replication.study.verdicts import PartAtLevel, Parts, claim, compare, judge

STATEMENTS = {
    "fcm-1": "FCM-ELM beats a plain ELM in G-mean, F-measure and AUC",
    "fcm-2": "FCM-ELM gains up to 20 points on mildly imbalanced data sets, and up to 63 on "
    "heavily imbalanced ones",
    "fcm-3": "The number of clusters has little effect on FCM-ELM",
}
PUBLISHED_GAINS = {"mild": 20, "heavy": 63}


def first_study(results: pd.DataFrame, facts: pd.DataFrame, params: Parameters) -> pd.DataFrame:
    """The paper's claims under each allocation. `facts` gives each data set's imbalance."""
    return pd.concat(
        judge(STATEMENTS, _first_parts(results, facts, params, allocation), allocation)
        for allocation in ALLOCATIONS
    )


def second_study(results: pd.DataFrame, facts: pd.DataFrame, params: Parameters) -> pd.DataFrame:
    """The paper's claims on the new data sets."""
    parts: dict[str, Parts] = {
        "fcm-1": _beats(results, "ELM"),
        "fcm-2": _large_gains(on_some_set, gain(results, params.gain_metric), facts, params),
        "fcm-3": [_unaffected_by_c(results, metric, params) for metric in METRICS],
    }
    return judge(STATEMENTS, parts, "second study")


def first_controls(results: pd.DataFrame, params: Parameters) -> pd.DataFrame:
    """FCM-ELM against each other method in the first study, with a reading for each metric."""
    judged = []
    for metric, (id, statement, baseline, C) in product(METRICS, _controls(params)):
        part = compare(f"FCM-ELM minus {baseline}", gain(results, metric, baseline, C=C), above=0)
        judged.append(claim(id, statement, [part], METRICS[metric]))
    return pd.concat(judged)


def second_controls(results: pd.DataFrame, params: Parameters) -> pd.DataFrame:
    """FCM-ELM against each other method on the new data sets, with a part for each metric."""
    return pd.concat(
        claim(id, statement, _beats(results, baseline, C))
        for id, statement, baseline, C in _controls(params)
    )


def control_id(baseline: str, ridge: bool = False) -> str:
    return f"fcm-{baseline.lower()}{'-ridge' if ridge else ''}"


def _controls(params: Parameters) -> Iterator[tuple[str, str, str, float]]:
    """Each control's id, statement, baseline and C."""
    for baseline, (penalty, C) in product(["ELM", *BASELINES], params.penalties.items()):
        statement = f"FCM-ELM beats {baseline} ({penalty})"
        yield control_id(baseline, ridge=C < np.inf), statement, baseline, C


def _first_parts(
    results: pd.DataFrame, facts: pd.DataFrame, params: Parameters, allocation: str
) -> dict[str, Parts]:
    gains = {metric: gain(results, metric, allocation=allocation) for metric in METRICS}
    on_best_dataset = partial(observed, number=lambda means: means.groupby("resample").max())
    return {
        "fcm-1": [
            on_most_sets(f"FCM-ELM minus ELM, {name}", gains[metric], above=0)
            for metric, name in METRICS.items()
        ],
        "fcm-2": _large_gains(on_best_dataset, gains[params.gain_metric], facts, params),
        "fcm-3": [_small_range_over_c(results, metric, allocation, params) for metric in METRICS],
    }


def _beats(results: pd.DataFrame, baseline: str, C: float = np.inf) -> list[PartAtLevel]:
    return [
        better(f"FCM-ELM minus {baseline}, {name}", gain(results, metric, baseline, C=C), metric)
        for metric, name in METRICS.items()
    ]


def _large_gains(
    rule: Callable[..., pd.DataFrame], gains: pd.Series, facts: pd.DataFrame, params: Parameters
) -> Iterator[pd.DataFrame]:
    for imbalance, published in PUBLISHED_GAINS.items():
        names = facts.index[facts["imbalance"] == imbalance]
        yield rule(
            f"gain in {METRICS[params.gain_metric]}, {imbalance} imbalance",
            gains[gains.index.isin(names, level="dataset")],
            above=params.gain_share * published,
        )


def _small_range_over_c(
    results: pd.DataFrame, metric: str, allocation: str, params: Parameters
) -> pd.DataFrame:
    def best_minus_worst(means: pd.DataFrame) -> pd.Series:
        overall = means.groupby("resample").mean()
        return overall.max(axis=1) - overall.min(axis=1)

    by_c = percentages(results, metric, allocation).filter(like=FCM)
    name = f"best c minus worst c, {METRICS[metric]}"
    scores = by_c if len(by_c.columns) > 1 else None
    return observed(name, scores, best_minus_worst, below=params.c_margin)


def _unaffected_by_c(results: pd.DataFrame, metric: str, params: Parameters) -> PartAtLevel:
    table = percentages(results, metric)
    fewest, most = min(params.n_clusters), max(params.n_clusters)
    change = table[f"{FCM}{most}"] - table[f"{FCM}{fewest}"] if most > fewest else None
    name = f"c = {most} minus c = {fewest}, {METRICS[metric]}"
    return in_range(name, change, -params.c_margin, params.c_margin)
