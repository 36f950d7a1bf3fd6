"""The text and the figure with which notebook 04 opens."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from replication.papers.rotation_elm.first_study import TREES, FirstStudy
from replication.papers.rotation_elm.published import printed_at, published_lead
from replication.papers.rotation_elm.sentences import wins
from replication.report.sentences import joined, parts_of
from replication.report.style import method_color
from replication.study.generalisation import MARGINS
from replication.wording import counted

BASELINES = {
    "ELM": "ELM (no rotation)",
    "Bagging": "Bagging",
    "AdaBoost": "AdaBoost",
    "RotBoost": "RotBoost",
    "ROF": "ROF (rotation forest)",
}


def summary(first: FirstStudy, claims: pd.DataFrame, general: pd.DataFrame) -> tuple[str, Figure]:
    """From the verdicts of the first study and of the second."""
    printed, means = printed_at(2, 20).mean(), first.means().mean()
    leads = pd.DataFrame(
        {
            "paper": printed["R-ELM-C"] - printed[TREES],
            "first": means["R-ELM-C"] - means[TREES],
            "second": pd.Series(parts_of(general, "rot-1")["estimate"].to_numpy(), TREES),
        }
    )
    rotation = [parts_of(each, "rot-2").iloc[0] for each in (claims, general)]
    leads.loc["ELM"] = [published_lead(), *(part["estimate"] for part in rotation)]
    new_sets = counted(len(rotation[1]["evidence"].sets), "new data set")
    titles = [
        "The paper\n10 data sets",
        f"Our first study\n{counted(len(first.facts), 'data set')}",
        f"Our second study\n{new_sets}",
    ]
    return _text(first, leads, new_sets), _figure(leads.loc[list(BASELINES)], titles)


def _text(first: FirstStudy, leads: pd.DataFrame, new_sets: str) -> str:
    rotation, trees, margin = leads.loc["ELM"], leads.loc[TREES, "second"], MARGINS["accuracy"]
    useless = rotation[["first", "second"]].abs().max() < margin
    opening = "**Rotation does almost nothing for an ELM.** " if useless else ""
    match = "**a vote of ELMs is a fair match for untuned tree ensembles**: "
    ahead = trees.index[trees > 0]
    return (
        f"{opening}In the paper, R-ELM-C is {rotation['paper']:.1f} percentage points more "
        'accurate than the baseline "ELM", which we read as a vote of ELMs without rotation. '
        "We measure a lead of "
        f"{rotation['first']:+z.2f} points in our first study, which follows the paper's protocol, "
        f"and {rotation['second']:+z.2f} points in our second study, on {new_sets}.\n\n"
        f"In the first study, R-ELM-C is the most accurate method on {wins(first)}. "
        f"In the second study, {match if trees.median() > -margin else ''}R-ELM-C is ahead of "
        f"{joined(ahead) if len(ahead) else 'none of the four tree ensembles'}"
        f"{_behind(trees)}. In the figure, a bar to the right of zero means that R-ELM-C is more "
        "accurate than the method in that row."
    )


def _behind(leads: pd.Series) -> str:
    return f", and behind {joined(leads.index[leads < 0])}" if (leads < 0).any() else ""


def _figure(leads: pd.DataFrame, titles: list[str]) -> Figure:
    figure, axes = plt.subplots(1, 3, figsize=(7, 2.9), sharex=True, sharey=True)
    names, colors = list(BASELINES.values()), [method_color(name) for name in BASELINES]
    for ax, (_, values), title in zip(axes, leads.items(), titles, strict=True):
        ax.barh(names, values, 0.65, color=colors)
        for row, value in enumerate(values):  # always right of zero, where there is room
            place = max(value, 0), row
            ax.annotate(f"{value:+z.1f}", place, (3, 0), textcoords="offset points", va="center")
        ax.axvline(0, color="black", linewidth=0.8)
        ax.set_title(title)
        ax.spines["left"].set_visible(False)
        ax.tick_params(left=False)
    low, high = min(leads.min().min(), 0), leads.max().max()
    axes[0].set(xlim=(low - 1, high + 0.4 * (high - low)), ylim=(len(names) - 0.5, -0.5))
    label = "R-ELM-C's lead over each method, in percentage points of accuracy"
    figure.supxlabel(label, fontsize="medium")
    return figure
