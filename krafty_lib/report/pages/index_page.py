"""The index: what happened across commodities, and every item."""

from collections.abc import Mapping, Sequence

from krafty_lib.report.findings.provenance import site_provenance
from krafty_lib.report.pages.drawings import ChangeDrawing
from krafty_lib.report.pages.rendering import pack, render
from krafty_lib.report.pages.shared import SharedData
from krafty_lib.report.queries.columns import read_columns, rows_of
from krafty_lib.report.queries.site import SiteItem, largest_first, year_labels

_SCRIPT_FIELDS = ("unit", "stale_reason", "main_year", "redirected_share")


def index_page(
    shared: SharedData,
    items: Sequence[SiteItem],
    pages: Mapping[int, str],
    changes: Mapping[int, Sequence[ChangeDrawing]],
) -> str:
    """`pages` and `changes` are the files in the folder, by item code."""
    con, source = shared.con, shared.source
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
        "years": year_labels(items),
        "main_year": max(filter(None, main_years), default=None),
    }
    return render(
        "index.html",
        source=source,
        items=largest_first(items),
        pages=pages,
        links=shared.links,
        statements=site_provenance(source, items),
        blocks=[pack(data), *shared.blocks(item.unit for item in items)],
        is_standalone=True,
    )
