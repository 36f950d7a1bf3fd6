"""The paper's six claims, and the comparisons that judge them in each study."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from replication.papers.csd_elm.tuning import IN_TRAINING, METRICS, ON_TEST, points
from replication.report.sentences import parts_of
from replication.study.generalisation import better, in_range, varies_more
from replication.study.reproduction import (
    best_on_most_sets,
    lead_of,
    observed,
    on_most_sets,
    slower_on_most_sets,
)
from replication.study.splits import by_split
from replication.study.verdicts import Parts, judge

CLAIMS = {
    "csd-1": "Giving the minority class more weight raises an ELM's G-mean",
    "csd-2": "Giving the minority class more weight raises an ELM's F1",
    "csd-3": "Giving the minority class more weight raises accuracy only a little, or lowers it",
    "csd-4": "CSD-ELM has the best G-mean and F1 on most data sets",
    "csd-5": "The baseline CCR-ELM is less stable on some very imbalanced data sets",
    "csd-6": "CSD-ELM is the slowest to train",
}
WEIGHTED = ["WELM", "CCR-ELM", "CSD-ELM"]
STABLE = ["WELM", "CSD-ELM"]  # according to the paper
ALL_KEEL = "all KEEL data sets"


def first_claims(
    results: pd.DataFrame, timing: pd.DataFrame, bundle: pd.DataFrame | None, margin: float
) -> pd.DataFrame:
    """The first study's verdicts under each reading. A gain in accuracy under `margin` is small."""
    times, others = by_split(timing, "seconds"), ["ELM", "WELM", "CCR-ELM"]
    readings = {
        protocol: _score_parts(results, protocol, margin)
        | {"csd-5": _least_stable(results, protocol, "CCR-ELM")}
        for protocol in [ON_TEST, IN_TRAINING]
    }
    slowest = slower_on_most_sets("CSD-ELM is the slowest", times, "CSD-ELM", others)
    readings[ON_TEST]["csd-6"] = [slowest]
    readings["ELM in CCR-ELM's place"] = {"csd-5": _least_stable(results, ON_TEST, "ELM")}
    if bundle is not None:
        for protocol in [ON_TEST, IN_TRAINING]:
            readings[f"{ALL_KEEL}, {protocol}"] = _score_parts(bundle, protocol, margin)
    return pd.concat(judge(CLAIMS, parts, reading) for reading, parts in readings.items())


def second_claims(results: pd.DataFrame, facts: pd.DataFrame, margin: float) -> pd.DataFrame:
    """The second study's verdicts. `facts` is from `describe_sets`."""
    scores = {metric: points(results, IN_TRAINING, metric) for metric in METRICS}
    heavy = facts.index[facts["imbalance"] == "heavy"]
    on_heavy = scores["gmean"][scores["gmean"].index.isin(heavy, level="dataset")]

    def less_stable(method: str) -> Parts:
        return [
            varies_more(f"Standard deviation: {method} / {other}", on_heavy[[method, other]])
            for other in STABLE
        ]

    leads = [
        better(f"CSD-ELM minus {other}, {METRICS[m]}", scores[m]["CSD-ELM"] - scores[m][other], m)
        for m in ["gmean", "f1"]
        for other in ["WELM", "CCR-ELM"]
    ]
    readings: dict[str, dict[str, Parts]] = {
        "second study": {
            "csd-1": _against_elm(better, scores["gmean"], metric="gmean"),
            "csd-2": _against_elm(better, scores["f1"], metric="f1"),
            "csd-3": _against_elm(in_range, scores["accuracy"], below=margin),
            "csd-4": leads,
            "csd-5": less_stable("CCR-ELM"),
        },
        "second study, ELM in CCR-ELM's place": {"csd-5": less_stable("ELM")},
    }
    return pd.concat(judge(CLAIMS, parts, reading) for reading, parts in readings.items())


def main_parts(general: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """The second study's G-mean comparisons of WELM with ELM, and of CSD-ELM with WELM."""
    return parts_of(general, "csd-1").iloc[0], parts_of(general, "csd-4").iloc[0]


def _against_elm(rule: Callable[..., Any], scores: pd.DataFrame, **claimed: Any) -> Parts:
    return [rule(f"{m} minus ELM", scores[m] - scores["ELM"], **claimed) for m in WEIGHTED]


def _score_parts(results: pd.DataFrame, protocol: str, margin: float) -> dict[str, Parts]:
    gmean, f1, accuracy = (points(results, protocol, metric) for metric in METRICS)
    return {
        "csd-1": _against_elm(on_most_sets, gmean, above=0),
        "csd-2": _against_elm(on_most_sets, f1, above=0),
        "csd-3": _against_elm(on_most_sets, accuracy, below=margin),
        "csd-4": [
            best_on_most_sets("CSD-ELM is the best in G-mean", gmean, "CSD-ELM"),
            best_on_most_sets("CSD-ELM is the best in F1", f1, "CSD-ELM"),
        ],
    }


def _least_stable(results: pd.DataFrame, protocol: str, method: str) -> Parts:
    gmean = points(results, protocol, "gmean")[[method, *STABLE]]
    return [
        observed(
            f"{name}: extra standard deviation of {method}",
            gmean[gmean.index.get_level_values("dataset") == name],
            lead_of(method),
            above=0,
            deviations=True,
        )
        for name in ["glass5", "yeast6"]
    ]
