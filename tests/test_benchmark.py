"""`benchmark`, against fresh runs, SciPy's tests and Demšar's table."""

import subprocess
import sys
from importlib import import_module, reload

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import RandomOverSampler
from imblearn.pipeline import make_pipeline
from pandas.testing import assert_frame_equal
from scipy import stats
from sklearn.base import BaseEstimator
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

import replication as rp
from replication.study.ranks import critical_difference, wilcoxon

MINE = {"mine": GaussianNB()}


class Forgetful(GaussianNB):
    def __init__(self, **settings):
        self.nodes = settings.get("nodes", 100)


class Signs(GaussianNB):
    def predict(self, X):
        return 2 * super().predict(X) - 1


class Coin(GaussianNB):
    def predict(self, X):
        return np.random.randint(2, size=len(X))  # noqa: NPY002


def benchmark(estimators=MINE, datasets="glass5", **options):
    return rp.benchmark(estimators, datasets, n_jobs=1, **options)


def origins(found):
    return found.results.groupby(["dataset", "method"])["experiment"].first().to_dict()


@pytest.fixture(scope="module")
def keel():
    return benchmark({"mine": GaussianNB(), "twin": SVC(class_weight="balanced")}, "keel")


def test_on_keel_only_the_users_methods_run_and_on_the_stored_folds(keel):
    counts = keel.results.groupby("experiment")["method"].agg(["nunique", "size"])
    assert counts.to_numpy().tolist() == [[2, 2 * 66 * 5], [11, 11 * 66 * 5]]
    auc = rp.by_split(keel.results, "auc")
    assert np.isclose(auc["twin"], auc["SVM"]).mean() > 0.98  # that rival scales its own rows


def test_the_tests_count_each_source_once(keel):
    sets = 100 * keel.results.groupby(["dataset", "method"])["ap"].mean().unstack()
    sources = sets.groupby(rp.catalog()["family"]).mean().round(6)
    assert len(sources) == 16
    ranks = keel.tables["ranks"].numbers.set_index("method")["average precision"]
    assert ranks[sources.columns].tolist() == pytest.approx(
        stats.rankdata(-sources, axis=1).mean(0)
    )
    found = keel.tables["friedman"].numbers.iloc[2]
    assert found["p"] == pytest.approx(
        stats.friedmanchisquare(*sources.T.values).pvalue, rel=1e-6, abs=0
    )

    tests = keel.tables["tests_ap"].numbers.set_index(["method", "against"])
    assert len(tests) == 2 * 11 + 1
    row, leads = tests.loc["mine", "WELM"], (sets["mine"] - sets["WELM"]).round(6)
    assert row["sets W/T/L"] == f"{sum(leads > 0)}/{sum(leads == 0)}/{sum(leads < 0)}"
    leads = sources["mine"] - sources["WELM"]
    assert row["p"] == pytest.approx(stats.wilcoxon(leads[leads != 0]).pvalue)
    p = sorted(tests["p"])
    holm = [min(max((len(p) - j) * p[j] for j in range(i + 1)), 1) for i in range(len(p))]
    assert tests.sort_values("p")["Holm's p"].tolist() == pytest.approx(holm)


def test_the_critical_difference_of_demsars_example():
    assert critical_difference(pd.DataFrame(np.zeros((14, 4)))) == pytest.approx(1.25, abs=0.005)


def test_a_users_own_sets_may_share_a_source():
    data = dict.fromkeys("abc", rp.load_dataset("glass5"))
    found = benchmark(datasets=data, rivals="WELM", sources={"a": "one", "b": "one"})
    assert "3 data sets from 2 sources" in found.setup
    assert sum(map(int, found.tables["tests_ap"].cells["sources W/T/L"][0].split("/"))) == 2


def test_wilcoxons_test_by_hand():
    leads = pd.DataFrame({"ahead": [1, 2, 3, 4, 5, 0], "level": 0, "once": [0, 0, 0, 0, 0, 1]})
    assert wilcoxon(leads).to_numpy().tolist() == [[2 / 32, 6 / 32], [1, 1], [1, 1]]


def test_it_saves_and_shows_no_time_beside_stored_scores(keel, tmp_path):
    for _ in range(2):
        keel.save(tmp_path)
    saved = pd.read_csv(tmp_path / "results.csv")
    assert saved["seconds"].isna().equals(saved["experiment"] == "stored")
    assert list(pd.read_csv(tmp_path / "scores.csv")) == [
        "method",
        "G-mean",
        "ROC AUC",
        "average precision",
    ]
    assert len(pd.read_csv(tmp_path / "sets_auc.csv")) == 66
    assert (tmp_path / "ranks_auc.pdf").read_bytes().startswith(b"%PDF")
    (tmp_path / "scores.tex").write_text("edited")
    with pytest.raises(FileExistsError, match=r"scores.tex"):
        keel.save(tmp_path)


def test_stored_scores_are_those_of_a_fresh_run_which_shows_times():
    stored, fresh = (benchmark(rivals=["WELM", "SVM"], use_stored=use) for use in (True, False))
    assert set(fresh.results["experiment"]) == {"fresh"}
    assert_frame_equal(*(rp.by_split(found.results, "ap") for found in (stored, fresh)))
    assert fresh.tables["scores"].cells["ms to fit and predict"].gt(0).all()


