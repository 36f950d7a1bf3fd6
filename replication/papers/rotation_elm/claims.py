"""The claims of notebook 04, and the comparisons by which each is judged."""

from collections.abc import Iterator
from itertools import product

import pandas as pd

from replication.papers.rotation_elm.first_study import METHODS, TREES, FirstStudy, at_size
from replication.papers.rotation_elm.parameters import Parameters
from replication.papers.rotation_elm.published import published_lead
from replication.papers.rotation_elm.sets import paper_sets
from replication.study.generalisation import better
from replication.study.reproduction import (
    best_on_most_sets,
    observed,
    on_most_sets,
    slower_on_most_sets,
)
from replication.study.splits import by_split
from replication.study.verdicts import Parts, claim, compare, judge

CLAIMS = {
    "rot-1": "R-ELM-C is more accurate than the four tree ensembles",
    "rot-2": "R-ELM-C is more accurate than a vote of ELMs without rotation",
    "rot-3": "Accuracy rises with the number of members",
    "rot-4": "R-ELM-C trains more slowly than Bagging and AdaBoost, and faster than the others",
    "rot-5": "R-ELM-C's way of solving for its weights suits large data",
    "rot-6": "R-ELM-C overfits less than a rotation forest, and is stable",
}
OVER_ELM, SMALLER_GAP = "R-ELM-C minus ELM", "ROF's gap minus R-ELM-C's"


def first_claims(first: FirstStudy, forms: pd.DataFrame) -> pd.DataFrame:
    """Did we see what the paper saw? `forms` has the times of the two forms of the solve."""
    params, results = first.params, first.results
    judged, largest = params.judged, params.max_members
    gains = f"is more accurate with {largest} members than with {judged}"
    parts: dict[str, Parts] = {
        "rot-1": [_best_on_named(at_size(results, judged), judged)],
        "rot-2": [observed(OVER_ELM, _over_elm(params, results), above=published_lead() / 2)],
        "rot-3": [
            on_most_sets(f"{m} {gains}", _gain(params, results, m), above=0) for m in METHODS
        ],
        "rot-4": _times_in_order(first),
        "rot-5": _suits_large_data(first, forms),
        "rot-6": [
            on_most_sets(SMALLER_GAP, _smaller_gap(params, results), above=0),
            _best_on_named(at_size(results, largest), largest),
        ],
    }
    return judge(CLAIMS, parts)


def second_claims(params: Parameters, results: pd.DataFrame) -> pd.DataFrame:
    """Do the claims on accuracy hold on new data sets?"""
    accuracy = at_size(results, params.judged)
    leads = {f"R-ELM-C minus {name}": accuracy["R-ELM-C"] - accuracy[name] for name in TREES}
    gain = f"R-ELM-C's gain from {params.judged} to {params.max_members} members"
    parts = {
        "rot-1": [better(name, lead, "accuracy") for name, lead in leads.items()],
        "rot-2": [better(OVER_ELM, _over_elm(params, results), "accuracy")],
        "rot-3": [better(gain, _gain(params, results, "R-ELM-C"), "accuracy")],
        "rot-6": [better(SMALLER_GAP, _smaller_gap(params, results), "accuracy")],
    }
    return judge(CLAIMS, parts, "second study")


def added_claims(first: FirstStudy, controls: pd.DataFrame) -> pd.DataFrame:
    """Our own statements about the controls."""
    accuracy = 100 * by_split(first.with_controls(controls), "accuracy")

    def lead(baseline: str, above: float = 0, below: float = float("inf")) -> pd.DataFrame:
        differences = accuracy["R-ELM-C"] - accuracy[baseline]
        return compare(f"R-ELM-C minus {baseline}", differences, above=above, below=below)

    wide = [lead("wide ELM"), lead("tuned wide ELM")]
    claims = [
        claim("rot-level", "R-ELM-C is within one point of ELM", [lead("ELM", -1, 1)]),
        claim("rot-one", "R-ELM-C beats one ELM", [lead("one ELM")]),
        claim(
            "rot-wide", "R-ELM-C beats one ELM with as many hidden units as the whole vote", wide
        ),
    ]
    return pd.concat(claims)


