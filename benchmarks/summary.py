"""The tables and the figure of `speed.py`. Every ratio is of two times from one run."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from replication.report import Table
from replication.report.style import style

CASE = ["run", "cores", "table", "estimator", "interface", "job"]


def tables(races: pd.DataFrame, times: pd.DataFrame) -> list[Table]:
    on_arrays = times[times["interface"] == "array"]
    plain = _against(on_arrays, estimator="hpelm").query("estimator == 'ELM'")
    plain = plain.assign(value=1 / plain["value"], job=plain["job"] + ", " + plain["cores"])
    others = _against(on_arrays, estimator="ELM").query("estimator not in ['ELM', 'hpelm']")
    ways = _against(times, interface="array").query("estimator == 'ELM' and interface != 'array'")
    return [
        Table(
            f"Single jobs: the range over {races['run'].nunique()} whole runs.",
            _ranges(races, ["work", "unit"], "cores"),
        ),
        Table(
            "The plain ELM on four more tables: how many times as fast as hpelm.",
            _ranges(plain, ["job"], "table"),
        ),
        Table(
            "The other estimators: how many times as long as the plain ELM. "
            "Each range covers the four tables, on one core and on two.",
            _ranges(others, ["estimator"], "job"),
        ),
        Table(
            "The plain ELM through other interfaces: how many times as long as on an array. "
            "The ranges cover the same cases.",
            _ranges(ways, ["interface"], "job"),
        ),
    ]


def milliseconds(times: pd.DataFrame) -> str:
    rows = ["cores", "job", "estimator", "interface"]
    cells = 1000 * times.pivot_table("seconds", rows, "table", "median", sort=False)
    return (
        f"Milliseconds, the median of the runs\n{cells.to_string(float_format=_figure, na_rep='')}"
    )


def worst_gaps(times: pd.DataFrame, count: int = 15) -> str:
    """Where to profile first."""
    gaps = _against(times, estimator="hpelm", interface="array").groupby(CASE[1:])["value"].median()
    worst = gaps.nlargest(count).to_string(float_format=_figure)
    return f"Times as long as hpelm on an array\n{worst}"


def plot(races: pd.DataFrame) -> plt.Figure:
    plt.style.use(style())
    figure, ax = plt.subplots(figsize=(8, 4.2))
    races = races[races["unit"].str.contains("hpelm")]
    places, works = pd.factorize(races["work"])
    for cores, offset, color in [("one core", -0.15, "#0072B2"), ("two cores", 0.15, "#E69F00")]:
        own = (races["cores"] == cores).to_numpy()
        ax.scatter(races["value"][own], places[own] + offset, color=color, alpha=0.7, label=cores)
    ax.axvline(1, color="black", linewidth=0.8)
    ax.set_yticks(np.arange(len(works)), works)
    ax.invert_yaxis()
    ax.set_xlim(left=0)
    ax.set_xlabel("times as fast as hpelm at its best, with a dot for each run")
    ax.legend(loc="upper right")
    return figure


def _against(times: pd.DataFrame, **baseline: str) -> pd.DataFrame:
    """Each time over that of the same case with these values. Sets are held against `predict`."""
    keys = [name for name in CASE if name not in baseline]
    chosen = times[(times[list(baseline)] == pd.Series(baseline)).all(axis=1)]
    cases = pd.MultiIndex.from_frame(times[keys].replace("sets", "predict"))
    below = chosen.set_index(keys)["seconds"].reindex(cases).to_numpy()
    return times.assign(value=times["seconds"] / below)


def _ranges(frame: pd.DataFrame, rows: list[str], columns: str) -> pd.DataFrame:
    def span(values: pd.Series) -> str:
        return " to ".join(dict.fromkeys([_figure(values.min()), _figure(values.max())]))

    cells = frame.pivot_table("value", rows, columns, span, fill_value="", sort=False)
    return cells.rename_axis(columns=None).reset_index()


def _figure(value: float) -> str:
    return f"{value:,.{0 if value >= 10 else 1 if value >= 3 else 2}f}"
