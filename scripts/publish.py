"""Make the full runs ready to commit, and rewrite all that is generated from them."""

import gzip
import re
import shutil
from pathlib import Path

import overview
import scoreboard
import stored_rivals
from full_runs import FULL, HEAD_TO_HEAD, PAPERS, ROOT, runs
from replication.report.folder import HIDDEN
from replication.study.benchmarking import STORED

PAGES = [ROOT / "README.md", ROOT / "docs" / "findings.md", FULL / "README.md"]
LARGE = 3_000_000  # bytes; a larger table is compressed, to keep the folder under 30 MB

# The comparisons that docs/findings.md discusses: a claim, a reading, a comparison and a label.
TRAINING, KEEL = "tuned in training", "all KEEL sets, tuned in training"
KEY_COMPARISONS: dict[str, list[tuple[str, str, str, str]]] = {
    "01_csd_elm": [
        ("csd-1", TRAINING, "WELM - ELM, G-mean", "WELM - ELM, G-mean"),
        ("csd-4", TRAINING, "CSD-ELM - WELM, G-mean", "CSD-ELM - WELM, G-mean"),
        ("csd-4", KEEL, "CSD-ELM - WELM, G-mean", "the same on all KEEL sets"),
    ],
    "02_fcm_elm": [
        ("fcm-1", "proportional", "G-mean, all sets", "FCM-ELM - ELM, G-mean"),
        (
            "fcm-2",
            "proportional",
            "G-mean, best heavy set (abalone19)",
            "the same on its best heavy set",
        ),
        ("fcm-1", "proportional", "AUC, all sets", "FCM-ELM - ELM, AUC"),
        ("fcm-elm-ridge", "AUC", "FCM-ELM less ELM", "the same with a ridge penalty"),
        ("fcm-rus-elm", "G-mean", "FCM-ELM less RUS-ELM", "FCM-ELM - random undersampling, G-mean"),
    ],
    "03_boosted_os_elm": [
        ("boost-1", "weighted", "L = 50", "boosted OS-ELM - its learners, L = 50"),
        ("boost-2", "weighted", "L = 50", "boosted OS-ELM - boosted ELM, L = 50"),
        (
            "boost-gap-page-blocks0",
            "printed update",
            "accuracy (page-blocks0)",
            "the same at L = 250 on page-blocks0",
        ),
        (
            "boost-gap-page-blocks0",
            "QR update",
            "accuracy (page-blocks0)",
            "the same with the QR update",
        ),
    ],
    "04_rotation_elm": [
        ("rot-1", "", "R-ELM-C - ROF", "R-ELM-C - rotation forest of trees"),
        ("rot-2", "", "R-ELM-C - ELM", "R-ELM-C - a vote of unrotated ELMs"),
        ("rot-5", "", "growth (kddcup99)", "time against rows on Kddcup99"),
        ("rot-wide", "", "R-ELM-C - tuned wide ELM", "R-ELM-C - one tuned ELM with as many nodes"),
    ],
    "05_conformal_elm": [
        ("jcp-1", "", "error - ε at 0.05", "error - ε at ε = 0.05"),
        ("jcp-rare", "", "error - ε, rare class (yeast6)", "the same on the rare class of yeast6"),
        ("jcp-per-class", "", "error - ε, rare class (yeast6)", "the same, calibrated per class"),
        ("jcp-2", "", "SVM-ICP - ELM-JCP at 0.05", "set size, SVM-ICP - ELM-JCP"),
        (
            "jcp-2",
            "ELM-JCP tuned, rivals not",
            "SVM-ICP - tuned ELM-JCP at 0.05",
            "the same with ELM-JCP tuned",
        ),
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
    STORED.write_bytes(gzip.compress(stored_rivals.csv_text().encode(), mtime=0))
    overview.draw().savefig(FULL / "overview.png")
