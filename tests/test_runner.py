import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GroupKFold,
    LeaveOneGroupOut,
    PredefinedSplit,
    StratifiedGroupKFold,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_validate,
)
from threadpoolctl import threadpool_info

from replication import CSDELMClassifier, ELMClassifier, TrialError, by_split, run, scores
from replication.papers.csd_elm import tune
from replication.study import label_scores
from replication.study.scoring import curve_areas

CV = StratifiedKFold(3, shuffle=True)


def trial(split):
    yield scores("ELM", ELMClassifier(C=np.inf, random_state=split.seed), split)
    yield scores("CSD-ELM", CSDELMClassifier(random_state=split.seed), split)


def scored(datasets, **options):
    return run(trial, datasets, CV, **options).drop(columns=["seconds", "total_seconds"])


def test_scores_depend_on_the_seed_alone():
    alone = scored(["glass5"], seed=1)
    in_company = scored(["labor", "iris", "glass5"], seed=1, n_jobs=2).query("dataset == 'glass5'")
    assert_frame_equal(alone, in_company.reset_index(drop=True), check_exact=True)
    assert not alone.equals(scored(["glass5"], seed=2))


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_trials_get_one_thread(n_jobs):
    def threads(split):
        yield {"threads": max(pool["num_threads"] for pool in threadpool_info())}

    assert set(run(threads, "iris", CV, n_jobs=n_jobs)["threads"]) == {1}


def test_agrees_with_cross_validate(data):
    cv, model = StratifiedKFold(4, shuffle=True, random_state=3), LogisticRegression()
    ours = run(lambda split: [scores("LR", model, split)], {"mine": data}, cv)
    theirs = cross_validate(model, *data, cv=cv, scoring=["f1", "roc_auc", "accuracy"])
    for metric, name in [("f1", "f1"), ("auc", "roc_auc"), ("accuracy", "accuracy")]:
        np.testing.assert_allclose(by_split(ours, metric)["LR"], theirs[f"test_{name}"])


def rows_tested(split):
    yield {"rows": split.test_rows.tolist()}


@pytest.mark.parametrize("cv", [GroupKFold(4), StratifiedGroupKFold(4), LeaveOneGroupOut()])
def test_a_splitter_of_groups_gives_its_own_folds(data, cv):
    groups = np.array([f"patient {row % 7}" for row in range(200)])
    found = run(rows_tested, {"mine": (*data, groups)}, cv)["rows"].tolist()
    assert found == [test.tolist() for _, test in cv.split(*data, groups)]
    with pytest.raises(TrialError, match=r"needs groups. Give the data set as \(X, y, groups\)"):
        run(rows_tested, {"mine": data}, cv)
    with pytest.raises(TrialError, match="inconsistent numbers of samples"):
        run(rows_tested, {"mine": (*data, groups[1:])}, cv)


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        iter,
        lambda splits: [[train.tolist(), test.tolist()] for train, test in splits],
        lambda splits: [[np.isin(range(200), rows) for rows in split] for split in splits],
    ],
)
def test_splits_may_be_given_as_they_are(data, form):
    splits = list(StratifiedKFold(3).split(*data))
    found = run(rows_tested, {"a": data, "b": data}, form(splits))["rows"].tolist()
    assert found == 2 * [test.tolist() for _, test in splits]


def test_a_split_that_would_leak_is_refused_and_fixed_folds_are_kept(data):
    rows = np.arange(200)
    grouped = {"mine": (*data, rows % 12)}
    assert run(rows_tested, grouped, PredefinedSplit(rows % 2))["rows"][1] == [*rows[1::2]]
    for cv in [TimeSeriesSplit(3), [(rows[:100], rows[100:])]]:
        with pytest.raises(TrialError, match="Split 0 has the same group"):
            run(rows_tested, grouped, cv)
    with pytest.raises(TrialError, match="Split 0 has the same row"):
        run(rows_tested, {"mine": data}, [(rows, rows[:10])])


def test_seconds_is_the_fit_and_total_seconds_adds_the_labels(data, monkeypatch):
    now = [0]

    class Slow(LogisticRegression):
        def fit(self, X, y):
            now[0] += 5
            return super().fit(X, y)

        def predict(self, X):
            now[0] += 2
            return super().predict(X)

    monkeypatch.setattr("replication.study.scoring.perf_counter", lambda: now[0])
    results = run(lambda split: [scores("slow", Slow(), split)], {"mine": data}, 2)
    assert results[["seconds", "total_seconds"]].to_numpy().tolist() == [[5, 7]] * 2


