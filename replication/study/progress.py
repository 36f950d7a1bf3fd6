"""A progress bar for terminals and notebooks that leaves nothing in a notebook's outputs."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from IPython import get_ipython
from IPython.display import display
from tqdm import tqdm

Item = TypeVar("Item")


def with_progress(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    """Yield the items, and show how many are done."""
    if not hasattr(get_ipython(), "kernel"):
        yield from tqdm(items, description, total, leave=False, disable=None)
        return
    line = _NotebookLine()
    try:
        yield from tqdm(items, description, total, file=line, mininterval=1, ascii=False)
    finally:
        line.clear()


class _NotebookLine:
    """A file whose last line is shown in an empty output. nbval does not see the updates."""

    def __init__(self) -> None:
        self._output = display({}, raw=True, display_id=True)

    def write(self, text: str) -> None:
        if text.strip():
            self._output.update({"text/plain": text.strip()}, raw=True)

    def clear(self) -> None:
        self._output.update({}, raw=True)
