"""Digests of what a score depends on: the data, the package and the libraries."""

import hashlib
import platform
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

import numpy as np
import pandas as pd

from replication.locations import DATA, PACKAGE


def digest(*parts: object) -> str:
    """Of arrays and bytes by their content, and of anything else by its repr."""
    whole = hashlib.sha256()
    for part in parts:
        content = part.tobytes() if isinstance(part, np.ndarray) else part
        content = content if isinstance(content, bytes) else repr(content).encode()
        whole.update(hashlib.sha256(content).digest())
    return whole.hexdigest()[:32]


def table_digest(X: pd.DataFrame, y: np.ndarray) -> str:
    kinds = [(name, str(dtype)) for name, dtype in X.dtypes.items()]
    return digest(kinds, pd.util.hash_pandas_object(X, index=False).to_numpy(), y)


def code_digest() -> str:
    """Of the package's source, the same in a checkout and when installed, on any system."""
    files = _by_name(PACKAGE, PACKAGE.rglob("*.py"))
    return digest([(name, path.read_text(encoding="utf-8")) for name, path in files])


def bundle_digest() -> str:
    """Of the package's data files, which a trial may read for itself."""
    files = _by_name(DATA, filter(Path.is_file, DATA.rglob("*")))
    return digest([(name, digest(path.read_bytes())) for name, path in files])


def installed_versions() -> list[tuple[str, str]]:
    """Of every library, since a notebook may import any."""
    found = {(str(library.name), str(library.version)) for library in distributions()}
    return [("Python", platform.python_version()), *sorted(found)]


def _by_name(folder: Path, paths: Iterable[Path]) -> list[tuple[str, Path]]:
    return sorted((path.relative_to(folder).as_posix(), path) for path in paths)
