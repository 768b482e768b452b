import pytest
from hypothesis import given
from hypothesis import strategies as st

from krafty_lib.errors import KraftyError
from krafty_lib.pipeline.request import parse_years


@pytest.mark.parametrize(
    ("typed", "years"),
    [
        ("2023", (2023,)),
        (2023, (2023,)),
        ("2023, 2010", (2010, 2023)),
        ("2010 \N{EN DASH} 2012", (2010, 2011, 2012)),
        ("2012-2011,2000", (2000, 2011, 2012)),
        (None, None),
    ],
)
def test_years_as_people_type_them(typed, years):
    assert parse_years(typed) == years


@given(st.lists(st.integers(1961, 2100), min_size=1))
def test_a_list_and_its_text_are_the_same_years(years):
    assert parse_years(years) == parse_years(",".join(map(str, years))) == tuple(sorted(set(years)))


@pytest.mark.parametrize("typed", ["last", "2010-23", "20100", "", "2010-"])
def test_unreadable_years_are_named(typed):
    with pytest.raises(KraftyError, match=f"Can't read '{typed}'"):
        parse_years(typed)
