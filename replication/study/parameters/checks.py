"""Check a notebook's parameters, and compare them with its full protocol."""

import os
import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

import yaml

from replication.datasets.catalog import is_file
from replication.locations import full_parameters
from replication.study.parameters.kinds import Kind, dataset, flag, list_of, optional, whole
from replication.study.tables import markdown_text


def _names_and_paths(value: Any) -> list[str]:
    def convert(item: Any) -> str:
        try:
            return str(item) if is_file(str(item)) else dataset(item)
        except OSError as error:
            raise ValueError(str(error)) from None

    if isinstance(value, str):  # a path can hold brackets, quotes and commas
        for items in ([value], [item.strip() for item in value.split(",")]):
            if any(os.path.isfile(os.path.expanduser(item)) for item in items):  # noqa: PTH111, PTH113
                return list_of(convert)(items)
    return list_of(convert)(value)


def _file_options(value: Any) -> dict[str, Any]:
    options = yaml.safe_load(value) if isinstance(value, str) else value
    if not isinstance(options, dict) or not set(options) <= set(FILE_OPTIONS):
        raise ValueError(
            f"it maps some of {', '.join(FILE_OPTIONS)} to values, as in "
            f"{{ignore: [notes], decimal: ','}}; got {value!r}."
        )
    return options


def _workers(value: Any) -> int:
    if (count := whole()(value)) == 0:
        raise ValueError("it must be a number of workers, or -1 for all cores; got 0.")
    return count


def _folder(value: Any) -> str:
    if value is None or not str(value).strip():
        raise ValueError("it must name a folder.")
    return str(value)


def _address(value: Any) -> str:
    if not re.fullmatch(r"\S+:\d+", address := str(value).strip()):
        raise ValueError(f"it must be a Dask scheduler's, such as tcp://host:8786; got {value!r}.")
    return address


FILE_OPTIONS = [
    "encoding",
    "sheet",
    "separator",
    "header",
    "footer",
    "decimal",
    "numeric",
    "nominal",
    "ignore",
    "groups",
]
COMMON = {
    "datasets": _names_and_paths,
    "target": lambda value: None if value is None else str(value),
    "file_options": _file_options,
    "seed": whole(0, 2**32 - 1),
    "n_jobs": _workers,
    "scheduler": optional(_address),
    "resume": flag,
    "output_dir": _folder,
}
LOGISTICS = ["n_jobs", "scheduler", "resume", "output_dir"]  # no score depends on these
INJECTED = "# Parameters\n"  # how papermill's cell begins


def check_parameters(namespace: dict[str, Any], **kinds: Kind) -> None:
    """Convert the parameters in a notebook's `globals()`, in place, and refuse unknown ones.

    `kinds` describes the notebook's own parameters; those in `COMMON` need no mention.
    """
    # A notebook that reads no files need not have the two parameters for them.
    unused = {"target", "file_options"} - namespace.keys()
    kinds = {name: kind for name, kind in COMMON.items() if name not in unused} | kinds
    for name in _injected_names(namespace):
        if name not in kinds:
            nearest = get_close_matches(name, kinds, n=1)
            hint = f" Did you mean {nearest[0]}?" if nearest else ""
            raise ValueError(f"Unknown parameter {name}.{hint} There are: {', '.join(kinds)}.")
    for name, kind in kinds.items():
        try:
            namespace[name] = kind(namespace[name])
        except (ValueError, yaml.YAMLError) as error:
            raise ValueError(f"Parameter {name}: {error}") from None


def departures(notebook: str, namespace: dict[str, Any], only: Sequence[str] = ()) -> list[str]:
    """A line for each parameter in which this run differs from the notebook's full protocol."""
    full = full_parameters(notebook)
    full = {name: full[name] for name in only or full}

    def shown(value: Any) -> str:
        if isinstance(value, list) and len(value) > 12:
            return f"a list of {len(value)}"
        return markdown_text(", ".join(map(str, value)) if isinstance(value, list) else str(value))

    def unordered(value: Any) -> Any:
        return set(value) if isinstance(value, list) else value

    return [
        f"`{name}` is {shown(namespace[name])}, where the full run has {shown(value)}"
        for name, value in full.items()
        if name not in LOGISTICS and unordered(namespace[name]) != unordered(value)
    ]


def _injected_names(namespace: dict[str, Any]) -> list[str]:
    """The names set by papermill's cell, which IPython's input history holds."""
    cells = [cell for cell in namespace.get("In", []) if cell.startswith(INJECTED)]
    return re.findall(r"^(\w+) = ", cells[-1], flags=re.MULTILINE) if cells else []
