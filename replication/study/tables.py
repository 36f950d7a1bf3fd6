"""Tables, as Markdown and LaTeX for reading and as CSV for computing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from replication.datasets.cells import is_number

_FORMULA = re.compile(r"\s*[-=+@]\s*\S")
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)


class Bold(str):
    """A cell to be set in bold."""


@dataclass(frozen=True)
class Table:
    """`cells` are shown without their index, and their floats to `decimals` places.

    The CSV holds `numbers` if given, or else the cells, unrounded.
    """

    caption: str
    cells: pd.DataFrame
    numbers: pd.DataFrame | None = None
    decimals: int = 1

    def save(self, stem: Path) -> None:
        write_csv(self.cells if self.numbers is None else self.numbers, Path(f"{stem}.csv"))
        Path(f"{stem}.md").write_text(self.markdown(), encoding="utf-8")
        Path(f"{stem}.tex").write_text(self.latex(), encoding="utf-8")

    def markdown(self) -> str:
        header, *rows = (f"| {' | '.join(map(markdown_text, row))} |" for row in self._rows())
        rule = "|" + "|".join({"l": ":--", "r": "--:"}[side] for side in self._alignment()) + "|"
        return "\n".join([markdown_text(self.caption), "", header, rule, *rows, ""])

    def latex(self) -> str:
        """A table for the booktabs and longtable packages, so that it can run over a page."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in self._rows())
        caption = re.sub(r"^Table \w+\. ", "", self.caption)  # LaTeX numbers tables itself
        lines = [
            rf"{{\footnotesize\begin{{longtable}}{{{self._alignment()}}}",
            rf"\caption{{{_latex(caption)}}} \\",
            *(r"\toprule", header, r"\midrule\endfirsthead"),
            *(r"\toprule", header, r"\midrule\endhead"),
            *rows,
            r"\bottomrule",
            r"\end{longtable}}",
        ]
        return "\n".join(lines) + "\n"

    def _rows(self) -> list[Sequence[object]]:
        def rounded(cell: object) -> object:
            return (
                f"{cell:.{self.decimals}f}" if isinstance(cell, float) and pd.notna(cell) else cell
            )

        rows = self.cells.itertuples(index=False)
        return [list(self.cells.columns), *([*map(rounded, row)] for row in rows)]

    def _alignment(self) -> str:
        numeric = self.cells.map(
            lambda cell: bool(re.match(r"[-+]?\d\S*($| [±o(])|$", _text(cell)))
        )
        return "".join("r" if column else "l" for column in numeric.all())


def write_csv(frame: pd.DataFrame, path: Path, separator: str = ",") -> None:
    """Write a frame without its index; a spreadsheet will not run its text as formulas."""

    def inert(cell: object) -> object:
        runs = isinstance(cell, str) and _FORMULA.match(cell) and not is_number(cell.strip())
        return f"'{cell}" if runs else cell

    text = frame.select_dtypes(exclude="number").columns
    safe = frame.astype(dict.fromkeys(text, object))
    safe[text] = safe[text].map(inert)
    safe.rename(columns=inert).to_csv(
        path, sep=separator, index=False, float_format="%.10g", lineterminator="\n"
    )


def _text(cell: object) -> str:
    return "" if pd.isna(cell) else " ".join(str(cell).split())


def markdown_text(cell: object) -> str:
    """Markdown that shows any text as it is."""
    text = re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", _text(cell))
    if text.count("$") > 1:  # MathJax pairs them once the backslashes are gone, but not across tags
        text = text.replace(r"\$", r"<span>\$</span>")
    return f"**{text}**" if isinstance(cell, Bold) else text


def _latex(cell: object) -> str:
    text = _text(cell).translate(_LATEX_ESCAPES)
    return rf"\textbf{{{text}}}" if isinstance(cell, Bold) else text
