"""Storing fits: lasting ids and the history of releases."""

import pytest

from krafty_lib.warehouse.results import fits
from tests.warehouse.made_fits import (
    ITEM,
    made_cross_year,
    made_fit,
    rows,
    store,
)

A, B, C = (1, 2, 3, 4), (5, 6, 7), (8, 9)


def ids(con, year):
    """Each cluster's id, by its members."""
    query = f"""select list(country_code order by country_code), cluster_id
        from cluster_assignments where year = {year} group by cluster_id"""
    return {tuple(members): cluster_id for members, cluster_id in rows(con, query)}


def test_a_fit_is_published_with_names(con):
    store(con, made_fit(2001, A, B, note="Thin."))
    assert rows(con, "from cluster_assignments where country_code = 5") == [
        (
            *(ITEM, "Beans", 2001, 5, None, "C5", None),
            *(2, "Group of 5") * 3,
            *(0.5, False, 0.5, -0.5, False, True, "C5"),
        )
    ]
    described = "cluster_id, n_countries, typical_country, stability, note"
    assert rows(con, f"select {described} from clusters order by 1") == [
        (1, 4, "C1", 0.75, "Thin."),
        (2, 3, "C5", 0.75, "Thin."),
    ]
    assert rows(con, "select rank, singular_value from scree where is_elbow") == [(2, 2.0)]


def test_ids_follow_members_and_not_labels(con):
    store(con, made_fit(2001, A, B), made_fit(2002, (4, *B), (1, 2, 3)))
    assert ids(con, 2002) == {(1, 2, 3): 1, (4, *B): 2}


def test_an_ended_clusters_id_is_not_reused(con):
    store(con, made_fit(2001, A, B, C), made_fit(2002, A, B + C), made_fit(2003, A, B, C))
    assert ids(con, 2003) == {A: 1, B: 2, C: 4}


@pytest.mark.parametrize(
    "take_down",
    [lambda con: fits.retire_fits(con, ITEM, 2), lambda con: fits.delete_fits(con, ITEM)],
)
def test_a_new_analysis_gets_new_ids(con, take_down):
    store(con, made_fit(2001, A, B), made_fit(2002, A, B))
    take_down(con)
    assert rows(con, "from clusters") == rows(con, "from scree") == []
    store(con, made_fit(2001, A, B), run_id=2)
    assert ids(con, 2001) == {A: 3, B: 4}
    assert rows(con, "from assignment_revisions") == []


def test_a_release_that_revises_the_past(con):
    con.execute("""
        insert into runs (run_id, command, published_at, source, checksum, release_date, version,
            is_new_source, n_items, n_fitted, n_failed)
        select range, 'refresh', now(), 'FAO', range, make_date(2020 + range, 1, 1), '',
            true, 1, 1, 0
        from range(1, 4)
    """)
    store(con, made_fit(2001, A, B), made_fit(2002, A, B), made_fit(2003, C))
    revised = made_fit(2001, (4, 5, 6, 8), (1, 2, 3)), made_fit(2002, B, A)
    store(con, *revised, made_fit(2003, C), run_id=2)
    store(con, *revised, run_id=3)

    query = """select run_id, year, country, revision, previous_cluster_id, cluster_id,
        year(previous_release_date), is_from_new_data from assignment_revisions order by all"""
    assert rows(con, query) == [
        (2, 2001, "C4", "reassigned", 1, 2, 2021, True),
        (2, 2001, "C7", "removed", 2, None, 2021, True),
        (2, 2001, "C8", "added", None, 2, 2021, True),
        (3, 2003, "C8", "removed", 3, None, 2021, True),
        (3, 2003, "C9", "removed", 3, None, 2021, True),
    ]
    query = """select year(release_date), cluster_id, is_current from assignment_history
        where year = 2001 and country = 'C4' order by run_id"""
    assert rows(con, query) == [(2021, 1, False), (2022, 2, True)]
    fits.delete_fits(con, ITEM)
    assert rows(con, "from assignment_history") == []


def test_cross_year_clusters_go_with_either_years_fit(con):
    store(con, *[made_fit(year, A, B) for year in (2001, 2002, 2003)])
    for _ in range(2):
        fits.store_cross_year(con, ITEM, [made_cross_year(2001, 2002), made_cross_year(2001, 2003)])
    store(con, made_fit(2001, A, B), made_fit(2002, A, B[1:]), made_fit(2003, A, B), run_id=2)
    query = "select to_year, country, krafty_cluster from cross_year_clusters order by all"
    assert rows(con, query) == [(2003, "C1", 1), (2003, "C2", 2)]
