"""Where the bundled data and the notebooks are: inside an installed package, beside a checkout."""

from pathlib import Path
from typing import Any

import yaml

PACKAGE = Path(__file__).resolve().parent
_ROOT = PACKAGE if (PACKAGE / "data").is_dir() else PACKAGE.parent

DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"


def full_parameters(notebook: str) -> dict[str, Any]:
    """The parameters of a notebook's full run."""
    return yaml.safe_load((NOTEBOOKS / "full" / f"{notebook}.yaml").read_text(encoding="utf-8"))


def output_names(notebook: str) -> list[str]:
    """The files that a notebook may write."""
    listed = yaml.safe_load((NOTEBOOKS / "outputs.yaml").read_text(encoding="utf-8"))
    kinds = {"tables": [".csv", ".md", ".tex"], "figures": [".png", ".pdf"], "files": [""]}
    return [
        stem + ending
        for entry in (listed["all"], listed.get(notebook, {}))
        for kind, stems in entry.items()
        for stem in stems.split()
        for ending in kinds[kind]
    ]
