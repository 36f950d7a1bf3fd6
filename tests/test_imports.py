"""Who may import whom. The methods and the study meet only in the notebooks and `papers`."""

import ast
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import replication
from replication import report, study

ROOT = Path(__file__).parent.parent
SHARED = {"class_pairs", "frames", "locations", "progress", "storage", "wording"}
MAY_IMPORT = {
    "core": {"core", *SHARED},
    "methods": {"core", "methods", *SHARED},
    "datasets": {"datasets", *SHARED},
    "study": {"datasets", "study", "report", *SHARED},
    "report": {"datasets", "study", "report", *SHARED},
    "papers": {"core", "methods", "datasets", "study", "report", "papers", *SHARED},
    "cli": {"datasets", "study", "report", "papers", "cli", *SHARED},
}
RIVALS = r"from replication.methods.contenders import .*"  # the benchmark's one exception


def imported(source):
    """Every dotted name that the source imports, also inside functions."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "A relative import would escape these checks."
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def own_parts(source):
    names = (name.split(".") for name in imported(source))
    return {"".join(parts[1:2]) for parts in names if parts[0] == "replication"}


def test_every_folder_has_a_rule():
    assert {path.parent.name for path in ROOT.glob("replication/*/*.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    for path in (ROOT / "replication" / folder).rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        source = re.sub(RIVALS, "", source) if path.name == "benchmarking.py" else source
        assert own_parts(source) <= MAY_IMPORT[folder], path


def test_a_report_is_a_function_of_results_and_runs_nothing():
    for path in ROOT.glob("replication/report/*.py"):
        names = [name.split(".") for name in imported(path.read_text(encoding="utf-8"))]
        used = {parts[2] for parts in names if parts[:2] == ["replication", "study"]}
        assert used <= {"generalisation", "ranks", "scoring", "splits", "verdicts"}, path


def test_notebooks_import_only_public_names():
    public = {f"{m.__name__}.{name}" for m in (replication, study, report) for name in m.__all__}
    for path in ROOT.glob("notebooks/*.ipynb"):
        cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        own = f"replication.papers.{path.stem[3:]}."
        for name in imported(source := "\n".join(cells)):
            if name.startswith("replication."):
                assert name in public or f"{name}.".startswith(own), path
        assert set(re.findall(r"\brp\.(\w+)", source)) <= set(replication.__all__), path


def test_scripts_and_benchmarks_import_names_that_exist():
    """No test runs them all, and mypy cannot check a name that is loaded lazily."""
    for path in [*ROOT.glob("benchmarks/*.py"), *ROOT.glob("scripts/*.py")]:
        for name in imported(path.read_text(encoding="utf-8")):
            if name.startswith("replication."):
                pkgutil.resolve_name(name)


def test_no_library_is_imported_by_a_private_name():
    for path in ROOT.glob("replication/**/*.py"):
        names = imported(path.read_text(encoding="utf-8"))
        assert not [
            name for name in names if "._" in name and not name.startswith("replication")
        ], path


def test_the_estimators_load_no_plotting_notebook_download_or_file_library():
    names = [n for n in replication.__all__ if n.endswith(("Classifier", "Regressor", "Sampler"))]
    code = f"from replication import {', '.join(names)}\nimport sys\nprint(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "replication.methods.elm" in loaded
    heavy = {"matplotlib", "IPython", "papermill", "pooch", "tqdm", "chardet", "yaml"}
    heavy |= {"python_calamine", "replication.datasets"}
    assert not loaded & {*heavy, "replication.study", "replication.migration"}


def test_every_public_name_is_there_and_no_other():
    assert all(getattr(m, name) for m in (replication, study, report) for name in m.__all__)
    assert set(replication.__all__) <= set(dir(replication))
    with pytest.raises(ImportError):
        from replication import ELMClasifier  # noqa: F401
