"""Which releases of real trade the gate lets in. Loading is enough to meet it."""

import random
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from krafty_lib.errors import KraftyError
from krafty_lib.ingest.sources import SourceRequest
from krafty_lib.pipeline.commands import load_source
from krafty_lib.pipeline.gate import object_to
from krafty_lib.pipeline.request import Request
from krafty_lib.warehouse.loading.holds import YearRevision
from tests.fao.bulk_files import Report, bulk_zip, sample_reports
from tests.fao.fao_server import FaoServer
from tests.trade_tables import query, trade_rows

WHEAT, CHICKEN, FRANCE, PERU, CHILE = 15, 1058, 68, 170, 40
slow = pytest.mark.slow


def published(item=WHEAT, years=range(2019, 2022)):
    return [report for report in sample_reports([item], years) if report.partner % 4 == 0]


def times(factor, reports, where=lambda report: True):
    return [each._replace(value=each.value * factor) if where(each) else each for each in reports]


def load(db, reports):
    path = db.with_name("release.zip")
    path.write_bytes(bulk_zip(reports))
    return load_source(db, SourceRequest("files", (str(path),)), Request(), wait=0)


@pytest.fixture
def db(built_once, bare_schema, tmp_path):
    def build(folder):
        shutil.copy(bare_schema, folder)
        load(folder / bare_schema.name, published() + published(CHICKEN))

    shutil.copy(built_once("gate", build) / bare_schema.name, tmp_path)
    return tmp_path / bare_schema.name


def flows(db, item):
    return [
        query(db, f"from {relation} where item_code = {item} order by all")
        for relation in ("trade_flows", "coverage", "suspect_flows", "export_view")
    ]


WRONG = {
    "some reporters in kilograms": lambda old: times(1000, old, lambda r: r.reporter % 4 == 0),
    "all in thousands": lambda old: times(0.001, old),
    "two routes in five lost": lambda old: [r for n, r in enumerate(old) if n % 100 >= 42],
    "only small routes lost": lambda old: [r for r in old if r.value > 100],
    "one year in kilograms": lambda old: times(1000, old, lambda r: r.year == 2020),
    "a year lost": lambda old: [r for r in old if r.year != 2021],
    "ends swapped": lambda old: [r._replace(reporter=r.partner, partner=r.reporter) for r in old],
    "tonnes turned to dollars": lambda old: [r._replace(element=5922) for r in old],
    "a new year in kilograms": lambda old: old + times(1000, published(years=[2022])),
    "a new year in thousands": lambda old: old + times(0.001, published(years=[2022])),
}


@pytest.mark.parametrize(
    "fault", [next(iter(WRONG)), *(pytest.param(name, marks=slow) for name in list(WRONG)[1:])]
)
def test_an_item_with_a_wrong_past_keeps_its_flows_and_the_other_is_published(db, fault):
    before = flows(db, WHEAT)
    with pytest.raises(KraftyError, match=r"Held 1 item.*\n  Wheat: .*\n.*krafty accept"):
        load(db, WRONG[fault](published()) + published(CHICKEN, range(2019, 2023)))
    assert flows(db, WHEAT) == before
    assert query(db, f"select max(year) from trade_flows where item_code = {CHICKEN}") == [(2022,)]


def test_an_ordinary_revision_is_published(db):
    """Every figure moves a little, a large reporter withdraws a year, and a new year arrives."""
    chance = random.Random(0)
    revised = [
        report._replace(value=report.value * chance.lognormvariate(0, 0.1))
        for report in published(years=range(2019, 2023))
        if (report.reporter, report.year) != (FRANCE, 2021)
    ]
    load(db, revised + published(CHICKEN))
    assert query(db, f"select max(year) from trade_flows where item_code = {WHEAT}") == [(2022,)]


@slow
def test_late_reports_may_fill_most_of_the_last_year(tmp_path):
    db = tmp_path / "krafty.duckdb"
    load(db, [r for r in published() if r.year < 2021 or r.reporter % 3 == 0])
    assert "Loaded" in load(db, published())


@slow
def test_a_monthly_table_may_grow_but_not_leap(krafty, in_bare_schema, tmp_path):
    def load_until(last_month, factor=1, **expected):
        lines = [
            f"{seller},{buyer},{year},{month},{amount * (factor if year == 2021 else 1)}"
            for seller, buyer, year, amount, _ in trade_rows()
            for month in range(1, 13)
            if (year, month) <= last_month
        ]
        (tmp_path / "own.csv").write_text(
            "\n".join(["exporter,importer,year,month,tonnes", *lines])
        )
        return krafty("load", "--source", "own.csv", **expected)

    for last_month in [(2020, 12), (2021, 1), (2021, 6)]:
        assert "Loaded" in load_until(last_month)
    assert "no year had more than" in load_until((2021, 7), factor=1000, fails=True)
    assert "for 2021 changed" in load_until((2021, 1), fails=True)


