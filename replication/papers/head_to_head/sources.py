"""Where the data sets come from, and which of them had a part in AutoELM's design."""

from collections.abc import Iterable, Mapping

import pandas as pd

from replication.datasets.catalog import catalog
from replication.datasets.reader import Dataset
from replication.report.summaries import dataset_table
from replication.report.tables import Table

HELD_OUT_SOURCES = ["glass", "kddcup", "vehicle", "haberman", "segment"]
ALL, IN_DESIGN, HELD_OUT = "all sets", "used in the design", "held out"

type Parts = Mapping[str, pd.Index]


def sources_of(names: Iterable[str]) -> pd.Series:
    """Each data set's source. A user's file is a source of its own."""
    return pd.Series({name: catalog()["family"].get(name, name) for name in names})


def design_parts(sources: pd.Series) -> Parts:
    """All the names, and those of KEEL's two parts. A part with no data set is left out."""
    keel = sources[sources.index.isin(catalog().query("collection == 'keel'").index)]
    is_held_out = keel.isin(HELD_OUT_SOURCES)
    parts = {
        ALL: sources.index,
        IN_DESIGN: keel.index[~is_held_out],
        HELD_OUT: keel.index[is_held_out],
    }
    return {part: names for part, names in parts.items() if len(names)}


def datasets_table(data: Mapping[str, Dataset], parts: Parts) -> Table:
    table = dataset_table("The data sets.", data)
    part_of = {name: part for part, names in parts.items() if part != ALL for name in names}
    table.cells["part"] = table.cells["data set"].map(part_of)
    return table
