"""Sparse matrices, polars frames and scikit-learn's output settings change no answer."""

import tracemalloc
from datetime import date, time
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from imblearn.pipeline import make_pipeline
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

import replication as rp
from replication.core.scaler import fit_scaler

SEEDED = {"n_hidden": 30, "random_state": 0}
ONE_LAYER = [
    rp.ELMClassifier(**SEEDED),
    rp.ELMClassifier(activation="rbf", scaling="minmax", **SEEDED),
    rp.ELMRegressor(scaling=None, **SEEDED),
    rp.CSDELMClassifier(**SEEDED),
    rp.OSELMClassifier(**SEEDED),
    rp.ConformalELMClassifier(**SEEDED),
    rp.ConformalELMClassifier(method="full", **SEEDED),
    *(rp.KernelELMClassifier(kernel=kernel) for kernel in ["rbf", "linear", "poly"]),
]
one_layer = pytest.mark.parametrize("model", ONE_LAYER, ids=repr)


def mostly_zero(n_rows):
    """Columns from empty to full, with long tails, flags, an offset and a constant."""
    rng = np.random.default_rng(0)
    filled = rng.random((n_rows, 9)) < [0, 0.004, 0.02, 0.04, 0.051, 0.1, 0.3, 0.9, 1]
    X = np.c_[filled * rng.standard_cauchy((n_rows, 9)), filled, rng.normal(1000, 1, n_rows)]
    return X, (X[:, 6] + X[:, 8] > 0).astype(int)


def outputs(model, X):
    method = next(
        m for m in ["predict_pvalues", "decision_function", "predict"] if hasattr(model, m)
    )
    return getattr(model, method)(X)


@pytest.mark.parametrize("n_rows", [15, 400, 30_000])
def test_a_sparse_table_gets_the_dense_ranges(n_rows):
    X, rng = mostly_zero(n_rows)[0], np.random.default_rng(0)
    for weights in (np.ones(n_rows), rng.uniform(0.1, 3, n_rows)):
        found, expected = (fit_scaler(form, weights, "robust") for form in (sparse.csr_array(X), X))
        assert_array_equal([found.low, found.high], [expected.low, expected.high])


def with_long_indices(X):
    return sparse.csr_array((X[X != 0], np.nonzero(X)), X.shape)


@one_layer
@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, with_long_indices])
def test_sparse_rows_give_the_dense_answers(model, form):
    X, y = mostly_zero(400)
    dense, new = clone(model).fit(X[:300], y[:300]), X[300:]
    expected, model = outputs(dense, new), clone(model).fit(form(X[:300]), y[:300])
    for found in (outputs(model, form(new)), outputs(model, new), outputs(dense, form(new))):
        assert_allclose(found, expected, atol=1e-6)


def test_a_cell_that_is_stored_in_two_parts_is_their_sum():
    X, y = mostly_zero(100)
    whole = sparse.csr_array(X)
    parts = whole.data.repeat(2) / 2, whole.indices.repeat(2), 2 * whole.indptr
    halves, model = sparse.csr_array(parts, X.shape), rp.ELMClassifier(**SEEDED)
    assert_allclose(outputs(model.fit(halves, y), X), outputs(clone(model).fit(X, y), X), atol=1e-9)
    assert halves.nnz == 2 * whole.nnz


def test_a_stream_and_a_path_take_sparse_rows():
    X, y = mostly_zero(400)
    dense, mixed = rp.OSELMClassifier(**SEEDED), rp.OSELMClassifier(**SEEDED)
    for number, rows in enumerate(np.split(np.arange(400), 20)):
        dense.partial_fit(X[rows], y[rows], [0, 1])
        mixed.partial_fit(sparse.csr_array(X[rows]) if number % 3 else X[rows], y[rows], [0, 1])
    assert_allclose(outputs(mixed, X), outputs(dense, X), atol=1e-8)
    paths = [rp.penalty_path(ONE_LAYER[0], form, y, [1, 9]) for form in (X, sparse.csr_array(X))]
    assert_allclose(paths[0].loo_outputs, paths[1].loo_outputs, atol=1e-8)