def other_readings(first: FirstStudy, controls: pd.DataFrame) -> pd.DataFrame:
    """rot-1 on the unseen rows, and with the paper's "3" read as the number of subsets."""
    params, size = first.params, first.params.judged
    accuracy = 100 * by_split(first.with_controls(controls), "accuracy")
    other = accuracy[[*TREES, "ELM", params.other_reading]]
    readings = {
        "unseen rows": _best_on_named(at_size(first.results, size, "unseen_accuracy"), size),
        f"{params.control_subsets} subsets": _best_on_named(other, size, params.other_reading),
    }
    return pd.concat(judge(CLAIMS, {"rot-1": [part]}, name) for name, part in readings.items())


def _best_on_named(accuracy: pd.DataFrame, members: int, ours: str = "R-ELM-C") -> pd.DataFrame:
    """The paper says that R-ELM-C is the best on all its data sets but three."""
    named = paper_sets().index.drop(["liver", "iris", "page-blocks"])
    rows = accuracy[accuracy.index.isin(named, level="dataset")]
    name = f"R-ELM-C is best where the paper says, with {members} members"
    return best_on_most_sets(name, rows, ours)


def _over_elm(params: Parameters, results: pd.DataFrame) -> pd.Series:
    """As a mean over the sizes that the paper prints."""
    sizes = sorted({20, 40, 80} & {*params.sizes}) or [params.judged]
    first, *others = (at_size(results, size) for size in sizes)
    accuracy = sum(others, first) / len(sizes)
    return accuracy["R-ELM-C"] - accuracy["ELM"]


def _gain(params: Parameters, results: pd.DataFrame, method: str) -> pd.Series | None:
    if params.max_members == params.judged:
        return None
    return (at_size(results, params.max_members) - at_size(results, params.judged))[method]


def _smaller_gap(params: Parameters, results: pd.DataFrame) -> pd.Series:
    gaps = at_size(results, params.judged, "train_accuracy") - at_size(results, params.judged)
    return gaps["ROF"] - gaps["R-ELM-C"]


def _times_in_order(first: FirstStudy) -> Iterator[pd.DataFrame]:
    few, many = first.timed_sizes
    seconds = {size: at_size(first.results, size, "seconds") for size in (few, many)}
    pairs = [("R-ELM-C", baseline) for baseline in ["Bagging", "AdaBoost"]]
    pairs += [(baseline, "R-ELM-C") for baseline in ["ROF", "RotBoost", "ELM"]]
    for size, (slow, fast) in product(seconds, pairs):
        name = f"{slow} is slower than {fast}, with {size} members"
        yield slower_on_most_sets(name, seconds[size], slow, [fast])
    for method in METHODS if few < many else []:
        times = pd.DataFrame({str(size): table[method] for size, table in seconds.items()})
        name = f"{method} is slower with {many} members than with {few}"
        yield slower_on_most_sets(name, times, str(many), [str(few)])


def _suits_large_data(first: FirstStudy, forms: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for rows, own in forms.groupby("rows"):
        name, times = f"N x N form against L x L form, {rows:,} rows", by_split(own, "seconds")
        yield observed(
            name, times, lambda t: t["N x N"] / t["L x L"], above=1, unit="times as long"
        )
    splits = at_size(first.results, first.params.judged)["R-ELM-C"].dropna().index.to_frame()
    used = 100 * (splits["n_train"] + splits["n_test"]) / splits["dataset"].map(first.facts["rows"])
    whole = used[splits["dataset"] == "kddcup99"]
    yield observed("Share of Kddcup99's rows that we use", whole, above=99.9, unit="percent")
