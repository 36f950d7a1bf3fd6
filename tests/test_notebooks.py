"""Every notebook is run afresh. nbval compares its stable cells, and pytest that run's scores."""

import ast
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from symtable import symtable

import joblib
import nbformat
import numpy as np
import pandas as pd
import pytest

import full_runs
from replication import load_dataset, read_rows
from replication.locations import NOTEBOOKS, full_parameters, output_names
from replication.study.parameters import LOGISTICS

REFERENCE = Path(__file__).parent / "reference"
SCORES = ["gmean", "f1", "accuracy", "recall", "precision", "auc", "ap"]
SCORES += ["balanced_accuracy", "log_loss"]
SCORES += ["error", "common_error", "rare_error", "size", "train_accuracy", "unseen_accuracy"]
# The rows of a quick run that its full run has too, and the settings that tell a fold's rows apart.
SHARED_FOLDS = {
    "01_csd_elm": ("experiment in ['paper', 'second study']", ["protocol", "tuned_for"]),
    "02_fcm_elm": ("experiment.notna()", ["allocation", "n_hidden", "C"]),
    "03_boosted_os_elm": ("experiment.notna()", ["reading", "n_hidden"]),
    "04_rotation_elm": (
        "dataset in ['liver', 'iris'] or experiment == 'second study'",
        ["members"],
    ),
    "05_conformal_elm": ("experiment == 'curves'", ["epsilon"]),
    "06_head_to_head": ("experiment == 'main'", []),
    "07_your_data": ("experiment.notna()", ["class"]),
}


def for_notebooks(pattern):
    cases = [
        pytest.param(path, id=path.stem, marks=pytest.mark.xdist_group(path.stem))
        for path in sorted(NOTEBOOKS.glob(pattern))
    ]
    return pytest.mark.parametrize("path", cases, scope="module")


every_notebook = for_notebooks("*.ipynb")


