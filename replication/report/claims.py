"""Verdicts as tables and as a figure."""

from textwrap import fill
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from replication.report.plots import draw_intervals
from replication.report.style import add_legend
from replication.report.tables import Bold, Table
from replication.study.verdicts import COUNT, NOT_RUN

TITLE_WIDTH = 58  # letters that fit above a panel
CLAIMED: dict[str, Any] = {"color": "#E3F1E6", "zorder": 0, "label": "claimed range"}


def titles(claims: pd.DataFrame) -> pd.Series:
    return (claims["id"] + ": " + claims["claim"]).rename("claim")


def label(part: pd.Series) -> str:
    """A part's comparison, and the set that it shows if it shows only one."""
    one = part.get("shown_set")
    return part["comparison"] if pd.isna(one) else f"{part['comparison']}: {one}"


def names(parts: pd.DataFrame) -> list[str]:
    """Each as "id | reading | comparison", which heads its column in a file of evidence."""
    words = parts[["id", "reading", "comparison"]].fillna("").itertuples(index=False)
    return [" | ".join(filter(None, row)) for row in words]


def first_reading(claims: pd.DataFrame) -> pd.DataFrame:
    return claims[claims["reading"] == claims["reading"].iloc[0]]


def answers(claims: pd.DataFrame) -> pd.DataFrame:
    """A row for each id: its claim, and the answer to each question under its first reading."""
    questions = claims.get("question", pd.Series("verdict", claims.index))
    firsts = claims.groupby([claims["id"], questions], sort=False)["claim_verdict"].first()
    statements = claims.groupby("id", sort=False)[["claim"]].first()
    return statements.join(firsts.unstack()[questions.unique()]).fillna("")


def overview(caption: str, claims: pd.DataFrame) -> Table:
    """The verdict on each claim, with a column for each reading."""
    wholes = claims.assign(claim=titles(claims)).drop_duplicates(["id", "reading"])
    cells = wholes.pivot(index="claim", columns="reading", values="claim_verdict")
    cells = cells.loc[wholes["claim"].unique(), wholes["reading"].unique()].reset_index()
    return Table(caption, cells.fillna("").rename(columns={"": "verdict"}))


def verdict_table(caption: str, claims: pd.DataFrame) -> Table:
    """Each claim's verdict, above those of its parts."""
    rows: list[dict[str, str]] = []
    for reading, frame in claims.assign(claim=titles(claims)).groupby("reading", sort=False):
        rows += [{"claim": Bold(reading.upper())}] if reading else []
        for title, parts in frame.groupby("claim", sort=False):
            rows.append({"claim": Bold(title), "verdict": Bold(parts["claim_verdict"].iloc[0])})
            rows += [_cells(part) for _, part in parts.iterrows()]
    interval = "estimate (interval)" if "level" in claims else "estimate (95% interval)"
    header = ["claim", "interval", "level", "claimed", "data sets in range", "true in resamples"]
    cells = pd.DataFrame(rows, columns=[*header, "verdict"]).dropna(axis=1, how="all")
    cells = cells.rename(columns={"interval": interval})
    return Table(caption, cells, claims.drop(columns="evidence"))


def _cells(part: pd.Series) -> dict[str, str]:
    cells = {"claim": label(part), "verdict": part["verdict"]}
    if part["verdict"] == NOT_RUN:
        return cells
    if part["unit"] != COUNT:
        cells["claim"] += f", {part['unit']}"
    if "true_in_resamples" in part:
        cells["true in resamples"] = f"{part['true_in_resamples']:.1%}"
    else:
        cells["data sets in range"] = part["sets_in_range"]
    if "level" in part:
        cells["level"] = f"{100 * part['level']:.4g}%"
    return cells | {"interval": interval_text(part), "claimed": range_text(part)}


def evidence(claims: pd.DataFrame) -> pd.DataFrame:
    """A row a split, and a column for each part. One that needs several methods has one each."""
    columns: dict[str, pd.Series] = {}
    for name, found in zip(names(claims), claims["evidence"], strict=True):
        if isinstance(found.values, pd.DataFrame):
            columns |= {f"{name} | {method}": own for method, own in found.values.items()}
        elif len(found.values):
            columns[name] = found.values
    return pd.DataFrame(columns).reset_index()


def interval_text(part: pd.Series) -> str:
    """A part's estimate and interval, as "+1.20 (-0.30, +2.70)", or "5 of 8 sets (4, 7)"."""
    estimate, low, high = part["estimate"], part["low"], part["high"]
    if part.get("unit") == COUNT:
        return f"{part['sets_in_range']} data sets ({low:g}, {high:g})"
    ends = f"{low:+z.2f}, {high:+z.2f}" if np.isfinite(low) else "no interval"
    return f"{estimate:+z.2f} ({ends})"


def range_text(part: pd.Series) -> str:
    """A part's claimed range, as "above 0"."""
    if part["unit"] == COUNT:
        return "most data sets"
    ends = {"above": part["claimed_above"], "under": part["claimed_below"]}
    text = " and ".join(f"{word} {end:.3g}" for word, end in ends.items() if np.isfinite(end))
    return text if pd.isna(part.get("margin")) else f"{text}, margin {part['margin']:g}"


def plot_claims(claims: pd.DataFrame) -> Figure:
    """Draw each comparison's estimate and interval over its claimed range.

    Parameters
    ----------
    claims : DataFrame
        Rows from `claim` or `judge`. Comparisons that were not run are left out.

    Returns
    -------
    Figure
        It has a panel for each claim and unit, and a colour for each reading.
    """
    claims = claims.assign(claim=titles(claims))[claims["verdict"] != NOT_RUN]
    readings = list(claims["reading"].unique())
    panels = claims.groupby(["claim", "unit"], sort=False)
    heights = (0.18 + 0.08 * len(readings)) * panels["comparison"].nunique() + 0.1
    figure, axes = plt.subplots(
        len(panels),
        figsize=(8.5, heights.sum() + 0.9 * len(panels)),
        height_ratios=heights,
        squeeze=False,
    )
    for ax, ((statement, unit), parts) in zip(axes.flat, panels, strict=True):
        names = pd.Index(parts["comparison"].unique())
        series = parts.groupby("reading", sort=False)
        for slot, (reading, rows) in enumerate(series):
            style = readings.index(reading)
            bars = rows.set_index("comparison")
            draw_intervals(ax, bars, names, slot, len(series), reading, f"C{style}", style)
        ends = parts[["low", "high", "estimate", "claimed_above", "claimed_below"]].to_numpy()
        ends = ends[np.isfinite(ends)]
        margin = 0.08 * np.ptp(ends) or 1
        left, right = ends.min() - margin, ends.max() + margin
        ranges = parts.drop_duplicates("comparison")[["claimed_above", "claimed_below"]]
        start, stop = ranges.clip(left, right).to_numpy().T
        ax.barh(np.arange(len(names)), stop - start, height=1, left=start, **CLAIMED)
        xlabel = "data sets" if unit == COUNT else unit
        ax.set(title=fill(statement, TITLE_WIDTH), xlabel=xlabel, xlim=(left, right))
    add_legend(figure)
    return figure
