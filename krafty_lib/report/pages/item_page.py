"""An item's page: every year's clusters, behind a year selector."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection
from markupsafe import Markup

from krafty_lib.report.findings.clusters import regrouping, year_findings
from krafty_lib.report.findings.provenance import item_provenance
from krafty_lib.report.pages.chart_data import chart_data, off_the_map
from krafty_lib.report.pages.drawings import Drawing
from krafty_lib.report.pages.rendering import pack, render, render_blocks
from krafty_lib.report.queries.history import History
from krafty_lib.report.queries.rows import (
    Bloc,
    Event,
    MatrixCell,
    Member,
    Move,
    Partner,
    Scree,
    fetch,
    grouped,
)

# As many as stay legible. They also bound the page's size, however many routes an item has.
MATRIX_EXPORTERS, MATRIX_IMPORTERS = 24, 56


@dataclass(frozen=True)
class Grid:
    """Countries by export bloc and import bloc; each cell counts its members by cluster."""

    export_blocs: list[Bloc]
    import_blocs: list[Bloc]
    cells: dict[tuple[Bloc, Bloc], list[tuple[int, int]]]


def item_page(con: DuckDBPyConnection, history: History, reports: Sequence[Drawing]) -> str:
    item = history.item
    code = item.item_code
    moves = grouped(fetch(con, Move, "yearly_moves", item=code), lambda row: row.to_year)
    events = grouped(fetch(con, Event, "yearly_events", item=code), lambda row: row.to_year)
    partners = grouped(
        fetch(con, Partner, "partners", item=code), lambda row: (row.year, row.cluster_id, row.side)
    )
    screes = grouped(fetch(con, Scree, "screes", item=code), lambda row: row.year)
    size = {"n_exporters": MATRIX_EXPORTERS, "n_importers": MATRIX_IMPORTERS}
    cells = grouped(fetch(con, MatrixCell, "matrix", item=code, **size), lambda row: row.year)

    data = chart_data(history, item.years)
    for previous, year in zip([None, *item.years], item.years, strict=False):
        members = history.members[year].values()
        data["years"][year] |= {
            "matrix": _matrix(history, year, cells[year]),
            "screes": {
                scree.matrix: {"elbow": scree.elbow, "values": scree.singular_values}
                for scree in screes[year]
            },
            "html": render_blocks(
                "item_year.html",
                history=history,
                year=year,
                previous=previous,
                findings=year_findings(history, year),
                unplaced=off_the_map(history, year),
                members=grouped(members, lambda member: member.cluster_id),
                partners=partners,
                grid=_grid(members),
                screes={scree.matrix for scree in screes[year]},
                regrouping=previous
                and regrouping(history, previous, year, moves[year], events[year]),
                statements=item_provenance(history, [year]),
                moves=moves[year],
                events=events[year],
            ),
        }
    opening = {name: Markup(text) for name, text in data["years"][item.main_year]["html"].items()}
    return render(
        "item.html",
        history=history,
        opening=opening,
        reports=reports,
        names=sorted(place["name"] for place in data["places"].values()),
        regions=data["regions"],
        data=pack(data),
    )


def _grid(members: Iterable[Member]) -> Grid:
    cells = grouped(members, lambda member: (member.export_bloc, member.import_bloc))
    exports: dict[Bloc, float] = {}
    imports: dict[Bloc, float] = {}
    for (export_bloc, import_bloc), inside in cells.items():
        exports[export_bloc] = exports.get(export_bloc, 0) + sum(m.exports for m in inside)
        imports[import_bloc] = imports.get(import_bloc, 0) + sum(m.imports for m in inside)
    return Grid(
        export_blocs=sorted(exports, key=lambda bloc: -exports[bloc]),
        import_blocs=sorted(imports, key=lambda bloc: -imports[bloc]),
        cells={
            blocs: Counter(member.cluster_id for member in inside).most_common()
            for blocs, inside in cells.items()
        },
    )


def _matrix(history: History, year: int, cells: Sequence[MatrixCell]) -> dict[str, Any]:
    members = history.members[year]
    rank = {cluster_id: place for place, cluster_id in enumerate(history.clusters[year])}
    exporters = sorted(
        {cell.exporter_code for cell in cells},
        key=lambda code: (rank[members[code].cluster_id], -members[code].exports, code),
    )
    importers = sorted(
        {cell.importer_code for cell in cells},
        key=lambda code: (rank[members[code].cluster_id], -members[code].imports, code),
    )
    return {
        "exporters": exporters,
        "importers": importers,
        "cells": [
            (exporters.index(c.exporter_code), importers.index(c.importer_code), round(c.share, 5))
            for c in cells
        ],
    }
