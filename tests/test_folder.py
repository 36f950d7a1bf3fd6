"""No file is lost, and a folder holds one run's files."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import full_runs
from replication.report.folder import RunFolder

NOTEBOOK = "07_your_data"


def start(folder, text, *names, notebook=NOTEBOOK, inputs=()):
    report = RunFolder(folder, notebook, inputs)
    for name in names or ["results.csv", "pipeline.joblib"]:
        (report.draft() / name).write_text(text)
    return report


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


def in_another_process(folder, ending):
    code = f"""import os, pathlib
from replication.report.folder import RunFolder
report = RunFolder(pathlib.Path({str(folder)!r}), {NOTEBOOK!r})
for name in ["results.csv", "pipeline.joblib"]:
    (report.draft() / name).write_text("other")
{ending}"""
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_a_run_takes_the_last_ones_place_when_it_finishes(tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    start(tmp_path, "old").finish()
    second = start(tmp_path, "new", "results.csv")
    assert contents(tmp_path) == {
        "mine.csv": "mine",
        "results.csv": "old",
        "pipeline.joblib": "old",
    }
    second.finish()
    assert contents(tmp_path) == {"mine.csv": "mine", "results.csv": "new"}
    (second.draft() / "claims.csv").write_text("later")  # as when a cell in Jupyter runs again
    second.finish()
    assert contents(tmp_path) == {"mine.csv": "mine", "results.csv": "new", "claims.csv": "later"}


@pytest.mark.parametrize("name", ["results.csv", "notes.md", "time.png", "pipeline.joblib"])
@pytest.mark.parametrize("after_a_run", [False, True])
def test_a_users_file_is_refused_before_any_work(tmp_path, name, after_a_run):
    if after_a_run:
        start(tmp_path, "old", name).finish()
    (tmp_path / name).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(FileExistsError, match=f"would replace .*{name}"):
        RunFolder(tmp_path, NOTEBOOK)
    assert sorted(tmp_path.rglob("*")) == before


def test_a_file_that_appears_during_the_run_is_not_replaced(tmp_path):
    report = start(tmp_path, "new")
    (tmp_path / "results.csv").write_text("mine")
    with pytest.raises(FileExistsError, match=r"results.csv"):
        report.finish()
    assert contents(tmp_path) == {"results.csv": "mine"}
    (tmp_path / "results.csv").unlink()
    report.finish()
    assert set(contents(tmp_path).values()) == {"new"}


def test_an_input_and_another_notebooks_run_are_kept(tmp_path):
    start(out := tmp_path / "out", "old").finish()
    (link := tmp_path / "link.csv").symlink_to(out / "results.csv")
    with pytest.raises(FileExistsError, match="replace the input"):
        start(out, "new", inputs=[str(link)])
    with pytest.raises(FileExistsError, match=f"holds a run of {NOTEBOOK}"):
        start(out, "new", notebook="01_csd_elm")


def test_a_second_run_at_once_is_refused_and_a_killed_one_leaves_no_trace(tmp_path):
    first = start(tmp_path, "first")
    assert "Another run is writing" in in_another_process(tmp_path, "report.finish()").stderr
    first.finish()
    assert in_another_process(tmp_path, "os._exit(9)").returncode == 9
    assert set(contents(tmp_path).values()) == {"first"}
    start(tmp_path, "third").finish()
    assert set(contents(tmp_path).values()) == {"third"}
    assert not list(tmp_path.glob(".run/draft*"))


def test_a_kill_among_the_last_moves_mixes_no_runs_and_the_next_run_ends_them(tmp_path):
    start(tmp_path, "first").finish()
    kill = """rename = pathlib.Path.rename
pathlib.Path.rename = lambda a, b: (rename(a, b), a.is_dir() or b.is_dir() or os._exit(9))
report.finish()"""
    assert in_another_process(tmp_path, kill).returncode == 9
    assert list(contents(tmp_path).values()) == ["other"]
    third = start(tmp_path, "third")
    assert list(contents(tmp_path).values()) == ["other", "other"]
    third.finish()


@pytest.mark.parametrize("run", full_runs.runs())
def test_a_folder_without_a_list_of_files_can_be_run_into(tmp_path, run):
    """The committed runs are such folders."""
    ignored = shutil.ignore_patterns(".*", "*.gz")
    folder = Path(shutil.copytree(full_runs.FULL / run, tmp_path / run, ignore=ignored))
    (folder / "mine.csv").write_text("mine")
    start(folder, "new", "results.csv", notebook=run).finish()
    assert contents(folder) == {"mine.csv": "mine", "results.csv": "new"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("run.json", '{"protocol": "IRB-12"}'),
        ("summary.txt", "Model: Toyota\n"),
        ("details.csv", "experiment,dose\n"),
        ("scores.tex", r"\begin{table}"),
    ],
)
def test_a_file_that_only_begins_like_ours_is_kept(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(FileExistsError, match=name):
        RunFolder(tmp_path, NOTEBOOK)


def test_a_users_file_in_such_a_folder_is_kept(tmp_path):
    for path in (full_runs.FULL / NOTEBOOK).glob("c*"):
        shutil.copy(path, tmp_path)
    (tmp_path / "classes.csv").write_text("age,weight\n1,2\n")
    with pytest.raises(FileExistsError, match=r"classes.csv"):
        RunFolder(tmp_path, NOTEBOOK)
