from itertools import count

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.tree import DecisionTreeClassifier

from replication import RotationEnsembleClassifier, Split, clocked, staged_scores
from replication.study import stages

TREE = DecisionTreeClassifier(max_depth=3)
every_kind = pytest.mark.parametrize(
    "kind", [BaggingClassifier, AdaBoostClassifier, RotationEnsembleClassifier]
)


@pytest.fixture
def split():
    """Its first 50 test rows repeat training rows. One training row is a class of its own."""
    X, y = make_classification(400, 6, n_informative=4, n_classes=3, flip_y=0.2, random_state=0)
    y = np.r_[0, y[1:] + 1]
    return Split("toy", 0, X[:200], y[:200], X[150:], y[150:], 4, 0)


@every_kind
def test_each_row_is_a_separate_fit_of_that_size(split, kind):
    model = kind(clocked(TREE), n_estimators=9, random_state=0)
    rows = list(staged_scores("ours", model, split, [1, 4, 9], train_size=4))
    assert [row["members"] for row in rows] == [1, 4, 9]
    assert ["train_accuracy" in row for row in rows] == [False, True, False]
    for row in rows:
        alone = kind(TREE, n_estimators=row["members"], random_state=0)
        hits = alone.fit(split.X_train, split.y_train).predict(split.X_test) == split.y_test
        assert (row["accuracy"], row["unseen"]) == (hits.mean(), 0.8)
        assert row["unseen_accuracy"] == hits[50:].mean()
        if row["members"] == 4:
            assert row["train_accuracy"] == alone.score(split.X_train, split.y_train)


@every_kind
def test_the_clock_is_read_as_each_member_ends(split, kind, monkeypatch):
    monkeypatch.setattr(stages, "perf_counter", count(100).__next__)
    rows = staged_scores("ours", kind(clocked(TREE), n_estimators=9), split, [2, 9])
    assert [row["seconds"] for row in rows] == [2, 9]


def test_boosting_that_stopped_early_stands_for_the_later_sizes(split):
    model = AdaBoostClassifier(clocked(DecisionTreeClassifier()), n_estimators=9, random_state=0)
    first, last = staged_scores("ours", model, split, [1, 9])
    assert len(model.estimators_) == 1
    assert first | {"members": 9} == last


def test_a_clocked_estimator_keeps_its_parameters():
    assert clone(clocked(TREE)).get_params() == TREE.get_params()
