"""A saved pipeline reads new rows as its training rows were read, and answers for each."""

import pickle
from unittest.mock import patch

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.pipeline import make_pipeline

import replication as rp
from replication.datasets import tables
from test_stored import FOLDER
from ward import TABLE, X_TRUE, Y_TRUE, N, text


@pytest.fixture(scope="module")
def pipeline():
    X = X_TRUE.assign(ward=pd.Categorical(["01"] * 35 + ["02"] * 25))
    model = make_pipeline(
        rp.MatchColumns(), rp.make_encoder(), rp.AutoELMClassifier(random_state=0)
    )
    return pickle.loads(pickle.dumps(model.fit(X, Y_TRUE))), X


@pytest.fixture
def rows(tmp_path):
    def rows(content, **options):
        (tmp_path / "new.csv").write_text(content, encoding="utf-8")
        return rp.read_rows(tmp_path / "new.csv", **options)

    return rows


def first_step(found):
    return rp.MatchColumns(found.conventions).fit(found.X)


def test_new_rows_in_another_form(pipeline, tmp_path):
    model, X = pipeline
    new = X.assign(id=range(N), city=X["city"].str.upper()).iloc[:, ::-1].rename(columns=str.title)
    path = tmp_path / "new.csv"
    path.write_text("Title\n" + text(new, sep=";", decimal=",", na_rep="?"), "cp1252")
    expected = model[1:].predict_proba(X)
    with pytest.warns(UserWarning, match="Skipped what stands above line 2"):
        assert_array_equal(model.predict_proba(rp.read_rows(path)), expected)
    by_pandas = pd.read_csv(path, sep=";", skiprows=1, encoding="cp1252")
    assert_array_equal(model.predict_proba(by_pandas), expected)
    assert model.predict(by_pandas[3:4]).tolist() == ["healthy"]


def test_answers_join_their_own_rows(pipeline, rows):
    model, X = pipeline
    for new in (rows(text(X)), X[::-3], X.set_axis([f"P{i}" for i in range(N)])):
        joined = new.join(model[-1].predict_frame(model[:-1].transform(new)))
        assert joined["label"].tolist() == model.predict(new).tolist()
        labelled = rp.label_rows(model, new)
        pd.testing.assert_frame_equal(labelled, joined[labelled.columns])
    assert list(labelled) == [*X, "label", "proba(fiévreux)", "proba(healthy)", "set"]


def test_a_column_named_label_is_kept(pipeline):
    model, X = pipeline
    labelled = rp.label_rows(model, X.assign(label="mine").set_axis([0] * N))
    assert set(labelled["label"]) == {"mine"}
    assert labelled["predicted label"].tolist() == model.predict(X).tolist()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize(("name", "n_added"), [("AutoELM", 5), ("Balanced_forest", 4), ("SVM", 1)])
def test_a_pipeline_of_format_1_adds_what_it_has(name, n_added):
    model, new = joblib.load(FOLDER / f"notebook_{name}.joblib"), rp.read_rows(FOLDER / "new.csv")
    labelled = rp.label_rows(model, new)
    assert labelled.index.equals(new.index)
    assert labelled["label"].tolist() == model.predict(new).tolist()
    assert labelled.shape[1] == new.shape[1] + n_added


def test_no_row_is_dropped_for_a_word(rows):
    assert len(rows("name,x\nAnn,1\nMax,2\nMin,3\nBob,\n")) == 4
    with pytest.warns(UserWarning, match="Line 3 may be a total"):
        assert len(rows("name,x\nAnn,1\nTotal,1\n")) == 2
    assert len(rows("name,x\nAnn,1\nTotal,1\n", footer=1)) == 1


@pytest.mark.filterwarnings("ignore:Most values")
def test_new_rows_follow_their_own_decimal_mark_or_ask(read, rows):
    step = first_step(read("x,w,y\n1.5,0.5,a\n2,1,b\n"))
    assert step.transform(rows("x;w\n1,250;0,5\n"))["x"].item() == 1.25
    assert step.transform(rows("x;w\n1.250;2\n"))["x"].item() == 1.25
    with pytest.raises(ValueError, match=r"'1,250' on line 2.*decimal="):
        step.transform(rows("x;w\n1,250;2000\n"))
    for mark, value in {",": 1.25, ".": 1250}.items():
        assert step.transform(rows("x;w\n1,250;2000\n", decimal=mark))["x"].item() == value
    step = first_step(read('x,w,y\n"1,500.5",0.5,a\n2,1,b\n'))
    assert step.transform(rows('x,w\n"1,250",2\n'))["x"].item() == 1250


def test_a_point_in_a_column_of_whole_numbers_may_stand_between_thousands(read, rows):
    step = first_step(read("x,w,y\n1500,0.5,a\n2500,1,b\n"))
    assert step.transform(rows("x;w;other\n2.000;1;3,5\n"))["x"].item() == 2000
    with pytest.raises(ValueError, match="decimal="):
        step.transform(rows("x;w\n2.000;1\n"))


