"""The findings' figure: each paper's main effect in the second study, with a dot for each set."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

import full_runs
from replication.report.second_study import draw_sets
from replication.report.sentences import parts_of
from replication.report.style import add_legend, style

# A panel's question, its claim, and those of the claim's parts that it shows.
PANELS = {
    "01_csd_elm": ("CSD-ELM: does weighting single rows beat weighting classes?", "csd-4", [0, 2]),
    "02_fcm_elm": ("FCM-ELM: does it beat a plain ELM?", "fcm-1", [0, 1, 2]),
    "03_boosted_os_elm": ("Boosted OS-ELM: is it more accurate than its learners?", "boost-1", [0]),
    "04_rotation_elm": ("R-ELM-C: is it more accurate than tree ensembles?", "rot-1", [0, 1, 2, 3]),
    "05_conformal_elm": ("ELM-JCP: are its prediction sets the smallest?", "jcp-2", [0, 1, 2, 3]),
}


def draw() -> Figure:
    plt.style.use(style())
    heights = [len(shown) for *_, shown in PANELS.values()]
    figure, axes = plt.subplots(len(PANELS), figsize=(8.5, 9.5), height_ratios=heights)
    for ax, (run, (title, id, shown)) in zip(axes, PANELS.items(), strict=True):
        numbers = pd.read_csv(full_runs.csv_path(run, "generalisation_by_set"), index_col="dataset")
        parts = parts_of(full_runs.comparisons(run, "generalisation"), id)
        draw_sets(ax, parts.iloc[shown], numbers)
        ax.set_title(title)
    add_legend(figure)
    return figure
