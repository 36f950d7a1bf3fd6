"""An executed notebook as one HTML file: its text, tables and pictures, without its code."""

import re
from collections.abc import Callable, Iterator
from html import escape
from typing import Any

from markdown_it import MarkdownIt

HIDDEN = "not-in-report"  # a cell's tag
OPTION = re.compile(r"(?<=`)\w+=(?=`)")  # as the notebook's text names one: `groups=`
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: auto; padding: 1rem }
h2 { margin-top: 2em }
img { display: block; max-width: 100%; margin: 1em 0 }
table { display: block; overflow-x: auto; border-collapse: collapse; margin-bottom: 1.5em }
th, td { padding: 0.25em 0.75em; border-bottom: 1px solid #ddd }
pre { overflow-x: auto; padding: 0.75em; background: #f4f4f4 }
"""


def html_page(notebook: Any, title: str, with_flags: Callable[[str], str]) -> str:
    """`with_flags` spells the options in a text as the shell does."""
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width">',
            f"<title>{escape(title)}</title><style>{STYLE}</style>",
            f"<h1>A classifier for {escape(title)}</h1>",
            *_parts(notebook, with_flags),
        ]
    )


def _parts(notebook: Any, with_flags: Callable[[str], str]) -> Iterator[str]:
    """Users' text is safe here, since `markdown_text` has escaped it."""
    render = MarkdownIt().enable("table").render
    for cell in (cell for cell in notebook.cells if HIDDEN not in cell.metadata.get("tags", [])):
        if cell.cell_type == "markdown":
            yield render(OPTION.sub(lambda option: with_flags(option[0]), cell.source))
        for shown in (output.get("data", {}) for output in cell.get("outputs", [])):
            if text := shown.get("text/markdown"):
                yield render(with_flags(text) if text.startswith("- ") else text)  # the findings
            elif picture := shown.get("image/png"):
                yield f'<img alt="A figure" src="data:image/png;base64,{picture.strip()}">'
