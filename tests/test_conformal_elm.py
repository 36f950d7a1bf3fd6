import pickle
import tracemalloc
from decimal import Decimal, localcontext

import numpy as np
import pandas as pd
import pytest
from crepes import ConformalClassifier
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_classification
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from threadpoolctl import threadpool_limits

from replication import ConformalELMClassifier, ELMClassifier, contenders, penalty_path
from replication.core import rows
from replication.core.features import Features
from replication.core.leave_out import ridge_path
from replication.methods import conformal
from replication.methods.conformal import full

either_method = pytest.mark.parametrize("method", ["jackknife", "full"])
either_calibration = pytest.mark.parametrize("per_class", [True, False])
# With 24 training rows. At C = 1e9 neither form may use a Gram matrix.
every_form = pytest.mark.parametrize(
    ("n_hidden", "C"), [(1, 1), (8, 0.5), (23, 3), (24, 3), (60, 30), (8, 1e9), (60, 1e9)]
)


def three_classes(n_rows):
    shape = {"n_informative": 3, "n_classes": 3, "weights": [0.5, 0.3], "class_sep": 0.7}
    return make_classification(n_rows, 5, random_state=0, **shape)


def refitted_scores(H, y, C):
    """Each row's output at its class, from a ridge regression that never saw it."""
    T, scores = np.eye(3)[y], []
    penalty = np.eye(H.shape[1]) / np.sqrt(C)
    for i in range(len(H)):
        A = np.vstack([np.delete(H, i, axis=0), penalty])
        b = np.r_[np.delete(T[:, y[i]], i), np.zeros(len(penalty))]
        scores.append(H[i] @ np.linalg.lstsq(A, b)[0])
    return np.array(scores)


def refitted_p_values(H, y, G, C, per_class):
    """Transductive conformal prediction by its definition."""
    p = np.empty((len(G), 3))
    for row, label in np.ndindex(p.shape):
        rows, labels = np.vstack([H, G[row]]), np.append(y, label)
        scores = refitted_scores(rows, labels, C)
        scores[(rows == G[row]).all(axis=1) & (labels == label)] = scores[-1]  # copies tie
        p[row, label] = np.mean(scores[(labels == label) | (not per_class)] <= scores[-1])
    return p


@every_form
@either_calibration
def test_the_jackknife_equals_real_refits_and_crepes(n_hidden, C, per_class):
    X, y = three_classes(64)
    model = ConformalELMClassifier(n_hidden, C=C, class_conditional=per_class, random_state=0)
    H, G = np.split(model.fit(X[:24], y[:24]).hidden_activations(X), [24])
    oracle, T = Ridge(1 / C, fit_intercept=False, solver="svd"), np.eye(3)[y[:24]]
    scores = cross_val_predict(oracle, H, T, cv=LeaveOneOut())[np.arange(24), y[:24]]
    outputs = oracle.fit(H, T).predict(G)
    assert_allclose(model.calibration_scores_, scores, atol=1e-8)
    assert_allclose(model.conformity_scores(X[24:]), outputs, atol=1e-8)

    crepes = ConformalClassifier().fit(-scores, bins=y[:24] * per_class)
    expected = [
        crepes.predict_p(-outputs, bins=np.full(40, j * per_class), smoothing=False)[:, j]
        for j in range(3)
    ]
    assert_allclose(model.predict_pvalues(X[24:]), np.transpose(expected))


@every_form
@either_calibration
def test_the_full_method_equals_real_refits(n_hidden, C, per_class):
    """The training rows hold a copy, and half of the new rows are copies of training rows."""
    X, y = three_classes(28)
    X[1], y[1] = X[0], y[0]
    model = ConformalELMClassifier(
        n_hidden, C=C, method="full", class_conditional=per_class, random_state=0
    )
    H = model.fit(X[:24], y[:24], groups=range(24)).hidden_activations(X)
    new = [0, 5, 6, 7, 24, 25, 26, 27]
    H[1] = H[0]
    expected = refitted_p_values(H[:24], y[:24], H[new], C, per_class)
    assert_allclose(model.predict_pvalues(X[new]), expected)


def solve_exactly(matrix, right_side):
    table = np.c_[matrix, right_side]
    for k in range(len(table)):
        pivot = table[k] / table[k, k]
        table = table - np.outer(table[:, k], pivot)
        table[k] = pivot
    return table[:, -1]


