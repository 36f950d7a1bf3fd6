"""Build the book in _site, from the guides and the stored full runs. It runs no notebook."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from sphinx.cmd.build import build_main

BOOK = Path(__file__).resolve().parent
ROOT = BOOK.parent
SITE = ROOT / "_site"
# The pages, and the files to which they link. Each keeps its place, so that its links hold.
FOLDERS = ["data", "docs", "figures/full", "notebooks", "replication"]
FILES = ["README.md", "CHANGELOG.md", "CITATION.cff", "LICENSE"]


def gather(source: Path) -> None:
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns(".*"))
    for path in [BOOK / "index.md", *(ROOT / name for name in FILES)]:
        shutil.copy(path, source)
    for path in source.glob("figures/full/*/*.ipynb"):
        prepare_notebook(path)
    for path in source.glob("figures/full/*/*.md"):
        prepare_table(path)


def prepare_notebook(path: Path) -> None:
    """Fold papermill's cell, and add a link to the notebook as a reader would run it."""
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if "injected-parameters" in cell.metadata.get("tags", []):
            cell.metadata.tags.append("hide-input")
    link = (
        "This page shows the complete experiment, which we call the *full run*. You can "
        f"[download the notebook](path:/notebooks/{path.name}) and [rerun it](/docs/running.md). "
        "By default, it makes a shorter run."
    )
    opening, *first_section = notebook.cells[0].source.partition("\n## ")
    notebook.cells[0].source = "".join([opening, f"\n\n{link}\n", *first_section])
    nbformat.write(notebook, path)


def prepare_table(path: Path) -> None:
    """A saved table becomes a page, with a title and a way back, that search leaves out."""
    run, title = path.parent.name, path.stem.replace("_", " ").capitalize()
    head = f"---\norphan: true\nno-search: true\n---\n# {title}\n\nFrom []({run}.ipynb).\n\n"
    path.write_text(head + path.read_text(encoding="utf-8"), encoding="utf-8")


if __name__ == "__main__":
    shutil.rmtree(SITE, ignore_errors=True)
    # MyST-NB leaves its own files beside the site, so we build in a temporary folder.
    with TemporaryDirectory() as folder:
        source, trees, site = (Path(folder, name) for name in ("source", "trees", "site"))
        gather(source)
        options = ["--conf-dir", BOOK, "--doctree-dir", trees, "--quiet", "--fail-on-warning"]
        status = build_main([*map(str, [*options, source, site])])
        shutil.copytree(site, SITE)
    sys.exit(status)
