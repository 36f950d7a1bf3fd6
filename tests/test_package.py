"""The package as a newcomer gets it: the wheel, and the examples in the docs."""

import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = {
    page.name: "\n".join(blocks)
    for page in PAGES
    if (blocks := re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))
}


def python(code, cwd):
    command = [sys.executable, "-W", "error", "-c", code]
    process = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return process.stdout


def test_the_wheel_carries_the_data_and_the_notebooks(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    code = "import replication as r; print(r.locations.DATA, len(r.load_dataset('iris')[0]))"
    assert python(code, tmp_path) == f"{tmp_path / 'replication' / 'data'} 150\n"
    for pattern in ("data/**/*.*", "notebooks/*.ipynb", "notebooks/full/*.yaml"):
        for path in ROOT.glob(pattern):
            assert (tmp_path / "replication" / path.relative_to(ROOT)).is_file()


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_examples_run_and_print(page, tmp_path):
    assert python(EXAMPLES[page], tmp_path)
