"""Each closed form against its slow definition."""

import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

from replication import ELMClassifier, solve_ridge
from replication.core import ridge, rows
from replication.core.features import Features
from replication.core.leave_out import ridge_path
from replication.core.products import multiply

shapes = st.tuples(st.integers(2, 25), st.integers(1, 25), st.integers(1, 3))
seeds = st.integers(0, 1000)


def problem(shape, seed):
    n_rows, n_hidden, n_outputs = shape
    rng = np.random.default_rng(seed)
    H, T = rng.random((n_rows, n_hidden)), rng.normal(size=(n_rows, n_outputs))
    return H, T, rng.uniform(0.1, 5, n_rows)


def definition(H, T, weights, C):
    """The objective as one least-squares problem, with the penalty as extra rows."""
    root, n_hidden = np.sqrt(weights)[:, None], H.shape[1]
    A = np.vstack([root * H, np.eye(n_hidden) / np.sqrt(C)])
    B = np.vstack([root * T, np.zeros((n_hidden, T.shape[1]))])
    return scipy.linalg.lstsq(A, B, lapack_driver="gelsy")[0]


def refits(H, T, weights, C):
    others = ~np.eye(len(H), dtype=bool)
    return [h @ definition(H[k], T[k], weights[k], C) for h, k in zip(H, others, strict=True)]


@given(shapes, seeds, st.floats(1e-3, 1e4), st.sampled_from([None, "N x N", "L x L"]))
def test_both_forms_minimise_the_objective(shape, seed, C, form):
    H, T, weights = problem(shape, seed)
    assert_allclose(solve_ridge(H, T, weights, C, form), definition(H, T, weights, C), atol=1e-7)


def test_agrees_with_scikit_learn():
    H, T, weights = problem((50, 10, 2), 0)
    expected = Ridge(alpha=1 / 7, fit_intercept=False).fit(H, T, weights).coef_.T
    assert_allclose(solve_ridge(H, T, weights, 7), expected)


@given(shapes, seeds, st.sampled_from(["N x N", "L x L"]))
def test_no_penalty_is_the_pseudo_inverse_even_at_low_rank(shape, seed, form):
    H, T, weights = problem(shape, seed)
    H = np.hstack([H, H[:, :1]])
    root = np.sqrt(weights)[:, None]
    expected = np.linalg.pinv(root * H, rcond=1e-12) @ (root * T)
    assert_allclose(solve_ridge(H, T, weights, np.inf, form), expected, atol=1e-7)


@pytest.mark.parametrize("C", [3.0, np.inf])
def test_many_blocks_give_the_result_of_one(monkeypatch, C):
    monkeypatch.setattr(rows, "TALL", 7)
    H, T, weights = problem((103, 10, 2), 0)
    coefs = solve_ridge(H, T, weights, C)
    assert_allclose(coefs, definition(H, T, weights, C), atol=1e-10)
    assert_allclose(multiply(Features.of(H), coefs), H @ coefs)


@pytest.mark.parametrize(("n_rows", "used"), [(9, 9), (10, 10), (11, 10)])
def test_the_smaller_system_is_solved(monkeypatch, n_rows, used):
    sizes, factor = [], ridge.cholesky
    monkeypatch.setattr(ridge, "cholesky", lambda G, C, _: sizes.append(len(G)) or factor(G, C))
    solve_ridge(*problem((n_rows, 10, 1), 0), 1.0)
    assert sizes == [used]


@given(shapes, seeds)
def test_path_and_leave_one_out_equal_refits(shape, seed):
    H, T, weights = problem(shape, seed)
    Cs = np.array([0.01, 1, 300])
    path = ridge_path(Features.of(H), T, weights, Cs)
    coefs, leave_one_out = path.coefs, path.left_out()
    for i, C in enumerate(Cs):
        assert_allclose(coefs[:, i], definition(H, T, weights, C), atol=1e-7)
        assert_allclose(leave_one_out[:, i], refits(H, T, weights, C), atol=1e-6)


@pytest.mark.parametrize("n_hidden", [40, 120])
@pytest.mark.parametrize(("C", "light"), [(2.0**24, 1), (2.0**24, 2.0**-34), (1e14, 1)])
@pytest.mark.parametrize("others", [[], [1.0]], ids=["one C", "a path"])
def test_weak_penalties_and_extreme_weights_on_a_real_hidden_layer(n_hidden, C, light, others):
    """Sigmoids of two inputs are nearly dependent, so a Gram matrix loses most of its digits."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(80, 2)), np.arange(80) % 4 == 0
    H = ELMClassifier(n_hidden, random_state=0).fit(X, y).hidden_activations(X)
    T, weights = np.where(y, 1.0, -1.0)[:, None], np.where(y, 1, light)
    expected = H @ definition(H, T, weights, C)
    path = ridge_path(Features.of(H), T, weights, np.array([C, *others]))
    coefs, leave_one_out = path.coefs, path.left_out()
    close = {"atol": 1e-3, "rtol": 1e-3}
    assert_allclose(H @ solve_ridge(H, T, weights, C), expected, **close)
    assert_allclose(H @ coefs[:, 0], expected, **close)
    assert_allclose(leave_one_out[:, 0], refits(H, T, weights, C), **close)


@pytest.mark.parametrize("form", ["N x N", "L x L"])
def test_the_correction_step_wins_back_the_digits_that_a_gram_matrix_loses(form):
    """Uncorrected, the outputs are off by about 1e-5."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 3)), rng.random(200) < 0.3
    H = ELMClassifier(100, random_state=0).fit(X, y).hidden_activations(X)
    T, weights = np.where(y, 1.0, -1.0)[:, None], np.ones(200)
    expected = H @ definition(H, T, weights, 2e7)
    assert_allclose(H @ solve_ridge(H, T, weights, 2e7, form), expected, atol=2e-6, rtol=0)