@pytest.mark.parametrize("n_hidden", [18, 22])
@pytest.mark.parametrize("C", [1e-6, 1e4, 1e7, conformal.MAX_C])
def test_leave_one_out_against_sixty_digits(n_hidden, C):
    """One smooth column makes H nearly singular, and a flag set once gives a leverage near 1."""
    rng = np.random.default_rng(0)
    X, t = np.c_[rng.normal(size=20), np.arange(20) == 0], rng.integers(2, size=20)
    H = ELMClassifier(n_hidden, random_state=0).fit(X, t).hidden_activations(X)
    fit = ridge_path(Features.of(H), t[:, None].astype(float), np.ones(20), np.array([C]))
    exact, expected = np.frompyfunc(Decimal, 1, 1), []
    with localcontext(prec=60):
        for i in range(20):
            rest, penalty = exact(np.delete(H, i, axis=0)), exact(np.eye(n_hidden) / C)
            coefs = solve_exactly(rest.T @ rest + penalty, rest.T @ exact(1.0 * np.delete(t, i)))
            expected.append(float(exact(H[i]) @ coefs))
    gaps = np.abs(fit.left_out().ravel() / expected - 1)
    slack = fit.residuals_and_slack()[1].ravel()
    # 1 - leverage is a difference, and the flagged row's can be as small as 2e-10.
    assert (gaps < 2e-5 + 100 * np.finfo(float).eps / np.abs(slack)).all(), gaps


def errors(method, per_class, n_hidden, C=1.0, coarse=False):
    """Mean error and its standard error over 200 draws: all rows, then each class; at 0.05, 0.2."""
    X, y = make_classification(20_000, 30, weights=[0.8], class_sep=0.8, random_state=0)
    X = X[:, :2] > 0 if coarse else np.clip(X / 3, -1, 1)
    rng, found = np.random.default_rng(0), []
    model = ConformalELMClassifier(
        n_hidden, C=C, method=method, class_conditional=per_class, scaling=None
    )
    with threadpool_limits(1):
        for draw in range(200):
            train, test = np.split(rng.choice(len(y), 220), [120])
            p = model.set_params(random_state=draw).fit(X[train], y[train]).predict_pvalues(X[test])
            missed = p[np.arange(100), y[test], None] <= [0.05, 0.2]
            found.append(
                [missed.mean(axis=0), *(missed[y[test] == j].mean(axis=0) for j in (0, 1))]
            )
    return np.mean(found, axis=0), np.std(found, axis=0) / np.sqrt(200)


@either_method
@pytest.mark.parametrize("n_hidden", [30, 200])
def test_coverage_in_each_class(method, n_hidden):
    mean, noise = errors(method, True, n_hidden)
    assert np.all(mean < [0.05, 0.2] + 3 * noise)
    steps = 1 / np.array([[60], [96], [24]])  # p-values move in steps of 1 / (rows + 1)
    assert np.all(mean > [0.05, 0.2] - steps - 3 * noise)


@either_method
def test_coverage_over_all_rows_fails_the_rare_class(method):
    (overall, _, rare), noise = errors(method, False, 30)
    assert np.all(np.abs(overall - [0.05, 0.2]) < 1 / 121 + 3 * noise[0])
    assert np.all(rare > [0.15, 0.5])


def test_only_the_full_method_covers_where_the_fit_is_unstable():
    """One node more than rows, and almost no penalty."""
    mean, noise = errors("full", True, 121, C=1e8)
    assert np.all(mean < [0.05, 0.2] + 3 * noise)
    assert errors("jackknife", True, 121, C=1e8)[0][0, 0] > 0.1


@either_method
@pytest.mark.parametrize("n_hidden", [30, 200])
def test_coverage_when_there_are_only_four_distinct_rows(method, n_hidden):
    mean, noise = errors(method, True, n_hidden, coarse=True)
    assert np.all(mean < [0.05, 0.2] + 3 * noise)


def faults(n_rare):
    rng = np.random.default_rng(0)
    y = np.array(["ok"] * 150 + ["fault"] * n_rare)
    return rng.normal(size=(len(y), 4)) + 3 * (y == "fault")[:, None], y


@either_method
@pytest.mark.parametrize("n_rare", [1, 9, 18])
def test_a_class_with_too_few_rows_stays_in_every_set(method, n_rare):
    X, y = faults(n_rare)
    model = ConformalELMClassifier(method=method, random_state=0).fit(X, y)
    with pytest.warns(UserWarning, match=f"0.05 takes 19 .* class 'fault' has {n_rare}\\.") as told:
        sets = model.predict_set(X)
    assert sets[:, 0].all()
    assert not sets[:, 1].all()
    assert told[0].filename == __file__


@either_method
def test_nineteen_rows_are_enough_at_five_percent_but_not_at_one(method):
    X, y = faults(19)
    model = ConformalELMClassifier(method=method, random_state=0).fit(X, y)
    assert model.predict_set(X)[y == "ok", 0].mean() < 0.1
    with pytest.warns(UserWarning, match="takes 99 .* 'fault' has 19"):
        model.predict_frame(X, significance=0.01)


