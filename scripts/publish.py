"""Make the full runs ready to commit, and rewrite all that is generated from them."""

import gzip
import re
import shutil
from pathlib import Path

import overview
import scoreboard
from full_runs import FULL, HEAD_TO_HEAD, PAPERS, ROOT, runs
from replication.study.folder import HIDDEN

PAGES = [ROOT / "README.md", ROOT / "docs" / "findings.md", FULL / "README.md"]
LARGE = 3_000_000  # bytes; a larger table is compressed, to keep the folder under 30 MB

# The comparisons that docs/findings.md discusses: a verdict table, a pattern and a label.
KEY_COMPARISONS: dict[str, list[tuple[str, str, str]]] = {
    "01_csd_elm": [
        ("verdicts", r"\| tuned in training \| WELM - ELM, G", "WELM - ELM, G-mean"),
        ("verdicts", r"\| tuned in training \| CSD-ELM - WELM, G", "CSD-ELM - WELM, G-mean"),
        ("verdicts", r"sets, tuned in training \| CSD-ELM - WELM, G", "the same on all KEEL sets"),
    ],
    "02_fcm_elm": [
        ("verdicts", r"proportional \| G-mean, all", "FCM-ELM - ELM, G-mean"),
        ("verdicts", r"proportional \| G-mean, best heavy", "the same on its best heavy set"),
        ("verdicts", r"proportional \| AUC, all", "FCM-ELM - ELM, AUC"),
        ("controls", r"beats ELM, ridge penalty \| AUC", "the same with a ridge penalty"),
        ("controls", r"RUS-ELM, no penalty \| G-mean", "FCM-ELM - random undersampling, G-mean"),
    ],
    "03_boosted_os_elm": [
        ("verdicts", r"^1.*\| weighted \| L = 50", "boosted OS-ELM - its learners, L = 50"),
        ("verdicts", r"^2.*\| weighted \| L = 50", "boosted OS-ELM - boosted ELM, L = 50"),
        ("controls", r"page-blocks0.*printed", "the same at L = 250 on page-blocks0"),
        ("controls", r"page-blocks0.*QR", "the same with the QR update"),
    ],
    "04_rotation_elm": [
        ("verdicts", r"^1.* - ROF", "R-ELM-C - rotation forest of trees"),
        ("verdicts", r"^2", "R-ELM-C - a vote of unrotated ELMs"),
        ("verdicts", r"^5", "time against rows on Kddcup99"),
        ("additions", r" - tuned wide ELM", "R-ELM-C - one tuned ELM with as many nodes"),
    ],
    "05_conformal_elm": [
        ("verdicts", r"^1.* at 0.05", "error - ε at ε = 0.05"),
        ("additions", r"^ELM-JCP keeps.*rare", "the same on the rare class of yeast6"),
        ("additions", r"^ELM-JCP per class.*rare", "the same, calibrated per class"),
        ("verdicts", r"SVM-ICP - ELM-JCP at 0.05", "set size, SVM-ICP - ELM-JCP"),
        ("controls", r"tuned, rivals not \| SVM-ICP.* at 0.05", "the same with ELM-JCP tuned"),
    ],
}


def block(name: str) -> str:
    if name in PAPERS:
        key_comparisons = scoreboard.key_comparisons(name, KEY_COMPARISONS[name])
        return f"{scoreboard.readings(name)}\n\n{key_comparisons}"
    if name == HEAD_TO_HEAD:
        return scoreboard.readings(name)
    return getattr(scoreboard, name)()


def current_text(page: Path) -> str:
    """The page, with each `<!-- name -->` … `<!-- end -->` block written afresh."""
    return re.sub(
        r"<!-- (\w+) -->.*?<!-- end -->",
        lambda found: f"<!-- {found[1]} -->\n\n{block(found[1])}\n\n<!-- end -->",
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
    for page in PAGES:
        page.write_text(current_text(page), encoding="utf-8")
    overview.draw().savefig(FULL / "overview.png")
