"""How AutoELM's time and memory grow with a table's rows and columns."""

import tracemalloc
from collections.abc import Sequence
from time import perf_counter, process_time

import numpy as np
import pandas as pd

from replication.methods.auto import AutoELMClassifier
from replication.report.tables import Table
from replication.study.splits import Row

COLUMNS = 20  # of the tables whose rows grow


def measure_growth(rows: Sequence[int], columns: Sequence[int], seed: int) -> pd.DataFrame:
    """The tables whose columns grow have the least of the `rows`."""
    found = [{"growing": "rows", **_measure(count, COLUMNS, seed)} for count in sorted(rows)]
    found += [{"growing": "columns", **_measure(min(rows), n, seed)} for n in sorted(columns)]
    return pd.DataFrame(found)


def steps(growth: pd.DataFrame) -> pd.DataFrame:
    """Each table's cells and seconds over those of the one before it in its series."""
    own = growth.assign(cells=growth["rows"] * growth["columns"])[["cells", "seconds"]]
    return own / own.groupby(growth["growing"]).shift()


def growth_table(growth: pd.DataFrame) -> Table:
    cells = growth[["growing", "rows", "columns", "seconds"]].assign(
        **{
            "times the line above": steps(growth)["seconds"],
            "cores in use": growth["cpu_seconds"] / growth["seconds"],
            "X, MB": 8e-6 * growth["rows"] * growth["columns"],
            "peak beyond X, MB": growth["peak_mb"],
        }
    )
    caption = (
        "One fit of AutoELM on all cores, timed while its memory is traced. X is the table of "
        "features, and the last column is the most memory that the fit needs beyond it."
    )
    return Table(caption, cells)


def _measure(n_rows: int, n_columns: int, seed: int) -> Row:
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, n_columns))
    y = X[:, 0] * X[:, 1] + X[:, 2] + random.normal(size=n_rows) > 1
    tracemalloc.start()
    start, cpu_start = perf_counter(), process_time()
    AutoELMClassifier(random_state=seed).fit(X, y)
    times = {"seconds": perf_counter() - start, "cpu_seconds": process_time() - cpu_start}
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return {"rows": n_rows, "columns": n_columns, **times, "peak_mb": peak / 1e6}
