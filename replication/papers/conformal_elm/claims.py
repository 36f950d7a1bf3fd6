"""The paper's claims and our own, and the comparisons that test each one."""

from collections.abc import Callable, Iterable, Mapping
from itertools import product

import pandas as pd

from replication.papers.conformal_elm.parameters import Parameters
from replication.papers.conformal_elm.results import (
    AS_RUN,
    BASELINES,
    EXACT,
    JCP,
    PER_CLASS,
    REWORKED_BASELINES,
    SMOOTHED,
    TUNED,
    Reading,
    in_words,
    points,
    rows_of,
)
from replication.study.generalisation import better, in_range
from replication.study.reproduction import (
    best_in_mean_rank,
    observed,
    on_most_sets,
    slower_on_most_sets,
)
from replication.study.splits import by_split
from replication.study.verdicts import Parts, compare, growth_slopes, judge

CLAIMS = {
    "jcp-1": "ELM-JCP's error rate is at most the requested rate ε, or close to it",
    "jcp-2": "ELM-JCP has the smallest prediction sets of five methods",
    "jcp-3": "ELM-JCP is faster than every baseline except the tree that is fitted only once",
    "jcp-4": "ELM-JCP trains about as fast as a plain ELM, in a time that is linear in the rows",
}
OUR_CLAIMS = {
    "jcp-rare": "ELM-JCP keeps the error rate ε on a small class",
    "jcp-per-class": "Calibrated per class, ELM-JCP keeps the error rate ε on a small class",
    "jcp-exact": "The exact transductive ELM's error rate is at most ε, or close to it",
    "jcp-smoothed": "Smoothed ELM-JCP has smaller prediction sets than the inductive ELM",
    "jcp-tuned": "Tuned ELM-JCP has smaller prediction sets than the small trees and the tuned SVM",
}
SMALL_CLASS = {"jcp-rare": JCP, "jcp-per-class": PER_CLASS}


def first_verdicts(
    first: pd.DataFrame, fits: pd.DataFrame, growth: pd.DataFrame, params: Parameters
) -> pd.DataFrame:
    """The paper's four claims, in the first study."""
    times = by_split(rows_of(first, [*BASELINES, JCP], params.significance), "total_seconds")
    most_rows = growth["rows"].max()
    slopes = growth_slopes(growth[growth["method"] == JCP]) if params.timing_rows[1:] else None

    def cost(where: str, timed: pd.DataFrame) -> pd.DataFrame:
        return observed(
            f"training time {where}",
            by_split(timed, "seconds"),
            lambda seconds: seconds[JCP] / seconds["ELM"],
            below=params.cost_limit,
            unit="ELM fits",
        )

    parts: dict[str, Parts] = {
        "jcp-1": _error_parts(on_most_sets, first, JCP, params),
        "jcp-2": _rank_parts(Reading(JCP, first), params),
        "jcp-3": [
            slower_on_most_sets(f"{in_words(name)} is slower than ELM-JCP", times, name, [JCP])
            for name in ["CART-TCP", "SVM-TCP", "SVM-ICP"]
        ],
        "jcp-4": [
            cost("on the data sets", fits),
            cost(f"at {most_rows} rows", growth[growth["rows"] == most_rows]),
            observed("growth", slopes, below=params.slope_limit, unit="log-log slope"),
        ],
    }
    return judge(CLAIMS, parts)


def second_verdicts(second: pd.DataFrame, params: Parameters) -> pd.DataFrame:
    """Claims 1 and 2 in the second study, for ELM-JCP as it is and then smoothed."""
    epsilon = params.significance
    sizes = points(second, "size", epsilon)

    def parts(method: str) -> dict[str, Parts]:
        return {
            "jcp-1": _error_parts(in_range, second, method, params),
            "jcp-2": [
                better(_size_name(name, JCP, epsilon), sizes[name] - sizes[method], "size")
                for name in BASELINES
            ],
        }

    readings = {"second study": JCP, "second study, ELM-JCP smoothed": SMOOTHED}
    return pd.concat(judge(CLAIMS, parts(method), name) for name, method in readings.items())


def small_class_verdicts(second: pd.DataFrame, params: Parameters) -> pd.DataFrame:
    """Our two claims on the smallest class, in the second study."""
    excess = _smallest_class_excess(second, params)
    parts = {
        id: [in_range("error on the smallest class minus ε", excess[method], below=params.margin)]
        for id, method in SMALL_CLASS.items()
    }
    return judge(OUR_CLAIMS, parts)


def addition_verdicts(
    results: pd.DataFrame, rare: pd.DataFrame, params: Parameters
) -> pd.DataFrame:
    """Our five claims. `results` has every method on the first study's data sets."""
    excess = {
        "error on the minority class minus ε": _smallest_class_excess(rare, params),
        "error on each data set's smallest class minus ε": _smallest_class_excess(results, params),
    }
    parts: dict[str, Parts] = {
        id: [compare(name, errors[method], below=params.margin) for name, errors in excess.items()]
        for id, method in SMALL_CLASS.items()
    }
    parts["jcp-exact"] = _error_parts(compare, results, EXACT, params)
    parts["jcp-smoothed"] = _size_parts(results, SMOOTHED, ["ELM-ICP"], params)
    parts["jcp-tuned"] = _size_parts(results, TUNED, REWORKED_BASELINES, params)
    return judge(OUR_CLAIMS, parts)


def reading_verdicts(readings: Mapping[str, Reading], params: Parameters) -> pd.DataFrame:
    """Claim 2 under each other reading, and claim 1 too where ELM-JCP is smoothed."""
    verdicts = []
    for name, reading in readings.items():
        parts = {"jcp-2": _rank_parts(reading, params)}
        if reading.method == SMOOTHED:
            parts = {"jcp-1": _error_parts(on_most_sets, reading.results, SMOOTHED, params)} | parts
        if name != AS_RUN:
            verdicts.append(judge(CLAIMS, parts, name))
    return pd.concat(verdicts)


def _error_parts(rule: Callable, results: pd.DataFrame, method: str, params: Parameters) -> Parts:
    parts = []
    for epsilon, margin in params.margins.items():
        excess = points(results, "error", epsilon)[method] - 100 * epsilon
        parts.append(rule(f"error minus ε, at ε = {epsilon}", excess, below=margin))
    return parts


def _rank_parts(reading: Reading, params: Parameters) -> Parts:
    parts = []
    for epsilon in params.margins:
        sizes = points(reading.results, "size", epsilon)[[*BASELINES, reading.method]]
        name = f"lead in mean rank, at ε = {epsilon}"
        parts.append(best_in_mean_rank(name, sizes, reading.method))
    return parts


def _size_parts(
    results: pd.DataFrame, method: str, baselines: Iterable[str], params: Parameters
) -> Parts:
    parts = []
    for epsilon, baseline in product(params.margins, baselines):
        sizes, name = points(results, "size", epsilon), _size_name(baseline, method, epsilon)
        saved = sizes[baseline] - sizes[method]
        parts.append(compare(name, saved, above=0, unit="labels per 100 rows"))
    return parts


def _size_name(baseline: str, method: str, epsilon: float) -> str:
    return f"set size: {in_words(baseline)} minus {in_words(method)} (ε = {epsilon})"


def _smallest_class_excess(results: pd.DataFrame, params: Parameters) -> pd.DataFrame:
    return points(results, "rare_error", params.significance) - 100 * params.significance
