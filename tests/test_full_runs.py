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
from replication.report.claims import names
from replication.study.benchmarking import STORED
from replication.study.parameters import LOGISTICS
from replication.study.record import origins
from replication.study.splits import SPLIT_COLUMNS

every_run = pytest.mark.parametrize("run", full_runs.runs())


@pytest.mark.parametrize("page", publish.PAGES, ids=lambda page: page.parent.name)
def test_the_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert "<!-- end -->" in text
    assert text == publish.current_text(page), "Run `make publish`."


def test_the_scoreboard_has_the_answers_of_the_plans_claims():
    board = scoreboard.published().set_index("id")
    pd.testing.assert_frame_equal(board, scoreboard.gather().set_index("id"), check_dtype=False)
    plan = (full_runs.ROOT / "docs" / "plan.md").read_text(encoding="utf-8")
    rows = [line.split(" | ") for line in re.findall(r"^\| (\w+-\d .*)", plan, re.MULTILINE)]
    assert sorted(board.index) == sorted(row[0] for row in rows)
    assert set(board.index[board["generalisation"] == ""]) == {r[0] for r in rows if len(r) == 2}
    assert len(board) == 23


def parts_with_splits(run):
    """Each part of each table, with its columns of the table's by-split file."""
    for table in full_runs.verdict_tables(run):
        splits = pd.read_csv(full_runs.csv_path(run, f"{table}_by_split"), index_col=SPLIT_COLUMNS)
        parts = full_runs.comparisons(run, table)
        for name, (_, part) in zip(names(parts), parts.iterrows(), strict=True):
            own = [c for c in splits if name in (c, c.rpartition(" | ")[0])]
            assert own and part["verdict"] != "not run", name
            yield part, splits[own].dropna()


def t_interval(values, overlap=0, level=0.95):
    error = values.std() * np.sqrt(1 / len(values) + overlap)
    return values.mean() + error * stats.t.ppf(
        [0.5 - level / 2, 0.5, 0.5 + level / 2], len(values) - 1
    )


def one_sets_interval(values, level=0.95):
    sizes = values.index.to_frame()  # Nadeau and Bengio's correction
    return t_interval(values, sizes["n_test"].sum() / sizes["n_train"].sum(), level)


@every_run
def test_each_interval_and_count_follows_from_its_splits(run):
    for part, rows in parts_with_splits(run):
        values, found = rows.iloc[:, 0], part[["low", "estimate", "high"]].tolist()
        means = values.groupby("dataset").mean()
        if "question" not in part:
            means = means.groupby(catalog()["family"]).mean() if run.startswith("06") else means
            expected = t_interval(means) if len(means) > 1 else one_sets_interval(values)
            assert found == pytest.approx(expected, abs=1e-6), part
        elif part["question"] == "replication":
            if part["unit"] == "sets":
                assert count_of_sets(part, rows) in (part["estimate"], None), part
        elif pd.notna(part.get("shown_set")):
            expected = one_sets_interval(values.loc[[part["shown_set"]]], 1 - 0.05 / len(means))
            assert found == pytest.approx(expected, abs=1e-6), part
        else:
            if part["unit"] == "log₂ ratio":
                first, second = np.log2(rows.groupby("dataset").std().clip(lower=0.1)).to_numpy().T
                means = first - second
            just_outside_and_inside = np.add.outer(found[::2], [-1e-5, 1e-5]).ravel()
            p = [stats.wilcoxon(means - x, method="exact").pvalue for x in just_outside_and_inside]
            assert max(p[0], p[3]) <= 1 - part["level"], part
            assert part["high"] - part["low"] < 2e-5 or min(p[1:3]) > 1 - part["level"], part


def count_of_sets(part, rows):
    """None where the part's name does not say what is counted."""
    means = rows.groupby("dataset").mean().round(6)
    if "slower" in part["comparison"] or "slowest" in part["comparison"]:
        return (means.iloc[:, 0] > means.iloc[:, 1:].max(axis=1)).sum()
    if re.search("is (the )?best", part["comparison"]):
        ours = means.filter(regex=r"\| (CSD-ELM|R-ELM-C[^|]*)$").iloc[:, -1]
        return (ours == means.max(axis=1)).sum()
    is_lead = part["id"] in ("csd-1", "csd-2", "fcm-1", "boost-1", "rot-3", "rot-6")
    return (means.iloc[:, 0] > 0).sum() if is_lead else None


@pytest.mark.parametrize(
    ("run", "sets", "splits"),
    [("01", 62, 30), ("02", 62, 50), ("03", 62, 10), ("04", 74, 5), ("05", 74, 10)],
)
def test_the_second_study_has_every_planned_fold_of_every_method(run, sets, splits):
    (run,) = [name for name in full_runs.runs() if name.startswith(run)]
    rows = pd.read_csv(full_runs.csv_path(run, "results"), low_memory=False)
    rows = rows.query("experiment == 'second study'")
    scored = rows.dropna(subset=rows.columns.intersection(["gmean", "accuracy", "size"]), how="all")
    counts = scored.groupby(["dataset", "method"])["split"].nunique().unstack()
    assert len(counts) == sets and (counts == splits).all(axis=None)
    assert set(catalog()["collection"][counts.index]) == {"wide"}


@every_run
def test_it_is_a_whole_run_of_the_full_protocol_from_a_commit(run):
    record = full_runs.record(run)
    assert all(re.fullmatch("[0-9a-f]{40}", origin["commit"]) for origin in origins(record))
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
    assert "](../05_conformal_elm/05_conformal_elm.ipynb)" in once
    publish.relink(copy)
    assert copy.read_text(encoding="utf-8") == once


def test_they_take_under_40_mb():
    files = [*full_runs.FULL.glob("*.*"), *full_runs.FULL.glob("*/*.*")]
    assert sum(path.stat().st_size for path in files if path.suffix != ".joblib") < 40e6