def test_the_rivals_run_wherever_the_folds_differ():
    X, y = rp.load_dataset("glass5")
    for given in [
        {"seed": 1},
        {"folds": 3},
        {"datasets": {"glass5": (X**2, y)}},
        {"datasets": "iris"},
    ]:
        assert set(origins(benchmark(rivals="WELM", **given)).values()) == {"fresh"}
    mixed = benchmark(datasets=["Glass5", "labor"], rivals="WELM")
    assert [origins(mixed)[name, "WELM"] for name in ["glass5", "labor"]] == ["stored", "fresh"]
    assert "ms to fit" not in repr(mixed)


@pytest.mark.parametrize(
    ("scale", "words"), [(True, "were standardised"), (False, "were not scaled")]
)
def test_it_says_whether_the_features_are_scaled_and_they_are(scale, words):
    spreads = []

    class Spy(BaseEstimator):  # with as little as a researcher might write
        def fit(self, X, y):
            spreads.append(X.std(axis=0))
            X[:] = 0

        def predict(self, X):
            return np.zeros(len(X), int)

    found = benchmark({"a": Spy(), "b": Spy()}, "pima", scale=scale)
    assert np.allclose(spreads, 1) == scale
    assert np.min(spreads) > 0
    assert words in found.tables["scores"].caption


def test_a_pipeline_with_a_sampler_gives_the_same_scores_in_any_number_of_workers():
    model = {"mine": make_pipeline(RandomOverSampler(), rp.ELMClassifier()), "coin": Coin()}
    assert repr(benchmark(model)) == repr(rp.benchmark(model, "glass5", n_jobs=2))
    assert model["mine"][-1].random_state is None


def test_a_classifier_with_only_labels_and_no_rivals(tmp_path):
    vote = VotingClassifier([("a", GaussianNB()), ("b", LogisticRegression())])
    found = benchmark({"$vote^{": vote}, ["glass5", "pima"])
    row = found.tables["scores"].cells.set_index("method").loc["$vote^{"]
    assert (float(row["G-mean"]) > 0, row["ROC AUC"]) == (True, "has 0 of 2 sets")
    found.save(tmp_path)
    benchmark({"vote": vote}, rivals=[]).save(tmp_path)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"estimators": GaussianNB()}, "by name"),
        ({"estimators": {}}, "by name"),
        ({"estimators": {"mine": GaussianNB}}, "instance"),
        ({"estimators": {"mine": Ridge()}}, "mine is no classifier"),
        ({"estimators": {"SVM": SVC()}}, "already named 'SVM'"),
        ({"estimators": {"mine": Forgetful(nodes=5)}}, "A clone of mine has other settings"),
        ({"estimators": {"mine": Signs()}}, r"predict gave \[-1  1\]"),
        (
            {"estimators": {"mine": SVC(decision_function_shape="ovo")}, "datasets": "iris"},
            "scores pairs of classes",
        ),
        ({"datasets": (np.eye(9), range(9))}, "Give data of your own by name"),
        ({"rivals": ["Forest"]}, "No rival is named 'Forest'"),
        ({"datasets": "kele"}, "No data set is named"),
        ({"estimators": {"mine": SVC(C=-1)}}, "mine failed on glass5"),
    ],
)
def test_what_is_refused(given, message):
    with pytest.raises((TypeError, ValueError, rp.TrialError), match=message):
        benchmark(**given)


def test_workers_do_not_keep_a_modules_old_code(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    start = "from sklearn.dummy import DummyClassifier\nclass Model(DummyClassifier):\n"
    for label in ["0", "0 + 1"]:
        (tmp_path / "edited.py").write_text(
            f"{start} def predict(self, X): return [{label}] * len(X)"
        )
        model = reload(import_module("edited")).Model()
        found = rp.benchmark({"mine": model}, "glass5", rivals=[], n_jobs=2)
        assert set(found.results["recall"]) == {label != "0"}


def test_a_file_with_its_classes_first(tmp_path):
    X, y = rp.load_dataset("glass5")
    pd.concat([y, X], axis=1).to_csv(path := tmp_path / "mine.csv", index=False)
    auc = [
        benchmark(datasets=d, target="class", rivals=[]).results["auc"] for d in (path, "glass5")
    ]
    assert auc[0].tolist() == pytest.approx(auc[1].tolist())


def test_it_resumes_until_the_methods_code_or_settings_change(tmp_path):
    (tmp_path / "go.py").write_text(
        "import sys, mine, replication\n"
        "model = mine.Model(var_smoothing=float(sys.argv[1]))\n"
        "replication.benchmark({'mine': model}, 'glass5', resume='pieces', n_jobs=1)"
    )

    def resumes(smoothing, body):
        code = f"from sklearn.naive_bayes import GaussianNB\nclass Model(GaussianNB): {body}"
        (tmp_path / "mine.py").write_text(code)
        printed = subprocess.check_output([sys.executable, "go.py", smoothing], cwd=tmp_path)
        return b"5 of 5 splits were saved" in printed

    steps = [("0.1", "pass"), ("0.1", "pass"), ("0.2", "pass"), ("0.1", "changed = True")]
    assert [resumes(*step) for step in steps] == [False, True, False, False]
