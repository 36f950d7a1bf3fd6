import threading
import tracemalloc
import weakref
from typing import ClassVar

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import connected_components
from scipy.stats import ortho_group
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import FixedThresholdClassifier, cross_val_score
from sklearn.multiclass import OutputCodeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from replication import ELMClassifier, RotationEnsembleClassifier, load_dataset

TREE = DecisionTreeClassifier()


def ensemble(member=None, n_estimators=5, **parameters):
    return RotationEnsembleClassifier(member, n_estimators, **{"random_state": 0} | parameters)


def subsets(R):
    count, labels = connected_components(R != 0, directed=False)
    return [np.flatnonzero(labels == label) for label in range(count)]


@pytest.fixture
def noisy():
    """Four classes, on which small members often disagree."""
    X, y = make_classification(400, 8, n_informative=5, n_classes=4, flip_y=0.2, random_state=0)
    return X[:200], np.array(list("dbca"))[y[:200]], X[200:]


@given(
    n_rows=st.integers(2, 12),
    kinds=st.lists(st.sampled_from(["normal", "constant", "copy", "flag", "huge"]), min_size=1),
    subset_size=st.integers(1, 20),
    n_subsets=st.none() | st.integers(1, 20),
    scaling=st.sampled_from(["robust", "minmax", None]),
)
def test_every_rotation_is_square_and_orthogonal(n_rows, kinds, subset_size, n_subsets, scaling):
    rng = np.random.default_rng(0)
    fixed = {"constant": np.full(n_rows, 2024.1), "copy": rng.normal(size=n_rows)}
    fixed |= {"flag": np.arange(n_rows) == 0, "huge": 1e12 * rng.normal(size=n_rows)}
    X = np.column_stack([fixed.get(kind, rng.normal(size=n_rows)) for kind in kinds]).astype(float)
    model = ensemble(None, 2, subset_size=subset_size, n_subsets=n_subsets, scaling=scaling)
    model.fit(X, np.arange(n_rows) % 2)
    assert model.rotations_.shape == (2, len(kinds), len(kinds))
    for R in model.rotations_:
        assert_allclose(R.T @ R, np.eye(len(kinds)), atol=1e-12)
    assert np.isfinite(model.decision_function(X)).all()


@pytest.mark.parametrize(
    ("parameters", "sizes"),
    [
        ({}, [2, 3, 3]),
        ({"subset_size": 7}, [1, 7]),
        ({"subset_size": 50}, [8]),
        ({"n_subsets": 2}, [4, 4]),
        ({"n_subsets": 5}, [1, 1, 2, 2, 2]),
        ({"n_subsets": 50}, [1] * 8),
    ],
)
def test_subset_sizes(noisy, parameters, sizes):
    for R in ensemble(TREE, **parameters).fit(*noisy[:2]).rotations_:
        assert sorted(map(len, subsets(R))) == sizes


def test_the_blocks_are_scikit_learns_principal_axes_of_random_subsets(noisy):
    X, y, _ = noisy
    scaled = MinMaxScaler((-1, 1)).fit_transform(X)
    rotations = ensemble(TREE, sample_fraction=1, scaling="minmax").fit(X, y).rotations_
    for R in rotations:
        for subset in subsets(R):
            cosines = np.abs(PCA().fit(scaled[:, subset]).components_ @ R[np.ix_(subset, subset)])
            assert_allclose(cosines.max(axis=1), 1)
    assert len({str(subsets(R)) for R in rotations}) == 5


def test_each_pca_sees_seven_rows_in_ten():
    """One far row turns the first axis towards itself, if it is in the sample."""
    X = np.r_[np.c_[np.linspace(-1, 1, 9), np.zeros(9)], [[50, 100]]]
    rotations = ensemble(DummyClassifier(), 400, scaling=None).fit(X, np.arange(10) % 2).rotations_
    missed = (rotations == 0).any(axis=(1, 2))
    assert missed.mean() == pytest.approx(0.3, abs=0.06)


