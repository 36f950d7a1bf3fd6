"""Notebook 07's parts: groups, times, folds, the choice of a model and the report's numbers."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold

import replication as rp
from replication.datasets.groups import with_groups
from replication.datasets.inputs import load_inputs
from replication.datasets.reader import Dataset
from replication.methods.calibrated import CalibratedClassifier
from replication.papers import your_data
from replication.papers.your_data.problem import class_costs
from replication.papers.your_data.times import time_order

WHO = np.arange(300) // 5


def visits(who=WHO, spread=0.05, signal=0, seed=0):
    """Near-copies of each patient's row. With no signal, a patient's label is pure noise."""
    random = np.random.default_rng(seed)
    base = random.normal(size=(who.max() + 1, 4))
    ill = signal * base[:, 0] + random.normal(size=len(base)) > 0.3
    table = pd.DataFrame(base[who] + spread * random.normal(size=(len(who), 4))).add_prefix("x")
    return table.assign(y=np.where(ill[who], "ill", "well"))


def same_partition(groups, who):
    return pd.factorize(groups)[0].tolist() == pd.factorize(who)[0].tolist()


def tested(found, method="AutoELM", costs="balanced", time=None):
    problem = your_data.Problem.of(found, costs)
    splits = your_data.validation_splits(found, problem, time, 5, 1, 0)
    results = rp.run(
        lambda s: [your_data.method_scores(method, s, problem, True)], {"t": found}, splits
    )
    parts = [your_data.answer_rows(results, part) for part in ("rows", "importance")]
    return your_data.HeldOut(*parts, found, problem, 0.05)


tested.__test__ = False


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("patient_id", 1000 + 37 * WHO),
        ("mouse", [f"M{i}" for i in WHO]),
        ("mouse", [f"{'Mm'[row % 2]}{i}" for row, i in enumerate(WHO)]),
        ("mouse", WHO + 1),
        ("mouse", WHO + 501),
    ],
)
def test_an_identifier_that_repeats_becomes_the_groups(read, name, cells):
    table = visits(spread=3).assign(**{name: cells}).sample(frac=1, random_state=0)
    found = with_groups(read(table, target="y"))
    assert same_partition(found.groups, WHO[table.index])
    assert name not in found.X
    assert f"The groups are {name!r}" in found.notes[-1]


def test_a_feature_that_fixes_the_label_or_the_other_cells_becomes_the_groups(read):
    tag = np.random.default_rng(1).integers(10**5, size=60)[WHO]
    assert same_partition(
        with_groups(read(visits(spread=3).assign(tag=tag), target="y")).groups, WHO
    )
    varying = visits().assign(tag=[f"T{i}" for i in WHO], y=["a", "b"] * 150)
    assert same_partition(with_groups(read(varying, target="y")).groups, WHO)
    assert with_groups(read(varying, target="y", nominal="tag")).groups is None


def test_numbers_by_class_are_a_question(read):
    table = visits(spread=3).assign(mouse=WHO + 101, y=WHO < 30)
    with pytest.raises(ValueError, match=r"'mouse' has one label.*groups=.*numeric="):
        with_groups(read(table, target="y"))
    assert with_groups(read(table, target="y", numeric="mouse")).groups is None
    assert same_partition(
        with_groups(read(table, target="y", aside=["mouse"]), ["Mouse"]).groups, WHO
    )


@pytest.mark.parametrize(
    ("cells", "option"),
    [(1 + np.arange(300) % 20, "numeric"), (np.tile(list("abcdefghijkl"), 25), "nominal")],
)
def test_doses_and_months_that_decide_the_label_are_kept_and_asked_about(read, cells, option):
    table = visits(np.arange(300)).assign(x=cells, y=cells > np.sort(cells)[150])
    found = read(table, target="y")
    assert "x" in found.X
    assert "Each value of 'x' has one label" in found.notes[0]
    with pytest.raises(ValueError, match=f"groups=.*{option}="):
        with_groups(found)


def test_a_measurement_that_decides_the_label_is_named_and_kept(read):
    age = np.random.default_rng(0).integers(20, 80, 300)
    found = with_groups(read(visits(np.arange(300)).assign(age=age, y=age > 50), target="y"))
    assert (found.groups, "age" in found.X) == (None, True)
    assert "The label follows from 'age'" in found.notes[0]


def test_several_identifiers_are_joined_unless_they_link_everything(read):
    table = visits().assign(visit_id=range(300), patient_id=WHO, household_id=WHO // 2)
    assert same_partition(with_groups(read(table, target="y")).groups, WHO // 2)
    table["doctor_id"] = np.arange(300) % 13
    with pytest.raises(ValueError, match=r"link most of the rows.*groups="):
        with_groups(read(table, target="y"))


def test_a_row_with_no_identifier_is_alone(read):
    table = visits().assign(patient_id=np.where(WHO < 2, np.nan, WHO))
    assert np.bincount(with_groups(read(table, target="y")).groups).tolist() == [1] * 10 + [5] * 58


@pytest.mark.parametrize("method", ["AutoELM", "Balanced forest"])
def test_noise_scores_as_noise_and_the_sets_hold(read, method):
    who = np.arange(1000) // 5
    held = tested(with_groups(read(visits(who).assign(patient_id=who), target="y")), method)
    assert 0.38 < held.by_fold()["auc"].mean() < 0.62
    assert held.coverage().cells["coverage"].min() > 88
    assert any("better than guessing" in line for line in your_data.summary(method, "", held, None))


def test_the_papers_splitters_keep_a_group_in_one_fold():
    def trial(split):
        yield {"train": set(split.X_train[:, 0]), "test": set(split.X_test[:, 0])}

    found = Dataset(pd.DataFrame(WHO), visits()["y"], groups=WHO)
    results = rp.run(trial, {"t": found}, StratifiedKFold(5, shuffle=True))
    assert not any(
        train & test for train, test in zip(results["train"], results["test"], strict=True)
    )
    assert results["n_test"].tolist() == [60] * 5


@pytest.mark.parametrize("groups", [[], ["who"]])
def test_with_time_the_test_rows_are_later(read, groups):
    month = np.arange(300) % 5
    table = visits().assign(
        who=[f"a{i % 60}" for i in WHO], day=[f"15/{m + 8}/2023" for m in month]
    )
    options = {"aside": ["day", *groups]} | ({} if groups else {"ignore": "who"})
    found = with_groups(read(table, target="y", **options), groups, "day")
    splits = your_data.validation_splits(
        found, your_data.Problem.of(found, "equal"), "day", 5, 1, 0
    )
    assert len(splits) == (5 if groups else 3)
    assert sum(len(test) for _, test in splits) == (120 if groups else 180)
    for train, test in splits:
        assert month[train].max() < month[test].min()
        assert bool(set(WHO[train]) & set(WHO[test])) != bool(groups)


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2023-12-31 09:00", "2024-01-13"],
        ["01/02/2024", "31/12/2023", "13/01/2024"],
        ["2/1/24", "12/31/23", "1/13/24"],
        ["1.2.2024 8:00", "31.12.2023 9:00", "13.1.2024 7:00"],
        ["1 Feb 2024", "Dec 31, 2023", "13-Jan-24"],
        ["2024年2月1日", "2023年12月31日", "2024年1月13日"],
        ["2024-02", "2023-12", "2024-01"],
        ["20240201", "20231231", "20240113"],
        ["01.2024", "11.2022", "05.2023"],
        ["1022024", "31122023", "13012024"],
        ["10", "2", "9.5"],
    ],
)
def test_spellings_of_time(cells):
    assert time_order(pd.Series(cells, name="t")).tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024", "02/01/2024"], "day or the month"),
        (["2024-01-01", ""], "'' on line 1"),
        (["May", "June"], "'May'"),
    ],
)
def test_a_time_in_doubt(cells, message):
    with pytest.raises(ValueError, match=message):
        time_order(pd.Series(cells, name="t"))


def test_classes_of_two_rows_do_not_decide_the_ranking():
    random, y = np.random.default_rng(0), np.repeat(range(8), [30] * 6 + [2] * 2)
    X = pd.DataFrame(random.normal(size=(len(y), 6)) + 3 * np.eye(8, 6)[y])
    problem = your_data.Problem.of(found := Dataset(X, pd.Series(y)), "balanced")
    splits = your_data.validation_splits(found, problem, None, 5, 1, 0)
    methods = ["FCM-ELM", "AutoELM", "Logistic regression"]
    results = rp.run(
        lambda s: [your_data.method_scores(m, s, problem) for m in methods], {"t": found}, splits
    )
    table = your_data.ranking("", results).numbers
    assert (len(splits), problem.counted.tolist()) == (5, [*range(6)])
    assert table["accuracy"][0] > 75 > table.set_index("method")["accuracy"]["FCM-ELM"]


@pytest.mark.parametrize(
    ("leads", "units", "chosen"),
    [
        ([5, 6, 4, 5, 5], 50, "rival"),
        ([9, -3, 12, 0, 7], 50, "AutoELM"),
        ([0.5] * 5, 50, "AutoELM"),
        ([5, 6, 4, 5, 5], 2, "AutoELM"),
    ],
)
def test_a_rival_is_chosen_only_if_it_is_clearly_ahead(leads, units, chosen):
    rows = [
        {"split": split, "method": method} | dict.fromkeys(your_data.RANKED, 0.7 + gain / 100)
        for split, lead in enumerate(leads)
        for method, gain in {"AutoELM": 0, "rival": lead, "failed": np.nan}.items()
    ]
    comparison = pd.DataFrame(rows).assign(dataset="t", n_train=80, n_test=20)
    problem = your_data.Problem(["a", "b"], *np.array([[50, units]] * 2), "balanced")
    assert your_data.choose(comparison, problem)[0] == chosen


def test_the_reports_numbers_are_scikit_learns(read):
    table = visits(np.arange(600), signal=2).assign(site=["north", "south", None] * 200)
    held = tested(read(table, target="y"), costs=class_costs("ILL=10"))
    rows = held.answers()
    assert rows["class"].tolist() == table["y"][rows["line"] - 2].tolist()
    assert (rows["label"] == "ill").equals(rows["proba(ill)"] > 1 / 11)
    precision, recall, *_ = metrics.precision_recall_fscore_support(rows["class"], rows["label"])
    cells = held.per_class().cells.sort_values("class")
    assert cells[["precision", "recall"]].to_numpy().T == pytest.approx(
        100 * np.array([precision, recall])
    )
    auc = [
        metrics.roc_auc_score(f["class"] == "ill", f["proba(ill)"])
        for _, f in rows.groupby("split")
    ]
    assert held.by_fold()["auc"].tolist() == pytest.approx(auc)
    spent = (rows["class"] != rows["label"]) * np.where(rows["class"] == "ill", 10, 1)
    assert held.costs().cells["total"][0] == pytest.approx(100 * spent.mean())
    lost = held.importance().cells.set_index("column")["AUC lost"]
    assert lost["x0"] > 30 > 3 > lost.drop("x0").abs().max()


@pytest.mark.parametrize(
    ("given", "costs"),
    [
        ("Equal", "equal"),
        ("a=2, b c=1e1", {"a": 2, "b c": 10}),
        ("{1: 5}", {"1": 5}),
        ({1: 5}, {"1": 5}),
        ("<=50K=3", {"<=50K": 3}),
    ],
)
def test_spellings_of_costs(given, costs):
    assert class_costs(given) == costs


def test_bad_costs(read):
    for given in ["10", "ill=0", "ill=much"]:
        with pytest.raises(ValueError, match=r"ill=10|above 0|not a number"):
            class_costs(given)
    with pytest.raises(ValueError, match="names 'sick', but the classes are 'well', 'ill'"):
        your_data.Problem.of(read(visits()), {"sick": 2})


@pytest.mark.parametrize(
    "rival",
    [None, RandomForestClassifier(30, random_state=0), rp.contenders(0)["WELM"]],
)
def test_a_calibrated_rival_keeps_its_promises_on_new_patients(rival):
    who = np.arange(6000) // 5
    train, new = visits(who, signal=1), visits(np.arange(4000), signal=1, seed=1)
    model = CalibratedClassifier(rival, random_state=0).fit(train.iloc[:, :4], train["y"], who)
    sets, proba = model.predict_set(new.iloc[:, :4], 0.1), model.predict_proba(new.iloc[:, :4])
    for k, name in enumerate(model.classes_):
        assert sets[new["y"] == name, k].mean() > 0.85
    sure = proba[:, 0] > np.median(proba[:, 0]) - 1e-9
    assert proba[sure, 0].mean() == pytest.approx((new["y"][sure] == "ill").mean(), abs=0.06)


def test_boostings_sets_hold_where_its_outputs_saturate():
    X = np.random.default_rng(0).uniform(size=(4500, 4))
    y = (X[:, 0] > 0.3) ^ (X[:, 1] > 0.6)
    model = CalibratedClassifier(rp.contenders(0)["Gradient boosting"], random_state=0)
    sets = model.fit(X[:1500], y[:1500]).predict_set(X[1500:])
    assert min(sets[y[1500:] == k, k].mean() for k in (0, 1)) > 0.92


@pytest.mark.parametrize(
    ("given", "expected"),
    [({}, WHO), ({"groups": ["Ward"]}, WHO % 7), ({"groups": ["none"]}, None)],
)
def test_any_notebook_takes_the_groups_among_its_file_options(tmp_path, given, expected):
    visits().assign(patient_id=WHO, ward=WHO % 7).to_csv(path := tmp_path / "t.csv", index=False)
    data = load_inputs([str(path), "iris"], "y", **given)
    groups = data["t.csv"].groups
    assert data["iris"].groups is None
    assert groups is None if expected is None else same_partition(groups, expected)


def test_a_files_name_changes_no_score(read):
    problem = your_data.Problem.of(found := read(visits()), "balanced")
    splits = your_data.validation_splits(found, problem, None, 2, 1, 0)
    results = rp.run(
        lambda s: [your_data.method_scores("WELM", s, problem)], {"a": found, "b": found}, splits
    )
    assert results["auc"][:2].tolist() == results["auc"][2:].tolist()
