"""Find a column or a category by its name, also in another spelling."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import Any

from replication.datasets.cells import folded
from replication.wording import listed


def match(wanted: Collection[Any], present: Iterable[Any], key: Callable) -> dict[Any, Any]:
    """Each wanted item's equal among those present, or else the only one with its key."""
    exact, by_key = set(present), defaultdict(list)
    for item in exact if not exact.issuperset(wanted) else ():
        by_key[key(item)].append(item)
    options = {item: [item] if item in exact else by_key[key(item)] for item in wanted}
    return {item: found[0] for item, found in options.items() if len(found) == 1}


def column_key(name: object) -> str:
    return re.sub(r"[\s_]", "", folded(str(name)))


def find_column(wanted: object, names: Collection[str]) -> str:
    """The column of that name, if need be in another letter case or with spaces for underscores."""
    if not (found := match([str(wanted)], names, column_key)):
        raise ValueError(f"It has no column {wanted!r}; it has {listed([*names], 100)}.")
    return found[str(wanted)]
