"""Which of an item's figures measure its trade."""

import shutil

import pytest

from krafty_lib.ingest.sources import SourceRequest
from krafty_lib.pipeline.commands import load_source
from krafty_lib.pipeline.request import Request
from krafty_lib.warehouse.opening import open_for_writing
from tests.fao.bulk_files import Report, bulk_zip
from tests.routes.made_reports import BRAZIL, BUYERS, settle

WHEAT, VANILLA, CATTLE, SHEEP, CRUDE = 15, 692, 866, 976, 1293
HEADS, TONNES, VALUE = 5908, 5910, 5922
YEARS = range(2000, 2020)


def trade(item, element, years=YEARS, buyers=BUYERS, amount=50):
    return [Report(BRAZIL, to, item, element, year, amount) for year in years for to in buyers]


RELEASE = [
    *trade(WHEAT, TONNES, YEARS[1:]),
    *trade(WHEAT, VALUE),
    # Small flows have a value, and too little weight to show.
    *trade(VANILLA, TONNES, buyers=BUYERS[:2]),
    *trade(VANILLA, VALUE, buyers=BUYERS[:2]),
    *trade(VANILLA, VALUE, buyers=BUYERS[2:], amount=1),
    *trade(CATTLE, HEADS),
    *trade(CATTLE, VALUE),
    *trade(CATTLE, TONNES, YEARS[-2:]),
    *trade(SHEEP, HEADS),
    *trade(SHEEP, TONNES, buyers=BUYERS[:1]),
    *trade(CRUDE, VALUE),
    *trade(CRUDE, TONNES, YEARS[:14]),
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("measures") / "release.zip"
    path.write_bytes(bulk_zip(RELEASE))
    return path


@pytest.fixture(scope="module")
def con(source, bare_schema):
    shutil.copy(bare_schema, db := source.with_name("krafty.duckdb"))
    load_source(db, SourceRequest("files", (str(source),)), Request(), wait=0)
    with open_for_writing(db) as con:
        yield con


def test_an_item_is_measured_by_a_figure_that_covers_its_trade(con):
    units = dict(con.sql("select distinct item_code, unit from coverage").fetchall())
    assert units == {WHEAT: "t", VANILLA: "t", CATTLE: "USD", SHEEP: "head", CRUDE: "USD"}


@pytest.mark.parametrize(
    ("item", "measure", "unit", "n_years"),
    [
        (CATTLE, None, "USD", 20),
        (CATTLE, "quantity", "head", 20),
        (CATTLE, "heads", "head", 20),
        (CATTLE, "tonnes", "t", 2),
        (CRUDE, "quantity", "t", 14),
        (WHEAT, "heads", "head", 0),
    ],
)
def test_a_measure_can_be_asked_for(con, item, measure, unit, n_years):
    con.begin()
    settled = settle(con, item, measure=measure)
    con.rollback()
    assert (settled.unit, len(settled.years)) == (unit, n_years)


@pytest.mark.slow
def test_a_refresh_says_when_tonnes_are_too_few(refresh, source):
    note = "Cattle has tonnes for only 10% of its flows, and is measured in"
    summary = refresh(source=source, items=[CATTLE, WHEAT]).summary
    assert f"{note} USD." in summary
    assert "Wheat has tonnes" not in summary
    assert f"{note} head." in refresh(items=CATTLE, measure="heads").summary
