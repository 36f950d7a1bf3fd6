"""The contract of every exported estimator. A new one is covered by being exported."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.datasets import make_classification
from sklearn.linear_model import Ridge
from sklearn.metrics import balanced_accuracy_score, recall_score
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

import replication
from replication import (
    BoostedELMClassifier,
    ConformalELMClassifier,
    ELMClassifier,
    KernelELMClassifier,
    OSELMClassifier,
    RotationEnsembleClassifier,
    load_dataset,
    make_encoder,
)

EXPORTED = [getattr(replication, name) for name in replication.__all__]
ESTIMATORS = [e for e in EXPORTED if isinstance(e, type) and issubclass(e, BaseEstimator)]
ESTIMATORS.remove(replication.MatchColumns)  # it takes tables of text: see test_files.py
CLASSIFIERS = [e for e in ESTIMATORS if is_classifier(e())]

# These two have no nodes to set, and their own versions of these tests.
NO_NODES = replication.AutoELMClassifier, KernelELMClassifier
with_parameters = pytest.mark.parametrize(
    "model", [e for e in CLASSIFIERS if e not in NO_NODES], indirect=True
)


@pytest.fixture(params=CLASSIFIERS)
def model(request):
    if request.param is BoostedELMClassifier:
        return BoostedELMClassifier(OSELMClassifier(), random_state=0)
    if request.param is RotationEnsembleClassifier:
        return RotationEnsembleClassifier(ELMClassifier(scaling=None), 5, random_state=0)
    return (
        request.param() if request.param is KernelELMClassifier else request.param(random_state=0)
    )


def elm_of(model):
    """What holds the ELM's parameters: the model, or an ensemble's estimator."""
    return getattr(model, "estimator", model)


def train(estimator, X, y):
    return getattr(estimator, "fit_resample", estimator.fit)(X, y)


every_estimator = pytest.mark.parametrize("estimator", ESTIMATORS)


@parametrize_with_checks([*(e() for e in ESTIMATORS), ConformalELMClassifier(method="full")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@with_parameters
def test_pipeline_grid_search_and_pickle_on_a_table_with_text_and_gaps(model):
    X, y = load_dataset("credit-a")
    pipeline = make_pipeline(make_encoder(), model)
    grid = {name: [1, 100] for name in pipeline.get_params() if name.endswith("__n_hidden")}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, y)
    one_node, many_nodes = search.cv_results_["mean_test_score"]
    assert is_classifier(search)
    assert many_nodes > 0.75 > one_node
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))


@pytest.mark.parametrize("names", [["c", "a", "b"], [7, -3, 100], ["1", "2", "10"]])
def test_three_classes_with_any_labels(model, names):
    X, y = load_dataset("iris")
    labels = np.array(names)[pd.factorize(y)[0]]
    assert cross_val_score(model, X, labels, cv=3, error_score="raise").mean() > 0.9


@pytest.mark.parametrize("dtype", [bool, "category", "string", "Int64"])
def test_label_types(model, data, dtype):
    X, y = data
    expected = clone(model).fit(X, y).decision_function(X)
    assert_allclose(model.fit(X, pd.Series(y).astype(dtype)).decision_function(X), expected)


@with_parameters
def test_one_seed_gives_one_hidden_layer(model, data):
    X, y = data
    expected = ELMClassifier(random_state=0).fit(X, y).hidden_activations(X)
    first = getattr(model.fit(X, y), "estimators_", [model])[0]
    rows = model.scaler_(X) if isinstance(model, RotationEnsembleClassifier) else X
    assert_array_equal(first.hidden_activations(rows), expected)


def test_units_do_not_matter(model, data):
    X, y = data
    millions = X * [1e6, 1, 1, 1e-9, 1, 1] + [0, 1e6, 0, 0, 0, 0]
    expected = clone(model).fit(X, y).predict(X)
    assert_array_equal(model.fit(millions, y).predict(millions), expected)


def test_a_constant_column_is_ignored(model, data):
    X, y = data
    plain = clone(model).fit(X, y).score(X, y)
    model.fit(np.c_[X, np.full(200, 2024)], y)
    assert model.score(np.c_[X, np.full(200, 2025)], y) == pytest.approx(plain, abs=0.02)


@pytest.mark.parametrize(("name", "column"), [("yeast3", 2), ("yeast-2_vs_8", 5)])
@with_parameters
def test_one_wild_cell_does_not_spoil_the_fit(model, name, column):
    """The second column is mostly zeros, and it alone tells its set's classes apart."""
    X, y = load_dataset(name)
    train, test, y_train, y_test = train_test_split(X.to_numpy(), y, stratify=y, random_state=0)
    wild = train.copy()
    wild[0, column] = 99999

    scaler = model if hasattr(model, "scaling") else elm_of(model)

    def score(rows, scaling):
        scaler.set_params(scaling=scaling)
        return balanced_accuracy_score(y_test, model.fit(rows, y_train).predict(test))

    default = scaler.scaling
    assert score(wild, default) > score(train, default) - 0.02
    assert score(wild, "minmax") < score(train, default) - 0.1