def test_r_elm_c_is_ridge_on_rotated_rows_and_a_vote_with_ties_by_score(noisy):
    X, y, new = noisy
    model = ensemble(ELMClassifier(6, C=1000, scaling=None), 4, scaling="minmax").fit(X, y)
    scale, outputs = MinMaxScaler((-1, 1)).fit(X).transform, []
    for member, R in zip(model.estimators_, model.rotations_, strict=True):
        H, H_new = (member.hidden_activations(scale(rows) @ R) for rows in (X, new))
        targets = 2 * (y[:, None] == model.classes_) - 1
        outputs.append(Ridge(1e-3, fit_intercept=False).fit(H, targets).predict(H_new))
    votes, sums = np.eye(4)[np.argmax(outputs, axis=2)].sum(axis=0), np.sum(outputs, axis=0)
    expected = np.lexsort((sums, votes))[:, -1]
    assert (expected != votes.argmax(axis=1)).any() and (expected != sums.argmax(axis=1)).any()
    assert_array_equal(model.predict(new), model.classes_[expected])
    assert np.abs(4 * model.decision_function(new) - votes).max() < 0.5


@pytest.mark.parametrize(
    ("member", "score"),
    [
        (DecisionTreeClassifier(max_depth=3), lambda m, X: m.predict_proba(X)[:, 1] - 0.5),
        (AdaBoostClassifier(n_estimators=3), lambda m, X: m.decision_function(X)),
    ],
)
def test_a_tie_of_two_classes_goes_to_the_higher_summed_score(noisy, member, score):
    X, y, new = noisy
    model = ensemble(member, 2, scaling=None).fit(X, y < "c")
    pairs = [(m, new @ R) for m, R in zip(model.estimators_, model.rotations_, strict=True)]
    first, second = (m.predict(rows) for m, rows in pairs)
    lead = sum(score(m, rows) for m, rows in pairs)
    clear = np.abs(lead) > 1e-9
    assert len(set(lead[(first != second) & clear] > 0)) == 2
    assert_array_equal(model.predict(new)[clear], np.where(first == second, first, lead > 0)[clear])


def test_a_member_votes_by_its_predict_not_by_its_scores(data):
    X, y = data
    eager = FixedThresholdClassifier(LogisticRegression(), threshold=0.01)
    found = ensemble(eager, 1, subset_size=1, scaling=None).fit(X, y).predict(X)
    assert_array_equal(found, eager.fit(X, y).predict(X))
    assert found.sum() > 2 * y.sum()


@pytest.mark.parametrize(
    "member",
    [
        TREE,
        AdaBoostClassifier(DecisionTreeClassifier(max_depth=3), n_estimators=5),
        KNeighborsClassifier(),
        make_pipeline(StandardScaler(), SVC()),
        SVC(decision_function_shape="ovo"),
        OutputCodeClassifier(TREE, code_size=4),  # it has no scores
    ],
)
def test_any_classifier_can_be_a_member(member):
    X, y = load_dataset("segment")
    model = ensemble(member, 3).fit(X[::2], y[::2])
    assert model.score(X[1::2], y[1::2]) > 0.85
    assert_array_equal(clone(model).fit(X[::2], y[::2]).predict(X), model.predict(X))


def test_scores_of_three_pairs_are_not_taken_for_those_of_three_classes():
    X, y = load_dataset("iris")
    member = make_pipeline(SVC(decision_function_shape="ovo"))
    assert set(ensemble(member, 1).fit(X, y).decision_function(X).flat) == {0, 1}


def test_trees_tell_apart_two_rare_classes_far_out_in_one_column():
    y = np.tile([0] * 48 + [1, 2], 20)
    X = np.random.default_rng(0).normal(size=(1000, 4)) + np.outer(y, [30, 0, 0, 0])
    assert cross_val_score(ensemble(TREE), X, y, scoring="balanced_accuracy").mean() > 0.97


