import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from krafty_lib import elbows
from tests.method import oracle


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([10, 9, 3, 2, 1], [2]),
        ([100, 10, 9, 8, 1, 0.9, 0.8, 0.7], [1, 4, 6]),
        ([40, 40, 30, 30, 20, 20, 10, 10, 0, 0], [4, 6]),
        ([9, 8, 7, 6, 5, 4, 3, 2.5], [4, 6]),
        ([9, 8, 7, 6, 5, 4, 3, 2.5, *[0] * 8], [6, 8]),
        ([1, 1, 1, 0, 0, 0], [3]),
        (range(100, 0, -1), [50]),
    ],
)
def test_elbows_are_those_of_graspologic_and_igraph(values, expected):
    assert elbows(values, n=len(expected)) == expected


def test_short_screes_are_kept_whole():
    assert elbows([5], n=3) == [1]
    assert elbows([5, 1], n=3) == [2]


@given(st.lists(st.integers(0, 60), min_size=1, max_size=15), st.sampled_from([1, 1e-200, 1e200]))
def test_elbows_match_the_literal_likelihood_at_any_scale(values, scale):
    values = np.array(values, dtype=float)
    assert elbows(values * scale, 3) == oracle.elbows(values, 3)


@pytest.mark.parametrize(
    ("values", "n", "cause"),
    [([], 1, "non-empty"), ([[1, 2]], 1, "1-D"), ([1, np.nan], 1, "NaN"), ([2, 1], 0, "positive")],
)
def test_bad_screes_are_refused(values, n, cause):
    with pytest.raises(ValueError, match=cause):
        elbows(values, n)
