"""SQL words a number or a name exactly as the reports do."""

from hypothesis import example, given
from hypothesis import strategies as st

from krafty_lib.report.findings import wording
from tests.warehouse.made_fits import rows


@given(st.lists(st.floats(0, 1), min_size=1))
@example([0, 0.0004999, 0.0005, 0.0125, 0.0995, 0.125, 0.135, 0.995, 0.99999, 1])
def test_percentages_are_rounded_in_one_way(built_world, shares):
    query = "select krafty_internal.percent(x) from unnest(?::double[]) as shares (x)"
    found = built_world.execute(query, [shares]).fetchall()
    assert [text for (text,) in found] == [wording.spoken(abs(share)) for share in shares]


@given(st.lists(st.floats(0, 1e14), min_size=1), st.sampled_from(["t", "USD"]))
@example([0, 0.012345, 99.96, 999.5, 999_499, 999_500, 1_235_000, 999.5e6, 2.5e12], "t")
def test_amounts_are_rounded_in_one_way(built_world, amounts, unit):
    query = "select krafty_internal.quantity(x, ?) from unnest(?::double[]) as amounts (x)"
    found = built_world.execute(query, [unit, amounts]).fetchall()
    assert [text for (text,) in found] == [wording.amount(each, unit) for each in amounts]


def test_the_same_countries_take_an_article(sample):
    query = "select short_name, krafty_internal.with_article(short_name) from krafty_internal.areas"
    names = dict(rows(sample, query))
    assert names["Netherlands"] == "the Netherlands"
    assert names == {name: wording.with_article(name) for name in names}
