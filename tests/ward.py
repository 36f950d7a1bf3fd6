"""One small table, which the tests of the readers save in many forms."""

import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal

N = 60
RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "age": RANDOM.integers(20, 60, N).astype(float),
        "weight": np.where(np.arange(N) == 3, np.nan, RANDOM.uniform(50, 99, N).round(1)),
        "income": RANDOM.uniform(1000, 9000, N).round(2),
        "city": pd.Categorical(RANDOM.choice(["Köln", "São Paulo", "Zürich, Altstadt"], N)),
        "diagnosis": np.repeat(["healthy", "fiévreux"], [40, 20]),
    }
)
X_TRUE, Y_TRUE = TABLE.iloc[:, :-1], TABLE["diagnosis"].tolist()
CSV = TABLE.to_csv(index=False, lineterminator="\n")
HEADER, *LINES = CSV.splitlines()


def text(table=TABLE, **options):
    return table.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def assert_is_the_table(found):
    assert_frame_equal(found.X, X_TRUE)
    assert found.y.tolist() == Y_TRUE
