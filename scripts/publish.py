"""Make the full runs ready to commit, and rewrite all that is generated from them."""

import gzip
import re
import shutil
from pathlib import Path

import findings
import overview
import scoreboard
import stored_rivals
from full_runs import FULL, PAPERS, ROOT, runs
from replication.report.folder import HIDDEN
from replication.report.tables import write_csv
from replication.study.benchmarking import STORED

PAGES = [ROOT / "README.md", ROOT / "docs" / "findings.md", FULL / "README.md"]
LARGE = 3_000_000  # bytes; a larger table is compressed, to keep the folder under 40 MB


def block(name: str) -> str:
    if name in PAPERS:
        return scoreboard.count(name)
    return getattr(scoreboard if hasattr(scoreboard, name) else findings, name)()


def current_text(page: Path) -> str:
    """The page, with each `<!-- name -->` … `<!-- end -->` block written afresh."""
    return re.sub(
        r"<!-- (\w+) -->(\s*).*?<!-- end -->",
        lambda found: f"<!-- {found[1]} -->{found[2]}{block(found[1])}{found[2]}<!-- end -->",
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )


def relink(notebook: Path) -> None:
    """An executed copy's links were written for notebooks/. A second call changes nothing."""
    text = notebook.read_text(encoding="utf-8")
    text = re.sub(r"\]\((\d\d_\w+)\.ipynb", r"](../\1/\1.ipynb", text)
    text = re.sub(r"\]\(\.\./(docs|data)/", r"](../../../\1/", text)
    notebook.write_text(text.replace("](../figures/full/", "](../"), encoding="utf-8")


def compress(table: Path) -> None:
    packed = table.with_suffix(".csv.gz")
    packed.unlink(missing_ok=True)
    if table.stat().st_size > LARGE:
        packed.write_bytes(gzip.compress(table.read_bytes(), mtime=0))
        table.unlink()


if __name__ == "__main__":
    for run in runs():
        shutil.rmtree(FULL / run / HIDDEN, ignore_errors=True)  # its list of files goes out of date
        relink(FULL / run / f"{run}.ipynb")
        for table in sorted((FULL / run).glob("*.csv")):
            compress(table)
    write_csv(scoreboard.gather(), FULL / "scoreboard.csv")
    for page in PAGES:
        page.write_text(current_text(page), encoding="utf-8")
    STORED.write_bytes(gzip.compress(stored_rivals.csv_text().encode(), mtime=0))
    overview.draw().savefig(FULL / "overview.png")
