"""The stored production figures, and where they came from."""

from dataclasses import astuple, dataclass
from datetime import date
from typing import Self

import pandas as pd
from duckdb import DuckDBPyConnection

from krafty_lib.errors import KraftyError
from krafty_lib.fao.names import read_list
from krafty_lib.ingest.sources import Source, SourceKind
from krafty_lib.text.words import counted, listed
from krafty_lib.warehouse.database.sql_files import read_sql
from krafty_lib.warehouse.loading.production_figures import read_production

_MOST_ITEMS_NAMED = 5
_PADDY = 27
_TRADED = """
    select item_code from krafty_internal.catalogue
    union
    select forms.item_code
    from krafty_internal.crop_forms as forms
    join krafty_internal.supply_members using (crop_code)
"""


@dataclass(frozen=True)
class ProductionSource:
    """The row of production_source."""

    kind: SourceKind
    location: str | None
    source: str
    checksum: str
    release_date: date | None

    @classmethod
    def of(cls, source: Source) -> Self:
        location = next(iter(source.locations), None)
        return cls(source.kind, location, source.description, source.checksum, source.release_date)


def production_source(con: DuckDBPyConnection) -> ProductionSource | None:
    """None also for a file that hasn't been upgraded yet, and so lacks the table."""
    query = "from duckdb_tables() where (schema_name, table_name) = ('krafty_internal', ?)"
    if not con.execute(query, ["production_source"]).fetchall():
        return None
    rows = con.execute("from krafty_internal.production_source").fetchall()
    return ProductionSource(*rows[0]) if rows else None


def store_production(con: DuckDBPyConnection, source: Source) -> str:
    """Replace all production, or on an error none. Returns what was read, in words."""
    read = read_production(con, source.paths)
    rows, traded = read.rows, [code for (code,) in con.sql(_TRADED).fetchall()]
    used = rows[rows["item_code"].isin(traded)]
    if used.empty:
        raise KraftyError(
            f"{source.description} has production of {_items_in(rows)}, but of no item whose "
            "trade the warehouse has. Name its items as `krafty items` does."
        )
    _refuse_cut_release(con, source, int((rows["tonnes"] > 0).sum()))
    _replace(con, rows, ProductionSource.of(source))

    summary = (
        f"Loaded the production of {counted(used['item_code'].nunique(), 'traded item')}, "
        f"{used['year'].min()} to {used['year'].max()}, from {source.description}."
    )
    if _PADDY in used["item_code"].to_numpy() and not _has_milled_rice(con):
        summary += " As in FAOSTAT, 'Rice' is read as paddy; call milled rice 'Rice, milled'."
    if source.kind != "files":
        return summary
    unknown = rows[rows["item_code"].isna()]
    unmatched = [] if unknown.empty else [f"No traded item is called {_items_in(unknown)}."]
    return " ".join([summary, *read.how_read, *unmatched])


def delete_production(con: DuckDBPyConnection) -> None:
    for table in ("production", "production_items", "production_source"):
        con.execute(f"delete from krafty_internal.{table}")


def _refuse_cut_release(con: DuckDBPyConnection, source: Source, n_figures: int) -> None:
    """FAO keeps no older release, so a stub must not take the place of a whole one."""
    ((n_before,),) = con.sql("""
        select count(*) from krafty_internal.production, krafty_internal.production_source
        where kind = 'fao' and tonnes > 0
    """).fetchall()
    if source.kind == "fao" and n_figures < n_before / 2:
        raise KraftyError(
            f"{source.description} has {counted(n_figures, 'figure')}, and the last release had "
            f"{n_before:,}. If that is right, run `krafty load --production none` first."
        )


def _has_milled_rice(con: DuckDBPyConnection) -> bool:
    """A source that has, tells the kinds of rice apart."""
    return bool(con.sql("from krafty_internal.catalogue where item_code in (30, 31)").fetchall())


def _items_in(rows: pd.DataFrame) -> str:
    return listed(map(repr, sorted(rows["item"].unique())), _MOST_ITEMS_NAMED)


def _replace(con: DuckDBPyConnection, rows: pd.DataFrame, source: ProductionSource) -> None:
    items = pd.DataFrame(read_list("items.csv"))[["code", "cpc", "name"]]
    con.register("read_production", rows)
    con.begin()
    try:
        delete_production(con)
        con.from_df(items).insert_into("krafty_internal.production_items")
        con.execute(read_sql("supply/production/store_production"))
        con.execute(
            "insert into krafty_internal.production_source values (?, ?, ?, ?, ?)", astuple(source)
        )
        con.commit()
    except BaseException:
        con.rollback()
        raise
    finally:
        con.unregister("read_production")
