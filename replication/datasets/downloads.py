"""The sets that are too large to bundle: fetched once, checked against a hash, and cached."""

import logging
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
from tqdm import TqdmWarning

from replication.progress import progress_bar

# In a notebook without widgets, pooch's import warns about a progress bar that we do not use.
with warnings.catch_warnings(action="ignore", category=TqdmWarning):
    import pooch

CACHE_VARIABLE = "REPLICATION_DATA"
RETRIES = 2  # of each address, after a pause
UCI = "https://archive.ics.uci.edu"
KDD_FEATURES = """
    duration protocol_type service flag src_bytes dst_bytes land wrong_fragment urgent hot
    num_failed_logins logged_in num_compromised root_shell su_attempted num_root num_file_creations
    num_shells num_access_files num_outbound_cmds is_host_login is_guest_login count srv_count
    serror_rate srv_serror_rate rerror_rate srv_rerror_rate same_srv_rate diff_srv_rate
    srv_diff_host_rate dst_host_count dst_host_srv_count dst_host_same_srv_rate
    dst_host_diff_srv_rate dst_host_same_src_port_rate dst_host_srv_diff_host_rate
    dst_host_serror_rate dst_host_srv_serror_rate dst_host_rerror_rate dst_host_srv_rerror_rate
"""


class DownloadError(OSError):
    """A data set is not in the cache, and could not be downloaded.

    The message says which file to fetch, and where to put it.
    """


@dataclass(frozen=True)
class Download:
    """A set's file, where to get it, and how to read it as a table with the label last."""

    key: str  # a second name for it
    classes: int
    file: str
    sha256: str
    urls: tuple[str, ...]
    read: Callable[[Path], pd.DataFrame]

    def fetch(self) -> Path:
        """The file's place in the cache. pooch moves a download there only if its hash is right."""
        folder = Path(os.environ.get(CACHE_VARIABLE) or pooch.os_cache("elm-replication"))
        path, failures = folder.expanduser().absolute() / self.file, []
        if path.is_file():
            if (found := pooch.file_hash(str(path))) == self.sha256:
                return path
            failures.append(f"The file that is there now differs: its SHA-256 is {found}.")
        for url in self.urls:
            try:
                source = pooch.Pooch(
                    path.parent, "", {self.file: self.sha256}, {self.file: url}, RETRIES
                )
                with _quiet_pooch(), progress_bar(self.file, 1, unit="B", unit_scale=True) as bar:
                    source.fetch(self.file, progressbar=bar)
                path.chmod(0o644)  # pooch leaves it private, and users may share a cache
                return path
            except (OSError, ValueError) as error:  # pooch's word for a wrong hash is ValueError
                failures.append(f"{url} failed: {error}")
        raise DownloadError(
            f"{self.file} could not be downloaded. Get it from {self.urls[0]} and save it, "
            f"unchanged, as {path}, or set {CACHE_VARIABLE} to a folder that holds it. "
            f"Its SHA-256 is {self.sha256}.\n" + "\n".join(failures)
        )


@contextmanager
def _quiet_pooch() -> Iterator[None]:
    """Its log line would leave the user's home folder in a notebook's outputs."""
    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel(logging.WARNING)
    try:
        yield
    finally:
        logger.setLevel(level)


def _read_skin(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, sep="\t", names=["blue", "green", "red", "class"])
    return table.assign(**{"class": table["class"].map({1: "skin", 2: "non-skin"})})


def _read_kddcup(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, names=[*KDD_FEATURES.split(), "class"])
    return table.assign(**{"class": table["class"].str.removesuffix(".")})


def _read_hapt(path: Path) -> pd.DataFrame:
    """The archive's training rows, then its test rows."""
    with ZipFile(path) as archive:

        def both_parts(kind: str) -> np.ndarray:
            names = f"Train/{kind}_train.txt", f"Test/{kind}_test.txt"
            return np.vstack([np.loadtxt(archive.read(n).splitlines(), ndmin=2) for n in names])

        X, y = both_parts("X"), both_parts("y")
    table = pd.DataFrame(X, columns=[f"x{number + 1}" for number in range(X.shape[1])])
    return table.assign(**{"class": y[:, 0].astype(int)})


DOWNLOADS = {
    "skin": Download(
        key="skin-segmentation",
        classes=2,
        file="Skin_NonSkin.txt",
        sha256="e30c0a845385dcc95a45c45ed263465674a49638e98ef740afd520769c7714a4",
        urls=(f"{UCI}/ml/machine-learning-databases/00229/Skin_NonSkin.txt",),
        read=_read_skin,
    ),
    "kddcup99": Download(
        key="kddcup",
        classes=23,
        file="kddcup.data_10_percent.gz",
        sha256="8045aca0d84e70e622d1148d7df782496f6333bf6eb979a1b0837c42a9fd9561",
        urls=(
            "https://ndownloader.figshare.com/files/5976042",
            f"{UCI}/ml/machine-learning-databases/kddcup99-mld/kddcup.data_10_percent.gz",
        ),
        read=_read_kddcup,
    ),
    "hapt": Download(
        key="uci/hapt",
        classes=12,
        file="hapt.zip",
        sha256="4ac4ae064227c07045a99551876b54d204837e995e298b6488559e209b3deb09",
        urls=(
            f"{UCI}/static/public/341/"
            "smartphone+based+recognition+of+human+activities+and+postural+transitions.zip",
        ),
        read=_read_hapt,
    ),
}
