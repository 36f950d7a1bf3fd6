"""Single jobs, each timed beside a peer or beside the plain ELM."""

import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle

import numpy as np
import psutil
from peers import best_hpelm, hpelm_fit, hpelm_predict, kernel_ridge_search, mapie_sets
from sklearn.datasets import make_classification
from timing import Figure, Job, fastest, ratio

import replication as rp

TEST_ROWS = 20_000
SAME_ACCURACY = 0.03  # the libraries draw their hidden layers differently
CS = 2.0 ** np.arange(-10, 25, 2)


def all_races(cores: int) -> Iterator[Figure]:
    yield from memory()  # first, while the process has no freed memory to reuse
    for dtype in (np.float64, np.float32):
        yield fit(200_000, 40, 200, dtype)
        yield fit(100_000, 40, 1000, dtype, rounds=3)
    yield from (fit(3000, 1000, 200), fit(1500, 10, 200))
    yield from (predict(50_000, 40), predict(3000, 1000))
    yield from (jackknife(cores), kernel_path(cores), path())
    yield from one_row()
    yield from wide_variants()
    yield from rotation_slope()


def fit(n_rows: int, width: int, nodes: int, dtype: type = np.float64, rounds: int = 5) -> Figure:
    X, y, X_test, y_test = _data(n_rows, width, dtype)
    model = rp.ELMClassifier(nodes, random_state=0)
    name, peer = best_hpelm(partial(hpelm_fit, X, y, nodes, model.C))
    work = f"fit, {n_rows:,} x {width:,}, L = {nodes}, {X.dtype}"
    theirs = np.mean(hpelm_predict(peer(), X_test)() == y_test)
    _same(work, "accuracy", model.fit(X, y).score(X_test, y_test), theirs)
    jobs: dict[str, Job] = {name: peer, "ours": partial(model.fit, X, y)}
    return ratio(work, "times as fast as hpelm", jobs, rounds)


def predict(n_rows: int, width: int) -> Figure:
    X, y, X_test, _ = _data(n_rows, width, n_test=n_rows)
    model = rp.ELMClassifier(random_state=0).fit(X, y)
    name, peer = best_hpelm(partial(hpelm_predict, hpelm_fit(X, y, 200, model.C)(), X_test))
    jobs: dict[str, Job] = {name: peer, "ours": partial(model.predict, X_test)}
    return ratio(f"predict, {n_rows:,} x {width:,}", "times as fast as hpelm", jobs)


def jackknife(cores: int, n_test: int = 500) -> Figure:
    X, y, X_test, y_test = _data(1500, 10)
    X_test, y_test = X_test[:n_test], y_test[:n_test]
    model = rp.ConformalELMClassifier(200, random_state=0)

    def ours() -> np.ndarray:
        return model.fit(X, y).predict_set(X_test)

    peers = mapie_sets(X, y, X_test, 200, model.C, cores)
    name, work = fastest(peers), f"fit and jackknife sets for {n_test} rows, 1,500 x 10"
    sets = ours(), peers[name]()
    _same(work, "share of the labels in a set", sets[0].mean(), sets[1].mean(), 0.05)
    _same(work, "coverage", *(own[np.arange(n_test), y_test].mean() for own in sets))
    return ratio(work, "times as fast as MAPIE", {name: peers[name], "ours": ours}, rounds=1)


def kernel_path(cores: int) -> Figure:
    X, y, _, _ = _data(3000, 20)
    model = rp.KernelELMClassifier().fit(X, y)
    kernel = model.hidden_layer_

    def ours() -> np.intp:
        errors = rp.penalty_path(model, X, y, CS).loo_outputs - (2 * y - 1)
        return (errors**2).mean(axis=1).argmin()

    search = kernel_ridge_search(kernel.rows, y, kernel.gamma, CS, cores)
    work = f"kernel ELM, choice among {len(CS)} values of C, 3,000 x 20"
    return ratio(work, "times as fast as a grid search", {"KernelRidge": search, "ours": ours}, 1)


def path() -> Figure:
    X, y, _, _ = _data(1500, 10)
    model = rp.ELMClassifier(random_state=0)

    def scores() -> np.ndarray:
        return (rp.penalty_path(model, X, y, CS).loo_predictions == y).mean(axis=1)

    work = f"{len(CS)} values of C with leave-one-out scores, 1,500 x 10"
    return ratio(work, "plain fits", {"path": scores, "plain": partial(model.fit, X, y)})


