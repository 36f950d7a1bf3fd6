"""A stream against the batch fit, which shares none of its algebra, and against Liang et al."""

import pickle
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import train_test_split

from replication import ELMClassifier, OSELMClassifier, load_dataset, penalty_path
from replication.methods.online.recursions import PrintedRecursion, QRRecursion


def stream(model, X, y, size):
    for start in range(0, len(X), size):
        model.partial_fit(X[start : start + size], y[start : start + size], np.unique(y))
    return model


def batch_twin(model):
    shared = ELMClassifier().get_params()
    return ELMClassifier(**{name: getattr(model, name) for name in shared})


def assert_same_outputs(model, expected, X, tolerance=1e-6):
    assert_allclose(model.decision_function(X), expected.decision_function(X), 0, tolerance)


def train_and_test(name):
    X, y = load_dataset(name)
    X, y = X.to_numpy(float), y.to_numpy()
    return train_test_split(X, y, stratify=y, random_state=0)


@settings(max_examples=150)
@given(
    seed=st.integers(0, 1000),
    sizes=st.lists(st.just(1) | st.integers(1, 40), min_size=4, max_size=12),
    n_hidden=st.integers(1, 60),
    log_C=st.integers(-3, 9),
    n_classes=st.integers(2, 4),
    by_class=st.booleans(),
    weighted=st.booleans(),
    class_weight=st.sampled_from([None, {0: 0.5, 1: 7}]),
    begin_with_fit=st.booleans(),
    pickle_at=st.integers(0, 11),
)
def test_any_chunking_equals_the_batch_fit(
    seed, sizes, n_hidden, log_C, n_classes, by_class, weighted, class_weight, begin_with_fit,
    pickle_at,
):  # fmt: skip
    rng, n_rows = np.random.default_rng(seed), sum(sizes)
    X, y = rng.uniform(-1, 1, (n_rows, 4)), rng.permutation(n_rows) % n_classes
    y = np.sort(y) if by_class else y
    weights = rng.choice([0, 0.01, 1, 30], n_rows) if weighted else np.ones(n_rows)
    weights[np.unique(y, return_index=True)[1]] = 1  # the batch fit must see every class
    model = OSELMClassifier(
        n_hidden, C=10.0**log_C, class_weight=class_weight, scaling=None, random_state=seed
    )
    chunks = np.split(np.arange(n_rows), np.cumsum(sizes)[:-1])
    if begin_with_fit:
        while len(set(y[chunks[0]])) < n_classes:
            chunks[:2] = [np.concatenate(chunks[:2])]
        first = chunks.pop(0)
        model.fit(X[first], y[first], weights[first])
    for number, rows in enumerate(chunks):
        model.partial_fit(X[rows], y[rows], range(n_classes), weights[rows])
        if number == pickle_at:
            model = pickle.loads(pickle.dumps(model))
    batch = batch_twin(model).fit(X, y, weights)
    assert_same_outputs(model, batch, np.vstack([X, rng.uniform(-1, 1, (20, 4))]))
    assert model.n_samples_seen_ == np.count_nonzero(weights)


@pytest.mark.parametrize(("scaling", "n_hidden"), [(None, 20), ("robust", 200)])
def test_iris_in_its_stored_order_five_rows_at_a_time(scaling, n_hidden):
    X, y = load_dataset("iris")
    model = OSELMClassifier(n_hidden, scaling=scaling, random_state=0)
    assert_same_outputs(stream(model, X, y, 5), batch_twin(model).fit(X, y), X)


@pytest.mark.parametrize("class_weight", [None, "balanced", {1: 4}])
@pytest.mark.parametrize("C", [10, np.inf])
@pytest.mark.parametrize("n_hidden", [20, 150, 300])
def test_fit_equals_the_batch_fit_with_learned_scaling(data, n_hidden, C, class_weight):
    X, y = data[0].copy(), data[1]
    X[0], X[1] = 50, -50  # wild rows, so that the quantiles set the range
    weights = np.random.default_rng(0).exponential(size=200)
    model = OSELMClassifier(n_hidden, C=C, class_weight=class_weight, random_state=0)
    assert_same_outputs(model.fit(X, y, weights), batch_twin(model).fit(X, y, weights), X)


def test_no_penalty_and_few_rows_give_the_solution_of_smallest_norm(data):
    X, y = data[0][:30], data[1][:30]
    model = stream(OSELMClassifier(50, C=np.inf, scaling=None, random_state=0), X, y, 4)
    expected = np.linalg.pinv(model.hidden_activations(X)) @ (2 * y - 1)
    assert_allclose(model.output_weights_[:, 0], expected, atol=1e-8)


