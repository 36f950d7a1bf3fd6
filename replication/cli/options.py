"""The options that say how to read a file, as flags."""

import argparse
import re
from typing import Any

COLUMNS: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "COLUMN"}
READING: dict[str, dict[str, Any]] = {
    "sheet": {"metavar": "NAME", "help": "the sheet of a workbook"},
    "encoding": {"metavar": "NAME", "help": "such as utf-8, cp1252 or gb18030"},
    "separator": {"metavar": "CHARACTER", "help": "what stands between the cells"},
    "header": {"type": int, "metavar": "LINE", "help": "the line of names, or 0 for none"},
    "footer": {"type": int, "metavar": "ROWS", "help": "how many last rows are no data"},
    "decimal": {"choices": ".,", "metavar": "MARK", "help": "the decimal mark: '.' or ','"},
    "numeric": COLUMNS | {"help": "read these as numbers, with any words as missing cells"},
    "nominal": COLUMNS | {"help": "read these as categories, as they are written"},
    "ignore": COLUMNS | {"help": "leave these out"},
}


def add_reading_flags(parser: argparse.ArgumentParser, *but: str) -> None:
    group = parser.add_argument_group("how to read the file, where a message asks")
    for name in (name for name in READING if name not in but):
        group.add_argument(f"--{name}", **READING[name])


def reading_options(options: argparse.Namespace) -> dict[str, Any]:
    given = {name: value for name in READING if (value := getattr(options, name, None)) is not None}
    return {
        name: split(value) if isinstance(value, list) else value for name, value in given.items()
    }


def split(names: list[str]) -> list[str]:
    """Into columns: "a,b" is two, but "Weight, kg" is one."""
    return [part for name in names for part in re.split(r",(?=\S)", name)]


def with_flags(message: str) -> str:
    """The package's messages name an option as Python does: header=2 becomes --header 2."""

    def flag(found: re.Match[str]) -> str:
        return f"--{found[1]}{' ' if found[2] else ''}" if found[1] else found[0]

    names = "|".join([*READING, "target", "groups", "time", "costs"])
    quoted = r"(?<!\w)'[^'\n]*'"  # a user's own text
    message = re.sub(r"^Parameter (\w+)", lambda name: f"--{name[1].replace('_', '-')}", message)
    return re.sub(rf"(?<![^\s(])({names})=(?=([\w'])?)|{quoted}", flag, message)