def test_small_classes_far_out_in_one_column_stay_apart(model):
    y = np.repeat([0, 1, 2], [2880, 60, 60])
    X, new = np.random.default_rng(0).normal(size=(2, 3000, 4))
    X[:, 0], new[:, 0] = [X[:, 0], new[:, 0]] + np.array([0, 10, 30])[y]
    assert recall_score(y, model.fit(X, y).predict(new), average=None).min() > 0.95


def test_one_wild_cell_does_not_set_the_range_of_a_tiny_table(model):
    X, y = np.r_[np.arange(15.0), 99999][:, None], np.arange(16) > 7
    assert_array_equal(model.fit(X, y).predict([[1], [4], [11], [14]]), [0, 0, 1, 1])


@with_parameters
def test_float32_with_a_weak_penalty(model, data):
    X, y = data
    elm_of(model).set_params(n_hidden=500, C=1e7)
    new = X + np.random.default_rng(0).normal(0, 0.1, X.shape)
    expected = clone(model).fit(X, y).predict(new)
    assert np.mean(model.fit(X.astype("f4"), y).predict(new.astype("f4")) == expected) >= 0.99


@with_parameters
def test_fit_and_predict_never_hold_all_of_h(model):
    X, y = make_classification(50_000, 5, random_state=0)
    elm_of(model).set_params(n_hidden=200)
    tracemalloc.start()
    with threadpool_limits(2):  # each thread holds a block
        model.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000 * 200 * 8 / 4


@pytest.mark.parametrize("n_hidden", [10**6, np.int32(10**6)])
@with_parameters
def test_a_fit_that_cannot_fit_in_memory_is_refused_with_its_size(model, n_hidden):
    X, y = np.zeros((10**6, 1)), np.arange(10**6) % 2
    elm_of(model).set_params(n_hidden=n_hidden)
    with pytest.raises(ValueError, match=r"\d,000.\d GB.* Lower n_hidden"):
        model.fit(X, y)


def test_arrays_are_checked_against_the_columns_of_the_last_fit(model, data):
    X, y = data
    model.fit(pd.DataFrame(X).add_prefix("x"), y)
    with pytest.warns(UserWarning, match="feature names"):
        model.predict(X)
    assert not hasattr(model.fit(X[:, :3], y), "feature_names_in_")
    with pytest.raises(ValueError, match="expecting 3 features"):
        model.predict(X)


