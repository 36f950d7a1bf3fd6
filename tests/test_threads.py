"""Fits that spread over the cores: the same models, from no more threads than are allowed."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from operator import add

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.datasets import make_classification
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_info, threadpool_limits

import replication as rp
from replication.core import blas, threads
from replication.core.layer import HiddenLayer
from replication.core.scaler import Scaler

X, y = make_classification(12_000, 8, n_informative=5, n_classes=3, random_state=0)
MODELS = [
    rp.ELMClassifier(random_state=0),
    rp.ELMClassifier(C=1e6, class_weight="balanced", random_state=0),
    rp.CSDELMClassifier(random_state=0),
    rp.OSELMClassifier(random_state=0),
    rp.BoostedELMClassifier(n_estimators=2, random_state=0),
    rp.RotationEnsembleClassifier(n_estimators=2, random_state=0),
    rp.ConformalELMClassifier(random_state=0),
]


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


pytestmark = pytest.mark.skipif(not blas_threads(), reason="this BLAS has no thread limit to set")


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(threads, "_machine_cores", lambda: 3)
    before = max(blas_threads())
    allow(3)
    yield
    allow(before)


def allow(count):
    threadpool_limits(count, "blas")
    with threadpool_limits():  # until such a block ends, threadpoolctl ignores other threads
        pass


@pytest.fixture
def workers(monkeypatch):
    """The threads that compute activations, each with the BLAS limit that it worked under."""
    seen, fill = set(), HiddenLayer.fill

    def spy(*args):
        seen.add((threading.get_ident(), max(blas_threads())))
        return fill(*args)

    monkeypatch.setattr(HiddenLayer, "fill", spy)
    return seen


def outputs(model):
    return clone(model).fit(X, y).decision_function(X[:3000])


@pytest.mark.parametrize("count", [1, 2, 3, 4, 17, 100, 1001])
def test_fold_is_reduce_in_order(count):
    with threads.borrowed_cores():
        assert threads.fold(lambda i: [i], range(count), add) == list(range(count))


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_every_estimator_uses_the_cores_and_gives_the_model_of_one_core(model, workers):
    fitted = clone(model).fit(X, y)
    assert len(workers) > 1
    assert {limit for _, limit in workers} == {1}
    assert blas_threads() == {3}
    spread = fitted.decision_function(X[:3000])
    workers.clear()
    with threadpool_limits(1):
        assert_array_equal(outputs(model), spread)
    assert workers == {(threading.get_ident(), 1)}


def test_the_float32_route_gives_the_model_of_one_core():
    rows, labels = make_classification(70_000, 30, random_state=0)
    spread = clone(MODELS[0]).fit(rows, labels).output_weights_
    with threadpool_limits(1):
        assert_array_equal(clone(MODELS[0]).fit(rows, labels).output_weights_, spread)


def test_a_containers_quota_is_obeyed(monkeypatch, workers):
    monkeypatch.setattr(threads, "_machine_cores", lambda: 1)
    outputs(MODELS[0])
    assert len(workers) == 1


def test_a_wide_layer_leaves_the_cores_to_blas(workers):
    rp.ELMClassifier(threads.MANY_NODES + 1).fit(X[:50], y[:50])
    assert workers == {(threading.get_ident(), 3)}


@pytest.mark.parametrize("n_hidden", [200, 450])
def test_the_path_uses_the_cores(workers, n_hidden):
    model = rp.ELMClassifier(n_hidden, C=1, random_state=0)
    path = rp.penalty_path(model, X, y, [1])
    assert len(workers) > 1
    assert {limit for _, limit in workers} == {1}
    assert_allclose(path.decision_function(X[:3000])[0], outputs(model), atol=1e-8)


def test_a_trial_stays_on_one_thread_whatever_its_estimator_asks_for(workers):
    def trial(split):
        yield rp.scores("R", rp.RotationEnsembleClassifier(n_estimators=4, n_jobs=2), split)

    rp.run(trial, {"generated": (X, y)}, KFold(2))
    assert workers == {(threading.get_ident(), 1)}


def test_an_ensembles_threads_start_no_more(workers):
    rp.RotationEnsembleClassifier(n_estimators=4, n_jobs=2).fit(X, y)
    assert len(workers) <= 2
    assert {limit for _, limit in workers} == {1}


def test_fits_from_many_threads_at_once():
    expected = [outputs(model) for model in MODELS]
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(outputs, MODELS * 3))
    assert_allclose(found, expected * 3, atol=1e-6)
    assert blas_threads() == {3}


def test_a_seed_gives_numpys_numbers_in_every_thread():
    def weights(seed):
        return HiddenLayer.draw(Scaler.identity(50), 500, "sigmoid", seed).weights

    expected = [np.random.RandomState(seed).uniform(-1, 1, (500, 51)).T[1:] for seed in range(200)]
    with ThreadPoolExecutor(6) as pool:
        assert np.array_equal(list(pool.map(weights, range(200))), expected)


def test_the_first_to_borrow_can_be_the_first_to_return():
    """Were both to put back what they found, BLAS would be left with one thread."""
    entered, left = threading.Event(), threading.Event()

    def second():
        with threads.borrowed_cores():
            entered.set()
            left.wait()

    other = threading.Thread(target=second)
    with threads.borrowed_cores():
        other.start()
        entered.wait()
    left.set()
    other.join()
    assert blas_threads() == {3}


@pytest.mark.parametrize("ours_first", [True, False])
def test_another_librarys_limit_can_overlap_ours_either_way(ours_first):
    """Each puts back the number that it found, and the first to start is the first to end."""

    @contextmanager
    def ours():
        with threads.borrowed_cores(), threadpool_limits(1, "blas"):  # as in CSD-ELM's k-means
            yield

    def theirs():
        return threadpool_limits(1, "blas")

    first, second = (ours, theirs) if ours_first else (theirs, ours)
    entered, left = threading.Event(), threading.Event()

    def later():
        with second():
            entered.set()
            left.wait()

    other = threading.Thread(target=later)
    with first():
        other.start()
        entered.wait()
    left.set()
    other.join()
    assert blas_threads() == {3}


@pytest.mark.parametrize("model", [MODELS[0], MODELS[2]], ids=repr)
def test_fits_beside_k_means_leave_the_threads_as_they_were(model):
    def repeat(estimator):
        for _ in range(10):
            clone(estimator).fit(X[:3000], y[:3000])

    for _ in range(5):
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(repeat, [model, KMeans(3, n_init=2)]))
        assert blas_threads() == {3}


def test_a_workers_error_reaches_the_caller_and_frees_the_cores():
    with pytest.raises(ZeroDivisionError), threads.borrowed_cores():
        threads.fold(lambda i: 1 / (i - 20), range(40), add)
    assert blas_threads() == {3}


def test_an_interrupt_while_the_cores_are_borrowed_frees_them(monkeypatch):
    def interrupted():
        raise KeyboardInterrupt

    monkeypatch.setattr(threads, "_machine_cores", interrupted)
    with pytest.raises(KeyboardInterrupt):
        outputs(MODELS[0])
    assert blas_threads() == {3}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    expected = outputs(MODELS[0])
    with blas._lock:  # as when another thread is just taking the cores
        pool = multiprocessing.get_context("fork").Pool(1)
    with pool:
        assert_array_equal(pool.apply_async(outputs, MODELS[:1]).get(timeout=30), expected)


def test_a_thread_can_fit_after_the_main_one_has_ended():
    code = """
import threading, numpy
from replication import ELMClassifier
def late():
    threading.main_thread().join()
    X = numpy.random.default_rng(0).normal(size=(9000, 4))
    print(ELMClassifier().fit(X, X[:, 0] > 0).score(X, X[:, 0] > 0) > 0.9)
threading.Thread(target=late).start()
"""
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.stdout == "True\n", process.stderr