def test_rotation_helps_trees_on_a_diagonal():
    rng, y = np.random.default_rng(0), np.arange(150) % 2
    along, across = rng.uniform(-3, 3, 150), rng.normal(y - 0.5, 0.15)
    X = np.c_[along + across, along - across]
    plain, rotated = (cross_val_score(ensemble(TREE, subset_size=n), X, y).mean() for n in (1, 2))
    assert rotated > 0.98 > 0.94 > plain


def test_unrotated_members_have_the_same_hidden_layers_and_the_first_is_the_lone_elm(noisy):
    X, y, new = noisy
    plain, rotated = (ensemble(subset_size=size, scaling="minmax").fit(X, y) for size in (1, 3))
    assert_array_equal(plain.rotations_, [np.eye(8)] * 5)
    layers = [[m.hidden_activations(new) for m in model.estimators_] for model in (plain, rotated)]
    assert_array_equal(*layers)
    assert len({H.tobytes() for H in layers[0]}) == 5
    lone = ELMClassifier(scaling="minmax", random_state=0).fit(X, y)
    assert_array_equal(next(plain.staged_predict(new)), lone.predict(new))


@pytest.mark.parametrize("member", [ELMClassifier(6), TREE])
@pytest.mark.parametrize("seed", [int, np.random.RandomState])
def test_each_stage_is_the_ensemble_of_that_size(noisy, member, seed):
    X, y, new = noisy
    model = ensemble(member, random_state=seed(1)).fit(X, y)
    stages = zip(model.staged_predict(new), model.staged_decision_function(new), strict=True)
    for size, (labels, outputs) in enumerate(list(stages), start=1):
        smaller = ensemble(member, size, random_state=seed(1)).fit(X, y)
        assert_array_equal(labels, smaller.predict(new))
        assert_array_equal(outputs, smaller.decision_function(new))
    assert size == 5


@pytest.mark.parametrize("member", [None, TREE])
def test_any_number_of_workers_gives_the_same_bits(member):
    X, y = make_classification(2000, 20, flip_y=0.2, random_state=0)
    one, *others = (ensemble(member, n_jobs=n).fit(X, y) for n in (None, 2, 7, -1))
    for other in others:
        assert_array_equal(other.rotations_, one.rotations_)
        assert_array_equal(other.decision_function(X + 0.1), one.decision_function(X + 0.1))


@pytest.mark.parametrize("workers", [1, 3])
def test_workers_train_at_once_and_each_holds_one_rotated_copy(data, workers):
    class Watcher(DummyClassifier):
        copies: ClassVar = []
        alive: ClassVar = []
        everyone = threading.Barrier(workers, timeout=60)

        def fit(self, X, y):
            self.copies.append(weakref.ref(X.base))
            self.everyone.wait()
            self.alive.append(sum(copy() is not None for copy in self.copies))
            self.everyone.wait()
            return super().fit(X, y)

    ensemble(Watcher(), 12, n_jobs=workers).fit(*data)
    assert Watcher.alive == [workers] * 12
    assert not any(copy() is not None for copy in Watcher.copies)


@pytest.mark.parametrize("shape", [(20_000, 30), (200, 3000)])
def test_memory_is_a_few_copies_of_x_however_many_members_or_features(shape):
    X, y = np.random.default_rng(0).normal(size=shape), np.arange(shape[0]) % 2
    tracemalloc.start()
    ensemble(DummyClassifier(), 6).fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3.5 * X.nbytes


@pytest.mark.parametrize(
    "member", [None, ELMClassifier(), TREE, make_pipeline(StandardScaler(), SVC())]
)
@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_celsius_and_fahrenheit_do_not_become_an_axis_of_noise(member, dtype):
    """The second and the last member scale the rotated axes again."""
    X, y = make_classification(400, 2, n_redundant=0, random_state=0)
    celsius = 15 + 8 * X[:, 0]
    X = np.c_[celsius, 1.8 * celsius + 32, X[:, 1]]
    model = ensemble(member).fit(X[:200].astype(dtype), y[:200])
    outputs = model.decision_function(X[200:])
    assert_allclose(model.decision_function(X[200:].astype("f4")), outputs, atol=1e-4)
    assert model.score(X[200:], y[200:]) > 0.8


