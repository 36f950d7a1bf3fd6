"""What earlier releases saved still opens, and answers as it did. See stored/write_format_1.py."""

import json
import pickle
from pathlib import Path

import joblib
import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.preprocessing import normalize

import replication as rp
from replication import storage

FOLDER = Path(__file__).parent / "stored" / "format_1"
ANSWERS = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))

# The files also hold scikit-learn's own steps.
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


@pytest.fixture
def plain():
    return pickle.loads((FOLDER / "plain.pickle").read_bytes())


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.joblib")), ids=lambda path: path.stem)
def test_a_pipeline_gives_its_answers(path, saved_again):
    pipeline, expected = joblib.load(path), dict(ANSWERS[path.stem])
    if saved_again:
        pipeline = pickle.loads(pickle.dumps(pipeline))
    model, new = pipeline[-1], rp.read_rows(FOLDER / "new.csv")
    # The two answers that the changelog says have changed.
    if isinstance(model, rp.ConformalELMClassifier):
        expected["labels"] = model.classes_[np.argmax(expected["conformity_scores"], axis=1)]
        del expected["decision_function"]
    if isinstance(model, rp.AutoELMClassifier):
        expected["predict_proba"] = normalize(expected["predict_proba"] * model.class_count_, "l1")
        left_out = normalize(expected.pop("loo_proba_") * model.class_count_, "l1")
        assert_allclose(model.loo_proba_, left_out, atol=1e-8)
    assert_array_equal(pipeline.predict(new), expected.pop("labels"))
    assert expected
    for method, answer in expected.items():
        assert_allclose(getattr(model, method)(pipeline[:2].transform(new)), answer, atol=1e-8)


def test_every_method_that_the_notebook_can_save_is_kept():
    kept = {path.stem for path in FOLDER.glob("notebook_*")}
    assert {f"notebook_{name}".replace(" ", "_") for name in rp.contenders(0)} == kept


@pytest.mark.parametrize("name", ["running", "printed", "unscaled", "waiting"])
def test_a_stream_goes_on_learning(plain, name):
    model, (X, y, new), expected = plain["streams"][name], plain["data"], ANSWERS[f"stream {name}"]
    assert_allclose(model.decision_function(new), expected["before"], atol=1e-8)
    model.partial_fit(X[80:], y[80:])
    # A stream that had not fixed its scaling yet learns the present one.
    after = (
        clone(model).fit(X, y).decision_function(new) if name == "waiting" else expected["after"]
    )
    assert_allclose(model.decision_function(new), after, atol=1e-8)
    assert model.n_samples_seen_ == len(y)


def test_a_path_over_c_gives_its_outputs(plain):
    assert_allclose(plain["path"].decision_function(plain["data"][2]), ANSWERS["path"]["new"])
    assert_allclose(plain["path"].loo_outputs, ANSWERS["path"]["left out"], atol=1e-8)


def test_an_unfitted_estimator_gets_the_new_parameters(plain):
    assert len(plain["unfitted"]) == 8
    for model in plain["unfitted"]:
        assert model.get_params() == type(model)().get_params()
        assert model.saved_with == {"format": 1}


def test_a_model_that_is_fitted_again_is_a_present_one(plain):
    X, y, new = plain["data"]
    for name in ["ELM", "conformal_full", "notebook_AutoELM"]:
        model = joblib.load(FOLDER / f"{name}.joblib")[-1]
        expected = clone(model).fit(X, y).decision_function(new)
        assert_array_equal(model.fit(X, y).decision_function(new), expected)


def test_what_is_saved_is_stamped_and_a_later_format_is_refused(monkeypatch):
    kinds = [getattr(rp, name) for name in rp.__all__]
    for kind in (kind for kind in kinds if isinstance(kind, type) and hasattr(kind, "get_params")):
        stamp = pickle.loads(pickle.dumps(kind())).saved_with
        assert (stamp["format"], stamp["scikit-learn"]) == (storage.FORMAT, sklearn.__version__)
    with monkeypatch.context() as later:
        later.setattr(storage, "FORMAT", 99)
        saved = pickle.dumps(rp.ELMClassifier())
    with pytest.raises(ValueError, match=r"format 99.*install a newer one"):
        pickle.loads(saved)
