"""Refuse work that cannot fit in memory, before any of it is allocated."""

import psutil

SMALL = 2**27  # bytes for which it is not worth asking
MAX_CELLS = 250_000_000  # in one working array: 2 GB


def check_memory(work: str, cells: int, cure: str) -> None:
    """`cells` counts the numbers that the work holds at once."""
    needed = 8 * cells
    if needed > SMALL and needed > (free := psutil.virtual_memory().available):
        raise ValueError(
            f"{work} needs about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is "
            f"free. {cure}"
        )


def check_fit_memory(n_rows: int, n_features: int, n_hidden: int, n_classes: int) -> None:
    n_hidden = int(n_hidden)  # a NumPy integer would overflow
    order = min(n_rows, n_hidden)
    whole_h = 2 * n_rows * n_hidden if n_rows <= n_hidden else 0  # the N x N form's
    check_memory(
        f"A fit of {n_hidden:,} nodes to {n_rows:,} rows of {n_classes:,} classes",
        (n_features + 1) * n_hidden + 2 * n_rows * n_classes + 3 * order**2 + whole_h,
        "Lower n_hidden." if n_hidden > n_classes else "Is y a label, and not an identifier?",
    )


def check_cells(name: str, shape: tuple[int, int], cure: str) -> None:
    n_rows, n_columns = map(int, shape)
    if (cells := n_rows * n_columns) > MAX_CELLS:
        raise ValueError(
            f"{name} would take {n_rows:,} x {n_columns:,} numbers ({8 * cells / 1e9:,.1f} GB), "
            f"and the limit is {MAX_CELLS:,}. {cure}"
        )
