"""The largest shocks of a warehouse."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from krafty_lib.errors import KraftyError
from krafty_lib.text.periods import Period
from krafty_lib.warehouse.naming.lookup import find_analysed_item, find_country

_LARGEST = """
    select * from trade_shocks
    where ($items::integer[] = [] or list_contains($items, item_code))
        and coalesce(country_code = $country, true)
        and year between $first and $last
    order by size desc, item_code, year, rank
    limit $limit
"""
_ANALYSED = """
    select list(distinct year order by year) from krafty_internal.fit_years
    where $items::integer[] = [] or list_contains($items, item_code)
"""


def largest_shocks(
    con: DuckDBPyConnection,
    items: Sequence[str],
    country: str | None,
    period: Period | None,
    limit: int,
) -> DuckDBPyRelation:
    """Rows of trade_shocks by falling size. Whatever isn't named isn't narrowed down."""
    chosen = {"items": [find_analysed_item(con, text) for text in items]}
    (analysed,), *_ = con.execute(_ANALYSED, chosen).fetchall()
    if not analysed:
        raise KraftyError("No item is clustered yet. Run `krafty refresh` first.")
    period = period or Period(analysed[0], analysed[-1])
    if not set(period.years).intersection(analysed):
        raise KraftyError(
            f"Nothing is clustered for {period}, so it has no shocks. "
            f"The analysed years run from {analysed[0]} to {analysed[-1]}."
        )
    code = None if country is None else find_country(con, country)
    narrowed = {"country": code, "first": period.first, "last": period.last, "limit": limit}
    return con.sql(_LARGEST, params={**chosen, **narrowed})
