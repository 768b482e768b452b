"""History holds still: through new years, other choices of years, revisions and upgrades."""

from dataclasses import replace

import numpy as np
import pytest

from krafty_lib.pipeline.cluster import cluster, read_job
from krafty_lib.trade.matrix import Recipe
from krafty_lib.trade.views import ViewBuilder
from krafty_lib.warehouse.results.changes import rebuild_changes
from krafty_lib.warehouse.results.fits import delete_fits, store_cross_year, store_fit
from krafty_lib.warehouse.results.routes import store_routes
from tests.trade.matrices import WHEAT, fit_last, mates, matrix_of, three_markets
from tests.warehouse.made_fits import made_cross_year, rolled_back, rows

ASSIGNED = "select year, country_code, cluster_id, cluster_name from cluster_assignments"


@pytest.fixture
def con(loaded):
    with rolled_back(loaded):
        yield loaded


@pytest.fixture
def wheat(settled):
    """Gives the sample's wheat from 2021 up to a year, with every amount times some noise."""

    def release(last_year=2023, sigma=0):
        routes = settled[WHEAT].routes
        kept = (routes["year"] >= 2021) & (routes["year"] <= last_year)
        noise = np.random.default_rng(0).lognormal(sigma=sigma, size=len(kept))
        routes = routes | {"amount": routes["amount"] * noise}
        return replace(settled[WHEAT], routes={name: routes[name][kept] for name in routes})

    return release


def refresh(con, release, run_id, years=None):
    fit = cluster(read_job(con, release, Recipe(), years))
    store_fit(con, fit, run_id)
    store_routes(con, release)
    return fit


def test_a_new_year_changes_no_earlier_one_and_is_what_a_new_warehouse_gets(con, wheat):
    whole = cluster(read_job(con, wheat(), Recipe(), None)).years[-1]
    refresh(con, wheat(2022), 1)
    before = rows(con, f"{ASSIGNED} order by all")
    assert refresh(con, wheat(), 2).outdated_years == (2023,)
    assert rows(con, f"{ASSIGNED} where year < 2023 order by all") == before
    assert rows(con, "from assignment_history where not is_current") == []
    added = rows(con, f"{ASSIGNED} where year = 2023 order by all")
    assert [row[2:] for row in added] == [
        (whole.clusters[label].id, whole.clusters[label].name) for label in whole.labels
    ]
    assert refresh(con, wheat(), 3).n_fitted == 0


def but_for_ids(con):
    """Every assignment, with each id replaced by its lineage's first year and country."""
    return rows(
        con,
        """select year, country_code, cluster_name, confidence, export_cluster_name,
            min([year, country_code]) over (partition by cluster_id)
        from cluster_assignments order by all""",
    )


def test_the_years_asked_for_change_no_cluster(con, wheat):
    refresh(con, wheat(), 1, years=[2021, 2023])
    assert rows(con, "select distinct year from clusters order by 1") == [(2021,), (2023,)]
    assert refresh(con, wheat(), 2).n_fitted == 1
    in_two_steps = but_for_ids(con)
    delete_fits(con, WHEAT)
    refresh(con, wheat(), 3)
    assert but_for_ids(con) == in_two_steps


def test_a_warehouse_that_lived_through_a_corrupt_release_is_a_new_one_but_for_ids(con, wheat):
    refresh(con, wheat(), 1)
    new = but_for_ids(con)
    refresh(con, wheat(sigma=4), 2)
    assert but_for_ids(con) != new
    refresh(con, wheat(), 3)
    assert but_for_ids(con) == new


def test_most_countries_keep_their_id_through_a_noisy_revision(con, wheat):
    ids = "select cluster_id from cluster_assignments order by year, country_code"
    refresh(con, wheat(), 1)
    before = rows(con, ids)
    assert refresh(con, wheat(sigma=0.1), 2).n_fitted == 3
    assert np.mean(np.equal(before, rows(con, ids))) > 0.75


