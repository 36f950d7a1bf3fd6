"""The table and the figure of a sweep, on scores small enough to work out by hand."""

import matplotlib.pyplot as plt
import pandas as pd
from numpy.testing import assert_allclose

from replication.report import plot_sweep, sweep_table

SCORES = {("a", 10): [0.5, 0.7], ("b", 10): [0.6, 0.8], ("a", 5): [0.9, 0.9], ("b", 5): [0.1, 0.3]}
RESULTS = pd.DataFrame(
    {"dataset": name, "split": split, "n_train": 3, "n_test": 1}
    | {"method": method, "nodes": nodes, "accuracy": score * factor}
    for name, factor in {"whole": 1, "half": 0.5}.items()
    for (method, nodes), scores in SCORES.items()
    for split, score in enumerate(scores)
)


def test_the_table_has_a_column_a_setting_and_marks_the_best_method():
    table = sweep_table("Caption", RESULTS, "accuracy", "nodes", "L")
    lines = table.markdown().splitlines()
    assert lines[2] == "| data set | method | L = 5 | L = 10 |"
    assert lines[4] == "| whole | a | **90.0 ± 0.0** | 60.0 ± 14.1 |"
    assert lines[-1] == "| mean | b | 15.0 | **52.5** |"
    row = table.numbers.query("dataset == 'half' and method == 'b' and nodes == 10")
    assert_allclose(row[["mean", "folds"]], [[35, 2]])


def test_the_figure_has_a_panel_a_set_and_a_line_a_method():
    rows = RESULTS.sort_values("nodes", kind="stable")
    figure = plot_sweep(rows, "accuracy", "nodes", "L", "accuracy")
    plt.close(figure)
    assert [ax.get_title("left") or ax.get_title() for ax in figure.axes] == ["whole", "half"]
    assert_allclose(figure.axes[1].lines[1].get_xydata(), [[5, 10], [10, 35]])
