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
