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
    """A folder in which `run` saves each finished split, so that a stopped run can go on.

    A *piece* is the file that holds one split's rows. In a script, make one such object at the top,
    as in `saved = SavedPieces(folder, Path(__file__).read_text())`. Pass it to each call of `run`.

    Parameters
    ----------
    folder : str or Path
        Where the pieces are kept. They are pickles, so do not use a folder from someone else.
    code : str or callable
        The text of all your own code and settings on which the trials depend, or a function that
        returns this text.

    Attributes
    ----------
    resumed : int
        The number of pieces that were used.

    Notes
    -----
    A piece that was only half written fails its checksum, and its split runs again. A piece is also
    not used after a change to any of these:

    - `code`, the seed or the encoder;
    - the cells and labels of its data set, or the rows of its split;
    - the package's source and data files;
    - the version of Python, or of any installed library.

    In a notebook, `code` holds the parameters, the cells up to the one that runs the trial, and
    any module of yours that the notebook imports. So you can change a later cell, such as a plot.
    The parameters `n_jobs`, `scheduler` and `resume`, and the folders, do not count.
    """

    def __init__(self, folder: str | Path, code: str | Callable[[], str]) -> None:
        if not isinstance(code, str) and not callable(code):
            raise TypeError(f"code must be text, such as your script's; got {code!r}.")
        self.folder, self.resumed, self._code = Path(folder).expanduser(), 0, code
        self._environment = digest(code_digest(), _files_digest(DATA, "*.*"), installed_versions())
        self._calls: Counter[str] = Counter()

    def start(self, settings: str, splits: Sequence[str]) -> dict[int, pd.DataFrame]:
        """Find the pieces that are already saved; `run` calls this before its first split.

        Parameters
        ----------
        settings : str
            A digest of the settings that all the splits share.
        splits : sequence of str
            A digest of each split.

        Returns
        -------
        dict of int to DataFrame
            The saved rows, by their split's position in `splits`.
        """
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
        """Save the rows of one finished split; `run` calls this.

        Parameters
        ----------
        place : int
            The split's position in the list that `start` was given.
        rows : DataFrame
            The rows that the trial gave.
        """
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