def python(*arguments, cwd):
    command = [sys.executable, "-m", *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.run(command, cwd=cwd, **options)


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def shown_text(path):
    """The outputs less their pictures, whose base64 can spell any short word."""
    outputs = [out for cell in code_cells(path) for out in cell.outputs]
    for out in outputs:
        out.get("data", {}).pop("image/png", None)
    return str(outputs)


@pytest.fixture(scope="module")
def nbval_run(path, tmp_path_factory):
    """nbval's run of a copy in an empty folder, where no earlier result can be found."""
    folder = tmp_path_factory.mktemp(path.stem)
    shutil.copy(path, folder)
    process = python("pytest", "--nbval", "--nbval-current-env", "-q", path.name, cwd=folder)
    return process, folder / "figures" / "quick" / path.stem


@every_notebook
def test_nbval(nbval_run):
    process, _ = nbval_run
    assert process.returncode == 0, process.stdout


@every_notebook
def test_it_writes_only_the_files_that_it_checked_for(path, nbval_run):
    assert {file.name for file in nbval_run[1].iterdir()} <= {".run", *output_names(path.stem)}


def assert_same_scores(found, expected, share=0.03):
    """Rounding can flip a row or a tuning choice in a rare fold. A bug changes many folds."""
    scores = expected.columns.intersection(SCORES)
    pd.testing.assert_frame_equal(found[scores].isna(), expected[scores].isna())
    # Where the printed OS-ELM recursion runs out of digits, its scores are rounding noise.
    steady = ~expected.reindex(columns=["fragility"])["fragility"].gt(1e-6)
    gaps, methods = (found[scores] - expected[scores])[steady], expected["method"]
    changed = (gaps.abs() > 1e-6).any(axis=1).groupby(methods).mean()
    # In a boosted tree, the last bit of the rows' weights decides between equally good splits.
    allowed = np.where(changed.index.isin(["AdaBoost", "RotBoost"]), 0.1, share)
    assert (changed <= allowed).all(), f"Share of rows whose scores changed:\n{changed}"
    drift = gaps.groupby(methods).mean().abs().max(axis=1)
    assert drift.max() <= 0.005, f"Change in the mean scores:\n{drift}"


def assert_committed(name, found, settings):
    """The committed full run has each of these rows, with the same scores."""
    committed = pd.read_csv(full_runs.csv_path(name, "results"), low_memory=False)
    keys = ["experiment", "dataset", "split", "n_train", "n_test", "method", *settings]
    found = found.reset_index(drop=True)
    committed = committed[committed["experiment"].isin(found["experiment"])]
    expected = found[keys].merge(committed, on=keys, validate="one_to_one")
    assert len(expected) == len(found) > 0
    # These are few rows. Without AVX-512, RotBoost flips a prediction in 3 of its 70.
    assert_same_scores(found, expected, share=0.1)


@every_notebook
def test_scores_match_the_reference(path, nbval_run):
    found = pd.read_csv(nbval_run[1] / "results.csv")
    expected = pd.read_csv(REFERENCE / f"{path.stem}.csv.gz")
    keys = ["split", *expected.select_dtypes(exclude="number")]
    pd.testing.assert_frame_equal(found[keys], expected[keys])
    assert_same_scores(found, expected)


@every_notebook
def test_the_committed_full_run_is_not_stale(path, nbval_run):
    """If this fails after an intended change, repeat the full run and publish it."""
    shared, settings = SHARED_FOLDS[path.stem]
    found = pd.read_csv(nbval_run[1] / "results.csv").query(shared)
    if path.stem == "01_csd_elm":  # its quick grid is that of the full run's repeat on all sets
        found = found.replace({"experiment": {"paper": "bundle"}})
    assert_committed(path.stem, found, settings)


def test_the_committed_conformal_rivals_are_not_stale(tmp_path):
    """The quick run has other folds, so one small set is run with those of the full run."""
    name, given = "05_conformal_elm", "{datasets: hepatitis, folds: 10, curve_splits: 2, draws: 2, "
    given += "timing_rows: 2, rare_dataset: glass5, second_datasets: icu, output_dir: out}"
    process = python("papermill", NOTEBOOKS / f"{name}.ipynb", "o.ipynb", "-y", given, cwd=tmp_path)
    assert process.returncode == 0, process.stdout
    found = pd.read_csv(tmp_path / "out" / "results.csv")
    shared = "experiment in ['paper', 'per class', 'transductive', 'controls', 'second study']"
    assert_committed(name, found.query(shared), ["epsilon"])


@every_notebook
def test_it_is_committed_with_the_outputs_of_one_clean_run(path):
    cells = code_cells(path)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    compared = [
        cell for cell in cells if "nbval-ignore-output" not in cell.metadata.get("tags", [])
    ]
    assert any("text/markdown" in out.get("data", {}) for cell in compared for out in cell.outputs)
    assert not [out for cell in cells for out in cell.outputs if out.get("name") == "stderr"]
    assert nbformat.read(path, 4).metadata.kernelspec.name == "python3"


@every_notebook
def test_one_parameters_cell_of_literals_that_the_full_run_knows(path):
    (cell,) = [cell for cell in code_cells(path) if "parameters" in cell.metadata.get("tags", [])]
    quick = {
        line.targets[0].id: ast.literal_eval(line.value) for line in ast.parse(cell.source).body
    }
    full = full_parameters(path.stem)
    assert {"datasets", "output_dir"} <= full.keys()
    assert quick.keys() == full.keys() | {*LOGISTICS, "seed", "target", "file_options"}
    kind = import_module(f"replication.papers.{path.stem[3:]}").Parameters
    assert kind.model_fields.keys() == quick.keys()
    assert kind.of(quick).departures()
    assert not kind.of(quick | full).departures()
    assert (quick["resume"], full["resume"]) == (False, True)


@every_notebook
def test_it_reads_only_the_checked_parameters(path):
    """The variable that papermill set may hold "20,50" where a list is meant."""

    def read_globals(scope):
        yield from (
            s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()
        )
        for inner in scope.get_children():
            yield from read_globals(inner)

    source = "\n".join(cell.source for cell in code_cells(path))
    kind = import_module(f"replication.papers.{path.stem[3:]}").Parameters
    assert not set(read_globals(symtable(source, path.name, "exec"))) & kind.model_fields.keys()


@for_notebooks("01_*.ipynb")
def test_a_misspelt_parameter_stops_the_run(path, tmp_path):
    process = python("papermill", path, "out.ipynb", "-p", "sead", 7, cwd=tmp_path)
    assert process.returncode != 0
    assert "Did you mean seed?" in process.stdout


def papermill(name, folder, *options, **given):
    """The results and claims of a run with other parameters, which shows its seed and no noise."""
    given |= {"seed": 7, "output_dir": "out", "n_jobs": 1}
    given |= {"second_datasets": "glass2"} if name < "06" else {}
    flags = [word for item in given.items() for word in ("-p", *item)]
    notebook = NOTEBOOKS / f"{name}.ipynb"
    process = python("papermill", notebook, "o.ipynb", *flags, *options, cwd=folder)
    assert process.returncode == 0, process.stdout
    shown = shown_text(folder / "o.ipynb")
    assert "with seed 7" in shown
    assert not re.search(r"findings appear here|it/s|Warning", shown)
    return (pd.read_csv(folder / "out" / f"{n}.csv") for n in ("results", "claims"))


def as_a_file(name, folder, others=""):
    """The parameters for a bundled set as a user's file, with its classes in the first column."""
    X, y = load_dataset(name)
    (folder / "my (new) data").mkdir()
    path = f"my (new) data/{name}.csv"
    pd.concat([y.rename("kind"), X], axis=1).to_csv(folder / path, sep=";", decimal=",")
    return {"datasets": path + others, "target": "kind"}


def test_csd_elm_under_plain_papermill(tmp_path):
    given = as_a_file("glass5", tmp_path, ",iris0") | {"folds": 3, "n_hidden": 20, "log2_C": "0,8"}
    given |= {"whole_bundle": "false"}
    results, claims = papermill("01_csd_elm", tmp_path, "-y", "single_C: 1e-3", **given)
    assert set(results["dataset"]) == {"glass5.csv", "iris0", "glass2"}
    assert set(results["C"].dropna()) == {1, 256}
    assert {"claim", "estimate", "low", "high", "verdict"} <= set(claims)
    assert set(claims["id"]) == {f"csd-{number}" for number in range(1, 7)}
    assert claims["provisional"].all()
    assert set(claims.query("question == 'generalisation'")["verdict"]) == {"unclear"}  # one set


def test_fcm_elm_on_one_heavy_set_with_one_c(tmp_path):
    """glass5 has 9 rare rows, so one of the ten folds has none."""
    given = as_a_file("glass5", tmp_path) | {"repeats": 1, "n_clusters": 4, "n_hidden": 30}
    results, claims = papermill("02_fcm_elm", tmp_path, sweep_n_hidden="5,50", sweep_C=1, **given)
    assert set(results["method"]) == {"ELM", "FCM-ELM c=4", "RUS-ELM", "WELM"}
    assert results.query("dataset != 'glass2'")["gmean"].isna().mean() == pytest.approx(0.1)
    not_run = claims["comparison"].str.contains("mild imbalance") | (claims["id"] == "fcm-3")
    assert (claims["verdict"] == "not run").equals(not_run)

    scores = results.query("experiment == 'paper' and C > 1e9 and allocation != 'equal'")
    means = 100 * scores.groupby("method")["gmean"].mean()
    assert claims["median_set"][0] == pytest.approx(means["FCM-ELM c=4"] - means["ELM"], abs=1e-6)


def test_boosted_os_elm_on_a_set_with_fewer_rows_than_nodes(tmp_path):
    """At L = 200 glass5's Gram matrix is singular. No L of the run belongs to claim 4."""
    given = as_a_file("glass5", tmp_path) | {"splits": 2, "n_hidden": "200,5", "n_learners": 2}
    results, claims = papermill("03_boosted_os_elm", tmp_path, liang_runs=2, **given)
    not_run = claims.query("verdict == 'not run'").groupby("question")["id"].unique().map(set)
    assert not_run["replication"] == {"boost-4"}
    assert not_run["generalisation"] == {"boost-2", "boost-3", "boost-4"}  # no block of 300 rows

    scores = results.query("experiment == 'paper' and reading == 'weighted' and n_hidden == 5")
    means = 100 * scores.groupby("method")["accuracy"].mean()
    lead = means["Boosted OS-ELM"] - means["weak OS-ELMs"]
    assert claims["median_set"][0] == pytest.approx(lead, abs=1e-6)


def test_rotation_elm_with_a_capped_set_a_foreign_set_and_no_hapt(tmp_path, monkeypatch):
    """A cache that is a file makes the download fail before any request is sent."""
    (tmp_path / "cache").touch()
    monkeypatch.setenv("REPLICATION_DATA", str(tmp_path / "cache"))
    given = as_a_file("glass5", tmp_path, ",winequality-white,hapt") | {
        "runs": 3,
        "max_members": 40,
    }
    given |= {"capped_datasets": "winequality-white", "large_rows": 200, "n_hidden": 8}
    results, claims = papermill("04_rotation_elm", tmp_path, max_rows=300, **given)
    paper = results.query("experiment == 'paper'")
    extent = paper.groupby(["dataset", "method"])[["split", "members"]].max()
    assert extent.loc["glass5.csv"].to_numpy().tolist() == [[2, 40]] * 6
    assert extent.loc["winequality-white"].loc["ROF"].tolist() == [1, 20]
    assert extent.loc["winequality-white"].loc["R-ELM-C"].tolist() == [2, 40]
    table2, table4 = ((tmp_path / "out" / f"table{n}.md").read_text("utf-8") for n in (2, 4))
    assert re.search(r"hapt .* not run / 57.08 . not run: its download failed", table2)
    assert "capped / 50.57" in table2
    assert "(2 of 3 runs) / 19.62" in table4
    shown = shown_text(tmp_path / "o.ipynb")
    assert str(tmp_path) not in shown
    assert "± nan" not in shown

    medians = claims.query("question == 'replication'").set_index("comparison")["median_set"]
    shared = paper.query("dataset == 'glass5.csv' or split < 2")
    means = shared.groupby(["members", "method", "dataset"]).mean(True)
    gaps = 100 * (means["train_accuracy"] - means["accuracy"])[20]
    expected = (gaps["ROF"] - gaps["R-ELM-C"]).median()
    assert medians["ROF's gap minus R-ELM-C's"] == pytest.approx(expected, abs=1e-5)
    ratio = (means["seconds"][10]["ROF"] / means["seconds"][10]["R-ELM-C"]).median()
    assert medians["ROF is slower than R-ELM-C, with 10 members"] == pytest.approx(ratio, rel=1e-3)


def test_conformal_elm_on_three_classes_and_a_rare_class_too_small_to_calibrate(tmp_path):
    given = as_a_file("iris", tmp_path) | {"folds": 3, "n_hidden": 20, "rare_dataset": "glass5"}
    given |= {"curve_splits": 2, "timing_rows": 2, "draws": 2, "significance": 0.08}
    results, claims = papermill("05_conformal_elm", tmp_path, **given)
    assert (claims["verdict"] == "not run").equals(claims["comparison"] == "growth")
    rare = results.query("experiment == 'rare' and method == 'ELM-JCP per class'")
    assert (rare["rare_error"] == 0).all()

    means = 100 * results.query("experiment == 'paper'").groupby(["epsilon", "method"]).mean(True)
    parts = claims.query("question == 'replication'").set_index("comparison")
    excess = means.loc[0.08, "error"]["ELM-JCP"] - 8
    assert parts["median_set"]["error minus ε, at ε = 0.08"] == pytest.approx(excess, abs=1e-6)
    ranks = means.loc[0.01, "size"].round(6).rank()
    lead = ranks.drop("ELM-JCP").min() - ranks["ELM-JCP"]
    assert parts["estimate"]["lead in mean rank, at ε = 0.01"] == lead


def test_head_to_head_on_a_file_and_a_held_out_set_with_tuned_rivals_and_a_users_method(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from sklearn.svm import SVC\ndef my_svm(): return SVC(class_weight='balanced')"
    )
    given = as_a_file("iris", tmp_path, ",glass5") | {"folds": 2, "tune_rivals": "true"}
    given |= {"widths": 10, "wide_rows": 50, "wide_folds": 2, "draws": 2, "method": "mine:my_svm"}
    given |= {"general_datasets": "iris", "growth_rows": 100, "growth_columns": 3}
    results, claims = papermill("06_head_to_head", tmp_path, **given)
    assert results.groupby("experiment")["method"].nunique().tolist() == [1, 12, 1, 7, 12]
    tests = pd.read_csv(tmp_path / "out" / "tests_auc.csv").set_index(["method", "against"])
    assert tests["sets W/T/L"]["my_svm", "SVM"] == "0/2/0"  # it is that rival, given scaled rows
    assert set(claims["reading"]) == {"all sets", "held out", "general tables"}

    means = 100 * results.query("dataset == 'glass5'").groupby("method")["ap"].mean()
    lead = means["AutoELM"] - means["Balanced forest"]
    target = pd.read_csv(tmp_path / "out" / "target.csv").set_index(["sets", "measure"])
    row = target.loc["held out (1)", "average precision"]
    assert row["AutoELM"] - row["forest"] == pytest.approx(lead)
    assert (row["outcome"] == "met") == (lead >= 3.53)


def test_your_data_from_an_untidy_file_to_labels_for_new_rows(tmp_path):
    names = ["=1+1", "<b>$5^ & $x_</b>", "患病"]
    X, y = load_dataset("iris")
    table = X.assign(site=["@north", "south", None] * 50).rename(columns={X.columns[0]: "<i>%"})
    table.insert(1, "Diagnosis", np.array(names)[pd.factorize(y)[0]])
    table.loc[:1, "Diagnosis"] = None
    content = "Ward 7\n\n" + table[:104].to_csv(sep=";", decimal=",", index_label="id")
    (tmp_path / "a,b.csv").write_text(content, encoding="gb18030")
    given = {"datasets": "a,b.csv", "target": "diagnosis", "file_options": "{encoding: gb18030}"}
    results, _ = papermill("07_your_data", tmp_path, **given)
    assert results["gmean"].count() == 5 * 11  # though the last class has four rows

    shown, out = shown_text(tmp_path / "o.ipynb"), tmp_path / "out"
    assert re.search("2 rows with no label.*Left out 'id'.*102 rows, with 4 numeric and 1 n", shown)
    assert re.search("under 10 rows[^:]*: .{1,2}患病", shown)
    assert not re.search("<[bi]>", shown + (out / "coverage.tex").read_text("utf-8"))
    coverage = pd.read_csv(out / "coverage.csv")
    assert coverage["class"].tolist() == [names[1], "'=1+1", names[2]]
    assert coverage["rows"].tolist() == [50, 48, 4]
    assert coverage["coverage"].min() > 85

    table[:100].drop(columns="Diagnosis").iloc[:, ::-1].to_excel(tmp_path / "new.xlsx")
    labels = joblib.load(out / "pipeline.joblib").predict(read_rows(tmp_path / "new.xlsx"))
    assert np.mean(labels == np.repeat(names[:2], 50)) > 0.9


@for_notebooks("03_*.ipynb")
def test_the_breakdown_shows_on_any_processor(path, nbval_run):
    """These are the rows that the reference cannot pin down."""
    results = pd.read_csv(nbval_run[1] / "results.csv")
    distances = results.query("dataset == 'page-blocks0' and n_hidden == 250")
    distances = distances.groupby("method")["distance"]
    assert distances.min()["OS-ELM"] > 1
    assert distances.max()[["OS-ELM, QR", "ridge"]].max() < 1e-6
