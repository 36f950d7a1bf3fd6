"""The members of an ensemble: copies of one estimator, each with its own seed."""

from copy import deepcopy

from sklearn.base import BaseEstimator, clone
from sklearn.utils import check_random_state

from replication.core.hidden import Seed

SEEDS = 2**31 - 1  # what every estimator takes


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
