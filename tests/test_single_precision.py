"""float32 products save time, and must not show in a fit to float64 rows or in any label."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import lstsq
from sklearn.datasets import make_classification

from replication import ConformalELMClassifier, ELMClassifier, ELMRegressor
from replication.core import margins, ridge, single_precision
from replication.core.features import Features
from replication.core.layer import ACTIVATIONS
from replication.core.products import normal_equations
from replication.core.rows import TALL

N = 20_000
X, y = make_classification(N, 30, random_state=0)


def definition(model, rows, targets, weights=None):
    """The outputs of SciPy's least squares, which never forms a Gram matrix."""
    H = model.hidden_activations(rows)
    weights = np.ones(len(H)) if weights is None else weights
    root, penalty = np.sqrt(weights / weights.mean()), (model.C * weights.mean()) ** -0.5
    A = np.vstack([root[:, None] * H, penalty * np.eye(model.n_hidden)])
    return H @ lstsq(A, np.r_[root * targets, np.zeros(model.n_hidden)], lapack_driver="gelsy")[0]


@pytest.fixture(autouse=True)
def on_fewer_rows(monkeypatch):
    monkeypatch.setattr(single_precision, "TRIAL_COST", 1)


@pytest.fixture
def route(monkeypatch):
    """How the last fit went: "float64", or else its number of corrections over all the rows."""
    taken, passes, solve, misfit = [], [], ridge.solve_in_float32, single_precision.misfit

    def spy(*args):
        passes.clear()
        coefs = solve(*args)
        taken[:] = ["float64" if coefs is None else passes.count(N)]
        return coefs

    def counted(H, *args):
        passes.append(H.shape[0])
        return misfit(H, *args)

    monkeypatch.setattr(ridge, "solve_in_float32", spy)
    monkeypatch.setattr(single_precision, "misfit", counted)
    return taken


def repeated(share):
    rows = np.where(np.arange(N) < share * N, 0, np.arange(N))
    return X[rows], y[rows]


def with_a_huge_row(size):
    rows = X / 4
    rows[1] *= size  # which the solver's sample does not hold
    return rows, y


RELU = {"activation": "relu", "scaling": None}
CASES = {  # the rows, the labels, the model's settings, the weights, and whether float32 will do
    "plain": (X, y, {}, None, True),
    "weighted": (X, y, {}, np.arange(N) % 3 + 0.5, True),
    "large offset": (X + 3e6, y, {}, None, None),
    "weights above float32's range": (X, y, {}, np.full(N, 1e80), True),
    "weights below it": (X, y, {"C": 1e45}, np.full(N, 1e-44), True),
    "weak penalty": (X[:, :4], y, {"C": 1e5}, None, False),
    "large offset, unscaled": (X[:, :4] + 300, y, {"scaling": None, "C": 1e3}, None, False),
    "mostly one row": (*repeated(0.97), {}, None, None),
    "a few heavy rows": (X, y, {}, np.where(np.arange(N) % 2973 == 1, 1e7, 1), False),
    "a large row": (*with_a_huge_row(3e3), RELU, None, None),
    "a huge row": (*with_a_huge_row(1e5), RELU, None, False),
}


@pytest.mark.parametrize("dtype", ["f8", "f4"])
@pytest.mark.parametrize("case", CASES)
def test_a_fit_gives_the_definition(case, dtype, route):
    rows, labels, settings, weights, harmless = CASES[case]
    rows = rows.astype(dtype)
    model = ELMClassifier(random_state=0, **settings).fit(rows, labels, weights)
    if harmless is not None:
        assert route == [(1 if dtype == "f8" else 0) if harmless else "float64"]
    tolerance = {0: 1e-4, "float64": 1e-6}.get(route[0], 1e-8)
    expected = definition(model, rows, 2 * labels - 1, weights)
    assert_allclose(model.decision_function(rows), expected, atol=tolerance, rtol=0)


@pytest.mark.parametrize("C", [0.1, 10, 1e3])
@pytest.mark.parametrize("width", [4, 10, 16])
@pytest.mark.parametrize(("dtype", "tolerance"), [("f8", 3e-8), ("f4", 2e-4)])
def test_float32_gives_way_before_its_error_shows(C, width, dtype, tolerance):
    rows = X[:, :width].astype(dtype)
    model = ELMClassifier(C=C, random_state=0).fit(rows, y)
    expected = definition(model, rows, 2 * y - 1)
    assert_allclose(model.decision_function(rows), expected, atol=tolerance, rtol=0)


