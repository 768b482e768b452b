"""The data checks on fits and changes, and the views of clusters, in the small world."""

import pytest

from krafty_lib.warehouse.database.sql_files import read_sql
from krafty_lib.warehouse.results.fits import store_cross_year
from tests.changes.small_world import Case
from tests.warehouse.made_fits import made_cross_year, rows


@pytest.mark.parametrize(
    ("check", "damage"),
    [
        ("traders_have_one_cluster", "delete from fit_countries where country_code = 59"),
        ("traders_have_one_cluster", "delete from settled_routes where importer_code = 59"),
        ("traders_have_one_cluster", "insert into fit_countries from fit_countries limit 1"),
        ("clusters_are_described_once", "delete from fit_clusters where cluster_id = 1"),
        ("clusters_are_described_once", "update fit_clusters set cluster_name = 'Same'"),
        ("clusters_are_described_once", "update fit_clusters set typical_country_code = 9"),
        ("confidence_is_a_share", "update fit_countries set confidence = 'nan'"),
        ("confidence_is_a_share", "update fit_clusters set stability = -0.1"),
        ("changes_cover_successive_years", "delete from successive_country_changes"),
        ("changes_cover_successive_years", "delete from fit_countries where year = 2012"),
        ("changes_have_a_verdict", "update successive_country_changes set verdict = null"),
        ("changes_have_a_verdict", "update successive_country_changes set reason = null"),
        ("cluster_ids_were_issued", "update issued_cluster_ids set last_cluster_id = 3"),
        ("cross_year_clusters_have_both_years", "delete from fit_years where year = 2012"),
    ],
)
def test_each_check_finds_its_fault(world, check, damage):
    store_cross_year(world, Case.SWITCH.value, [made_cross_year(2011, 2012)])
    assert rows(world, read_sql(f"checks/{check}")) == []
    world.execute(f"use krafty_internal; {damage}; use main")
    assert rows(world, read_sql(f"checks/{check}")) != []


def test_trade_of_clusters_and_between_them(world):
    where = f"where item_code = {Case.SWITCH} and year = 2012"
    andes = f"{where} and cluster_name = 'Group of 40'"
    assert rows(world, f"select exports, imports from clusters {andes}") == [(0, 500)]
    partners = f"select partner, amount, n_countries from cluster_partners {andes} order by rank"
    assert rows(world, partners) == [("Brazil", 460, 4), ("Argentina", 40, 1)]
    flows = f"select amount from cluster_flows {where} order by amount"
    assert rows(world, flows) == [(40,), (200,), (460,)]