def test_reordered_columns_are_refused(model, data):
    X = pd.DataFrame(data[0]).add_prefix("x")
    with pytest.raises(ValueError, match="same order"):
        model.fit(X, data[1]).predict(X[X.columns[::-1]])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("north", "text.*'site'.*make_encoder"),
        (pd.Categorical([1, 2] * 100), "categories.*'site'"),
        (pd.Timestamp("2020-01-01"), "dates.*'site'"),
        ([1.0] * 199 + ["n/a"], "text.*'site'"),
        ([1.0] * 199 + [np.nan], "NaN.*'site'.*make_encoder"),
        (pd.array([1] * 199 + [None]), "NaN.*'site'"),
        ([1.0] * 199 + [pd.NA], "NaN.*'site'"),
        ([1.0] * 199 + [-np.inf], "infinite.*'site'"),
    ],
)
@every_estimator
def test_a_bad_column_is_named(estimator, data, cells, message):
    X, y = pd.DataFrame(data[0]).add_prefix("x"), data[1]
    with pytest.raises(ValueError, match=message):
        train(estimator(), X.assign(site=cells), y)
    if is_classifier(estimator()):
        with pytest.raises(ValueError, match=message):
            estimator().fit(X.assign(site=1.0), y).predict(X.assign(site=cells))


@every_estimator
def test_text_in_a_list_is_located(estimator):
    with pytest.raises(ValueError, match=r"text.* column 1\."):
        train(estimator(), [[1, "a"], [2, "b"]], [0, 1])


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["ok"] * 200, "only one class, 'ok'|more than 1 class"),
        (["a", "b"] * 99 + ["a", None], "missing labels"),
        (["a", "b"] * 99 + ["a", np.nan], "missing labels"),
        (["a", 1] * 100, "mixes words and numbers"),
    ],
)
@pytest.mark.parametrize("estimator", [e for e in ESTIMATORS if not is_regressor(e())])
def test_bad_labels(estimator, data, y, message):
    with pytest.raises(ValueError, match=message):
        train(estimator(), data[0], y)


SENSELESS = {
    "n_hidden": [0, 2.5, "10", True],
    "C": [0, -1, np.nan, "1e-3", None],
    "scaling": ["standard"],
    "class_weight": ["even", {0: -1}, {1: np.nan}, {"1": 2}],
    "activation": ["logistic", None, np.tanh, ["relu"]],
    "kernel": ["gauss", None],
    "gamma": [0, -1, np.nan, "auto"],
    "costs": ["even", None, {0: 0}, {"1": 2}, [1, 2]],
    "n_clusters": [0, 1.5],
    "rescale": ["false"],
    "allocation": ["even", None],
    "fuzzifier": [0.5, 1, np.inf, np.nan, "2"],
    "max_iter": [0],
    "initial_size": [0, 1.5],
    "chunk_size": [0, "20"],
    "recursion": ["inverse", None],
    "estimator": ["tree", ELMClassifier, Ridge()],
    "n_estimators": [0, 2.5],
    "train_weighted": ["false"],
    "method": ["split", None],
    "class_conditional": ["false"],
    "subset_size": [0, 1.5, None],
    "n_subsets": [0, "3"],
    "sample_fraction": [0, 70, np.nan, "0.7"],
    "n_jobs": [0, "2", 1.5],
    "tol": [-1, "1e-5"],
}


@pytest.mark.parametrize(
    ("estimator", "name", "value"),
    [(e, n, value) for e in ESTIMATORS for n in e().get_params() for value in SENSELESS.get(n, [])],
)
def test_a_senseless_parameter_is_named(data, estimator, name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        train(estimator(**{name: value}), *data)


@every_estimator
def test_the_docstring_has_a_reference_and_an_example(estimator):
    assert "References\n" in estimator.__doc__
    assert f"{estimator.__name__}(" in estimator.__doc__.partition(">>>")[2]


def test_a_refused_fit_keeps_the_fitted_model(model, data):
    X, y = data
    expected = model.fit(X, y).predict(X)
    with pytest.raises(ValueError, match="one class"):
        model.fit(X[:, :2], ["ok"] * 200)
    assert_array_equal(model.predict(X), expected)