def test_the_scaling_follows_the_rows_until_the_initial_block_is_complete_and_then_stays(data):
    X, y = data[0].copy(), data[1]
    X[119:121, 0] = 3, 4  # the block's last row and the next would each widen the range
    model = OSELMClassifier(20, scaling="minmax", random_state=0)
    for n in range(1, 201):
        assert model.partial_fit(X[n - 1 : n], y[n - 1 : n], [0, 1]).predict(X).shape == (200,)
        if n in (30, 119, 120):
            batch = batch_twin(model).fit(X[:n], y[:n])
            assert_same_outputs(model, batch, X)
    H = batch.hidden_activations(X)
    assert_array_equal(model.hidden_activations(X), H)
    expected = np.linalg.solve(H.T @ H + np.eye(20) / 10, H.T @ (2 * y - 1))
    assert_allclose(model.output_weights_[:, 0], expected, atol=1e-8)


def test_a_tiny_first_chunk_does_not_spoil_the_model():
    X, X_test, y, y_test = train_and_test("diabetes")
    model = OSELMClassifier(random_state=0).partial_fit(X[:1], y[:1], set(y))
    batch = batch_twin(model).fit(X, y)
    assert stream(model, X[1:], y[1:], 7).score(X_test, y_test) > batch.score(X_test, y_test) - 0.02


def test_one_hidden_layer_serves_a_stream_without_a_seed(data):
    X, y = data
    model = OSELMClassifier(20).partial_fit(X[:5], y[:5], [0, 1])
    nodes = model.hidden_layer_.weights
    assert_array_equal(stream(model, X, y, 50).hidden_layer_.weights, nodes)


def test_the_caller_may_reuse_its_arrays(data):
    X, y = data
    model, rows, weights = OSELMClassifier(random_state=0), np.empty((50, 6)), np.empty(50)
    for part in range(4):
        rows[:], weights[:] = X[50 * part :][:50], part + 1
        model.partial_fit(rows, y[50 * part :][:50], [0, 1], weights)
    assert_same_outputs(model, batch_twin(model).fit(X, y, np.repeat([1, 2, 3, 4], 50)), X)


def test_a_chunk_may_hold_only_some_classes(data):
    X = data[0]
    model = OSELMClassifier(C=1e4, random_state=0)
    assert set(model.partial_fit(X[:30], ["ok"] * 30, ["ok", "bad"]).predict(X[:30])) == {"ok"}
    assert model.partial_fit(X[30:31], ["bad"]).predict(X[29:31]).tolist() == ["ok", "bad"]
    assert model.classes_.tolist() == ["bad", "ok"]


def test_classes_may_be_an_iterator(data):
    assert OSELMClassifier().partial_fit(*data, iter([1, 0])).classes_.tolist() == [0, 1]


def test_a_stream_of_weight_zero_has_nothing_to_predict_from(data):
    model = OSELMClassifier().partial_fit(*data, [0, 1], np.zeros(200))
    with pytest.raises(NotFittedError, match="weight 0"):
        model.predict(data[0])


def test_fit_forgets_the_stream(data):
    X, y = data
    model = OSELMClassifier(20, random_state=0).partial_fit(X[:, :2], 1 - y, [0, 1, 2])
    assert_same_outputs(model.fit(X, y), batch_twin(model).fit(X, y), X)


def test_the_path_over_c_takes_an_os_elm(data):
    model = OSELMClassifier(C=3, random_state=0)
    found = penalty_path(model, *data, [3]).decision_function(data[0])[0]
    assert_allclose(found, model.fit(*data).decision_function(data[0]), atol=1e-8)


def test_no_drift_over_100_000_updates():
    X, y = make_classification(100_001, 4, random_state=0)
    model = OSELMClassifier(30, C=1e6, scaling=None, chunk_size=1, random_state=0)
    assert_same_outputs(model.fit(X, y), batch_twin(model).fit(X, y), X, tolerance=1e-8)


@pytest.mark.parametrize(
    ("name", "recursion", "sizes"),
    [("qr", QRRecursion, [1, 60, 60, 60, 19]), ("printed", PrintedRecursion, [60, 20])],
)
def test_rows_are_taken_chunk_size_at_a_time(monkeypatch, data, name, recursion, sizes):
    seen, add = [], recursion.add
    monkeypatch.setattr(recursion, "add", lambda self, A, B: seen.append(len(A)) or add(self, A, B))
    OSELMClassifier(20, chunk_size=60, recursion=name).fit(*data)
    assert seen == sizes


