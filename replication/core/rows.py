"""Ways to take some of a table's rows: in blocks, or as a sample."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

BLOCK_BYTES = 2**20  # of one block of rows, which should stay in a core's cache
THIN, TALL = 3072, 4096  # rows: thinner blocks of a wide matrix are slow, and taller gain nothing

Rows = Any  # a table of numbers: a NumPy array, or a SciPy `csr_array`


def row_blocks(
    M: Any, size: int | None = None, first: int = 0, dtype: DTypeLike = float
) -> list[slice]:
    """M's rows from `first` on, `size` at a time: by default, in equal blocks that suit the cache.

    They do not depend on the number of cores, and so neither does the rounding of their sums.
    """
    n_rows, width = M.shape
    if size is None:
        cached = BLOCK_BYTES // (width * np.dtype(dtype).itemsize)
        count = round(n_rows / min(max(cached, min(3 * width, THIN)), TALL))
        count = count + count % 2 if count > 1 else 1  # even, so that two cores end together
        size = max(-(-n_rows // count), 1)
    return [slice(start, start + size) for start in range(first, n_rows, size)]


def sample_rows(weights: np.ndarray, size: int) -> np.ndarray:
    """A row from each of `size` equal stretches of the total weight: the same ones every time."""
    cumulative = np.cumsum(weights)
    return cumulative.searchsorted(_places(size) * cumulative[-1])


@cache
def _places(size: int) -> np.ndarray:
    # Not evenly spaced, or data that repeats with a period would show only one of its phases.
    return (np.arange(size) + np.random.default_rng(0).random(size)) / size
