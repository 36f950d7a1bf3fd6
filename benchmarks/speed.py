"""Time the estimators beside hpelm and MAPIE, and set each figure beside its target.

If OPENBLAS_* variables are set, everything is measured with them and again without.
"""

import argparse
import os
import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from races import all_races
from threadpoolctl import threadpool_info

from replication import Table
from replication.study.style import use_style

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
TABLES = re.compile(r"(?<=<!-- measured -->\n).*(?=<!-- end -->)", re.DOTALL)
COLUMNS = ["work", "unit", "value", "low", "high", "at_least", "at_most", "detail", "check"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--docs", action="store_true", help=f"rewrite docs/{PAGE.name} too")
    options = parser.parse_args()
    settings = {name: value for name, value in os.environ.items() if name.startswith("OPENBLAS_")}
    runs = [_in_new_process(" ".join(f"{n}={v}" for n, v in sorted(settings.items())))]
    if settings:
        for name in settings:
            del os.environ[name]
        runs.append(_in_new_process(""))
    text = "\n\n".join(table(run).markdown().strip() for run in runs)
    print(text)
    if options.docs:
        page = TABLES.sub(lambda _: f"\n{text}\n\n", PAGE.read_text(encoding="utf-8"))
        PAGE.write_text(page, encoding="utf-8")
        plot(runs).savefig(PAGE.with_suffix(".png"))


def measure(variables: str) -> pd.DataFrame:
    rows = []
    for row in all_races():
        print(f"{row['work']}: {row['value']:.2f} {row['unit']}", flush=True)
        rows.append(row)
    kernel = next(
        (pool["architecture"] for pool in threadpool_info() if "architecture" in pool), "?"
    )
    setting = f"{variables or 'No OPENBLAS variable'} ({kernel} kernel)"
    return pd.DataFrame(rows, columns=COLUMNS).assign(setting=setting)


def table(run: pd.DataFrame) -> Table:
    def cells(row: pd.Series) -> list[str]:
        spread = "" if pd.isna(row.low) else f" ({_figure(row.low)} to {_figure(row.high)})"
        if pd.notna(row.at_least):
            target = f"at least {row.at_least:,g}: {_outcome(row.value >= row.at_least)}"
        elif pd.notna(row.at_most):
            target = f"at most {row.at_most:,g}: {_outcome(row.value <= row.at_most)}"
        else:
            target = "none"
        notes = "; ".join(row[["detail", "check"]].dropna())
        return [row.work, f"{_figure(row.value)}{spread} {row.unit}", target, notes]

    header = ["Work", "Measured", "Target", "Behind it"]
    body = pd.DataFrame([cells(row) for _, row in run.iterrows()], columns=header)
    return Table(f"{run['setting'].iloc[0]}.", body)


def plot(runs: list[pd.DataFrame]) -> plt.Figure:
    use_style()
    figure, ax = plt.subplots(figsize=(8, 3.8))
    height = 0.8 / len(runs)
    for slot, run in enumerate(runs):
        fits = run[run["unit"].str.contains("hpelm")]
        places = np.arange(len(fits)) + (slot + 0.5) * height - 0.4
        spread = [fits["value"] - fits["low"], fits["high"] - fits["value"]]
        label, color = run["setting"].iloc[0], ["#56B4E9", "#E69F00"][slot]
        ax.barh(places, fits["value"], height, xerr=spread, color=color, label=label)
    places = np.arange(len(fits))
    ax.vlines(fits["at_least"], places - 0.47, places + 0.47, "black", ":", label="target")
    ax.set_yticks(places, fits["work"].str.removeprefix("fit, "))
    ax.invert_yaxis()
    ax.set_xlabel("times as fast as hpelm at its best (median and quartiles)")
    figure.legend(loc="outside lower center")
    return figure


def _in_new_process(variables: str) -> pd.DataFrame:
    """OpenBLAS reads its variables once, when it is loaded."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, variables).result()


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 20 else f"{value:.2f}"


def _outcome(met: bool) -> str:
    return "met" if met else "missed"


if __name__ == "__main__":
    main()
