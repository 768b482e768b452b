"""What the warehouse knows of one country's trade, over all analysed items."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from krafty_lib.warehouse.database.rows import fetch
from krafty_lib.warehouse.database.sql_files import read_sql

MOST_NEWS_A_YEAR = 2
N_NEWS_YEARS = 5
MOST_SIMILAR = 5


@dataclass(frozen=True)
class Trade:
    """A row of `country_brief`, and how a brief shows it."""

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
    is_short: bool
    is_trivial: bool


@dataclass(frozen=True)
class Dependence:
    item_code: int
    item: str
    text: str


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
class Arrival:
    """A year in which the country joined a cluster."""

    year: int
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
    dependences: tuple[Dependence, ...]
    imports: tuple[Trade, ...]
    exports: tuple[Trade, ...]
    shocks: tuple[Incident, ...]
    moves: tuple[Incident, ...]
    similar: tuple[Similar, ...]


def read_brief(
    con: DuckDBPyConnection, country_code: int, year: int, item_codes: Sequence[int]
) -> Brief | None:
    """Over all items unless some are named; None if the country trades none of them that year."""
    chosen = {"country": country_code, "items": list(item_codes) or None}
    trade = fetch(con, Trade, "report/briefs/trade", **chosen, year=year)
    if not trade:
        return None
    news = fetch(con, Incident, "report/briefs/news", **chosen, most=MOST_NEWS_A_YEAR)
    news = [row for row in news if year - N_NEWS_YEARS < row.year <= year]
    alike = {"country": country_code, "year": year, "most": MOST_SIMILAR}
    return Brief(
        country_code=country_code,
        country=trade[0].short_name,
        year=year,
        is_provisional=any(row.is_provisional for row in trade),
        dependences=tuple(fetch(con, Dependence, "report/briefs/dependence", **chosen, year=year)),
        imports=tuple(row for row in trade if row.side == "import"),
        exports=tuple(row for row in trade if row.side == "export"),
        shocks=tuple(row for row in news if row.kind != "move"),
        moves=tuple(row for row in news if row.kind == "move"),
        similar=tuple(fetch(con, Similar, "report/briefs/similar", **alike)),
    )


def brief_year(con: DuckDBPyConnection, year: int | None) -> int:
    return int(con.execute("from krafty_internal.brief_year(?::integer)", [year]).fetchall()[0][0])


def read_peers(con: DuckDBPyConnection, brief: Brief, item_code: int) -> list[str]:
    keys = {"country": brief.country_code, "year": brief.year, "item": item_code}
    return [name for (name,) in con.execute(read_sql("report/briefs/peers"), keys).fetchall()]


def read_arrivals(con: DuckDBPyConnection, brief: Brief, item_code: int) -> list[Arrival]:
    return fetch(con, Arrival, "report/briefs/arrivals", country=brief.country_code, item=item_code)
