"""The bulk of a large file is plain numbers, which need no rule and which pandas parses at once."""

import re
from collections.abc import Collection

from replication.datasets.cells import DATE, MISSING, proved_mark
from replication.datasets.columns import Marks
from replication.datasets.layout import Layout
from replication.datasets.names import column_key

# A float would round a longer code.
PLAIN = {m: re.compile(rf"(?:-?\d{{1,15}}(?:[{m}]\d+)?(?:[eE][-+]?\d+)?\n)++") for m in ".,"}


def plain_columns(
    layout: Layout, verbatim: Collection[object], decimal: str | None
) -> tuple[list[int], str | None]:
    """The places of those whose first rows are plain, and the decimal mark that they prove."""
    keys, texts = {column_key(name) for name in verbatim}, {}
    for j, (name, cells) in enumerate(zip(layout.names, layout.head.T.tolist(), strict=False)):
        values, is_wanted = set(cells) - MISSING, name and column_key(name) not in keys
        if is_wanted and len(values) > ("" in cells) and not DATE.fullmatch(min(values)):
            texts[j] = "\n".join(values) + "\n"
    plain = {m: [j for j in texts if PLAIN[m].fullmatch(texts[j])] for m in PLAIN}
    proved = [
        m for m in PLAIN if any(proved_mark(texts[j].split()) for j in plain[m] if m in texts[j])
    ]
    marks = Marks.of(proved, layout.sheet.decimal)
    mark = decimal or marks.settled or marks.implied
    return (plain[mark], mark if mark in proved else None) if mark else ([], None)
