"""Show text and figures in a notebook, and save a figure."""

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.figure import Figure

from replication.report.tables import Table


def show(content: str | Table | Figure) -> None:
    """Show computed Markdown, a table or a figure."""
    if isinstance(content, Figure):
        display(content)
        plt.close(content)
    else:
        display(_markdown(content), raw=True)


def save_figure(figure: Figure, stem: Path) -> None:
    figure.savefig(f"{stem}.png")
    figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})


class Findings:
    """A place at the top of a notebook, filled in once the verdicts exist."""

    def __init__(self) -> None:
        waiting = _markdown("*The findings appear here when the run ends.*")
        self._output = display(waiting, raw=True, display_id=True)

    def fill(self, findings: str | Table) -> None:
        self._output.update(_markdown(findings), raw=True)


def _markdown(content: str | Table) -> dict[str, Any]:
    text = content if isinstance(content, str) else content.markdown()
    return {"text/markdown": text, "text/plain": text}