@one_layer
def test_a_wide_sparse_table_is_never_made_dense(model):
    X, y = sparse.random_array((1000, 200_000), density=2e-5, rng=0), np.arange(1000) % 2
    model = clone(model).set_params(**{"n_hidden": 10} if "n_hidden" in model.get_params() else {})
    tracemalloc.start()
    with threadpool_limits(2):
        outputs(model.fit(X, y), X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * 200_000 * 8 / 10


@pytest.mark.parametrize(("cell", "message"), [(np.nan, "NaN.* column 3"), (np.inf, "inf.*umn 3")])
def test_a_bad_cell_of_a_sparse_table_is_located(cell, message):
    X, y = mostly_zero(50)
    X[7, 3] = cell
    with pytest.raises(ValueError, match=message):
        rp.ELMClassifier().fit(sparse.csr_array(X), y)


@pytest.fixture
def mixed():
    """One table in pandas and in polars, with a category in digits, text, flags and gaps."""
    rng = np.random.default_rng(0)
    cells = {
        "size": [None, *rng.normal(size=199).tolist()],
        "ward": rng.choice(["1", "2", "10"], 200).tolist(),
        "site": rng.choice(["north", "south", None], 200).tolist(),
        "flag": rng.choice([True, False, None], 200).tolist(),
        "price": [Decimal(cents) / 100 for cents in rng.integers(999, size=200).tolist()],
    }
    ours = pd.DataFrame(cells).astype({"ward": "category", "flag": "boolean", "price": float})
    y = np.where(ours["ward"] == "2", "ill", "well")
    return ours, pl.DataFrame(cells).cast({"ward": pl.Categorical}), y


def test_a_polars_frame_is_encoded_as_pandas_is(mixed):
    ours, theirs, _ = mixed
    for encoder in (rp.make_encoder(), make_pipeline(rp.MatchColumns(), rp.make_encoder())):
        assert_array_equal(encoder.fit_transform(theirs), clone(encoder).fit_transform(ours))


@pytest.mark.parametrize(
    "cells",
    [
        pl.Series([date(2020, 1, 1)] * 200),
        pl.Series([date(2020, 1, 1)] * 200).cast(pl.Datetime),
        pl.Series([5] * 200).cast(pl.Duration),
        pl.Series([time(9)] * 200),
        pl.Series(["1", "2"] * 100, dtype=pl.Categorical),
        pl.Series(["1", "2"] * 100, dtype=pl.Enum(["1", "2"])),
        pl.Series(["north"] * 200),
        pl.Series([1] * 199 + [None]),
        pl.Series([[1, 2]] * 200),
    ],
    ids=lambda cells: str(cells.dtype),
)
@pytest.mark.parametrize("estimator", [rp.ELMClassifier, rp.AutoELMClassifier, rp.FCMUnderSampler])
def test_a_polars_column_that_holds_no_numbers_is_named(estimator, data, cells):
    model, X = estimator(), pl.DataFrame(data[0]).with_columns(odd=cells)
    with pytest.raises(ValueError, match="in column 'odd'"):
        getattr(model, "fit_resample", model.fit)(X, data[1])


def test_the_encoder_refuses_polars_dates_and_a_lazy_frame(mixed):
    for when in (date(2020, 1, 1), time(9)):
        with pytest.raises(ValueError, match="'when' holds dates"):
            rp.make_encoder().fit(mixed[1].with_columns(when=when))
    with pytest.raises(TypeError, match="lazy frame"):
        rp.ELMClassifier().fit(mixed[1].lazy(), mixed[2])


def test_the_sampler_gives_polars_rows_back(data):
    X, y = pl.DataFrame(data[0]), pl.Series("class", data[1])
    expected = rp.FCMUnderSampler(random_state=0).fit_resample(*data)
    rows, labels = rp.FCMUnderSampler(random_state=0).fit_resample(X, y)
    assert rows.equals(pl.DataFrame(expected[0]))
    assert labels.equals(pl.Series("class", expected[1]))


@pytest.mark.parametrize("output", ["pandas", "polars"])
@pytest.mark.parametrize("name", [name for name in rp.contenders(0) if "ELM" in name])
def test_scikit_learns_output_setting_changes_no_label(mixed, name, output):
    X, _, y = mixed
    pipeline = make_pipeline(rp.MatchColumns(), rp.make_encoder(), rp.contenders(0)[name])
    expected = clone(pipeline).fit(X, y).predict(X)
    with sklearn.config_context(transform_output=output):
        assert_array_equal(pipeline.fit(X, y).predict(X), expected)
    assert_array_equal(clone(pipeline).set_output(transform=output).fit(X, y).predict(X), expected)


@pytest.mark.parametrize("output", ["pandas", "polars"])
def test_a_trial_gets_arrays_from_any_frame_under_any_setting(mixed, output):
    def trial(split):
        yield {"kind": type(split.X_train), "columns": split.X_train.shape[1]}

    with sklearn.config_context(transform_output=output):
        found = rp.run(trial, {"mine": mixed[1:]}, KFold(2, shuffle=True))
    assert found[["kind", "columns"]].to_numpy().tolist() == [[np.ndarray, 11], [np.ndarray, 10]]


def test_features_with_gaps_can_be_selected_after_the_encoder(mixed):
    X, _, y = mixed
    selector = SequentialFeatureSelector(rp.ELMClassifier(**SEEDED), n_features_to_select=1, cv=2)
    assert make_pipeline(rp.make_encoder(), selector).fit(X, y).get_feature_names_out() == [
        "ward_2"
    ]
