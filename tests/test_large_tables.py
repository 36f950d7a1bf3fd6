"""What only many rows bring out: sampled quantiles, the solver's routes, and the memory check."""

import tracemalloc
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
import scipy.linalg
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.datasets import make_classification

from replication import ELMClassifier, OSELMClassifier, penalty_path
from replication.core.scaler import fit_scaler

N = 70_000
X, y = make_classification(N, 30, random_state=0)


def definition(model, X, y, weights):
    """The outputs of a least-squares fit by SciPy, on H as the textbook has it."""
    layer, root = model.hidden_layer_, np.sqrt(weights)[:, None]
    H = expit(layer.scaler(X) @ layer.weights + layer.biases)
    A = np.vstack([root * H, np.eye(model.n_hidden) / np.sqrt(model.C)])
    B = np.r_[root[:, 0] * (2 * y - 1), np.zeros(model.n_hidden)]
    return H @ scipy.linalg.lstsq(A, B, lapack_driver="gelsy")[0]


@pytest.mark.parametrize("estimator", [ELMClassifier, OSELMClassifier])
@pytest.mark.parametrize("C", [1, 1e4, 1e7, 1e9, np.inf])
@pytest.mark.parametrize("width", [3, 30], ids=["ill-conditioned", "well-conditioned"])
def test_every_route_through_the_solver_gives_the_definition(estimator, C, width):
    rows, labels = X[:8000, :width], y[:8000]
    weights = np.random.default_rng(0).uniform(0.1, 2, 8000)
    model = estimator(60, C=C, random_state=0).fit(rows, labels, weights)
    expected = definition(model, rows, labels, weights)
    assert_allclose(model.decision_function(rows), expected, atol=3e-7, rtol=0)


@pytest.mark.parametrize("n_classes", [3, 9, 10, 40])
def test_fewer_or_more_classes_than_nodes(n_classes):
    labels, weights = np.arange(N) % n_classes, np.random.default_rng(0).uniform(0.1, 2, N)
    model = ELMClassifier(10, random_state=0).fit(X, labels, weights)
    last = definition(model, X, labels == n_classes - 1, weights)
    assert_allclose(model.decision_function(X)[:, -1], last, atol=1e-9)


def test_a_stream_of_large_and_small_chunks_is_the_batch_fit():
    model = OSELMClassifier(50, scaling=None, random_state=0)
    for rows in np.split(np.arange(9000), [3, 3000, 3010, 8000]):
        model.partial_fit(X[rows], y[rows], classes=[0, 1])
    expected = definition(model, X[:9000], y[:9000], np.ones(9000))
    assert_allclose(model.decision_function(X[:9000]), expected, atol=1e-9)


def test_a_node_that_is_nearly_off_keeps_its_digits():
    """The products are summed for 2H - 1, where such a node's are lost beside 1."""
    rows, model = X[:500, :1] / 4, ELMClassifier(1, C=np.inf, scaling=None, random_state=0)
    rows = rows - 15 / model.fit(rows, y[:500]).hidden_layer_.weights[0]
    expected = definition(model.fit(rows, y[:500]), rows, y[:500], np.ones(500))
    assert_allclose(model.decision_function(rows), expected, rtol=1e-6)


