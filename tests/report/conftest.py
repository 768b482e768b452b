import shutil
from pathlib import Path

import pytest

from krafty_lib.report.publish import publish_reports
from tests.fao.bulk_files import Report, bulk_zip
from tests.report.drawing import HOSTILE, HOSTILE_UNIT
from tests.trade_tables import trade_rows, write_table


@pytest.fixture(scope="session")
def analyse(prefect_api, bare_schema):
    """Clusters every item of a file into a warehouse beside it, and gives that warehouse."""
    from krafty_lib.flows import refresh

    def run(source, **settings):
        db = source.with_name("krafty.duckdb")
        if not db.exists():
            shutil.copy(bare_schema, db)
        refresh(db, source=source, all_items=True, reports=None, workers=1, **settings)
        return db

    return run


@pytest.fixture(scope="session")
def small_original(analyse, built_once):
    def build(folder):
        rows = trade_rows(["nuts"], switched=[2021]) + trade_rows(["pods"])
        rows += trade_rows(["one year"], years=[2020])
        publish_reports(analyse(write_table(folder / "trade.csv", rows)), folder / "reports")

    return built_once("small", build)


@pytest.fixture
def small(small_original, tmp_path):
    """Three items of a user's own table. In nuts, Mexico changes supplier in 2021."""
    return Path(shutil.copy(small_original / "krafty.duckdb", tmp_path))


@pytest.fixture
def drawn(small_original, small):
    """Its reports, in a folder beside it."""
    return shutil.copytree(small_original / "reports", small.with_name("reports"))


@pytest.fixture(scope="session")
def hostile(analyse, tmp_path_factory):
    """A warehouse whose item, unit and source are named with markup."""
    path = tmp_path_factory.mktemp("hostile") / "<b>[x](y).csv"
    rows = [",".join(map(str, row[:4])) for row in trade_rows(switched=[2021])]
    names = '"' + HOSTILE.replace('"', '""') + '",' + HOSTILE_UNIT
    path.write_text("exporter,importer,year,amount,item,unit\n" + f",{names}\n".join([*rows, ""]))
    return analyse(path)


@pytest.fixture(scope="session")
def two_sided(analyse, tmp_path_factory):
    """Wheat in FAO's layout. Both sides report, but Russia falls silent in 2021, when Ukraine also
    declares ten times what Romania does. Hong Kong passes on what it buys."""
    russia, ukraine, usa, egypt = 185, 230, 231, 59
    romania, hong_kong, china, mexico = 183, 96, 41, 138
    routes = [
        (russia, egypt),
        (ukraine, romania),
        (usa, hong_kong),
        (hong_kong, china),
        (usa, mexico),
    ]
    reports = []
    for year in (2020, 2021):
        for exporter, importer in routes:
            tonnes = 3000 if (exporter, year) == (ukraine, 2021) else 1000
            reports.append(Report(importer, exporter, 15, 5610, year, tonnes))
            if (exporter, year) != (russia, 2021):
                declared = 10 * tonnes if (exporter, year) == (ukraine, 2021) else tonnes
                reports.append(Report(exporter, importer, 15, 5910, year, declared))
    path = (
        tmp_path_factory.mktemp("two_sided")
        / "Trade_DetailedTradeMatrix_E_All_Data_(Normalized).zip"
    )
    path.write_bytes(bulk_zip(reports, day=(2025, 12, 20)))
    return analyse(path)


@pytest.fixture(scope="session")
def merged(analyse, tmp_path_factory):
    """A small table's item with the European Union as one trader."""
    table = write_table(tmp_path_factory.mktemp("merged") / "trade.csv", trade_rows())
    return analyse(table, merge=["EU"])
