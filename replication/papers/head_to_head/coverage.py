"""A simulation of how often AutoELM's prediction sets miss the true class."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from replication.methods.auto import AutoELMClassifier
from replication.progress import with_progress
from replication.report.tables import Table
from replication.study.scoring import class_rows
from replication.study.splits import Row


class Case(NamedTuple):
    """Gaussian classes with unit variance."""

    sizes: tuple[int, ...]  # each class's training rows
    features: int
    distance: float  # between the classes' centres
    decimals: int = 9  # to which the features are rounded


CASES = {
    "a rare class": Case((199, 19), 6, 2),
    "whole numbers, many equal rows": Case((199, 19), 3, 2, decimals=0),
    "no signal": Case((199, 19), 6, 0),
    "two small classes": Case((19, 19), 6, 1),
    "more features than rows": Case((59, 19), 200, 2),
    "a wide table of noise": Case((59, 59), 1000, 0),
    "three classes": Case((199, 59, 19), 6, 2),
}
LEVELS = [0.05, 0.2]
NEW_ROWS = 200  # of each class


def simulate_misses(draws: int, seed: int) -> pd.DataFrame:
    """The percent of new rows that are missed, for each case, draw, level and class."""
    jobs = [(name, draw) for name in CASES for draw in range(draws)]
    followed = with_progress(jobs, len(jobs), "draws")
    return pd.DataFrame(row for name, draw in followed for row in _misses(name, draw, seed))


def coverage_table(simulated: pd.DataFrame) -> Table:
    rates = _rates(simulated)
    text = rates["mean"].map("{:.1f}".format) + rates["margin"].map(" ± {:.1f}".format)
    cells = text.unstack(sort=False).rename(columns="asked for {:.0%}".format).reset_index()
    sizes = [CASES[name].sizes[code] for name, code in cells[["case", "class"]].to_numpy()]
    cells.insert(2, "training rows", sizes)
    caption = (
        "Percent of a class's new rows whose prediction set misses that class: the mean of "
        f"{rates['draws'].max()} draws, ± half the width of its 95% interval."
    )
    return Table(caption, cells.replace({"case": {"a rare class": "a minority class"}}))


def coverage_sentence(simulated: pd.DataFrame) -> str:
    rates = _rates(simulated)
    excess = rates["mean"] - 100 * rates.index.get_level_values("level")
    return (
        f"Of these {len(rates)} intervals, {(excess > rates['margin']).sum()} lie wholly above the "
        "rate that was asked for. The largest excess of a mean over that rate is "
        f"{max(excess.max(), 0):.1f} points."
    )


def _rates(simulated: pd.DataFrame) -> pd.DataFrame:
    errors = simulated.groupby(["case", "class", "level"], sort=False)["error"]
    return errors.agg(mean="mean", draws="size").assign(margin=1.96 * errors.sem())


def _misses(name: str, draw: int, seed: int) -> Iterator[Row]:
    case, random = CASES[name], np.random.default_rng([seed, draw])
    model = AutoELMClassifier(random_state=draw).fit(*_gaussians(case, random))
    X, y = _gaussians(case._replace(sizes=(NEW_ROWS,) * len(case.sizes)), random)
    for level in LEVELS:
        for row in class_rows(y, model.predict_set(X, significance=level)):
            yield {"case": name, "class": row["class"], "level": level, "error": 100 * row["error"]}


def _gaussians(case: Case, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    y = np.repeat(np.arange(len(case.sizes)), case.sizes)
    centres = case.distance / np.sqrt(2) * np.eye(case.features)[y]
    return (random.normal(size=centres.shape) + centres).round(case.decimals), y
