"""Read the committed full runs."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from replication import locations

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
    return locations.csv_path(FULL / run, name)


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


def parts_of(run: str, id: str, readings: Sequence[str] = ("",)) -> pd.DataFrame:
    """A claim's comparisons under these readings, with the `table` that holds each."""
    parts = pd.concat(comparisons(run, name).assign(table=name) for name in verdict_tables(run))
    return parts[(parts["id"] == id) & parts["reading"].isin(readings)]


def names(parts: pd.DataFrame) -> pd.Series:
    """Each as "id | reading | comparison", which heads its column in the by-split file."""
    words = parts[["id", "reading", "comparison"]]
    return words.agg(lambda row: " | ".join(filter(None, row)), axis=1)
