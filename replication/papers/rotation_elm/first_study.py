"""The results of notebook 04's first study, in the shapes that its tables and claims need."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from replication.papers.rotation_elm.parameters import Parameters
from replication.papers.rotation_elm.published import shared_means
from replication.study.splits import by_split

TREES = ["Bagging", "AdaBoost", "RotBoost", "ROF"]
METHODS = [*TREES, "ELM", "R-ELM-C"]


def at_size(results: pd.DataFrame, members: int, metric: str = "accuracy") -> pd.DataFrame:
    """A row a split and a column a method. Accuracies are in percent."""
    table = by_split(results[results["members"] == members], metric).reindex(columns=METHODS)
    return table if metric == "seconds" else 100 * table


@dataclass(frozen=True)
class FirstStudy:
    """`facts` is from `describe`, indexed by data set. `results` has the trial's rows."""

    params: Parameters
    facts: pd.DataFrame
    results: pd.DataFrame

    @property
    def judged(self) -> pd.DataFrame:
        """The rows for the size at which the claims on accuracy are judged."""
        return self.results[self.results["members"] == self.params.judged]

    @property
    def timed_sizes(self) -> tuple[int, int]:
        """The paper's 10 and 50 members, or the largest size below each that this run has."""
        few, many = (max(n for n in self.params.sizes if n <= limit) for limit in (10, 50))
        return few, many

    @property
    def cut_note(self) -> str:
        """For the end of a caption: the data sets that this run made smaller, if there are any."""
        limit = self.params.max_rows
        names = ", ".join(self.facts.index[self.facts["rows"] > (limit or np.inf)])
        return f" Unlike the paper, we cut {names} to about {limit:,} rows." if names else ""

    def means(self, metric: str = "accuracy") -> pd.DataFrame:
        """In percent at the judged size, with a row a data set, from the runs that all share."""
        return 100 * shared_means(self.judged, metric)

    def with_controls(self, controls: pd.DataFrame) -> pd.DataFrame:
        """The judged rows and the controls. "one ELM" is the unrotated vote's first member."""
        one = self.results.query("method == 'ELM' and members == 1").assign(method="one ELM")
        return pd.concat([self.judged, one, controls], ignore_index=True)
