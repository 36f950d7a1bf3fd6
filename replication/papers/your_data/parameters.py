"""The parameters of notebook 07."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, PlainValidator, model_validator

from replication.datasets.reader import Dataset
from replication.methods.contenders import contenders
from replication.papers.your_data.problem import Costs, class_costs
from replication.study.parameters import (
    Column,
    Columns,
    CommonParameters,
    Count,
    Maybe,
    Several,
    Share,
    Text,
)


def _contender(name: str) -> str:
    spelt = {method.lower(): method for method in contenders(0)}
    if (word := name.strip().lower()) not in spelt:
        raise ValueError(f"{name!r} is none of {', '.join(spelt.values())}.")
    return spelt[word]


class Parameters(CommonParameters, frozen=True):
    notebook, missing = "07_your_data", "indicate"

    groups: Annotated[Columns, BeforeValidator(lambda names: [] if names is None else names)]
    time: Maybe[Column]
    costs: Annotated[Costs, PlainValidator(class_costs)]
    folds: Several
    repeats: Count
    significance: Share
    saved_method: Maybe[Annotated[Text, AfterValidator(_contender)]]

    @model_validator(mode="after")
    def _one_set(self) -> Self:
        if len(self.datasets) > 1:
            raise ValueError(
                f"This notebook takes one data set; got {self.datasets}. Notebook 06 takes many."
            )
        return self

    def read(self, **how: Any) -> dict[str, Dataset]:
        return super().read(groups=self.file_options.groups or self.groups, time=self.time)

    def departures(self) -> dict[str, tuple[Any, Any]]:
        """The data and its options are the user's own, and are no thinning."""
        return {name: pair for name, pair in super().departures().items() if name == "repeats"}
