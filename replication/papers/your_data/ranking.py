"""Which method to save."""

import pandas as pd

from replication.papers.your_data.problem import Problem
from replication.report.comparison import leaderboard
from replication.report.tables import Table
from replication.study.splits import by_split
from replication.study.verdicts import resampled_interval

RANKED = {"balanced_accuracy": "balanced accuracy", "auc": "ROC AUC", "ap": "average precision"}
OTHERS = {"gmean": "G-mean", "recall": "recall of the smallest class", "accuracy": "accuracy"}
CLEAR_LEAD = 1  # point; a smaller one is not worth having, however sure


def ranking(caption: str, comparison: pd.DataFrame) -> Table:
    return leaderboard(caption, _scored(comparison), RANKED | OTHERS)


def choose(comparison: pd.DataFrame, problem: Problem) -> tuple[str, str]:
    """The method and the reason: AutoELM, unless another method is clearly ahead of it."""
    comparison = _scored(comparison)
    comparison = comparison[
        comparison["auc"].notna().groupby(comparison["method"]).transform("all")
    ]
    if not problem.can_rank or comparison["split"].nunique() < 3:
        return "AutoELM", "the data are too few to show that another method is better"
    means = by_split(comparison.assign(mean=100 * comparison[list(RANKED)].mean(axis=1)), "mean")
    leads = means.sub(means["AutoELM"], axis=0)
    for method in leads.mean().sort_values(ascending=False).index:
        lead, low, high = resampled_interval(leads[method])
        if lead >= CLEAR_LEAD and low > 0:
            interval = f"95% interval {low:.1f} to {high:.1f}"
            return method, f"it leads AutoELM by {lead:.1f} points ({interval})"
    return "AutoELM", "no other method is clearly ahead of it"


def _scored(comparison: pd.DataFrame) -> pd.DataFrame:
    """The folds that could be scored."""
    return comparison[comparison.groupby("split")["auc"].transform("count") > 0]
