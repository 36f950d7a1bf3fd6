"""Run a trial on every split of every data set, and gather one tidy frame."""

import os
import threading
import time
import warnings
import zlib
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import psutil
from joblib import Parallel, delayed, parallel_config
from sklearn.base import clone
from sklearn.model_selection import check_cv
from sklearn.utils import check_consistent_length
from threadpoolctl import threadpool_limits

from replication.datasets.catalog import load_dataset
from replication.datasets.encoding import Encoder, make_encoder
from replication.frames import as_pandas
from replication.progress import with_progress
from replication.study.pieces import SavedPieces, digest, own_modules, table_digest
from replication.study.splits import SPLIT_COLUMNS, Row, Split, blame, number_classes, split_rows

Data = tuple[pd.DataFrame, np.ndarray, np.ndarray | None]  # a table, its classes and its groups
Datasets = Iterable[str] | Mapping[str, Any]
Trial = Callable[[Split], Iterable[Row]]


@dataclass(frozen=True)
class _Task:
    """One split of one data set: the unit of parallel work, and of resuming."""

    place: int  # among all of the run's
    dataset: str
    number: int
    train: np.ndarray
    test: np.ndarray


def run(
    trial: Trial,
    datasets: Datasets,
    cv: Any,
    *,
    encoder: Encoder | None = None,
    seed: int = 0,
    n_jobs: int = 1,
    scheduler: str | None = None,
    saved: SavedPieces | None = None,
) -> pd.DataFrame:
    """Run a trial on every split of every data set, and collect its rows in one frame.

    Parameters
    ----------
    trial : callable
        A function that takes one `Split` and yields rows. A row is a dict, such as `scores` gives.
    datasets : list of str, or dict
        Names for `load_dataset`. For your own data, give `{"name": (X, y)}`, or
        `{"name": (X, y, groups)}` to keep the rows of each group together.
    cv : splitter, or list of pairs
        A scikit-learn splitter, which gets `seed` if its `random_state` is None. Or a list with
        the training rows and the test rows of each split. No row or group may be on both sides.
    encoder : transformer, optional
        One from `make_encoder`. It is fitted on each split's training rows.
    seed : int, default 0
        It decides the splits. Each split's own seed comes from this one, the name of its data set
        and its number.
    n_jobs : int, default 1
        The number of worker processes, or -1 for all cores. Each trial runs on one thread.
    scheduler : str, optional
        The address of a Dask scheduler, which then gets the splits in place of those processes.
    saved : SavedPieces, optional
        Where to save each finished split. Splits that are already there do not run again.

    Returns
    -------
    DataFrame
        The trial's rows, each with the columns `dataset`, `split`, `n_train` and `n_test`. The
        scores do not depend on `n_jobs`, `scheduler`, `saved` or the other data sets.

    Raises
    ------
    TrialError
        If a data set cannot be split, or a trial fails.

    Notes
    -----
    On a Dask cluster, each split is one task. Each data set is sent once to the scheduler, which
    keeps it in memory and passes it to the workers.

    - If a worker dies, its splits run on another. If no worker is left, the run waits for one.
    - If one split kills several workers in turn, as when memory runs out, Dask gives it up. The
      run stops with that error.
    - If the scheduler dies, the run stops with Dask's error.
    - If no scheduler answers, or it has no worker, the run stops after 30 seconds.
    - If a worker has other software, the run stops and names the worker and the difference. This
      covers the package's code, Python's minor version, NumPy, SciPy, pandas, scikit-learn and
      imbalanced-learn.
    """
    (data, tasks), encoder = _plan(datasets, cv, seed), encoder or make_encoder()
    frames: dict[int, pd.DataFrame] = {}
    if saved:
        sets = {name: digest(name, table_digest(X, y), g) for name, (X, y, g) in data.items()}
        keys = [digest(sets[t.dataset], t.number, t.train, t.test) for t in tasks]
        frames = saved.start(digest(seed, encoder.missing), keys)
    if frames:
        print(f"{len(frames)} of {len(tasks)} splits were saved by an earlier run.")
    if left := [task for task in tasks if task.place not in frames]:
        work = partial(_run_split, trial, encoder, seed)
        with (
            warnings.catch_warnings(),
            closing(_finished(work, data, left, n_jobs, scheduler)) as done,
        ):
            # joblib replaces a worker whose memory has grown, as on wide tables. No work is lost.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs")
            for place, frame in with_progress(done, len(left), "splits"):
                frames[place] = frame
                if saved:
                    saved.save(place, frame)
    return pd.concat([frames[task.place] for task in tasks], ignore_index=True)


def _plan(datasets: Datasets, cv: Any, seed: int) -> tuple[dict[str, Data], list[_Task]]:
    if not isinstance(datasets, Mapping):
        names = [datasets] if isinstance(datasets, str) else datasets
        datasets = {name: load_dataset(name) for name in names}
    cv = list(cv) if isinstance(cv, Iterable) else check_cv(cv, np.arange(2), classifier=True)
    data: dict[str, Data] = {}
    tasks: list[_Task] = []
    for name, given in datasets.items():
        with blame(f"{name} could not be split"):
            X, y, *more = given
            groups = more[0] if more else getattr(given, "groups", None)
            check_consistent_length(X, y, groups)
            groups = None if groups is None else pd.factorize(np.ravel(groups), False, False)[0]
            data[name] = pd.DataFrame(as_pandas(X)), number_classes(y), groups
            for number, (train, test) in enumerate(split_rows(cv, *data[name], seed)):
                tasks.append(_Task(len(tasks), name, number, train, test))
    if not tasks:
        raise ValueError("There is nothing to run: name at least one data set, and one split.")
    return data, tasks


def _finished(
    work: Callable, data: dict[str, Data], tasks: list[_Task], n_jobs: int, scheduler: str | None
) -> Generator[tuple[int, pd.DataFrame]]:
    """In any order, so that a slow split does not keep the later ones from being saved."""
    if scheduler is None:
        calls = (delayed(work)(data[task.dataset], task) for task in tasks)
        # joblib reuses workers unless these change, and they would keep a module's old code.
        workers = {"initializer": _end_with_parent, "initargs": (os.getpid(), own_modules())}
        return Parallel(n_jobs, return_as="generator_unordered", **workers)(calls)
    from replication.study.cluster import on_cluster  # Dask is optional

    return on_cluster(scheduler, work, data, [(task.dataset, task) for task in tasks])


def _end_with_parent(pid: int, _code: str) -> None:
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
        tables = X.iloc[train], X.iloc[test]
        encoder = clone(encoder).set_output(transform="default").fit(tables[0])
        X_train, X_test = (np.asarray(encoder.transform(table)) for table in tables)
        entropy = np.random.SeedSequence([seed, zlib.crc32(name.encode()), number])
        rows = X_train, y[train], X_test, y[test]
        origins = test, None if groups is None else groups[train], encoder.sources_, tables
        split = Split(name, number, *rows, y.max() + 1, int(entropy.generate_state(1)[0]), *origins)
        where = dict(zip(SPLIT_COLUMNS, (name, number, len(train), len(test)), strict=True))
        return task.place, pd.DataFrame([{**where, **row} for row in trial(split)])