def test_memory_does_not_grow_with_the_rows_seen():
    X, y = make_classification(40_000, 6, random_state=0)
    model = stream(OSELMClassifier(50, random_state=0), X[:1000], y[:1000], 100)
    size = len(pickle.dumps(model))
    tracemalloc.start()
    stream(model, X[1000:], y[1000:], 200)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert len(pickle.dumps(model)) < size + 20
    assert held < X.nbytes / 10


def test_without_scaling_no_rows_are_kept(data):
    X, y = data
    model = OSELMClassifier(scaling=None).partial_fit(X[:5], y[:5], [0, 1])
    assert X[0].tobytes() not in pickle.dumps(model)
    assert X[0].tobytes() in pickle.dumps(OSELMClassifier().partial_fit(X[:5], y[:5], [0, 1]))


def test_activations_that_overflowed_cannot_poison_the_state():
    state = QRRecursion.start(np.ones((1, 2)), np.ones((1, 1)), 1.0)
    with pytest.raises(ValueError, match="NaN"):
        state.add(np.full((1, 2), np.nan), np.ones((1, 1)))


def test_a_state_too_large_for_memory_is_refused(data):
    with pytest.raises(ValueError, match="Lower n_hidden"):
        OSELMClassifier(10**6).partial_fit(*data, [0, 1])


REFUSED = {
    "NaN.*'x1'": lambda X, y: (X.assign(x1=np.nan), y),
    "infinite": lambda X, y: (X.assign(x1=np.inf), y),
    "same order": lambda X, y: (X[X.columns[::-1]], y),
    "missing:\n- x5": lambda X, y: (X.drop(columns="x5"), y),
    r"label 2, but .* \[0, 1\]": lambda X, y: (X, np.r_[y[1:], 2]),
    "label '0'": lambda X, y: (X, y.astype(str)),
    "missing labels": lambda X, y: (X, np.r_[y[1:], np.nan]),
    r"began with classes=\[0, 1\]": lambda X, y: (X, y, [0, 1, 2]),
    "not negative": lambda X, y: (X, y, None, -np.ones(len(y))),
    "0 sample": lambda X, y: (X[:0], y[:0]),
}


@pytest.mark.parametrize("n_before", [10, 150], ids=["waiting", "running"])
@pytest.mark.parametrize("message", REFUSED)
def test_a_refused_chunk_leaves_the_model_as_it_was(data, message, n_before):
    X, y = pd.DataFrame(data[0]).add_prefix("x"), data[1]
    model = OSELMClassifier(20, random_state=0).partial_fit(X[:n_before], y[:n_before], [0, 1])
    before = pickle.dumps(model)
    with pytest.raises(ValueError, match=message):
        model.partial_fit(*REFUSED[message](X, y))
    assert pickle.dumps(model) == before


def test_an_interrupted_chunk_leaves_the_model_as_it_was(monkeypatch, data):
    model = OSELMClassifier(20, chunk_size=10).fit(*data)
    before, calls, add = pickle.dumps(model), [], QRRecursion.add

    def add_thrice(self, A, B):
        calls.append(1)
        if len(calls) > 3:
            raise KeyboardInterrupt
        return add(self, A, B)

    monkeypatch.setattr(QRRecursion, "add", add_thrice)
    with pytest.raises(KeyboardInterrupt):
        model.partial_fit(*data)
    assert pickle.dumps(model) == before


@pytest.mark.parametrize(
    ("classes", "message"),
    [
        (None, "classes must be passed on the first call"),
        (2, "list of every label"),
        ([], "classes holds no class"),
        ([0], "classes holds only one class"),
        ([0, "1"], "classes mixes"),
        ([0, 2], "label 1"),
        (np.linspace(0, 1, 200), "continuous.*sample_weight"),
    ],
)
def test_a_refused_first_chunk_leaves_the_model_unfitted(data, classes, message):
    model = OSELMClassifier()
    with pytest.raises(ValueError, match=message):
        model.partial_fit(*data, classes)
    with pytest.raises(NotFittedError):
        model.predict(data[0])


def test_balanced_weights_are_refused_in_a_stream_even_after_fit(data):
    model = OSELMClassifier(class_weight="balanced")
    for state in (model, clone(model).fit(*data)):
        with pytest.raises(ValueError, match="Pass a dict"):
            state.partial_fit(*data, [0, 1])


@pytest.mark.parametrize("change", [{"C": 1}, {"n_hidden": 5}, {"scaling": None}])
def test_a_setting_cannot_change_in_mid_stream(data, change):
    model = OSELMClassifier().fit(*data).set_params(**change)
    with pytest.raises(ValueError, match=f"began with {next(iter(change))}="):
        model.partial_fit(*data)