def one_row() -> Iterator[Figure]:
    X, y, X_test, y_test = _data(50_000, 40)
    plain, conformal, stream = (
        kind(random_state=0).fit(X, y)
        for kind in (rp.ELMClassifier, rp.ConformalELMClassifier, rp.OSELMClassifier)
    )
    rows = cycle(zip(X_test[:, None], y_test[:, None], strict=True))

    def predict_and_learn() -> None:
        row, label = next(rows)
        stream.predict(row)
        stream.partial_fit(row, label)

    jobs = {
        "conformal set for one row, after 50,000 x 40": lambda: conformal.predict_set(
            next(rows)[0]
        ),
        "partial_fit of one row": lambda: stream.partial_fit(*next(rows)),
        "predict and partial_fit of one row in turn": predict_and_learn,
    }
    for work, job in jobs.items():
        pair = {"ours": job, "plain": lambda: plain.predict(next(rows)[0])}
        yield ratio(work, "plain predictions of one row", pair, rounds=3)


def wide_variants() -> Iterator[Figure]:
    X, y, _, _ = _data(3000, 1000)
    plain = partial(rp.ELMClassifier(random_state=0).fit, X, y)
    variants = {"CSD-ELM": rp.CSDELMClassifier, "20 rotated ELMs": rp.RotationEnsembleClassifier}
    for name, kind in variants.items():
        jobs = {"ours": partial(kind(random_state=0).fit, X, y), "plain": plain}
        yield ratio(f"{name}, fit, 3,000 x 1,000", "plain fits", jobs, rounds=3)


def rotation_slope() -> Iterator[Figure]:
    try:
        table, labels = rp.load_dataset("kddcup99")
    except OSError as error:
        print(f"Kddcup99 is left out. {error}")
        return
    order = np.random.default_rng(0).permutation(len(labels))
    X, y = rp.make_encoder().fit_transform(table)[order], np.asarray(labels)[order]
    model, tenth = rp.RotationEnsembleClassifier(random_state=0), len(y) // 10
    jobs = {
        "all rows": partial(model.fit, X, y),
        "a tenth": partial(model.fit, X[:tenth], y[:tenth]),
    }
    growth = ratio("20 rotated ELMs, fit, Kddcup99", "slope of log time on log rows", jobs, 1)
    yield growth._replace(value=np.log10(growth.value))


def memory(n_rows: int = 2_000_000) -> Iterator[Figure]:
    X = np.random.default_rng(0).standard_normal((n_rows, 40))
    y = (X[:, 0] > X[:, 1]).astype(int)

    def fit_and_predict(count: int) -> None:
        rp.ELMClassifier(random_state=0).fit(X[:count], y[:count]).predict(X[:count])

    work = f"fit and predict, {n_rows:,} x 40"
    yield Figure(work, "MB beyond the input", _peak_growth(partial(fit_and_predict, n_rows)) / 1e6)
    sizes = {"all rows": n_rows, "a tenth": n_rows // 10}
    jobs = {name: partial(fit_and_predict, count) for name, count in sizes.items()}
    yield ratio(work, "times as long as a tenth of the rows", jobs, rounds=1)


def _data(
    n_rows: int, width: int, dtype: type = np.float64, n_test: int = TEST_ROWS
) -> tuple[np.ndarray, ...]:
    X, y = make_classification(n_rows + n_test, width, random_state=0)
    X = np.ascontiguousarray(X, dtype)
    return X[:n_rows], y[:n_rows], X[n_rows:], y[n_rows:]


def _same(
    work: str, score: str, ours: float, theirs: float, tolerance: float = SAME_ACCURACY
) -> None:
    if abs(ours - theirs) > tolerance:
        raise SystemExit(
            f"The times of '{work}' do not compare: {score} {ours:.3f}, the peer's {theirs:.3f}."
        )


def _peak_growth(work: Callable[[], None]) -> int:
    """The most bytes by which the process's resident memory grows, looked at every millisecond."""
    process, worker = psutil.Process(), threading.Thread(target=work)
    before = peak = process.memory_info().rss
    worker.start()
    while worker.is_alive():
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.001)
    return peak - before
