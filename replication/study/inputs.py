"""The data that a notebook's parameters ask for, and an account of what was read."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from replication.datasets.catalog import is_file, read_dataset
from replication.datasets.downloads import DownloadError
from replication.datasets.groups import with_groups
from replication.datasets.reader import Dataset, naming
from replication.study.parameters import group_columns
from replication.study.report import show
from replication.study.tables import Table
from replication.wording import counted, listed

SHOWN_COLUMNS = 60


def load_inputs(
    namespace: dict[str, Any],
    *,
    two_classes: bool = False,
    optional: Sequence[str] = (),
    groups: Sequence[str] | None = (),
    time: str | None = None,
) -> dict[str, Dataset]:
    """The checked `datasets`, as `run` takes them. It shows what was left out of a file.

    A file goes by its name alone, unless two share one. Among files and named sets, `target` and
    `file_options` are for the files. An `optional` set whose download fails is left out.
    `groups` and `time` name columns of a file. If `groups` is empty, its identifiers are the
    groups, and if it is None there are none.
    """
    given, data, file_options = namespace["datasets"], {}, dict(namespace["file_options"])
    if "groups" in file_options:  # as the papers' notebooks take them
        groups = group_columns(file_options.pop("groups"))
    files = [item for item in given if is_file(item)]
    names = Counter(Path(file).name for file in files)
    for item in given:
        name = Path(item).name if item in files and names[Path(item).name] == 1 else item
        options = {"target": namespace["target"], **file_options}
        if aside := [*(groups or ()), *filter(None, [time])]:
            if not files:
                raise ValueError(f"groups= and time= are for files, and {item} is a named set.")
            options["aside"] = aside
        try:
            found = read_dataset(item, **options if item in files or not files else {})
        except DownloadError:
            if item not in optional or len(given) == 1:
                raise
            continue
        with naming(item):
            found = (
                with_groups(found, groups, time) if item in files and groups is not None else found
            )
        if found.notes:
            show(notes_table(name, found).markdown())
        _check_classes(name, found.y, two_classes)
        data[name] = found
    return data


def _check_classes(name: str, y: pd.Series, two_classes: bool) -> None:
    """Refuse labels on which a notebook's splits could not be scored."""
    sizes = y.value_counts()
    if two_classes and len(sizes) != 2:
        raise ValueError(f"{name} has {len(sizes)} classes in {y.name!r}; this notebook needs two.")
    if sizes.min() < 2:
        raise ValueError(
            f"{name} has one row of the class {sizes.index.tolist()[-1]!r} in {y.name!r}, and a "
            "test takes two: one to learn from. Correct its label, or remove that row."
        )


def notes_table(name: str, found: Dataset) -> Table:
    notes = pd.DataFrame({"note": found.notes or ["Nothing was skipped or left out."]})
    return Table(f"What the reader did with {name}.", notes)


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
