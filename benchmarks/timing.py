"""How jobs are timed against each other."""

import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import pandas as pd

Job = Callable[[], Any]

TURN = 0.15  # seconds for which a quick job is repeated in each round
REST = 0.15  # seconds before each turn, in which the last one's BLAS threads stop spinning


class Figure(NamedTuple):
    work: str
    unit: str
    value: float
    detail: str = ""


def seconds(job: Job, turn: float = TURN) -> float:
    """The mean, so that work which only some calls do is counted."""
    start, calls = time.perf_counter(), 0
    while (spent := time.perf_counter() - start) < turn or not calls:
        job()
        calls += 1
    return spent / calls


def race(jobs: Mapping[str, Job], rounds: int) -> pd.Series:
    """Each job's seconds in its fastest turn: on a shared machine, BLAS's threads often stall."""

    def turn(job: Job) -> float:
        time.sleep(REST)
        return seconds(job)

    turns = [{name: turn(job) for name, job in jobs.items()} for _ in range(rounds)]
    return pd.DataFrame(turns).min()


def fastest(jobs: Mapping[str, Job]) -> str:
    return str(race(jobs, rounds=1).idxmin()) if len(jobs) > 1 else next(iter(jobs))


def ratio(work: str, unit: str, jobs: Mapping[str, Job], rounds: int = 5) -> Figure:
    """The first job's time over the second's."""
    times = race(jobs, rounds)
    detail = ", ".join(f"{name} {1000 * own:.4g} ms" for name, own in times.items())
    return Figure(work, unit, times.iloc[0] / times.iloc[1], detail)