def test_a_wide_layer_is_corrected_until_it_is_exact(route):
    model = ELMClassifier(600, random_state=0).fit(X[:, :16], y)
    assert route[0] in (2, 3)
    expected = definition(model, X[:, :16], 2 * y - 1)
    assert_allclose(model.decision_function(X[:, :16]), expected, atol=1e-8, rtol=0)


def test_corrections_that_stall_are_not_taken_for_converged(route, monkeypatch):
    """A Gram matrix far too large in one weak direction makes tiny steps, and leaves it wrong."""

    def spoilt(H, T, weights, dtype):
        gram, moments = normal_equations(H, T, weights)
        if H.shape[0] == N:
            weakest = np.linalg.eigh(gram)[1][:, 0]
            gram += 1e9 * np.outer(weakest, weakest)
        return gram, moments

    monkeypatch.setattr(single_precision, "normal_equations", spoilt)
    model = ELMClassifier(random_state=0).fit(X, y)
    assert_allclose(model.decision_function(X), definition(model, X, 2 * y - 1), atol=1e-8)


@pytest.mark.parametrize("size", [0, 1e-60, 1, 1e60])
def test_a_regressors_targets_may_lie_outside_float32s_range(size):
    targets = np.sin(X[:, 0])
    model = ELMRegressor(random_state=0).fit(X, np.c_[targets, size * targets])
    first, second = model.predict(X).T
    assert_allclose(second, size * first, atol=1e-8 * size, rtol=0)


def test_float32_blocks_are_summed_in_float64():
    layer = ELMClassifier(10, random_state=0).fit(X, y).hidden_layer_

    def mean_gram(copies):
        rows = np.tile(X[:TALL], (copies, 1))
        H, ones = Features(layer, rows), np.ones(len(rows))
        return normal_equations(H, ones[:, None], ones, np.float32)[0] / copies

    assert_allclose(mean_gram(50), mean_gram(1), rtol=1e-12)


def labels_of_outputs(model, rows):
    outputs = model.decision_function(rows)
    return model.classes_[1 * (outputs > 0) if outputs.ndim == 1 else outputs.argmax(axis=1)]


@pytest.mark.parametrize("estimator", [ELMClassifier, ConformalELMClassifier])
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("n_classes", [2, 3])
def test_rows_on_the_boundary_get_the_labels_of_float64(estimator, activation, n_classes):
    labels = (X[:1000, 0].argsort().argsort() * n_classes) // 1000
    model = estimator(activation=activation, random_state=0).fit(X[:1000], labels)
    left, right = X[1000:1300].copy(), X[2000:2300].copy()
    for _ in range(25):  # bisect to a margin of about 1e-8, which float32 cannot see
        middle = (left + right) / 2
        alike = labels_of_outputs(model, middle) == labels_of_outputs(model, left)
        left[alike], right[~alike] = middle[alike], middle[~alike]
    assert (labels_of_outputs(model, left) != labels_of_outputs(model, right)).mean() > 0.3
    for close in (left, right):
        rows = X[:16_000].copy()  # among clear rows, or float32 would be given up
        rows[1::50][:300] = close
        assert_array_equal(model.predict(rows), labels_of_outputs(model, rows))


@pytest.mark.parametrize("scaling", ["robust", "minmax", None])
@pytest.mark.parametrize("size", [1e-60, 1e25, 1e60])
def test_labels_of_rows_outside_float32s_range(scaling, size):
    model = ELMClassifier(activation="relu", scaling=scaling, random_state=0).fit(X[:999], y[:999])
    assert_array_equal(model.predict(size * X[:999]), labels_of_outputs(model, size * X[:999]))


@pytest.mark.parametrize("C", [1e-60, np.inf])
def test_labels_of_tiny_and_of_huge_output_weights(C):
    model = ELMClassifier(C=C, random_state=0).fit(X[:999, :3], y[:999])
    assert_array_equal(model.predict(X[:, :3]), labels_of_outputs(model, X[:, :3]))


def test_few_labels_need_float64(monkeypatch):
    model, counts, multiply = ELMClassifier(random_state=0).fit(X, y), [], margins.multiply

    def counted(H, coefs):
        counts.append(H.shape[0])
        return multiply(H, coefs)

    monkeypatch.setattr(margins, "multiply", counted)
    model.predict(X)
    assert 0 < sum(counts) < N / 50


def test_labels_follow_a_subclasses_own_outputs():
    class Eager(ELMClassifier):
        def decision_function(self, X):
            return super().decision_function(X) + 100

    assert Eager(random_state=0).fit(X[:999], y[:999]).predict(X[:999]).all()
