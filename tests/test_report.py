import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from replication.papers.csd_elm import plot_scores
from replication.report import Table, mean_table, plot_differences
from replication.report.claims import evidence
from replication.report.output import save_figure
from replication.report.tables import read_csv
from replication.study import by_split, claim, compare
from replication.study.splits import SPLIT_COLUMNS


@pytest.fixture
def results():
    rows = [
        ("b", 0, "X", 0.5), ("b", 1, "X", 0.7), ("b", 2, "X", np.nan),
        ("b", 0, "A", 0.9), ("b", 1, "A", 0.9), ("b", 2, "A", np.nan),
        ("$a^$", 0, "X", 0.4), ("$a^$", 1, "X", 0.4), ("$a^$", 0, "A", 0.1), ("$a^$", 1, "A", 0.3),
    ]  # fmt: skip
    frame = pd.DataFrame(rows, columns=["dataset", "split", "method", "f1"])
    return frame.assign(n_train=9, n_test=1, protocol="p")


def test_a_table_of_means_in_three_formats(results, tmp_path):
    mean_table("Table 1. F1.", results, "f1").save(tmp_path / "t")
    assert (tmp_path / "t.md").read_text(encoding="utf-8").splitlines()[2:] == [
        "| data set | X | A | folds |",
        "|:--|--:|--:|--:|",
        "| b | 60.0 ± 14.1 | **90.0 ± 0.0** | 2 |",
        r"| <span>\$</span>a^<span>\$</span> | **40.0 ± 0.0** | 20.0 ± 14.1 | 2 |",
        "| mean | 50.0 | **55.0** |  |",
        "| mean rank | **1.5** | **1.5** |  |",
    ]
    latex = (tmp_path / "t.tex").read_text(encoding="utf-8")
    assert r"b & 60.0 ± 14.1 & \textbf{90.0 ± 0.0} & 2 \\" in latex
    first = pd.read_csv(tmp_path / "t.csv").iloc[0]
    assert first.tolist() == ["b", "X", 60, pytest.approx(200**0.5), 2]


def test_a_table_whose_columns_do_not_compete(results):
    assert mean_table(
        "t", results, "f1", scale=1, best=None, decimals=2
    ).cells.to_numpy().tolist() == [
        ["b", "0.60 ± 0.14", "0.90 ± 0.00", 2],
        ["$a^$", "0.40 ± 0.00", "0.20 ± 0.14", 2],
        ["mean", "0.50", "0.55", pytest.approx(np.nan, nan_ok=True)],
    ]
    assert "**" not in mean_table("t", results, "f1", best=None).markdown()


def test_text_stays_text(tmp_path):
    cells = pd.DataFrame({"@name": ["=1+1", "<b>a|b</b>", r"50% \x_y"], "gain": [-1.5, 0, 1]})
    table = Table("t", cells)
    table.save(tmp_path / "t")
    assert (tmp_path / "t.csv").read_text().splitlines()[:2] == ["'@name,gain", "'=1+1,-1.5"]
    assert r"\<b\>a\|b\</b\>" in table.markdown()
    assert r"50\% \textbackslash{}x\_y" in table.latex("t")
    assert read_csv(tmp_path / "t.csv").iloc[:, 0].tolist() == cells["@name"].tolist()


def test_a_figure_in_two_formats(results, tmp_path):
    save_figure(figure := plot_scores(results, "f1", "protocol", "F1"), tmp_path / "f")
    plt.close(figure)
    assert (tmp_path / "f.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(("n_sets", "n_bars"), [(1, 1), (4, 4), (5, 1)])
def test_differences_are_drawn_with_the_intervals_of_the_verdicts(n_sets, n_bars):
    index = pd.MultiIndex.from_product(
        [list("abcde")[:n_sets], range(10), [90], [10]], names=SPLIT_COLUMNS
    )
    gains = pd.DataFrame({"gain": np.sin(np.arange(len(index)))}, index)
    figure = plot_differences({"series": gains}, "points")
    plt.close(figure)
    ends = [segment[:, 0] for segment in figure.axes[0].collections[0].get_segments()]
    assert len(ends) == n_bars
    assert np.allclose(ends, compare("gain", gains["gain"])[["low", "high"]])


def test_verdicts_are_saved_with_the_numbers_behind_them(results):
    f1 = by_split(results, "f1")
    parts = [compare("A - X", f1["A"] - f1["X"], above=0), compare("absent", None)]
    saved = evidence(claim("a-1", "A wins", parts, "as read")).set_index(SPLIT_COLUMNS)
    assert {name: column.dropna().round(9).tolist() for name, column in saved.items()} == {
        "a-1 | as read | A - X (b)": [0.4, 0.2],
        "a-1 | as read | A - X ($a^$)": [-0.3, -0.1],
    }
