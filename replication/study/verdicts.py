"""From paired differences to 95% intervals, and from intervals to verdicts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import t as student

from replication.study.ranks import TIE
from replication.study.splits import by_split

HOLDS, FAILS, UNCLEAR, NOT_RUN = "holds", "does not hold", "unclear", "not run"
ENOUGH_SETS = 5  # with fewer, an interval over sets says too little
ENOUGH_FOLDS = 5  # with fewer, the error of a standard deviation cannot be estimated


@dataclass(frozen=True, eq=False)
class Evidence:
    """The numbers behind a comparison, one a split. A Series would swamp a printed frame."""

    values: pd.Series

    def __repr__(self) -> str:
        return f"{len(self.values)} splits"


def verdict(low: float, high: float, above: float = -np.inf, below: float = np.inf) -> str:
    """Judge the interval [low, high] against the claim that a number lies in (above, below)."""
    if above < low and high < below:
        return HOLDS
    if high <= above or below <= low:
        return FAILS
    return UNCLEAR


def compare(
    comparison: str,
    differences: pd.Series | None,
    *,
    above: float = -np.inf,
    below: float = np.inf,
    unit: str = "points",
    families: pd.Series | None = None,
) -> pd.DataFrame:
    """Estimate, interval and verdict for differences indexed as `by_split` gives them.

    Five or more sets give one row, with the t interval of the per-set means; `families` maps
    sets to sources, which are then averaged first. Fewer sets give a row each. None, or no
    defined difference, gives "not run". The column `evidence` keeps the differences.
    """

    def row(
        name: str, values: pd.Series, interval: tuple[float, float, float], sets: str = ""
    ) -> dict[str, object]:
        estimate, low, high = interval
        return {
            "comparison": name,
            "estimate": estimate,
            "low": low,
            "high": high,
            "verdict": NOT_RUN if np.isnan(estimate) else verdict(low, high, above, below),
            "unit": unit,
            "claimed_above": above,
            "claimed_below": below,
            "sets_in_range": sets,
            "evidence": Evidence(values),
        }

    if differences is None or differences.isna().all():
        return pd.DataFrame([row(comparison, pd.Series(), (np.nan, np.nan, np.nan))])
    differences = differences.dropna()
    sets = differences.groupby("dataset", sort=False)
    means = sets.mean()
    if len(means) < ENOUGH_SETS:
        return pd.DataFrame(
            row(f"{comparison} ({name})", folds, resampled_interval(folds)) for name, folds in sets
        )
    inside = means.round(TIE).between(above, below, inclusive="neither")
    sources = means if families is None else means.groupby(families).mean()
    count = f"{inside.sum()} of {len(means)}"
    return pd.DataFrame([row(comparison, differences, t_interval(sources), count)])


def compare_times(
    comparison: str, times: pd.Series, rival: pd.Series, **claimed: Any
) -> pd.DataFrame:
    """`compare` on log₂ of the ratio: 1 is twice as long as the rival, and -1 half as long."""
    return compare(comparison, np.log2(times / rival), unit="log₂ time ratio", **claimed)


def claim(
    id: str, statement: str, comparisons: Iterable[pd.DataFrame], reading: str = ""
) -> pd.DataFrame:
    """A claim's comparisons, each with the verdict on the whole claim as `claim_verdict`.

    `id` names the claim for good, however its statement is reworded.
    `reading` tells apart several tests of one claim, such as two tuning protocols.
    """
    parts = pd.concat(comparisons, ignore_index=True)
    found = set(parts["verdict"])
    whole = next(outcome for outcome in (FAILS, NOT_RUN, UNCLEAR, HOLDS) if outcome in found)
    parts.insert(0, "claim", statement)
    parts.insert(1, "reading", reading)
    return parts.assign(claim_verdict=whole, id=id)


def t_interval(values: pd.Series, overlap: float = 0) -> tuple[float, float, float]:
    """The mean and its 95% t interval. `overlap` is added to the variance's factor 1/n."""
    n, mean = values.count(), values.mean()
    margin = student.ppf(0.975, n - 1) * np.sqrt((1 / n + overlap) * values.var())
    return mean, mean - margin, mean + margin


def log_spread(scores: pd.Series) -> pd.Series:
    """Per-split values whose mean over a set is log₂ of the scores' standard deviation there.

    Their scatter is the delta method's error of that log, so `compare` takes them like any other
    score. A set is missing if its scores do not vary, or are too few for that error to hold.
    """
    sets = scores.groupby("dataset")
    deviation = sets.transform("std", ddof=0)
    deviation = deviation.where((deviation > 1e-12) & (sets.transform("count") >= ENOUGH_FOLDS))
    z = (scores - sets.transform("mean")) / deviation
    return np.log2(deviation) + (z**2 - 1) / (2 * np.log(2))


def growth_slopes(results: pd.DataFrame) -> pd.Series:
    """Each split's slope of log `seconds` against log `rows`: 1 is linear growth."""
    logs = np.log(by_split(results.assign(method=results["rows"]), "seconds"))
    return pd.Series(np.polyfit(np.log(logs.columns), logs.T, 1)[0], logs.index)


def resampled_interval(differences: pd.Series) -> tuple[float, float, float]:
    """Nadeau and Bengio's (2003) corrected t interval: splits share training rows."""
    sizes = differences.index.to_frame()
    return t_interval(differences, overlap=sizes["n_test"].sum() / sizes["n_train"].sum())
