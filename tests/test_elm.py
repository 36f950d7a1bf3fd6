import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import minmax_scale

from replication import CSDELMClassifier, ELMClassifier, penalty_path
from replication.core.scaler import fit_scaler


def test_the_hidden_layer_is_the_papers(data):
    X, y = data
    model = ELMClassifier(500, scaling="minmax", random_state=0).fit(X, y)
    weights, biases = model.hidden_layer_.weights, model.hidden_layer_.biases
    assert_allclose(model.hidden_activations(X), expit(minmax_scale(X, (-1, 1)) @ weights + biases))
    for values in (weights, biases):
        assert_allclose(np.quantile(values, [0, 0.25, 0.75, 1]), [-1, -0.5, 0.5, 1], atol=0.1)


@pytest.mark.parametrize("n_hidden", [20, 300])
@pytest.mark.parametrize("class_weight", [None, "balanced", {1: 5}])
@pytest.mark.parametrize("n_rows", [70, 120], ids=["two classes", "three classes"])
def test_equals_scikit_learns_ridge_classifier_on_h(n_hidden, class_weight, n_rows):
    X, y = (part[:n_rows] for part in load_iris(return_X_y=True))
    model = ELMClassifier(n_hidden, C=4, class_weight=class_weight, random_state=0).fit(X, y)
    H = model.hidden_activations(X)
    ridge = RidgeClassifier(1 / 4, fit_intercept=False, class_weight=class_weight).fit(H, y)
    assert_allclose(model.decision_function(X), ridge.decision_function(H), atol=1e-8)
    assert_array_equal(model.predict(X), ridge.predict(H))


@given(
    st.integers(0, 1000),
    st.sampled_from(["robust", "minmax", None]),
    st.sampled_from([None, "balanced"]),
    st.sampled_from([10, 80, 300]),
)
def test_a_weight_is_a_count_of_copies(seed, scaling, class_weight, n_hidden):
    rng = np.random.default_rng(seed)
    X, y, copies = rng.standard_cauchy((60, 3)), np.arange(60) % 3, rng.integers(0, 4, 60)
    X[8:, 0] = 0
    model = ELMClassifier(n_hidden, class_weight=class_weight, scaling=scaling, random_state=0)
    repeated = clone(model).fit(X.repeat(copies, axis=0), y.repeat(copies))
    weighted = model.fit(X, y, copies)
    assert_allclose(weighted.decision_function(X), repeated.decision_function(X), atol=1e-7)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1] * 199 + [-2], "not negative; row 199 has -2"),
        ([np.nan] * 200, "finite"),
        ([0] * 200, "zero for every row"),
        ([1] * 3, "each of 200 rows"),
    ],
)
def test_bad_weights(data, weights, message):
    with pytest.raises(ValueError, match=message):
        ELMClassifier().fit(*data, sample_weight=weights)


def test_the_robust_range_worked_by_hand():
    tame = np.arange(1.0, 101)
    wild = np.r_[tame[:-1], 1e300]  # 5% and 95% are 5 and 95, so the top is 95 + 90
    counts = np.r_[np.zeros(96), 2, 2, 4, 99999]  # 4 is the last within 3 times the median, 2
    noise = np.where(tame > 50, 0.3, 0.1 + 0.2)
    X = np.c_[tame, wild, counts, noise]
    scaler = fit_scaler(X, np.ones(100), "robust")
    assert_allclose([scaler.low[:3], scaler.high[:3]], [[1, 1, 0], [100, 185, 4]])
    far = [1e300 / 92, 99997 / 2]  # past the range, z becomes 1 + ln z
    assert_allclose(scaler(X)[[0, -1]], [[-1, -1, -1, 0], [1, *(1 + np.log(far)), 0]])
    assert_allclose(scaler.invert(scaler(X)), X)


@pytest.mark.parametrize("estimator", [ELMClassifier, CSDELMClassifier])
@pytest.mark.parametrize("n_rows", [70, 120], ids=["two classes", "three classes"])
def test_the_path_equals_separate_fits(estimator, n_rows):
    X, y = (part[:n_rows] for part in load_iris(return_X_y=True))
    y, Cs, model = np.array(list("zyx"))[y], [100, 0.01, 1], estimator(100, random_state=0)
    path = penalty_path(model, X, y, Cs)
    assert not hasattr(model, "classes_")
    for C, outputs, labels in zip(Cs, path.decision_function(X), path.predict(X), strict=True):
        model.set_params(C=C).fit(X, y)
        assert_allclose(outputs, model.decision_function(X), atol=1e-7)
        assert_array_equal(labels, model.predict(X))


@pytest.mark.parametrize("n_hidden", [10, 60])
def test_leave_one_out_equals_real_refits(data, n_hidden):
    X, y, weights = data[0][:40], data[1][:40], np.linspace(0.5, 3, 40)
    model = ELMClassifier(n_hidden, C=50, scaling=None, random_state=0)
    path = penalty_path(model, X, y, [1, 50], weights)
    for i, kept in enumerate(~np.eye(40, dtype=bool)):
        model.fit(X[kept], y[kept], weights[kept])
        assert path.loo_outputs[1, i] == pytest.approx(model.decision_function(X[[i]])[0])
        assert path.loo_predictions[1, i] == model.predict(X[[i]])[0]


@pytest.mark.parametrize("Cs", [[], [0], [np.inf], [np.nan], 1.0])
def test_bad_penalties(data, Cs):
    with pytest.raises(ValueError, match="Cs must"):
        penalty_path(ELMClassifier(), *data, Cs)
