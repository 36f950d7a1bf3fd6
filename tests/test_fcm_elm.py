import pickle
import tracemalloc
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import skfuzzy
from hypothesis import given
from hypothesis import strategies as st
from imblearn.pipeline import make_pipeline
from imblearn.utils.estimator_checks import estimator_checks_generator
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.preprocessing import minmax_scale

from replication import ELMClassifier, FCMUnderSampler, load_dataset, make_encoder
from replication.methods.fcm import apportion

ALLOCATIONS = ["proportional", "equal"]


@pytest.fixture(params=ALLOCATIONS)
def sampler(request):
    return FCMUnderSampler(allocation=request.param, random_state=0)


def kept(sampler, X, y):
    sampler.fit_resample(X, y)
    return sampler.sample_indices_


@pytest.mark.parametrize(
    "check",
    [check for _, check in estimator_checks_generator(FCMUnderSampler())],
    ids=lambda check: check.func.__name__,
)
def test_imbalanced_learn_checks(sampler, check):
    check(sampler)


@pytest.mark.parametrize(
    ("allocation", "n_rare", "expected"),
    [
        ("proportional", 4, [4, 5, 6, 32]),
        ("equal", 4, [5, 6, 30, 32]),
        ("proportional", 5, [3, 4, 5, 6, 32]),  # 3.75 and 1.25
        ("equal", 5, [4, 5, 6, 30, 32]),  # the odd row goes to the larger cluster
        ("equal", 8, [3, 4, 5, 6, 8, 30, 32, 37]),  # the small cluster is one short
    ],
)
def test_a_worked_example(allocation, n_rare, expected):
    x = np.array([0, 1, 3, 4, 5, 6, 8, 9, 12, 30, 32, 37] + [20] * n_rare)
    sampler = FCMUnderSampler(2, allocation=allocation, random_state=0)
    X, y = sampler.fit_resample(x[:, None], np.repeat([0, 1], [12, n_rare]))
    assert X[y == 0, 0].tolist() == expected
    assert_allclose(np.sort(sampler.cluster_centers_[0], axis=0), [[5.3], [33]], atol=0.2)


@pytest.mark.parametrize(
    ("name", "m", "stop", "steps"),
    [
        ("vehicle1", 2, {"max_iter": 20}, 20),
        ("yeast4", 1.5, {"max_iter": 20}, 20),
        ("ionosphere", 2, {"tol": 1e9}, 2),
    ],
)
def test_the_papers_steps_with_scikit_fuzzy(name, m, stop, steps):
    table, labels = load_dataset(name)
    X, y = table.to_numpy(float), (labels == labels.value_counts().idxmin()).to_numpy()
    common, P = minmax_scale(X, (-1, 1))[~y], y.sum()
    start = np.random.RandomState(3).random_sample((5, len(common)))
    _, u, _, distances, *_ = skfuzzy.cmeans(common.T, 5, m, error=0, maxiter=steps, init=start)
    clusters = [np.flatnonzero(u.argmax(axis=0) == i) for i in range(5)]
    quotas = [Fraction(int(P) * len(rows), len(common)) for rows in clusters]
    rounded_up = sorted(range(5), key=lambda i: -(quotas[i] % 1))[: P - sum(map(int, quotas))]
    expected = []
    for i, rows in enumerate(clusters):
        expected += sorted(rows, key=distances[i].__getitem__)[: int(quotas[i]) + (i in rounded_up)]

    sampler = FCMUnderSampler(5, fuzzifier=m, scaling="minmax", random_state=3, **stop)
    assert set(kept(sampler, X, y)) == {*np.flatnonzero(~y)[expected], *np.flatnonzero(y)}


