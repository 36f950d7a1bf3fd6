"""The parameters of notebook 03, and the ranges of L that its claims are about."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from replication.datasets.reader import Dataset
from replication.study.parameters import Count, Percent, Positive, Several, Some, Whole
from replication.study.second_study import PaperParameters


class Parameters(PaperParameters, frozen=True):
    notebook = "03_boosted_os_elm"

    splits: Several
    test_percent: Percent
    n_hidden: Annotated[Some[Count], AfterValidator(lambda sizes: sorted(sizes))]
    n_learners: Count
    extra_rows: Annotated[Whole, Field(ge=0)]
    chunk_size: Count
    few_nodes: Count
    many_nodes: Count
    level_margin: Positive
    ridge_C: Positive
    liang_runs: Several
    second_splits: Several

    def read(self, **how: Any) -> dict[str, Dataset]:
        return super().read(two_classes=True)

    @property
    def small_sizes(self) -> list[int]:
        """The values of L in claim 2."""
        return [L for L in self.n_hidden if L <= self.few_nodes]

    @property
    def middle_sizes(self) -> list[int]:
        """The values of L in claim 3."""
        return [L for L in self.n_hidden if self.few_nodes < L < self.many_nodes]

    @property
    def large_sizes(self) -> list[int]:
        """The values of L in claim 4."""
        return [L for L in self.n_hidden if L >= self.many_nodes]

    @property
    def largest(self) -> int:
        return self.n_hidden[-1]
