"""Verdicts as tables and as a figure."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from replication.report.plots import draw_intervals
from replication.report.style import add_legend
from replication.report.tables import Bold, Table
from replication.study.verdicts import NOT_RUN


def titles(claims: pd.DataFrame) -> pd.Series:
    return (claims["id"] + ": " + claims["claim"]).rename("claim")


def overview(caption: str, claims: pd.DataFrame) -> Table:
    """The verdict on each claim, with a column for each reading."""
    wholes = claims.assign(claim=titles(claims)).drop_duplicates(["id", "reading"])
    cells = wholes.pivot(index="claim", columns="reading", values="claim_verdict")
    cells = cells.loc[wholes["claim"].unique(), wholes["reading"].unique()].reset_index()
    return Table(caption, cells.rename(columns={"": "verdict"}))


def verdict_table(caption: str, claims: pd.DataFrame) -> Table:
    """Each claim's verdict, above those of its comparisons."""
    rows: list[list[str]] = []
    for reading, frame in claims.assign(claim=titles(claims)).groupby("reading", sort=False):
        rows += [[Bold(reading.upper()), "", "", "", ""]] if reading else []
        for title, parts in frame.groupby("claim", sort=False):
            rows.append([Bold(title), "", "", "", Bold(parts["claim_verdict"].iloc[0])])
            for _, part in parts[parts["verdict"] != NOT_RUN].iterrows():
                name, texts = f"{part.comparison}, {part.unit}", (interval_text, range_text)
                rows.append(
                    [name, *(text(part) for text in texts), part.sets_in_range, part.verdict]
                )
    header = ["claim", "estimate (95% interval)", "claimed", "sets in range", "verdict"]
    return Table(caption, pd.DataFrame(rows, columns=header), claims.drop(columns="evidence"))


def evidence(claims: pd.DataFrame) -> pd.DataFrame:
    """A row a split, and a column "id | reading | comparison" for each that has numbers."""
    columns = {
        " | ".join(filter(None, [part.id, part.reading, part.comparison])): part.evidence.values
        for part in claims.itertuples()
        if len(part.evidence.values)
    }
    return pd.DataFrame(columns).reset_index()


def interval_text(part: pd.Series) -> str:
    """A comparison's estimate and interval, as "+1.20 (-0.30, +2.70)"."""
    if pd.isna(part["low"]):
        return f"{part['estimate']:+.2f} (no interval)"
    return f"{part['estimate']:+.2f} ({part['low']:+.2f}, {part['high']:+.2f})"


def range_text(part: pd.Series) -> str:
    """A comparison's claimed range, as "above 0"."""
    ends = {"above": part["claimed_above"], "under": part["claimed_below"]}
    return " and ".join(f"{word} {end:g}" for word, end in ends.items() if abs(end) < float("inf"))


def plot_claims(claims: pd.DataFrame) -> Figure:
    """A panel for each claim and unit: the comparisons' 95% intervals, over the claimed ranges."""
    claims = claims.assign(claim=titles(claims))[claims["verdict"] != NOT_RUN]
    readings = list(claims["reading"].unique())
    panels = claims.groupby(["claim", "unit"], sort=False)
    heights = (0.18 + 0.08 * len(readings)) * panels["comparison"].nunique() + 0.1
    figure, axes = plt.subplots(
        len(panels),
        figsize=(8.5, heights.sum() + 0.75 * len(panels)),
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
        shade = {"color": "#E3F1E6", "zorder": 0, "label": "claimed range"}
        ax.barh(np.arange(len(names)), stop - start, height=1, left=start, **shade)
        ax.set(title=statement, xlabel=unit, xlim=(left, right))
    add_legend(figure)
    return figure