@given(st.lists(st.integers(0, 30), min_size=1, max_size=8).filter(any), st.floats(0, 1))
def test_apportionment(sizes, fraction):
    sizes = np.array(sizes)
    total = int(fraction * sizes.sum())

    proportional = apportion(total, sizes, sizes)
    excess = proportional - total * sizes / sizes.sum()
    assert proportional.sum() == total
    assert np.ptp(excess) <= 1 + 1e-9  # or moving one row would come closer to the quotas

    dealt = np.zeros_like(sizes)  # like cards, the largest cluster first
    while dealt.sum() < total:
        for i in np.argsort(-sizes, kind="stable"):
            dealt[i] += dealt[i] < sizes[i] and dealt.sum() < total
    assert_array_equal(apportion(total, np.ones_like(sizes), sizes), dealt)


@given(
    st.lists(st.tuples(st.integers(-2, 2), st.integers(0, 1)), min_size=2, max_size=40),
    st.integers(1, 50),
    st.sampled_from([1.001, 2, 30]),
    st.sampled_from(ALLOCATIONS),
    st.data(),
)
def test_the_promised_rows_are_kept_from_few_distinct_ones(common, c, m, allocation, draws):
    """On a coarse grid rows repeat and sit on centres, and clusters coincide or stay empty."""
    P = draws.draw(st.integers(1, len(common) - 1))
    X, y = np.array(common + [(9, 9)] * P), np.repeat([0, 1], [len(common), P])
    sampler = FCMUnderSampler(c, allocation=allocation, fuzzifier=m, random_state=0)
    X_kept, y_kept = sampler.fit_resample(X, y)
    assert Counter(y_kept) == {0: P, 1: P}
    assert (np.diff(sampler.sample_indices_) > 0).all()
    assert_array_equal(X_kept, X[sampler.sample_indices_])
    assert np.isfinite(sampler.cluster_centers_[0]).all()


@pytest.mark.parametrize(
    "common",
    [np.ones(30), np.tile([0, 7], 15), np.repeat([-1, 0, 1], 10)],
    ids=["one distinct row", "two distinct rows", "rows on the mean"],
)
def test_more_clusters_than_distinct_rows_leaves_some_empty(sampler, common):
    X, y = np.r_[common, np.full(11, 3)][:, None], np.repeat([0, 1], [30, 11])
    assert Counter(sampler.fit_resample(X, y)[1]) == {0: 11, 1: 11}
    assert len(set(sampler.labels_[:30])) == len(set(common)) < sampler.n_clusters
    assert np.isfinite(sampler.cluster_centers_[0]).all()


def test_centres_that_collapse_in_many_dimensions(sampler):
    table, y = load_dataset("credit-g")
    X = make_encoder().fit_transform(table)
    assert Counter(sampler.fit_resample(X, y)[1]) == {"good": 300, "bad": 300}
    assert (np.ptp(sampler.cluster_centers_["good"], axis=0) < 1e-3 * np.ptp(X, axis=0)).all()


@pytest.mark.parametrize("fuzzifier", [2, 5])
def test_a_tight_class_beside_a_wide_one_is_still_clustered(sampler, fuzzifier):
    rng, groups = np.random.default_rng(0), np.repeat(range(5), 200)
    x = np.r_[groups + rng.normal(0, 0.05, 1000), rng.normal(0, 3000, 150)]
    rows = kept(sampler.set_params(fuzzifier=fuzzifier), x[:, None], np.arange(1150) >= 1000)
    assert np.bincount(groups[rows[rows < 1000]]).tolist() == [30] * 5


def test_every_class_is_cut_to_the_smallest(sampler):
    X, y = load_dataset("page-blocks")
    _, labels = sampler.fit_resample(X, y)
    assert labels.value_counts().to_dict() == dict.fromkeys(y, y.value_counts().min())
    assert set(y[sampler.labels_ == -1]) == {y.value_counts().idxmin()}


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [(0.5, {0: 38, 1: 19}), ({0: 7, 1: 3}, {0: 7, 1: 3}), ({0: 0}, {1: 19}), ({}, {0: 181, 1: 19})],
)
def test_sampling_strategies(sampler, data, strategy, expected):
    assert (
        Counter(sampler.set_params(sampling_strategy=strategy).fit_resample(*data)[1]) == expected
    )


