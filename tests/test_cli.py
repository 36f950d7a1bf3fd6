"""`replicate`, on a small notebook of its own."""

import json
import subprocess
from importlib.metadata import version

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from replication import cli, locations
from replication.cli import execute, papers
from replication.study import record

BODY = """
import pandas as pd
import replication as rp

gains = pd.Series(gain, pd.Index(list("abcde"), name="dataset"))
claims = rp.claim("1. It helps", [rp.compare("new - old", gains, above=0)])
report = rp.Report(output_dir, ["thinned"] * (gain < 0), "01_fine")
report.claims(claims)
report.finish()
"""


@pytest.fixture(autouse=True)
def notebooks(tmp_path, monkeypatch):
    folder = tmp_path / "notebooks"
    (folder / "full").mkdir(parents=True)
    (folder / "full" / "01_fine.yaml").write_text("gain: 2.0\noutput_dir: unused")
    (folder / "outputs.yaml").write_text("all: {files: claims.csv}")
    for name, body in {"01_fine": BODY, "02_broken": "raise ValueError('no luck')"}.items():
        first = new_code_cell("gain = -1.0", metadata={"tags": ["parameters"]})
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = new_notebook(cells=[first, new_code_cell(body)], metadata={"kernelspec": kernel})
        nbformat.write(notebook, folder / f"{name}.ipynb")
    for module in (papers, execute, locations):
        monkeypatch.setattr(module, "NOTEBOOKS", folder)
    monkeypatch.chdir(tmp_path)


def test_a_full_run_prints_verdicts_and_the_folder(tmp_path, capsys):
    cli.main(["1", "--full", "--out", "my runs"])
    printed = capsys.readouterr().out
    assert "(full protocol)" in printed
    assert "1. It helps: HOLDS" in printed
    assert "+2.00 (+2.00, +2.00)" in printed
    assert str(tmp_path / "my runs" / "01_fine") in printed


def test_a_failure_names_the_notebook_and_keeps_earlier_verdicts(tmp_path, capsys):
    with pytest.raises(SystemExit, match="02_broken failed: no luck"):
        cli.main([])
    printed = capsys.readouterr().out
    assert "provisional" in printed
    assert "1. It helps: DOES NOT HOLD" in printed
    assert str(tmp_path) not in (tmp_path / "figures/quick/01_fine/01_fine.ipynb").read_text()


def test_the_scheduler_is_handed_to_the_notebook(tmp_path):
    cli.main(["1", "--scheduler", "tcp://127.0.0.1:1"])
    injected = nbformat.read(tmp_path / "figures/quick/01_fine/01_fine.ipynb", 4).cells[1]
    assert 'scheduler = "tcp://127.0.0.1:1"' in injected.source


def test_an_unknown_notebook_lists_the_known(capsys):
    with pytest.raises(SystemExit):
        cli.main(["09"])
    assert "01_fine, 02_broken" in capsys.readouterr().err


def test_a_run_leaves_a_record_and_a_failed_run_leaves_the_last_one(tmp_path):
    notebook = nbformat.read(path := tmp_path / "notebooks" / "01_fine.ipynb", 4)
    trial = "rp.run(lambda split: [{}], 'iris', KFold(3), saved=rp.SavedPieces(output_dir, ''))"
    notebook.cells.append(new_code_cell(f"from sklearn.model_selection import KFold\n{trial}"))
    nbformat.write(notebook, path)
    saved = tmp_path / "figures/full/01_fine/run.json"
    for resumed in (0, 3):
        cli.main(["1", "--full"])
        found = json.loads(saved.read_text())
        assert (found["protocol"], found["resumed_splits"]) == ("full", resumed)
    assert found["versions"]["numpy"] == version("numpy")
    assert found["seconds"] > 0

    notebook.cells[1].source = "1 / 0"
    nbformat.write(notebook, path)
    with pytest.raises(SystemExit):
        cli.main(["1", "--full"])
    assert json.loads(saved.read_text()) == found
    assert "1 / 0" not in saved.with_name("01_fine.ipynb").read_text()


def test_a_folder_with_braces_and_a_kernel_that_dies(tmp_path):
    cli.main(["1", "--out", "run{a}"])
    assert (tmp_path / "run{a}/01_fine/claims.csv").exists()
    notebook = nbformat.read(path := tmp_path / "notebooks" / "01_fine.ipynb", 4)
    notebook.cells[1].source = "import os; os._exit(1)"
    nbformat.write(notebook, path)
    with pytest.raises(SystemExit, match="01_fine was stopped"):
        cli.main(["1"])


def test_the_record_names_a_checkouts_commit_and_says_if_its_code_differs(tmp_path, monkeypatch):
    def git(*words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        return subprocess.check_output(["git", *identity, *words], text=True).strip()

    for name, folder in {"PACKAGE": "package", "DATA": "data", "NOTEBOOKS": "notebooks"}.items():
        monkeypatch.setattr(record, name, tmp_path / folder)
    assert record.describe_setting()["commit"] is None
    git("init")
    git("add", ".")
    git("commit", "--no-gpg-sign", "-m", "Start")
    (tmp_path / "notes.txt").touch()
    assert record.describe_setting()["commit"] == git("rev-parse", "HEAD")
    (tmp_path / "notebooks" / "full" / "01_fine.yaml").write_text("gain: 3.0")
    assert record.describe_setting()["commit"] == git("rev-parse", "HEAD") + "-modified"


def test_a_full_run_that_fails_names_its_notebook_and_traceback(tmp_path):
    (tmp_path / "notebooks" / "full" / "02_broken.yaml").write_text("datasets: [iris]")
    with pytest.raises(SystemExit, match=r"02_broken failed: no luck\nThe traceback is in"):
        cli.main(["2", "--full"])
