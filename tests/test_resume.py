"""A stopped run goes on from its saved splits, and never from stale ones."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from pandas.testing import assert_frame_equal
from sklearn.model_selection import KFold

import replication as rp
from replication.study import pieces

CV = KFold(4, shuffle=True)


@pytest.fixture
def attempt(tmp_path, data):
    """Runs as a new process would. Returns the results, and the splits that had to be run."""
    table = pd.DataFrame(data[0]).add_prefix("x").assign(site=["north", "south"] * 100)

    def attempt(code="v1", X=table, y=data[1], cv=CV, seed=0, name="mine", fail_at=None):
        ran = []

        def trial(split):
            assert split.number != fail_at
            ran.append(split.number)
            model = rp.ELMClassifier(20, random_state=split.seed).fit(split.X_train, split.y_train)
            if split.number != 1:  # a split may give no rows
                yield {"output": model.decision_function(split.X_test).sum()}

        saved = rp.SavedPieces(tmp_path / "pieces", code) if code else None
        return rp.run(trial, {name: (X, y)}, cv, seed=seed, saved=saved), ran

    attempt.table = table
    return attempt


def test_a_failed_run_goes_on_where_it_stopped(attempt, capsys):
    with pytest.raises(rp.TrialError):
        attempt(fail_at=2)
    results, ran = attempt()
    assert ran == [2, 3]
    assert capsys.readouterr().out == "2 of 4 splits were saved by an earlier run.\n"
    assert_frame_equal(results, attempt(code=None)[0], check_exact=True)


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:50], lambda b: b[:-1], lambda b: b[:90] + bytes(9) + b[99:]],
    ids=["empty", "begun", "all but a byte", "a hole"],
)
def test_a_half_written_piece_is_run_again(attempt, tmp_path, damage):
    expected, _ = attempt()
    piece = min((tmp_path / "pieces").iterdir())
    piece.write_bytes(damage(piece.read_bytes()))
    results, ran = attempt()
    assert len(ran) == 1
    assert_frame_equal(results, expected, check_exact=True)
    assert attempt()[1] == []


def test_other_data_or_settings_use_no_piece(attempt, data):
    attempt()
    table, y = attempt.table, data[1]
    one_cell = table.copy()
    one_cell.iloc[7, 2] += 1e-9
    changes = [
        {"code": "v2"},
        {"X": one_cell},
        {"X": table.assign(site=["north", "east"] * 100)},
        {"X": table.astype({"x0": "category"})},
        {"y": [1 - y[0], *y[1:]]},
        {"name": "yours"},
        {"cv": KFold(4, shuffle=True, random_state=5)},
        {"cv": KFold(4, shuffle=True, random_state=0), "seed": 1},  # the same rows
    ]
    for change in changes:
        assert attempt(**change)[1] == [0, 1, 2, 3], change
    assert attempt()[1] == []


@pytest.mark.parametrize(
    ("folder", "name"), [("PACKAGE", "core/ridge.py"), ("DATA", "published/table.csv")]
)
def test_a_changed_package_uses_no_piece(attempt, tmp_path, monkeypatch, folder, name):
    attempt()
    copy = shutil.copytree(getattr(pieces, folder), tmp_path / "copy")
    monkeypatch.setattr(pieces, folder, copy)
    assert attempt()[1] == []
    with (copy / name).open("a") as file:
        file.write("# changed")
    assert len(attempt()[1]) == 4


def test_another_library_version_uses_no_piece(attempt, tmp_path, monkeypatch):
    record = tmp_path / "site" / "library-1.dist-info" / "METADATA"
    record.parent.mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    for version, n_run in [("1.0", 4), ("1.0", 0), ("1.1", 4)]:
        record.write_text(f"Name: library\nVersion: {version}\n")
        assert len(attempt()[1]) == n_run


def test_two_trials_of_one_cell_keep_their_own_pieces(tmp_path):
    def both(first, second):
        saved = rp.SavedPieces(tmp_path, "one cell")
        trials = (lambda split, v=value: [{"value": v}] for value in (first, second))
        return [set(rp.run(trial, "iris", CV, saved=saved)["value"]) for trial in trials]

    assert both(1, 2) == both("not run", "not run") == [{1}, {2}]


def test_a_scripts_path_is_not_taken_for_its_code(tmp_path):
    with pytest.raises(TypeError, match="code must be text"):
        rp.SavedPieces(tmp_path, Path(__file__))


PARAMETERS = """datasets = ["glass5", "iris"]
seed = 0
target, file_options, from_results = None, {}, None
n_jobs = 1
scheduler = None
resume = False
output_dir = "out"
C = 1.0"""
SET_UP = """import os
from pathlib import Path
from sklearn.model_selection import KFold
import replication as rp

from replication.study import Study
from replication.study.parameters import CommonParameters

class Parameters(CommonParameters):
    notebook = "mine"
    C: float

    def departures(self):
        return {}

study = Study(Parameters, globals())

def model(split):
    return rp.ELMClassifier(20, C=C, random_state=split.seed)"""
EXPERIMENT = """def trial(split):
    if os.environ["DIE_AT"] == f"{split.dataset} {split.number}":
        os._exit(9)
    with open("ran", "a") as log:
        log.write(".")
    yield rp.scores("ELM", model(split), split)

study.run("all", trial, KFold(3, shuffle=True)).to_csv("results.csv")
study.finish()"""


def papermill(die_at="", set_up=SET_UP, experiment=EXPERIMENT, **given):
    """How many splits were run."""
    cells = [new_code_cell(PARAMETERS, metadata={"tags": ["parameters"]})]
    cells += [new_code_cell(set_up), new_code_cell(experiment)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), "in.ipynb")
    Path("ran").write_text("")
    flags = [str(word) for item in given.items() for word in ("-p", *item)]
    command = [sys.executable, "-m", "papermill", "in.ipynb", "out.ipynb", *flags]
    process = subprocess.run(command, env=os.environ | {"DIE_AT": die_at}, capture_output=True)
    assert bool(process.returncode) == bool(die_at), process.stderr.decode()
    return len(Path("ran").read_text())


def test_a_killed_notebook_resumes_until_its_code_or_parameters_change(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert papermill() == 6
    assert not Path("out/.pieces").exists()
    unbroken = pd.read_csv("results.csv").drop(columns=["seconds", "total_seconds"])

    assert papermill(resume=True, die_at="iris 1") == 4
    assert papermill(n_jobs=2, resume="yes") == 2
    assert json.loads(Path("out/run.json").read_text())["resumed_splits"] == 4
    resumed = pd.read_csv("results.csv").drop(columns=["seconds", "total_seconds"])
    assert_frame_equal(resumed, unbroken, check_exact=True)

    assert papermill(resume=True, C=2) == 6
    assert papermill(resume=True, set_up=SET_UP.replace("(20,", "(21,")) == 6
    assert papermill(resume=True, experiment=EXPERIMENT.replace("ELM", "renamed")) == 6
