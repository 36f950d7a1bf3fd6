"""Set a researcher's own classifiers among the head-to-head's, on the same folds."""

import re
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython import get_ipython
from sklearn.base import RegressorMixin, clone
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state

from replication.datasets.catalog import catalog, is_file, members
from replication.datasets.inputs import load_inputs
from replication.locations import DATA
from replication.methods.contenders import GENERAL, contenders, general_contenders
from replication.report.benchmark import Benchmark
from replication.study.general import GeneralFolds, general_scores, general_sets
from replication.study.pieces import SavedPieces, digest, own_modules
from replication.study.runner import Datasets, run
from replication.study.scoring import scores
from replication.study.splits import Row, Split
from replication.wording import listed

STORED = DATA / "benchmark.csv.gz"  # the rivals' scores in the head-to-head's full run


def benchmark(
    estimators: Mapping[str, Any],
    datasets: Datasets = "keel",
    *,
    target: str | None = None,
    rivals: Sequence[str] | None = None,
    sources: Mapping[str, str] | None = None,
    scale: bool = True,
    folds: int | None = None,
    seed: int = 0,
    use_stored: bool = True,
    n_jobs: int = -1,
    scheduler: str | None = None,
    resume: str | Path | None = None,
) -> Benchmark:
    """Cross-validate your classifiers, and compare them with baselines on the same folds.

    Parameters
    ----------
    estimators : dict of str to estimator
        Your unfitted classifiers or pipelines, by name.
    datasets : str, list or dict, default "keel"
        A collection ("keel", "uci" or "wide"), or a list of names and paths. For data in memory,
        give `{"name": (X, y)}`, or `{"name": (X, y, groups)}` if the rows come in groups.
    target : str, optional
        The column of classes in your files. The default is the last column.
    rivals : list of str, optional
        The names of the baselines. The default is all eleven of `contenders`. On the wide
        collection it is "AutoELM", "CatBoost", "LightGBM", "XGBoost" and "Random forest".
    sources : dict of str to str, optional
        Which of your data sets were made from the same data, as in
        `{"a.csv": "ecoli", "b.csv": "ecoli"}`. Name a file without its folder. The data sets of
        one source count once in ranks and tests. The sources of the bundled ones are known.
    scale : bool, default True
        Standardise the features for your classifiers, on each fold's training rows. The baselines
        do their own scaling.
    folds : int, optional
        The number of folds of the stratified cross-validation: by default 5, or 3 on the wide
        collection.
    seed : int, default 0
        It decides the folds and the random draws.
    use_stored : bool, default True
        Use the baselines' stored scores for each data set whose rows, folds and seed are those of
        the head-to-head. Times are shown only if no stored score is used, because times from two
        machines cannot be compared.
    n_jobs : int, default -1
        The number of worker processes, or -1 for all cores.
    scheduler : str, optional
        The address of a Dask scheduler, as in `run`. A module of yours must be installed on its
        workers. Restart them when that module changes.
    resume : str or Path, optional
        A folder in which each finished fold is saved, so that a stopped run can go on. A saved
        fold is not used after a change to the estimators' settings, your script, a module of yours
        that it imports, or the cells that your notebook has run. `SavedPieces` has the other rules.

    Returns
    -------
    Benchmark
        The scores, tables and diagrams. Print it, or call its method `save`.

    Notes
    -----
    Your classifier gets a NumPy array from `make_encoder`, with no missing cells. The classes are
    numbered from 0 for the largest, and `predict` must return these numbers.

    Each fold fits a fresh clone on one thread. A `random_state` that is None gets the fold's seed,
    also inside a pipeline, and so does `np.random`. An error on any fold stops the run, and names
    the data set. The SVM baseline is not run on over 10,000 training rows.

    The wide collection has its own protocol. It also applies to a list that names only data sets
    of that collection:

    - Classes with under 10 rows are left out.
    - A data set with at least 5,000 rows or nine classes gets only its first fold.
    - The data set "soybean" is left out. CatBoost had not finished one fold of it in 25 minutes.
    - A baseline's label is the class whose probability is the largest multiple of its share of the
      training rows.
    """
    names = [] if isinstance(datasets, Mapping) else _names(datasets)
    is_wide = bool(names) and target is None and set(names) <= set(members("wide"))
    known = GENERAL if is_wide else list(contenders(0))
    load = general_sets if is_wide else partial(_load, target=target)
    data = datasets if isinstance(datasets, Mapping) else load(names)
    rivals = known if rivals is None else [rivals] if isinstance(rivals, str) else list(rivals)
    if unknown := [name for name in rivals if name not in known]:
        raise ValueError(f"No rival is named {unknown[0]!r}. There are: {', '.join(known)}.")
    if unknown := [name for name in sources or {} if name not in data]:
        raise ValueError(f"sources names {unknown[0]!r}, but the sets are {listed([*data])}.")
    check_estimators(estimators, rivals)
    splitter, usual_folds = (GeneralFolds, 3) if is_wide else (StratifiedKFold, 5)
    cv = splitter(usual_folds if folds is None else folds, shuffle=True)
    runs = partial(run, cv=cv, seed=seed, n_jobs=n_jobs, scheduler=scheduler)

    def own_trial(split: Split) -> Iterator[Row]:
        fold = fold_digest(split)
        return ({**row, "fold": fold} for row in own_scores(estimators, split, scale))

    def rival_trial(split: Split) -> Iterator[Row]:
        if is_wide:
            return general_scores(general_contenders(split.seed, rivals), split)
        models = contenders(split.seed, len(split.y_train))
        return (scores(name, models[name], split) for name in rivals if name in models)

    def saved(*code: object) -> SavedPieces | None:
        return SavedPieces(resume, repr(code)) if resume else None

    own = runs(own_trial, data, saved=saved(scale, _code_of(estimators)) if resume else None)
    stored = pd.read_csv(STORED).query("method in @rivals and @use_stored")
    is_stored = own["fold"].isin(stored["fold"]).groupby(own["dataset"]).transform("all")
    frames = [("fresh", own), ("stored", stored[stored["fold"].isin(own["fold"][is_stored])])]
    if rivals and (left := {name: data[name] for name in own["dataset"][~is_stored]}):
        frames.append(("fresh", runs(rival_trial, left, saved=saved(rivals))))
    results = pd.concat([rows.assign(experiment=kind) for kind, rows in frames if len(rows)])
    results = results.drop(columns="fold").set_index("experiment").reset_index()
    families = pd.Series({**catalog()["family"], **(sources or {})})
    return Benchmark(results, list(estimators), families, scale, seed)


