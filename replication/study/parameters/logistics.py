"""From a notebook's parameters to where its splits run, and where they are saved."""

import re
from pathlib import Path
from typing import Any

from replication.study.parameters.checks import INJECTED, LOGISTICS
from replication.study.pieces import SavedPieces


def run_options(namespace: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `run` that a notebook's checked parameters ask for."""
    options = {name: namespace[name] for name in ("seed", "n_jobs", "scheduler")}
    if not namespace["resume"]:
        return options
    if not namespace.get("In", [""])[-1]:
        raise ValueError("Parameter resume: it needs IPython's history, to see the code that ran.")
    folder = Path(namespace["output_dir"], ".pieces")
    return options | {"saved": _NotebookPieces(folder, namespace["In"])}


class _NotebookPieces(SavedPieces):
    """A notebook's code grows as it runs: `cells` is IPython's live history."""

    def __init__(self, folder: Path, cells: list[str]) -> None:
        super().__init__(folder, "")
        self._cells = cells

    def _code_so_far(self) -> str:
        """Every cell that has run, less papermill's lines for parameters that change no score."""
        logistics = re.compile(rf"^(# Parameters$|({'|'.join(LOGISTICS)}) = .*)\n?", re.MULTILINE)
        kept = (logistics.sub("", c).strip() if c.startswith(INJECTED) else c for c in self._cells)
        return "\n\n".join(filter(None, kept))
