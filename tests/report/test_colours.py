from hypothesis import given
from hypothesis import strategies as st

from krafty_lib.report.pages.colours import PALETTE, cluster_colours


@st.composite
def histories(draw):
    """The ids of each year's eight or fewer main clusters: some end, and some begin."""
    years, alive, n_issued = [], [], 0
    for _ in range(draw(st.integers(1, 30))):
        alive = [one for one in alive if draw(st.integers(0, 3))]
        n_new = draw(st.integers(0, 8 - len(alive)))
        alive += range(n_issued, n_issued + n_new)
        n_issued += n_new
        years.append(list(alive))
    return years


def colours_of(rows):
    return cluster_colours(
        {name: [row[n] for row in rows] for n, name in enumerate(("year", "id", "is_main"))}
    )


@given(histories())
def test_a_years_clusters_differ_and_the_latest_have_the_plainest_colours(years):
    colours = colours_of([(year, one, True) for year, ids in enumerate(years) for one in ids])
    assert all(len({colours[one] for one in ids}) == len(ids) for ids in years)
    assert {colours[one] for one in years[-1]} == set(PALETTE[: len(years[-1])])


def test_a_cluster_that_is_never_large_takes_no_colour():
    assert colours_of([(2020, 1, False), (2020, 2, True), (2021, 2, False)]) == {2: PALETTE[0]}
