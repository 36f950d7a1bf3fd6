import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_blobs
from sklearn.metrics import balanced_accuracy_score
from sklearn.utils.validation import has_fit_parameter

from replication import CSDELMClassifier, ELMClassifier

X = np.array([0.0, 1, 2, 5, 100, 102, 50, 51, 90])[:, None]
y = np.array([0] * 6 + [1] * 3)
# Clusters {0, 1, 2, 5}, {100, 102} and {50, 51}, {90}, with centres 2, 101, 50.5 and 90.
RARITY = np.array([9 / 6] * 6 + [9 / 3] * 3)
SHARE = np.array([4 / 6] * 4 + [2 / 6] * 2 + [2 / 3] * 2 + [1 / 3])
DISTANCE = np.array([2, 1, 0, 3, 1, 1, 0.5, 0.5, 0])


def weights_of(model):
    return np.prod(list(model.weight_factors_.values()), axis=0)


def test_algorithm_1_worked_by_hand():
    model = CSDELMClassifier(n_clusters=2, rescale=False, scaling=None, random_state=0).fit(X, y)
    assert_allclose(model.weight_factors_["class"], RARITY)
    assert_allclose(model.weight_factors_["cluster"], SHARE)
    # Mini-batch centres are only near the clusters' means.
    assert_allclose(-np.log(model.weight_factors_["distance"]), DISTANCE, atol=0.25)


def test_rescaling_keeps_proportions_in_a_cluster_and_balances_the_classes():
    options = {"n_clusters": 2, "scaling": None, "random_state": 0}
    literal = weights_of(CSDELMClassifier(rescale=False, **options).fit(X, y))
    rescaled = weights_of(CSDELMClassifier(**options).fit(X, y))
    assert_allclose(np.bincount(y, rescaled), [9, 9])
    assert_allclose(rescaled[:4] / rescaled[0], literal[:4] / literal[0])


@pytest.mark.parametrize("n_hidden", [20, 300])
def test_the_output_weights_follow_equation_31(data, n_hidden):
    X, y = data
    model = CSDELMClassifier(n_hidden, C=3, rescale=False, random_state=0).fit(X, y)
    H, D, t = model.hidden_activations(X), np.diag(3 * weights_of(model)), 2 * y - 1
    beta = H.T @ np.linalg.inv(D @ H @ H.T + np.eye(len(X))) @ D @ t
    assert_allclose(model.decision_function(X), H @ beta, atol=1e-7)


def test_with_within_class_weights_of_one_it_is_welm_at_n_times_c(data, monkeypatch):
    X, y = data
    monkeypatch.setattr(CSDELMClassifier, "_within_class", lambda self, rows: (1, 1))
    welm = ELMClassifier(
        C=3 * 200, class_weight=dict(enumerate(1 / np.bincount(y))), random_state=0
    )
    assert_allclose(
        CSDELMClassifier(C=3, random_state=0).fit(X, y).decision_function(X),
        welm.fit(X, y).decision_function(X),
        atol=1e-7,
    )


def test_a_class_with_fewer_distinct_rows_than_clusters():
    rows, labels = [[0], [0], [0], [1], [5], [9], [9]], list("aaaabcc")
    model = CSDELMClassifier(n_clusters=5, random_state=0).fit(rows, labels)
    assert_allclose(model.weight_factors_["cluster"], [0.75, 0.75, 0.75, 0.25, 1, 1, 1])


@pytest.mark.parametrize("seed", range(5))
def test_as_good_as_welm_on_400_binary_columns(seed):
    """With 20 rare rows, k-means often leaves one alone in its cluster."""
    rng = np.random.default_rng(seed)

    def draw(n_rows, n_rare):
        rare = np.arange(n_rows) < n_rare
        chance = np.where(rare[:, None] & (np.arange(400) < 150), 0.6, 0.3)
        return rng.random((n_rows, 400)) < chance, rare

    train, (X_test, y_test) = draw(200, 20), draw(2000, 1000)
    welm, default, literal = (
        balanced_accuracy_score(y_test, model.fit(*train).predict(X_test))
        for model in (
            ELMClassifier(class_weight="balanced", random_state=seed),
            CSDELMClassifier(random_state=seed),
            CSDELMClassifier(rescale=False, random_state=seed),
        )
    )
    assert default > welm - 0.02 > literal + 0.1


def test_it_takes_no_row_weights():
    assert not has_fit_parameter(CSDELMClassifier(), "sample_weight")


def test_a_wide_tables_smaller_batches_find_its_clusters():
    rows, blob = make_blobs([900, 450, 150, 300], 300, random_state=0)
    shares = CSDELMClassifier(random_state=0).fit(rows, blob == 3).weight_factors_["cluster"]
    assert_allclose(shares[blob < 3], np.array([0.6, 0.3, 0.1])[blob[blob < 3]])
