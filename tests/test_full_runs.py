"""The committed full runs, and what is generated from them. test_notebooks recomputes folds."""

import gzip
import json
import re
import shutil

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import full_runs
import publish
import scoreboard
import stored_rivals
from replication import catalog, cli
from replication.locations import NOTEBOOKS, csv_path, full_parameters
from replication.study.benchmarking import STORED
from replication.study.parameters import LOGISTICS

every_run = pytest.mark.parametrize("run", full_runs.runs())


@pytest.mark.parametrize("page", publish.PAGES, ids=lambda page: page.parent.name)
def test_the_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert "<!-- end -->" in text
    assert text == publish.current_text(page), "Run `make publish`."


def test_the_scoreboard_follows_the_verdicts(tmp_path, monkeypatch):
    shutil.copytree(full_runs.FULL, tmp_path, dirs_exist_ok=True, ignore=only_verdicts)
    monkeypatch.setattr(full_runs, "FULL", tmp_path)
    rows = [
        ("a", "first", "holds", "holds"),
        ("a", "second", "unclear", "unclear"),
        ("b", "first", "holds", "does not hold"),
        ("b", "first", "does not hold", "does not hold"),
        ("b", "first", "unclear", "does not hold"),
        ("c", "first", "unclear", "unclear"),
        ("c", "second", "unclear", "unclear"),
    ]
    table = pd.DataFrame(rows, columns=["id", "reading", "verdict", "claim_verdict"])
    table.assign(claim="X").to_csv(tmp_path / "01_csd_elm" / "verdicts.csv")
    assert scoreboard.scoreboard().splitlines()[2].endswith("| a: X † | c: X | b: X (1/3) |")


def only_verdicts(folder, names):
    wanted = [f"{name}.csv" for name in full_runs.VERDICT_TABLES] + full_runs.runs()
    return [name for name in names if name not in wanted]


@every_run
def test_each_interval_follows_from_its_splits(run):
    families = catalog()["family"]
    for table in full_runs.verdict_tables(run):
        splits = pd.read_csv(full_runs.csv_path(run, f"{table}_by_split"))
        parts = full_runs.comparisons(run, table)
        assert "not run" not in set(parts["verdict"])
        for name, part in zip(full_runs.names(parts), parts.itertuples(), strict=True):
            rows = splits.dropna(subset=name)
            values, overlap = rows.groupby("dataset")[name].mean(), 0
            if len(values) == 1:  # Nadeau and Bengio's correction
                values, overlap = rows[name], rows["n_test"].sum() / rows["n_train"].sum()
            elif run == full_runs.HEAD_TO_HEAD or "all KEEL" in part.reading:
                values = values.groupby(families).mean()
            error = values.std() * np.sqrt(1 / len(values) + overlap)
            expected = values.mean() + error * stats.t.ppf([0.025, 0.5, 0.975], len(values) - 1)
            assert [part.low, part.estimate, part.high] == pytest.approx(expected, abs=1e-6), name


@every_run
def test_it_is_a_whole_run_of_the_full_protocol_from_a_commit(run):
    record = full_runs.record(run)
    assert re.fullmatch("[0-9a-f]{40}", record["commit"])
    assert not full_runs.comparisons(run, "claims")["provisional"].any()
    executed = nbformat.read(full_runs.FULL / run / f"{run}.ipynb", 4)
    assert executed.metadata.papermill.exception is None
    full = full_parameters(run)
    assert all(record["parameters"][name] == full[name] for name in full.keys() - LOGISTICS)


@every_run
def test_redrawing_it_gives_the_committed_verdicts_and_tables(run, tmp_path, monkeypatch):
    """A cache that is a file makes any download fail."""
    (tmp_path / "cache").touch()
    monkeypatch.setenv("REPLICATION_DATA", str(tmp_path / "cache"))
    cli.main([run, "--from-results", str(full_runs.FULL), "--out", str(tmp_path)])
    old, new = full_runs.FULL / run, tmp_path / run
    for name in ["claims", *full_runs.verdict_tables(run)]:
        tables = (pd.read_csv(csv_path(folder, name)) for folder in (old, new))
        pd.testing.assert_frame_equal(*tables)
    for pattern in ("*.md", "*.png"):
        assert {path.name for path in new.glob(pattern)} == {
            path.name for path in old.glob(pattern)
        }
    for table in old.glob("*.md"):
        assert (new / table.name).read_text("utf-8") == table.read_text("utf-8")
    record = json.loads((new / "run.json").read_text("utf-8"))
    assert record | {"redrawn": None} == full_runs.record(run) | {"redrawn": None}


def test_the_benchmarks_stored_scores_are_the_head_to_heads():
    assert gzip.decompress(STORED.read_bytes()).decode() == stored_rivals.csv_text()


def test_relinking_twice_is_relinking_once(tmp_path):
    copy = shutil.copyfile(NOTEBOOKS / "04_rotation_elm.ipynb", tmp_path / "copy.ipynb")
    publish.relink(copy)
    once = copy.read_text(encoding="utf-8")
    assert "](../01_csd_elm/01_csd_elm.ipynb)" in once
    publish.relink(copy)
    assert copy.read_text(encoding="utf-8") == once


def test_they_take_under_30_mb():
    files = [*full_runs.FULL.glob("*.*"), *full_runs.FULL.glob("*/*.*")]
    assert sum(path.stat().st_size for path in files if path.suffix != ".joblib") < 30e6
