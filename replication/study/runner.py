"""Run a trial on every split of every data set, and gather one tidy frame."""

import os
import threading
import time
import warnings
import zlib
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing, suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import psutil
from joblib import Parallel, delayed, parallel_config
from sklearn.base import clone
from sklearn.model_selection import BaseCrossValidator
from threadpoolctl import threadpool_limits

from replication.datasets.catalog import load_dataset
from replication.datasets.encoding import Encoder, make_encoder
from replication.frames import as_pandas
from replication.progress import with_progress
from replication.study.fingerprint import digest, table_digest
from replication.study.pieces import Piece, SavedPieces
from replication.study.split import SPLIT_COLUMNS, Row, Split, blame

Data = tuple[pd.DataFrame, np.ndarray, np.ndarray | None]  # a table, its classes and its groups
Splits = list[tuple[np.ndarray, np.ndarray]]
Trial = Callable[[Split], Iterable[Row]]

RESUMED = "splits were saved by an earlier run"


@dataclass(frozen=True, slots=True)  # with slots, joblib cannot scatter it to a Dask worker
class _Task:
    """One split of one data set: the unit of parallel work, and of resuming."""

    place: int  # among all of the run's
    dataset: str
    number: int
    train: np.ndarray
    test: np.ndarray


def run(
    trial: Trial,
    datasets: Iterable[str] | Mapping[str, tuple[Any, Any]],
    cv: BaseCrossValidator | Splits,
    *,
    encoder: Encoder | None = None,
    seed: int = 0,
    n_jobs: int = 1,
    scheduler: str | None = None,
    saved: SavedPieces | None = None,
) -> pd.DataFrame:
    """The rows that `trial` yields, each with its data set, split number and split sizes.

    `datasets` holds names for `load_dataset`, or maps names of your own to (X, y). `cv` is a
    splitter, which gets `seed` if it has no `random_state`, or a list of training and test rows.
    `encoder` is one from `make_encoder`, and is fitted on each split's training rows.

    The splits go to `n_jobs` processes, or to the Dask `scheduler` at
    that address. With `saved`, those that an earlier process finished are not run again. The
    scores depend on none of these three, nor on the other sets.
    """
    (data, tasks), encoder = _plan(datasets, cv, seed), encoder or make_encoder()
    pieces = _pieces(saved, data, tasks, seed, encoder.missing) if saved else []
    frames = [piece.load() for piece in pieces] or [None] * len(tasks)
    left = [task for task in tasks if frames[task.place] is None]
    if n_saved := len(tasks) - len(left):
        print(f"{n_saved} of {len(tasks)} {RESUMED}.")
    if left:
        work = partial(_run_split, trial, encoder, seed)
        with (
            warnings.catch_warnings(),
            closing(_finished(work, data, left, n_jobs, scheduler)) as finished,
        ):
            # joblib replaces a worker whose memory has grown, as on wide tables. No work is lost.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs")
            description = getattr(trial, "__name__", "trial")
            for place, frame in with_progress(finished, len(left), description):
                frames[place] = frame
                if pieces:
                    pieces[place].save(frame)
    return pd.concat(frames, ignore_index=True)


