"""Time `load_dataset` beside `pandas.read_csv`, on clean CSV files of several shapes."""

import csv
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import seconds

from replication import load_dataset

RANDOM = np.random.default_rng(1)
ROWS, REPEATS = 400_000, 5


def numbers(n_rows: int, n_columns: int) -> pd.DataFrame:
    return pd.DataFrame(RANDOM.normal(size=(n_rows, n_columns))).add_prefix("x")


def words(n_columns: int) -> pd.DataFrame:
    return pd.DataFrame(RANDOM.choice(["north", "south", "east"], (ROWS, n_columns))).add_prefix(
        "c"
    )


def mixed() -> pd.DataFrame:
    return numbers(ROWS, 12).round(3).join(words(3)).assign(id=[f"P{i}" for i in range(ROWS)])


TABLES: dict[str, Callable[[], pd.DataFrame]] = {
    "400,000 x 16 numbers in full": lambda: numbers(ROWS, 16),
    "40,000 x 150 rounded numbers": lambda: numbers(40_000, 150).round(3),
    "400,000 x 16 whole numbers": lambda: (100 * numbers(ROWS, 16)).astype(int),
    "400,000 x 16 words": lambda: words(16),
    "400,000 x 16, mixed, with an identifier": mixed,
    "the same, with text in quotes": mixed,
    "1,500 x 4,000 rounded numbers": lambda: numbers(1500, 4000).round(3),
}


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # of the identifier that is left out
    print("| Table | MB | pandas, s | `load_dataset`, s | Ratio |\n|:--|--:|--:|--:|--:|")
    with TemporaryDirectory() as folder:
        for name, make in TABLES.items():
            table, path = make(), Path(folder, "table.csv")
            quoting = csv.QUOTE_NONNUMERIC if "quotes" in name else csv.QUOTE_MINIMAL
            table["y"] = RANDOM.choice(["ill", "well"], len(table))
            table.to_csv(path, index=False, quoting=quoting)
            reads = partial(pd.read_csv, path), partial(load_dataset, path)
            times = [[seconds(read, turn=0) for read in reads] for _ in range(REPEATS)]
            peer, ours = np.median(times, axis=0)
            size = path.stat().st_size / 1e6
            print(f"| {name} | {size:.0f} | {peer:.2f} | {ours:.2f} | {ours / peer:.1f} |")
