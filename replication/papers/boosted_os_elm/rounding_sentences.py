"""What the search for the cause of the gap shows, in sentences that are computed from it."""

import pandas as pd

from replication.papers.boosted_os_elm.differences import BATCH, ONLINE, ONLINE_QR, leads
from replication.papers.boosted_os_elm.rounding import FAR, PRECISIONS, SQUARING_LIMIT, most_fragile
from replication.report.sentences import joined
from replication.report.tables import markdown_text


def describe_distances(single: pd.DataFrame) -> str:
    medians = single.groupby(["method", "dataset", "n_hidden"])[["distance", "fragility"]].median()
    standard = medians.loc["OS-ELM"]
    name, L = case = standard["distance"].idxmax()
    distance, fragility = standard.loc[case]
    return (
        f"With the standard update, the median distance is largest on {markdown_text(name)} at "
        f"L = {L}. There it is {_power(distance)}, and the median fragility is "
        f"{_power(fragility)}. With the QR update, the largest median distance on any data set "
        f"is {_power(medians.loc['OS-ELM, QR', 'distance'].max())}."
    )


def describe_breakdowns(single: pd.DataFrame) -> str:
    rows = single[single["method"].isin(PRECISIONS)]
    broken, fragile = rows["distance"] > FAR, rows["fragility"] > 1
    return (
        f"Of the {(~fragile).sum()} fits with a fragility of at most 1, {broken[~fragile].sum()} "
        f"broke down. Of the {fragile.sum()} fits with a higher fragility, "
        f"{broken[fragile].sum()} broke down."
    )


def describe_qr(results: pd.DataFrame) -> str:
    standard, qr = (leads(results, m, BATCH).abs().max(axis=None) for m in (ONLINE, ONLINE_QR))
    return (
        "With the standard update, the largest difference from boosted ELM on any split is "
        f"{standard:.1f} points. With the QR update, it is {qr:.1f} points."
    )


def describe_history(history: pd.DataFrame) -> str:
    first, last = history.iloc[0], history.iloc[-1]
    return (
        f"After the initial block, $P$ has {first['negative']} negative eigenvalues, and the "
        f"distance from the batch fit is {_power(first['distance'])}. After {last['rows']} rows, "
        f"the distance is {_power(last['distance'])}. OS-ELM then has a test accuracy of "
        f"{last['OS-ELM']:.0f}%, and the batch fit has {last['ELM']:.0f}%."
    )


def describe_spectra(spectra: pd.DataFrame) -> str:
    smallest = spectra[spectra["scaling"] == "minmax"].groupby("dataset", sort=False)["value"].min()
    names = smallest.index[smallest < SQUARING_LIMIT]
    if names.empty:
        return "With min-max scaling, no curve enters the grey zone."
    return f"With min-max scaling, the curve enters the grey zone on {joined(names)}."


def describe_cures(single: pd.DataFrame) -> str:
    name, largest = most_fragile(single), single["n_hidden"].max()
    rows = single[(single["dataset"] == name) & (single["n_hidden"] == largest)]
    losses = 100 * rows.groupby("method", sort=False)["loss"].mean()
    variants = losses.drop(["OS-ELM", "OS-ELM, QR", "single precision"])
    text = (
        f"On {markdown_text(name)}, the most fragile data set, the standard update loses "
        f"{losses['OS-ELM']:z.1f} points. The QR update loses {losses['OS-ELM, QR']:z.1f}."
    )
    groups = {"less than 1 point": variants < 1, "1 point or more": variants >= 1}
    return text + "".join(
        f" The variants that lose {amount} are: {joined(variants.index[chosen])}."
        for amount, chosen in groups.items()
        if chosen.any()
    )


def _power(value: float) -> str:
    r"""A number of any size as maths, to one digit.

    >>> print(_power(5.2e15), _power(2.0))
    $5 \times 10^{15}$ $2$
    """
    digit, _, exponent = f"{value:.0e}".partition("e")
    return rf"${digit} \times 10^{{{int(exponent)}}}$" if int(exponent or 0) else f"${digit}$"
