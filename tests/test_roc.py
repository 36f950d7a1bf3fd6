import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import StratifiedKFold

from replication import ELMClassifier, run
from replication.papers.fcm_elm import mean_curves, plot_roc, roc_points


def trial(split):
    model = ELMClassifier(20, class_weight="balanced", random_state=0)
    model.fit(split.X_train, split.y_train)
    outputs = {"truth": split.y_test, "outputs": model.decision_function(split.X_test)}
    yield {"method": "WELM", **roc_points(model, split), **outputs}


@pytest.fixture(scope="module")
def results():
    return run(trial, ["pima", "glass5"], StratifiedKFold(10))


def test_curves_and_counts_agree_with_scikit_learn(results):
    for _, row in results.query("dataset == 'pima'").iterrows():
        area = np.trapezoid(row.roc, dx=0.01)
        assert area == pytest.approx(roc_auc_score(row.truth, row.outputs), abs=0.006)
        counts = confusion_matrix(row.truth, row.outputs > 0)
        assert counts.tolist() == [[row.TN, row.FP], [row.FN, row.TP]]


def test_a_fold_without_a_rare_row_is_left_out_of_the_mean_curve(results):
    folds = results.query("dataset == 'glass5'")
    curves = np.stack(folds["roc"])
    assert np.isnan(curves).all(axis=1).tolist() == (folds.TP + folds.FN == 0).tolist()
    assert np.isnan(curves).any()

    figure = plot_roc(mean_curves(results.assign(C=1)))
    plt.close(figure)
    _, mean, dot = figure.axes[1].lines
    assert_allclose(mean.get_ydata(), 100 * np.nanmean(curves, axis=0))
    assert_allclose(dot.get_xydata(), [[100 * folds.FP.sum() / 205, 100 * folds.TP.sum() / 9]])
