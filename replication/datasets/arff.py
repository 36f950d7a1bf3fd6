"""Weka's ARFF, and KEEL's .dat, which adds ranges, @inputs and @outputs to it.

SciPy's reader and liac-arff both refuse KEEL's header.
"""

import re

from replication.datasets.cells import NEVER_VALUES, tidy
from replication.datasets.sheet import Sheet, check_size

QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
COMMENT = re.compile(rf"({QUOTED})|(?<![^\s,])%.*")
VALUE = re.compile(rf"\s*({QUOTED}|[^,]*?)\s*,")
ATTRIBUTE = re.compile(rf"(?i)@attribute\s*({QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|([a-z]+).*)")
KINDS = dict.fromkeys(["numeric", "real", "integer"], "number") | {"string": "text", "date": "date"}


def read_arff(text: str) -> Sheet:
    lines = ((n, COMMENT.sub(r"\1", line).strip()) for n, line in enumerate(text.split("\n"), 1))
    lines = ((n, line) for n, line in lines if line)
    kinds: dict[str, str] = {}
    allowed: dict[str, list[str]] = {}
    lists: dict[str, list[str]] = {"in": [], "out": []}
    for header, line in lines:
        if line.lower().startswith("@attribute"):
            found = ATTRIBUTE.fullmatch(line)
            kind = found and (KINDS.get(found[3].lower()) if found[3] else "text")
            if not found or not kind or (name := _unquoted(found[1])) in kinds:
                raise ValueError(
                    f"Line {header} repeats a name, or has a type that we cannot read."
                )
            kinds[name] = kind
            if found[2] is not None:
                allowed[name] = [*map(_unquoted, _values(found[2]))]
        elif found := re.fullmatch(r"(?i)@(in|out)puts?\s+(.*)", line):
            lists[found[1].lower()] = [*map(_unquoted, _values(found[2]))]
        elif line.lower() == "@data":
            break
    else:
        raise ValueError("It has @attribute lines, but no @data line.")
    if len(lists["out"]) > 1 or not {*lists["in"], *lists["out"]} <= set(kinds):
        raise ValueError("Its @inputs must name attributes, and its @outputs one attribute.")

    check_size(n_cells=len(kinds) * (text.count("\n") - header))
    rows = {header: list(kinds)} | {n: _row(n, line, list(kinds), allowed) for n, line in lines}
    unused = [name for name in kinds if lists["in"] and name not in lists["in"]]
    target = [*lists["out"], *unused[::-1], None][0]
    reasons = dict.fromkeys(unused, "not among the file's @inputs")
    return Sheet.of(rows, decimal=".", header=header, target=target, declared=kinds, unused=reasons)


def _row(number: int, line: str, names: list[str], allowed: dict[str, list[str]]) -> list[str]:
    if weighted := re.fullmatch(r"(.+?)[,\s]+\{\s*([\d.]+)\s*\}", line):
        if weighted[2].removesuffix(".0") != "1":
            raise ValueError(f"Line {number} ends in a weight. Rows cannot have weights here.")
        line = weighted[1]
    if line.startswith("{"):  # as {0 1.5, 3 yes}; a value not given is 0, or the first nominal one
        given = {int(j): cell for j, cell in re.findall(rf"(\d+)\s+({QUOTED}|[^,}}]+)", line)}
        cells = [given.pop(j, repr(allowed.get(n, "0")[0])) for j, n in enumerate(names)]
        cells += given.values()
    else:
        cells = _values(line)
    if len(cells) != len(names):
        raise ValueError(f"Line {number} does not have the {len(names)} values declared.")
    row = ["" if cell.strip() in NEVER_VALUES else _unquoted(cell) for cell in cells]
    for name, value in zip(names, row, strict=True):
        if value and name in allowed and value not in allowed[name]:
            raise ValueError(f"Line {number} has {value!r}, which {name!r} does not declare.")
    return row


def _values(line: str) -> list[str]:
    """With their quotes. They stand between commas or, if there are none, between spaces."""
    values = VALUE.findall(line + ",")
    return values if len(values) > 1 else re.findall(rf"{QUOTED}|\S+", line)


def _unquoted(value: str) -> str:
    if value.startswith(("'", '"')):
        value = re.sub(r"\\(.)", lambda sign: " " if sign[1] in "nrt" else sign[1], value[1:-1])
    return tidy(value)
