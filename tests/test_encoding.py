import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from replication import make_encoder


@pytest.mark.parametrize("dtype", [object, "category", "string"])
def test_the_encoder_learns_from_training_rows_only(dtype):
    table = pd.DataFrame(
        {
            "size": [1, 2, 9, None, None, 1000, 1000],
            "site": pd.Series(["b", "b", "a", None, None, "c", "a"], dtype=dtype),
        }
    )
    encoder = make_encoder().fit(table[:4])
    assert list(encoder.get_feature_names_out()) == ["size", "site_a", "site_b"]
    assert_array_equal(encoder.transform(table[4:]), [[2, 0, 1], [1000, 0, 0], [1000, 1, 0]])


def test_the_encoder_takes_arrays_flags_and_empty_columns():
    assert_array_equal(make_encoder().fit_transform([[1], [np.nan], [3]]), [[1], [2], [3]])
    table = pd.DataFrame({"flag": [True, False], "empty": np.nan})
    assert_array_equal(make_encoder().fit_transform(table), [[1, 0], [0, 0]])


def test_the_encoder_refuses_other_columns():
    table = pd.DataFrame({"a": [1, 2], "b": [3, 4]})
    encoder = make_encoder().fit(table)
    for other in (table[["b", "a"]], table[["a"]], table.add_prefix("x")):
        with pytest.raises(ValueError, match="feature names should match"):
            encoder.transform(other)


def test_the_encoder_goes_by_value_not_by_storage():
    train = pd.DataFrame({"size": ["1.5", "2", None], "ward": pd.Categorical([1.0, 2.0, None])})
    new = pd.DataFrame({"size": [7, 8], "ward": [2, 1]})
    encoder = make_encoder().fit(train)
    assert_array_equal(encoder.transform(new), [[7, 0, 1], [8, 1, 0]])
    with pytest.raises(ValueError, match="'size' holds numbers, but also 'big'"):
        encoder.transform(new.assign(size="big"))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([*map(str, range(99)), "?"], r"'x' holds numbers, but also '\?'"),
        (pd.date_range("2020", periods=100), "'x' holds dates"),
        ([f"P{i}" for i in range(100)], "'x' has 100 different texts"),
    ],
)
def test_the_encoder_does_not_guess_that_a_column_is_nominal(cells, message):
    table = pd.DataFrame({"x": cells})
    with pytest.raises(ValueError, match=message):
        make_encoder().fit(table)
    assert make_encoder().fit_transform(table.astype("category")).shape == (100, 100)
