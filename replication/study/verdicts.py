"""What all verdicts share: a claim, its parts, and their intervals.

`reproduction` and `generalisation` judge the papers' claims. `compare` judges our own statements.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import t as student

from replication.study.ranks import TIE
from replication.study.splits import by_split

REPLICATION, GENERALISATION = "replication", "generalisation"  # the two questions
REPRODUCED, PARTLY, NOT_REPRODUCED = "reproduced", "partly", "not reproduced"
HOLDS, FAILS, NEGLIGIBLE, UNCLEAR = "holds", "does not hold", "negligible", "unclear"
NOT_RUN = "not run"
COUNT = "sets"  # the unit of a part that counts sets
ALPHA = 0.05
ENOUGH_SETS = 5  # with fewer, a t interval over sets says too little

type Scores = pd.Series | pd.DataFrame  # a row a split, as `by_split` gives them
Interval = tuple[float, float, float]  # the estimate, and its lower and upper end
PartAtLevel = Callable[[float], pd.DataFrame]
Parts = Iterable[pd.DataFrame | PartAtLevel]


@dataclass(frozen=True, eq=False)
class Evidence:
    """The numbers behind a part, by split and by set. A Series would swamp a printed frame."""

    values: Scores
    sets: pd.Series | None = None

    def __repr__(self) -> str:
        return f"{len(self.values)} splits"


def verdict(low: float, high: float, above: float = -np.inf, below: float = np.inf) -> str:
    """Judge the interval [low, high] against the claim that a number lies in (above, below)."""
    if above < low and high < below:
        return HOLDS
    if high <= above or below <= low:
        return FAILS
    return UNCLEAR


def part(
    comparison: str,
    interval: Interval,
    outcome: str,
    unit: str,
    above: float,
    below: float,
    evidence: Evidence,
) -> pd.DataFrame:
    """One part of a claim, as a frame of one row."""
    sets = evidence.sets
    inside = None if sets is None else sets.round(TIE).between(above, below, inclusive="neither")
    row = {
        "comparison": comparison,
        **dict(zip(["estimate", "low", "high"], map(float, interval), strict=True)),
        "verdict": outcome,
        "unit": unit,
        "claimed_above": above,
        "claimed_below": below,
        "sets_in_range": "" if inside is None else f"{inside.sum()} of {len(inside)}",
        "evidence": evidence,
    }
    return pd.DataFrame([row])


def not_run(comparison: str, question: str | None = None) -> pd.DataFrame:
    """A part for which the run lacked the data or the methods."""
    nothing = np.nan, np.nan, np.nan
    found = part(comparison, nothing, NOT_RUN, "", -np.inf, np.inf, Evidence(pd.Series()))
    return found.assign(question=question) if question else found


def compare(
    comparison: str,
    differences: pd.Series | None,
    *,
    above: float = -np.inf,
    below: float = np.inf,
    unit: str = "points",
    families: pd.Series | None = None,
) -> pd.DataFrame:
    """Give paired differences a 95% interval, and judge it against a claimed range.

    The verdict is "holds" if the whole interval is inside the range, and "does not hold" if it is
    all outside. Otherwise it is "unclear".

    Parameters
    ----------
    comparison : str
        A name for the comparison, such as "WELM minus ELM".
    differences : Series or None
        A difference for each split, indexed as `by_split` gives it. If there is none, the verdict
        is "not run".
    above, below : float, optional
        The claim is that the mean difference lies above the first and below the second.
    unit : str, default "points"
        The unit that tables and figures show.
    families : Series, optional
        The source of each data set. The data sets of one source are then averaged first.

    Returns
    -------
    DataFrame
        The columns include `estimate`, `low`, `high` and `verdict`. `evidence` keeps the
        differences.

        Five data sets or more give one row, with the t interval of their mean differences. Fewer
        give a row each, with the corrected resampled t interval of Nadeau and Bengio (2003).
    """

    def judged(name: str, interval: Interval, evidence: Evidence) -> pd.DataFrame:
        outcome = verdict(*interval[1:], above, below)
        return part(name, interval, outcome, unit, above, below, evidence)

    if differences is None or (differences := differences.dropna()).empty:
        return not_run(comparison).assign(unit=unit, claimed_above=above, claimed_below=below)
    sets = differences.groupby("dataset", sort=False)
    means = sets.mean()
    if len(means) < ENOUGH_SETS:
        each = (
            judged(f"{comparison} ({name})", resampled_interval(folds), Evidence(folds))
            for name, folds in sets
        )
        return pd.concat(each, ignore_index=True)
    sources = means if families is None else means.groupby(families).mean()
    return judged(comparison, t_interval(sources), Evidence(differences, means))


def compare_times(
    comparison: str, times: pd.Series, rival: pd.Series, **claimed: Any
) -> pd.DataFrame:
    """Compare two methods' times, by `compare` on log₂ of their ratio.

    A result of 1 means twice as long as the baseline, and -1 means half as long.

    Parameters
    ----------
    comparison : str
        A name for the comparison.
    times, rival : Series
        The times of the method and of the baseline on each split, as `by_split` gives them.
    **claimed
        `above`, `below` and `families`, as in `compare`.

    Returns
    -------
    DataFrame
        As from `compare`.
    """
    return compare(comparison, np.log2(times / rival), unit="log₂ time ratio", **claimed)


def claim(id: str, statement: str, comparisons: Parts, reading: str = "") -> pd.DataFrame:
    """Join several comparisons into one claim, and give the whole claim a verdict.

    If all comparisons have the same verdict, the claim has it too. If they differ, it is "partly"
    when at least one holds or is reproduced, and "does not hold" otherwise. If any comparison was
    not run, the claim is "not run".

    Parameters
    ----------
    id : str
        A short name, such as "csd-4". It stays the same when the statement is reworded.
    statement : str
        The claim in words.
    comparisons : iterable
        Results of functions such as `compare`, `observed` and `better`. Those of `better` and
        `in_range` get an error rate of 5% divided by the number of comparisons.
    reading : str, optional
        A name that tells apart several tests of one claim, such as two ways of tuning.

    Returns
    -------
    DataFrame
        A row for each comparison. The column `claim_verdict` has the verdict on the whole claim.
    """
    given = list(comparisons)
    judged = (each(ALPHA / len(given)) if callable(each) else each for each in given)
    parts = pd.concat(judged, ignore_index=True)
    parts.insert(0, "claim", statement)
    parts.insert(1, "reading", reading)
    parts.insert(parts.columns.get_loc("evidence"), "claim_verdict", whole(parts["verdict"]))
    parts.insert(parts.columns.get_loc("evidence"), "id", id)
    return parts


def judge(
    statements: Mapping[str, str], parts: Mapping[str, Parts], reading: str = ""
) -> pd.DataFrame:
    """Apply `claim` to several claims, and join the results in one frame.

    Parameters
    ----------
    statements : dict of str to str
        Each claim in words, by its id.
    parts : dict of str to iterable
        Each claim's comparisons, by its id. Only these claims are judged.
    reading : str, optional
        As in `claim`.

    Returns
    -------
    DataFrame
    """
    claims = (claim(id, statements[id], own, reading) for id, own in parts.items())
    return pd.concat(claims, ignore_index=True)


def whole(verdicts: Iterable[str]) -> str:
    """The verdict on a claim, from those on its parts."""
    found = set(verdicts)
    if NOT_RUN in found:
        return NOT_RUN
    if len(found) == 1:
        return found.pop()
    return PARTLY if found & {REPRODUCED, HOLDS} else FAILS


def t_interval(values: pd.Series, overlap: float = 0, alpha: float = ALPHA) -> Interval:
    """The mean and its t interval. `overlap` is added to the variance's factor 1/n."""
    n, mean = values.count(), values.mean()
    margin = student.ppf(1 - alpha / 2, n - 1) * np.sqrt((1 / n + overlap) * values.var())
    return mean, mean - margin, mean + margin


def resampled_interval(differences: pd.Series, alpha: float = ALPHA) -> Interval:
    """Nadeau and Bengio's (2003) corrected t interval: splits share training rows."""
    sizes = differences.index.to_frame()
    return t_interval(differences, sizes["n_test"].sum() / sizes["n_train"].sum(), alpha)


def growth_slopes(results: pd.DataFrame) -> pd.Series:
    """Each split's slope of log `seconds` against log `rows`: 1 is linear growth."""
    logs = np.log(by_split(results.assign(method=results["rows"]), "seconds"))
    return pd.Series(np.polyfit(np.log(logs.columns), logs.T, 1)[0], logs.index)