def test_the_areas_under_the_curves_with_ties_and_infinite_scores():
    random = np.random.default_rng(0)
    for _ in range(20):
        truth, outputs = random.random(40) < 0.4, random.integers(0, 6, 40).astype(float)
        expected = (
            metrics.roc_auc_score(truth, outputs),
            metrics.average_precision_score(truth, outputs),
        )
        assert curve_areas(truth, np.where(outputs == 5, np.inf, outputs)) == pytest.approx(
            expected
        )


def test_the_smaller_class_is_positive_whatever_its_name():
    def positives(split):
        yield {"rare": split.y_test.sum()}

    assert run(positives, ["ecoli-0_vs_1"], CV)["rare"].sum() == 77


def test_test_rows_do_not_reach_the_encoder():
    X = pd.DataFrame({"size": [1, 3, None, 1000, 1000], "site": list("aaabb")})
    cv = PredefinedSplit([-1, -1, -1, 0, 0])
    results = run(lambda split: [{"X": split.X_train.tolist()}], {"t": (X, [0, 1, 0, 1, 0])}, cv)
    assert results["X"][0] == [[1, 0, 1], [3, 0, 1], [2, 1, 1]]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_failed_fit_names_the_set_and_the_method(n_jobs):
    def broken(split):
        yield scores("Shaky", ELMClassifier(C=-1 if split.dataset == "pima" else 1), split)

    with pytest.raises(TrialError, match=r"^Shaky failed on pima, split \d: ValueError: C must"):
        run(broken, ["iris", "pima"], CV, n_jobs=n_jobs)


def test_too_many_folds_name_the_set():
    with pytest.raises(TrialError, match="iris could not be split"):
        run(trial, ["iris"], StratifiedKFold(60))


def test_a_fold_without_a_rare_row_has_missing_scores():
    results = run(trial, ["glass5"], StratifiedKFold(10, shuffle=True)).query("method == 'ELM'")
    assert results[["gmean", "f1", "auc", "accuracy"]].count().tolist() == [9, 9, 9, 10]


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        ([0] * 10, {"gmean": 0, "f1": 0, "precision": np.nan}),
        ([0] * 9 + [1], {"gmean": 0.7071}),
        ([0] * 5 + [1] * 5, {"gmean": 0.7906, "recall": 1, "precision": 0.4}),
    ],
)
def test_scores_worked_by_hand(predicted, expected):
    found = label_scores([0] * 8 + [1] * 2, predicted)
    assert {name: found[name] for name in expected} == pytest.approx(expected, 1e-4, nan_ok=True)


def test_many_models_and_three_classes_agree_with_scikit_learn():
    truth, *predictions = np.random.default_rng(0).integers(0, 3, (4, 50))
    found = label_scores(truth, predictions, 3)
    for i, predicted in enumerate(predictions):
        recalls = metrics.recall_score(truth, predicted, average=None)
        assert found["gmean"][i] == pytest.approx(np.exp(np.log(recalls).mean()))
        assert found["f1"][i] == pytest.approx(metrics.f1_score(truth, predicted, average=None)[2])


def winners(rows):
    grid = pd.DataFrame(rows, columns=["split", "L", "C", "loo_f1", "f1"])
    grid = grid.assign(dataset="d", n_train=9, n_test=1, method="m", unused=np.nan)
    best = tune(grid, ["f1"], ["L", "C", "unused"]).groupby("protocol")
    return {protocol: rows[["L", "C"]].to_numpy().tolist() for protocol, rows in best}


def test_tuning_takes_each_folds_own_best_or_one_setting_for_all():
    rows = [
        *[(0, 20, 1, 0.9, 0.1), (0, 20, 4, 0.5, 0.7), (0, 50, 1, 0.5, 0.8)],
        *[(1, 20, 1, 0.5, 0.9), (1, 20, 4, 0.5, 0.7), (1, 50, 1, 0.9, 0.2)],
        *[(2, 20, 1, 0.5, np.nan), (2, 20, 4, 0.9, np.nan), (2, 50, 1, 0.5, np.nan)],
    ]
    assert winners(rows) == {
        "tuned in training": [[20, 1], [50, 1], [20, 4]],
        "best on test folds": [[20, 4]] * 3,
    }


def test_ties_go_to_the_smaller_layer_then_the_smaller_c():
    rows = [(0, 50, 1, 0.1 + 0.2, 0.1 + 0.2), (0, 20, 16, 0.3, 0.3), (0, 20, 4, 0.3, 0.3)]
    assert list(winners(rows).values()) == [[[20, 4]]] * 2


def test_the_workers_of_a_killed_run_end_too():
    code = """import os, signal, replication as rp
from sklearn.model_selection import KFold
rp.run(lambda split: [{}], "iris", KFold(2, shuffle=True), n_jobs=2)
os.kill(os.getpid(), signal.SIGKILL)"""
    # This returns when the last process that holds the pipe has ended.
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=120)
    assert process.returncode == -9
