import numpy as np
import pytest
import skfuzzy
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from replication.methods.fcm import fuzzy_cmeans, memberships


def random_start(n_clusters, n_rows, seed=0):
    return np.random.default_rng(seed).dirichlet(np.ones(n_clusters), n_rows).T


@given(st.integers(1, 9), st.floats(1.2, 4), st.integers(1, 60), st.integers(0, 99))
def test_it_follows_scikit_fuzzy_from_the_same_start(n_clusters, m, steps, seed):
    X = np.random.default_rng(seed).normal(size=(80, 3))
    start = random_start(n_clusters, 80, seed)
    centres, squares = fuzzy_cmeans(X, start, m, steps, tol=0)
    their_centres, their_memberships, _, distances, *_ = skfuzzy.cmeans(
        X.T, n_clusters, m, error=0, maxiter=steps, init=start
    )
    assert_allclose(centres, their_centres, atol=1e-8)
    assert_allclose(np.sqrt(squares), distances, atol=1e-8)
    assert_allclose(memberships(squares, m), their_memberships, atol=1e-8)


@pytest.mark.parametrize("tol", [1e-2, 1e-5])
def test_it_stops_at_the_first_small_move_of_the_objective(data, tol):
    X, start = data[0], random_start(3, 200)
    objectives = skfuzzy.cmeans(X.T, 3, 2, error=0, maxiter=500, init=start)[4]
    steps = np.flatnonzero(np.abs(np.diff(objectives)) < tol)[0] + 2
    expected = skfuzzy.cmeans(X.T, 3, 2, error=0, maxiter=steps, init=start)[0]
    assert_allclose(fuzzy_cmeans(X, start, 2, 500, tol)[0], expected, atol=1e-10)


def test_memberships_by_hand():
    """The columns: at distances 1, 2, 2; on one centre; on two centres that coincide."""
    squares = np.array([[1.0, 0, 0], [4, 9, 0], [4, 1, 5]])
    assert_allclose(memberships(squares, 2).T, [[4 / 6, 1 / 6, 1 / 6], [1, 0, 0], [0.5, 0.5, 0]])


@pytest.mark.parametrize("m", [1 + 1e-12, 1.001, 2, 1000])
@pytest.mark.parametrize("unit", [1e-100, 1e3, 1e100])
def test_memberships_stay_finite_and_sum_to_one(data, m, unit):
    centres, squares = fuzzy_cmeans(data[0] * unit, random_start(15, 200), m, 100, 1e-5)
    assert np.isfinite(centres).all()
    assert_allclose(memberships(squares, m).sum(axis=0), 1)


def test_a_cluster_that_loses_its_rows_keeps_its_centre():
    X = np.array([[0.0], [1], [10], [12]])
    start = np.array([[1, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]], dtype=float)
    centres, squares = fuzzy_cmeans(X, start, 1.001, 100, 1e-5)
    assert_allclose(centres[:, 0], [0.5, 5.5, 11])
    assert_array_equal(squares.argmin(axis=0), [0, 0, 2, 2])


def test_centres_that_start_together_stay_at_the_mean(data):
    centres, squares = fuzzy_cmeans(data[0], np.full((4, 200), 0.25), 2, 1, 1e-5)
    assert_allclose(centres, np.tile(data[0].mean(axis=0), (4, 1)))
    assert_allclose(memberships(squares, 2), 0.25)
