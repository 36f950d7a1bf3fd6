"""Read the committed full runs."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
FULL = ROOT / "figures" / "full"
PAPERS = {
    "01_csd_elm": ("CSD-ELM", "costs by class and by row"),
    "02_fcm_elm": ("FCM-ELM", "undersampling by fuzzy clusters"),
    "03_boosted_os_elm": ("Boosted OS-ELM", "AdaBoost over online ELMs"),
    "04_rotation_elm": ("R-ELM-C", "a rotation forest of ELMs"),
    "05_conformal_elm": ("ELM-JCP", "a fast conformal classifier"),
}
HEAD_TO_HEAD = "06_head_to_head"
VERDICT_TABLES = ["verdicts", "controls", "additions"]


def runs() -> list[str]:
    return sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))


def csv_path(run: str, name: str) -> Path:
    """A large table is committed compressed."""
    plain = FULL / run / f"{name}.csv"
    return plain if plain.exists() else plain.with_suffix(".csv.gz")


def verdict_tables(run: str) -> list[str]:
    return [name for name in VERDICT_TABLES if csv_path(run, name).exists()]


def comparisons(run: str, table: str = "verdicts") -> pd.DataFrame:
    return pd.read_csv(csv_path(run, table), dtype={"reading": object}).fillna({"reading": ""})


def headline(run: str) -> pd.DataFrame:
    """The comparisons of the reading that the notebook puts first."""
    parts = comparisons(run)
    return parts[parts["reading"] == parts["reading"].iloc[0]]


def record(run: str) -> dict[str, Any]:
    return json.loads((FULL / run / "run.json").read_text(encoding="utf-8"))


def matching(run: str, table: str, pattern: str) -> pd.DataFrame:
    """The comparisons whose name matches a regular expression."""
    parts = comparisons(run, table)
    return parts[names(parts).str.contains(pattern)]


def names(parts: pd.DataFrame) -> pd.Series:
    """Each as "claim | reading | comparison", which heads its column in the by-split file."""
    words = parts[["claim", "reading", "comparison"]]
    return words.agg(lambda row: " | ".join(filter(None, row)), axis=1)