def test_a_revision_of_later_years_leaves_the_ids_of_earlier_ones(con, wheat):
    refresh(con, release := wheat(), 1)
    before = rows(con, f"{ASSIGNED} where year = 2021 order by all")
    is_later, corrupt = release.routes["year"] > 2021, wheat(sigma=4).routes["amount"]
    amounts = np.where(is_later, corrupt, release.routes["amount"])
    revised = refresh(con, replace(release, routes=release.routes | {"amount": amounts}), 2)
    assert revised.outdated_years == (2022, 2023)
    kept = revised.years[0].ids.tolist()
    assert kept == [row[2] for row in before]


def test_a_refit_renews_the_years_that_were_compared(con, wheat):
    refresh(con, wheat(2022), 1)
    store_cross_year(con, WHEAT, [made_cross_year(2021, 2022)])
    refresh(con, wheat(2022, sigma=0.1), 2)
    sides = "select from_year, to_year, side, count(*) > 100 from cross_year_clusters group by all"
    assert sorted(rows(con, sides)) == [(2021, 2022, "export", True), (2021, 2022, "import", True)]


def test_a_real_revision_moves_the_country(con, wheat):
    egypt, australia, new_zealand = 59, 10, 156
    refresh(con, release := wheat(2021), 1)
    routes = release.routes
    is_egypts = (routes["importer_code"] == egypt) & (routes["year"] == 2021)
    is_new = is_egypts & (routes["exporter_code"] == australia)
    amounts = np.where(is_egypts, 1e7 * is_new, routes["amount"])
    refresh(con, replace(release, routes=routes | {"amount": amounts}), 2)
    theirs = f"{ASSIGNED} where year = 2021 and country_code in ({egypt}, {new_zealand})"
    assert len({row[2] for row in rows(con, theirs)}) == 1
    assert (2021, "Egypt") in rows(con, "select year, country from assignment_revisions")


def test_clusters_of_an_older_method_go_to_the_history_and_leave_their_ids(con, wheat):
    refresh(con, wheat(2021), 1)
    old = rows(con, f"{ASSIGNED} order by all")
    con.execute("update krafty_internal.fit_years set digest = 'older', method_version = 0")
    assert refresh(con, wheat(2021), 2).is_new_method
    why = "select replaced_because, count(*) from assignment_history where run_id = 1 group by 1"
    assert rows(con, why) == [("new_method", len(old))]
    assert rows(con, f"{ASSIGNED} order by all") == old
    assert rows(con, "from assignment_revisions") == []


def test_russia_is_marked_as_carried_and_its_customers_are_not(con, wheat):
    refresh(con, wheat(), 1)
    carried = """select short_name, list(year order by year) from cluster_assignments
        where is_carried and iso3 in ('RUS', 'EGY', 'TUR', 'UKR') group by 1"""
    assert rows(con, carried) == [("Russia", [2022, 2023])]


def test_a_country_stays_exactly_when_its_id_does(con, wheat):
    refresh(con, wheat(), 1)
    rebuild_changes(con, WHEAT)
    same_id = "coalesce(from_cluster_id = to_cluster_id, false)"
    found = rows(con, f"select distinct change = 'stayed', {same_id} from country_changes")
    assert set(found) == {(True, True), (False, False)}


def switched(routes, buyer, seller):
    return {((seller if to == buyer else by), to): amount for (by, to), amount in routes.items()}


def test_a_large_buyer_moves_at_once_and_a_tiny_one_in_time():
    usual = three_markets() | {("A", "speck"): 0.1}
    changed = switched(switched(usual, "A0", "B"), "speck", "B")
    years = [matrix_of(usual if year < 2010 else changed, year) for year in range(2005, 2016)]
    assert {"A0", "speck"} & mates(years[5], fit_last(*years[:6]), "B1") == {"A0"}
    assert {"A0", "speck"} <= mates(years[-1], fit_last(*years), "B1")


def test_memory_fades_with_the_gap_between_years():
    usual = three_markets() | {("A", "speck"): 0.1}

    def old_supplier_after(gap):
        years = matrix_of(usual, 2000), matrix_of(switched(usual, "speck", "B"), 2000 + gap)
        _, views = map(ViewBuilder(years).add, years)
        return views.purchases.partners[years[1].names.index("speck"), years[1].names.index("A")]

    assert old_supplier_after(1) > 0.9
    assert old_supplier_after(13) < 0.1