@pytest.mark.parametrize("size", [1, 50])
@pytest.mark.parametrize("scaling", ["robust", "minmax"])
def test_a_column_that_wakes_up_late_is_used_and_the_fit_stays_exact(scaling, size):
    """A category that first comes after the initial block, and alone tells its class."""
    rng = np.random.default_rng(0)
    late = (np.arange(800) > 400) & (rng.random(800) < 0.3)
    X = np.c_[rng.normal(size=(800, 3)), 7 + late]
    y = np.where(late, 2, X[:, 0] > 0)
    model = stream(OSELMClassifier(50, scaling=scaling, random_state=0), X, y, size)
    assert balanced_accuracy_score(y, model.predict(X)) > 0.95
    ridge = RidgeClassifier(1 / 10, fit_intercept=False).fit(H := model.hidden_activations(X), y)
    assert_allclose(model.decision_function(X), ridge.decision_function(H), atol=1e-8)


def test_a_stream_that_is_sorted_by_class_does_as_well_as_fit():
    y = np.repeat([0, 1, 2], 1000)
    X, new = np.random.default_rng(0).normal(size=(2, 3000, 4)) + np.outer(y, [6, 0, 0, 0])
    assert stream(OSELMClassifier(random_state=0), X, y, 100).score(new, y) > 0.985


def test_a_column_that_drifts_far_away_is_named_unless_scaling_is_off(data):
    X, y = np.tile(data[0], (20, 1)), np.tile(data[1], 20)
    X[2500:2800, 2] += 200
    X[-300:, 2] += 200
    with pytest.warns(UserWarning, match="column 2[.]") as caught:
        stream(OSELMClassifier(20), X, y, 20)
    assert len(caught) == 1
    with warnings.catch_warnings(action="error"):
        stream(OSELMClassifier(20, scaling=None), X, y, 20)


@pytest.mark.parametrize("C", [10, np.inf])
def test_the_printed_recursion_is_the_batch_fit_where_it_is_well_conditioned(data, C):
    X, y = data
    weights = np.random.default_rng(0).exponential(size=200)
    model = OSELMClassifier(20, C=C, chunk_size=7, recursion="printed", random_state=0)
    assert_same_outputs(model.fit(X, y, weights), batch_twin(model).fit(X, y, weights), X)


def test_the_default_recursion_holds_where_the_printed_one_breaks_down():
    X, X_test, y, _ = train_and_test("page-blocks0")
    model = OSELMClassifier(250, C=np.inf, scaling="minmax", chunk_size=20, random_state=0)
    batch = batch_twin(model).fit(X, y)
    assert_same_outputs(model.fit(X, y), batch, X)
    assert_array_equal(model.predict(X_test), batch.predict(X_test))
    model.set_params(recursion="printed").fit(X, y)
    assert np.abs(model.decision_function(X) - batch.decision_function(X)).max() > 1


@pytest.mark.parametrize(
    ("name", "n_train", "n_hidden", "elm", "os_elm"),
    [("segment", 1500, 180, 95.07, 94.88), ("satimage", 4435, 400, 88.97, 88.93)],
)
def test_liangs_published_accuracies(name, n_train, n_hidden, elm, os_elm):
    """Means of 10 runs. segment is split anew in each, and satimage has an official split."""
    X, y = load_dataset(name)
    X, y, accuracies = X.to_numpy(float), y.to_numpy(), []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        order = rng.permutation(len(y)) if name == "segment" else np.arange(len(y))
        train, test = rng.permutation(order[:n_train]), order[n_train:]
        qr = OSELMClassifier(n_hidden, C=np.inf, scaling="minmax", chunk_size=20, random_state=seed)
        models = [batch_twin(qr), qr, clone(qr).set_params(recursion="printed")]
        accuracies.append([m.fit(X[train], y[train]).score(X[test], y[test]) for m in models])
    assert_allclose(100 * np.mean(accuracies, axis=0), [elm, os_elm, os_elm], atol=1)


def test_single_rows_give_the_batch_fit_whenever_it_is_asked_and_asking_changes_nothing(data):
    X, y = data
    asked, left_alone = (OSELMClassifier(30, scaling=None, random_state=0) for _ in range(2))
    stream(left_alone, X[:70], y[:70], 1)
    for count in range(1, 71):
        asked.partial_fit(X[count - 1 : count], y[count - 1 : count], [0, 1])
        H, targets = asked.hidden_activations(X[:count]), 2 * y[:count] - 1
        expected = np.linalg.solve(H.T @ H + np.eye(30) / asked.C, H.T @ targets)
        assert_allclose(asked.output_weights_[:, 0], expected, atol=1e-9)
    saved = pickle.loads(pickle.dumps(left_alone))
    assert_array_equal(saved.output_weights_, asked.output_weights_)