@either_method
def test_a_small_class_does_not_take_over_the_labels(method):
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 500)
    X, new = rng.normal(size=(2, 1000, 4)) + y[:, None]
    labels = np.where(np.arange(1000) % 50 == 0, 2, y)
    model = ConformalELMClassifier(method=method, random_state=0).fit(X, labels)
    assert model.score(new, y) > 0.8
    assert np.mean(model.predict_pvalues(new).argmax(axis=1) == y) < 0.6


def test_in_the_head_to_head_it_labels_by_p_values_and_so_finds_a_rare_class():
    X, y = make_classification(3000, 6, weights=[0.95], class_sep=0.5, random_state=0)
    model, new = contenders(0)["ELM-JCP per class"].fit(X[:1000], y[:1000]), X[1000:]
    labels, p = model.predict(new), model.predict_pvalues(new)
    assert_array_equal(p[np.arange(2000), labels], p.max(axis=1))
    assert_array_equal(model.predict_frame(new)["label"], labels)
    own, rare = model.conformity_scores(new).argmax(axis=1), y[1000:] == 1
    assert labels[rare].mean() > own[rare].mean() + 0.3


def test_without_per_class_calibration_only_the_total_counts():
    X, y = faults(2)
    model = ConformalELMClassifier(class_conditional=False, random_state=0)
    assert not model.fit(X[-19:], y[-19:]).predict_set(X).all()
    with pytest.warns(UserWarning, match="takes 19 training rows, but there are 18"):
        assert model.fit(X[-18:], y[-18:]).predict_set(X).all()


@either_method
@either_calibration
def test_labels_sets_and_p_values_agree(method, per_class):
    X, y = three_classes(600)
    X, names = pd.DataFrame(X, index=np.arange(600) + 1000), np.array(["ok", "fault", "worn"])
    model = ConformalELMClassifier(method=method, class_conditional=per_class, random_state=0)
    p, new = model.fit(X[:150], names[y[:150]]).predict_pvalues(X[150:]), X[150:]
    assert_array_equal(model.predict_set(new), p > 0.05)
    assert not hasattr(model, "predict_proba")

    frame = model.predict_frame(new, significance=0.4)
    assert list(frame) == ["label", "set", "p(fault)", "p(ok)", "p(worn)"]
    assert frame.index.equals(new.index)
    assert_array_equal(frame["label"], model.predict(new))
    assert_array_equal(frame.iloc[:, 2:], p)
    assert_array_equal(["ok" in labels for labels in frame["set"]], p[:, 1] > 0.4)
    assert () in set(frame["set"])


@either_method
@either_calibration
@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_label_is_the_plain_elms(method, per_class, n_classes):
    X, y = three_classes(600)
    model = ConformalELMClassifier(C=2, method=method, class_conditional=per_class, random_state=0)
    plain = ELMClassifier(C=2, random_state=0).fit(X[:90], y[:90] % n_classes)
    assert_array_equal(model.fit(X[:90], y[:90] % n_classes).predict(X), plain.predict(X))


@either_method
def test_blocks_and_pickles_change_nothing(method, monkeypatch):
    X, y = three_classes(130)
    model = ConformalELMClassifier(8, method=method, random_state=0)
    expected = model.fit(X[:100], y[:100]).predict_pvalues(X[100:])
    monkeypatch.setattr(full, "PAIRS", 700)
    monkeypatch.setattr(rows, "TALL", 7)
    copy = pickle.loads(pickle.dumps(model.fit(X[:100], y[:100])))
    assert_array_equal(copy.predict_pvalues(X[100:]), expected)


def test_the_full_method_never_holds_all_pairs_of_rows():
    X, y = make_classification(22_000, 5, random_state=0)
    model = ConformalELMClassifier(20, method="full", random_state=0).fit(X[:2000], y[:2000])
    tracemalloc.start()
    model.predict_pvalues(X[2000:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 20_000 * 8 / 5


def test_the_full_method_refuses_an_h_that_it_cannot_keep():
    X, y = make_classification(30_000, 5, random_state=0)
    with pytest.raises(ValueError, match=r"30,000 x 10,000 .* method='jackknife'"):
        ConformalELMClassifier(10_000, method="full").fit(X, y)


@pytest.mark.parametrize("significance", [0, 1, 5, 95, -0.1, np.nan, "0.05", [0.05], None])
def test_a_senseless_significance(data, significance):
    with pytest.raises(ValueError, match=r"^significance is the error rate"):
        ConformalELMClassifier().fit(*data).predict_set(data[0], significance=significance)


@pytest.mark.parametrize("C", [np.inf, 1e11])
def test_a_penalty_is_needed(data, C):
    with pytest.raises(ValueError, match=r"^C can be at most 1e\+10"):
        ConformalELMClassifier(C=C).fit(*data)


def test_penalty_path_does_not_pass_off_a_plain_elm_as_this_one(data):
    with pytest.raises(TypeError, match="got a ConformalELMClassifier"):
        penalty_path(ConformalELMClassifier(), *data, [1])
