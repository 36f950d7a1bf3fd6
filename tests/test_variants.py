"""The regressor, the kernel ELM and the activations, against scikit-learn and the textbook."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.base import clone
from sklearn.datasets import load_digits, load_iris, make_friedman1
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict, cross_val_score
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

import replication as rp
from replication import ELMClassifier, ELMRegressor, KernelELMClassifier, penalty_path

ACTIVATIONS = ["sigmoid", "tanh", "relu", "sine", "rbf"]
every_activation = pytest.mark.parametrize("activation", ACTIVATIONS)
every_kernel = pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
WEIGHTS = np.random.default_rng(0).uniform(0.2, 3, 200)


@every_activation
def test_a_node_is_the_textbooks(data, activation):
    X, y = data
    model = ELMClassifier(50, activation=activation, scaling="minmax", random_state=0).fit(X, y)
    Z, drawn = minmax_scale(X, (-1, 1)), np.random.RandomState(0).uniform(-1, 1, (50, 7))
    sums = Z @ drawn[:, 1:].T + drawn[:, 0]
    bumps = np.exp(-(1 + drawn[:, 0]) * 2 / 6 * cdist(Z, drawn[:, 1:], "sqeuclidean"))
    expected = [expit(sums), np.tanh(sums), sums.clip(min=0), np.sin(sums), bumps]
    assert_allclose(
        model.hidden_activations(X), expected[ACTIVATIONS.index(activation)], atol=1e-12
    )


@every_activation
@pytest.mark.parametrize("n_hidden", [20, 300])
@pytest.mark.parametrize("estimator", [ELMClassifier, rp.OSELMClassifier])
def test_every_activation_gives_ridge_on_its_h(data, estimator, n_hidden, activation):
    X, y = data
    model = estimator(n_hidden, C=4, activation=activation, random_state=0).fit(X, y, WEIGHTS)
    H = model.hidden_activations(X)
    expected = RidgeClassifier(1 / 4, fit_intercept=False).fit(H, y, WEIGHTS).decision_function(H)
    assert_allclose(model.decision_function(X), expected, atol=1e-7)
    assert_allclose(penalty_path(model, X, y, [1, 4], WEIGHTS).decision_function(X)[1], expected)


@every_activation
@pytest.mark.parametrize(
    "estimator", [rp.CSDELMClassifier, rp.ConformalELMClassifier, rp.OSELMClassifier, ELMRegressor]
)
def test_every_estimator_with_one_layer_takes_the_activation(data, estimator, activation):
    X, y = data
    options = {"activation": activation, "random_state": 0}
    expected = ELMClassifier(**options).fit(X, y).hidden_activations(X)
    assert_array_equal(estimator(**options).fit(X, y).hidden_activations(X), expected)


@every_activation
def test_every_activation_learns_from_many_columns(activation):
    X, y = load_digits(return_X_y=True)
    model = ELMClassifier(activation=activation, random_state=0)
    assert model.fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.92


@every_activation
def test_float32_rows_give_the_same_fit_with_every_activation(activation):
    X, y = make_friedman1(70_000, 20, random_state=0)
    model, single = ELMRegressor(60, C=1, activation=activation, random_state=0), X.astype("f4")
    expected = clone(model).fit(single.astype(float), y).predict(single)
    assert_allclose(model.fit(single, y).predict(single), expected, atol=2e-3)


def numbers(X, n_targets):
    """Far from 0, so that a penalised intercept would show."""
    targets = 1e4 + np.c_[X[:, 0] * X[:, 1], np.sin(X[:, 2])]
    return targets[:, :n_targets] if n_targets else targets[:, 0]


@every_activation
@pytest.mark.parametrize("n_hidden", [20, 200, 300])
@pytest.mark.parametrize("n_targets", [0, 1, 2])
@pytest.mark.parametrize("C", [0.01, 1e4])
def test_the_regressor_is_ridge_with_an_intercept(data, C, n_targets, n_hidden, activation):
    X, y = data[0], numbers(data[0], n_targets)
    model = ELMRegressor(n_hidden, C=C, activation=activation, random_state=0).fit(X, y, WEIGHTS)
    H = model.hidden_activations(X)
    ridge = Ridge(1 / C, solver="svd").fit(H, y, WEIGHTS)
    assert_allclose(model.predict(X), ridge.predict(H).reshape(y.shape), atol=1e-6, rtol=0)
    assert_allclose(model.intercept_, ridge.intercept_, atol=1e-4, rtol=0)


def test_the_regressor_with_no_penalty_passes_through_its_rows(data):
    X, y = data[0][:30], numbers(data[0][:30], 2)
    assert_allclose(ELMRegressor(C=np.inf, random_state=0).fit(X, y).predict(X), y, rtol=1e-10)


@pytest.mark.parametrize("n_hidden", [5, 20, 60])
@pytest.mark.parametrize("n_targets", [0, 2])
@pytest.mark.parametrize("Cs", [[30], [0.1, 30], [30, 1e13]])
@pytest.mark.parametrize("groups", [None, np.arange(40) % 7])
def test_the_regressors_path_equals_real_refits(data, groups, Cs, n_targets, n_hidden):
    X, y, weights = data[0][:40], numbers(data[0][:40], n_targets), WEIGHTS[:40]
    model = ELMRegressor(n_hidden, C=30, random_state=0)
    path, i = penalty_path(model, X, y, Cs, weights, groups=groups), Cs.index(30)
    H = model.fit(X, y, weights).hidden_activations(X)
    folds = {"cv": LeaveOneGroupOut(), "groups": np.arange(40) if groups is None else groups}
    expected = cross_val_predict(Ridge(1 / 30), H, y, params={"sample_weight": weights}, **folds)
    assert_allclose(path.loo_predictions[i], expected, atol=1e-7, rtol=0)
    assert_allclose(path.predict(X)[i], model.predict(X), atol=1e-7, rtol=0)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["low", "high"] * 100, "text or dates"),
        (pd.Series(["low", "high"] * 100), "text or dates"),
        (pd.date_range("2020", periods=200), "text or dates"),
        ([1.0] * 199 + [np.nan], "missing"),
        ([1.0] * 199 + [np.inf], "infinity"),
    ],
)
def test_the_regressor_names_bad_targets(data, y, message):
    with pytest.raises(ValueError, match=message):
        ELMRegressor().fit(data[0], y)


@every_kernel
@pytest.mark.parametrize("gamma", [0.7, None])
@pytest.mark.parametrize("n_rows", [70, 150], ids=["two classes", "three classes"])
def test_the_kernel_elm_is_kernel_ridge_on_signed_targets(kernel, gamma, n_rows):
    X, y = (part[:n_rows] for part in load_iris(return_X_y=True))
    weights, options = WEIGHTS[:n_rows], {"kernel": kernel, "gamma": gamma}
    model = KernelELMClassifier(C=4, class_weight={1: 3}, scaling="minmax", **options)
    Z, T = minmax_scale(X, (-1, 1)), 2 * np.eye(3)[y] - 1 if n_rows > 100 else 2 * y - 1
    expected = KernelRidge(1 / 4, **options).fit(Z, T, weights * np.where(y == 1, 3, 1)).predict(Z)
    assert_allclose(model.fit(X, y, weights).decision_function(X), expected, atol=1e-8)


def test_the_default_gamma_is_the_svms_on_centred_columns(data):
    X, y = data[0] - data[0].mean(axis=0), data[1]
    expected = SVC().fit(X, y)._gamma
    assert KernelELMClassifier(scaling=None).fit(X, y).hidden_layer_.gamma == pytest.approx(
        expected
    )


@every_kernel
@pytest.mark.parametrize("Cs", [[30], [0.1, 30], [30, 1e15]])
@pytest.mark.parametrize("groups", [None, np.arange(40) % 7])
def test_the_kernel_elms_path_equals_real_refits(data, groups, Cs, kernel):
    X, y, weights = data[0][:40], data[1][:40], WEIGHTS[:40]
    model = KernelELMClassifier(C=30, kernel=kernel, gamma=0.2, scaling=None)
    path, i = penalty_path(model, X, y, Cs, weights, groups=groups), Cs.index(30)
    folds = {"cv": LeaveOneGroupOut(), "groups": np.arange(40) if groups is None else groups}
    ridge = KernelRidge(1 / 30, kernel=kernel, gamma=0.2)
    expected = cross_val_predict(ridge, X, 2 * y - 1, params={"sample_weight": weights}, **folds)
    assert_allclose(path.loo_outputs[i], expected, atol=1e-7)
    expected = model.fit(X, y, weights).decision_function(X + 0.1)
    assert_allclose(path.decision_function(X + 0.1)[i], expected, atol=1e-7)


def test_the_kernel_elm_with_no_penalty_and_a_singular_kernel_is_least_squares(data):
    X, y = data
    model = KernelELMClassifier(C=np.inf, kernel="linear", scaling=None).fit(X, y)
    assert_allclose(model.decision_function(X), X @ np.linalg.lstsq(X, 2 * y - 1)[0], atol=1e-8)


def test_a_large_offset_does_not_move_the_unscaled_rbf_kernel(data):
    X, y = data
    expected = KernelELMClassifier(scaling=None).fit(X, y).decision_function(X)
    found = KernelELMClassifier(scaling=None).fit(X + 1e8, y).decision_function(X + 1e8)
    assert_allclose(found, expected, atol=1e-5)


def test_a_variants_senseless_weights_are_refused(data):
    class Forgetful(ELMClassifier):
        def _row_weights(self, H, y, weights):
            pass

    with pytest.raises(ValueError, match="_row_weights needs one number for each of 200 rows"):
        Forgetful().fit(*data)


def test_one_wild_cell_does_not_spoil_the_kernel_elm():
    X, y = (part.to_numpy().copy() for part in rp.load_dataset("yeast3"))
    clean = cross_val_score(KernelELMClassifier(), X, y, scoring="balanced_accuracy").mean()
    X[0, 2] = 99999
    wild = cross_val_score(KernelELMClassifier(), X, y, scoring="balanced_accuracy").mean()
    assert wild > clean - 0.02 > 0.75


def test_a_kernel_matrix_that_cannot_fit_is_refused_with_the_cure(monkeypatch):
    X, y = np.zeros((10**6, 1)), np.arange(10**6) % 2
    with pytest.raises(ValueError, match=r"1,000,000 rows needs about 8,00\d.0 GB.*ELMClassifier"):
        KernelELMClassifier().fit(X, y)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2e8))
    with pytest.raises(ValueError, match="kernel matrix of 3,000 rows"):
        penalty_path(KernelELMClassifier(), X[:3000], y[:3000], [1, 10])
