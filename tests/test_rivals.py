import numpy as np
import pandas as pd
import pytest
from crepes import ConformalClassifier
from numpy.testing import assert_allclose
from sklearn.datasets import make_classification
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from replication import inductive_p_values, transductive_p_values
from replication.methods.conformal.rivals import conformity

TREE = DecisionTreeClassifier(random_state=0)


def test_a_tree_scores_by_laplace_frequencies():
    """One leaf has three rows of class 0 and one of class 2; the other, two of class 2."""
    tree = DecisionTreeClassifier().fit([[0]] * 4 + [[1]] * 2, [0, 0, 0, 2, 2, 2])
    expected = [[4 / 7, 1 / 7, 2 / 7], [1 / 5, 1 / 5, 3 / 5]]
    assert_allclose(conformity(tree, np.array([[0], [1]]), 3), expected)


def test_an_svm_scores_by_its_margin_and_an_unseen_class_lowest():
    svm = SVC(kernel="linear", C=100).fit([[-1], [1]], [0, 2])
    assert_allclose(conformity(svm, np.array([[3]]), 3), [[-3, -np.inf, 3]])


class Spy(SVC):
    fits = None

    def fit(self, X, y):
        Spy.fits.append((X, y))
        return super().fit(X, y)


@pytest.fixture
def fits(monkeypatch):
    monkeypatch.setattr(Spy, "fits", [])
    return Spy.fits


def assert_smoothed(p, calibration, scores):
    """With no ties, smoothing takes up to one step off crepes's plain p-value."""
    plain = ConformalClassifier().fit(-calibration).predict_p(-scores, smoothing=False)
    steps = (plain - p) * (len(calibration) + 1)
    assert np.all((steps > 0) & (steps < 1))


def test_icp_calibrates_on_rows_that_it_did_not_fit(data, fits):
    (X, new), y = np.split(data[0], [150]), data[1][:150]
    p = inductive_p_values(Spy(), X, y, new, n_calibration=50, seed=0)
    ((rows, labels),) = fits
    held_out, svm = ~np.isin(X[:, 0], rows[:, 0]), SVC().fit(rows, labels)
    assert held_out.sum() == 50
    margins = svm.decision_function(X[held_out]) * (2 * y[held_out] - 1)
    assert_smoothed(p, margins, np.outer(svm.decision_function(new), [-1, 1]))
    plain = inductive_p_values(
        SVC(), pd.DataFrame(X), y, new, n_calibration=50, seed=0, smooth=False
    )
    assert_allclose(plain, np.ceil(51 * p) / 51)


def test_tcp_refits_for_every_row_and_label(data, fits):
    X, y, new = data[0][:100], data[1][:100], data[0][100:105]
    p = transductive_p_values(Spy(), X, y, new, seed=0)
    assert len(fits) == 10
    for row, label in np.ndindex(5, 2):
        rows, labels = np.r_[X, new[[row]]], np.r_[y, label]
        margins = SVC().fit(rows, labels).decision_function(rows) * (2 * labels - 1)
        assert_smoothed(p[row, label], margins[:-1], margins[None, -1:])


@pytest.mark.parametrize("model", [TREE, SVC()], ids=["CART", "SVM"])
@pytest.mark.parametrize("transductive", [False, True], ids=["ICP", "TCP"])
def test_smoothing_makes_the_error_equal_the_significance(model, transductive):
    X, y = make_classification(5000, 5, n_informative=3, n_classes=3, random_state=0)
    rng, true_p = np.random.default_rng(0), []
    for seed in range(300):
        train, test = np.split(rng.choice(5000, 31), [30])
        problem = model, X[train], y[train], X[test]
        if transductive:
            p = transductive_p_values(*problem, seed=seed)
        else:
            p = inductive_p_values(*problem, n_calibration=10, seed=seed)
        true_p.append(p[0, y[test[0]]])
    for level in (0.05, 0.2, 0.5):
        noise = np.sqrt(level * (1 - level) / 300)
        assert np.mean(np.array(true_p) <= level) == pytest.approx(level, abs=3 * noise)


@pytest.mark.parametrize("labels", [[-1, 1], ["a", "b"]])
def test_classes_must_be_numbered(data, labels):
    X, y = data[0], np.array(labels)[data[1]]
    with pytest.raises(ValueError, match="number the classes from 0"):
        inductive_p_values(TREE, X, y, X, n_calibration=50, seed=0)
    with pytest.raises(ValueError, match="number the classes from 0"):
        transductive_p_values(TREE, X, y, X, seed=0)


@pytest.mark.parametrize("n_calibration", [0, 200])
def test_icp_needs_rows_on_both_sides(data, n_calibration):
    with pytest.raises(ValueError, match="from 1 to 199"):
        inductive_p_values(TREE, *data, data[0], n_calibration=n_calibration, seed=0)
