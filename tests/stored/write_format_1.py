"""Save small models in format 1, with their answers. Only release 1.0 can run this:

git worktree add ../release-1.0 ba1b0e6
PYTHONPATH=../release-1.0 python tests/stored/write_format_1.py
"""

import json
import pickle
import warnings
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from replication.study.datasets import read_dataset
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import replication as rp

FOLDER = Path(__file__).parent / "format_1"
SEED = {"random_state": 0}


def write_table(name, n_rows, spread, seed):
    """Three classes, text, gaps, a unit, a long tail and some repeated rows."""
    random = np.random.default_rng(seed)
    codes = random.choice(3, n_rows, p=[0.5, 0.3, 0.2])
    table = pd.DataFrame(
        {
            "level": (codes + spread * random.normal(size=n_rows)).round(2),
            "tail": (codes + spread * random.standard_cauchy(n_rows)).round(2),
            "weight": [f"{kg:.1f} kg" for kg in random.normal(70 + 5 * (codes == 1), 5)],
            "site": random.choice(["north", "south", None], n_rows),
            "state": np.array(["well", "ill", "unsure"])[codes],
        }
    )
    table.loc[::17, "level"] = np.nan
    pd.concat([table, table[:10]]).to_csv(FOLDER / name, index=False, sep=";", decimal=",")


def answers(model, rows):
    found = {"labels": model.predict(rows).tolist()}
    model, rows = model[-1], encode(model, rows)
    for name in ["decision_function", "predict_proba", "predict_pvalues", "conformity_scores"]:
        if hasattr(model, name):
            found[name] = getattr(model, name)(rows).round(10).tolist()
    if hasattr(model, "loo_proba_"):
        found["loo_proba_"] = model.loo_proba_.round(10).tolist()
    return found


def encode(pipeline, rows):
    return pipeline[:2].transform(rows)


def main():
    warnings.simplefilter("ignore")
    write_table("training.csv", 140, 0.7, seed=0)
    write_table("new.csv", 30, 2, seed=1)  # wider, so that many cells lie past the training range
    data, new = read_dataset(FOLDER / "training.csv"), rp.read_rows(FOLDER / "new.csv")
    X, y = data
    models = {f"notebook, {name}": model for name, model in rp.contenders(0).items()} | {
        "ELM": rp.ELMClassifier(20, **SEED),
        "ELM, minmax": rp.ELMClassifier(20, scaling="minmax", **SEED),
        "CSD-ELM": rp.CSDELMClassifier(20, **SEED),
        "OS-ELM": rp.OSELMClassifier(20, **SEED),
        "boosted": rp.BoostedELMClassifier(rp.OSELMClassifier(10), 3, **SEED),
        "rotated trees": rp.RotationEnsembleClassifier(DecisionTreeClassifier(), 3, **SEED),
        "rotated, minmax": rp.RotationEnsembleClassifier(None, 2, scaling="minmax", **SEED),
        "conformal, all rows": rp.ConformalELMClassifier(20, class_conditional=False, **SEED),
        "conformal, full": rp.ConformalELMClassifier(20, method="full", **SEED),
        "conformal, full, wide": rp.ConformalELMClassifier(160, method="full", **SEED),
    }
    saved = {}
    for name, model in models.items():
        saved[name] = make_pipeline(rp.MatchColumns(data.conventions), rp.make_encoder(), model)
        saved[name].fit(X, y)
    steps = rp.FCMUnderSampler(**SEED), rp.ELMClassifier(20, **SEED)
    sampling = make_sampling_pipeline(rp.MatchColumns(data.conventions), rp.make_encoder(), *steps)
    saved["sampler"] = sampling.fit(X, y)
    for name, model in {
        "AutoELM": rp.AutoELMClassifier,
        "conformal": rp.ConformalELMClassifier,
    }.items():
        two = make_pipeline(rp.MatchColumns(data.conventions), rp.make_encoder(), model(**SEED))
        saved[f"{name}, two classes"] = two.fit(X, y.where(y == "ill", "other"))
    for name, pipeline in saved.items():
        joblib.dump(
            pipeline, FOLDER / f"{name.replace(', ', '_').replace(' ', '_')}.joblib", ("xz", 9)
        )
    expected = {
        name.replace(", ", "_").replace(" ", "_"): answers(pipeline, new)
        for name, pipeline in saved.items()
    }

    rows, new_rows, labels = encode(saved["ELM"], X), encode(saved["ELM"], new), y.to_numpy(str)
    streams = {
        "running": rp.OSELMClassifier(10, initial_size=40, **SEED),
        "printed": rp.OSELMClassifier(10, initial_size=40, recursion="printed", **SEED),
        "unscaled": rp.OSELMClassifier(10, scaling=None, **SEED),
        "waiting": rp.OSELMClassifier(10, **SEED),
    }
    for model in streams.values():
        model.partial_fit(rows[:50], labels[:50], set(labels)).partial_fit(
            rows[50:80], labels[50:80]
        )
    unfitted = [
        getattr(rp, name) for name in rp.__all__ if name.endswith(("Classifier", "Sampler"))
    ]
    path = rp.penalty_path(rp.ELMClassifier(10, **SEED), rows, labels, [1, 100])
    plain = {"streams": streams, "unfitted": [kind() for kind in unfitted], "path": path}
    (FOLDER / "plain.pickle").write_bytes(pickle.dumps(plain | {"data": (rows, labels, new_rows)}))
    for name, model in streams.items():
        before = model.decision_function(new_rows).tolist()
        after = model.partial_fit(rows[80:], labels[80:]).decision_function(new_rows).tolist()
        expected[f"stream {name}"] = {"before": before, "after": after}
    expected["path"] = {
        "new": path.decision_function(new_rows).tolist(),
        "left out": path.loo_outputs.round(10).tolist(),
    }
    (FOLDER / "answers.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
