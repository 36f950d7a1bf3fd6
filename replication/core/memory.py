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


def check_fit_memory(shape: tuple[int, int], n_hidden: int, n_outputs: int) -> None:
    (n_rows, n_features), n_hidden = shape, int(n_hidden)  # a NumPy integer would overflow
    order = min(n_rows, n_hidden)
    whole_h = 2 * n_rows * n_hidden if n_rows <= n_hidden else 0  # the N x N form's
    work, cure = f"A fit of {n_hidden:,} hidden units to {n_rows:,} rows", "Lower n_hidden."
    if n_outputs >= n_hidden:
        work, cure = f"{work} of {n_outputs:,} classes", "Is y a label, and not an identifier?"
    cells = 2 * (n_features + 1) * n_hidden + 2 * n_rows * n_outputs + 3 * order**2 + whole_h
    check_memory(work, cells, cure)


def check_kernel_memory(n_rows: int, matrices: int) -> None:
    check_memory(
        f"The kernel matrix of {n_rows:,} rows",
        (matrices * n_rows + 1000) * n_rows,  # with the blocks that the threads work on
        "Use ELMClassifier, whose memory does not grow with the rows, or take a sample of them.",
    )


def check_cells(name: str, shape: tuple[int, int], cure: str) -> None:
    n_rows, n_columns = map(int, shape)
    if (cells := n_rows * n_columns) > MAX_CELLS:
        raise ValueError(
            f"{name} would take {n_rows:,} x {n_columns:,} numbers ({8 * cells / 1e9:,.1f} GB), "
            f"and the limit is {MAX_CELLS:,}. {cure}"
        )
