"""The README's figure: each paper's main claim, and AutoELM's."""

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

import full_runs
from replication.report.style import BLUE, RED, add_legend, style
from replication.study.verdicts import FAILS, HOLDS, UNCLEAR

# A panel's title, its claim and its readings. Each comparison is claimed to be above zero.
PANELS = {
    "01_csd_elm": ("CSD-ELM has the best G-mean and F1", "csd-4", ["tuned in training"]),
    "02_fcm_elm": ("FCM-ELM beats ELM", "fcm-1", ["proportional"]),
    "03_boosted_os_elm": ("Boosted OS-ELM beats its weak learners", "boost-1", ["weighted"]),
    "04_rotation_elm": ("R-ELM-C is the most accurate", "rot-1", [""]),
    "05_conformal_elm": ("ELM-JCP has the smallest sets", "jcp-2", [""]),
    "06_head_to_head": (
        "Ours: AutoELM leads a balanced forest",
        "auto-1",
        ["all sets", "held out"],
    ),
}
LOOKS = {HOLDS: (BLUE, "o"), UNCLEAR: ("#777777", "s"), FAILS: (RED, "X")}


def draw() -> Figure:
    plt.style.use(style())
    figure, axes = plt.subplots(3, 2, figsize=(10.5, 5.6), height_ratios=[4, 7, 8])
    for ax, (run, (title, id, readings)) in zip(axes.flat, PANELS.items(), strict=True):
        parts = full_runs.parts_of(run, id, readings)
        if id == "fcm-1":  # of each metric, the comparison over all sets comes first
            parts = parts.groupby(parts["comparison"].str.partition(",")[0]).head(1)
        parts = parts.reset_index()
        for verdict, (color, marker) in LOOKS.items():
            bars = parts[parts["verdict"] == verdict]
            ax.hlines(bars.index, bars["low"], bars["high"], color=color)
            ax.plot(bars["estimate"], bars.index, marker, color=color, label=verdict)
        right = max(ax.get_xlim()[1], 1)
        ax.axvspan(0, right, color="#E3F1E6", zorder=0, label="claimed range")
        labels = parts["comparison"].str.removeprefix("over Balanced forest, ")
        if parts["reading"].nunique() > 1:
            labels += ", " + parts["reading"]
        ax.set_yticks(parts.index, labels)
        ax.set(title=title, xlabel=parts["unit"][0], ylim=(len(parts) - 0.5, -0.5))
        ax.set_xlim(right=right)
    add_legend(figure)
    return figure
