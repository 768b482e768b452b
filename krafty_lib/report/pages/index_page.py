"""The index: what happened across commodities, and every item."""

from collections.abc import Mapping, Sequence

from duckdb import DuckDBPyConnection

from krafty_lib.report.findings.provenance import site_provenance
from krafty_lib.report.pages.drawings import ChangeDrawing, Links
from krafty_lib.report.pages.rendering import pack, render
from krafty_lib.report.queries.columns import read_columns, rows_of
from krafty_lib.report.queries.site import Item, Source, largest_first

_SCRIPT_FIELDS = (
    *("unit", "stale_reason", "main_year"),
    *("world_amount", "redirected_share", "n_confirmed"),
)


def index_page(
    con: DuckDBPyConnection,
    source: Source,
    items: Sequence[Item],
    links: Links,
    pages: Mapping[int, str],
    changes: Mapping[int, Sequence[ChangeDrawing]],
) -> str:
    """`pages` and `changes` are the files in the folder, by item code."""
    codes, main_years = [item.item_code for item in items], [item.main_year for item in items]
    rows = rows_of(read_columns(con, "index/items", items=codes, years=main_years))
    figures = {row["item_code"]: row for row in rows}
    data = {
        "items": [
            {
                **figures[item.item_code],
                **{name: getattr(item, name) for name in _SCRIPT_FIELDS},
                "name": item.title,
                "page": pages.get(item.item_code),
                "reports": [(d.names[0], d.label) for d in changes.get(item.item_code, ())],
            }
            for item in largest_first(items)
        ],
        "shocks": read_columns(con, "index/shocks"),
        "moves": read_columns(con, "index/moves"),
        "areas": read_columns(con, "areas"),
        "years": sorted({year for item in items for year in item.years[1:]}),
        "provisional_years": sorted({year for item in items for year in item.provisional_years}),
        "main_year": max(filter(None, main_years), default=None),
        "links": vars(links),
        "scope": source.scope,
    }
    return render(
        "index.html",
        source=source,
        items=largest_first(items),
        pages=pages,
        links=links,
        statements=site_provenance(source, items),
        blocks=[pack(data)],
        is_standalone=True,
    )