def test_the_sampled_range_is_close_to_the_exact_one():
    rng = np.random.default_rng(0)
    periodic = np.tile(np.r_[np.zeros(6), 50], N // 7) + rng.random(N)  # 7 rows to a sampled one
    table = np.c_[rng.standard_cauchy(N), np.sort(rng.lognormal(size=N)), periodic]
    weights = np.where(table[:, 0] > 0, 5.0, 1)
    for copies in (np.ones(N), weights):
        low, high = np.quantile(table, [0.05, 0.95], axis=0, weights=copies, method="inverted_cdf")
        scaler = fit_scaler(table, copies, "robust")
        assert_allclose(scaler.low, np.maximum(2 * low - high, table.min(axis=0)), rtol=0.12)
        assert_allclose(scaler.high, np.minimum(2 * high - low, table.max(axis=0)), rtol=0.12)


@pytest.mark.parametrize("order", "CF")
def test_values_that_the_sample_misses_still_count(order):
    table = np.zeros((N, 12), order=order)
    table[np.arange(10) * 6007 + 1, np.arange(10)] = np.arange(1, 11)  # one cell in each column
    table[::40, 10], table[-1, 10] = 3, 1e9  # often enough for the sample, and a wild cell
    table[:, 11], table[-2, 11] = np.linspace(0, 1, N), -0.5
    scaler = fit_scaler(table, np.ones(N), "robust")
    assert_array_equal(scaler.high, [*range(1, 11), 3, 1])
    assert_array_equal(scaler.low, [0] * 11 + [-0.5])


def test_a_few_rare_values_all_count():
    rng = np.random.default_rng(0)
    rare = rng.lognormal(0, 2, 41)
    table = np.column_stack([rng.permutation(np.r_[rare, np.zeros(N - 41)]) for _ in range(8)])
    high = fit_scaler(table, np.ones(N), "robust").high
    assert_array_equal(high, rare[rare <= 3 * np.median(rare)].max())


@pytest.mark.parametrize("n_rows", [4000, N])
@pytest.mark.parametrize("share", [0.048, 0.05, 0.052, 0.06, 0.24, 0.26])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_mostly_zero_columns_range_does_not_collapse_at_any_share(n_rows, share, sign):
    """At just over 5%, the 95% quantile is the least of the other values."""
    rng = np.random.default_rng(0)
    column = np.where(np.arange(n_rows) < share * n_rows, rng.lognormal(0, 2, n_rows), 0)
    table = sign * np.column_stack([rng.permutation(column) for _ in range(8)])
    scaler = fit_scaler(table, np.ones(n_rows), "robust")
    assert (scaler.high - scaler.low > 1.5 * np.median(column[column > 0])).all()


def test_numbers_whose_sum_overflows_are_not_taken_for_infinite():
    huge = (X[:300] + 10).astype("f4") * np.float32(1e37)
    assert ELMClassifier(random_state=0).fit(huge, y[:300]).score(huge, y[:300]) > 0.9


def test_what_is_refused_depends_on_the_free_memory(monkeypatch):
    model = ELMClassifier(500, random_state=0).fit(X[:600], y[:600])
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2e8))
    with pytest.raises(ValueError, match=r"^H needs about 0.3 GB of memory, and 0.2 GB is free"):
        model.hidden_activations(X)
    with pytest.raises(ValueError, match="A path over 500 values of C needs"):
        penalty_path(model, X, y, np.arange(1, 501))
    with pytest.raises(ValueError, match=r"70,000 classes needs .* identifier"):
        model.fit(X, np.arange(N))
    with pytest.raises(ValueError, match="50,000 hidden units to 1,000 rows"):  # H is whole
        ELMClassifier(50_000).fit(X[:1000], y[:1000])
    with pytest.raises(ValueError, match="so weak a penalty"):
        ELMClassifier(100_000, C=np.inf).fit(X[:100, :1], y[:100])


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, csr_array])
@pytest.mark.parametrize("weighted", [False, True])
def test_each_column_of_a_wide_table_gets_the_range_of_the_definition(form, weighted):
    """Most are settled by counting, others by sorting, and mostly-zero ones by their rare cells."""
    rng = np.random.default_rng(0)
    rare = rng.lognormal(0, 2, (2001, 40)) * (rng.random((2001, 40)) < np.linspace(0.002, 0.04, 40))
    table = np.hstack([rng.standard_t(np.linspace(3, 40, 160), (2001, 160)), rare])
    weights = rng.uniform(1, 3, 2001) if weighted else np.ones(2001)

    def quantile(values, level, weights):
        return np.quantile(values, level, axis=0, weights=weights, method="inverted_cdf")

    low, high = quantile(table, [0.05, 0.95], weights)
    low, high = np.maximum(2 * low - high, table.min(0)), np.minimum(2 * high - low, table.max(0))
    assert 20 < np.count_nonzero(high[:160] == table.max(axis=0)[:160]) < 140
    for j, cells in enumerate(rare.T, start=160):
        high[j] = cells[cells <= 3 * quantile(cells[cells > 0], 0.5, weights[cells > 0])].max()
    scaler = fit_scaler(form(table), weights, "robust")
    assert_allclose([scaler.low, scaler.high], [low, high], rtol=1e-12)


def test_the_rare_values_of_light_rows_set_their_own_columns_range():
    table, weights = np.zeros((100, 2)), np.ones(100)
    table[:3, 0], table[3:8, 1], weights[3:8] = 1, [1, 50, 50, 50, 50], 1e-17
    assert_array_equal(fit_scaler(table, weights, "robust").high, [1, 50])


def test_a_frame_with_flags_among_its_numbers_is_copied_once():
    frame = pd.DataFrame(X).add_prefix("x").assign(flag=y > 0)
    model = ELMClassifier(10).fit(frame[:100], y[:100])
    tracemalloc.start()
    model.predict(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * X.nbytes


def test_words_that_never_repeat_are_suspected_of_being_no_classes():
    with pytest.warns(UserWarning, match="number of unique classes"):
        ELMClassifier(10).fit(X[:60], pd.Series(range(60)).map("row {}".format))
