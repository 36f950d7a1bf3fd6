"""Read the committed full runs."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from replication import locations

ROOT = Path(__file__).resolve().parent.parent
FULL = ROOT / "figures" / "full"
PAPERS = {
    "01_csd_elm": "CSD-ELM",
    "02_fcm_elm": "FCM-ELM",
    "03_boosted_os_elm": "Boosted OS-ELM",
    "04_rotation_elm": "R-ELM-C",
    "05_conformal_elm": "ELM-JCP",
}
HEAD_TO_HEAD = "06_head_to_head"
VERDICT_TABLES = ["verdicts", "generalisation", "controls", "additions", "second_controls"]


def runs() -> list[str]:
    return sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))


def csv_path(run: str, name: str) -> Path:
    return locations.csv_path(FULL / run, name)


def verdict_tables(run: str) -> list[str]:
    return [name for name in VERDICT_TABLES if csv_path(run, name).exists()]


def comparisons(run: str, table: str = "verdicts") -> pd.DataFrame:
    return pd.read_csv(csv_path(run, table), dtype={"reading": object}).fillna({"reading": ""})


def record(run: str) -> dict[str, Any]:
    return json.loads((FULL / run / "run.json").read_text(encoding="utf-8"))


def markdown_table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """Its cells are Markdown already, and can hold links."""
    lines = [header, [":--"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
