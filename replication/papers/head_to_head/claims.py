"""Our own claims about AutoELM, and the comparisons that test them."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from replication.papers.head_to_head.sources import Parts
from replication.papers.head_to_head.targets import FOREST, MARGINS, TIME_SHARE
from replication.study.scoring import QUALITY
from replication.study.splits import by_split
from replication.study.verdicts import compare, compare_times, judge

STATEMENTS = {
    "auto-1": "On imbalanced data, AutoELM scores higher than the balanced forest",
    "auto-2": "AutoELM keeps its earlier design's lead over that forest, to within half a point",
    "auto-3": "AutoELM takes less than half of the balanced forest's time",
    "auto-4": "On imbalanced data, AutoELM scores higher than WELM",
    "auto-5": "On general tables, AutoELM has a higher ROC AUC than each untuned tree model",
    "auto-6": "On general tables, AutoELM has a lower log loss than each untuned tree model",
}


def all_claims(
    main: pd.DataFrame, general: pd.DataFrame, parts: Parts, sources: pd.Series
) -> pd.DataFrame:
    """The claims on imbalanced data, once for each part, and then those on general tables."""
    found = [
        _imbalanced_claims(main[main["dataset"].isin(names)], sources, part)
        for part, names in parts.items()
    ]
    return pd.concat([*found, _general_claims(general)], ignore_index=True)


def _imbalanced_claims(results: pd.DataFrame, sources: pd.Series, reading: str) -> pd.DataFrame:
    def leads(baseline: str, margins: Mapping[str, float]) -> Iterator[pd.DataFrame]:
        for metric, name in QUALITY.items():
            table = 100 * by_split(results, metric)
            lead, comparison = (
                table["AutoELM"] - table[baseline],
                f"{name}: AutoELM minus {baseline}",
            )
            yield compare(comparison, lead, above=margins.get(metric, 0), families=sources)

    times = by_split(results, "total_seconds")
    faster = compare_times(
        f"AutoELM against {FOREST}",
        times["AutoELM"],
        times[FOREST],
        below=np.log2(TIME_SHARE),
        families=sources,
    )
    comparisons = {
        "auto-1": [*leads(FOREST, {})],
        "auto-2": [*leads(FOREST, MARGINS)],
        "auto-3": [faster],
        "auto-4": [*leads("WELM", {})],
    }
    return judge(STATEMENTS, comparisons, reading)


def _general_claims(general: pd.DataFrame) -> pd.DataFrame:
    auc, loss = 100 * by_split(general, "auc"), by_split(general, "log_loss")
    trees = auc.columns.drop("AutoELM")
    comparisons = {
        "auto-5": [compare(f"AutoELM minus {t}", auc["AutoELM"] - auc[t], above=0) for t in trees],
        "auto-6": [
            compare(f"{t} minus AutoELM", loss[t] - loss["AutoELM"], above=0, unit="log loss")
            for t in trees
        ],
    }
    return judge(STATEMENTS, comparisons, "general tables")