@pytest.mark.parametrize("third", ["EU", ""])
def test_a_rows_cells_are_read_alike_in_any_batch(read, rows, third):
    step = first_step(
        read(X_TRUE.assign(city=["NA", "EU", third] * 20, y=Y_TRUE)[["age", "city", "y"]])
    )
    alone, with_a_gap = (
        step.transform(rows(f"age,city\n30,NA\n30,{last}\n30,EU\n")) for last in ("EU", "")
    )
    assert str(alone["city"][2]) == str(with_a_gap["city"][2]) == ("nan" if third else "NA")


def test_a_last_row_is_no_footnote(rows):
    assert len(rows('id,note,a\nP1,"x\ny",1\nP2,,\n')) == 2
    with pytest.raises(ValueError, match=r"Line 3 has 2 cells.*footer="):
        rows("id,a,b,c,d\nB,1,2,3,4\nC,130\n")


def test_the_advice_for_a_word_among_numbers_works(read, rows):
    step, content = first_step(read("x,w,y\n1.5,0.5,a\n2,1,b\n")), "X,w\n-,1\n3,2\n"
    with pytest.raises(ValueError, match=r"'-' on line 2.*numeric="):
        step.transform(rows(content))
    assert_array_equal(step.transform(rows(content, numeric="x"))["x"], [np.nan, 3])


def test_codes_stay_apart_in_new_rows(read, rows):
    step = first_step(read("code,y\n250.1,a\n01,b\n", nominal="code"))
    with pytest.warns(UserWarning, match="'250.10', which the training rows lack"):
        found = step.transform(rows("code,id\n250.1,a\n250.10,b\n1,c\n"))
    assert found["code"].tolist() == ["250.1", "250.10", "01"]


def test_an_empty_column_is_refused_unless_gaps_are_usual(pipeline):
    model, X = pipeline
    for name in ("age", "city"):
        with pytest.raises(ValueError, match=f"no value for '{name}' in its 60 rows"):
            model.predict(X.assign(**{name: ""}))
        with pytest.warns(UserWarning, match=f"no value for '{name}' in its 1 row"):
            model.predict(X[:1].assign(**{name: None}))
    seldom_filled = X.assign(age=X["age"][:3])
    assert len(rp.MatchColumns().fit(seldom_filled).transform(seldom_filled[3:])) == N - 3


def test_a_pipeline_keeps_ticks_units_and_lenience(read):
    ill = TABLE["diagnosis"] != "healthy"
    share = ["-", *(f"{age:g}%" for age in TABLE["age"][1:])]
    table = pd.DataFrame({"y": Y_TRUE, "tick": np.where(ill, "x", ""), "share": share})
    found = read(table, target="y", numeric="share")
    assert_array_equal(found.X["share"], [np.nan, *TABLE["age"][1:]])
    steps = make_pipeline(rp.MatchColumns(found.conventions), rp.make_encoder("impute")).fit(
        found.X
    )
    assert_array_equal(steps.transform(table)[1:], np.c_[TABLE["age"], ~ill, ill][1:])
    for other in ("0.55", "55 kg"):
        with pytest.raises(ValueError, match="training rows in %"):
            steps.transform(table.assign(share=other))


def test_a_pipeline_names_what_is_wrong_with_new_rows(pipeline):
    model, X = pipeline
    with pytest.raises(ValueError, match="lack 'age'; they have 'weight'"):
        model.predict(X.drop(columns="age"))
    with pytest.raises(ValueError, match=r"'age' holds numbers.*'old'"):
        model.predict(X.assign(age="old"))
    with pytest.warns(UserWarning, match="'city' has 'Bonn', which the training rows lack"):
        model.predict(X.assign(city="Bonn"))
    with pytest.warns(UserWarning, match="'income' lie far outside"):
        model.predict(X.assign(income=1000 * X["income"]))
    with pytest.raises(TypeError, match="read_rows"):
        model.predict("new.csv")


CELLS = ["1", "007", "-2", "0.5", "1.250", "1e3", "1.250e1", "1e999", "", "NA", "1,5", "1,250"]
CELLS += ["5%", "1\n2", " 3", "x", "2e-3", "2E+3", None]


@settings(max_examples=400)
@given(
    rows=st.lists(st.tuples(*[st.sampled_from(CELLS[:6] * 4 + CELLS)] * 3), min_size=1, max_size=3),
    trained=st.sampled_from([["1.5", "2"], ["1,5", "2"], ["1,250,000", "2"], ["1%", "2%"], [1, 2]]),
    options=st.sampled_from([{}, {"decimal": ","}, {"decimal": "."}, {"proof": ","}]),
)
def test_plain_numbers_parsed_at_once_are_those_of_the_rules(rows, trained, options):
    learned = tables.learn_types(pd.DataFrame({"a": trained, "b": trained, "c": [1, 2]}))
    new = pd.DataFrame(rows, [7] * len(rows), list("abc"), dtype=object)

    def outcome():
        try:
            return tables.apply_types(new, *learned, options).to_csv()
        except ValueError:
            return "refused"

    with patch.object(tables, "plain_numbers", lambda texts: (texts[[]], [], None)):
        expected = outcome()
    assert outcome() == expected
