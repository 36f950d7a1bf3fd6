"""The parameters of notebook 04."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from replication.datasets.catalog import read_dataset
from replication.datasets.downloads import DownloadError
from replication.datasets.forms import cut
from replication.datasets.reader import Dataset
from replication.papers.rotation_elm.sets import paper_sets
from replication.study.parameters import (
    Count,
    Maybe,
    Name,
    Percent,
    Positive,
    Several,
    Some,
    Whole,
)
from replication.study.second_study import PaperParameters


class Parameters(PaperParameters, frozen=True):
    notebook = "04_rotation_elm"

    runs: Several
    test_percent: Percent
    max_rows: Maybe[Annotated[Whole, Field(ge=100)]]
    max_members: Several
    n_hidden: Maybe[Count]
    C: Positive
    subset_size: Count
    n_subsets: Maybe[Count]
    sample_percent: Annotated[Count, Field(le=100)]
    boosting_rounds: Count
    boosting_depth: Count
    capped_datasets: Maybe[Some[Name]]
    capped_runs: Several
    capped_members: Count
    growth_members: Count
    control_subsets: Count
    large_rows: Count
    second_runs: Several

    @property
    def judged(self) -> int:
        """The size at which the claims on accuracy are judged."""
        return min(20, self.max_members)

    @property
    def sizes(self) -> list[int]:
        """The numbers of members at which an ensemble is scored."""
        smaller = [size for size in (1, 2, 5, 10, 20, 40, 50, 80) if size < self.max_members]
        return [*smaller, self.max_members]

    @property
    def other_reading(self) -> str:
        """The label of R-ELM-C when the paper's "3" is read as the number of subsets."""
        return f"R-ELM-C, {self.control_subsets} subsets"

    def hidden_units(self, dataset: str) -> int:
        """The paper's L for this data set, or 100 if it has none, unless `n_hidden` is given."""
        return self.n_hidden or int(paper_sets()["n_hidden"].get(dataset, 100))

    def cut(self, data: Mapping[str, Dataset]) -> dict[str, Dataset]:
        """The data sets, each with at most about `max_rows` rows."""
        return {name: cut(found, self.max_rows, self.seed) for name, found in data.items()}

    @model_validator(mode="after")
    def _capped_sets_are_judged_too(self) -> Self:
        if self.capped_members < self.judged:
            raise ValueError(
                f"Parameter capped_members must be at least {self.judged}, where claims are judged."
            )
        return self

    def read(self, **how: Any) -> dict[str, Dataset]:
        """HAPT is left out if its download fails, and there are other data sets."""
        others = [name for name in self.datasets if name != "hapt"]
        if others in ([], self.datasets):
            return super().read()
        data = self.model_copy(update={"datasets": others}).read()
        with suppress(DownloadError):
            data["hapt"] = read_dataset("hapt")
        return data

    def form(self, found: Dataset) -> Dataset:
        return found
