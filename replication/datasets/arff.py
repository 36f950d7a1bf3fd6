"""Weka's ARFF, and KEEL's .dat, which adds ranges, @inputs and @outputs to it.

SciPy's reader and liac-arff both refuse KEEL's header.
"""

import re

from replication.datasets.cells import NEVER_VALUES, tidy
from replication.datasets.sheet import Sheet, check_size

QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
COMMENT = re.compile(rf"({QUOTED})|(?<![^\s,}}])%.*")
VALUE = re.compile(rf"\s*({QUOTED}|[^,]*?)\s*,")
ATTRIBUTE = re.compile(rf"(?i)@attribute\s*({QUOTED}|[^\s{{]+)\s*(?:\{{(.+)\}};?|([a-z]+|\[).*)")
KINDS = dict.fromkeys(["numeric", "real", "integer", "["], "number")  # KEEL may give only a range
KINDS |= {"string": "text", "date": "date"}


def read_arff(text: str) -> Sheet:
    lines = ((n, COMMENT.sub(r"\1", line).strip()) for n, line in enumerate(text.split("\n"), 1))
    lines = ((n, line) for n, line in lines if line)
    kinds: dict[str, str] = {}
    allowed: dict[str, dict[str, None]] = {}  # ordered sets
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
                allowed[name] = dict.fromkeys(map(_unquoted, _values(found[2])))
        elif found := re.fullmatch(r"(?i)@(in|out)puts?\s+(.*)", line):
            lists[found[1].lower()] = [*map(_unquoted, _values(found[2]))]
        elif line.lower() == "@data":
            break
    else:
        raise ValueError("It has @attribute lines, but no @data line.")
    if len(lists["out"]) > 1 or not {*lists["in"], *lists["out"]} <= set(kinds):
        raise ValueError("Its @inputs must name attributes, and its @outputs one attribute.")

    check_size(n_cells=len(kinds) * (text.count("\n") - header))
    # In a sparse row, a value that is not given is 0, or the first nominal one.
    names, defaults = list(kinds), [next(iter(allowed.get(name, "0"))) for name in kinds]
    rows = {header: names} | {n: _row(n, line, names, defaults, allowed) for n, line in lines}
    unused = [name for name in kinds if lists["in"] and name not in lists["in"]]
    target = [*lists["out"], *unused[::-1], None][0]
    reasons = dict.fromkeys(unused, "not among the file's @inputs")
    return Sheet.of(rows, decimal=".", header=header, target=target, declared=kinds, unused=reasons)


def _row(number: int, line: str, names: list[str], defaults: list[str], allowed: dict) -> list[str]:
    if weighted := re.fullmatch(r"(.+?)[,\s]+\{\s*([\d.]+)\s*\}", line):
        if weighted[2].removesuffix(".0") != "1":
            raise ValueError(f"Line {number} ends in a weight. Rows cannot have weights here.")
        line = weighted[1]
    if is_sparse := line.startswith("{"):  # as {0 1.5, 3 yes}
        given = {int(j): cell for j, cell in re.findall(rf"(\d+)\s+({QUOTED}|[^,}}]+)", line)}
    else:
        given = dict(enumerate(_values(line)))
    if max(given, default=0) >= len(names) or (len(given) < len(names) and not is_sparse):
        raise ValueError(f"Line {number} does not have the {len(names)} values declared.")
    row = defaults.copy()
    for j, cell in given.items():
        row[j] = "" if cell.strip() in NEVER_VALUES else _unquoted(cell)
        if row[j] and names[j] in allowed and row[j] not in allowed[names[j]]:
            raise ValueError(f"Line {number} has {row[j]!r}, which {names[j]!r} does not declare.")
    return row


def _values(line: str) -> list[str]:
    """With their quotes. They stand between commas or, if there are none, between spaces."""
    values = VALUE.findall(line + ",")
    return values if len(values) > 1 else re.findall(rf"{QUOTED}|\S+", line)


def _unquoted(value: str) -> str:
    if value.startswith(("'", '"')):
        value = re.sub(r"\\(.)", lambda sign: " " if sign[1] in "nrt" else sign[1], value[1:-1])
    return tidy(value)
