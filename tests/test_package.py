"""The package as a newcomer gets it: the wheel, and the docs' examples and links."""

import re
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder

import full_runs
import replication
from replication.report.sentences import parts_of

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
API = ROOT / "docs" / "api.md"
LINKING = [*PAGES, ROOT / "CHANGELOG.md", ROOT / "data" / "README.md", full_runs.FULL / "README.md"]
LINKING += sorted([*ROOT.glob("notebooks/*.ipynb"), *full_runs.FULL.glob("*/*.ipynb")])


def markdown(page):
    if page.suffix == ".md":
        return page.read_text(encoding="utf-8")
    cells = nbformat.read(page, 4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def examples(page):
    return re.findall(r"```python\n(.*?)```", markdown(page), re.DOTALL)


EXAMPLES = {page.name: "\n".join(examples(page)) for page in PAGES if examples(page)}


def python(code, cwd):
    command = [sys.executable, "-W", "error", "-c", code]
    process = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return process.stdout


def test_the_wheel_carries_the_data_and_the_notebooks(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    code = "import replication.locations, replication as r\n"
    code += "print(r.locations.DATA, len(r.load_dataset('iris')[0]))"
    assert python(code, tmp_path) == f"{tmp_path / 'replication' / 'data'} 150\n"
    for pattern in ("data/**/*.*", "notebooks/*.ipynb", "notebooks/full/*.yaml"):
        for path in ROOT.glob(pattern):
            assert (tmp_path / "replication" / path.relative_to(ROOT)).is_file()


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_examples_run_and_print(page, tmp_path):
    assert python(EXAMPLES[page], tmp_path)


def test_the_functions_that_the_docs_name_are_public():
    names = set(re.findall(r"`replication\.(\w+)\(", "\n".join(map(markdown, LINKING))))
    assert names and names <= set(replication.__all__)


def test_the_way_from_a_verdict_to_its_numbers():
    (code,) = examples(full_runs.FULL / "README.md")
    parts = parts_of(full_runs.comparisons("01_csd_elm", "generalisation"), "csd-4")
    estimate = parts.set_index("comparison")["estimate"]["CSD-ELM minus WELM, G-mean"]
    assert list(map(float, python(code, ROOT).split())) == pytest.approx([estimate] * 2, abs=1e-6)


def test_the_citation_and_the_changelog_name_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))["version"] == version
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")


@pytest.mark.parametrize("page", LINKING, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", markdown(page), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", markdown(target), re.MULTILINE)
            if target.suffix == ".md":  # Jupyter keeps a heading's case and punctuation
                headings = [re.sub(r"[^\w -]", "", heading).lower() for heading in headings]
            assert anchor in [heading.replace(" ", "-") for heading in headings], name


def test_every_public_name_is_in_the_api_reference():
    listed = re.findall(r"auto(?:class|function):: replication\.(\w+)\n", markdown(API))
    assert sorted(listed) == sorted(replication.__all__)
