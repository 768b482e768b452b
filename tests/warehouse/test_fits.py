"""Storing fits: lasting ids, cluster events and the history of releases."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from krafty_lib.warehouse import fits
from krafty_lib.warehouse.changes import rebuild_changes
from tests.warehouse.made_fits import (
    ITEM,
    made_cross_year,
    made_fit,
    publish,
    rolled_back,
    rows,
)

A, B, C = (1, 2, 3, 4), (5, 6, 7), (8, 9)


def store(con, *year_fits, run_id=1):
    fits.store_fits(con, ITEM, [("", fit) for fit in year_fits], run_id)


def ids(con, year):
    """Each cluster's id, by its members."""
    query = f"""select list(country_code order by country_code), cluster_id
        from cluster_assignments where year = {year} group by cluster_id"""
    return {tuple(members): cluster_id for members, cluster_id in rows(con, query)}


def test_a_fit_is_published_with_names(con):
    publish(con, made_fit(2001, A, B, note="Thin."))
    assert rows(con, "from cluster_assignments where country_code = 5") == [
        (
            *(ITEM, "Beans", 2001, 5, None, "C5", None),
            *(2, "Group of 5") * 3,
            *(0.5, False, 0.5, -0.5),
        )
    ]
    described = "cluster_id, n_countries, typical_country, stability, note"
    assert rows(con, f"select {described} from clusters order by 1") == [
        (1, 4, "C1", 0.75, "Thin."),
        (2, 3, "C5", 0.75, "Thin."),
    ]
    assert rows(con, "select rank, singular_value from scree where is_elbow") == [(2, 2.0)]
    assert fits.fitted_digests(con, ITEM) == {2001: "run 1"}


def test_ids_follow_members_and_not_labels(con):
    store(con, made_fit(2001, A, B))
    store(con, made_fit(2002, (4, *B), (1, 2, 3)))
    assert ids(con, 2002) == {(1, 2, 3): 1, (4, *B): 2}


def test_an_ended_clusters_id_is_not_reused(con):
    store(con, made_fit(2001, A, B, C), made_fit(2002, A, B + C))
    store(con, made_fit(2003, A, B, C))
    assert ids(con, 2003) == {A: 1, B: 2, C: 4}


def test_backfilled_years_take_published_ids(con):
    store(con, made_fit(2005, A, B), made_fit(2009, A, B, C))
    store(con, made_fit(2001, B, A), made_fit(2002, B, A), made_fit(2007, C, B, A))
    assert ids(con, 2001) == ids(con, 2002) == ids(con, 2005) == {A: 1, B: 2}
    assert ids(con, 2007) == ids(con, 2009) == {A: 1, B: 2, C: 3}


@pytest.mark.parametrize(
    "take_down",
    [lambda con: fits.retire_fits(con, ITEM, 2), lambda con: fits.delete_fits(con, ITEM)],
)
def test_a_new_analysis_gets_new_ids(con, take_down):
    publish(con, made_fit(2001, A, B), made_fit(2002, A, B))
    take_down(con)
    assert rows(con, "from country_changes") == rows(con, "from scree") == []
    store(con, made_fit(2001, A, B), run_id=2)
    assert ids(con, 2001) == {A: 3, B: 4}
    assert rows(con, "from assignment_revisions") == []


def grouped(labels):
    """Countries from 1 by label; those labelled 0 don't trade."""
    groups = [[c for c, own in enumerate(labels, 1) if own == label] for label in range(1, 5)]
    return [group for group in groups if group] or [[1]]


groupings = st.lists(st.integers(0, 4), min_size=10, max_size=10).map(grouped)


@settings(max_examples=12)
@given(st.lists(groupings, min_size=5, max_size=5), st.permutations(range(5)))
def test_ids_last_in_whatever_order_years_arrive(made_warehouse, years, order):
    with rolled_back(made_warehouse) as con:
        first_ids = {}
        for batch in order[:2], order[2:3], order[3:]:
            store(con, *[made_fit(year, *years[year]) for year in batch])
            first_ids |= {year: ids(con, year) for year in batch}
        assert {year: ids(con, year) for year in order} == first_ids
        assert [len(first_ids[year]) for year in range(5)] == list(map(len, years))


