"""Where the bundled data and the notebooks are: inside an installed package, beside a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"


def full_parameters(notebook: str) -> Path:
    """The YAML file that holds the parameters of a notebook's full run."""
    return NOTEBOOKS / "full" / f"{notebook}.yaml"
