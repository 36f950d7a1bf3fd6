"""Who may import whom. The methods and the study meet only in the notebooks."""

import ast
from pathlib import Path

import nbformat
import pytest

import replication

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {"core": {"core"}, "methods": {"core", "methods"}, "study": {"study", "locations"}}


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
        assert own_parts(path.read_text(encoding="utf-8")) <= MAY_IMPORT[folder], path


def test_notebooks_import_only_public_names():
    for path in ROOT.glob("notebooks/*.ipynb"):
        cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        assert own_parts("\n".join(cells)) <= {"", *replication.__all__}, path


def test_no_private_scikit_learn_imports():
    for path in ROOT.glob("replication/**/*.py"):
        names = imported(path.read_text(encoding="utf-8"))
        assert not [name for name in names if name.startswith("sklearn") and "._" in name], path
