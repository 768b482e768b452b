"""Country briefs as a page: all of them for the site, or one to forward."""

from collections.abc import Mapping, Sequence

from duckdb import DuckDBPyConnection

from krafty_lib.report.findings.provenance import site_provenance
from krafty_lib.report.pages.drawings import Links
from krafty_lib.report.pages.rendering import pack, render
from krafty_lib.report.pages.shared import SharedData
from krafty_lib.report.queries.columns import read_columns
from krafty_lib.report.queries.country import MOST_NEWS_A_YEAR, MOST_SIMILAR, N_NEWS_YEARS, Brief
from krafty_lib.report.queries.site import SiteItem, read_items, read_source, year_labels

# Of each side, in the years other than the one that the page opens with.
MOST_ITEMS = 10


def briefs_page(
    shared: SharedData,
    items: Sequence[SiteItem],
    year: int,
    pages: Mapping[int, str],
    country_code: int | None = None,
) -> str:
    """It opens at `year`, and has all others too. `pages` are the items' files, by code."""
    con, source = shared.con, shared.source
    chosen = {"country": country_code, "items": [item.item_code for item in items]}
    similar = {"country": country_code, "year": year, "most": MOST_SIMILAR}
    data = {
        "trade": read_columns(con, "briefs/main_trade", **chosen, year=year, most=MOST_ITEMS),
        "dependence": read_columns(con, "briefs/dependence", **chosen, year=None),
        "news": read_columns(con, "briefs/news", **chosen, most=MOST_NEWS_A_YEAR),
        "similar": read_columns(con, "briefs/similar", **similar),
        "items": {
            item.item_code: {
                "name": item.title,
                "unit": item.unit,
                "page": pages.get(item.item_code),
            }
            for item in items
        },
        "years": year_labels(items),
        "main_year": year,
        "most_items": MOST_ITEMS,
        "n_news_years": N_NEWS_YEARS,
        "only": country_code,
    }
    return render(
        "briefs.html",
        subject="Country briefs" if country_code is None else "Trade brief",
        source=source,
        links=shared.links,
        statements=site_provenance(source, items),
        blocks=[pack(data), *shared.blocks(item.unit for item in items)],
        is_standalone=True,
    )


def one_brief_page(con: DuckDBPyConnection, brief: Brief, item_codes: Sequence[int]) -> str:
    """A page to forward, over all items unless some are named."""
    items = [item for item in read_items(con) if not item_codes or item.item_code in item_codes]
    shared = SharedData(con, read_source(con), Links(icon="", briefs=None))
    return briefs_page(shared, items, brief.year, {}, brief.country_code)
