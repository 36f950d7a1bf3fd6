"""What every format is read into, and the limits on its size."""

from dataclasses import dataclass, field

MAX_BYTES = 250_000_000  # once unzipped
MAX_CELLS = 40_000_000


@dataclass
class Source:
    """A file's rows of text by their line numbers, and what the file says of them."""

    rows: dict[int, list[str]]
    decimal: str | None = None  # the mark that the format implies
    header: int | None = None  # its line, where that is certain; 0 if there is none
    nominal: list[str] = field(default_factory=list)
    target: str | None = None
    unused: list[str] = field(default_factory=list)  # by the file's own account
    notes: list[str] = field(default_factory=list)


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise ValueError(_too_large(f"{MAX_BYTES // 10**6} MB, once unzipped"))


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise ValueError(_too_large(f"{MAX_CELLS:,} cells"))


def _too_large(limit: str) -> str:
    return (
        f"It is larger than the limit of {limit}. Take a sample of its rows, or load it with "
        "pandas and pass the table to an estimator."
    )