@settings(max_examples=8)
@given(st.lists(groupings, min_size=3, max_size=3))
def test_changes_agree_with_ids_and_with_scikit_learn(made_warehouse, years):
    with rolled_back(made_warehouse) as con:
        publish(con, *[made_fit(year, *groups) for year, groups in enumerate(years)])
        same_id = "coalesce(from_cluster_id = to_cluster_id, false)"
        assert rows(con, f"from country_changes where (change = 'stayed') <> {same_id}") == []
        for end in "from", "to":
            ends = f"select {end}_year, {end}_cluster_id as id from"
            unlinked = f"{ends} country_changes where id > 0 except {ends} cluster_changes"
            assert rows(con, unlinked) == []
        labels = [{c: n for n, group in enumerate(year) for c in group} for year in years]
        aris = rows(con, "select ari from year_changes order by from_year")
        for (a, b), (ari,) in zip(pairwise(labels), aris, strict=True):
            both = sorted(a.keys() & b.keys())
            expected = adjusted_rand_score([a[c] for c in both], [b[c] for c in both])
            assert ari == (pytest.approx(expected) if len(both) > 1 else None)


def test_every_kind_of_cluster_event(con):
    big = tuple(range(10, 16))
    publish(
        con,
        made_fit(2001, A, B, C, big, (20, 21)),
        made_fit(2002, (*A, 20), B + C, big[:4], big[4:], (30, 31)),
    )
    query = "select event, from_cluster_id, to_cluster_id, n_countries from cluster_changes"
    assert set(rows(con, query)) == {
        ("continued", 1, 1, 4),
        ("continued", 2, 2, 3),
        ("continued", 4, 4, 4),
        ("merged", 3, 2, 2),
        ("split", 4, 6, 2),
        ("appeared", None, 7, 2),
        ("dissolved", 5, None, 2),
    }
    counts = "from_n_clusters, to_n_clusters, n_stayed, n_moved, n_entered, n_left"
    assert rows(con, f"select {counts} from year_changes") == [(5, 5, 11, 5, 2, 1)]


def test_a_tie_is_settled_by_countries_and_not_by_ids(con):
    publish(con, made_fit(2001, (3, 4), (1, 2)), made_fit(2002, A))
    query = "select list(country_code order by country_code) from country_changes"
    assert rows(con, f"{query} where change = 'moved'") == [([3, 4],)]


def test_a_release_that_revises_the_past(con):
    con.execute("""
        insert into runs (run_id, command, published_at, source, checksum, release_date, version,
            is_new_source, n_items, n_fitted, n_failed)
        select range, 'refresh', now(), 'FAO', range, make_date(2020 + range, 1, 1), '',
            true, 1, 1, 0
        from range(1, 4)
    """)
    store(con, made_fit(2001, A, B), made_fit(2002, A, B), made_fit(2003, C))
    store(con, made_fit(2001, (4, 5, 6, 8), (1, 2, 3)), made_fit(2002, B, A), run_id=2)
    store(con, made_fit(2001, (1, 2, 3), (4, 5, 6, 8)), run_id=3)
    fits.remove_years(con, ITEM, [2003], 3)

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
    assert rows(con, query) == [(2021, 1, False), (2022, 2, False), (2023, 2, True)]
    fits.delete_fits(con, ITEM)
    assert rows(con, "from assignment_history") == []


def test_changes_bridge_a_removed_year(con):
    publish(con, *[made_fit(year, A, B) for year in (2001, 2002, 2003)])
    fits.remove_years(con, ITEM, [2002], 2)
    rebuild_changes(con, ITEM)
    assert rows(con, "select from_year, to_year from year_changes") == [(2001, 2003)]


def test_cross_year_clusters_go_with_either_years_fit(con):
    store(con, *[made_fit(year, A, B) for year in (2001, 2002, 2003)])
    for _ in range(2):
        fits.store_cross_year(con, ITEM, [made_cross_year(2001, 2002), made_cross_year(2001, 2003)])
    store(con, made_fit(2002, A + B), run_id=2)
    query = "select to_year, country, krafty_cluster from cross_year_clusters order by all"
    assert rows(con, query) == [(2003, "C1", 1), (2003, "C2", 2)]
