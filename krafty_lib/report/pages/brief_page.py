"""Country briefs as a page: all of them for the site, or one to forward."""

from collections.abc import Mapping, Sequence

from duckdb import DuckDBPyConnection

from krafty_lib.report.findings import country as words
from krafty_lib.report.findings.provenance import site_provenance
from krafty_lib.report.pages.drawings import Links
from krafty_lib.report.pages.rendering import pack, render
from krafty_lib.report.queries.columns import read_columns
from krafty_lib.report.queries.country import Brief
from krafty_lib.report.queries.site import read_items, read_source

_SCRIPT_FIELDS = (
    *("side", "item_code", "item", "amount", "unit", "unobserved_amount", "world_share"),
    *("trend", "trend_since", "main_partners", "concentration", "cluster_name"),
)


def briefs_page(
    con: DuckDBPyConnection, briefs: Sequence[Brief], links: Links, pages: Mapping[int, str]
) -> str:
    """`pages` are the items' files, by code."""
    source = read_source(con)
    data = {
        "briefs": [_as_data(brief) for brief in briefs],
        "areas": read_columns(con, "areas"),
        "pages": pages,
        "scope": source.scope,
    }
    return render(
        "briefs.html",
        subject=f"Trade brief: {words.title(briefs[0])}" if len(briefs) == 1 else "Country briefs",
        source=source,
        links=links,
        statements=site_provenance(source, read_items(con)),
        blocks=[pack(data)],
        is_standalone=True,
    )


def _as_data(brief: Brief) -> dict[str, object]:
    trade = (*brief.imports, *brief.exports)
    return {
        "country": brief.country_code,
        "year": brief.year,
        "title": words.title(brief),
        "trade": {name: [_short(getattr(row, name)) for row in trade] for name in _SCRIPT_FIELDS},
        "shocks": [vars(news) for news in brief.shocks],
        "moves": [vars(news) for news in brief.moves],
        "similar": [vars(other) for other in brief.similar],
        "silences": words.silences(brief),
    }


def _short(value: object) -> object:
    """Digits that nobody reads would be half of the page."""
    return round(value, 6) if isinstance(value, float) else value
