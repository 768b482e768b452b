from hypothesis import given
from hypothesis import strategies as st

from krafty_lib.report.pages.colours import PALETTE, cluster_colours


@st.composite
def histories(draw):
    """The cluster ids of each year: some end, some begin, and none returns."""
    years, alive, n_issued = [], [], 0
    for _ in range(draw(st.integers(1, 12))):
        alive = [one for one in alive if draw(st.integers(0, 3))]
        n_new = draw(st.integers(0, len(PALETTE) - len(alive)))
        alive += range(n_issued, n_issued + n_new)
        n_issued += n_new
        years.append(list(alive))
    return years


def colours_of(years):
    rows = [(year, one) for year, ids in enumerate(years) for one in ids]
    return cluster_colours({"year": [year for year, _ in rows], "id": [one for _, one in rows]})


@given(histories())
def test_a_years_clusters_differ_and_a_later_year_recolours_nothing(years):
    colours = colours_of(years)
    assert all(len({colours[one] for one in ids}) == len(ids) for ids in years)
    assert colours_of(years[:-1]).items() <= colours.items()
