"""Tables compile and fit, in one column and in two. These tests need pdflatex."""

import re
import shutil
import subprocess

import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import full_runs
from replication import benchmark
from replication.report import Table


def test_a_large_table_is_cut_into_floats_that_hold_each_cell_once():
    cells = pd.DataFrame([[f"{row}.{column:02}01" for column in range(40)] for row in range(100)])
    cells.insert(0, "name", [f"row{row}" for row in range(100)])
    latex = Table("Table 2. Large.", cells).latex("large")
    assert sorted(re.findall(r"\d+\.\d{4}", latex)) == sorted(cells.iloc[:, 1:].stack())
    assert latex.count("row99") == latex.count(r"\begin{table*}") / 3 > 1
    assert latex.count(r"\caption{Large.}\label{tab:large}") == latex.count(r"\label") == 1


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    benchmark({"My ELM, λ = 1 & 50%": GaussianNB()}, n_jobs=1).save(folder)
    odd = pd.DataFrame({r"#1 [x] \input": ["[a]", "*b", "x" * 300, "word " * 99, "<$~^_{"]})
    Table("100% of {them}", odd).save(folder / "odd")
    Table("Empty", odd[:0]).save(folder / "empty")
    return sorted([*folder.glob("*.tex"), *full_runs.FULL.glob("*/*.tex")])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed.")
@pytest.mark.parametrize("options", ["10pt", "12pt", "twocolumn"])
def test_all_tables_compile_and_fit(tables, options, tmp_path):
    body = "".join(f"Text.\\input{{{path.as_posix()}}}\\clearpage\n" for path in tables)
    start = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs,graphicx}}"
    (tmp_path / "all.tex").write_text(rf"{start}\begin{{document}}{body}\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "all.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.decode("latin-1")
    assert "Output written" in log
    assert not re.findall(r"^!.*|Overfull.*|Float too large.*", log, re.MULTILINE)