@slow
def test_a_few_items_may_be_dropped_but_not_many(tmp_path):
    db, items = tmp_path / "krafty.duckdb", "select count(distinct item_code) from trade_flows"
    codes = [15, 27, 44, 56, 71, 75]
    few = published(years=[2021])[:12]

    def release(n_items):
        return [report._replace(item=code) for code in codes[:n_items] for report in few]

    load(db, release(6))
    with pytest.raises(KraftyError, match="It is missing: the release lacks 3 of 6 items"):
        load(db, release(3))
    assert query(db, items) == [(6,)]
    load(db, release(5))
    assert query(db, items) == [(5,)]


@slow
def test_a_small_source_may_lose_half_of_its_items_but_no_more(db):
    barley = [report._replace(item=44) for report in published()]
    load(db, published() + published(CHICKEN) + barley)
    with pytest.raises(KraftyError, match="the release lacks 2 of 3 items"):
        load(db, published())
    load(db, published() + published(CHICKEN))
    assert "no longer has Meat of chickens" in load(db, published())


@slow
def test_a_stub_retires_no_item_and_evicts_no_download(krafty, monkeypatch, tmp_path):
    db, cache = tmp_path / "krafty.duckdb", tmp_path / "cache"
    good = bulk_zip(published() + published(CHICKEN))
    with FaoServer() as fao:
        monkeypatch.setenv("KRAFTY_FAO_URL", fao.url)
        monkeypatch.setenv("KRAFTY_CACHE_DIR", str(cache))
        fao.publish(good)
        krafty("load", "--fao")
        before = db.read_bytes()
        for n_rows in (20, 30):
            fao.publish(bulk_zip(published()[:n_rows]))
            assert "all of it is held" in krafty("load", fails=True)
    assert db.read_bytes() == before
    assert good in [path.read_bytes() for path in cache.rglob("*.zip")]


@slow
def test_an_item_that_returns_is_judged_by_its_last_flows(db):
    before = flows(db, WHEAT)
    load(db, published(CHICKEN))
    assert "no longer" not in load(db, published(CHICKEN, range(2019, 2023)))
    assert not any(flows(db, WHEAT))
    with pytest.raises(KraftyError, match=r"Held 1 item.*\n  Wheat: "):
        load(db, times(1000, published()) + published(CHICKEN, range(2019, 2023)))
    assert flows(db, WHEAT)[0] == before[0]
    load(db, published() + published(CHICKEN, range(2019, 2023)))
    assert query(db, "from krafty_internal.held_flows") == []


@pytest.mark.parametrize("year", [2132, pytest.param(2022, marks=slow)])
def test_a_stray_row_makes_no_year_and_blocks_no_correction(db, year):
    right = published() + published(CHICKEN)
    summary = load(db, [*right, Report(PERU, CHILE, WHEAT, 5910, year, 5)])
    assert f"Left out 1 flow dated {year}" in summary
    assert query(db, "select max(year) from trade_flows union select max(year) from reporting") == [
        (2021,)
    ]
    load(db, right)


@slow
def test_fao_replaces_its_release_by_an_older_one_only_on_request(krafty, monkeypatch, tmp_path):
    with FaoServer() as fao:
        monkeypatch.setenv("KRAFTY_FAO_URL", fao.url)
        monkeypatch.setenv("KRAFTY_CACHE_DIR", str(tmp_path / "cache"))
        fao.publish(bulk_zip(published()), day="2026-12-22")
        krafty("load", "--fao")
        fao.publish(bulk_zip(published()[1:]), day="2025-12-19")
        assert "is older than" in krafty("load", "--fao", fails=True)
        assert "release of 2025-12-19" in krafty("load", "--fao", "--replace")


def rescaled(year, n_routes, amount, factor):
    """A year whose every figure was multiplied."""
    n_changed, larger = n_routes * (not 0.5 <= factor <= 2), amount * max(1, factor)
    sizes = (n_routes, n_routes, amount, amount * factor)
    return YearRevision(1, year, *sizes, n_routes, n_changed, larger, amount * abs(factor - 1))


@given(
    st.lists(st.tuples(st.integers(10, 3000), st.floats(1, 1e9)), min_size=1, max_size=40),
    st.floats(1, 1.2),
    st.floats(1.3, 1e6),
)
def test_the_limits_are_the_same_in_both_directions_and_at_any_size(sizes, slight, gross):
    def objection(factor):
        return object_to([rescaled(n, *size, factor) for n, size in enumerate(sizes)], "t")

    assert [objection(slight), objection(1 / slight)] == [None, None]
    assert objection(gross)
    assert objection(1 / gross)


def test_a_tiny_table_may_be_corrected_but_not_lose_a_year():
    def lost(year, n_routes):
        return YearRevision(1, year, n_routes, 0, 9, 0, n_routes, n_routes, 9, 9)

    kept = [rescaled(year, 4, 9, 1) for year in range(2010, 2020)]
    assert object_to([*kept, rescaled(2020, 4, 9, 3)], "t") is None
    assert object_to([*kept, lost(2002, 1)], "t") is None, "a mistyped year"
    assert object_to([*kept, lost(2020, 4)], "t") == "It lost its figures in t for 2020."
    assert object_to([kept[0], lost(2020, 4)], "t") == "It lost its figures in t for 2020."
