"""Made-up reports whose truth is known, taken through the real stages."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from duckdb import DuckDBPyConnection

from krafty_lib.ingest.sources import SourceRequest, obtain
from krafty_lib.pipeline.cluster import cluster, read_job
from krafty_lib.trade.matrix import Recipe
from krafty_lib.warehouse.loading.sources import load
from krafty_lib.warehouse.naming.subjects import known_subjects
from krafty_lib.warehouse.results.analyses import Analysis, save_current
from krafty_lib.warehouse.results.changes import rebuild_changes
from krafty_lib.warehouse.results.fits import store_fit
from krafty_lib.warehouse.results.routes import judge_reports, settle_item, store_routes

# Tonnes by exporter and importer: the exporter's figure and the importer's, or None for none.
Routes = Mapping[tuple[int, int], tuple[float | None, float | None]]

_HEADER = "Reporter Country Code,Partner Country Code,Item Code,Item,Element Code,Year,Unit,Value"
# FAO's elements for quantities. Those for values are 12 higher.
_EXPORTS, _IMPORTS, _TO_VALUE = 5910, 5610, 12
# Whoever isn't silent reports a little of this item, to a partner that does nothing else.
_OTHER_ITEM, _OTHER_PARTNER = 9999, 227


@dataclass(frozen=True)
class MadeSource:
    """Routes by item and year. `silent` holds, by year, the countries that report nothing."""

    items: Mapping[int, Mapping[int, Routes]]
    silent: Mapping[int, Iterable[int]] = field(default_factory=dict)
    is_in_dollars: bool = False

    def load(self, con: DuckDBPyConnection, folder: Path) -> None:
        path = folder / "reports.csv"
        unit, shift = ("1000 USD", _TO_VALUE) if self.is_in_dollars else ("t", 0)
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(_HEADER.split(","))
            writer.writerows(
                (reporter, partner, item, f"Item {item}", element + shift, year, unit, tonnes)
                for item, year, reporter, partner, element, tonnes in self._reports()
                if reporter not in self.silent.get(year, ())
            )
        load(con, obtain(SourceRequest("files", (str(path),))))
        judge_reports(con)

    def _reports(self) -> Iterator[tuple[int, int, int, int, int, float]]:
        reporters, years = set(), set()
        for item, by_year in self.items.items():
            for year, routes in by_year.items():
                years.add(year)
                for (exporter, importer), (sold, bought) in routes.items():
                    for ends, element, tonnes in (
                        ((exporter, importer), _EXPORTS, sold),
                        ((importer, exporter), _IMPORTS, bought),
                    ):
                        if tonnes is not None:
                            reporters.add((ends[0], element))
                            yield item, year, *ends, element, tonnes
        for reporter, element in sorted(reporters):
            for year in sorted(years):
                yield _OTHER_ITEM, year, reporter, _OTHER_PARTNER, element, 1


def analyse(con: DuckDBPyConnection, item_codes: Iterable[int], recipe: Recipe) -> None:
    """The stages of a refresh from `reconcile` to `changes`, without Prefect."""
    subjects, codes = known_subjects(con), list(item_codes)
    for code in codes:
        settled = settle_item(con, subjects[code])
        store_fit(con, cluster(read_job(con, settled, recipe, None)), run_id=1)
        store_routes(con, settled)
        save_current(con, Analysis(code, subjects[code].name, recipe=recipe), 1, inputs_digest="")
    rebuild_changes(con, *codes)
