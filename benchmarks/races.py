"""The measurements of `speed.py`: each yields rows that set a figure beside its target."""

import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import psutil
from peers import hpelm_fits, mapie_sets
from sklearn.datasets import make_classification

from replication import ConformalELMClassifier, ELMClassifier, penalty_path

Row = dict[str, Any]

TEST_ROWS = 20_000
SAME_ACCURACY = 0.02  # the libraries draw their hidden layers differently
TURN = 0.2  # seconds for which a quick job is repeated in each round
REST = 0.2  # seconds before each turn, in which the last one's BLAS threads stop spinning


def all_races() -> Iterator[Row]:
    yield from memory()  # first, while the process has no freed memory to reuse
    for dtype in (np.float64, np.float32):
        yield from fits(200_000, 40, 200, dtype, target=1.5, rounds=11)
    yield from fits(100_000, 40, 1000, np.float64, target=2, rounds=5)
    yield from fits(100_000, 40, 1000, np.float32, target=None, rounds=5)
    yield from product_rate(100_000, 40, 1000)
    yield from fits(1500, 10, 200, np.float64, target=1, rounds=15)
    yield from path()
    yield from jackknife()


def fits(
    n_rows: int, width: int, n_hidden: int, dtype: type, target: float | None, rounds: int
) -> Iterator[Row]:
    X, y, X_test, y_test = _data(n_rows, width, dtype)
    model = ELMClassifier(n_hidden, random_state=0)
    peers = hpelm_fits(X, y, n_hidden, model.C)
    times, results = _race({"ours": partial(model.fit, X, y), **peers}, rounds)
    best = times[list(peers)].median().idxmin()
    ours = model.score(X_test, y_test)
    theirs = np.mean(results[best].predict(X_test).argmax(axis=1) == y_test)
    work = f"fit, {n_rows:,} x {width}, L = {n_hidden}, {X.dtype}"
    check = _same(work, "accuracy", ours, theirs, SAME_ACCURACY)
    yield _ratio(work, "times as fast as hpelm", times, best, "ours", at_least=target) | check


def product_rate(n_rows: int, width: int, n_hidden: int, order: int = 3000) -> Iterator[Row]:
    X, y, _, _ = _data(n_rows, width)
    A, B = np.random.default_rng(0).random((2, order, order))
    fit = partial(ELMClassifier(n_hidden, random_state=0).fit, X, y)
    times, _ = _race({"ours": fit, "product": lambda: A @ B}, rounds=7)
    rates = [n_rows * (2 * width * n_hidden + n_hidden**2), 2 * order**3] / times / 1e9
    work, unit = f"fit, {n_rows:,} x {width}, L = {n_hidden}, float64", "of the product rate"
    row = _ratio(work, unit, rates, "ours", "product", at_least=0.7)
    yield row | {"detail": "{:.0f} of {:.0f} GFLOP/s".format(*rates.median())}


def memory(n_rows: int = 2_000_000) -> Iterator[Row]:
    X = np.random.default_rng(0).standard_normal((n_rows, 40))
    y = (X[:, 0] > X[:, 1]).astype(int)

    def fit_and_predict(count: int) -> None:
        ELMClassifier(200, random_state=0).fit(X[:count], y[:count]).predict(X[:count])

    work = f"fit and predict, {n_rows:,} x 40, L = 200"
    megabytes = _peak_growth(partial(fit_and_predict, n_rows)) / 1e6
    yield {"work": work, "unit": "MB beyond the input", "value": megabytes, "at_most": 200}
    sizes = {"all rows": n_rows, "a tenth": n_rows // 10}
    times, _ = _race({name: partial(fit_and_predict, n) for name, n in sizes.items()}, rounds=7)
    yield _ratio(work, "times as long as a tenth of the rows", times, *sizes, at_most=11)


def path() -> Iterator[Row]:
    X, y, _, _ = _data(1500, 10)
    model, Cs = ELMClassifier(200, random_state=0), 2.0 ** np.arange(-10, 25, 2)

    def scores() -> np.ndarray:
        return (penalty_path(model, X, y, Cs).loo_predictions == y).mean(axis=1)

    times, _ = _race({"path": scores, "one fit": partial(model.fit, X, y)}, rounds=15)
    work = f"{len(Cs)} values of C with leave-one-out scores, 1,500 x 10, L = 200"
    yield _ratio(work, "plain fits", times, "path", "one fit", at_most=5)


def jackknife(n_test: int = 500) -> Iterator[Row]:
    X, y, X_test, y_test = _data(1500, 10)
    X_test, y_test = X_test[:n_test], y_test[:n_test]
    model = ConformalELMClassifier(200, random_state=0)
    peers = mapie_sets(X, y, X_test, 200, model.C)
    times, sets = _race({"ours": lambda: model.fit(X, y).predict_set(X_test), **peers}, rounds=3)
    best = times[list(peers)].median().idxmin()
    work = f"jackknife sets for {n_test} rows, 1,500 x 10, L = 200"
    _same(work, "labels in a set", sets["ours"].mean() * 2, sets[best].mean() * 2, 0.1)
    coverage = [sets[name][np.arange(n_test), y_test].mean() for name in ("ours", best)]
    check = _same(work, "coverage", coverage[0], coverage[1], SAME_ACCURACY)
    yield _ratio(work, "times as fast as MAPIE", times, best, "ours", at_least=1000) | check


def _data(n_rows: int, width: int, dtype: type = np.float64) -> tuple[np.ndarray, ...]:
    X, y = make_classification(n_rows + TEST_ROWS, width, random_state=0)
    X = X.astype(dtype)
    return X[:n_rows], y[:n_rows], X[n_rows:], y[n_rows:]


def _race(jobs: dict[str, Callable], rounds: int) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Seconds, a row a round, and what each job returned. Taking turns evens out other load."""
    results = {}

    def turn(name: str) -> float:
        time.sleep(REST)
        seconds: list[float] = []
        while sum(seconds) < TURN:
            start = time.perf_counter()
            results[name] = jobs[name]()
            seconds.append(time.perf_counter() - start)
        return float(np.median(seconds))

    return pd.DataFrame([{name: turn(name) for name in jobs} for _ in range(rounds)]), results


def _ratio(
    work: str, unit: str, rounds: pd.DataFrame, top: str, bottom: str, **target: float | None
) -> Row:
    low, value, high = (rounds[top] / rounds[bottom]).quantile([0.25, 0.5, 0.75])
    detail = ", ".join(f"{name} {_duration(seconds)}" for name, seconds in rounds.median().items())
    figures = {"value": value, "low": low, "high": high}
    return {"work": work, "unit": unit, **figures, **target, "detail": detail}


def _duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def _same(work: str, score: str, ours: float, theirs: float, tolerance: float) -> Row:
    check = f"{score} {ours:.3f}, the peer's {theirs:.3f}"
    if abs(ours - theirs) > tolerance:
        raise SystemExit(f"The times of '{work}' do not compare: {check}.")
    return {"check": check}


def _peak_growth(work: Callable[[], None]) -> int:
    """The most bytes by which the process's resident memory grows, looked at every millisecond."""
    process, worker = psutil.Process(), threading.Thread(target=work)
    before = peak = process.memory_info().rss
    worker.start()
    while worker.is_alive():
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.001)
    return peak - before