@pytest.mark.parametrize("label_type", ["category", "string", "Int64", bool])
def test_a_dataframe_comes_back_as_its_own_rows(sampler, data, label_type):
    X = pd.DataFrame(data[0].astype("f4"), index=[f"case {i % 150}" for i in range(200)])
    X = X.add_prefix("x").assign(
        id=2**60 + np.arange(200), flag=X[0] > 0, count=pd.array([1] * 200)
    )
    y = pd.Series(data[1], X.index, name="outcome").astype(label_type)
    X_kept, y_kept = sampler.fit_resample(X, y)
    assert len(X_kept) == 2 * data[1].sum()
    pd.testing.assert_frame_equal(X_kept, X.iloc[sampler.sample_indices_], check_exact=True)
    pd.testing.assert_series_equal(y_kept, y.iloc[sampler.sample_indices_])


def test_units_do_not_matter(sampler, data):
    X, y = data
    other_units = X * [1e6, 1, 1, 1e-9, 1, 1] + [0, 1e6, 0, 0, 0, 0]
    assert_array_equal(
        kept(sampler, np.c_[other_units, np.full(200, 2024)], y), kept(sampler, X, y)
    )


def test_one_wild_cell_hardly_changes_the_choice():
    table, y = load_dataset("vehicle1")
    X = table.to_numpy(float)
    wild = X.copy()
    wild[np.flatnonzero(y == "negative")[0]] = 99999

    def overlap(**options):
        sampler = FCMUnderSampler(3, random_state=0, **options)
        return np.isin(kept(sampler, wild, y), kept(sampler, X, y)).mean()

    assert overlap() > 0.94 > 0.85 > overlap(scaling="minmax")


def test_in_a_pipeline_it_sees_training_rows_only(sampler):
    X, y = load_dataset("abalone9-18")
    pipeline = make_pipeline(make_encoder(), sampler, ELMClassifier(random_state=0))
    assert len(pipeline.fit(X[::2], y[::2]).predict(X[1::2])) == len(y[1::2])
    assert len(sampler.labels_) == len(y[::2])

    plain = make_pipeline(make_encoder(), ELMClassifier(random_state=0))
    grid = {"fcmundersampler__n_clusters": [1, 9]}
    search = GridSearchCV(pipeline, grid, scoring="recall_macro", error_score="raise").fit(X, y)
    one, nine = search.cv_results_["mean_test_score"]
    assert one != nine > cross_val_score(plain, X, y, scoring="recall_macro").mean()
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))


def test_the_seed_decides(data):
    sampler = FCMUnderSampler(9, random_state=0)
    first = kept(sampler, *data)
    assert_array_equal(kept(sampler, *data), first)
    assert set(kept(clone(sampler).set_params(random_state=1), *data)) != set(first)


def test_memory_is_rows_by_clusters_plus_rows_by_features():
    n_rows, n_clusters, n_features = 10_000, 50, 50
    X = np.random.default_rng(0).random((n_rows, n_features))
    tracemalloc.start()
    FCMUnderSampler(n_clusters, max_iter=3).fit_resample(X, np.arange(n_rows) < 100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * 8 * n_rows * (n_clusters + n_features)  # their product is 5 times this


def test_work_past_the_limit_is_refused():
    y = np.arange(100_000) < 10
    with pytest.raises(ValueError, match=r"99,990 x 5,000 numbers \(4.0 GB\).*Lower n_clusters"):
        FCMUnderSampler(5000).fit_resample(np.zeros((100_000, 1)), y)
    with pytest.raises(ValueError, match=r"dense copy of X.*800.0 GB"):
        FCMUnderSampler().fit_resample(sparse.csr_array((100_000, 10**6)), y)


@pytest.mark.parametrize("strategy", [{0: 10.5}, {0: 500}, {2: 5}, 0.01, "minority"])
def test_an_impossible_strategy_is_refused(data, strategy):
    with pytest.raises(ValueError, match=r"sampling_strategy|samples|target class|ratio"):
        FCMUnderSampler(sampling_strategy=strategy).fit_resample(*data)
