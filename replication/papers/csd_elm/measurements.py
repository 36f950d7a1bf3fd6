"""The small experiments that need no grid search: confusion matrices and times."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from timeit import repeat
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from replication.core.ridge import solve_ridge
from replication.study.scoring import scores
from replication.study.splits import Row, Split

FORMS_N_HIDDEN = 300


def confusion(split: Split, models: Mapping[str, Any]) -> Iterator[Row]:
    """The confusion matrices of ELM and CSD-ELM on a test fold, with a row for each true class."""
    for method in ["ELM", "CSD-ELM"]:
        with split.trying(method):
            predicted = models[method].fit(split.X_train, split.y_train).predict(split.X_test)
        for code, name in [(1, "rare"), (0, "common")]:
            common, rare = np.bincount(predicted[split.y_test == code], minlength=2)
            yield {"method": method, "truth": name, "called rare": rare, "called common": common}


def time_fits(split: Split, models: Mapping[str, Any]) -> Iterator[Row]:
    """Each model's fastest of three fits."""
    for method, model in models.items():
        seconds = min(scores(method, model, split)["seconds"] for _ in range(3))
        yield {"method": method, "seconds": seconds}


def time_forms(seed: int) -> pd.DataFrame:
    """Five times for each form of eq. 31 on random problems, and the gap between the solutions."""
    rng, rows = np.random.default_rng(seed), []
    with threadpool_limits(1):
        for N in np.geomspace(30, 3000, 9).astype(int):
            H = rng.random((N, FORMS_N_HIDDEN))
            targets, costs = rng.choice([-1.0, 1.0], (N, 1)), rng.random(N)
            solve: Callable[..., np.ndarray] = partial(solve_ridge, H, targets, costs, 1.0)
            gap = np.abs(solve("N x N") - solve("L x L")).max()
            for form in ["N x N", "L x L"]:
                for seconds in repeat(partial(solve, form), number=1, repeat=5):
                    rows.append({"form": form, "rows": N, "gap": gap, "seconds": seconds})
    return pd.DataFrame(rows)
