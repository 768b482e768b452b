import csv
import shutil
from pathlib import Path

import pytest

from krafty_lib.ingest.sources import SourceRequest
from krafty_lib.pipeline.commands import load_source
from krafty_lib.pipeline.request import Request
from krafty_lib.warehouse.opening import open_for_reading
from tests.trade_tables import write_table


@pytest.fixture(scope="session")
def load_world(bare_schema):
    """Loads rows of (item, exporter, importer, tonnes) and (item, country, tonnes), all of 2020."""

    def load(folder, routes, harvests):
        db = Path(shutil.copy(bare_schema, folder))
        rows = [(seller, buyer, 2020, tonnes, item) for item, seller, buyer, tonnes in routes]
        trade = SourceRequest("files", (str(write_table(folder / "trade.csv", rows)),))
        with (folder / "grown.csv").open("w", newline="") as file:
            header = ("item", "country", "tonnes", "year")
            csv.writer(file).writerows([header, *((*row, 2020) for row in harvests)])
        load_source(db, trade, Request(production=str(folder / "grown.csv")), wait=0)
        return db

    return load


@pytest.fixture(scope="module")
def sample(refreshed_sample):
    with open_for_reading(refreshed_sample / "krafty.duckdb") as con:
        yield con