def test_a_member_sees_zero_on_a_flat_axis_in_training_and_in_prediction():
    seen = []

    class Recorder(DummyClassifier):
        def fit(self, X, y):
            seen.append(X)
            return super().fit(X, y)

        def predict(self, X):
            seen.append(X)
            return super().predict(X)

    celsius = np.random.default_rng(0).normal(15, 8, 50)
    X = np.c_[celsius, 1.8 * celsius + 32]
    ensemble(Recorder(), 1).fit(X, celsius > 15).predict(X.astype("f4"))
    assert [rows.any(axis=0).sum() for rows in seen] == [1, 1]


def test_the_seed_decides_the_rotations_and_lapacks_choice_of_basis_does_not(data, monkeypatch):
    """Flags that are set in one row, or in none of a sample, have equal variances."""
    X, y = np.c_[data[0], np.eye(200, 6)], data[1]
    model = ensemble(TREE, n_subsets=2)
    first, second = (model.set_params(random_state=n).fit(X, y).rotations_ for n in (1, 0))
    assert not np.allclose(first, second)
    eigh = np.linalg.eigh

    def in_another_basis(M):
        turn = ortho_group.rvs(M.shape[-1], random_state=0)
        variances, vectors = eigh(turn.T @ M @ turn)
        return variances, turn @ vectors

    monkeypatch.setattr(np.linalg, "eigh", in_another_basis)
    assert_allclose(model.fit(X, y).rotations_, second, atol=1e-8)


def test_a_small_but_real_difference_of_two_columns_is_kept():
    rng, y = np.random.default_rng(0), np.arange(400) % 2
    start = np.r_[0, 0, 1e6, 1e6, rng.uniform(0, 1e6, 396)]
    X = np.c_[start, start + 60 * y]
    assert cross_val_score(ensemble(TREE, scaling=None), X, y).mean() > 0.95


def test_a_column_in_small_units_is_kept_without_scaling():
    y = np.arange(100) % 2
    X = np.c_[1e9 * np.random.default_rng(0).normal(size=100), y]
    assert cross_val_score(ensemble(TREE, scaling=None), X, y).mean() > 0.95


@pytest.mark.parametrize("member", [None, TREE])
def test_with_only_constant_columns_the_largest_class_wins(member):
    model = ensemble(member).fit(np.ones((30, 4)), ["a"] * 10 + ["b"] * 20)
    assert model.predict([[1, 1, 1, 1], [5, 0, 2, 9]]).tolist() == ["b", "b"]


def test_rotations_too_large_to_hold_are_refused():
    X, y = np.zeros((2, 6000)), [0, 1]
    with pytest.raises(ValueError, match=r"rotations would take 120,000 x 6,000.*smaller subsets"):
        ensemble(None, 20, n_subsets=1).fit(X, y)
    model = ensemble(DummyClassifier(), 7).fit(X, y)
    with pytest.raises(ValueError, match="rotations_ would take 42,000 x 6,000"):
        _ = model.rotations_


class NeverFolded(ELMClassifier):
    """A subclass's hooks may read the rows, so it is given the rotated ones."""


@pytest.mark.parametrize("activation", ["sigmoid", "relu", "sine", "rbf"])
def test_a_rotation_folded_into_the_weights_gives_the_members_of_rotated_rows(noisy, activation):
    X, y, _ = noisy
    X = np.c_[X, X[:, 0].astype("f4"), X[:, 0], np.ones(200)]  # some axes hold only rounding
    settings = {"activation": activation, "scaling": None, "class_weight": "balanced"}
    folded, plain = (
        ensemble(kind(**settings), subset_size=6).fit(X, y) for kind in (ELMClassifier, NeverFolded)
    )
    for ours, theirs in zip(folded.estimators_, plain.estimators_, strict=True):
        assert_allclose(ours.output_weights_, theirs.output_weights_, atol=1e-9)
