"""Random numbers from a `random_state`, for one hidden layer or for an ensemble's members."""

import threading
from copy import deepcopy

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils import check_random_state

Seed = int | np.random.RandomState | None

SEEDS = 2**31 - 1  # what every estimator takes

_spare = threading.local()


def generator(seed: Seed) -> np.random.RandomState:
    """For use at once: each thread seeds its one again, since a new one slows a small fit."""
    if not isinstance(seed, int | np.integer):
        return check_random_state(seed)
    if not hasattr(_spare, "generator"):
        _spare.generator = np.random.RandomState()
    _spare.generator.seed(seed)
    return _spare.generator


def seeded_copies(base: BaseEstimator, count: int, random_state: Seed) -> list[BaseEstimator]:
    """The first copy keeps `base`'s seed, or else gets `random_state`, which seeds the others.

    A shorter list is the start of a longer one.
    """
    own = {name: s for name, s in base.get_params().items() if name.endswith("random_state")}
    # Copied, since drawing the later seeds moves a RandomState on.
    first = deepcopy({name: random_state if s is None else s for name, s in own.items()})
    later = check_random_state(random_state).randint(SEEDS, size=count - 1)
    seeds = [first, *(dict.fromkeys(own, seed) for seed in later.tolist())]
    return [clone(base).set_params(**seed) for seed in seeds]
