"""Check a notebook's parameters. papermill hands over lists, flags and "1e-3" as plain text."""

import math
import os
import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from replication.locations import full_parameters
from replication.study.datasets import find_dataset, is_file
from replication.study.pieces import SavedPieces
from replication.study.tables import markdown_text

Kind = Callable[[Any], Any]  # returns the value as meant, or raises ValueError


def whole(minimum: float = -math.inf, maximum: float = math.inf) -> Kind:
    """A whole number within bounds."""

    def convert(value: Any) -> int:
        found = number(value)
        if not found.is_integer():
            raise ValueError(f"{value!r} is not a whole number.")
        if not minimum <= found <= maximum:
            bound = f"at least {minimum}" if found < minimum else f"at most {maximum}"
            raise ValueError(f"it must be {bound}; got {value!r}.")
        return int(found)

    return convert


def number(value: Any) -> float:
    """A finite number."""
    try:
        found = float(str(value))
    except ValueError:
        raise ValueError(f"{value!r} is not a number.") from None
    if not math.isfinite(found):
        raise ValueError(f"{value!r} is not finite.")
    return found


def above(bound: float) -> Kind:
    """A finite number above `bound`."""

    def convert(value: Any) -> float:
        if number(value) <= bound:
            raise ValueError(f"it must be above {bound}; got {value!r}.")
        return number(value)

    return convert


positive = above(0)


def fraction(value: Any) -> float:
    """A number between 0 and 1, such as an error rate."""
    if not 0 < number(value) < 1:
        raise ValueError(f"it must lie between 0 and 1, as 0.05 does; got {value!r}.")
    return number(value)


def one_of(*choices: str) -> Kind:
    """One of some names, given in any case."""
    spelt = {choice.lower(): choice for choice in choices}

    def convert(value: Any) -> str:
        if (word := str(value).strip().lower()) not in spelt:
            raise ValueError(f"{value!r} is none of {', '.join(choices)}.")
        return spelt[word]

    return convert


def flag(value: Any) -> bool:
    """True or false, in any of the usual spellings."""
    word = str(value).strip().lower()
    if word not in ("true", "yes", "1", "false", "no", "0"):
        raise ValueError(f"{value!r} is neither true nor false.")
    return word in ("true", "yes", "1")


def list_of(kind: Kind) -> Kind:
    """One value, a list, or text such as "a,b". Repeats are dropped."""

    def convert(value: Any) -> list[Any]:
        if isinstance(value, str):
            value = re.findall(r"[^,\[\]'\"]+", value)
            value = [item.strip() for item in value if item.strip()]
        items = value if isinstance(value, list | tuple | range) else [value]
        if not items:
            raise ValueError("it needs at least one value.")
        return list(dict.fromkeys(map(kind, items)))

    return convert


def optional(kind: Kind) -> Kind:
    """None, in any spelling, or a value of this kind."""

    def convert(value: Any) -> Any:
        return None if str(value).strip().lower() in ("none", "null") else kind(value)

    return convert


def dataset(value: Any) -> str:
    """The name of a set that `load_dataset` knows."""
    return find_dataset(str(value)).name


def two_class_dataset(value: Any) -> str:
    """The name of a set that has two classes."""
    entry = find_dataset(str(value))
    if entry["classes"] != 2:
        raise ValueError(f"{entry.name} has {entry['classes']} classes; this notebook needs two.")
    return entry.name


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
    "decimal",
    "numeric",
    "nominal",
    "ignore",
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


def run_options(namespace: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `run` that a notebook's checked parameters ask for."""
    options = {name: namespace[name] for name in ("seed", "n_jobs", "scheduler")}
    if not namespace["resume"]:
        return options
    if not namespace.get("In", [""])[-1]:
        raise ValueError("Parameter resume: it needs IPython's history, to see the code that ran.")
    folder = Path(namespace["output_dir"], ".pieces")
    return options | {"saved": _NotebookPieces(folder, namespace["In"])}


class _NotebookPieces(SavedPieces):
    """A notebook's code grows as it runs: `cells` is IPython's live history."""

    def __init__(self, folder: Path, cells: list[str]) -> None:
        super().__init__(folder, "")
        self._cells = cells

    def _code_so_far(self) -> str:
        """Every cell that has run, less papermill's lines for parameters that change no score."""
        logistics = re.compile(rf"^(# Parameters$|({'|'.join(LOGISTICS)}) = .*)\n?", re.MULTILINE)
        kept = (logistics.sub("", c).strip() if c.startswith(INJECTED) else c for c in self._cells)
        return "\n\n".join(filter(None, kept))


def _injected_names(namespace: dict[str, Any]) -> list[str]:
    """The names set by papermill's cell, which IPython's input history holds."""
    cells = [cell for cell in namespace.get("In", []) if cell.startswith(INJECTED)]
    return re.findall(r"^(\w+) = ", cells[-1], flags=re.MULTILINE) if cells else []
