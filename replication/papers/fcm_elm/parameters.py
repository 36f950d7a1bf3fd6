"""The parameters of notebook 02, and what follows from them."""

from statistics import median_low
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from replication.datasets.reader import Dataset
from replication.methods.fcm import FCMUnderSampler
from replication.study.parameters import Count, Positive, Several, Some
from replication.study.second_study import PaperParameters


class Parameters(PaperParameters, frozen=True):
    notebook = "02_fcm_elm"

    folds: Several
    repeats: Count
    n_hidden: Count
    n_clusters: Some[Count]
    fuzzifier: Annotated[float, Field(gt=1)]
    max_iter: Count
    tol: Positive
    heavy_ratio: Positive
    gain_metric: Annotated[
        Literal["gmean", "f1", "auc"], BeforeValidator(lambda name: str(name).lower())
    ]
    gain_share: Positive
    c_margin: Positive
    ridge_C: Positive
    sweep_repeats: Count
    sweep_n_hidden: Some[Count]
    sweep_C: Some[Positive]
    second_repeats: Count

    def read(self, **how: Any) -> dict[str, Dataset]:
        return super().read(two_classes=True)

    @property
    def shown_c(self) -> int:
        """The number of clusters for a table or figure that has room for only one."""
        return median_low(self.n_clusters)

    @property
    def penalties(self) -> dict[str, float]:
        """C for the paper's fit, and for our control."""
        return {"no penalty": np.inf, "ridge penalty": self.ridge_C}

    def sampler(self, c: int, **options: Any) -> FCMUnderSampler:
        """The paper's sampler with c clusters, for rows that are already scaled."""
        settings = self.model_dump(include={"fuzzifier", "max_iter", "tol"})
        return FCMUnderSampler(c, scaling=None, **settings | options)
