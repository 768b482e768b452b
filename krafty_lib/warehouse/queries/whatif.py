"""Asks supply_loss about the items and suppliers that a user typed."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from krafty_lib.errors import KraftyError
from krafty_lib.text.words import fold
from krafty_lib.warehouse.naming.groups import (
    OwnGroups,
    definition_of,
    own_country_group,
    own_item_group,
)
from krafty_lib.warehouse.naming.lookup import (
    analysed_items,
    country_group_names,
    country_names,
    find_country,
    find_item,
    known_items,
    traded_items,
)

_LAST_COMPLETE_YEAR = """
    select coalesce(max(year) filter (not is_provisional), max(year))
    from krafty_internal.source_years
"""
_SHORT_NAME = "select short_name from krafty_internal.areas where country_code = ?"


@dataclass(frozen=True)
class Scenario:
    """`items` and `suppliers` are names, and `losses` the rows of supply_loss."""

    items: list[str]
    suppliers: list[str]
    year: int
    losses: DuckDBPyRelation


def run_scenario(
    con: DuckDBPyConnection,
    items: Sequence[str],
    suppliers: Sequence[str],
    year: int | None,
    own: OwnGroups,
) -> Scenario:
    """Without items, the only one that is analysed; without a year, the last complete one."""
    if not items and len(items := list(map(str, analysed_items(con)))) != 1:
        raise KraftyError("Say what is lost, as in --item wheat or --item cereals.")
    goods = dict(_find_items(con, text, own) for text in items)
    stopped = dict(_find_suppliers(con, text, own) for text in suppliers)
    year = con.execute(_LAST_COMPLETE_YEAR).fetchall()[0][0] if year is None else year
    try:
        con.execute(
            "create or replace temp table losses as from supply_loss(?, ?, ?)",
            [list(goods.values()), year, list(stopped.values())],
        )
    except duckdb.InvalidInputException as error:
        raise KraftyError(str(error).removeprefix("Invalid Input Error: ")) from None
    return Scenario(list(goods), list(stopped), year, con.table("temp.losses"))


def _find_items(con: DuckDBPyConnection, text: str, own: OwnGroups) -> tuple[str, list[int]]:
    if definition := definition_of(text, own.items):
        group = own_item_group(con, *definition)
        if group.code in analysed_items(con):
            return group.name, [group.code]
        return group.name, sorted(traded_items(con).keys() & set(group.listed or ()))
    code = find_item(con, text)
    return known_items(con)[code], [code]


def _find_suppliers(con: DuckDBPyConnection, text: str, own: OwnGroups) -> tuple[str, list[str]]:
    if definition := definition_of(text, own.countries):
        group = own_country_group(con, *definition)
        return group.name, list(map(str, group.members))
    if fold(text) not in country_names(con) and (name := country_group_names(con).get(fold(text))):
        return name, [name]
    code = find_country(con, text)
    return con.execute(_SHORT_NAME, [code]).fetchall()[0][0], [str(code)]
