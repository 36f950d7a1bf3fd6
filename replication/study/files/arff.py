"""Weka's ARFF, and KEEL's .dat, which adds ranges, @inputs and @outputs to it.

The rows are CSV. SciPy's reader is no use for the header: it refuses KEEL's, and text attributes.
"""

import csv
import re

from replication.study.files.layout import tidy
from replication.study.files.source import Source, check_cells

QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
COMMENT = re.compile(rf"({QUOTED})|(?<!\S)%.*")
ATTRIBUTE = re.compile(rf"({QUOTED}|[^\s{{]+)\s*(.*)")


def read_arff(text: str) -> Source:
    lines = ((n, COMMENT.sub(r"\1", line).strip()) for n, line in enumerate(text.split("\n"), 1))
    lines = ((n, line) for n, line in lines if line)
    source, inputs, defaults = Source({}, decimal="."), [], {}
    for number, line in lines:
        keyword, rest = [*line.split(maxsplit=1), ""][:2]
        match keyword.lower():
            case "@attribute" if declared := ATTRIBUTE.fullmatch(rest):
                name, kind = tidy(_values(declared[1])[0]), declared[2]
                if name in defaults or kind.lower().startswith("relational"):
                    raise ValueError(f"Line {number}: {name!r} is declared twice, or relational.")
                defaults[name] = _values(kind.strip("{} "))[0] if kind.startswith("{") else "0"
                source.nominal += [name] * kind.startswith("{")
            case "@inputs" | "@input":
                inputs = [*map(tidy, _values(rest))]
            case "@outputs" | "@output":
                source.target, *others = _values(rest)
                if others:
                    raise ValueError(f"Line {number} names several outputs; a class has one.")
            case "@data":
                break
    else:
        raise ValueError("It has @attribute lines, but no @data line.")

    source.header = number
    source.rows[number] = names = list(defaults)
    check_cells(len(names) * (text.count("\n") - number))
    for number, line in lines:
        row = _sparse(line, list(defaults.values())) if line.startswith("{") else _values(line)
        if len(row) == 1:  # Weka also takes tabs and spaces between values
            row = [_values(value)[0] for value in re.findall(rf"{QUOTED}|\S+", line)]
        if len(row) != len(names):
            raise ValueError(f"Line {number} does not have the {len(names)} values declared.")
        source.rows[number] = row
    if inputs and source.target:
        source.unused = [name for name in names if name not in (*inputs, source.target)]
    return source


def _values(line: str) -> list[str]:
    opening = re.search(r"""(?:^|,)\s*(['"])""", line)
    quote, spaced = opening[1] if opening else '"', line.replace("\t", " ")
    rows = csv.reader([spaced], quotechar=quote, escapechar="\\", skipinitialspace=True)
    return [value.strip() for value in next(rows)] or [""]


def _sparse(line: str, defaults: list[str]) -> list[str]:
    """A row such as {0 1.5, 3 yes}, in which a value not given is 0, or the first nominal one."""
    given = re.findall(rf"(\d+)\s+({QUOTED}|[^,}}]+)", line)
    row = dict(enumerate(defaults)) | {int(place): _values(value)[0] for place, value in given}
    return list(row.values())
