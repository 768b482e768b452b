"""Colours, the alluvial diagram and the map, on the sample's 38 years."""

from itertools import pairwise

import pytest

from krafty_lib.report.pages.alluvial import alluvial
from krafty_lib.report.pages.colours import cluster_colours
from krafty_lib.report.pages.geography import is_on_map, place
from krafty_lib.report.pages.index_page import ranked_items
from krafty_lib.report.queries.comparison import compare
from krafty_lib.report.queries.history import read_history
from krafty_lib.report.queries.rows import Source, fetch
from krafty_lib.warehouse.connection import open_for_reading


@pytest.fixture(scope="module")
def con(refreshed_sample):
    with open_for_reading(refreshed_sample / "krafty.duckdb") as con:
        yield con


@pytest.fixture(scope="module", params=[15, 1058])
def history(con, request):
    items = {item.item_code: item for item in ranked_items(con)}
    return read_history(con, fetch(con, Source, "source")[0], items[request.param])


def test_the_clusters_of_a_year_differ_in_colour(history):
    for clusters in history.clusters.values():
        assert len({history.colours[cluster_id] for cluster_id in clusters}) == len(clusters)


def test_later_years_recolour_nothing(history):
    early = [m for year in range(1986, 2011) for m in history.members[year].values()]
    assert cluster_colours(early).items() < history.colours.items()


@pytest.mark.parametrize("earlier", [1990, 2010, 2022])
def test_side_by_side_one_colour_means_one_group(con, history, earlier):
    comparison = compare(con, history, earlier, 2023)
    paired = comparison.history
    before = {old: paired.colours[paired.group(earlier, old)] for old in history.clusters[earlier]}
    after = {new: paired.colours[paired.group(2023, new)] for new in history.clusters[2023]}
    alike = {(old, new) for old in before for new in after if before[old] == after[new]}
    continued = [event for event in comparison.events if event.event == "continued"]
    assert alike == {(event.from_cluster_id, event.to_cluster_id) for event in continued}
    assert len(set(before.values())) == len(before)
    assert after.items() <= history.colours.items()


def test_alluvial_bars_never_overlap_and_ribbons_stay_within_them(history):
    layout = alluvial(history, history.item.years)
    for above, below in pairwise(layout["nodes"]):
        assert above["column"] < below["column"] or above["top"] + above["size"] < below["top"]
    bars = {(node["column"], node["cluster"]): node for node in layout["nodes"]}
    assert all(0 <= bar["top"] <= 1 - bar["size"] for bar in bars.values())
    for ribbon in layout["ribbons"]:
        for bar, top in (
            (bars[ribbon["column"], ribbon["cluster"]], ribbon["start"]),
            (bars[ribbon["column"] + 1, ribbon["to"]], ribbon["end"]),
        ):
            assert -3e-4 <= top - bar["top"] <= bar["size"] - ribbon["size"] + 3e-4


def test_every_country_has_a_place(history):
    areas = history.areas
    assert [area.name for area in areas.values() if not is_on_map(area, areas)] == ["Antarctica"]
    places = {area.name: place(area, areas) for area in areas.values()}
    assert places["Sudan (former)"]["shapes"] == ["729", "728"]
    assert len(places["USSR"]["shapes"]) == 15
    for name, lon, lat in [("Hong Kong", 114.1, 22.4), ("Singapore", 103.8, 1.4)]:
        assert places[name]["isSmall"]
        assert (places[name]["lon"], places[name]["lat"]) == pytest.approx((lon, lat), abs=0.2)
