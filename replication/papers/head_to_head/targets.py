"""What AutoELM was built to reach, beside what a run found."""

from collections.abc import Iterator, Mapping
from math import inf

import pandas as pd

from replication.papers.head_to_head.general import ALL, LARGE_SETS, time_ratios, wins
from replication.papers.head_to_head.growth import steps
from replication.report.tables import Table
from replication.study.ranks import set_means
from replication.study.scoring import QUALITY
from replication.study.splits import Row

FOREST = "Balanced forest"
MARGINS = {"gmean": 2.07, "auc": 0.71, "ap": 3.53}  # the leads of release 1.0, less half a point
TIME_SHARE = 0.5


def keel_targets(main: pd.DataFrame, parts: Mapping[str, pd.Index]) -> Table:
    def rows() -> Iterator[Row]:
        for part, names in parts.items():
            for metric, name in (QUALITY | {"total_seconds": "time a fold, ms"}).items():
                ours, theirs = set_means(main, metric).reindex(names)[["AutoELM", FOREST]].mean()
                if metric in MARGINS:
                    scale, judged = 100, _judged(100 * (ours - theirs), least=MARGINS[metric])
                else:
                    scale, judged = 1000, _judged(ours / theirs, most=TIME_SHARE)
                row = {"sets": f"{part} ({len(names)})", "measure": name}
                yield row | {"AutoELM": scale * ours, "forest": scale * theirs} | judged

    caption = (
        "AutoELM and the balanced forest: means over the data sets. What is found is a lead in "
        "points, or a share of the forest's time."
    )
    return Table(caption, pd.DataFrame(rows()))


def other_targets(general: pd.DataFrame, wide: pd.DataFrame, growth: pd.DataFrame) -> Table:
    found = {}
    for row in wins(general).query("score != 'both'").itertuples():
        wanted = {ALL: 85, LARGE_SETS: 75} if row.rival == "CatBoost" else {ALL: 80}
        if row.sets in wanted:
            name = f"Percent won against {row.rival} by {row.score}, {row.sets}"
            found[name] = _judged(row.won, least=wanted[row.sets])
    if "CatBoost" in (times := time_ratios(general)):
        found["CPU time over CatBoost's"] = _judged(1 / times["CatBoost"], most=0.1)
    few = wide.query("method == 'AutoELM' and dataset == 'five features matter'")
    auc = 100 * few.groupby("features")["auc"].mean()
    found[f"ROC AUC, five useful columns of {auc.index[-1]:,}"] = _judged(auc.iloc[-1], least=90)
    for place, step in steps(growth).dropna().iterrows():
        growing = growth["growing"][place]
        name = f"Times the time for {step['cells']:g} times the {growing}"
        name += f", to {growth[growing][place]:,}"
        found[name] = _judged(step["seconds"], most=1.2 * step["cells"])
    first, last = (growth[growth["growing"] == "rows"].iloc[place] for place in (0, -1))
    if added := 8e-6 * (last["rows"] - first["rows"]) * last["columns"]:
        copies = (last["peak_mb"] - first["peak_mb"]) / added
        found["Memory for each further row, in copies of it"] = _judged(copies, most=5)
    cells = pd.DataFrame(found).T.reset_index(names="measure")
    return Table("AutoELM's other targets.", cells)


def _judged(found: float, least: float = -inf, most: float = inf) -> dict[str, str]:
    spare = min(found - least, most - found)
    wanted = f"at least {least:g}" if most == inf else f"at most {most:g}"
    outcome = "met" if spare >= 0 else f"missed by {max(-spare, 0.01):.2f}"
    return {"found": f"{found:.2f}", "target": wanted, "outcome": outcome}
