import numpy as np
import pytest
from crepes import ConformalClassifier
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from replication import p_values, set_scores
from replication.core.sets import rows_needed

tied_scores = st.lists(st.integers(-4, 4).map(float), min_size=2, max_size=30).map(np.array)


@given(tied_scores, tied_scores)
def test_against_crepes(calibration, scores):
    """crepes takes nonconformity, which is large for a strange row."""
    oracle = ConformalClassifier().fit(-calibration)
    expected = oracle.predict_p(-scores[:, None], smoothing=False)[:, 0]
    assert_allclose(p_values(calibration, scores), expected, rtol=1e-15)
    one_list_each = np.tile(calibration, (len(scores), 1))
    assert_allclose(p_values(one_list_each, scores), expected, rtol=1e-15)


def test_smoothed_against_crepes():
    rng = np.random.default_rng(0)
    calibration, scores = rng.integers(5, size=40), rng.integers(-1, 6, size=(30, 3))
    expected = ConformalClassifier().fit(-calibration).predict_p(-scores, seed=3)
    ties = np.random.RandomState(3).rand(30, 3)
    assert_allclose(p_values(calibration, scores, ties), expected)
    assert_allclose(p_values(np.tile(calibration, (30, 3, 1)), scores, ties), expected)


@pytest.mark.parametrize(("significance", "n"), [(0.05, 19), (0.01, 99), (0.1, 9), (0.03, 33)])
def test_the_fewest_rows_that_rule_a_label_out(significance, n):
    assert rows_needed(significance) == n
    assert not p_values(np.arange(n), -1) > significance
    assert p_values(np.arange(n - 1), -1) > significance
    assert p_values(np.arange(n), 0) > significance  # a tie with the lowest counts


def test_rows_needed_agrees_with_the_p_values_where_rounding_decides():
    for significance in [*(1 / np.arange(2, 300)), 1 - 0.9, 1 - 0.95, 1 - 0.99, 0.7, 0.999]:
        n = rows_needed(significance)
        assert p_values(np.ones(n), 0) <= significance < p_values(np.ones(n - 1), 0)


def test_when_all_scores_tie():
    assert p_values(np.ones(19), 1) == 1
    assert_array_equal(p_values(np.ones(19), [1, 1], ties=[0.25, 0]), [0.25, 0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, np.nan], [1]), "NaN"),
        (([1, 2], [np.nan]), "NaN"),
        (([[1, 2]] * 3, [1, 2]), "one for each score"),
        ((1, [1]), "one list"),
        (([1, 2], [1], 1.5), "between 0 and 1"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        p_values(*arguments)


def test_set_scores_count_an_empty_set_as_an_error():
    sets = np.array([[1, 0, 0], [0, 0, 0], [1, 1, 1], [1, 1, 0], [1, 1, 0]], dtype=bool)
    expected = {"error": 0.4, "common_error": 1 / 3, "rare_error": 1, "size": 1.6}
    assert set_scores([0, 0, 0, 1, 2], sets) == pytest.approx(expected)
    assert np.isnan(set_scores([0, 0, 0, 1, 1], sets)["rare_error"])
    assert set_scores([0, 0, 0, 1, 2], 1 * sets) == pytest.approx(expected)


@pytest.mark.parametrize("truth", [[-1, 1], ["a", "b"], [True, False], [0]])
def test_set_scores_take_column_numbers_not_labels(truth):
    with pytest.raises(ValueError, match="each row's column"):
        set_scores(truth, np.eye(2, dtype=bool))
