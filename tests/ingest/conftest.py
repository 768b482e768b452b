import tempfile
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import pytest

from krafty_lib.fao.areas import area_numbered
from krafty_lib.ingest.account import how_read, refuse_empty
from krafty_lib.ingest.inventory import Inventory
from krafty_lib.ingest.options import ReadingOptions
from krafty_lib.ingest.reader import read_reports
from krafty_lib.ingest.staging import Staging
from tests.ingest.reading import write


@dataclass
class Staged:
    rows: list[dict]
    account: str
    inventory: Inventory
    n_repeats: int

    def routes(self, figure="exporter_tonnes"):
        """By "USA>JPN", over all items and years; "?" is an unspecified partner."""
        totals = {}
        for row in self.rows:
            if row.get(figure) is not None:
                totals[row["route"]] = totals.get(row["route"], 0) + row[figure]
        return totals

    def total(self, figure):
        return sum(self.routes(figure).values())


def stage_files(paths, **options):
    inventory = Inventory(ReadingOptions(**options))
    with tempfile.TemporaryDirectory() as scratch:
        staging = Staging(Path(scratch), inventory)
        for reports in read_reports(paths, inventory, lambda _: None):
            staging.add(reports)
        staging.flush()
        refuse_empty("The source", inventory)
        inventory.settle_other_units()
        items = inventory.items(staging.items)
        batches = list(staging.flows({index: index for index in items}))
    frames = [each for batch in batches for each in (batch.between_countries, batch.unspecified)]
    rows = pl.concat([each for each in frames if each is not None], how="diagonal").to_dicts()
    for row in rows:
        ends = (area_numbered(row[f"{end}_code"]) for end in ("exporter", "importer"))
        row["route"] = ">".join(
            "?" if area.is_aggregate else area.iso3 or area.name for area in ends
        )
        row["item"] = items[row["item_code"]].name
    account = "\n".join(how_read(inventory, staging.repeats.n_rows_within_totals))
    return Staged(rows, account, inventory, staging.repeats.n_repeated_rows)


@pytest.fixture
def stage(tmp_path):
    """Takes files, or their contents, to flows, as a load does but without a warehouse."""

    def staged(*files, **options):
        paths = [
            each if isinstance(each, Path) else write(tmp_path / f"{'abcdef'[at]}.csv", each)
            for at, each in enumerate(files)
        ]
        return stage_files(paths, **options)

    return staged
