"""Kinds of parameter. papermill hands over lists, flags and "1e-3" as plain text."""

import math
import re
from collections.abc import Callable
from typing import Any

from replication.datasets.catalog import find_dataset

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


def group_columns(value: Any) -> list[str] | None:
    """One name or a list, which is empty if they are to be found. The word "none" gives None."""
    names = [] if value is None else [*map(str, value if isinstance(value, list) else [value])]
    return None if names == ["none"] else names


def dataset(value: Any) -> str:
    """The name of a set that `load_dataset` knows."""
    return find_dataset(str(value)).name


def two_class_dataset(value: Any) -> str:
    """The name of a set that has two classes."""
    entry = find_dataset(str(value))
    if entry["classes"] != 2:
        raise ValueError(f"{entry.name} has {entry['classes']} classes; this notebook needs two.")
    return entry.name
