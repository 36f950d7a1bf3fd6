"""The paper's four claims in both studies, and our own statements."""

from functools import partial

import pandas as pd

from replication.papers.boosted_os_elm.differences import (
    BATCH,
    BATCH_OTHER_LAYERS,
    METRICS,
    ONLINE,
    ONLINE_QR,
    leads,
    mean_accuracy,
    mean_lead,
)
from replication.papers.boosted_os_elm.parameters import Parameters
from replication.study.generalisation import better, in_range, on_some_set
from replication.study.reproduction import observed, on_most_sets
from replication.study.verdicts import Parts, claim, compare, judge

CLAIMS = {
    "boost-1": "Boosted OS-ELM is more accurate than its weak learners",
    "boost-2": "Boosted OS-ELM does better with fewer hidden units",
    "boost-3": "With many hidden units (we use 100 to 200), boosted OS-ELM is as accurate as "
    "boosted ELM",
    "boost-4": "With 250 hidden units, boosted OS-ELM can be clearly less accurate than "
    "boosted ELM",
}
CLEARLY_WORSE = -2  # points of accuracy


def first_study_claims(results: pd.DataFrame, params: Parameters) -> pd.DataFrame:
    readings = {name: results[results["reading"] == name] for name in ("weighted", "unweighted")}
    parts = {name: _first_study_parts(rows, params) for name, rows in readings.items()}
    del parts["unweighted"]["boost-2"]  # separate hidden layers were not run in that reading
    return pd.concat(judge(CLAIMS, own, name) for name, own in parts.items())


def _first_study_parts(rows: pd.DataFrame, params: Parameters) -> dict[str, Parts]:
    lead, margin = partial(mean_lead, rows, ONLINE), params.level_margin
    on_worst_set = partial(observed, number=lambda means: means.groupby("resample").min())
    level = [
        on_most_sets(f"L = {L}", lead(BATCH, [L]), -margin, margin) for L in params.middle_sizes
    ]
    worse = lead(BATCH, params.large_sizes)
    return {
        "boost-1": [
            on_most_sets(f"L = {L}", lead("weak OS-ELMs", [L]), above=0) for L in params.n_hidden
        ],
        "boost-2": [
            on_most_sets(*gain_from_fewer(rows, ONLINE, params), above=0),
            on_most_sets(*_lead_with_few(rows, BATCH_OTHER_LAYERS, params), above=margin),
        ],
        "boost-3": level or [on_most_sets("L = none", None)],
        "boost-4": [on_worst_set("gap on the worst data set", worse, below=CLEARLY_WORSE)],
    }


def second_study_claims(results: pd.DataFrame, params: Parameters) -> pd.DataFrame:
    margin = params.level_margin

    def with_few(baseline: str) -> dict[str, Parts]:
        gain = better(*gain_from_fewer(results, ONLINE, params), "accuracy")
        lead = in_range(*_lead_with_few(results, baseline, params), above=margin)
        return {"boost-2": [gain, lead]}

    def with_many(method: str, baseline: str) -> dict[str, Parts]:
        level, worse = (
            (f"gap at L = {_span(sizes)}", mean_lead(results, method, baseline, sizes))
            for sizes in (params.middle_sizes, params.large_sizes)
        )
        return {
            "boost-3": [in_range(*level, -margin, margin)],
            "boost-4": [on_some_set(*worse, below=CLEARLY_WORSE)],
        }

    over_learners = mean_lead(results, ONLINE, "weak OS-ELMs", params.n_hidden)
    readings: dict[str, dict[str, Parts]] = {
        "second study": {
            "boost-1": [better("lead over the weak learners", over_learners, "accuracy")],
            **with_few(BATCH_OTHER_LAYERS),
            **with_many(ONLINE, BATCH),
        },
        "second study, shared layers": with_few(BATCH),
        "second study, separate layers": with_many(ONLINE, BATCH_OTHER_LAYERS),
        "second study, QR update": with_many(ONLINE_QR, BATCH),
    }
    return pd.concat(judge(CLAIMS, parts, reading) for reading, parts in readings.items())


def first_study_controls(results: pd.DataFrame, params: Parameters) -> pd.DataFrame:
    """The gap at the largest L with each update, and boosted ELM against one ELM."""
    statements = []
    for update, method in {"standard update": ONLINE, "QR update": ONLINE_QR}.items():
        gaps = leads(results, method, BATCH)[params.largest]
        for name, own in gaps.groupby("dataset", sort=False):
            text = f"On {name}, boosted OS-ELM is worse than boosted ELM at L = {params.largest}"
            part = compare("accuracy", own, below=0)
            statements.append(claim(f"boost-gap-{name}", text, [part], update))
    for metric, name in METRICS.items():
        gains = leads(results, BATCH, "ELM", metric=metric)
        parts = [compare(f"L = {L}", gains[L], above=0) for L in params.n_hidden]
        text = f"Boosted ELM beats one ELM in {name}"
        statements.append(claim(f"boost-one-{metric}", text, parts, "batch fit"))
    return pd.concat(statements)


def second_study_controls(results: pd.DataFrame, params: Parameters) -> pd.DataFrame:
    gains = {name: mean_lead(results, name, "ELM", params.n_hidden) for name in (ONLINE, BATCH)}
    parts = [better(f"{name} minus one ELM", own, "accuracy") for name, own in gains.items()]
    return claim("boost-one", "Boosting beats one ELM", parts)


def gain_from_fewer(rows: pd.DataFrame, method: str, params: Parameters) -> tuple[str, pd.Series]:
    """A comparison's name and its differences: the largest small L minus the largest middle L."""
    few, many = params.small_sizes[-1:], params.middle_sizes[-1:]
    gain = mean_accuracy(rows, method, few) - mean_accuracy(rows, method, many)
    return f"L = {_span(few)} minus L = {_span(many)}", gain


def _lead_with_few(rows: pd.DataFrame, baseline: str, params: Parameters) -> tuple[str, pd.Series]:
    few = params.small_sizes
    return f"lead over boosted ELM, L = {_span(few)}", mean_lead(rows, ONLINE, baseline, few)


def _span(sizes: list[int]) -> str:
    return " to ".join(dict.fromkeys(map(str, sizes[:1] + sizes[-1:]))) or "none"
