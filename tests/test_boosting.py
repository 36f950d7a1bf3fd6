"""The booster against scikit-learn's, and against the paper's equations."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from replication import BoostedELMClassifier, ELMClassifier, OSELMClassifier, load_dataset


def noisy(n_rows=400, n_classes=2):
    return make_classification(
        n_rows, 8, n_informative=5, n_classes=n_classes, flip_y=0.1, random_state=0
    )


class Scripted(ClassifierMixin, BaseEstimator):
    """Predicts, in turn, the labels of a script; X holds the rows' numbers."""

    script = iter(())

    def fit(self, X, y, sample_weight):
        self.labels_, self.weights_ = np.array(next(self.script)), sample_weight
        return self

    def predict(self, X):
        return self.labels_[X[:, 0].astype(int)]


def boost_script(y, script, **options):
    Scripted.script = iter(script)
    model = BoostedELMClassifier(Scripted(), len(script), **options)
    return model.fit(np.arange(len(y))[:, None], y)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("n_classes", [2, 3, 5])
def test_it_agrees_with_scikit_learn_on_trees(n_classes, depth, weighted):
    X, y = noisy(800, n_classes)
    weights = np.random.default_rng(0).uniform(0.1, 3, 600) if weighted else None
    tree = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=20)  # no ties to break
    ours = BoostedELMClassifier(tree, 30, random_state=0).fit(X[:600], y[:600], weights)
    theirs = AdaBoostClassifier(tree, n_estimators=30, random_state=0)
    theirs.fit(X[:600], y[:600], weights)
    assert_allclose(ours.estimator_errors_, theirs.estimator_errors_)
    assert_allclose(ours.estimator_weights_, theirs.estimator_weights_)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-12)
    assert_array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("weights", [None, np.linspace(0.1, 5, 2000)])
@pytest.mark.parametrize("kind", [ELMClassifier, OSELMClassifier])
@pytest.mark.parametrize(("own_seed", "boosters_seed"), [(3, None), (None, 3), (3, 4)])
def test_the_first_member_is_the_lone_elm(kind, weights, own_seed, boosters_seed):
    X, y = noisy(2000)
    model = BoostedELMClassifier(kind(20, C=1, random_state=own_seed), random_state=boosters_seed)
    first = model.fit(X, y, weights).estimators_[0]
    alone = kind(20, C=1, random_state=3).fit(X, y, weights)
    assert_array_equal(first.decision_function(X), alone.decision_function(X))


def test_a_random_state_object_seeds_the_first_member_as_it_would_a_lone_elm(data):
    model = BoostedELMClassifier(random_state=np.random.RandomState(3)).fit(*data)
    alone = OSELMClassifier(random_state=np.random.RandomState(3)).fit(*data)
    assert_array_equal(model.estimators_[0].output_weights_, alone.output_weights_)


def test_the_default_member_is_an_os_elm_and_each_has_a_layer_of_its_own():
    X, y = noisy()
    members = BoostedELMClassifier(random_state=0).fit(X, y).estimators_
    assert {type(member) for member in members} == {OSELMClassifier}
    assert len({member.hidden_layer_.biases[0] for member in members}) == 5


def test_seeds_reach_an_elm_inside_another_estimator():
    X, y = noisy()
    model = BoostedELMClassifier(CalibratedClassifierCV(ELMClassifier(5)), random_state=0)
    assert_array_equal(*(clone(model).fit(X, y).decision_function(X) for _ in range(2)))


@pytest.mark.parametrize("train_weighted", [True, False])
def test_both_readings_follow_the_papers_equations(train_weighted):
    X, y = noisy()
    model = BoostedELMClassifier(ELMClassifier(8), train_weighted=train_weighted, random_state=0)
    signs, D, total = 2 * y - 1, np.full(400, 1 / 400), 0
    assert len(model.fit(X, y).estimators_) > 2
    for member, vote in zip(model.estimators_, model.estimator_weights_, strict=True):
        g = clone(member).fit(X, signs, 400 * D if train_weighted else None).predict(X)
        e = D[g != signs].sum()
        a = np.log((1 - e) / e) / 2
        assert vote == pytest.approx(2 * a)
        D *= np.exp(-a * signs * g)
        D /= D.sum()
        total += a * g
    assert_array_equal(model.predict(X), total > 0)


def test_every_member_sees_the_callers_total_weight():
    model = boost_script([0, 0, 1, 1], [[1, 0, 1, 1], [0, 1, 1, 1]])
    assert_allclose(model.estimators_[1].weights_, [2, 2 / 3, 2 / 3, 2 / 3])


def test_a_member_at_or_under_chance_is_dropped_and_the_rounds_go_on():
    good, better = [1, 0, 0, 0, 1, 1, 1], [0, 1, 0, 0, 1, 1, 1]
    model = boost_script([0, 0, 0, 0, 1, 1, 1], [good, good, [1] * 7, better])
    assert [member.labels_.tolist() for member in model.estimators_] == [good, better]
    assert_allclose(model.estimator_errors_, [1 / 7, 1 / 12])


@pytest.mark.parametrize("n_rows", range(7, 27))
def test_rounding_gives_no_vote_to_a_member_that_repeats_the_last(n_rows):
    y = np.arange(n_rows) % 2
    same = np.r_[1 - y[:3], y[3:]]
    assert len(boost_script(y, [same, same]).estimators_) == 1


def test_a_perfect_member_ends_the_boosting_with_scikit_learns_vote():
    model = boost_script([0, 0, 1, 1], [[1, 0, 1, 1], [0, 0, 1, 1], [0, 1, 1, 1]])
    assert_allclose(model.estimator_weights_, [np.log(3), 1])


def test_if_no_member_beats_chance_the_first_is_kept(data):
    X, y = data
    model = BoostedELMClassifier(DummyClassifier(strategy="constant", constant=1)).fit(X, y)
    assert model.estimator_errors_ == pytest.approx([1 - y.mean()])
    assert set(model.predict(X)) == {1}


def test_fifty_rounds_on_shuffled_labels(data):
    X, y = data[0], np.random.default_rng(0).permutation(data[1])
    model = BoostedELMClassifier(OSELMClassifier(2), 50, random_state=0).fit(X, y)
    assert 1 < len(model.estimators_) == len(model.estimator_weights_) <= 50
    assert model.estimator_errors_.max() < 0.5
    assert model.score(X, y) > 0.85


def test_fifty_rounds_with_more_nodes_than_rows(data):
    X, y = data[0][:40], data[1][:40]
    model = BoostedELMClassifier(OSELMClassifier(500), 50, random_state=0).fit(X, y)
    assert len(model.estimators_) < 50
    assert model.estimator_errors_[-1] == 0
    assert model.score(X, y) == 1


def test_no_rows_weight_underflows():
    """The last two rows are always right, and lose half their weight in each round."""
    script = [np.r_[np.arange(3) == t % 3, 0, 1].astype(int) for t in range(1200)]
    model = boost_script([0, 0, 0, 0, 1], script)
    assert model.estimators_[-1].weights_.min() > 1e-16


def test_boosting_lifts_weak_members_on_many_classes():
    X, y = load_dataset("segment")
    model = BoostedELMClassifier(OSELMClassifier(6), 30, random_state=0).fit(X[::2], y[::2])
    first = model.estimators_[0].score(X[1::2].to_numpy(), y[1::2])
    assert model.score(X[1::2], y[1::2]) > first + 0.1


def test_a_member_must_take_weights(data):
    with pytest.raises(ValueError, match=r"^estimator .*sample_weight"):
        BoostedELMClassifier(KNeighborsClassifier()).fit(*data)
