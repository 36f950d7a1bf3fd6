"""An account of the table that was read."""

import pandas as pd

from replication.report.tables import Table
from replication.wording import counted, listed

SHOWN_COLUMNS = 60


def column_table(X: pd.DataFrame) -> Table:
    """Each feature's type, missing cells and range. Of a wide table, only the CSV has them all."""

    def describe(name: str, cells: pd.Series) -> dict[str, object]:
        if cells.dtype == "category":
            kind, values = "nominal", listed(cells.value_counts().index.tolist())
        else:
            kind, values = "numeric", f"{cells.min():g} to {cells.max():g}"
        counts = {"missing": cells.isna().sum(), "distinct": cells.nunique()}
        return {"column": name, "type": kind, **counts, "values": values}

    rows = pd.DataFrame(describe(*column) for column in X.items())
    nominal, missing = (rows["type"] == "nominal").sum(), rows["missing"].sum()
    caption = (
        f"{len(X):,} rows, with {len(rows) - nominal:,} numeric and {nominal:,} nominal features "
        f"and {counted(missing, 'missing cell')}."
    )
    if len(rows) > SHOWN_COLUMNS:
        caption += f" These are the first {SHOWN_COLUMNS}; the CSV file has them all."
    return Table(caption, rows[:SHOWN_COLUMNS], rows)


def class_table(y: pd.Series) -> Table:
    """The classes in the order in which `run` numbers them."""
    sizes = y.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    cells = {
        "class": sizes.index,
        "rows": sizes.to_numpy(),
        "percent": 100 * sizes.to_numpy() / len(y),
    }
    return Table(f"The classes in the column {y.name}.", pd.DataFrame(cells))
