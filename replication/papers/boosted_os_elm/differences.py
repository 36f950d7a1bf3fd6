"""The methods' labels, and the paired differences between their scores."""

import pandas as pd

from replication.study.splits import SPLIT_COLUMNS, by_split

ONLINE, ONLINE_QR = "Boosted OS-ELM", "Boosted OS-ELM, QR"
BATCH, BATCH_OTHER_LAYERS = "Boosted ELM", "Boosted ELM, other layers"
METRICS = {"accuracy": "accuracy", "gmean": "G-mean"}


def rows_of(results: pd.DataFrame, methods: list[str], reading: str = "weighted") -> pd.DataFrame:
    """These methods' rows, in this order. The plain ELM belongs to both readings."""
    rows = results[results["reading"].fillna(reading) == reading]
    return pd.concat(rows[rows["method"] == method] for method in methods)


def leads(
    results: pd.DataFrame,
    method: str,
    baseline: str,
    reading: str = "weighted",
    metric: str = "accuracy",
) -> pd.DataFrame:
    """A method's score minus the baseline's, in points: a row a split, and a column for each L."""
    columns = {}
    for L, rows in rows_of(results, [method, baseline], reading).groupby("n_hidden"):
        points = 100 * by_split(rows, metric).reindex(columns=[method, baseline])
        columns[L] = points[method] - points[baseline]
    return pd.DataFrame(columns).dropna(axis=1, how="all").rename_axis(columns="n_hidden")


def case_means(differences: pd.DataFrame) -> pd.Series:
    """The mean of `leads` in each case, which is a data set with one value of L."""
    return differences.groupby("dataset", sort=False).mean().stack()


def widest_gap(results: pd.DataFrame) -> tuple[str, int]:
    """The data set and the L at which boosted OS-ELM does worst against boosted ELM."""
    return case_means(leads(results, ONLINE, BATCH)).idxmin()


def mean_accuracy(results: pd.DataFrame, method: str, sizes: list[int]) -> pd.Series:
    """Each split's accuracy in percent, as a mean over those of the sizes that it was run with."""
    rows = results[(results["method"] == method) & results["n_hidden"].isin(sizes)]
    return 100 * rows.groupby(SPLIT_COLUMNS, sort=False)["accuracy"].mean()


def mean_lead(results: pd.DataFrame, method: str, baseline: str, sizes: list[int]) -> pd.Series:
    return mean_accuracy(results, method, sizes) - mean_accuracy(results, baseline, sizes)
