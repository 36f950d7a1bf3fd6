import matplotlib.pyplot as plt
import pandas as pd
import pytest

from replication import load_published
from replication.papers.rotation_elm import (
    plot_published,
    published_table,
    shared_means,
)


@pytest.fixture
def results():
    """B has two of A's three runs, and one of its two sizes. On those runs it is the worse."""
    scores = {("A", 20): [90, 80, 10], ("B", 20): [70, 60], ("A", 40): [91, 81, 11]}
    return pd.DataFrame(
        {"dataset": "big", "split": split, "n_train": 9, "n_test": 3}
        | {"method": method, "members": size, "accuracy": score}
        for (method, size), runs in scores.items()
        for split, score in enumerate(runs)
    )


@pytest.fixture
def printed():
    keys = [["big", "far"], ["A", "B"], [20, 40, 80]]
    printed = pd.MultiIndex.from_product(keys, names=["dataset", "method", "members"])
    return printed.to_frame(index=False).assign(value=range(1, 13))


@pytest.fixture
def table(results, printed):
    return published_table("", results, "accuracy", printed, {"far": "no file"})


def test_cells_say_what_they_lack_and_bold_compares_like_with_like(table):
    assert table.markdown().splitlines()[4:8] == [
        "| big | 20 | **60.00 / 1.00** | 65.00 (2 of 3 runs) / 4.00 | 3 |",
        "| big | 40 | 61.00 / 2.00 | capped / 5.00 | 3 |",
        "| big | 80 | not run / 3.00 | not run / 6.00 | not run: this run has fewer members |",
        "| far | 20 | not run / 7.00 | not run / 10.00 | not run: no file |",
    ]


def test_the_smallest_can_be_the_best(results, printed):
    table = published_table("", results, "accuracy", printed, {}, best="min")
    assert "| 60.00 / 1.00 | **65.00 (2 of 3 runs) / 4.00** |" in table.markdown()


def test_shared_means_ignore_a_method_that_a_set_lacks(results):
    at_20, at_40 = (rows for _, rows in results.groupby("members"))
    means = shared_means(pd.concat([at_20, at_40.assign(dataset="other")]), "accuracy")
    assert means.fillna(0).to_numpy().tolist() == [[85, 65], [61, 0]]


def test_the_plot_has_the_paper_on_x_and_ours_on_y(table):
    figure = plot_published(table.numbers, "accuracy")
    points = [ax.containers[0][0].get_xydata().tolist() for ax in figure.axes[:2]]
    plt.close(figure)
    assert points == [[[1, 60], [2, 61]], [[4, 65]]]


def test_the_paper_has_360_numbers_on_its_ten_sets():
    printed, sets = load_published("04_rotation_elm"), load_published("04_rotation_elm_sets")
    assert len(printed.drop_duplicates(["table", "dataset", "method", "members"])) == 360
    assert list(printed["dataset"].unique()) == list(sets["dataset"])