def number_classes(y: Any) -> np.ndarray:
    """0 for the largest class, and so on down to the smallest. Ties go by the label."""
    if np.any(pd.isna(np.asarray(y, dtype=object))):
        raise ValueError("y has missing labels (NaN or None). Drop those rows.")
    _, codes, sizes = np.unique(np.asarray(y), return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[codes]


def _plan(
    datasets: Iterable[str] | Mapping[str, tuple[Any, Any]],
    cv: BaseCrossValidator | Splits,
    seed: int,
) -> tuple[dict[str, Data], list[_Task]]:
    if not isinstance(datasets, Mapping):
        names = [datasets] if isinstance(datasets, str) else datasets
        datasets = {name: load_dataset(name) for name in names}
    data: dict[str, Data] = {}
    tasks: list[_Task] = []
    for name, given in datasets.items():
        X, y = given
        with blame(f"{name} could not be split"):
            data[name] = (
                pd.DataFrame(as_pandas(X)),
                number_classes(y),
                getattr(given, "groups", None),
            )
            for number, (train, test) in enumerate(_splits(cv, *data[name], seed)):
                tasks.append(_Task(len(tasks), name, number, train, test))
    if not tasks:
        raise ValueError("There is nothing to run: name at least one data set.")
    return data, tasks


def _splits(
    cv: BaseCrossValidator | Splits,
    X: pd.DataFrame,
    y: np.ndarray,
    groups: np.ndarray | None,
    seed: int,
) -> Splits:
    if isinstance(cv, list):
        return cv
    if groups is not None:  # the splitter deals out whole groups, each as its rarest class
        groups = pd.factorize(groups)[0]
        rarest = pd.Series(y).groupby(groups).max()
        parts = _splits(cv, rarest.to_frame(), rarest.to_numpy(), None, seed)
        return [(_rows_of(train, groups), _rows_of(test, groups)) for train, test in parts]
    cv = deepcopy(cv)
    if getattr(cv, "random_state", None) is None:
        cv.random_state = seed
    with warnings.catch_warnings():
        # Folds without a rare row are expected: their scores are missing, and tables count them.
        warnings.filterwarnings("ignore", "The least populated class")
        return list(cv.split(X, y))


def _rows_of(chosen: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.isin(groups, chosen))


def _pieces(
    saved: SavedPieces, data: dict[str, Data], tasks: list[_Task], *settings: object
) -> list[Piece]:
    piece = saved.next_run()
    tables = {name: digest(table_digest(X, y), groups) for name, (X, y, groups) in data.items()}
    return [piece(settings, t.dataset, tables[t.dataset], t.number, t.train, t.test) for t in tasks]


def _finished(
    work: Callable, data: dict[str, Data], tasks: list[_Task], n_jobs: int, scheduler: str | None
) -> Generator[tuple[int, pd.DataFrame], None, None]:
    """In any order, so that a slow split does not keep the later ones from being saved."""
    if scheduler is None:
        calls = (delayed(work)(data[task.dataset], task) for task in tasks)
        workers = {"initializer": _end_with_parent, "initargs": (os.getpid(),)}
        return Parallel(n_jobs, return_as="generator_unordered", **workers)(calls)
    from replication.study.cluster import on_cluster  # Dask is optional

    return on_cluster(scheduler, work, data, [(task.dataset, task) for task in tasks])


def _end_with_parent(pid: int) -> None:
    """A worker whose run was killed would otherwise keep its memory for minutes."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):  # the run can end before this worker has started
            while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _run_split(
    trial: Trial, encoder: Encoder, seed: int, data: Data, task: _Task
) -> tuple[int, pd.DataFrame]:
    X, y, groups = data
    name, number, train, test = task.dataset, task.number, task.train, task.test
    # One thread, whatever the number of workers or an estimator's own n_jobs: no core is
    # overbooked, sums round alike, and times compare.
    with (
        blame(f"The trial failed on {name}, split {number}"),
        threadpool_limits(1),
        parallel_config("sequential"),
    ):
        encoder = clone(encoder).set_output(transform="default").fit(X.iloc[train])
        X_train, X_test = (np.asarray(encoder.transform(X.iloc[rows])) for rows in (train, test))
        entropy = np.random.SeedSequence([seed, zlib.crc32(name.encode()), number])
        own_seed = int(entropy.generate_state(1)[0])
        split = Split(
            name,
            number,
            X_train,
            y[train],
            X_test,
            y[test],
            y.max() + 1,
            own_seed,
            test_rows=test,
            groups_train=None if groups is None else groups[train],
            sources=encoder.sources_,
        )
        where = dict(zip(SPLIT_COLUMNS, (name, number, len(train), len(test)), strict=True))
        return task.place, pd.DataFrame([{**where, **row} for row in trial(split)])
