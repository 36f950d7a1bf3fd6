"""Save the rows of each finished split, under a digest of all that they depend on."""

import hashlib
import os
import pickle
import platform
import site
import sys
import sysconfig
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

import numpy as np
import pandas as pd

from replication.locations import DATA, PACKAGE


class SavedPieces:
    """A folder for `run` to save its splits in, and to take them from in a later process.

    `code` is the text of all the caller's own code and parameters that a trial depends on, or a
    function that gives it. A piece is used only if that, the package, the libraries and its data
    are as they were. `resumed` counts the pieces that were used.
    """

    def __init__(self, folder: str | Path, code: str | Callable[[], str]) -> None:
        if not isinstance(code, str) and not callable(code):
            raise TypeError(f"code must be text, such as your script's; got {code!r}.")
        self.folder, self.resumed, self._code = Path(folder).expanduser(), 0, code
        self._environment = digest(code_digest(), _files_digest(DATA, "*.*"), installed_versions())
        self._calls: Counter[str] = Counter()

    def start(self, settings: str, splits: Sequence[str]) -> dict[int, pd.DataFrame]:
        """For one call of `run`: the rows that are there already, by their split's place."""
        code = digest(self._code() if callable(self._code) else self._code)
        self._calls[code] += 1  # the same code can run several trials, always in the same order
        shared, found = (self._environment, code, self._calls[code], settings), {}
        self._paths = [self.folder / digest(*shared, split) for split in splits]
        self.folder.mkdir(parents=True, exist_ok=True)
        for place, path in enumerate(self._paths):
            with suppress(FileNotFoundError, zlib.error):  # zlib's checksum shows it whole
                found[place] = pickle.loads(zlib.decompress(path.read_bytes()))
        self.resumed += len(found)
        return found

    def save(self, place: int, rows: pd.DataFrame) -> None:
        self._paths[place].write_bytes(zlib.compress(pickle.dumps(rows)))


def own_modules() -> str:
    """A digest of the script and the imported modules that belong to no installed library."""
    modules = list(sys.modules.values())
    files = {str(getattr(module, "__dict__", {}).get("__file__")) for module in modules}
    installed = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    libraries = tuple(f"{folder}{os.sep}" for folder in [*installed, PACKAGE])
    own = sorted(Path(f) for f in files if f.endswith(".py") and not f.startswith(libraries))
    return digest(*(path.read_bytes() for path in own if path.is_file()))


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
    return _files_digest(PACKAGE, "*.py")


def installed_versions() -> list[tuple[str, str]]:
    """Of every library, since a notebook may import any."""
    found = {(str(library.name), str(library.version)) for library in distributions()}
    return [("Python", platform.python_version()), *sorted(found)]


def _files_digest(folder: Path, pattern: str) -> str:
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob(pattern)}
    return digest([(n, digest(files[n].read_bytes().replace(b"\r", b""))) for n in sorted(files)])