def check_estimators(estimators: Mapping[str, Any], rivals: Sequence[str]) -> None:
    if not isinstance(estimators, Mapping) or {*map(type, estimators)} != {str}:
        raise TypeError('Give your classifiers by name, as in {"My ELM": MyELM()}.')
    for name, estimator in estimators.items():
        if name in rivals:
            raise ValueError(f"A rival is already named {name!r}. Give yours another name.")
        if not hasattr(clone(estimator), "predict") or isinstance(estimator, RegressorMixin):
            raise TypeError(f"{name} is no classifier: it is a {type(estimator).__name__}.")
        if _plain_settings(clone(estimator)) != _plain_settings(estimator):
            raise TypeError(f"A clone of {name} has other settings. Name each one in its __init__.")


def _plain_settings(estimator: Any) -> dict[str, str]:
    own = vars(estimator).items()
    return {k: repr(v) for k, v in own if np.isscalar(v) and k == k.strip("_")}


def own_scores(estimators: Mapping[str, Any], split: Split, scale: bool) -> Iterator[Row]:
    """Each gets a new copy of the rows, which it may then change."""
    scaler = StandardScaler(with_mean=scale, with_std=scale).set_output(transform="default")
    scaled = scaler.fit(split.X_train).transform
    for name, estimator in estimators.items():
        settings = estimator.get_params().items()
        seeds = {k: split.seed for k, v in settings if k.endswith("random_state") and v is None}
        own = replace(split, X_train=scaled(split.X_train), X_test=scaled(split.X_test))
        with _seeded(split.seed):
            row = scores(name, clone(estimator).set_params(**seeds), own)
        yield row


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Many ELMs draw their weights from NumPy's global generator."""
    generator = check_random_state(None)
    state = generator.get_state()
    generator.seed(seed)
    try:
        yield
    finally:
        generator.set_state(state)


def fold_digest(split: Split) -> str:
    """Of all that a rival's scores depend on, so stored ones are used for the very same fold."""
    return digest(split.seed, split.X_train, split.y_train, split.X_test, split.y_test)


def _names(datasets: Datasets) -> list[str]:
    names = list[str]()
    for item in [datasets] if isinstance(datasets, str | Path) else datasets:
        if not isinstance(item, str | Path):
            raise TypeError('Give data of your own by name, as in {"my data": (X, y)}.')
        names += [str(item)] if is_file(item) else members(str(item))
    return names


def _load(names: list[str], target: str | None) -> Mapping[str, Any]:
    data = load_inputs(names, target)
    for name, found in data.items():
        if found.notes:
            warnings.warn(f"{name}: {' '.join(found.notes)}", stacklevel=3)
    return data


def _code_of(estimators: Mapping[str, Any]) -> object:
    """Their settings, the user's modules, and a notebook's cells in the order of their last run."""
    with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
        settings = repr({name: (type(e), e.get_params()) for name, e in estimators.items()})
    cells = getattr(get_ipython(), "user_ns", {}).get("In", [])
    return (
        re.sub(r"(<function \S+) at \w+", r"\1", settings),
        own_modules(),
        [*dict.fromkeys(cells[::-1])],
    )
