"""Tables, as Markdown and LaTeX for reading and as CSV for computing."""

import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill

import pandas as pd

from replication.datasets.cells import is_number
from replication.report.latex import Bold, latex_table

DIGITS = "%.10g"  # of a number in a CSV file
_FORMULA = r"\s*[-=+@]\s*\S"


@dataclass(frozen=True, repr=False)
class Table:
    """A table with a caption, to show in a notebook or to save as Markdown, LaTeX and CSV.

    Any text in it, such as the name of a class, is shown as it is written and never as markup.

    Parameters
    ----------
    caption : str
        The text above the table.
    cells : DataFrame
        What the table shows. The index is not shown.
    numbers : DataFrame, optional
        What the CSV file holds. The default is `cells`, without the rounding to `decimals`.
    decimals : int, default 1
        The number of decimal places with which floats are shown.
    """

    caption: str
    cells: pd.DataFrame
    numbers: pd.DataFrame | None = None
    decimals: int = 1

    def save(self, stem: Path) -> None:
        """Write the table as `.csv`, `.md` and `.tex`.

        In the CSV file, text that begins with `=`, `+`, `-` or `@` gets an apostrophe before it, so
        that a spreadsheet does not run it as a formula. Numbers and lone signs get none.

        Parameters
        ----------
        stem : Path
            The files' path without an ending. Its last part is also the LaTeX label.
        """
        write_csv(self.cells if self.numbers is None else self.numbers, Path(f"{stem}.csv"))
        Path(f"{stem}.md").write_text(self.markdown(), encoding="utf-8")
        latex = self.latex(stem.name)
        if self.numbers is not None:  # so that `unlisted` can tell that the two files are a pair
            words = re.findall(r"\w+", " ".join(map(str, self.numbers.columns)))
            latex = latex.replace("\n", f"\n% Its CSV has the columns: {' '.join(words)}\n", 1)
        Path(f"{stem}.tex").write_text(latex, encoding="utf-8")

    def markdown(self) -> str:
        """Give the caption and the table as Markdown text."""
        header, *rows = (f"| {' | '.join(map(markdown_text, row))} |" for row in self._rows())
        rule = "|" + "|".join({"l": ":--", "r": "--:"}[side] for side in self._alignment()) + "|"
        return "\n".join([markdown_text(self.caption), "", header, rule, *rows, ""])

    def latex(self, label: str) -> str:
        """Give the table as a LaTeX float, which needs the packages booktabs and graphicx.

        The float fits a page with one column or two. A wide table spans both columns, and shrinks
        if it must. A very long or wide table continues in further floats. Names in scripts such as
        Chinese need XeLaTeX or LuaLaTeX.

        Parameters
        ----------
        label : str
            The label without its prefix. For example, "scores" gives `tab:scores`.
        """
        return latex_table(self.caption, label, self._rows(), self._alignment())

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def __repr__(self) -> str:
        header, *rows = self._rows()
        cells = pd.DataFrame(rows, columns=header).to_string(index=False)
        return f"{fill(self.caption, 100)}\n{cells}"

    def _rows(self) -> list[list[str]]:
        def shown(cell: object) -> str:
            is_float = isinstance(cell, float) and pd.notna(cell)
            text = f"{cell:z.{self.decimals}f}" if is_float else _text(cell)
            return Bold(text) if isinstance(cell, Bold) else text

        return [[*map(shown, row)] for row in [self.cells, *self.cells.itertuples(index=False)]]

    def _alignment(self) -> str:
        numeric = self.cells.map(lambda c: bool(re.match(r"[-+<]?\d\S*($| [±o(])|$", _text(c))))
        return "".join("r" if column else "l" for column in numeric.all())


def write_csv(frame: pd.DataFrame, path: Path, separator: str = ",") -> None:
    """Write a frame without its index; a spreadsheet will not run its text as formulas."""

    def inert(cell: object) -> object:
        runs = isinstance(cell, str) and re.match(_FORMULA, cell) and not is_number(cell.strip())
        return f"'{cell}" if runs else cell

    safe = frame.rename(columns=inert)
    for place, (_, cells) in enumerate(frame.items()):
        if cells.dtype.kind == "O" and any(inert(cell) is not cell for cell in cells.unique()):
            safe.isetitem(place, cells.astype(object).map(inert))
    safe.to_csv(path, sep=separator, index=False, float_format=DIGITS, lineterminator="\n")


def read_csv(path: Path) -> pd.DataFrame:
    """The cells that `write_csv` was given, as text."""
    frame = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])
    return frame.replace(f"^'(?={_FORMULA})", "", regex=True)


def _text(cell: object) -> str:
    return "" if pd.isna(cell) else " ".join(str(cell).split())


def markdown_text(cell: object) -> str:
    """Escape a value, so that Markdown shows it as it is written.

    Parameters
    ----------
    cell : object
        Any value, such as the name of a user's column. A missing value gives an empty text. Line
        breaks and runs of spaces become one space.

    Returns
    -------
    str
    """
    text = re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", _text(cell))
    if text.count("$") > 1:  # MathJax pairs them once the backslashes are gone, but not across tags
        text = text.replace(r"\$", r"<span>\$</span>")
    return f"**{text}**" if isinstance(cell, Bold) else text
