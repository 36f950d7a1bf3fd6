"""Show text and figures in a notebook, and save a figure."""

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.figure import Figure

from replication.report.tables import Table

CLAIMS = "These are the claims, with [our verdict](../docs/verdicts.md) on each."


def show(content: str | Table | Figure) -> None:
    """Show a text, a table or a figure in a notebook, without saving it.

    Parameters
    ----------
    content : str, Table or Figure
        A text is shown as Markdown. A figure is closed afterwards.
    """
    if isinstance(content, Figure):
        display(content)
        plt.close(content)
    else:
        display(_markdown(content), raw=True)


def save_figure(figure: Figure, stem: Path) -> None:
    figure.savefig(f"{stem}.png")
    figure.set_layout_engine("none")  # the layout is the slow part, and it is now done
    figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})


class Findings:
    """A place at the top of a notebook for its findings, which are filled in when the run ends.

    Make one in an early cell, and pass it to `Study.conclude` in the last cell.
    """

    def __init__(self) -> None:
        waiting = _markdown("*The findings appear here when the run ends.*")
        self._text = display(waiting, raw=True, display_id=True)
        self._figure, self._claims = (display({}, raw=True, display_id=True) for _ in range(2))

    def fill(self, text: str, figure: Figure | None = None, claims: str = "") -> None:
        """Show the findings in the reserved place.

        Parameters
        ----------
        text : str
            The main result, in Markdown.
        figure : Figure, optional
            A figure to show below the text.
        claims : str, optional
            A Markdown list of the claims and their verdicts, to show last.
        """
        self._text.update(_markdown(text), raw=True)
        if figure:
            self._figure.update(figure)
            plt.close(figure)
        if claims:
            self._claims.update(_markdown(f"{CLAIMS}\n\n{claims}"), raw=True)


def _markdown(content: str | Table) -> dict[str, Any]:
    text = content if isinstance(content, str) else content.markdown()
    return {"text/markdown": text, "text/plain": text}
