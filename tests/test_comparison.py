"""The parts of the head-to-head and of the notebook for users' data."""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from imblearn.metrics import geometric_mean_score
from sklearn.datasets import make_classification
from sklearn.metrics import average_precision_score, roc_auc_score

import replication as rp
from replication.datasets.inputs import load_inputs
from replication.papers.your_data import class_table
from replication.papers.your_data.coverage import coverage_by_class
from replication.report import mean_table
from replication.study.scoring import QUALITY, class_rows
from replication.study.splits import number_classes


def split_of(weights):
    X, y = make_classification(
        600, 6, n_informative=4, n_classes=len(weights), weights=weights, random_state=0
    )
    return rp.Split("made", 0, X[:400], y[:400], X[400:], y[400:], len(weights), 0)


@pytest.mark.parametrize("weights", [[0.9, 0.1], [0.6, 0.3, 0.1]])
@pytest.mark.parametrize("method", rp.contenders(0))
def test_each_contender_finds_the_rare_class_and_is_scored_as_the_libraries_do(method, weights):
    split, model = split_of(weights), rp.contenders(0)[method]
    row, X, y = rp.scores(method, model, split), split.X_test, split.y_test
    outputs = getattr(model, "predict_proba", None) or model.decision_function
    outputs = outputs(X).reshape(len(X), -1)
    truth = np.eye(len(weights))[y]
    if len(weights) == 2:
        truth, outputs = truth[:, 1], outputs[:, -1]
    assert row["gmean"] == pytest.approx(geometric_mean_score(y, model.predict(X)))
    assert row["auc"] == pytest.approx(roc_auc_score(truth, outputs), abs=0.005)
    assert row["ap"] == pytest.approx(average_precision_score(truth, outputs), abs=0.005)
    assert row["recall"] > 1 / 3


def test_the_weighted_contenders_treat_the_classes_alike():
    """On a constant column, a model that is told of the imbalance has no reason to prefer one."""
    X, y = np.zeros((200, 1)), np.repeat([0, 1], [180, 20])
    models = rp.contenders(0)
    for method in ["WELM", "Logistic regression", "Gradient boosting"]:
        assert abs(models[method].fit(X, y).decision_function(X)[0]) < 1e-6
    spread = np.arange(200.0)[:, None] % 20  # both classes cover it evenly
    assert models["SVM"].fit(spread, y).decision_function(spread).max() > -0.9
    assert models["Boosted OS-ELM"].fit(X, y).estimator_errors_[0] == pytest.approx(0.5)
    assert set(models) - set(rp.contenders(0, 20_001)) == {"SVM"}


def test_the_leaderboard_counts_each_set_once_and_ranks_count_each_source_once():
    scores = {"a1": [0.9, 0.5, 0.1], "a2": [0.9, 0.5, 0.1], "b": [0.1, 0.8, 0.5]}
    results = pd.DataFrame(
        {"dataset": name, "split": split, "n_train": 9, "n_test": 9, "method": method}
        | dict.fromkeys(QUALITY, score)
        for name, row in scores.items()
        for split in range(5 if name == "b" else 1)
        for method, score in zip("XYZ", row, strict=True)
    )
    board = rp.leaderboard("", results).cells
    assert board[["method", "G-mean"]].to_numpy().tolist() == [
        ["X", "63.3"],
        ["Y", "60.0"],
        ["Z", "23.3"],
    ]
    figure = rp.plot_ranks(results, pd.Series({"a1": "a", "a2": "a", "b": "b"}))
    assert [text.get_text().strip() for text in figure.axes[0].texts] == [
        "Y (1.5)",
        "X (2.0)",
        "(2.5) Z",
    ]


@pytest.mark.parametrize("lacking", ["dataset == 'c'", "dataset == 'c' and split == 1"])
def test_a_method_that_lacks_a_set_or_a_fold_is_shown_and_not_ranked(lacking):
    results = pd.DataFrame(
        {"dataset": name, "split": split, "n_train": 9, "n_test": 9, "method": method}
        | dict.fromkeys(QUALITY, score)
        for name, split, (method, score) in product(
            "abc", [0, 1], {"X": 0.9, "Y": 0.5, "Z": 0.1}.items()
        )
    ).query(f"not (method == 'X' and {lacking})")
    board = rp.leaderboard("", results).cells.set_index("method")["G-mean"]
    assert board.to_dict() == {"Y": "50.0", "Z": "10.0", "X": "has 2 of 3 sets"}
    plt.close(figure := rp.plot_ranks(results))
    assert figure.axes[0].get_xlabel() == "Left out, for lack of scores: X"
    assert [text.get_text().strip() for text in figure.axes[0].texts] == ["Y (1.0)", "(2.0) Z"]


def test_a_table_of_sets_gives_no_mean_over_fewer_sets():
    rows = [("a", "X", 0.9), ("a", "Y", 0.8), ("b", "Y", 0.2)]
    results = pd.DataFrame(rows, columns=["dataset", "method", "f1"])
    cells = mean_table("", results.assign(split=0, n_train=9, n_test=9), "f1").cells
    assert cells[["X", "Y"]][-2:].fillna("").to_numpy().tolist() == [["", "50.0"], ["", "1.0"]]


def test_coverage_pools_the_folds_by_their_rows():
    folds = [([0, 0, 0, 1], [[1, 0], [1, 1], [0, 1], [0, 1]]), ([0, 1], [[1, 0], [0, 0]])]
    rows = [row for y, sets in folds for row in class_rows(np.array(y), np.array(sets, bool))]
    found = coverage_by_class(pd.DataFrame(rows * 3), ["ok", "bad"], repeats=3)
    assert found["class"].tolist() == ["ok", "bad"]
    expected = [[4, 75, 30.06, 95.44, 50, 1.25], [2, 50, 9.45, 90.55, 50, 0.5]]  # Wilson's tables
    np.testing.assert_allclose(found.iloc[:, 1:], expected, atol=0.01)


def test_the_table_of_classes_is_in_the_order_of_their_numbers():
    y = pd.Series(list("cbbaacddd"), name="y")
    assert class_table(y).cells["class"][number_classes(y)].tolist() == y.tolist()


def inputs(*datasets, **options):
    return load_inputs([*map(str, datasets)], **options)


def test_inputs_name_files_briefly_and_refuse_what_cannot_be_scored(tmp_path):
    paths = [tmp_path / "t.csv", tmp_path / "old" / "t.csv", tmp_path / "u.csv"]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text("y,x,z\na,1,p\na,2,p\nb,3,p\nb,4,q\n")
    data = inputs(*paths, "iris", target="y")
    assert list(data) == [str(paths[0]), str(paths[1]), "u.csv", "iris"]
    assert [found.y.name for found in data.values()] == ["y", "y", "y", "class"]
    assert inputs("abalone19", target="Sex")["abalone19"].y.name == "Sex"
    with pytest.raises(ValueError, match="one row of the class 'q'"):
        inputs(paths[0])
    with pytest.raises(ValueError, match="iris has 3 classes"):
        inputs("iris", two_classes=True)
