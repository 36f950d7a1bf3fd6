"""Whether AutoELM is ahead of each other method on the user's table."""

import pandas as pd

from replication.study.splits import by_split
from replication.study.verdicts import compare, judge

STATEMENTS = {
    "data-1": "AutoELM has the highest balanced accuracy",
    "data-2": "AutoELM has the highest average precision",
}


def all_claims(comparison: pd.DataFrame) -> pd.DataFrame:
    def leads(metric: str) -> list[pd.DataFrame]:
        table = 100 * by_split(comparison, metric)
        return [
            compare(f"AutoELM minus {method}", table["AutoELM"] - table[method], above=0)
            for method in table.columns.drop("AutoELM")
        ]

    return judge(STATEMENTS, {"data-1": leads("balanced_accuracy"), "data-2": leads("ap")})
