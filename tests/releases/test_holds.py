"""What a refresh does with a release that is held, and with one that drops an item."""

import re
import shutil

import pytest

from krafty_lib.errors import KraftyError
from tests.releases.answers import answers, results, scaled
from tests.trade_tables import query, trade_rows, write_table

pytestmark = pytest.mark.usefixtures("in_table")
YEARS = range(2019, 2023)
LATEST = "select item, max(year) from clusters group by item order by item"


@pytest.fixture
def release(tmp_path):
    return lambda rows: write_table(tmp_path / "trade.csv", rows)


def with_nuts_times(factor, years=YEARS):
    return scaled(trade_rows(["nuts"], years), factor) + trade_rows(["seeds"], years)


@pytest.mark.slow
def test_a_held_item_stays_as_it_was_until_that_release_is_accepted(refresh, db, release, krafty):
    before = answers(db, "nuts")
    release(with_nuts_times(1000))
    change = r"nuts: 100% of its figures for 2019, 2020 and 2021 changed: .* t on 18 routes to"
    with pytest.raises(KraftyError, match=change):
        refresh()

    assert answers(db, "nuts") == before
    assert query(db, LATEST) == [("nuts", 2021), ("seeds", 2022)]
    assert query(db, "select item from analyses where is_held and is_stale") == [("nuts",)]
    assert "nuts: 100% of its figures" in krafty("status")
    krafty("status", "--check", fails=True)

    assert "Accepted all of trade.csv" in krafty("accept")
    assert query(db, LATEST) == [("nuts", 2022), ("seeds", 2022)]
    assert query(db, "select min(tonnes) > 1e5 from trade_flows where item = 'nuts'") == [(True,)]
    krafty("status", "--check")
    assert "nothing to accept" in krafty("accept", fails=True)

    release(with_nuts_times(1e6))
    assert "Held 1 item" in krafty("load", fails=True)


@pytest.mark.slow
def test_a_hold_lasts_through_bad_releases_and_ends_with_a_good_one(refresh, db, release, krafty):
    before = answers(db, "nuts")
    for factor in (1000, 1000, 999):
        release(with_nuts_times(factor))
        with pytest.raises(KraftyError, match="Held 1 item"):
            refresh(items="nuts", k=2)
        assert answers(db, "nuts") == before
    moved = shutil.copy(release(with_nuts_times(999)), db.with_name("moved.csv"))
    assert "Held 1 item" in krafty("load", "--source", moved, fails=True)
    write_table(moved, with_nuts_times(1))
    refresh()
    assert query(db, LATEST) == [("nuts", 2022), ("seeds", 2022)]
    krafty("status", "--check")


@pytest.mark.slow
def test_undoing_a_release_that_was_partly_held_restores_health(refresh, db, release, krafty):
    refresh()
    release(with_nuts_times(1000))
    with pytest.raises(KraftyError, match="Held 1 item"):
        refresh()
    krafty("rollback")
    assert "was rolled back" in krafty("status", "--check")


@pytest.mark.slow
def test_a_release_with_nothing_to_publish_leaves_the_file_alone(refresh, db, release, krafty):
    before = db.read_bytes()
    release(trade_rows(["nuts", "seeds"], [2019, 2020]))
    with pytest.raises(KraftyError, match=r"all of it is held:\n  nuts: It lost .* t for 2021"):
        refresh()
    assert db.read_bytes() == before
    assert "Kept out:     trade.csv is held" in krafty("status")

    krafty("accept")
    assert query(db, LATEST) == [("nuts", 2020), ("seeds", 2020)]
    assert "Kept out" not in krafty("status", "--check")


@pytest.mark.slow
def test_accept_lets_in_only_the_release_that_was_held(refresh, db, release, krafty):
    before = answers(db, "nuts")
    release(with_nuts_times(1000))
    krafty("load", fails=True)
    release(with_nuts_times(0.001))
    assert "Held 1 item" in krafty("accept", fails=True)
    assert answers(db, "nuts") == before


@pytest.mark.slow
def test_only_a_held_item_that_is_analysed_fails_a_refresh(refresh, db, release, krafty):
    krafty("drop", "nuts")
    release(with_nuts_times(1000))
    assert "Kept the old flows of 1 item that you don't analyse (nuts)" in refresh().summary
    assert "Held:         nuts" in krafty("status", "--check")
    assert query(db, "select max(amount) < 1e5 from export_view where item = 'nuts'") == [(True,)]
    with pytest.raises(KraftyError, match="Held 1 item"):
        refresh(items="nuts")


@pytest.mark.slow
def test_a_group_is_held_with_its_member(refresh, db, release):
    refresh(items="snacks", item_groups={"snacks": ["nuts", "seeds"]}, measure="quantity")
    before = results(db, "snacks")
    release(with_nuts_times(1000))
    with pytest.raises(KraftyError, match="nuts: 100%"):
        refresh()
    assert results(db, "snacks") == before
    assert query(db, "select item from analyses where is_held order by 1") == [
        ("nuts",),
        ("snacks",),
    ]


@pytest.mark.slow
def test_a_large_revision_is_published_and_named(refresh, release):
    rows = trade_rows(["nuts", "seeds"])
    release([row for row in rows if (row[0], *row[2::2]) != ("POL", 2020, "seeds")])
    summary = refresh().summary
    assert re.findall(r"(\w+): 3\d% of its figures for 2020 changed", summary) == ["seeds"]


def test_a_dropped_item_is_retired_with_its_results(refresh, db, release, krafty):
    old = {item: results(db, item) for item in ("nuts", "seeds")}
    # Mexico switches its supplier of nuts, and seeds leave the source.
    release(trade_rows(["nuts", "twigs"], switched=[2021]))
    krafty("load")
    assert query(db, "select item from analyses where is_stale") == [("nuts",)]
    assert results(db, "nuts") == old["nuts"]

    assert "having left the source: seeds." in refresh(items=["nuts", "seeds"]).summary
    assert query(db, "select item from analyses where is_retired or is_stale") == [("seeds",)]
    assert results(db, "seeds") == old["seeds"]
    assert results(db, "nuts") != old["nuts"]
    assert "Retired" in krafty("status", "--check")

    krafty("drop", "seeds")
    assert "Up to date" in refresh(items=["nuts", "seeds"]).summary


@pytest.mark.slow
def test_a_retired_item_that_returns_goes_on_under_its_ids(refresh, db, release):
    ids = "select distinct cluster_id from clusters where item = 'seeds' order by 1"
    before = query(db, ids)
    release(trade_rows(["nuts"]))
    refresh(replace=True)
    release(trade_rows(["nuts", "seeds"], YEARS))
    refresh()
    assert query(db, LATEST) == [("nuts", 2022), ("seeds", 2022)]
    assert query(db, ids) == before
