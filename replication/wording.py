"""Counts and lists, as they stand in messages and captions."""

from collections.abc import Callable
from typing import Any


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def listed(items: list, most: int = 5, spell: Callable[[Any], str] = repr) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(spell, items[:most])) + more
