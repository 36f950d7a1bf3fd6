"""The named sets and files that a run asks for, each with its groups."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from replication.datasets.catalog import is_file, read_dataset
from replication.datasets.groups import with_groups
from replication.datasets.reader import Dataset, naming


def load_inputs(
    given: Sequence[str],
    target: str | None = None,
    *,
    two_classes: bool = False,
    groups: Sequence[str] = (),
    time: str | None = None,
    **options: Any,
) -> dict[str, Dataset]:
    """The data sets as `run` takes them. A file goes by its name alone, unless two share one.

    Among files and named sets, `target` and the other options are for the files. `groups` and
    `time` name columns. With no `groups`, a file's identifiers are its groups; ["none"] means none.
    """
    files, has_groups = [item for item in given if is_file(item)], list(groups) != ["none"]
    if aside := [*(groups if has_groups else []), *filter(None, [time])]:
        if not files:
            raise ValueError(f"groups= and time= are for files, and {given[0]} is a named set.")
        options["aside"] = aside
    names, data = Counter(Path(file).name for file in files), {}
    for item in given:
        name = Path(item).name if item in files and names[Path(item).name] == 1 else item
        is_meant = item in files or not files
        found = read_dataset(item, target, **options) if is_meant else read_dataset(item)
        with naming(item):
            data[name] = with_groups(found, groups, time) if item in files and has_groups else found
        sizes, column = found.y.value_counts(), found.y.name
        if two_classes and len(sizes) != 2:
            raise ValueError(
                f"{name} has {len(sizes)} classes in {column!r}; this notebook needs two."
            )
        if sizes.min() < 2:
            raise ValueError(
                f"{name} has one row of the class {sizes.index.tolist()[-1]!r} in {column!r}, and "
                "a test takes two: one to learn from. Correct its label, or remove that row."
            )
    return data
