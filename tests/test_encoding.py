import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from replication import AutoELMClassifier, ELMClassifier, load_dataset, make_encoder


@pytest.mark.parametrize("dtype", [object, "category", "string"])
def test_the_encoder_learns_from_training_rows_only(dtype):
    table = pd.DataFrame(
        {
            "size": [1, 2, 9, None, None, 1000, 1000],
            "site": pd.Series(["b", "b", "a", None, None, "c", "a"], dtype=dtype),
        }
    )
    encoder = make_encoder().set_output(transform="pandas").fit(table[:4])
    assert encoder.transform(table[4:]).to_dict("list") == {
        "size": [2, 1000, 1000],
        "size_(missing)": [1, 0, 0],
        "site_a": [0, 0, 1],
        "site_b": [0, 0, 0],
        "site_(missing)": [1, 0, 0],
    }
    assert encoder.sources_.tolist() == [0, 0, 1, 1, 1]
    encoder = make_encoder(missing="impute").fit(table[:4])
    assert list(encoder.get_feature_names_out()) == ["size", "site_a", "site_b"]
    assert_array_equal(encoder.transform(table[4:]), [[2, 0, 1], [1000, 0, 0], [1000, 1, 0]])


def test_the_encoder_takes_arrays_flags_and_empty_columns():
    assert_array_equal(make_encoder("impute").fit_transform([[1], [np.nan], [3]]), [[1], [2], [3]])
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
    encoder = make_encoder("impute").fit(train)
    assert_array_equal(encoder.transform(new), [[7, 0, 1], [8, 1, 0]])
    with pytest.raises(ValueError, match="'size' holds numbers, but also 'big'"):
        encoder.transform(new.assign(size="big"))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([*map(str, range(99)), "-"], "'x' holds numbers, but also '-'"),
        (pd.date_range("2020", periods=100), "'x' holds dates"),
        ([f"P{i}" for i in range(100)], "'x' has 100 different texts"),
    ],
)
def test_the_encoder_does_not_guess_that_a_column_is_nominal(cells, message):
    table = pd.DataFrame({"x": cells})
    with pytest.raises(ValueError, match=message):
        make_encoder().fit(table)
    assert make_encoder().fit_transform(table.astype("category")).shape == (100, 100)


@pytest.mark.parametrize("name", ["hepatitis", "credit-a", "iris", "adult"])
def test_imputing_gives_what_scikit_learns_steps_give(name):
    X = load_dataset(name)[0][:3000]
    words = X.select_dtypes("category").columns
    peer = make_column_transformer(
        (SimpleImputer(strategy="median"), X.columns.drop(words)),
        (
            make_pipeline(
                SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore")
            ),
            words,
        ),
        sparse_threshold=0,
    )
    expected = peer.fit(X[::2]).transform(X[1::2])
    assert_array_equal(make_encoder("impute").fit(X[::2]).transform(X[1::2]), expected)


@pytest.mark.parametrize("cells", [["EU", "NA"], ["EU", None], [1.0, np.nan]])
def test_a_model_learns_from_a_missing_cell(cells):
    X = pd.DataFrame({"lab": cells * 50, "noise": np.random.default_rng(0).normal(size=100)})
    model = make_pipeline(make_encoder(), AutoELMClassifier(random_state=0))
    assert cross_val_score(model, X, [0, 1] * 50).mean() == 1


