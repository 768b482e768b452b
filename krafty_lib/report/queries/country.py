"""What the warehouse knows of one country's trade, over all analysed items."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.rows import fetch, grouped
from krafty_lib.warehouse.sql_files import read_sql

MOST_NEWS = 6
MOST_SIMILAR = 5


@dataclass(frozen=True)
class Trade:
    """A row of `country_brief`."""

    country_code: int
    short_name: str
    side: str
    item_code: int
    item: str
    amount: float | None
    unit: str
    world_share: float | None
    trend: float | None
    trend_since: int | None
    main_partners: str | None
    concentration: float | None
    cluster_name: str | None
    confidence: float | None
    is_silent: bool
    last_reported_year: int | None
    unobserved_amount: float
    unobserved_share: float
    top_unobserved_partner: str | None
    is_provisional: bool


@dataclass(frozen=True)
class Incident:
    """`kind` is move, or a kind of shock."""

    country_code: int
    year: int
    item_code: int
    item: str
    kind: str
    text: str


@dataclass(frozen=True)
class Similar:
    country_code: int
    similar_code: int
    similar_country: str
    similarity: float


@dataclass(frozen=True)
class Spell:
    """Unbroken years in one cluster, and the change with which they began."""

    first_year: int
    last_year: int
    cluster_name: str
    verdict: str | None
    reason: str | None


@dataclass(frozen=True)
class Brief:
    """Trade and similar countries come with the largest first, and news with the latest."""

    country_code: int
    country: str
    year: int
    is_provisional: bool
    imports: tuple[Trade, ...]
    exports: tuple[Trade, ...]
    shocks: tuple[Incident, ...]
    moves: tuple[Incident, ...]
    similar: tuple[Similar, ...]


def read_briefs(
    con: DuckDBPyConnection,
    country_code: int | None = None,
    year: int | None = None,
    item_codes: Sequence[int] = (),
) -> list[Brief]:
    """By default of every country that trades, in the last complete year, over all items."""
    year = brief_year(con, year)
    chosen, items = {"country": country_code, "year": year}, list(item_codes) or None
    trade = fetch(con, Trade, "countries/trade", items=items, **chosen)
    news = fetch(con, Incident, "countries/news", items=items, most=MOST_NEWS, **chosen)
    similar = fetch(con, Similar, "countries/similar", most=MOST_SIMILAR, **chosen)
    news_of = grouped(news, lambda row: (row.country_code, row.kind == "move"))
    similar_to = grouped(similar, lambda row: row.country_code)
    return [
        Brief(
            country_code=code,
            country=rows[0].short_name,
            year=year,
            is_provisional=any(row.is_provisional for row in rows),
            imports=tuple(row for row in rows if row.side == "import"),
            exports=tuple(row for row in rows if row.side == "export"),
            shocks=tuple(news_of[code, False]),
            moves=tuple(news_of[code, True]),
            similar=tuple(similar_to[code]),
        )
        for code, rows in grouped(trade, lambda row: row.country_code).items()
    ]


def brief_year(con: DuckDBPyConnection, year: int | None) -> int:
    return int(con.execute("from krafty_internal.brief_year(?::integer)", [year]).fetchall()[0][0])


def read_peers(con: DuckDBPyConnection, brief: Brief, item_code: int) -> list[str]:
    keys = {"country": brief.country_code, "year": brief.year, "item": item_code}
    return [name for (name,) in con.execute(read_sql("countries/peers"), keys).fetchall()]


def read_spells(con: DuckDBPyConnection, brief: Brief, item_code: int) -> list[Spell]:
    return fetch(con, Spell, "countries/spells", country=brief.country_code, item=item_code)
