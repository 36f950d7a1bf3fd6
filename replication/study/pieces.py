"""Save the rows of each finished split, so that a run which is stopped can go on."""

import pickle
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from replication.study.fingerprint import bundle_digest, code_digest, digest, installed_versions


class SavedPieces:
    """A folder for `run` to save its splits in, and to take them from in a later process.

    `code` is all of the caller's own code and parameters that a trial depends on. A piece is used
    only if that, the package, the libraries and its data are as they were.
    """

    def __init__(self, folder: str | Path, code: str) -> None:
        if not isinstance(code, str):
            raise TypeError(f"code must be text, such as your script's; got {code!r}.")
        self.folder = Path(folder).expanduser()
        self._code = code
        self._environment = digest(code_digest(), bundle_digest(), installed_versions())
        self._calls: Counter[str] = Counter()

    def next_run(self) -> Callable[..., "Piece"]:
        """For one call of `run`: a function from what sets a split apart to its piece."""
        code = digest(self._code_so_far())
        self._calls[code] += 1  # the same code can run several trials, always in the same order
        shared = self._environment, code, self._calls[code]
        self.folder.mkdir(parents=True, exist_ok=True)
        return lambda *own: Piece(self.folder / digest(*shared, *own))

    def _code_so_far(self) -> str:
        return self._code


@dataclass(frozen=True)
class Piece:
    """One split's rows, in a file named by their fingerprint. zlib's checksum shows it whole."""

    path: Path

    def save(self, rows: pd.DataFrame) -> None:
        self.path.write_bytes(zlib.compress(pickle.dumps(rows)))

    def load(self) -> pd.DataFrame | None:
        try:
            return pickle.loads(zlib.decompress(self.path.read_bytes()))
        except (FileNotFoundError, zlib.error):
            return None