def test_the_rarest_of_many_categories_share_an_indicator():
    cells = [f"c{i}" for i in range(5000)] + [f"c{i}" for i in range(4901, 5000)]
    encoder = make_encoder().set_output(transform="pandas")
    encoded = encoder.fit_transform(pd.DataFrame({"x": pd.Categorical(cells)}))
    assert encoded.sum().tolist() == [2] * 99 + [4901]
    assert encoded.columns[[0, -1]].tolist() == ["x_c4901", "x_(other)"]


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_text_column_with_one_filled_cell_in_cross_validation(data, dtype):
    X = pd.DataFrame(data[0]).add_prefix("x").assign(note=pd.Series(["seen"], dtype=dtype))
    model = make_pipeline(make_encoder(), ELMClassifier(random_state=0))
    assert cross_val_score(model, X, data[1], error_score="raise").mean() > 0.85


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        *((pd.array([1, None, 3], dtype), [1, 2, 3]) for dtype in ["Int8", "Float32", object]),
        (pd.arrays.SparseArray([1, np.nan, 3]), [1, 2, 3]),
        (pd.array([True, None, False], "boolean"), [1, 0.5, 0]),
        ([True, None, False], [1, 0.5, 0]),
        ([Decimal("1.5"), None, Decimal("2.5")], [1.5, 2, 2.5]),
        (["1,5", "?", "2,5"], [1.5, 2, 2.5]),
        (["$1,000.5", "NA", "$3,000.5"], [1000.5, 2000.5, 3000.5]),
        ([1.234, None, "1.236"], [1.234, 1.235, 1.236]),
        (["Yes", "yes", "no"], [1, 1, 0]),
        (["AA", "Aa", "AA"], [1, 0, 1]),
        ([b"a", b"b", b"a"], [1, 0, 1]),
        (pd.cut([1, 9, 2], 2), [1, 0, 1]),
        (pd.Categorical([1, "a", 1]), [1, 0, 1]),
        (pd.arrays.IntervalArray.from_tuples([(0, 1), (1, 2), (0, 1)]), [1, 0, 1]),
        ([datetime.time(8), datetime.time(9), datetime.time(8)], [1, 0, 1]),
    ],
)
def test_odd_types_of_column(cells, expected):
    assert make_encoder().fit_transform(pd.DataFrame({"x": cells}))[:, 0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([1, np.inf], "infinity"),
        ([1j, 2], "complex"),
        ([[1], [2]], "lists"),
        ([{}, {}], "lists"),
        (pd.period_range("2020", periods=2), "dates"),
        (pd.date_range("2020", periods=2, tz="UTC"), "dates"),
        (pd.to_timedelta([1, 2]), "dates or durations"),
    ],
)
def test_an_error_names_the_column_and_the_cause(cells, cause):
    with pytest.raises(ValueError, match=f"'x' holds {cause}"):
        make_encoder().fit(pd.DataFrame({"x": cells}))


@pytest.mark.parametrize(
    "names", [[7, 3], ["a", 1], [("a", 1), ("a", 2)], [None, ""], ["a_b", "a"]]
)
def test_odd_names_of_column(names):
    table = pd.DataFrame([[2, "b"], [3, "c"]]).set_axis(pd.Index(names), axis=1)
    assert_array_equal(make_encoder().fit_transform(table), [[2, 1, 0], [3, 0, 1]])
    with pytest.raises(ValueError, match="more than one column"):
        make_encoder().fit(table.iloc[:, [0, 0]])


def test_the_output_is_an_array_that_keeps_the_index_only_while_it_keeps_the_rows():
    encoded = make_encoder().fit_transform(pd.DataFrame({"x": [1, 2, 4]}, [7, 5, 3]))
    assert encoded.index.tolist() == [7, 5, 3]
    assert encoded[::-1].index is None
    assert (type(encoded.sum()), type(encoded + 1)) == (np.float64, np.ndarray)


@pytest.mark.parametrize("exponent", ["e3", "e-3", "E+2"])
def test_an_exponent_is_no_unit(exponent):
    cells = [f"{digit}{exponent}" for digit in "123"]
    encoder = make_encoder().fit(pd.DataFrame({"a": cells}))
    found = encoder.transform(pd.DataFrame({"a": [*cells, f"+4{exponent}"]}))
    assert found[:, 0].tolist() == [float(f"{digit}{exponent}") for digit in "1234"]


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_numbers_held_as_objects_are_numbers(gap):
    cells = np.array([[1.25, 1, "a"], [gap, 2.5, "b"], [1.75, 3, "a"]], object)
    expected = [[1.25, 1, 0, 1, 0], [1.5, 2.5, 1, 0, 1], [1.75, 3, 0, 1, 0]]
    assert make_encoder().fit_transform(cells).tolist() == expected
